// The fields of the selected element, or of the canvas when nothing is selected.
import { button, choice, colour, field, group, h, note, number, refill } from "./dom.js";
import { editor, lookOf, panel, selection, store, swapImage } from "./store.js";
import { keyframesOf, presetTracks } from "./timeline.js";

/** @typedef {ReturnType<typeof editor>} Editor */

const TONES = ["", "background", "surface", "ink", "muted", "accent"];
const ROLES =
  "headline subtitle eyebrow body cta price metric label feature card icon image logo nav caption decoration";
const WEIGHTS = ["300", "400", "500", "600", "700", "800", "900"];
const SHADOWS = {
  "": "",
  none: "none",
  soft: "0 12px 32px #0003",
  hard: "8px 8px 0 #000",
  glow: "0 0 48px var(--kv-accent)",
};
const RESTING = { opacity: "1", translate: "0px 0px", rotate: "0deg", scale: "1", blur: "0px" };

/** @type {(isCamera: boolean) => string[]} */
const presets = (isCamera) => [
  "none",
  ...store.design.presets.filter((preset) => preset.isCamera === isCamera).map(({ name }) => name),
];

/** @param {Editor} edit */
function canvasFields(edit) {
  const { size, duration } = store.design;
  const whole = { min: "1", step: "1" };
  const cameras = store.design.elements
    .flatMap((layer) => presetTracks(layer).map(({ name }) => name))
    .filter((name) => presets(true).includes(name));
  return [
    note("Click an element to change it. Double-click to retype it."),
    group(
      "Canvas",
      field("Width", number(size.width, whole), (width) => edit({ op: "set_size", ...size, width: Number(width) })),
      field("Height", number(size.height, whole), (height) =>
        edit({ op: "set_size", ...size, height: Number(height) }),
      ),
      field("Length, s", number(duration / 1000, { min: "0.1" }), (seconds) =>
        edit({ op: "set_duration", duration: Number(seconds) * 1000 }),
      ),
      field("Background", colour(store.design.palette.background ?? "#ffffff"), (background) =>
        edit({ op: "set_background", background }),
      ),
      field("Camera", choice(presets(true), cameras[0] ?? "none"), (preset) => edit({ op: "set_camera", preset })),
    ),
  ];
}

/** @type {(layer: Layer, edit: Editor) => Child} */
function appearance(layer, edit) {
  const [{ id, box }, { font, ink, fill, opacity, blur }] = [layer, lookOf(layer)];
  /** @type {(property: string, format?: (value: string) => string) => (value: string) => unknown} */
  const style =
    (property, format = String) =>
    (value) =>
      edit({ op: "set_style", id, css: `${property}: ${format(value)}` });
  const pixels = (/** @type {string} */ value) => `${value}px`;
  const file = h("input", { type: "file", accept: "image/*" });
  return [
    group(
      "Meaning",
      layer.text !== undefined &&
        field("Words", h("textarea", { value: layer.text, rows: 2 }), (text) => edit({ op: "set_text", id, text })),
      field("Role", choice(["", ...ROLES.split(" ")], layer.role ?? ""), (role) => edit({ op: "set_role", id, role })),
      field("Tone", choice(TONES.slice(layer.tone ? 1 : 0), layer.tone ?? ""), (tone) =>
        edit({ op: "set_tone", id, tone }),
      ),
    ),
    font &&
      group(
        "Type",
        field("Font", choice(store.design.families, font[0]), style("font-family", JSON.stringify)),
        field("Size", number(font[1], { min: "1" }), style("font-size", pixels)),
        field("Weight", choice(WEIGHTS, String(font[2])), style("font-weight")),
        field("Text colour", colour(ink ?? "#000000"), style("color")),
      ),
    group(
      "Box",
      field("X", number(box.x), (x) => edit({ op: "move", id, dx: Number(x) - box.x })),
      field("Y", number(box.y), (y) => edit({ op: "move", id, dy: Number(y) - box.y })),
      field("Width", number(box.width, { min: "1" }), (width) => edit({ op: "resize", id, width: Number(width) })),
      field("Height", number(box.height, { min: "1" }), (height) => edit({ op: "resize", id, height: Number(height) })),
    ),
    group(
      "Effects",
      field("Fill", colour(fill ?? "#ffffff"), (hex) => edit({ op: "set_style", id, css: `background: ${hex}` })),
      field(
        "Opacity, %",
        number((opacity ?? 1) * 100, { min: "0", max: "100" }),
        style("opacity", (share) => `${Number(share) / 100}`),
      ),
      field(
        "Blur",
        number(blur, { min: "0" }),
        style("filter", (sigma) => `blur(${sigma}px)`),
      ),
      field(
        "Shadow",
        choice(Object.keys(SHADOWS), ""),
        style("box-shadow", (name) => SHADOWS[/** @type {keyof SHADOWS} */ (name)]),
      ),
      field("Picture", file, () => swapImage(id, file.files?.[0])),
    ),
  ];
}

/** @type {(layer: Layer, edit: Editor) => Child} */
function motion(layer, edit) {
  const { id } = layer;
  const tracks = presetTracks(layer);
  /** @type {(name: string, key: "delay" | "duration") => Child} */
  const timing = (name, key) =>
    tracks[0] &&
    field(name, number(tracks[0].timing[key] / 1000, { min: "0" }), (seconds) =>
      edit({ op: "set_anim", id, [key]: Number(seconds) * 1000 }),
    );
  const keyframes = keyframesOf(layer).map(({ property, time, value }) =>
    field(
      `${property} at ${(time / 1000).toFixed(2)} s`,
      h("input", { value, placeholder: "empty removes it" }),
      (value) => edit({ op: "set_keyframe", id, property, time, value: value || undefined }),
    ),
  );
  /** @param {string} property */
  const add = (property) =>
    edit({
      op: "set_keyframe",
      id,
      property,
      time: Math.round(store.time ?? 0),
      value: RESTING[/** @type {keyof RESTING} */ (property)],
    });
  return group(
    "Animation",
    field("Preset", choice(presets(false), tracks.map(({ name }) => name).join(" ") || "none"), (preset) =>
      edit({ op: "set_anim", id, preset }),
    ),
    timing("Delay, s", "delay"),
    timing("Duration, s", "duration"),
    field(
      "Keyframe at the playhead",
      choice(["", ...Object.keys(RESTING)], "", (name) => name || "Add…"),
      add,
    ),
    keyframes,
  );
}

panel("inspector", ["design", "selection"], (element) => {
  const [layer, edit] = [selection(), editor()];
  if (!layer) return refill(element, canvasFields(edit));
  const title = h("h2", {}, layer.id, h("small", {}, layer.tag));
  if (layer.locked) return refill(element, title, note("This element is locked. Unlock it under Layers."));
  const actions = ["duplicate", "remove"].map((op) => button(op, () => edit({ op, id: layer.id }), "word"));
  refill(element, title, appearance(layer, edit), motion(layer, edit), h("menu", {}, actions));
});

// A picture dropped on the inspector goes to the selection.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.defaultPrevented && store.selected) swapImage(store.selected, event.dataTransfer?.files[0]);
  event.preventDefault();
});
