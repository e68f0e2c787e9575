// Records what the real Tailwind packages give: their default themes, which keyvis loads, and their CSS for
// classes.txt, which its tests compare against. Run `npm install && npm run record` after changing either version
// or the classes.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

import postcss from "postcss";
import tailwind3 from "tailwindcss3";
import resolveConfig from "tailwindcss3/resolveConfig.js";
import { compile } from "tailwindcss4";

const require = createRequire(import.meta.url);
const here = (/** @type {string} */ path) => new URL(path, import.meta.url);
const read = (/** @type {string | URL} */ path) => readFileSync(path, "utf8");
const classes = read(here("classes.txt")).replace(/^#.*/gm, "").split(/\s+/).filter(Boolean);

/** Sections of version 3's theme, with the namespace of each. */
const SECTIONS = {
  colors: "color", spacing: "spacing", screens: "breakpoint", fontFamily: "font", fontSize: "text",
  fontWeight: "font-weight", letterSpacing: "tracking", lineHeight: "leading", borderRadius: "radius",
  boxShadow: "shadow", dropShadow: "drop-shadow", blur: "blur", animation: "animate", aspectRatio: "aspect",
  maxWidth: "max-width", opacity: "opacity", zIndex: "z-index", scale: "scale", rotate: "rotate", skew: "skew",
  borderWidth: "border-width", ringWidth: "ring-width", ringOffsetWidth: "ring-offset-width",
  outlineWidth: "outline-width", outlineOffset: "outline-offset", strokeWidth: "stroke-width",
  brightness: "brightness", contrast: "contrast", saturate: "saturate", hueRotate: "hue-rotate", columns: "columns",
  textDecorationThickness: "text-decoration-thickness", textUnderlineOffset: "text-underline-offset",
  gradientColorStopPositions: "gradient-color-stop-positions",
};

/** @returns {string[]} A line for each value at or below `name`. */
function flatten(/** @type {string} */ name, /** @type {any} */ value) {
  if (Array.isArray(value)) {
    const height = value[1]?.lineHeight;
    return height ? [`${name} ${value[0]}`, `${name}--line-height ${height}`] : [`${name} ${value.join(", ")}`];
  }
  if (typeof value !== "object") return value === "" ? [] : [`${name} ${value}`];
  return Object.entries(value).flatMap(([key, inner]) => flatten(key === "DEFAULT" ? name : `${name}-${key}`, inner));
}

function writeTheme(/** @type {number} */ version, /** @type {string[]} */ lines) {
  const header = `# The default theme of Tailwind CSS ${version} (see LICENSE), written by tests/tailwind/record.js.`;
  writeFileSync(here(`../../protocol/tailwind/theme-${version}.txt`), [header, ...lines, ""].join("\n"));
}

/** Drops comments and puts each outermost rule on one line. */
function writeCss(/** @type {number} */ version, /** @type {string} */ css) {
  const root = postcss.parse(css);
  root.walkComments((comment) => void comment.remove());
  const oneLine = (/** @type {import("postcss").ChildNode} */ node) => {
    if (node.type === "atrule" && node.name === "layer" && node.nodes) {
      return `@layer ${node.params} {\n${node.nodes.map(oneLine).join("\n")}\n}`;
    }
    return node.toString().replace(/\s+/g, " ") + (node.type === "atrule" && !node.nodes ? ";" : "");
  };
  const header = `/* Written by Tailwind CSS ${version} (MIT licence) for classes.txt. */`;
  writeFileSync(here(`real-${version}.css`), [header, ...root.nodes.map(oneLine), ""].join("\n"));
}

const { theme } = resolveConfig({ content: [] });
writeTheme(3, Object.entries(SECTIONS).flatMap(([section, name]) => flatten(name, theme[section])));
const plugin = tailwind3({ content: [{ raw: classes.join(" ") }] });
const layers = "@tailwind base; @tailwind components; @tailwind utilities;";
writeCss(3, (await postcss([plugin]).process(layers, { from: undefined })).css);

const variables = [];
postcss.parse(read(require.resolve("tailwindcss4/theme.css"))).walkDecls(/^--(?!default|ease)/, ({ prop, value }) => {
  variables.push(`${prop.slice(2)} ${value.replace(/\s+/g, " ").trim()}`);
});
writeTheme(4, variables);
writeCss(4, (await compile(read(require.resolve("tailwindcss4/index.css")))).build(classes));
