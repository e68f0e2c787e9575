//! The sizes of form controls, which Chromium gives outside CSS.

use keyvis_style::{Appearance, ComputedStyle, StyledNode, StyledTree};
use taffy::{AlignContent, Dimension, LengthPercentageAuto};

use crate::NaturalSize;
use crate::inline::{Collector, Extent};
use crate::tree::{BoxId, BoxTree, Kind};

const SLIDER_WIDTH: f32 = 129.0;

pub(crate) fn is_control(node: &StyledNode) -> bool {
    matches!(node.tag(), "button" | "input" | "select" | "textarea" | "progress" | "meter")
}

fn input_type(node: &StyledNode) -> String {
    node.attribute("type").filter(|_| node.tag() == "input").unwrap_or_default().to_ascii_lowercase()
}

/// Of a control that is a picture and holds no text.
pub(crate) fn natural_size(node: &StyledNode) -> Option<NaturalSize> {
    let zoom = node.style.total_zoom();
    let em = node.style.font_size / zoom;
    let (width, height) = match (node.tag(), input_type(node).as_str()) {
        ("progress", _) | (_, "range") if !node.children.is_empty() => return None,
        (_, "checkbox" | "radio") if node.style.appearance == Appearance::Auto => (13.0, 13.0),
        (_, "range") => (SLIDER_WIDTH, 16.0),
        (_, "color") => (44.0, 23.0),
        ("progress" | "meter", _) if node.style.width.length().is_some() => (0.0, em),
        ("progress", _) => (10.0 * em, em),
        ("meter", _) => (5.0 * em, em),
        _ => return None,
    };
    Some(NaturalSize { width: Some(width * zoom), height: Some(height * zoom), ratio: None })
}

pub(crate) fn adjust<'a>(node: &'a StyledNode, tree: &StyledTree, id: BoxId, boxes: &mut BoxTree<'a>) {
    if !is_control(node) {
        return;
    }
    let own = &mut boxes.boxes[id];
    // Even as a block, a control is only as wide as it needs to be.
    (own.is_control, own.taffy.item_is_table) = (true, true);
    own.is_gauge = node.tag() == "progress" || input_type(node) == "range";
    if !matches!(own.kind, Kind::Block) {
        return;
    }
    if node.tag() != "textarea" && own.taffy.align_content == AlignContent::NORMAL {
        own.taffy.align_content = AlignContent::SAFE_CENTER;
    }
    let count = |name, default: f32| {
        node.attribute(name).and_then(|text| text.trim().parse::<u16>().ok()).map_or(default, f32::from)
    };
    let stack = boxes.fonts.stack(&node.style);
    let primary = boxes.fonts.primary(stack);
    let font = boxes.fonts.instance(primary);
    let (exact_average, widest) = font.character_widths(node.style.font_size);
    let average = exact_average.round();
    let line_height = Extent::of_text(&font.metrics(node.style.font_size), &node.style).height();
    match (node.tag(), input_type(node).as_str()) {
        (_, "range") => boxes.boxes[id].own_width = Some(SLIDER_WIDTH),
        ("button" | "progress", _) | (_, "button" | "submit" | "reset" | "checkbox" | "radio") => {}
        ("select", _) => add_room_for_arrow(&node.style, id, line_height, boxes),
        (_, kind @ ("date" | "time")) => {
            let icon = node.style.font_size + if kind == "date" { 33.0 } else { 17.0 };
            let text = first_line_box(&node.style, tree, id, boxes);
            let [left, right, top, bottom] = [1.0, icon, 1.0, 1.0].map(LengthPercentageAuto::length);
            boxes.boxes[text].taffy.margin = taffy::Rect { left, right, top, bottom };
        }
        ("textarea", _) => {
            // It sits on a line by its bottom edge, as any box that scrolls does.
            boxes.boxes[id].is_control = false;
            const SCROLLBAR: f32 = 15.0;
            boxes.boxes[id].own_width = Some((exact_average * count("cols", 20.0)).ceil() + SCROLLBAR);
            let text = first_line_box(&node.style, tree, id, boxes);
            boxes.boxes[text].taffy.size.height = Dimension::length(line_height * count("rows", 2.0));
        }
        _ => {
            boxes.boxes[id].own_width = Some(average * (count("size", 20.0) - 1.0) + widest.round());
            first_line_box(&node.style, tree, id, boxes);
        }
    }
}

/// The box that holds a field's text. An empty field gets an empty line.
fn first_line_box<'a>(style: &'a ComputedStyle, tree: &StyledTree, id: BoxId, boxes: &mut BoxTree<'a>) -> BoxId {
    if boxes.boxes[id].children.is_empty() {
        let empty = Collector::new(style, boxes.fonts).finish(None, true, tree.quirks, boxes.fonts);
        let line =
            boxes.add(None, style, crate::convert::anonymous(style), Kind::Paragraph(Box::new(empty)), Vec::new());
        boxes.boxes[id].children.push(line);
    }
    boxes.boxes[id].children[0]
}

/// The last child is the chosen option. Before it are all the options, unseen, which give the width.
fn add_room_for_arrow(style: &ComputedStyle, id: BoxId, line_height: f32, boxes: &mut BoxTree) {
    let children = if style.appearance == Appearance::Auto { boxes.boxes[id].children.clone() } else { Vec::new() };
    if let Some(&chosen) = children.last() {
        // A fallback font makes it no higher.
        boxes.boxes[chosen].taffy.size.height = Dimension::length(line_height);
    }
    for (child, gap) in children.into_iter().rev().zip([1.0, 0.0]) {
        let [left, right, top, bottom] = [4.0, 16.0, gap, gap].map(LengthPercentageAuto::length);
        boxes.boxes[child].taffy.margin = taffy::Rect { left, right, top, bottom };
    }
}
