// Starts the panels, keeps them live, and binds the keys.
import "./brief.js";
import "./findings.js";
import "./history.js";
import "./inspector.js";
import "./layers.js";
import "./look.js";
import { retype, zoomBy } from "./canvas.js";
import { byId } from "./dom.js";
import { showProgress } from "./export.js";
import { showRun } from "./run.js";
import { announce, ask, complain, editor, on, reload, select, step, store } from "./store.js";
import { togglePlay } from "./timeline.js";

/** How often the page asks what changed elsewhere, in milliseconds. */
const PULSE = 250;

async function stayLive() {
  let events = 0;
  for (;;) {
    /** @type {Pulse | void} */
    const pulse = await ask(`pulse?events=${events}`).catch(complain);
    if (pulse) {
      events += pulse.run.events.length;
      showRun(pulse.run);
      showProgress(pulse.export);
      if (pulse.problem) complain(pulse.problem);
      if (pulse.version !== store.design.version && document.body.ariaBusy !== "true") await reload();
    }
    await new Promise((wake) => setTimeout(wake, pulse ? PULSE : PULSE * 8));
  }
}

for (const list of document.querySelectorAll("[role=tablist]")) {
  const tabs = [...list.querySelectorAll("button")];
  tabs.forEach((tab, index) => {
    tab.onclick = () => {
      for (const other of tabs) {
        other.ariaSelected = String(other === tab);
        byId(other.getAttribute("aria-controls") ?? "").hidden = other !== tab;
      }
      announce("tab");
    };
    tab.onkeydown = ({ key }) => {
      const next = tabs.at((index + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)) % tabs.length);
      if (next === tab) return;
      next?.focus();
      next?.click();
    };
  });
}

/** @type {(event: KeyboardEvent) => (() => unknown) | undefined} */
function shortcut({ key, ctrlKey, metaKey, shiftKey, target }) {
  const element = /** @type {HTMLElement} */ (target);
  if (element.matches("textarea, .unsaved, dialog *")) return undefined;
  if (ctrlKey || metaKey)
    return { z: () => step(shiftKey ? "redo" : "undo"), y: () => step("redo") }[key.toLowerCase()];
  if (!element.matches("body, #stage")) return undefined;
  const [id, far] = [store.selected, shiftKey ? 10 : 1];
  /** @type {(dx: number, dy: number) => () => unknown} */
  const nudge = (dx, dy) => () => id && editor()({ op: "move", id, dx: dx * far, dy: dy * far });
  const remove = () => id && editor()({ op: "remove", id });
  return {
    " ": togglePlay,
    Enter: retype,
    Escape: () => select(undefined),
    Delete: remove,
    Backspace: remove,
    ArrowLeft: nudge(-1, 0),
    ArrowRight: nudge(1, 0),
    ArrowUp: nudge(0, -1),
    ArrowDown: nudge(0, 1),
    "+": () => zoomBy(1.25),
    "-": () => zoomBy(0.8),
    0: () => zoomBy(null),
  }[key];
}

addEventListener("keydown", (event) => {
  const action = shortcut(event);
  if (!action) return;
  event.preventDefault();
  action();
});
byId("undo").onclick = () => step("undo");
byId("redo").onclick = () => step("redo");
on(["design"], () => {
  const { name, version, size } = store.design;
  document.title = `${name} · keyvis`;
  byId("name").textContent = name;
  byId("status").textContent = `Version ${version} · ${size.width} × ${size.height}`;
});
await reload();
stayLive();
