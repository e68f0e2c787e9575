// Stances and the palette.
import { button, colour, field, group, h, note, refill } from "./dom.js";
import { editor, panel, store } from "./store.js";

panel("look", ["design"], (element) => {
  const [{ stances, stance, palette, version }, edit] = [store.design, editor()];
  const cards = [{ id: "none", useWhen: "The page's own look" }, ...stances].map(({ id, useWhen }) => {
    const picture = h("img", { src: `thumbnail?stance=${encodeURIComponent(id)}&at=${version}`, alt: "" });
    const card = button(
      [picture, id === "none" ? "as drafted" : id.replaceAll("-", " ")],
      () => edit({ op: "set_stance", stance: id }),
      "card",
    );
    return Object.assign(card, { title: useWhen, ariaPressed: String(id === (stance ?? "none")) });
  });
  const tones = Object.entries(palette).map(([tone, hex]) =>
    field(tone, colour(hex), (hex) => edit({ op: "set_palette", palette: { [tone]: hex } })),
  );
  refill(
    element,
    group("Stance", cards),
    group("Palette", tones.length ? tones : note("Give an element a tone, and its colour appears here.")),
  );
});
