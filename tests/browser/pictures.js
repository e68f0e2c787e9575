// Compares two pictures by the rule of `keyvis parity`, in the browser, which can decode them.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{pixels: number, spot: number, matches: boolean, summary: string}} Comparison */

/**
 * With $KEYVIS_PICTURES set to a folder, a pair that differs is left there as NAME.expected.png and NAME.actual.png.
 * @param {import("playwright-core").Browser} browser
 * @param {string} name
 * @param {Buffer} expected
 * @param {Buffer} actual
 * @returns {Promise<Comparison>}
 */
export async function compare(browser, name, expected, actual) {
  const page = await browser.newPage();
  const { pixels, spot } = await page.evaluate(measure, [expected.toString("base64"), actual.toString("base64")]);
  await page.close();
  const matches = pixels <= 0.01 && spot <= 0.2;
  const folder = process.env.KEYVIS_PICTURES;
  if (folder && !matches) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${name}.expected.png`), expected);
    writeFileSync(join(folder, `${name}.actual.png`), actual);
  }
  return { pixels, spot, matches, summary: `${name}: pixels ${(pixels * 100).toFixed(2)}%, spot ${(spot * 100).toFixed(0)}%` };
}

/**
 * Runs in the page.
 * @param {string[]} files PNG files in base 64
 * @returns {Promise<{pixels: number, spot: number}>}
 */
async function measure(files) {
  const [BLOCK, LEVELS, WINDOW] = [4, 12, 16];
  const decode = async (/** @type {string} */ file) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${file}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, image.width, image.height);
  };
  const [expected, actual] = await Promise.all(files.map(decode));
  const { width, height } = expected;
  if (actual.width !== width || actual.height !== height) return { pixels: 1, spot: 1 };

  /** @type {(data: Uint8ClampedArray, left: number, top: number, dx: number, dy: number) => number[]} */
  const mean = (data, left, top, dx, dy) => {
    let [r, g, b, count] = [0, 0, 0, 0];
    for (let y = top; y < Math.min(top + BLOCK, height); y++) {
      for (let x = left; x < Math.min(left + BLOCK, width); x++, count++) {
        const at = 4 * (Math.min(Math.max(y + dy, 0), height - 1) * width + Math.min(Math.max(x + dx, 0), width - 1));
        r += data[at];
        g += data[at + 1];
        b += data[at + 2];
      }
    }
    return [r, g, b].map((sum) => Math.round(sum / count));
  };
  const shifts = [0, -1, 1].flatMap((dx) => [0, -1, 1].map((dy) => [dx, dy]));
  const [columns, rows] = [Math.ceil(width / BLOCK), Math.ceil(height / BLOCK)];
  const side = Math.min(WINDOW, columns, rows);
  // Each entry counts the differing blocks above and to the left of it.
  const sums = Array.from({ length: rows + 1 }, () => new Uint32Array(columns + 1));
  let worst = 0;
  for (let row = 1; row <= rows; row++) {
    for (let column = 1; column <= columns; column++) {
      const [x, y] = [(column - 1) * BLOCK, (row - 1) * BLOCK];
      const wanted = mean(expected.data, x, y, 0, 0);
      const differs = shifts.every(([dx, dy]) =>
        mean(actual.data, x, y, dx, dy).some((level, channel) => Math.abs(level - wanted[channel]) > LEVELS),
      );
      sums[row][column] = Number(differs) + sums[row - 1][column] + sums[row][column - 1] - sums[row - 1][column - 1];
      if (row >= side && column >= side) {
        const [above, below] = [sums[row - side], sums[row]];
        worst = Math.max(worst, below[column] - below[column - side] - above[column] + above[column - side]);
      }
    }
  }
  return { pixels: sums[rows][columns] / (rows * columns), spot: worst / side ** 2 };
}
