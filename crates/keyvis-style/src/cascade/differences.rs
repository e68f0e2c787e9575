//! Says where valid CSS is drawn differently than in a browser.

use keyvis_scene::{Diagnostic, Property};

use super::counters::is_known_style;
use crate::longhand::id_of;
use crate::values::*;
use crate::{ComputedStyle, StyledNode};

const CODE: &str = "drawn_differently";

/// The diagnostics lack only their position.
pub(crate) fn differences(node: &StyledNode) -> Vec<Diagnostic> {
    let style = &*node.style;
    let mut found = Vec::new();
    // An inherited value is reported where it is set.
    let is_own = |id| style.origins.declared.contains(id);
    if style.hyphens == Hyphens::Auto && is_own(const { id_of("hyphens") }) {
        let message = "`hyphens: auto` has no dictionary, so words break only at soft hyphens";
        found.push(Diagnostic::warning(CODE, message, "write &shy; where a word may break"));
    }
    if style.shape_rendering == ShapeRendering::CrispEdges && is_own(const { id_of("shape-rendering") }) {
        let message = "`shape-rendering` is ignored, so edges are always smoothed";
        found.push(Diagnostic::info(CODE, message, "put edges on whole pixels to keep them crisp"));
    }
    let is_grid = matches!(style.display, Display::Grid | Display::InlineGrid);
    let is_inexact = style.align_items == Align::LastBaseline && (is_grid || style.height != Sizing::Auto);
    if is_inexact || style.align_self == Align::LastBaseline {
        let message = "`last baseline` is exact only in a flex row with no height of its own";
        found.push(Diagnostic::info(CODE, message, "use such a row, or align-items: end"));
    }
    let is_path =
        |shape: &ClipPath| matches!(shape, ClipPath::Shape(Some(shape), _) if matches!(**shape, BasicShape::Path(..)));
    if style.total_zoom() != 1.0 && [&style.clip_path, &style.offset_path].into_iter().any(is_path) {
        found.push(Diagnostic::warning(CODE, "`zoom` does not scale a path()", "use transform: scale(), or shape()"));
    }
    if matches!(node.tag(), "text" | "tspan") && style.font_features().next().is_some() {
        let message = "SVG text ignores font features such as `tabular-nums`";
        found.push(Diagnostic::info(CODE, message, "where they matter, place HTML text over the drawing"));
    }
    if !node.animations.is_empty() && style.animation_play_state.contains(&PlayState::Paused) {
        let message = "`animation-play-state: paused` is ignored, so the animation plays";
        found.push(Diagnostic::warning(CODE, message, "for a fixed pose, set its values and leave the animation out"));
    }
    for animation in &node.animations {
        if let Property::Style(name) = &animation.property
            && matches!(name.as_str(), "d" | "grid-template-rows" | "grid-template-columns")
        {
            let message = format!("`{name}` swaps halfway between keyframes instead of changing smoothly");
            found.push(Diagnostic::warning(CODE, message, "animate a transform, a size or a clip-path instead"));
        }
    }
    for name in counter_styles(style).filter(|name| !is_known_style(name)) {
        let message = format!("the counter style `{name}` is not known, so decimal numbers are shown");
        let hint = "use disc, square, decimal, lower-alpha, upper-roman or the like, or a string such as \"– \"";
        found.push(Diagnostic::warning(CODE, message, hint));
    }
    found
}

/// Those that its marker and its `content` name.
fn counter_styles(style: &ComputedStyle) -> impl Iterator<Item = &str> {
    let marker = (style.display == Display::ListItem).then_some(&style.list_style_type);
    let counters = style.content.iter().flat_map(|items| items.iter()).filter_map(|item| match item {
        ContentItem::Counter { style, .. } => Some(style),
        _ => None,
    });
    marker.into_iter().chain(counters).filter_map(|style| match style {
        ListStyleType::Named(name) => Some(&**name),
        _ => None,
    })
}
