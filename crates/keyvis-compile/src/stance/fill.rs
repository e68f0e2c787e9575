//! Fills in what the author of a styled page left unset: a marked layout, a button, a tone's colour.

use keyvis_scene::{Brief, Tone};
use keyvis_style::{CssImage, Display, Document, Float, NodeId, Position, StyledNode, StyledTree};

use crate::edit::inline::write_first;
use crate::tone::marked_tone;

pub fn unset(document: &mut Document, styles: &StyledTree, brief: &Brief) {
    let gap = format!("{}em", 1.5 - 0.2 * f32::from(brief.layout.density.map_or(3, |density| density.0)));
    for (node, styled) in styles.nodes.iter().enumerate() {
        let Some(dom) = styled.dom.filter(|_| styled.element().is_some_and(|element| !element.is_svg)) else {
            continue;
        };
        let mut wanted = layout(styles, node);
        if !wanted.is_empty() {
            wanted.extend([("row-gap", &*gap), ("column-gap", &*gap)]);
        }
        wanted.extend(if is_plain_call_to_action(styled) { button(styled) } else { colour(styles, node) });
        wanted.retain(|(property, _)| !styled.style.declares(property));
        if !wanted.is_empty() {
            let css: Vec<_> = wanted.iter().map(|(property, value)| format!("{property}: {value}")).collect();
            write_first(document, dom, &css.join("; "));
        }
    }
}

fn is_marked(node: &StyledNode, marker: &str, value: &str) -> bool {
    node.attribute(marker).is_some_and(|own| own.trim().eq_ignore_ascii_case(value))
}

/// Only where the children do not already lie as the marker says, and nothing else places them.
fn layout(styles: &StyledTree, node: NodeId) -> Vec<(&'static str, &'static str)> {
    let own = &styles[node];
    let children = || own.children.iter().map(|&child| &styles[child]);
    let boxes = || children().filter(|child| child.element().is_some());
    let flows = |child: &StyledNode| {
        matches!(child.style.position, Position::Static | Position::Relative) && child.style.float == Float::None
    };
    let is_free = matches!(own.style.display, Display::Block | Display::Inline)
        && !own.style.declares("display")
        && own.style.column_count.is_none()
        && children().all(|child| child.text().is_none_or(|text| text.trim().is_empty()));
    let count =
        |inline: bool| boxes().filter(|child| flows(child) && child.style.display.is_inline_level() == inline).count();
    let marked = |layout| is_free && is_marked(own, "data-kv-layout", layout);
    if marked("stack") && count(true) > 1 {
        vec![("display", "flex"), ("flex-direction", "column"), ("align-items", "flex-start")]
    } else if marked("row") && count(false) > 0 && count(false) + count(true) > 1 {
        vec![("display", "flex"), ("align-items", "center")]
    } else if marked("grid") && count(false) + count(true) > 1 {
        vec![("display", "grid"), ("grid-template-columns", "repeat(auto-fit, minmax(min(100%, 13em), 1fr))")]
    } else {
        Vec::new()
    }
}

fn is_unpainted(node: &StyledNode) -> bool {
    let style = &node.style;
    let has_ground =
        style.declares("background-color") || style.background_image.iter().any(|image| *image != CssImage::None);
    !has_ground
        && style.box_shadow.is_empty()
        && (node.tag() == "button" || style.border_width().clockwise().iter().all(|width| **width == 0.0))
}

fn is_plain_call_to_action(node: &StyledNode) -> bool {
    is_marked(node, "data-kv-role", "cta") && is_marked(node, "data-kv-emphasis", "true") && is_unpainted(node)
}

fn button(node: &StyledNode) -> Vec<(&'static str, &'static str)> {
    let mut wanted =
        vec![("background-color", "var(--kv-accent)"), ("text-decoration-line", "none"), ("font-weight", "600")];
    // Not `color`, which the author may have set, to a colour that was never meant to stand on the accent.
    wanted.push(("-webkit-text-fill-color", "var(--kv-on-accent)"));
    wanted.push(if node.style.display == Display::Inline {
        ("display", "inline-block")
    } else {
        ("width", "fit-content")
    });
    wanted.push(("border-radius", ".4em"));
    if node.style.padding().clockwise().iter().all(|side| side.resolve(100.0) == 0.0) {
        wanted.push(("padding", ".65em 1.3em"));
    }
    wanted
}

/// For a toned element that has no colour of its own, and inherits only the page's.
fn colour(styles: &StyledTree, node: NodeId) -> Vec<(&'static str, &'static str)> {
    let own = &styles[node];
    let sets_colour =
        |above: NodeId| styles[above].style.declares("color") && !matches!(styles[above].tag(), "html" | "body");
    let has_words = own.children.iter().any(|&child| styles[child].text().is_some_and(|text| !text.trim().is_empty()));
    match own.element().and_then(marked_tone) {
        _ if !has_words || !is_unpainted(own) || styles.ancestors(node).any(sets_colour) => Vec::new(),
        Some(Tone::Accent) => vec![("color", "var(--kv-accent)")],
        Some(Tone::Muted) if own.style.opacity == 1.0 => vec![("color", "var(--kv-muted)")],
        _ => Vec::new(),
    }
}
