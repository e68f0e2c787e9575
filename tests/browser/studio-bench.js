// How soon an edit shows in the studio, and how many frames a second it plays: `npm run bench`.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { openStudio } from "./studio-session.js";
import { launch, root, scratch } from "./support.js";

const file = join(scratch(), "hero.html");
copyFileSync(join(root, "tests/corpus/bench/bench-hero.html"), file);
const browser = await launch();
const { page, select, close } = await openStudio(browser, file);
await select("subtitle");

const { delays, frames } = await page.evaluate(async () => {
  /** @type {(attribute: string, listener: () => void) => void} */
  const onPicture = (attribute, listener) =>
    new MutationObserver(listener).observe(document.querySelector("#picture"), { attributeFilter: [attribute] });
  const wait = (/** @type {number} */ ms) => new Promise((wake) => setTimeout(wake, ms));
  const delays = [];
  for (let edit = 0; edit < 15; edit++) {
    const [words, start] = [document.querySelector("[aria-label=Words]"), performance.now()];
    words.value = `Edit number ${edit}`;
    words.dispatchEvent(new Event("change"));
    await new Promise((shown) => onPicture("data-version", shown));
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    delays.push(performance.now() - start);
    await wait(200);
  }
  const frames = Array(6).fill(0);
  const start = performance.now();
  onPicture("data-time", () => frames[Math.floor((performance.now() - start) / 1000)]++);
  document.querySelector("#play").click();
  await wait(6000);
  return { delays: delays.sort((a, b) => a - b), frames: frames.slice(0, 6) };
});
console.log(`an edit shows in ${delays[7].toFixed(0)} ms (median; slowest ${delays[14].toFixed(0)} ms)`);
console.log(`frames in each second of playback: ${frames.join(" ")}`);
await close();
await browser.close();
