//! A stance's stylesheet, scaled to a canvas and to how much there is to say on it.

use keyvis_scene::{Brief, Hierarchy, Palette, Rgba, Size, Stance, Tone};
use keyvis_style::{Document, DomId, Element};
use serde_json::{Map, Value};

use super::scales;
use super::typeset::{display_setting, family_list, is_headline};
use crate::edit::inline::write_first;
use crate::tone::{READABLE, contrast_on};

const BASE: &str = include_str!("../../../../protocol/restyle/base.css");
/// The units of height that a headline leaves for a subtitle and a button.
const BELOW_HEADLINE: f32 = 23.0;
/// Marks the element that the stylesheet treats as the page.
const STAGE: &str = "data-kv-stage";

/// The rule that defines `var(--kv-accent)` and its kin.
pub fn tone_variables(palette: &Palette) -> String {
    let accent = palette[&Tone::Accent];
    let mut labels = [palette[&Tone::Background], palette[&Tone::Ink], Rgba::WHITE].into_iter();
    let on_accent = labels.find(|&label| contrast_on(label, accent) >= READABLE).unwrap_or(Rgba::BLACK);
    let tones: String = palette.iter().map(|(tone, colour)| format!("--kv-{tone}: {colour}; ")).collect();
    format!(":root {{ {tones}--kv-on-accent: {on_accent} }}\n")
}

/// `brief` has had its gaps filled from `stance`.
pub fn stylesheet(document: &mut Document, canvas: Size, brief: &Brief, stance: &Stance) -> String {
    let stage = stage(document);
    document.set_attribute(stage, STAGE, "");
    let (width, height) = (canvas.width as f32, canvas.height as f32);
    let density = f32::from(brief.layout.density.unwrap_or(stance.composition.density).0);
    let is_centred = brief.layout.variance.unwrap_or(stance.composition.variance).0 == 1;
    let hierarchy = brief.typography.hierarchy.unwrap_or(stance.typography.hierarchy);
    let (room, roominess) = (scales::room(hierarchy), roominess(document, stage));

    let full_unit = width.min(height) / 108.0;
    let (unit, margin) = (
        full_unit * roominess,
        full_unit * (19.0 - 2.5 * density) * roominess.sqrt() * (width / height).sqrt().clamp(0.6, 1.0),
    );
    let measure = (width - 2.0 * margin) * if width > height { room.width } else { 1.0 };
    let display = display_setting(brief, Some(stance), 700.0).expect("a stance names a display font");
    let headlines: Vec<_> =
        document.elements().filter(|(_, element)| is_headline(element)).map(|(node, _)| node).collect();
    let tallest = (height * room.height).min(height - 2.0 * margin - BELOW_HEADLINE * unit) / headlines.len() as f32
        * if hierarchy == Hierarchy::Poster { roominess * roominess * roominess } else { roominess };
    for headline in headlines {
        let size = display.size_to_fit(&lines(document, headline), [measure * 0.98, tallest], room.largest * unit);
        write_first(document, headline, &format!("--kv-headline: {size}px"));
    }

    let body = family_list(brief.typography.body.as_deref().unwrap_or(&stance.typography.body));
    let (align, text_align) = if is_centred { ("center", "center") } else { ("flex-start", "start") };
    let case = if display.uppercase { "uppercase" } else { "none" };
    let variables = format!(
        ":root {{ --kv-unit: {unit}px; --kv-space: {}px; --kv-margin: {}px; --kv-measure: {measure}px; --kv-radius: .3em;
          --kv-align: {align}; --kv-text-align: {text_align}; --kv-body: {body}; --kv-display: {};
          --kv-display-weight: {}; --kv-display-tracking: {}em; --kv-case: {case} }}\n",
        unit * (1.45 - 0.15 * density),
        margin.round(),
        family_list(&display.family),
        display.weight,
        display.tracking,
    );
    let rules: String = stance.stylesheet.iter().map(|(key, block)| rule(&selector(key), block)).collect();
    variables + BASE + &rules
}

/// The container that holds the whole page, or else the body.
fn stage(document: &Document) -> DomId {
    let is_drawn = |element: &Element| !matches!(&*element.tag, "style" | "script" | "link" | "meta");
    let body = document.body();
    let has_words =
        document.children(body).iter().any(|&child| document.text(child).is_some_and(|text| !text.trim().is_empty()));
    match document.child_elements(body).filter(|(_, element)| is_drawn(element)).collect::<Vec<_>>()[..] {
        [(only, element)]
            if !has_words
                && !element.has_attribute("data-kv-role")
                && matches!(&*element.tag, "div" | "section" | "main" | "article" | "header") =>
        {
            only
        }
        _ => body,
    }
}

/// 1 for a page with little on it, falling as there is more to fit.
fn roominess(document: &Document, stage: DomId) -> f32 {
    const COMFORTABLE: f32 = 480.0;
    /// Each run of text takes a line or a box of its own, worth this many characters.
    const PER_RUN: usize = 28;
    let is_shown = |node: &DomId| {
        document
            .parent(*node)
            .and_then(|parent| document.element(parent))
            .is_none_or(|parent| !matches!(&*parent.tag, "style" | "script"))
    };
    let runs = document.descendants(stage).filter(is_shown).filter_map(|node| document.text(node)).map(str::trim);
    let load: usize = runs.filter(|run| !run.is_empty()).map(|run| run.chars().count() + PER_RUN).sum();
    libm::powf(COMFORTABLE / load as f32, 0.6).clamp(0.45, 1.0)
}

/// An element's words, cut at each `<br>`.
fn lines(document: &Document, element: DomId) -> Vec<String> {
    let piece = |node| match document.text(node) {
        Some(text) => text.replace('\n', " "),
        None if document.element(node).is_some_and(|element| element.tag == "br") => "\n".to_owned(),
        None => String::new(),
    };
    let text: String = document.descendants(element).map(piece).collect();
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// No selector counts for more than another, so the later rule wins.
fn selector(key: &str) -> String {
    match key {
        "page" => format!(":where([{STAGE}])"),
        "headline" => ":where(h1:not([data-kv-role]), [data-kv-role=headline i])".to_owned(),
        role if role.chars().all(|character| character.is_alphanumeric() || character == '-') => {
            format!(":where([data-kv-role=\"{role}\" i])")
        }
        selector => format!(":where({selector})"),
    }
}

fn rule(selector: &str, block: &Value) -> String {
    let declarations = |block: &Map<String, Value>| {
        let line = |(name, value): (&String, &Value)| match value {
            Value::Object(_) => rule(name, value),
            Value::String(value) => format!("{name}: {value}; "),
            number => format!("{name}: {number}; "),
        };
        block.iter().map(line).collect::<String>()
    };
    let body = block.as_object().map_or_else(|| block.as_str().unwrap_or_default().to_owned(), declarations);
    format!("{selector} {{ {body} }}\n")
}
