// What the checks and the compiler have to say.
import { button, h, note, refill } from "./dom.js";
import { ask, editor, panel, seek, select, store } from "./store.js";

/** @type {(finding: Finding, edit: ReturnType<typeof editor>) => HTMLElement} */
function row({ rule, severity, id, message, hint, time, fix }, edit) {
  const show = () => {
    select(id ?? undefined);
    seek(time ?? null);
  };
  const title = [severity, rule?.replaceAll("_", " "), id].filter(Boolean).join(" · ");
  return h(
    "li",
    { className: severity },
    button([h("small", {}, title), h("span", {}, message), h("span", { className: "note" }, hint)], show, "finding"),
    fix && button("Fix", () => edit(fix)),
  );
}

panel("findings", ["design"], async (element) => {
  const [design, edit] = [store.design, editor()];
  refill(element, note("Checking…"));
  const report = await ask("tools/check", {}).catch((problem) => ({ findings: [{ ...problem, severity: "error" }] }));
  if (design !== store.design) return;
  /** @type {Finding[]} */
  const findings = [...report.findings, ...design.diagnostics];
  refill(
    element,
    findings.length
      ? h(
          "ul",
          {},
          findings.map((finding) => row(finding, edit)),
        )
      : note("Every check passes."),
  );
});
