// The picture, and selecting, moving, resizing and retyping on it.
import { byId, drag, fill, h, painted } from "./dom.js";
import { announce, complain, editor, lookOf, on, select, selection, send, store, swapImage } from "./store.js";

const [stage, sheet, hover, frame] = ["stage", "sheet", "hover", "selection"].map(byId);
const picture = /** @type {HTMLCanvasElement} */ (byId("picture"));
/** The most pixels that one preview holds; a closer view is enlarged from it. */
const MOST_PIXELS = 12e6;

/** Null fits the canvas to the stage. @type {number | null} */
let chosenZoom = null;

function zoom() {
  const { width, height } = store.design.size;
  return (
    chosenZoom ?? Math.max(0.02, Math.min((stage.offsetWidth - 56) / width, (stage.offsetHeight - 56) / height, 1))
  );
}

/** With two frames under way, the server draws one while the page shows the other. */
const MOST_UNDER_WAY = 2;
const frames = { underWay: 0, asked: 0, shown: 0, lastWish: "" };

/** Fetches the frame for the current moment. While too many are on their way, only the latest wish is kept. */
async function draw() {
  const { design, time, version } = store;
  const scale = Math.min(zoom() * devicePixelRatio, Math.sqrt(MOST_PIXELS / design.size.width / design.size.height));
  const wish = String([version, scale, time]);
  if (wish === frames.lastWish || frames.underWay === MOST_UNDER_WAY) return;
  frames.lastWish = wish;
  frames.underWay++;
  await fetchFrame(++frames.asked, scale, time).catch(complain);
  frames.underWay--;
  draw();
}

/** @type {(turn: number, scale: number, time: number | null) => Promise<void>} */
async function fetchFrame(turn, scale, time) {
  const response = await send(`frame?scale=${scale}${time === null ? "" : `&time=${time}`}`);
  const image = new ImageData(
    new Uint8ClampedArray(await response.arrayBuffer()),
    Number(response.headers.get("x-width")),
  );
  if (turn < frames.shown) return;
  frames.shown = turn;
  if (picture.width !== image.width || picture.height !== image.height) {
    Object.assign(picture, { width: image.width, height: image.height });
  }
  picture.getContext("2d", { alpha: false, willReadFrequently: true })?.putImageData(image, 0, 0);
  Object.assign(picture.dataset, { version: response.headers.get("x-version"), time });
  announce("picture");
}

/** @type {(element: HTMLElement, box: Box | undefined) => void} */
function place(element, box) {
  element.hidden = !box;
  const px = (/** @type {number} */ length) => `${length * zoom()}px`;
  if (box)
    Object.assign(element.style, { left: px(box.x), top: px(box.y), width: px(box.width), height: px(box.height) });
}

function refresh() {
  place(sheet, { x: 0, y: 0, ...store.design.size });
  byId("zoom-fit").textContent = `${Math.round(zoom() * 100)}%`;
  outline();
  draw();
}

function outline() {
  const layer = selection();
  const corners = layer?.locked ? [] : ["nw", "ne", "sw", "se"];
  place(
    fill(
      frame,
      h("b", {}, layer?.id),
      corners.map((className) => h("i", { className })),
    ),
    layer?.box,
  );
}

/** @param {number | null} factor Null fits the canvas. */
export function zoomBy(factor) {
  chosenZoom = factor && Math.min(8, Math.max(0.05, zoom() * factor));
  refresh();
}

/**
 * The smallest element under the pointer that someone named; with Alt, the smallest of all.
 * @param {MouseEvent} event
 */
function layerAt(event) {
  const corner = sheet.getBoundingClientRect();
  const [x, y] = [(event.clientX - corner.x) / zoom(), (event.clientY - corner.y) / zoom()];
  const holds = (/** @type {Layer} */ { box }) =>
    x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
  const under = store.design.elements.filter(
    (layer) => holds(layer) && !/^(html$|body$|::)/.test(layer.tag) && !lookOf(layer).hidden,
  );
  under.sort((a, b) => b.box.width * b.box.height - a.box.width * a.box.height);
  const smallest = under.at(-1);
  const named = under.findLast((layer) => layer.named);
  return event.altKey || !named || (named.text === undefined && smallest?.text) ? smallest : named;
}

/** @type {(down: PointerEvent, layer: Layer, corner: string) => void} */
function moveOrResize(down, { id, box }, corner) {
  const edit = editor();
  /** @type {(dx: number, dy: number) => Box} */
  function dragged(dx, dy) {
    [dx, dy] = [Math.round(dx / zoom()), Math.round(dy / zoom())];
    if (!corner) return { ...box, x: box.x + dx, y: box.y + dy };
    const [west, north] = [corner.endsWith("w"), corner.startsWith("n")];
    const [width, height] = [Math.max(1, box.width + (west ? -dx : dx)), Math.max(1, box.height + (north ? -dy : dy))];
    return { x: box.x + (west ? box.width - width : 0), y: box.y + (north ? box.height - height : 0), width, height };
  }
  drag(
    down,
    (dx, dy) => place(frame, dragged(dx, dy)),
    (dx, dy) => {
      const { x, y, width, height } = dragged(dx, dy);
      const resize = corner ? [{ op: "resize", id, width, height }] : [];
      const move = x !== box.x || y !== box.y ? [{ op: "move", id, dx: x - box.x, dy: y - box.y }] : [];
      edit(...resize, ...move);
    },
  );
}

/** Opens a field over the selection's words. Enter or leaving it saves, Shift+Enter breaks the line, Escape gives up. */
export function retype() {
  const layer = selection();
  if (layer?.text === undefined || layer.locked) return;
  const edit = editor();
  const words = h("textarea", { id: "words", value: layer.text, ariaLabel: "Words on the canvas" });
  words.onkeydown = (event) => {
    if (event.key === "Escape") words.value = layer.text ?? "";
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey || event.isComposing)) return;
    event.preventDefault();
    event.stopPropagation();
    stage.focus();
  };
  words.onblur = () => {
    words.onblur = null;
    words.remove();
    if (words.value !== layer.text) edit({ op: "set_text", id: layer.id, text: words.value });
  };
  place(words, layer.box);
  words.style.fontSize = `${Math.max(13, (lookOf(layer).font?.[1] ?? 0) * zoom() * 0.8)}px`;
  sheet.append(words);
  words.focus();
  words.select();
}

stage.addEventListener("pointerdown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.id === "words" || event.button !== 0) return;
  const corner = target.parentElement === frame ? target.className : "";
  if (!corner) select(layerAt(event)?.id);
  const layer = selection();
  if (layer && !layer.locked) moveOrResize(event, layer, corner);
});
stage.addEventListener("dblclick", (event) => event.target instanceof HTMLTextAreaElement || retype());
stage.addEventListener("pointermove", (event) => place(hover, event.buttons ? undefined : layerAt(event)?.box));
stage.addEventListener("pointerleave", () => place(hover, undefined));
stage.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomBy(Math.exp(-event.deltaY / 400));
});
stage.addEventListener("dragover", (event) => {
  event.preventDefault();
  place(hover, layerAt(event)?.box);
});
stage.addEventListener("drop", (event) => {
  event.preventDefault();
  const layer = layerAt(event);
  if (layer) swapImage(layer.id, event.dataTransfer?.files[0]);
});
byId("zoom-in").onclick = () => zoomBy(1.25);
byId("zoom-out").onclick = () => zoomBy(0.8);
byId("zoom-fit").onclick = () => zoomBy(null);
addEventListener("resize", () => store.design.size && refresh());
on(["design"], refresh);
on(["selection"], outline);
on(["time"], draw);
on(["version"], () => (store.drawn = draw().then(painted)));
