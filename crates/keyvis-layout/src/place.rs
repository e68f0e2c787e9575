//! From boxes placed within their parents to fragments on the canvas.

use keyvis_scene::{GlyphRun, Moment, Point, Rect, Sides};
use keyvis_style::{Break, ComputedStyle, Length, NodeId, Position, StyledNode, TransformFunction};

use crate::convert::sides;
use crate::tree::{BoxId, BoxTree, Kind};
use crate::{BoxFragment, Layout, Rule, TextFragment};

/// One thing that layout has given a place.
#[derive(Debug, Clone)]
pub(crate) enum Placed {
    Box(NodeId, BoxFragment),
    Text(NodeId, TextFragment),
    Emphasis(NodeId, GlyphRun),
    /// A collapsed border of a table.
    Border(NodeId, Rule),
    ColumnRule(NodeId, Rule),
    /// Part of an element's bounding box where it draws nothing.
    Reach(NodeId, Rect),
    /// Where a border is left out.
    Gap(NodeId, Rect),
    /// A line, or a box, that no column break may cut.
    Unbroken(Rect),
}

impl Placed {
    pub fn translate(&mut self, by: Point) {
        match self {
            Self::Text(_, TextFragment { run, .. }) | Self::Emphasis(_, run) => run.origin = run.origin + by,
            Self::Box(_, BoxFragment { border_box: rect, .. })
            | Self::Border(_, Rule { rect, .. })
            | Self::ColumnRule(_, Rule { rect, .. })
            | Self::Reach(_, rect)
            | Self::Gap(_, rect)
            | Self::Unbroken(rect) => *rect = rect.translate(by),
        }
    }
}

pub(crate) fn fill(boxes: &BoxTree, root: BoxId, layout: &mut Layout) {
    let viewport = Rect::new(0.0, 0.0, boxes.viewport.width, boxes.viewport.height);
    let mut placed = Vec::new();
    boxes.place(
        root,
        &Surroundings { node: None, frame: viewport, content: viewport, scrollport: viewport },
        &mut placed,
    );
    for item in placed {
        match item {
            Placed::Box(node, fragment) => layout.nodes[node].boxes.push(fragment),
            Placed::Text(node, fragment) => layout.nodes[node].text.push(fragment),
            Placed::Emphasis(node, run) => layout.nodes[node].emphasis.push(run),
            Placed::Border(node, rule) => layout.nodes[node].collapsed_borders.push(rule),
            Placed::ColumnRule(node, rule) => layout.nodes[node].column_rules.push(rule),
            Placed::Reach(node, rect) => layout.nodes[node].reach.push(rect),
            Placed::Gap(node, rect) => layout.nodes[node].border_gap = Some(rect),
            Placed::Unbroken(_) => {}
        }
    }
}

/// What a box needs to know of those around it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Surroundings {
    /// The nearest element.
    pub node: Option<NodeId>,
    /// The parent's border box and content box.
    pub frame: Rect,
    pub content: Rect,
    pub scrollport: Rect,
}

/// Chromium cannot carry a fraction of a pixel through a transform that does more than shift, or that may come to.
pub(crate) fn starts_on_whole_pixel(node: &StyledNode) -> bool {
    let held = node.animations.iter().filter(|animation| animation.timing.phase(Moment::Settled).is_some());
    let poses =
        held.flat_map(|animation| &animation.keyframes).filter_map(|keyframe| Some(&keyframe.value.as_ref()?.0));
    node.style.will_change.containing_block || poses.chain([&node.style]).any(|style| does_more_than_shift(style))
}

fn does_more_than_shift(style: &ComputedStyle) -> bool {
    style.transform_functions().any(|function| match function {
        TransformFunction::Translate(_) => false,
        TransformFunction::Rotate(rotation) => rotation.degrees != 0.0,
        TransformFunction::Scale(factors) => factors != [1.0; 3],
        TransformFunction::Skew(x, y) => (x, y) != (0.0, 0.0),
        TransformFunction::Matrix(cells) => cells[..4] != [1.0, 0.0, 0.0, 1.0],
        TransformFunction::Matrix3d(_) | TransformFunction::Perspective(_) => true,
    })
}

impl BoxTree<'_> {
    pub fn place(&self, id: BoxId, around: &Surroundings, placed: &mut Vec<Placed>) {
        let own = &self.boxes[id];
        let taffy::Layout { location, size, border, padding, .. } = own.layout;
        let mut frame = Rect::new(location.x, location.y, size.width, size.height).translate(around.frame.origin());
        if own.node.is_some() && own.style.position == Position::Sticky {
            frame = self.stick(id, frame, around);
        }
        if own.starts_on_whole_pixel {
            [frame.x, frame.y] = [frame.x, frame.y].map(|edge| (edge + 0.5).floor());
        }
        let mut fragment =
            BoxFragment { border_box: frame, border: sides(border), padding: sides(padding), ..BoxFragment::default() };
        if let Kind::Table(table) = &own.kind {
            fragment.border_box = frame.inset(table.caption_room);
        }
        let full_width = Rect { x: around.content.x, width: around.content.width, ..frame };
        placed.extend(own.inside.iter().map(|&node| Placed::Reach(node, full_width)));
        if let Some(node) = own.node {
            if let Some(taffy::Layout { location, size, .. }) = own.legend.map(|legend| self.boxes[legend].layout) {
                // The border runs through the middle of the legend.
                fragment.border_box =
                    frame.inset(Sides { top: ((size.height - border.top) / 2.0).max(0.0), ..Sides::default() });
                placed.push(Placed::Gap(
                    node,
                    Rect::new(location.x, location.y, size.width, size.height).translate(frame.origin()),
                ));
            }
            placed.push(Placed::Box(node, fragment));
            placed.extend((fragment.border_box != frame).then_some(Placed::Reach(node, frame)));
            let is_whole = own.style.break_inside == Break::Avoid
                || own.taffy.overflow.y.is_scroll_container()
                || own.taffy.float.is_floated();
            if is_whole || matches!(own.kind, Kind::Replaced(_)) {
                placed.push(Placed::Unbroken(frame));
            }
        }
        let first = placed.len();
        placed.extend(own.placed.iter().cloned());
        placed[first..].iter_mut().for_each(|item| item.translate(frame.origin()));

        let scrollport =
            if own.taffy.overflow.y.is_scroll_container() { fragment.content_box() } else { around.scrollport };
        let within =
            Surroundings { node: own.node.or(around.node), frame, content: fragment.content_box(), scrollport };
        let in_flow = own.children.iter().filter(|&&child| !self.boxes[child].taffy.position.is_out_of_flow());
        for &child in in_flow.chain(&own.hoisted) {
            self.place(child, &within, placed);
        }
        if let Kind::Columns(columns) = &own.kind {
            let content = placed.split_off(first);
            columns.deal(content, own.style, &within, placed);
        }
    }

    /// Nothing is ever scrolled, yet a sticky box may already stand too near an edge of its scrollport.
    fn stick(&self, id: BoxId, frame: Rect, around: &Surroundings) -> Rect {
        let (inset, port, limit) = (self.boxes[id].style.inset(), around.scrollport, around.content);
        let side = |inset: Option<Length>, basis: f32, past_port: f32, room: f32| {
            inset.map_or(0.0, |inset| (past_port + inset.resolve(basis)).min(room).max(0.0))
        };
        let right = side(inset.left, port.width, port.x - frame.x, limit.right() - frame.right());
        let left = side(inset.right, port.width, frame.right() - port.right(), frame.x - limit.x);
        let down = side(inset.top, port.height, port.y - frame.y, limit.bottom() - frame.bottom());
        let up = side(inset.bottom, port.height, frame.bottom() - port.bottom(), frame.y - limit.y);
        frame.translate(Point::new(right - left, down - up))
    }
}
