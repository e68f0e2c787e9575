// The real Fabric.js loads the export of every corpus scene, edits it, and draws it as keyvis does.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { compare } from "./pictures.js";
import { corpus, keyvis, launch, root, scratch } from "./support.js";

const browser = await launch();
after(() => browser.close());
const folder = scratch();
const totals = { scenes: 0, matching: 0, objects: 0, flattened: 0 };

/**
 * Runs in the page, as docs/svg-and-fabric.md shows it.
 * @param {string} json
 */
async function load(json) {
  const design = JSON.parse(json);
  for (const { family, src, weight, style } of design.keyvis.fonts) {
    document.fonts.add(await new FontFace(family, `url(${src})`, { weight, style }).load());
  }
  window.fabric.FabricObject.customProperties = design.keyvis.customProperties;
  window.canvas = new window.fabric.Canvas("stage", { width: design.width, height: design.height });
  await window.canvas.loadFromJSON(design);
  window.canvas.renderAll();
}

/**
 * Runs in the page: retypes the text of the element `id`, and saves the canvas.
 * @param {string | undefined} id
 */
function retype(id) {
  const all = (object) => [object, ...(object.getObjects?.() ?? []).flatMap(all)];
  const found = id && all(window.canvas).find((object) => object.id === id);
  const text = found && all(found).find((object) => object instanceof window.fabric.IText);
  text?.set({ text: "New words", styles: {} });
  window.canvas.renderAll();
  return { isOneText: Boolean(text) && text === found, saved: window.canvas.toObject() };
}

/** @type {(parent: {objects?: object[]}) => any[]} */
const descendants = (parent) => (parent.objects ?? []).flatMap((object) => [object, ...descendants(object)]);

/** @type {(page: import("playwright-core").Page) => Promise<Buffer>} */
const picture = async (page) =>
  Buffer.from((await page.evaluate(() => window.canvas.lowerCanvasEl.toDataURL())).split(",")[1], "base64");

/** @type {(text: string) => string} */
const letters = (text) => [...new Set(text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ""))].sort().join("");

for (const { name, file } of corpus("scenes")) {
  test(`Fabric loads and edits ${name}`, async (t) => {
    const json = keyvis(["export", file, "--to", "fabric", "-o", "-"]);
    const design = JSON.parse(json);
    const objects = descendants(design);
    const { nodes } = JSON.parse(keyvis(["inspect", file, "--json"]));
    keyvis(["render", file, "-o", join(folder, "out.png")]);

    const page = await browser.newPage();
    t.after(() => page.close());
    await page.setContent('<canvas id="stage"></canvas>');
    await page.addScriptTag({ path: join(root, "tests/browser/node_modules/fabric/dist/index.min.js") });
    await page.evaluate(load, json);
    const before = await picture(page);
    const { matches, summary } = await compare(browser, `fabric-${name}`, readFileSync(join(folder, "out.png")), before);

    const headline = nodes.find((node) => node.role === "headline");
    const { isOneText, saved } = await page.evaluate(retype, headline?.id);
    const flattened = design.keyvis.flattened.length;
    t.diagnostic(`${summary}, ${flattened} of ${objects.length} as pixels${headline && !isOneText ? ", headline in parts" : ""}`);
    totals.scenes += 1;
    totals.matching += Number(matches);
    totals.objects += objects.length;
    totals.flattened += flattened;

    const kept = descendants(saved);
    assert.equal(kept.length, objects.length, "no object is dropped");
    for (const { id, role, tone } of nodes.filter((node) => node.role || node.tone)) {
      const same = kept.filter((object) => object.id === id).map((object) => [object.role ?? null, object.tone ?? null]);
      assert.deepEqual(same, [[role ?? null, tone ?? null]], `${id} keeps its markers`);
    }
    if (headline) assert.ok(!before.equals(await picture(page)), "the headline can be retyped");

    const excused = design.keyvis.flattened.some(({ reason }) => /perspective|curved/.test(reason));
    const live = letters(objects.map((object) => object.text ?? "").join(""));
    const lost = [...letters(nodes.map((node) => node.text ?? "").join(""))].filter((letter) => !live.includes(letter));
    assert.ok(excused || lost.length === 0, `text stays text, but ${lost} did not`);
  });
}

test("four in five scenes match the PNG, and at most a tenth of the objects are pixels", (t) => {
  t.diagnostic(JSON.stringify(totals));
  assert.ok(totals.matching >= 0.8 * totals.scenes);
  assert.ok(totals.flattened <= 0.1 * totals.objects);
});
