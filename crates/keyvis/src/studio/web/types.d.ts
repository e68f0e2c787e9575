// The shapes that the server sends.
type Box = { x: number; y: number; width: number; height: number };
type Problem = { error?: string; message: string; hint?: string };
type Edit = { op: string; [field: string]: unknown };
type KeyValue = { number?: number; pair?: { x: number; y: number }; filters?: { blur?: number }[] };
type Track = {
  property: string | { style: string };
  origin: "edit" | { preset?: string; exit?: string; keyframes?: string };
  timing: { delay: number; duration: number; iterations: number | null };
  keyframes: { offset: number; value?: KeyValue; easing?: string }[];
};
type Look = {
  opacity: number | null;
  blur: number;
  fill: string | null;
  ink: string | null;
  font: [family: string, size: number, weight: number] | null;
  hidden: boolean;
};
type Layer = Partial<{ named: boolean; parent: number; role: string; group: string; tone: string; locked: boolean }> & {
  id: string;
  tag: string;
  text?: string;
  box: Box;
  motion?: { tracks: Track[] };
};
type Version = {
  version: number;
  name: string | null;
  author: string;
  time: string;
  summary: string;
  current: boolean;
};
type Brief = Record<string, any>;
type Design = {
  version: number;
  name: string;
  size: { width: number; height: number };
  duration: number;
  palette: Record<string, string>;
  stance: string | null;
  brief: Brief;
  elements: Layer[];
  looks: Look[];
  diagnostics: (Problem & { severity: string })[];
  history: Version[];
  stances: { id: string; useWhen: string }[];
  presets: { name: string; isCamera: boolean }[];
  families: string[];
};
type Finding = Problem & { rule?: string; severity: string; id?: string | null; time?: number | null; fix?: Edit };
type Plan = { brief: Brief; background: string; elements: { role: string; text: string }[]; openQuestions: string[] };
type Question = { question: "plan"; plan: Plan } | { question: "departure"; departures: string[] };
type Budget = { steps: number; tokens: number; seconds: number };
type RunEvent =
  | { event: "start"; request: string }
  | { event: "step"; current: string; steps: string[] }
  | { event: "budget"; used: Budget; limits: Budget }
  | { event: "log"; kind: string; text: string }
  | { event: "end"; status: string; reasons: string[] }
  | { event: "refused"; problem: Problem };
type RunReport = { running: boolean; question: Question | null; events: RunEvent[] };
type Pulse = { version: number; problem: Problem | null; export: [done: number, total: number] | null; run: RunReport };
type Child = Node | string | false | null | undefined | Child[];
