// The studio, used by mouse and keyboard.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { compare } from "./pictures.js";
import { scriptedModel } from "./scripted-model.js";
import { openStudio } from "./studio-session.js";
import { keyvis, launch, scratch } from "./support.js";

const PAGE = `<!doctype html><meta name="kv:size" content="640x360"><meta name="kv:duration" content="2000">
<style>
  body { margin: 0; padding: 40px; background: #10141f; color: #fff; font-family: Inter }
  i { position: absolute; right: 30px; top: 30px; width: 150px; height: 150px; border-radius: 50%; background: #0cf; filter: blur(20px) }
  h1 { width: 380px; margin: 0 } p { width: 380px } a { display: inline-block; padding: 12px 24px; background: #f60 }
  figure { position: absolute; right: 40px; bottom: 40px; width: 120px; height: 80px; margin: 0; background: #333 }
</style>
<body data-kv-tone="background">
<i data-kv-id="glow" data-kv-role="decoration"></i>
<h1 data-kv-id="title" data-kv-role="headline" data-kv-tone="ink" data-kv-anim="fadeInUp" data-kv-delay="100">Night trains</h1>
<p data-kv-id="sub" data-kv-role="subtitle" data-kv-anim="fadeIn" data-kv-delay="400">Sleep, then arrive.</p>
<a data-kv-id="cta" data-kv-role="cta" data-kv-tone="accent">Book</a>
<figure data-kv-id="photo" data-kv-role="image"></figure>`;

const browser = await launch();
after(() => browser.close());

async function startFromPage(html = PAGE) {
  const folder = scratch();
  const [file, project] = [join(folder, "hero.html"), join(folder, "hero.keyvis")];
  writeFileSync(file, html);
  const studio = await openStudio(browser, file);
  const nodes = () =>
    Object.fromEntries(JSON.parse(keyvis(["inspect", project, "--json"])).nodes.map((node) => [node.id, node]));
  return { ...studio, folder, file, project, nodes };
}

async function dragBy(page, { x, y }, dx, dy) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps: 3 });
  await page.mouse.up();
}

async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

const preview = async (page) =>
  Buffer.from((await page.locator("#picture").evaluate((canvas) => canvas.toDataURL())).split(",")[1], "base64");

test("ten changes survive a reload, roll back, and export as previewed", async (t) => {
  const { page, shows, tab, select, enter, close, folder, project, nodes } = await startFromPage();
  t.after(close);
  const [first, before] = [await preview(page), nodes()];
  const canvas = await page.locator("#picture").boundingBox();
  const on = (id) => ({ x: canvas.x + before[id].box.x + 10, y: canvas.y + before[id].box.y + 10 });
  const value = (name) => page.locator("#inspector").getByLabel(name, { exact: true }).inputValue();
  keyvis(["render", project, "--scale", "0.1", "-o", join(folder, "photo.png")]);

  const changes = [
    async () => {
      await page.mouse.dblclick(on("title").x, on("title").y);
      await page.keyboard.type("Wake up in Rome");
      await page.keyboard.press("Enter");
    },
    () => select("cta").then(() => enter("Fill", "#0a7f5a")),
    () => select("glow").then(() => enter("Opacity, %", "40")),
    () => select("title").then(() => enter("Delay, s", "0.3")),
    () => dragBy(page, on("cta"), 30, 20),
    async () => {
      await select("photo");
      await dragBy(page, await middleOf(page.locator("#selection .se")), 20, 10);
    },
    async () => {
      const dataTransfer = await page.evaluateHandle(
        (bytes) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([new Uint8Array(bytes)], "photo.png"));
          return transfer;
        },
        [...readFileSync(join(folder, "photo.png"))],
      );
      const { x: clientX, y: clientY } = await middleOf(page.locator("#selection"));
      await page.locator("#stage").dispatchEvent("drop", { dataTransfer, clientX, clientY });
    },
    async () => {
      const bar = page.getByLabel("sub fadeIn");
      await dragBy(page, await middleOf(bar), (await bar.locator("..").boundingBox()).width / 4, 0);
    },
    () => select("sub").then(() => page.getByLabel("Keyframe at the playhead").selectOption("rotate")),
    () => tab("Stance").then(() => page.getByRole("button", { name: "organic nature" }).click()),
  ];
  for (const [index, change] of changes.entries()) {
    await change();
    await shows(index + 2);
  }

  await page.reload();
  await shows(11);
  const edits = JSON.parse(keyvis(["history", project, "--json"])).versions.flatMap((version) => version.edits);
  assert.match(edits.find((edit) => edit.op === "set_style" && edit.id === "cta").css, /#0a7f5a/);
  assert.deepEqual(
    edits.find((edit) => edit.op === "move"),
    { op: "move", id: "cta", dx: 30, dy: 20 },
  );
  assert.equal(edits.find((edit) => edit.op === "set_image").id, "photo");
  await select("title");
  assert.deepEqual([await value("Words"), await value("Delay, s")], ["Wake up in Rome", "0.3"]);
  await select("glow");
  assert.equal(await value("Opacity, %"), "40");
  await select("photo");
  assert.deepEqual([await value("Width"), await value("Height")], ["140", "90"]);
  await select("sub");
  assert.deepEqual([await value("Delay, s"), await value("rotate at 0.00 s")], ["0.9", "0deg"]);
  await tab("Stance");
  assert.equal(await page.locator(".card[aria-pressed=true]").textContent(), "organic nature");

  await page.keyboard.press("Control+z");
  await shows(10);
  await page.keyboard.press("Control+Shift+z");
  await shows(11);
  await tab("History");
  await page.getByRole("button", { name: "Roll back to version 1", exact: true }).click();
  await shows(12);
  assert.deepEqual(await preview(page), first);

  await page.getByLabel("Time", { exact: true }).fill("300");
  await page.locator('#picture[data-time="300"]').waitFor();
  await page.getByRole("button", { name: "Export" }).click();
  await page.locator("dialog").getByRole("button", { name: "Start" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: /Download/ }).click(),
  ]);
  const select9 = ["-vf", "select=eq(n\\,9)", "-frames:v", "1", "-f", "image2pipe", "-c:v", "png", "-"];
  const frame = execFileSync("ffmpeg", ["-v", "error", "-i", await download.path(), ...select9]);
  const { matches, summary } = await compare(browser, "studio", await preview(page), frame);
  assert.ok(matches, summary);
});

test("changes from elsewhere appear, and a stale edit is refused", async (t) => {
  const { page, shows, select, close, file, project, nodes } = await startFromPage();
  t.after(close);
  writeFileSync(file, PAGE.replace("Book", "Reserve"));
  await shows(2);
  await select("title");
  await page.getByLabel("Words", { exact: true }).fill("Typed too slowly");
  keyvis(["edit", project, "--ops", "-"], {
    input: '[{"op": "set_text", "id": "title", "text": "From the terminal"}]',
  });
  await shows(3);
  await page.getByLabel("Words", { exact: true }).blur();
  await page.getByRole("alert").waitFor();
  assert.deepEqual([nodes().title.text, nodes().cta.text], ["From the terminal", "Reserve"]);
});

test("markup in a headline or an id stays text", async (t) => {
  const markup = "<script>window.ran=1</script><img src=x onerror=window.ran=1>";
  const { page, shows, tab, enter, close, nodes } = await startFromPage(
    PAGE.replace('"title"', `"${markup.replaceAll(" ", "/")}"`),
  );
  t.after(close);
  await page.locator("#layers .name", { hasText: "<script>" }).click();
  await enter("Words", markup);
  await shows(2);
  await tab("History");
  await tab("Checks");
  await page.getByText("Checking…").waitFor({ state: "hidden" });
  assert.ok(Object.values(nodes()).some((node) => node.text === markup));
  assert.deepEqual(await page.evaluate(() => [window.ran, document.querySelectorAll("script, img[onerror]").length]), [
    undefined,
    1,
  ]);
});

test("a finding selects its element, and its fix is one click", async (t) => {
  const { page, shows, tab, close } = await startFromPage(PAGE.replace("p { width", "p { color: #1c2230; width"));
  t.after(close);
  await tab("Checks");
  const finding = page.locator("#findings li", { hasText: "text contrast · sub" });
  await finding.locator(".finding").click();
  assert.equal(await page.locator("#selection b").textContent(), "sub");
  await finding.getByRole("button", { name: "Fix", exact: true }).click();
  await shows(2);
  await page.getByText("Checking…").waitFor({ state: "hidden" });
  assert.equal(await finding.count(), 0);
});

test("a run waits for its plan to be accepted, and at a checkpoint", async (t) => {
  const [model, project] = [await scriptedModel("bakery.json"), join(scratch(), "bakery")];
  t.after(model.close);
  const { page, tab, enter, close } = await openStudio(browser, project, model.env);
  t.after(close);
  await tab("Run");
  await enter("Request", "A card for the Friday rye");
  await page.locator("#run").getByRole("button", { name: "Start" }).click();
  await page.locator(".question", { hasText: "Bread at dawn" }).waitFor();
  assert.equal(await page.locator(".steps [aria-current=true]").textContent(), "plan");
  assert.equal(JSON.parse(keyvis(["history", project, "--json"])).versions.length, 1);
  await page.getByRole("button", { name: "Accept" }).click();
  await page.getByRole("button", { name: "Don't allow" }).click();
  await page.getByText("Ended: passed").waitFor();
  await page.locator('#layers [data-id="title"]').waitFor();
  assert.doesNotMatch(keyvis(["history", project, "--json"]), /set_stance/);
});
