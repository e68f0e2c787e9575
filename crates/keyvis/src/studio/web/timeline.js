// Playing, scrubbing and retiming.
import { button, byId, drag, h, note, refill, revealCurrent } from "./dom.js";
import { editor, on, seek, select, store } from "./store.js";

const scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
const playhead = byId("playhead");
/** What a drag snaps to and an arrow key moves by, in milliseconds. */
const GRID = 50;

/** @param {Track} track */
const nameOf = ({ origin }) => (origin === "edit" ? "keyframes" : Object.values(origin)[0]);

/**
 * One track of each animation: the others have the same timing.
 * @param {Layer} layer
 */
function animations(layer) {
  const tracks = (layer.motion?.tracks ?? []).map((track) => ({ ...track, name: nameOf(track) }));
  return tracks.filter(
    (track, index) => track.origin === "edit" || tracks.findIndex(({ name }) => name === track.name) === index,
  );
}

/** @param {Layer} layer */
export const presetTracks = (layer) => animations(layer).filter(({ origin }) => origin !== "edit" && !origin.keyframes);

/**
 * The keyframes that were set one by one, as `set_keyframe` takes them.
 * @param {Layer} layer
 */
export const keyframesOf = (layer) =>
  animations(layer)
    .filter(({ origin }) => origin === "edit")
    .flatMap(ownKeyframes);

/** @param {Track} track */
function ownKeyframes({ property, timing, keyframes }) {
  /** @param {KeyValue} value */
  const css = ({ number, pair, filters }) =>
    filters
      ? `${filters[0]?.blur ?? 0}px`
      : pair
        ? property === "scale"
          ? `${pair.x}`
          : `${pair.x}px ${pair.y}px`
        : `${number}${property === "rotate" ? "deg" : ""}`;
  const all = keyframes.flatMap(({ offset, value, easing }) =>
    value
      ? [
          {
            property: property === "filter" ? "blur" : String(property),
            time: Math.round(timing.delay + offset * timing.duration),
            value: css(value),
            easing,
          },
        ]
      : [],
  );
  return all.filter((keyframe, index) => keyframe.time !== all[index - 1]?.time);
}

/** @type {(id: string, track: Track, delay: number, duration: number) => Edit[]} */
function retiming(id, track, delay, duration) {
  if (track.origin === "edit") {
    const keyframes = ownKeyframes(track);
    const moved = (/** @type {number} */ time) =>
      delay + ((time - track.timing.delay) * duration) / (track.timing.duration || 1);
    const removals = keyframes.map(({ property, time }) => ({ op: "set_keyframe", id, property, time }));
    return [
      ...removals,
      ...keyframes.map((keyframe) => ({ op: "set_keyframe", id, ...keyframe, time: Math.round(moved(keyframe.time)) })),
    ];
  }
  if (track.origin.keyframes)
    return [{ op: "set_style", id, css: `animation-delay: ${delay}ms; animation-duration: ${duration}ms` }];
  return [{ op: "set_anim", id, delay, duration: duration === track.timing.duration ? undefined : duration }];
}

/**
 * Dragging a bar moves it, and dragging its end stretches it. So do the arrow keys, the latter with Shift.
 * @type {(id: string, track: Track & {name: string}) => HTMLElement}
 */
function bar(id, track) {
  const { delay, duration, iterations } = track.timing;
  const marks = track.keyframes.map(({ offset }) => {
    const mark = h("i");
    mark.style.left = `${offset * 100}%`;
    return mark;
  });
  const element = button(
    [h("span", {}, track.name + (iterations === null ? " ↻" : "")), marks, h("b")],
    () => select(id),
    "bar",
  );
  element.ariaLabel = `${id} ${track.name}`;
  /** @type {(by: number, stretching: boolean) => [number, number]} */
  const changed = (by, stretching) =>
    stretching ? [delay, Math.max(GRID, duration + by)] : [Math.max(0, delay + by), duration];
  /** @param {[number, number]} timing */
  function show(timing) {
    [element.style.left, element.style.width] = timing.map((time) => `${(time / store.design.duration) * 100}%`);
  }
  show([delay, duration]);
  element.onpointerdown = (down) => {
    const [edit, lane] = [editor(), element.parentElement?.clientWidth ?? 1];
    const dragged = (/** @type {number} */ dx) =>
      changed(
        Math.round(((dx / lane) * store.design.duration) / GRID) * GRID,
        /** @type {Element} */ (down.target).tagName === "B",
      );
    drag(
      down,
      (dx) => show(dragged(dx)),
      (dx) => edit(...retiming(id, track, ...dragged(dx))),
    );
  };
  element.onkeydown = (event) => {
    const by = { ArrowLeft: -GRID, ArrowRight: GRID }[event.key];
    if (by) editor()(...retiming(id, track, ...changed(by, event.shiftKey)));
  };
  return element;
}

function drawTracks() {
  const rows = store.design.elements
    .filter((layer) => layer.motion)
    .map((layer) =>
      h(
        "div",
        { className: "row", ariaCurrent: String(layer.id === store.selected) },
        h("span", { title: layer.id }, layer.id),
        h(
          "div",
          {},
          animations(layer).map((track) => bar(layer.id, track)),
        ),
      ),
    );
  refill(byId("tracks"), rows.length ? rows : note("Nothing moves yet. Select an element and give it a preset."));
}

function drawClock() {
  const { time, design } = store;
  scrub.valueAsNumber = time ?? design.duration;
  byId("clock").textContent = time === null ? "settled" : `${(time / 1000).toFixed(2)} s`;
  playhead.hidden = time === null;
  playhead.style.translate = `${((time ?? 0) / design.duration) * 100}%`;
}

/** The pending animation frame while it plays. */
let playing = 0;

function pause() {
  cancelAnimationFrame(playing);
  playing = 0;
  byId("play").textContent = "Play";
}

export function togglePlay() {
  if (playing) return pause();
  const start = performance.now() - (store.time ?? 0);
  const advance = () => {
    seek((performance.now() - start) % store.design.duration);
    playing = requestAnimationFrame(advance);
  };
  byId("play").textContent = "Pause";
  advance();
}

/** @param {number | null} time */
function stopAt(time) {
  pause();
  seek(time);
}

byId("play").onclick = togglePlay;
byId("settle").onclick = () => stopAt(null);
scrub.oninput = () => stopAt(scrub.valueAsNumber);
on(["design", "selection"], drawTracks);
on(["selection"], () => revealCurrent("tracks"));
on(["design"], () => (scrub.max = String(store.design.duration)));
// While it plays, the clock keeps step with the picture, so that both are painted at once.
on(["design", "time"], () => playing || drawClock());
on(["picture"], drawClock);
