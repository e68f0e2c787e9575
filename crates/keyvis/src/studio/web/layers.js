// The tree of elements.
import { button, h, note, refill, revealCurrent } from "./dom.js";
import { editor, lookOf, on, panel, select, store } from "./store.js";

/** @param {Layer} layer */
const isListed = (layer) =>
  layer.id === store.selected ||
  layer.named ||
  layer.role ||
  layer.group ||
  layer.tag === "img" ||
  (layer.text && !layer.tag.startsWith("::") && store.design.elements[layer.parent ?? 0].text === undefined);

/** @type {(layer: Layer) => number} */
function depth({ parent }) {
  const holder = parent === undefined ? undefined : store.design.elements[parent];
  return holder ? depth(holder) + (isListed(holder) ? 1 : 0) : 0;
}

/** @param {Layer} layer */
function row(layer) {
  const { id, locked } = layer;
  const { hidden } = lookOf(layer);
  const label = layer.named ? id : (layer.group ?? layer.text ?? id);
  const name = button([h("span", {}, label), h("small", {}, layer.role)], () => select(id), "name");
  name.style.paddingLeft = `${12 + depth(layer) * 12}px`;
  name.ariaCurrent = String(id === store.selected);
  name.dataset.id = id;
  const hide = button(
    hidden ? "Show" : "Hide",
    () => editor()({ op: "hide", id, hidden: !hidden }),
    hidden ? "set" : "",
  );
  const lock = button(
    locked ? "Unlock" : "Lock",
    () => editor()({ op: "lock", id, locked: !locked }),
    locked ? "set" : "",
  );
  hide.tabIndex = lock.tabIndex = id === store.selected ? 0 : -1;
  return h("li", { className: hidden ? "dim" : "" }, name, hide, lock);
}

panel("layers", ["design", "selection"], (element) => {
  const layers = store.design.elements.filter(isListed);
  refill(
    element,
    layers.length ? h("ul", {}, layers.map(row)) : note("Nothing here yet. Describe a design under Run."),
  );
});
on(["selection"], () => revealCurrent("layers"));
