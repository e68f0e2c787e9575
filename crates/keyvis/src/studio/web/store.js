// What the panels share, and the one way that they change the design.
import { byId, button, fill } from "./dom.js";

export const store = {
  /** Set before any panel is drawn. */
  design: /** @type {Design} */ ({}),
  /** The latest that the page knows of. After a change it is ahead of `design`. */
  version: 0,
  /** Settles once the picture of `version` is on the screen. Filling the panels sooner would hold it up. */
  drawn: Promise.resolve(),
  /** @type {string | undefined} */
  selected: undefined,
  /** Milliseconds; null shows the settled still. @type {number | null} */
  time: null,
};

/** @typedef {"version" | "picture" | "design" | "selection" | "time" | "tab"} Topic */
const topics = new EventTarget();

/** @type {(names: Topic[], listener: () => unknown) => void} */
export const on = (names, listener) => names.forEach((name) => topics.addEventListener(name, listener));

/** @param {Topic} name */
export const announce = (name) => topics.dispatchEvent(new Event(name));

/**
 * Draws a panel when what it shows changes, unless it is out of sight or holds words still being typed.
 * @type {(id: string, names: Topic[], draw: (panel: HTMLElement) => unknown) => void}
 */
export function panel(id, names, draw) {
  const element = byId(id);
  on(["tab", ...names], () => element.hidden || element.querySelector(".unsaved:focus") || draw(element));
}

export const selection = () => store.design.elements.find((layer) => layer.id === store.selected);

/** @param {Layer} layer */
export const lookOf = (layer) => store.design.looks[store.design.elements.indexOf(layer)];

/** @param {string | undefined} id */
export function select(id) {
  store.selected = id;
  announce("selection");
}

/** @param {number | null} time */
export function seek(time) {
  store.time = time;
  announce("time");
}

/** @param {Problem} [problem] Left out, the message goes away. */
export function complain(problem) {
  const text = [problem?.message, problem?.hint].filter(Boolean).join(" — ");
  fill(
    byId("problem"),
    text,
    button("Dismiss", () => complain()),
  ).hidden = !problem;
}

/**
 * Throws the server's `Problem` if it refuses.
 * @param {string} path
 * @param {unknown} [body]
 */
export async function send(path, body) {
  const headers = { "content-type": "application/json" };
  const request =
    body === undefined ? {} : { method: "POST", headers, body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(path, request).catch(() => {
    throw { error: "offline", message: "The studio has stopped", hint: "start it again, and open its new address" };
  });
  if (response.ok) return response;
  throw await response.json().catch(() => ({ message: `The studio refused that (${response.status})` }));
}

/** @type {(path: string, body?: unknown) => Promise<any>} */
export const ask = async (path, body) => (await send(path, body)).json();

/** Changes and reloads take turns, so that each sees the one before. */
let turn = Promise.resolve();

/** @param {() => Promise<unknown>} work */
function inTurn(work) {
  turn = turn.then(async () => {
    document.body.ariaBusy = "true";
    await work().catch(complain);
    document.body.ariaBusy = "false";
  });
  return turn;
}

async function load() {
  const [design] = await Promise.all([ask("state"), store.drawn]);
  store.design = design;
  store.version = store.design.version;
  announce("design");
}

export const reload = () => inTurn(load);

/** @type {(tool: string, base: number, body: unknown) => Promise<any>} */
async function callTool(tool, base, body) {
  const outcome = await ask(`tools/${tool}?base=${base}`, body);
  store.version = outcome.version;
  announce("version");
  return outcome;
}

/** For each version that this page changed, what it became. A change of ours never makes our next one stale. */
const ownSteps = new Map();

/**
 * Gives a function that calls a tool on the design as it is now. If someone else changes it first, the call is refused.
 * Take one when a gesture begins.
 */
export function changer() {
  let base = store.design.version;
  /** @type {(tool: string, body: unknown) => Promise<void>} */
  return (tool, body) =>
    inTurn(async () => {
      while (base !== store.design.version && ownSteps.get(base) > base) base = ownSteps.get(base);
      try {
        const outcome = await callTool(tool, base, body);
        ownSteps.set(base, outcome.version);
        complain(outcome.diagnostics?.[0]);
      } finally {
        await load();
      }
    });
}

/** As `changer`, for edits. */
export function editor() {
  const change = changer();
  /** @type {(...edits: Edit[]) => Promise<void>} */
  return (...edits) => change("edit", { edits });
}

/** @param {"undo" | "redo"} to */
export const step = (to) => inTurn(() => callTool("rollback", store.design.version, { to }).finally(load));

/** @type {(id: string, file: File | undefined) => Promise<void>} */
export async function swapImage(id, file) {
  const edit = editor();
  if (file) await ask("image", file).then(({ src }) => edit({ op: "set_image", id, src }), complain);
}
