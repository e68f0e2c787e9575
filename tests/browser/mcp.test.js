// `keyvis mcp`, driven by the official MCP client.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { binary, keyvis, root, scratch } from "./support.js";

const script = JSON.parse(readFileSync(join(root, "tests/scripts/bakery.json"), "utf8"));
const plan = script.submit_plan[0].calls[0].arguments;
const { html } = script.finish[0].calls[0].arguments;
const retitle = { edits: [{ op: "set_text", id: "title", text: "Bread by six" }] };

/**
 * Starts a server for one test. `call` gives a tool's text, its data and its pictures; `refusal` the code of its error.
 * @param {import("node:test").TestContext} context
 * @param {string} folder
 * @param {string[]} flags
 */
async function connect(context, folder, ...flags) {
  const client = new Client({ name: "keyvis-test", version: "1" });
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp", "--root", folder, ...flags] }));
  context.after(() => client.close());
  const ask = async (name, args, fails) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const [{ text }, ...images] = content;
    assert.equal(isError, fails, `${name}: ${text}`);
    const pictures = images.map((image) => Buffer.from(image.data, "base64"));
    return { text, pictures, data: text.startsWith("{") ? JSON.parse(text) : undefined };
  };
  return {
    client,
    call: (name, args = {}) => ask(name, args, false),
    refusal: async (name, args = {}) => (await ask(name, args, true)).data.error,
  };
}

test("a whole job: brief, draft, picture, findings, edit, rollback, MP4", async (context) => {
  const folder = scratch();
  const { client, call } = await connect(context, folder);
  const guide = await client.readResource({ uri: (await client.listResources()).resources[0].uri });
  assert.match(guide.contents[0].text, /data-kv-id/);

  await call("write_brief", plan.brief);
  const draft = await call("write_draft", { html: html.replace("Rye on Fridays", "Lorem ipsum dolor sit") });
  const [first] = (await call("picture", { size: 480 })).pictures;
  assert.deepEqual([first.toString("latin1", 1, 4), first.readUInt32BE(16), first.readUInt32BE(20)], ["PNG", 480, 270]);

  const { findings } = (await call("check")).data;
  const filler = findings.find((finding) => finding.rule === "no_placeholder_copy");
  assert.equal(filler.id, "when");
  const mended = await call("edit", { edits: [{ op: "set_text", id: filler.id, text: "Rye on Fridays" }] });
  assert.equal((await call("check")).data.passed, true);
  assert.notDeepEqual((await call("picture", { size: 480 })).pictures[0], first);

  await call("rollback", { to: draft.data.version });
  assert.deepEqual((await call("picture", { size: 480 })).pictures[0], first);
  await call("rollback", { to: mended.data.version });

  const { file, frames } = (await call("export", { file: "rye.mp4" })).data;
  assert.deepEqual([readFileSync(join(folder, file)).toString("latin1", 4, 8), frames], ["ftyp", 36]);
  const { versions } = JSON.parse(keyvis(["history", join(folder, "design"), "--json"]));
  assert.deepEqual(versions.map((version) => version.author), Array(6).fill("mcp"));
});

test("every listed tool answers, and the list is that of `keyvis tools`", async (context) => {
  const { client, call } = await connect(context, scratch());
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map((tool) => [tool.name, !tool.annotations.readOnlyHint]),
    JSON.parse(keyvis(["tools", "--json"])).tools.map((tool) => [tool.name, tool.mutating]),
  );
  const examples = {
    preview_plan: plan,
    accept_plan: plan,
    write_brief: plan.brief,
    write_draft: { html },
    edit: retitle,
    rollback: { to: "undo" },
    name_version: { name: "first" },
    export: { file: "rye.svg" },
  };
  for (const { name } of tools) assert.notEqual((await call(name, examples[name])).text, "", name);
});

test("read-only lists and carries out nothing that changes", async (context) => {
  const folder = scratch();
  writeFileSync(join(folder, "page.html"), html);
  const { client, call, refusal } = await connect(context, folder, "--read-only");
  assert.ok((await client.listTools()).tools.every((tool) => tool.annotations.readOnlyHint));
  for (const { name, mutating } of JSON.parse(keyvis(["tools", "--json"])).tools) {
    if (mutating) assert.equal(await refusal(name), "read_only", name);
  }
  assert.equal((await call("picture", { project: "page.html" })).pictures.length, 1);
  assert.deepEqual(readdirSync(folder), ["page.html"]);
});

test("plan-first changes nothing before a previewed plan is accepted, and nothing that leaves it", async (context) => {
  const folder = scratch();
  const { call, refusal } = await connect(context, folder, "--plan-first");
  assert.equal(await refusal("accept_plan", plan), "needs_plan");
  await call("preview_plan", plan);
  assert.equal(await refusal("write_draft", { html }), "needs_plan");
  assert.equal(await refusal("accept_plan", { ...plan, durationMs: 9000 }), "needs_plan");
  assert.deepEqual(readdirSync(folder), []);

  await call("accept_plan", plan);
  await call("write_draft", { html });
  const { version } = (await call("edit", retitle)).data;
  assert.equal(await refusal("edit", { edits: [{ op: "remove", id: "when" }] }), "needs_plan");
  assert.equal(await refusal("write_brief", { stance: "kinetic-poster" }), "needs_plan");
  assert.equal((await call("history")).data.current, version);
});

test("nothing outside the root is read or written", async (context) => {
  const outside = scratch();
  const folder = join(outside, "root");
  mkdirSync(folder);
  writeFileSync(join(outside, "private.html"), "<h1>Private</h1>");
  symlinkSync(outside, join(folder, "link"));
  const { call, refusal } = await connect(context, folder);
  await call("write_draft", { html });
  for (const file of ["../private.html", "link/private.html", join(outside, "private.html")]) {
    assert.equal(await refusal("write_draft", { file }), "outside_root");
    assert.equal(await refusal("read_draft", { project: file }), "outside_root");
  }
  assert.equal(await refusal("write_draft", { html, project: "link/new" }), "outside_root");
  assert.equal(await refusal("export", { file: "../brief.json" }), "outside_root");
  assert.deepEqual(readdirSync(outside).sort(), ["private.html", "root"]);
});
