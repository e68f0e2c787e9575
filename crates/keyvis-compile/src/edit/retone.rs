//! The declarations that give an element the colour of its tone, and keep the words on it readable.

use keyvis_scene::Tone;
use keyvis_style::NodeId;

use super::Survey;
use super::inline::Declaration;
use crate::paint::has_background;
use crate::tone::{Main, Part, READABLE, contrast_on};

/// Each with the element that it goes on: `node`, or one inside it.
pub fn declarations(survey: &Survey, node: NodeId, tone: Tone) -> Vec<(NodeId, Declaration)> {
    let tree = survey.tree;
    if !survey.palette.contains_key(&tone) {
        return Vec::new();
    }
    let is_area = matches!(tone, Tone::Background | Tone::Surface) && !tree[node].element().is_some_and(|it| it.is_svg);
    let part = Main::of(tree, node, tone).map(|main| main.part);
    let children = || tree[node].children.iter().copied().filter(|&child| tree[child].element().is_some());
    let property = match part {
        _ if is_area => "background",
        // What paints nothing itself, such as a row of bars, stands for what it holds.
        None if children().next().is_some() => {
            return children().flat_map(|child| declarations(survey, child, tone)).collect();
        }
        None | Some(Part::Background) => "background",
        Some(Part::Text | Part::TextFill) => "color",
        Some(Part::Fill) => "fill",
        Some(Part::Stroke) => "stroke",
        Some(Part::Border) => "border-color",
    };
    let declare = |node, property: &str, value: &str| (node, (property.to_owned(), value.to_owned()));
    let mut all = vec![declare(node, property, &format!("var(--kv-{tone})"))];
    if property == "background" && has_words(survey, node) {
        let label = match tone {
            Tone::Accent => "var(--kv-on-accent)",
            Tone::Ink | Tone::Muted => "var(--kv-background)",
            Tone::Background | Tone::Surface => "var(--kv-ink)",
        };
        all.extend([node].into_iter().chain(lost_words(survey, node, tone)).map(|it| declare(it, "color", label)));
    } else if part == Some(Part::TextFill) {
        all.push(declare(node, "-webkit-text-fill-color", "currentcolor"));
    }
    all
}

fn has_words(survey: &Survey, node: NodeId) -> bool {
    Main::of(survey.tree, node, Tone::Ink).is_some_and(|main| main.part == Part::Text)
}

/// The elements that stand right on the new fill of `parent`, in a colour of their own that cannot be read there.
fn lost_words(survey: &Survey, parent: NodeId, tone: Tone) -> Vec<NodeId> {
    let tree = survey.tree;
    let mut lost = Vec::new();
    for &child in &tree[parent].children {
        let (style, Some(dom)) = (&tree[child].style, tree[child].dom) else { continue };
        if tree[child].element().is_none() || has_background(style) {
            continue;
        }
        let is_faint = contrast_on(style.color, survey.palette[&tone]) < READABLE;
        lost.extend((is_faint && style.declares("color") && !survey.coloured.contains(&dom)).then_some(child));
        lost.extend(lost_words(survey, child, tone));
    }
    lost
}
