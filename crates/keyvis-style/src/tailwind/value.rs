//! The values that follow a utility's prefix.

use keyvis_scene::Rgba;

use super::Version;
use super::theme::{Theme, key};
use crate::parse::{self, commas, read};
use crate::parse_color;

/// Splits at the separators that are outside brackets.
pub(super) fn split_outside(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let is_cut = |c| {
        depth += i32::from("[(".contains(c)) - i32::from("])".contains(c));
        c == separator && depth == 0
    };
    text.split(is_cut).collect()
}

/// A value in square brackets, or a custom property in round ones.
pub(super) struct Arbitrary {
    /// As in `[length:…]`.
    pub label: Option<String>,
    pub css: String,
}

impl Arbitrary {
    pub fn parse(text: &str, version: Version) -> Option<Self> {
        let round = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).filter(|_| version == Version::Four);
        let inner =
            round.or_else(|| text.strip_prefix('[')?.strip_suffix(']')).filter(|inner| !inner.contains(['{', '}']))?;
        let labelled = inner
            .split_once(':')
            .filter(|(label, _)| label.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'));
        let (label, value) = labelled.map_or((None, inner), |(label, value)| (Some(label.to_owned()), value));
        let is_variable =
            value.starts_with("--") && !value.contains('(') && (round.is_some() || version == Version::Three);
        Some(Self { label, css: if is_variable { format!("var({value})") } else { decode(value) } })
    }

    /// Whether it is of a type that the table of utilities names.
    pub fn is(&self, wanted: &str, theme: &Theme) -> bool {
        if let Some(label) = &self.label {
            let label = match label.as_str() {
                "url" => "image",
                "percentage" | "line-width" | "absolute-size" => "length",
                "generic-name" => "family-name",
                other => other,
            };
            return wanted.trim_end_matches(':') == label;
        }
        let css = theme.substitute(&self.css);
        let starts_with_any = |starts: &[&str]| starts.iter().any(|start| css.starts_with(start));
        match wanted {
            "color" => {
                starts_with_any(&["#", "rgb", "hsl", "hwb", "lab", "lch", "okl", "color"]) && !css.contains("px")
                    || parse_color(&css).is_some()
            }
            "length" => {
                starts_with_any(&["calc(", "min(", "max(", "clamp("])
                    || read(&css, parse::spaces(parse::number::length)).is_some()
            }
            "number" => css.parse::<f32>().is_ok(),
            "image" => starts_with_any(&["url(", "image-set("]) || css.contains("gradient("),
            "position" => read(&css, commas(parse::image::position)).is_some(),
            "shadow" => split_outside(&css, ' ').len() > 1,
            "family-name" => !css.starts_with(|c: char| c.is_ascii_digit()) && !css.starts_with("var("),
            _ => false,
        }
    }
}

/// Underscores are spaces, except in a URL, and sums get the spaces that CSS demands.
pub(super) fn decode(text: &str) -> String {
    let mut css = String::new();
    let mut functions: Vec<&str> = Vec::new();
    let mut word_start = 0;
    for (at, c) in text.char_indices() {
        let word = &text[word_start..at];
        let inside = functions.iter().rev().find(|name| !name.is_empty()).copied().unwrap_or_default();
        let follows_value = word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit() || c == '.')
            || text[..at].ends_with(')');
        let is_operator = "+-".contains(c) && follows_value && matches!(inside, "calc" | "min" | "max" | "clamp");
        match c {
            '_' if css.ends_with('\\') => css.replace_range(css.len() - 1.., "_"),
            '_' if inside != "url" && !word.starts_with("--") => css.push(' '),
            _ if is_operator => css.extend([' ', c, ' ']),
            _ => css.push(c),
        }
        match c {
            '(' => functions.push(word.trim_start_matches('-')),
            ')' => _ = functions.pop(),
            _ => {}
        }
        if is_operator || "(),*/_".contains(c) {
            word_start = at + 1;
        }
    }
    css
}

/// A colour at an opacity, which is a percentage, a number from 0 to 1, or a `var()`.
pub(super) fn faded(color: &str, alpha: &str, version: Version) -> String {
    if color.contains("<alpha-value>") {
        return color.replace("<alpha-value>", alpha);
    }
    match (version, alpha.parse::<f32>()) {
        (Version::Three, _) => parse_color(color).map_or_else(
            || format!("rgb(from {color} r g b / {alpha})"),
            |Rgba { r, g, b, .. }| format!("rgb({r} {g} {b} / {alpha})"),
        ),
        (Version::Four, Ok(share)) => format!("color-mix(in oklab, {color} {}%, transparent)", share * 100.0),
        (Version::Four, Err(_)) => format!("color-mix(in oklab, {color} {alpha}, transparent)"),
    }
}

impl Theme {
    /// How a utility refers to a value of the theme.
    pub fn reference(&self, name: &str) -> Option<String> {
        let value = self.get(name)?;
        let is_inlined = self.version == Version::Three || name.contains("shadow") || name.contains('.');
        Some(if is_inlined { value.to_owned() } else { format!("var(--{name})") })
    }

    pub fn spacing(&self, value: &str) -> Option<String> {
        let is_step = || {
            value
                .parse::<f32>()
                .is_ok_and(|steps| steps >= 0.0 && (steps * 4.0).fract() == 0.0 && steps.to_string() == value)
        };
        match self.reference(&format!("spacing-{value}")) {
            None if value == "px" => Some("1px".to_owned()),
            None if self.version == Version::Four && is_step() => Some(format!("calc(var(--spacing) * {value})")),
            found => found,
        }
    }

    pub fn opacity(&self, modifier: &str) -> Option<String> {
        let bare = || {
            modifier.parse::<f32>().ok().filter(|_| self.version == Version::Four).map(|percent| format!("{percent}%"))
        };
        let arbitrary = Arbitrary::parse(modifier, self.version).map(|arbitrary| arbitrary.css);
        arbitrary.or_else(|| self.reference(&key("opacity", modifier))).or_else(bare)
    }

    /// `role` is such as `background`, or empty.
    pub fn named_color(&self, role: &str, name: &str) -> Option<String> {
        match name {
            "" => None,
            "inherit" | "transparent" => Some(name.to_owned()),
            "current" => Some("currentcolor".to_owned()),
            _ => self.reference(&format!("{role}-color-{name}")).or_else(|| self.reference(&key("color", name))),
        }
    }
}

/// Lets `--tw-NAME-color` replace the colours of a list of shadows.
pub(super) fn tinted(shadows: &str, name: &str, alpha: Option<&str>) -> String {
    let tint = |shadow: &str| {
        let parts = split_outside(shadow.trim(), ' ').into_iter().filter(|part| !part.is_empty());
        let (shape, color): (Vec<_>, Vec<_>) =
            parts.partition(|part| *part == "inset" || read(part, parse::number::length).is_some());
        let color = match color[..] {
            _ if shape.len() < 2 => return shadow.to_owned(),
            [] => "currentcolor",
            [color] => color,
            _ => return shadow.to_owned(),
        };
        let color = alpha.map_or_else(|| color.to_owned(), |alpha| faded(color, alpha, Version::Three));
        format!("{} var(--tw-{name}-color, {color})", shape.join(" "))
    };
    split_outside(shadows, ',').into_iter().map(tint).collect::<Vec<_>>().join(", ")
}
