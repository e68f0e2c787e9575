// Versions, newest first.
import { button, h, refill } from "./dom.js";
import { changer, panel, store } from "./store.js";

/** A version's picture never changes, so each is fetched once. @type {Map<number, HTMLImageElement>} */
const pictures = new Map();

/** @param {Version} entry */
function row({ version, name, author, time, summary, current }) {
  if (!pictures.has(version))
    pictures.set(version, h("img", { loading: "lazy", src: `thumbnail?version=${version}`, alt: "" }));
  const when = new Date(time).toLocaleString([], {
    weekday: "short",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
  const back = button("Roll back", () => changer()("rollback", { to: version }));
  back.ariaLabel = `Roll back to version ${version}`;
  return h(
    "li",
    { ariaCurrent: String(current) },
    pictures.get(version),
    h(
      "div",
      {},
      h("strong", {}, name ?? `Version ${version}`),
      h("small", {}, `${author}, ${when}`),
      current ? h("small", {}, "Current") : back,
    ),
    h("p", { title: summary }, summary),
  );
}

panel("history", ["design"], (element) => refill(element, h("ol", {}, store.design.history.toReversed().map(row))));
