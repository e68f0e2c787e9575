//! What the viewport does to the root and the body.

use keyvis_style::{Overflow, Sizing, StyledTree};
use taffy::{Dimension, LengthPercentageAuto, Point};

use crate::convert;
use crate::tree::{BoxId, BoxTree, Kind};

pub(crate) fn fit_to_viewport(tree: &StyledTree, boxes: &mut BoxTree, root: BoxId) {
    if boxes.boxes[root].node != Some(0) {
        return fill_exactly(boxes, root);
    }
    let is_body = |id: &BoxId| boxes.boxes[*id].node.is_some_and(|node| tree[node].tag() == "body");
    let body = boxes.boxes[root].children.iter().copied().find(is_body);
    // The viewport takes over the root's overflow, or else the body's.
    let style = boxes.boxes[root].style;
    let scroller = body.filter(|_| [style.overflow_x, style.overflow_y] == [Overflow::Visible; 2]).unwrap_or(root);
    boxes.boxes[scroller].taffy.overflow = Point { x: taffy::Overflow::Visible, y: taffy::Overflow::Visible };
    if tree.quirks {
        stretch(boxes, root, boxes.viewport.height, &[Some(root), body]);
    }
}

/// A root inside a drawing has the size that the drawing gives it, whatever its style says.
fn fill_exactly(boxes: &mut BoxTree, root: BoxId) {
    let (size, own) = (boxes.viewport.map(Dimension::length), &mut boxes.boxes[root]);
    own.taffy = taffy::Style { display: taffy::Display::FlowRoot, size, ..convert::anonymous(own.style) };
}

/// Without a doctype, the root and the body fill the viewport, and a percentage height looks past blocks that have none.
fn stretch(boxes: &mut BoxTree, id: BoxId, mut room: f32, filling: &[Option<BoxId>]) {
    let width = boxes.viewport.width;
    let (edges, outside) = (boxes.padding_and_border(id, Some(width)), boxes.outside_sizes(id, Some(width)));
    let own = &mut boxes.boxes[id];
    if own.node.is_none() || own.style.position.is_out_of_flow() {
        return;
    }
    if let Sizing::Length(height) = own.style.height {
        own.taffy.size.height = Dimension::length(height.resolve(room));
        return;
    }
    if filling.contains(&Some(id)) {
        room -= [own.style.margin_top, own.style.margin_bottom]
            .iter()
            .flatten()
            .map(|margin| margin.resolve(width))
            .sum::<f32>();
        if own.style.min_height == Sizing::Auto {
            own.taffy.min_size.height = LengthPercentageAuto::length(room - outside.height);
        }
        room -= edges.vertical_axis_sum();
    }
    if matches!(own.kind, Kind::Block) {
        own.children.clone().into_iter().for_each(|child| stretch(boxes, child, room, filling));
    }
}
