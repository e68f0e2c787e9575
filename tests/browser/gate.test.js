// A live-ui delivery is served and captured in Chromium.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { keyvis, scratch } from "./support.js";

/**
 * Proves a page as live-ui.
 * @param {string} head
 * @returns {{file: string, result: string, sizes: number[][]}}
 */
function prove(head) {
  const folder = scratch();
  const file = join(folder, "page.html");
  writeFileSync(file, `<!doctype html>${head}<h1 data-kv-id="title" style="font-family:Inter">Harbour lights</h1>`);
  const result = keyvis(["gate", "prove", file, "--kind", "live-ui"]);
  const shots = ["desktop", "mobile"].map((shot) => readFileSync(join(folder, `delivery/${shot}.png`)));
  return { file, result, sizes: shots.map((png) => [png.readUInt32BE(16), png.readUInt32BE(20)]) };
}

test("a page with no size is captured in both viewports, and verifies only as live-ui", () => {
  const { file, result, sizes } = prove("");
  assert.deepEqual(sizes, [[1920, 1080], [390, 844]]);
  assert.match(keyvis(["gate", "verify", file, "-", "--kind", "live-ui"], { input: result }), /keeps the contract/);
  assert.throws(() => keyvis(["gate", "verify", file, "-"], { input: result }), /its kind is live-ui/);
});

test("a fixed-size page gives the same picture at phone width", () => {
  assert.deepEqual(prove('<meta name="kv:size" content="780x400">').sizes, [[780, 400], [390, 200]]);
});
