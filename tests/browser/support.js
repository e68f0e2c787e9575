// What the browser tests share: Chromium from PATH, the binary from $KEYVIS, scratch folders and the corpus.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const binary = resolve(process.env.KEYVIS ?? join(root, "target/release/keyvis"));

/**
 * Runs keyvis and gives its standard output. Throws, with its standard error, if it fails.
 * @param {string[]} args
 * @param {import("node:child_process").ExecFileSyncOptions} [options]
 * @returns {string}
 */
export function keyvis(args, options = {}) {
  return execFileSync(binary, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28, ...options });
}

/** @returns {Promise<import("playwright-core").Browser>} */
export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const executablePath = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error(`none of ${names.join(", ")} is on PATH`);
  return chromium.launch({ executablePath, args: ["--font-render-hinting=none", "--disable-lcd-text"] });
}

/**
 * A new folder, removed when the process ends.
 * @returns {string}
 */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "keyvis-browser-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * The pages in one folder of the corpus. $KEYVIS_ONLY, a regular expression, narrows them by name.
 * @param {"scenes" | "cases" | "bench"} folder
 * @returns {{name: string, file: string}[]}
 */
export function corpus(folder) {
  const path = join(root, "tests/corpus", folder);
  const only = new RegExp(process.env.KEYVIS_ONLY ?? "");
  const files = readdirSync(path).filter((file) => file.endsWith(".html") && only.test(file));
  return files.sort().map((file) => ({ name: basename(file, ".html"), file: join(path, file) }));
}
