//! The named values that utilities draw on, under the names that Tailwind 4 gives them.

use std::borrow::Cow;

use keyvis_scene::Diagnostic;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Version;
use crate::limits::MAX_CSS_DEPTH;

/// Keys of `tailwind.config` whose namespace is not the key in kebab case.
const NAMESPACES: &[(&str, &str)] = &[
    ("colors", "color"),
    ("screens", "breakpoint"),
    ("fontFamily", "font"),
    ("fontSize", "text"),
    ("letterSpacing", "tracking"),
    ("lineHeight", "leading"),
    ("borderRadius", "radius"),
    ("boxShadow", "shadow"),
    ("animation", "animate"),
    ("aspectRatio", "aspect"),
];

/// Names are without their leading dashes: `color-red-500`, `text-sm--line-height`.
pub(super) struct Theme {
    pub version: Version,
    values: FxHashMap<Cow<'static, str>, Cow<'static, str>>,
    /// What `dark:` asks for, if it is not the system's scheme: a selector with `&`.
    pub dark: Option<String>,
    /// `@keyframes` and the like, from the configuration.
    pub rules: String,
    /// Further declarations of the `container` class.
    pub container: String,
    pub preflight: bool,
}

fn kebab(name: &str) -> String {
    name.chars()
        .flat_map(|c| c.is_ascii_uppercase().then_some('-').into_iter().chain([c.to_ascii_lowercase()]))
        .collect()
}

fn namespace(key: &str) -> String {
    NAMESPACES.iter().find(|(known, _)| *known == key).map_or_else(|| kebab(key), |(_, name)| (*name).to_owned())
}

/// `namespace-key`, where the key may be empty.
pub(super) fn key(namespace: &str, key: &str) -> String {
    if key.is_empty() || key == "DEFAULT" { namespace.to_owned() } else { format!("{namespace}-{key}") }
}

impl Theme {
    pub fn new(version: Version) -> Self {
        let table = match version {
            Version::Three => include_str!("../../../../protocol/tailwind/theme-3.txt"),
            Version::Four => include_str!("../../../../protocol/tailwind/theme-4.txt"),
        };
        let entries = table.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
        let values = entries.map(|(name, value)| (name.into(), value.into())).collect();
        Self { version, values, dark: None, rules: String::new(), container: String::new(), preflight: true }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(|value| &**value)
    }

    /// The keys and values of a namespace, in no order.
    pub fn entries<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.values
            .iter()
            .filter_map(move |(name, value)| Some((name.strip_prefix(namespace)?.strip_prefix('-')?, &**value)))
    }

    pub fn set(&mut self, name: String, value: String) {
        self.values.insert(name.into(), value.into());
    }

    /// Empties a namespace, or all of them, leaving those whose names only start the same.
    pub fn clear(&mut self, namespace: &str) {
        const LONGER: [&str; 4] = ["font-weight", "text-shadow", "text-decoration", "text-underline"];
        let is_inside =
            |name: &str| name.strip_prefix(namespace).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
        let is_other = |name: &str| LONGER.iter().any(|longer| *longer != namespace && name.starts_with(longer));
        self.values.retain(|name, _| !namespace.is_empty() && (!is_inside(name) || is_other(name)));
    }

    /// Replaces each `theme(colors.red.500)`, `theme(--color-red-500, red)` and `--spacing(4)`.
    pub fn substitute(&self, css: &str) -> String {
        const LONGEST_CALL: usize = 512;
        let mut css = css.to_owned();
        let mut end = css.len();
        // From the last to the first, so that a fallback is replaced before the call around it.
        while let Some(start) = css[..end].rfind("theme(").filter(|_| css.len() <= crate::limits::MAX_CSS_BYTES) {
            end = start;
            let Some(length) =
                closing_bracket(&css[start + "theme".len()..css.floor_char_boundary(start + LONGEST_CALL)])
            else {
                continue;
            };
            let call = start..start + "theme".len() + length + 1;
            let arguments = &css[start + "theme(".len()..call.end - 1];
            let (path, fallback) =
                arguments.split_once(',').map_or((arguments, None), |(path, rest)| (path, Some(rest)));
            if let Some(value) = self.at_path(path.trim_matches([' ', '\'', '"'])).or(fallback.map(str::to_owned)) {
                css.replace_range(call, &value);
            }
        }
        css.replace("--spacing(", "calc(var(--spacing) * ")
    }

    fn at_path(&self, path: &str) -> Option<String> {
        if let Some((color, alpha)) = path.split_once('/').filter(|_| path.contains("color")) {
            return Some(super::value::faded(&self.at_path(color.trim())?, alpha.trim(), self.version));
        }
        let name = path.strip_prefix("--").map(str::to_owned).unwrap_or_else(|| {
            let (section, rest) = path.split_once(['.', '[']).unwrap_or((path, ""));
            let is_number = rest.trim_end_matches(']').parse::<f32>().is_ok();
            let rest = if is_number { rest.to_owned() } else { rest.replace(['.', '['], "-") };
            key(&namespace(section), rest.replace(']', "").trim_end_matches("-DEFAULT"))
        });
        self.get(&name).map(str::to_owned)
    }

    /// Applies a script that sets `tailwind.config`.
    pub fn configure(&mut self, script: &str) -> Result<(), Diagnostic> {
        let config: Value = as_json5(script).and_then(|text| json5::from_str(&text).ok()).ok_or_else(|| {
            let hint = "write it with only strings, numbers, arrays and objects: no functions, require() or spreads";
            Diagnostic::warning("tailwind_config", "tailwind.config is not a plain object, and was ignored", hint)
        })?;
        let dark_mode = config["darkMode"].get(0).unwrap_or(&config["darkMode"]);
        if matches!(dark_mode.as_str(), Some("class" | "selector")) {
            self.dark = Some(format!("&:is({} *)", config["darkMode"][1].as_str().unwrap_or(".dark")));
        }
        self.preflight = config["corePlugins"]["preflight"] != false;
        for (sections, replaces) in [(&config["theme"], true), (&config["theme"]["extend"], false)] {
            for (section, values) in sections.as_object().into_iter().flatten() {
                match section.as_str() {
                    "extend" => {}
                    "keyframes" => self.add_keyframes(values),
                    "container" => self.add_container(values),
                    _ => {
                        if replaces {
                            self.clear(&namespace(section));
                        }
                        self.add(namespace(section), values);
                    }
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, name: String, value: &Value) {
        match value {
            Value::Object(entries) => entries.iter().for_each(|(inner, value)| self.add(key(&name, inner), value)),
            // A font size or family, with its options.
            Value::Array(pair) if pair.len() == 2 && (name.starts_with("text-") || pair[1].is_object()) => {
                match pair[1].as_object() {
                    Some(options) => options
                        .iter()
                        .for_each(|(option, value)| self.set(format!("{name}--{}", kebab(option)), text(value))),
                    None => self.set(format!("{name}--line-height"), text(&pair[1])),
                }
                self.set(name, text(&pair[0]));
            }
            value => {
                self.values.remove(format!("{name}--line-height").as_str());
                self.set(name, text(value));
            }
        }
    }

    fn add_keyframes(&mut self, animations: &Value) {
        let entries = |value: &'_ Value| value.as_object().cloned().unwrap_or_default();
        for (name, frames) in entries(animations) {
            let frame = |(offset, declarations): (String, Value)| {
                let declaration =
                    |(property, value): (String, Value)| format!("{}: {};", kebab(&property), text(&value));
                format!("{offset} {{ {} }}", entries(&declarations).into_iter().map(declaration).collect::<String>())
            };
            self.rules +=
                &format!("@keyframes {name} {{ {} }}", entries(&frames).into_iter().map(frame).collect::<String>());
        }
    }

    fn add_container(&mut self, options: &Value) {
        if options["center"] == true {
            self.container += "margin-inline: auto;";
        }
        let plain = Value::from_iter([("DEFAULT", options["padding"].clone())]);
        for (screen, padding) in
            options["padding"].as_object().or(plain.as_object()).into_iter().flatten().filter(|(_, it)| !it.is_null())
        {
            let from = self.get(&key("breakpoint", screen)).unwrap_or("0px");
            self.container += &format!("@media (width >= {from}) {{ padding-inline: {} }}", text(padding));
        }
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

/// The offset of the bracket that closes the one that `text` starts with.
pub(super) fn closing_bracket(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        depth == 0
    })
}

/// The first object literal after `tailwind.config`, with the numbers that JavaScript allows as keys put in quotes.
fn as_json5(script: &str) -> Option<String> {
    let assigned = script.split_once("tailwind.config")?.1;
    let mut rest = &assigned[assigned.find('{')?..];
    let (mut json, mut depth) = (String::new(), 0);
    loop {
        let first = rest.chars().next()?;
        let length = match first {
            '"' | '\'' | '`' => rest[1..].find(first)? + 2,
            '/' if rest.starts_with("//") => rest.find('\n')?,
            '/' if rest.starts_with("/*") => rest.find("*/")? + 2,
            _ => rest.find(|c: char| !c.is_alphanumeric() && !"._$".contains(c))?.max(first.len_utf8()),
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        match first {
            '0'..='9' if rest.trim_start().starts_with(':') => json += &format!("'{piece}'"),
            '`' => json += &Value::from(piece.trim_matches('`')).to_string(),
            _ => json += piece,
        }
        depth = depth + usize::from("{[".contains(first)) - usize::from("}]".contains(first));
        match depth {
            0 => return Some(json),
            MAX_CSS_DEPTH => return None,
            _ => {}
        }
    }
}
