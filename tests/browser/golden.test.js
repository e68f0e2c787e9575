// The golden report works in Chromium: one file, with three views of each failure.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { keyvis, launch, scratch } from "./support.js";

const browser = await launch();
after(() => browser.close());
const folder = scratch();

/**
 * @param {string} colour
 * @param {string} words
 */
function writeHero(colour, words) {
  const style = `margin:0;height:200px;font:16px Inter;background:${colour}`;
  const html = `<meta name="kv:size" content="400x200"><body style="margin:0"><p data-kv-id="hero" style="${style}">${words}</p>`;
  writeFileSync(join(folder, "hero.html"), html);
}

writeHero("#00ff00", "Start");
keyvis(["golden", "approve", folder]);
writeHero("#0000ff", "&lt;img src=x&gt;");
assert.throws(() => keyvis(["golden", "test", folder]), { status: 1 });

const page = await browser.newPage({ viewport: { width: 1000, height: 700 } });
/** @type {string[]} */
const requests = [];
page.on("request", (request) => requests.push(request.url()));
await page.goto(pathToFileURL(join(folder, "golden-report/index.html")).href);

/**
 * The colours on screen at one quarter and at three quarters of a picture's width.
 * @param {string} name
 * @returns {Promise<number[][]>}
 */
async function seen(name) {
  const box = await page.getByAltText(name).boundingBox();
  const png = (await page.screenshot({ clip: box })).toString("base64");
  return page.evaluate(async (png) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    return [0.25, 0.75].map((share) => [...context.getImageData(image.width * share, 100, 1, 1).data].slice(0, 3));
  }, png);
}

const [green, blue, red] = [[0, 255, 0], [0, 0, 255], [230, 0, 40]];

test("it needs no other file, and shows the page's words as text", async () => {
  assert.equal(requests.filter((url) => !url.startsWith("data:")).length, 1);
  assert.equal(await page.locator("h1").textContent(), "0 passed, 1 failed");
  assert.match(await page.locator("ul").textContent(), /hero text changed from "Start" to "<img src=x>"/);
});

test("side by side", async () => {
  assert.deepEqual([await seen("approved"), await seen("current")], [[green, green], [blue, blue]]);
});

test("the slider wipes from the approved picture to the current one", async () => {
  await page.getByLabel("Slider").check();
  assert.deepEqual(await seen("current"), [green, blue]);
  await page.getByRole("slider").press("End");
  assert.deepEqual(await seen("current"), [green, green]);
});

test("the difference", async () => {
  await page.getByLabel("Difference").check();
  assert.deepEqual(await seen("difference"), [red, red]);
  assert.equal(await page.getByAltText("approved").isVisible(), false);
});
