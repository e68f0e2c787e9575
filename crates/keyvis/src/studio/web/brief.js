// The brief, as a form. An empty field leaves the matter to the stance.
import { choice, field, group, h, note, refill } from "./dom.js";
import { changer, panel, store } from "./store.js";

const LEVELS = ["1", "2", "3", "4", "5"];

panel("brief", ["design"], (element) => {
  const [brief, change] = [structuredClone(store.design.brief), changer()];
  /**
   * @param {string} name
   * @param {string} path Such as `motion.intensity`.
   * @param {"line" | "lines" | "list" | string[]} kind
   * @param {(text: string) => unknown} parse
   */
  function entry(name, path, kind, parse = String) {
    const [first, second] = path.split(".");
    const [holder, key] = second ? [(brief[first] ??= {}), second] : [brief, first];
    const value = [holder[key] ?? ""].flat().join("\n");
    const control = Array.isArray(kind)
      ? choice(["", ...kind], value)
      : kind === "line"
        ? h("input", { value })
        : h("textarea", { value, rows: 2 });
    return field(name, control, (text) => {
      holder[key] = kind === "list" ? text.split("\n").filter((line) => line.trim()) : text ? parse(text) : undefined;
      change("write_brief", brief);
    });
  }
  const { families, stances } = store.design;
  refill(
    element,
    note("What people, models and the checks all read. An empty field leaves it to the stance."),
    group(
      "Aim",
      entry("Goal", "goal", "lines"),
      entry("Audience", "audience", "line"),
      entry("Industry", "industry", "line"),
      entry(
        "Stance",
        "stance",
        stances.map(({ id }) => id),
      ),
      entry("Accent", "palette.accent", "line"),
    ),
    group(
      "Type",
      entry("Display", "typography.display", families),
      entry("Body", "typography.body", families),
      entry("Hierarchy", "typography.hierarchy", ["editorial", "dashboard", "poster", "product-ui"]),
    ),
    group(
      "Motion",
      entry("Personality", "motion.personality", ["calm", "springy", "kinetic", "cinematic"]),
      entry("Intensity", "motion.intensity", LEVELS, Number),
      entry("Longest, ms", "motion.maxDurationMs", "line", Number),
    ),
    group(
      "Layout",
      entry("Density", "layout.density", LEVELS, Number),
      entry("Variance", "layout.variance", LEVELS, Number),
    ),
    group(
      "Rules, one a line",
      entry("Constraints", "constraints", "list"),
      entry("Editable fields", "editableFields", "list"),
    ),
  );
});
