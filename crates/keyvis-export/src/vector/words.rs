//! Runs of glyphs, read as words again.

use keyvis_scene::{Element, GlyphRun};

/// Control characters draw nothing in a page, but would draw a box or break a line elsewhere.
pub fn shown(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "")
}

/// Whether `next` starts a line below `run`, and is not merely raised or lowered beside it.
pub fn starts_line(run: &GlyphRun, next: &GlyphRun) -> bool {
    let drop = next.origin.y - run.origin.y;
    let returns = next.origin.x < run.origin.x + run.advance - 0.5 * run.size;
    drop.abs() > run.size.max(next.size) * 0.7 || (drop > 0.0 && returns)
}

/// Whether the line break between `before` and `after` took the place of a space in the element's own words.
pub fn broke_at_space(element: Option<&Element>, before: &str, after: &str) -> bool {
    let (Some(last), Some(first)) = (before.split_whitespace().next_back(), after.split_whitespace().next()) else {
        return false;
    };
    let written = element.and_then(|element| element.text.as_deref());
    written.is_none_or(|text| !text.to_lowercase().contains(&format!("{last}{first}").to_lowercase()))
}
