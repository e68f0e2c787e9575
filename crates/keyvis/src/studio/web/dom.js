// Building the page. Strings only ever become text nodes, so a design's words cannot become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

/**
 * @template {HTMLElement} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  /** @type {(child: Child) => (Node | string)[]} */
  const flatten = (child) => (Array.isArray(child) ? child.flatMap(flatten) : child ? [child] : []);
  parent.replaceChildren(...flatten(children));
  return parent;
}

/**
 * Fills a panel again, keeping the keyboard's place in it.
 * @param {HTMLElement} panel
 * @param {Child[]} children
 */
export function refill(panel, ...children) {
  const controls = () => [...panel.querySelectorAll("button, input, select, textarea")];
  const place = controls().findIndex((control) => control === document.activeElement);
  fill(panel, ...children);
  /** @type {HTMLElement | undefined} */ (controls()[place])?.focus({ preventScroll: true });
}

/** Settles after the browser's next paint. A tab that is out of sight has none. @returns {Promise<void>} */
export const painted = () =>
  new Promise((done) => (document.hidden ? done() : requestAnimationFrame(() => setTimeout(done))));

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Scrolls a panel to its current row. @param {string} id */
export const revealCurrent = (id) =>
  byId(id).querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });

/** @type {(text: Child, onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (text, onclick, className = "") => h("button", { type: "button", className, onclick }, text);

/** @type {(text: string) => HTMLElement} */
export const note = (text) => h("p", { className: "note" }, text);

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const group = (title, ...children) => h("fieldset", {}, h("legend", {}, title), children);

/**
 * @template {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control
 * @param {string} name
 * @param {Control} control
 * @param {(value: string) => unknown} [change] Called when the person settles on a new value.
 */
export function field(name, control, change) {
  control.ariaLabel = name;
  control.addEventListener("input", () => control.classList.add("unsaved"));
  control.addEventListener("change", () => {
    control.classList.remove("unsaved");
    if (control.reportValidity()) change?.(control.value);
  });
  return h("label", { className: control instanceof HTMLTextAreaElement ? "wide" : "" }, h("span", {}, name), control);
}

/** @type {(value: number, limits?: Record<string, string>) => HTMLInputElement} */
export const number = (value, limits = {}) =>
  h("input", { type: "number", step: "any", required: true, ...limits, value: String(Math.round(value * 100) / 100) });

/** @type {(hex: string) => HTMLInputElement} */
export const colour = (hex) => h("input", { type: "color", value: hex.slice(0, 7) });

/** @type {(options: string[], value: string, label?: (option: string) => string) => HTMLSelectElement} */
export function choice(options, value, label = (/** @type {string} */ option) => option || "—") {
  const all = [...new Set([...options, value])];
  return h(
    "select",
    {},
    all.map((option) => h("option", { value: option, selected: option === value }, label(option))),
  );
}

/**
 * Follows a drag. `drop` is called only if the pointer really moved.
 * @param {PointerEvent} down
 * @param {(dx: number, dy: number) => void} move
 * @param {(dx: number, dy: number) => void} drop
 */
export function drag(down, move, drop) {
  const listening = new AbortController();
  let moved = false;
  /** @type {(event: PointerEvent) => [number, number]} */
  const offset = (event) => [event.clientX - down.clientX, event.clientY - down.clientY];
  addEventListener(
    "pointermove",
    (event) => {
      moved ||= Math.hypot(...offset(event)) > 3;
      if (moved) move(...offset(event));
    },
    listening,
  );
  addEventListener(
    "pointerup",
    (event) => {
      listening.abort();
      if (moved) drop(...offset(event));
    },
    listening,
  );
}
