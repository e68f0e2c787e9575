// A running studio with a page open on it, for its tests and its benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { binary } from "./support.js";

/**
 * Starts `keyvis studio` on `input`. Call `close` afterwards; it fails if the page threw.
 * @param {import("playwright-core").Browser} browser
 * @param {string} input
 * @param {Record<string, string>} [env]
 */
export async function openStudio(browser, input, env = {}) {
  const options = { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "inherit"] };
  const server = spawn(binary, ["studio", input, "--no-open"], options);
  const stop = () => server.kill();
  process.on("exit", stop);
  const [url] = await once(createInterface(server.stdout), "line");
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(url);
  await page.locator("#picture[data-version]").waitFor();
  return {
    page,
    url,
    /** Waits until that version is on the canvas and in the panels. @param {number} version */
    shows: (version) => page.locator(`[aria-busy=false] #picture[data-version="${version}"]`).waitFor(),
    /** @param {string} name */
    tab: (name) => page.getByRole("tab", { name }).click(),
    /** @param {string} id */
    select: (id) => page.locator(`#layers [data-id="${id}"]`).click(),
    /** Types into a field of the open panel. @type {(name: string, value: string) => Promise<void>} */
    async enter(name, value) {
      const field = page.getByLabel(name, { exact: true }).filter({ visible: true });
      await field.fill(value);
      await field.blur();
    },
    async close() {
      await page.close();
      process.off("exit", stop);
      stop();
      if (errors.length) throw errors[0];
    },
  };
}
