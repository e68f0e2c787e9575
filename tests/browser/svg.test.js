// Chromium draws the semantic SVG as keyvis draws the PNG, and plays the animated one as keyvis draws the frames.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { compare } from "./pictures.js";
import { corpus, keyvis, launch, scratch } from "./support.js";

const browser = await launch();
after(() => browser.close());
const folder = scratch();

/**
 * Exports `file` as an SVG and opens that. Fails if the browser rejects a font or asks for another file.
 * @param {string} file
 * @param {string[]} flags
 * @returns {Promise<import("playwright-core").Page>}
 */
async function open(file, flags) {
  const svg = join(folder, "out.svg");
  keyvis(["render", file, "-o", svg, ...flags]);
  const [, width, height] = readFileSync(svg, "utf8").match(/width="(\d+)" height="(\d+)"/).map(Number);
  const page = await browser.newPage({ viewport: { width, height } });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(svg).href);
  await page.evaluate(() => Promise.all([...document.fonts].map((font) => font.load())));
  assert.equal(requests.filter((url) => !url.startsWith("data:")).length, 1);
  return page;
}

/**
 * @param {import("node:test").TestContext} t
 * @param {import("playwright-core").Page} page
 * @param {string} name
 * @param {string[]} render The arguments of `keyvis render` that give the same picture.
 */
async function assertShows(t, page, name, render) {
  const png = join(folder, "out.png");
  keyvis(["render", ...render, "-o", png]);
  const { matches, summary } = await compare(browser, name, readFileSync(png), await page.screenshot());
  t.diagnostic(summary);
  assert.ok(matches, summary);
}

for (const { name, file } of [...corpus("bench"), ...corpus("cases"), ...corpus("scenes")]) {
  test(`the SVG of ${name} matches its PNG`, async (t) => {
    const page = await open(file, []);
    t.after(() => page.close());
    await assertShows(t, page, `svg-${name}`, [file]);
  });
}

for (const { name, file } of [...corpus("bench"), ...corpus("scenes").filter(({ name }) => name.startsWith("motion"))]) {
  test(`the animated SVG of ${name} plays its frames`, async (t) => {
    const page = await open(file, ["--animated"]);
    t.after(() => page.close());
    // Animations that have ended are no longer listed, so they are all started again.
    const count = await page.evaluate(() => {
      const sheet = [...document.styleSheets].at(-1);
      sheet.disabled = true;
      document.getAnimations();
      sheet.disabled = false;
      window.animations = document.getAnimations();
      window.animations.forEach((animation) => animation.pause());
      return window.animations.length;
    });
    assert.ok(count > 0);
    for (const time of [600, 1400]) {
      await page.evaluate((ms) => window.animations.forEach((animation) => (animation.currentTime = ms)), time);
      await assertShows(t, page, `animated-${name}@${time}`, [file, "--time", String(time)]);
    }
  });
}
