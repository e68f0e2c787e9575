// Asking models for a design, and answering them.
import { button, byId, choice, field, fill, group, h, note } from "./dom.js";
import { ask, complain } from "./store.js";

/** @type {Record<string, string>} */
const MODES = { rail: "Little", hybrid: "Some", agent: "All it wants" };

const request = h("textarea", { rows: 3, placeholder: "A launch hero for a night-train app" });
const mode = choice(Object.keys(MODES), "hybrid", (name) => MODES[name]);
const asking = choice(["Yes", "No"], "Yes");
const start = button(
  "Start",
  () =>
    request.value.trim()
      ? post("run", { request: request.value, mode: mode.value, unattended: asking.value === "No" })
      : request.focus(),
  "primary",
);
const stop = Object.assign(
  button("Stop", () => post("run/cancel", {})),
  { hidden: true },
);
const [steps, log] = [h("ol", { className: "steps" }), h("ol", { className: "log", role: "log" })];
const [budget, question] = [h("div", { className: "budget" }), h("div", { className: "question", hidden: true })];

/** @type {(path: string, body: unknown) => Promise<void>} */
const post = (path, body) => ask(path, body).catch(complain);

/** @type {(decision: string, words?: string) => () => unknown} */
const answer = (decision, words) => () => post("run/answer", { decision, words });

/** @param {Plan} plan */
function planCard({ brief, background, elements, openQuestions }) {
  const words = h("textarea", { rows: 2 });
  const swatches = Object.values(brief.palette ?? {})
    .filter((hex) => String(hex).startsWith("#"))
    .map((hex) => {
      const swatch = h("i", { title: hex });
      swatch.style.background = hex;
      return swatch;
    });
  return [
    h("strong", {}, "The plan"),
    h("p", {}, brief.goal, h("small", {}, [brief.stance, background].filter(Boolean).join(" · ")), swatches),
    h(
      "ol",
      {},
      elements.map(({ role, text }) => h("li", {}, text || role, text && h("small", {}, role))),
    ),
    openQuestions.map(note),
    field("What should change?", words),
    h(
      "menu",
      {},
      button("Decline", answer("no")),
      button("Amend", () => (words.value.trim() ? answer("amend", words.value)() : words.focus())),
      button("Accept", answer("yes"), "primary"),
    ),
  ];
}

/** @param {string[]} departures */
const departureCard = (departures) => [
  h("strong", {}, "The model wants to leave the plan"),
  departures.map((text) => h("p", {}, text)),
  h("menu", {}, button("Don't allow", answer("no")), button("Allow", answer("yes"), "primary")),
];

/** @type {(className: string, ...text: Child[]) => void} */
const say = (className, ...text) => log.prepend(h("li", { className }, text));

/** @param {RunEvent} event */
function show(event) {
  switch (event.event) {
    case "start":
      [steps, budget, log].forEach((part) => fill(part));
      return say("note", event.request);
    case "step":
      return fill(
        steps,
        event.steps.map((name) => h("li", { ariaCurrent: String(name === event.current) }, name)),
      );
    case "budget":
      return fill(
        budget,
        /** @type {const} */ (["steps", "tokens", "seconds"]).map((key) =>
          h(
            "label",
            {},
            h("span", {}, `${key}: ${Math.round(event.used[key]).toLocaleString()}`),
            h("progress", { max: event.limits[key], value: event.used[key] }),
          ),
        ),
      );
    case "log":
      return say(event.kind === "guardrail" || event.kind === "trouble" ? "error" : "", event.text);
    case "end":
      steps.querySelector("[aria-current=true]")?.removeAttribute("aria-current");
      return say(
        "",
        h("strong", {}, `Ended: ${event.status}`),
        event.reasons.map((reason) => h("small", {}, reason)),
      );
    case "refused":
      return say("error", event.problem.message, h("small", {}, event.problem.hint));
  }
}

let asked = "null";

/** @param {RunReport} report */
export function showRun(report) {
  report.events.forEach(show);
  [start.hidden, stop.hidden] = [report.running, !report.running];
  if (asked === JSON.stringify(report.question)) return;
  asked = JSON.stringify(report.question);
  const waiting = report.question;
  fill(
    question,
    waiting && (waiting.question === "plan" ? planCard(waiting.plan) : departureCard(waiting.departures)),
  ).hidden = !waiting;
  document.querySelector("[aria-controls=run]")?.classList.toggle("waiting", Boolean(waiting));
  question.scrollIntoView({ block: "nearest" });
}

fill(
  byId("run"),
  group(
    "Ask for a design, or a change",
    field("Request", request),
    field("Model's freedom", mode),
    field("Ask me first", asking),
  ),
  h("menu", {}, stop, start),
  steps,
  budget,
  question,
  log,
);
