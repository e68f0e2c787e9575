// The export dialog.
import { button, byId, choice, field, fill, group, h } from "./dom.js";
import { ask, store } from "./store.js";

/** @type {Record<string, string>} */
const FORMATS = {
  mp4: "MP4 video",
  webm: "WebM video",
  mov: "ProRes video",
  gif: "GIF",
  png: "PNG",
  jpg: "JPEG",
  webp: "WebP",
  svg: "SVG",
  html: "HTML",
  json: "Fabric.js",
};

const dialog = /** @type {HTMLDialogElement} */ (byId("export"));
const format = choice(Object.keys(FORMATS), "mp4", (ending) => FORMATS[ending]);
const scale = choice(["0.5", "1", "2"], "1", (times) => `${times}×`);
const progress = h("progress", { hidden: true, ariaLabel: "Export progress" });
const result = h("p", { role: "status" });
const start = button("Start", run, "primary");
const leave = button("Close", () => (start.disabled ? ask("export/cancel", {}) : dialog.close()));

/** @param {boolean} busy */
function setBusy(busy) {
  [start.disabled, progress.hidden, leave.textContent] = [busy, !busy, busy ? "Cancel" : "Close"];
  progress.removeAttribute("value");
}

async function run() {
  const file = `${store.design.name}-v${store.design.version}.${format.value}`;
  setBusy(true);
  fill(result).className = "";
  try {
    const { bytes, diagnostics } = await ask("export", { file, scale: Number(scale.value) });
    const link = h("a", { href: `exports/${encodeURIComponent(file)}`, download: file }, `Download ${file}`);
    const notes = diagnostics.map((/** @type {Problem} */ { message }) => h("small", {}, message));
    fill(result, link, h("small", {}, `${Math.ceil(bytes / 1000)} kB, saved in the project's exports folder`), notes);
  } catch (error) {
    const problem = /** @type {Problem} */ (error);
    fill(result, problem.message, h("small", {}, problem.hint)).className =
      problem.error === "cancelled" ? "" : "error";
  }
  setBusy(false);
}

/** @param {Pulse["export"]} frames */
export function showProgress(frames) {
  if (frames) [progress.max, progress.value] = [frames[1], frames[0]];
}

fill(
  dialog,
  group("Export", field("Format", format), field("Scale", scale)),
  progress,
  result,
  h("menu", {}, leave, start),
);
byId("open-export").onclick = () => dialog.showModal();
