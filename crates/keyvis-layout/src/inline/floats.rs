//! The room that floats leave for a line.

use std::ops::Range;

use keyvis_scene::{Outline, Point, Rect, RoundedRect};
use keyvis_style::{BoxArea, ClipPath, Float};
use taffy::{BlockContext, BlockFormattingContext, Clear};

use super::line::Slot;
use super::{Edges, Paragraph, Wrap, wrap};
use crate::tree::{BoxId, BoxTree};

/// A float as text meets it.
struct Obstacle {
    is_left: bool,
    margin_box: Rect,
    contours: Vec<Vec<Point>>,
    /// `shape-margin`.
    distance: f32,
}

impl BoxTree<'_> {
    /// The highest gap between floats, at or below `y`, that holds the word at piece `start`.
    pub(super) fn free_slot(&self, paragraph: &Paragraph, start: usize, line: Slot, floats: &BlockContext<'_>) -> Slot {
        if !floats.has_active_floats(line.y) {
            return line;
        }
        let word = &paragraph.pieces[start..wrap::line_end(&paragraph.pieces, start, 0.0, Wrap::InEmergency)];
        let (needed, height) = (wrap::line_width(word).min(line.width), paragraph.spans[0].extent.height());
        if self.has_shaped_floats {
            let all = floats.floats_placed_since(BlockFormattingContext::new().root_block_context().float_mark());
            let obstacles = all.filter_map(|(id, at)| self.obstacle(id as BoxId, Point::new(at.x, at.y), line));
            return slot_beside_shapes(&obstacles.collect::<Vec<_>>(), line, height, needed);
        }
        let mut after = None;
        loop {
            let slot = floats.find_content_slot(line.y, height, Clear::None, after);
            if slot.segment_id.is_none() || slot.width >= needed {
                return Slot { x: slot.x, y: slot.y, width: slot.width };
            }
            after = slot.segment_id;
        }
    }

    /// `None` if the float, whose margin box starts at `corner`, ends above the line.
    fn obstacle(&self, id: BoxId, corner: Point, line: Slot) -> Option<Obstacle> {
        let (style, size) = (self.boxes[id].style, self.boxes[id].float_size);
        let Edges { margin, border, padding, .. } = Edges::of(style, line.width);
        let margin_box =
            Rect::new(corner.x, corner.y, size.width + margin.horizontal(), size.height + margin.vertical());
        let border_box = RoundedRect::new(margin_box.inset(margin), style.radii(size.width, size.height));
        let area = |which| match which {
            BoxArea::Border => border_box,
            BoxArea::Padding => border_box.inset(border),
            BoxArea::Content => border_box.inset(border).inset(padding),
            _ => border_box.inset(margin.map(|side| -side)),
        };
        let outline = || match &style.shape_outside {
            ClipPath::Shape(Some(shape), which) => shape.outline(area(*which).rect),
            ClipPath::Shape(None, which) => area(*which).into(),
            ClipPath::None | ClipPath::Reference(_) => Outline::from(margin_box),
        };
        (margin_box.bottom() > line.y).then(|| Obstacle {
            is_left: style.float == Float::Left,
            margin_box,
            contours: outline().to_path().contours(16),
            distance: style.shape_margin.resolve(line.width),
        })
    }
}

/// Moves down a pixel at a time, as Chromium does, or faster beside a very tall float.
fn slot_beside_shapes(obstacles: &[Obstacle], mut line: Slot, height: f32, needed: f32) -> Slot {
    const MOST_STEPS: f32 = 2000.0;
    let bottom = obstacles.iter().map(|it| it.margin_box.bottom()).fold(line.y, f32::max);
    let (top, step) = (line.y, ((bottom - line.y) / MOST_STEPS).max(1.0));
    for count in 0..((bottom - top) / step).ceil() as u16 {
        line.y = top + step * f32::from(count);
        let (mut left, mut right) = (0.0_f32, line.width);
        for Obstacle { is_left, margin_box, contours, distance } in obstacles {
            let heights = line.y.max(margin_box.y)..(line.y + height).min(margin_box.bottom());
            match reach_within(contours, heights.clone(), *distance).filter(|_| !heights.is_empty()) {
                Some((_, end)) if *is_left => left = left.max(end.min(margin_box.right())),
                Some((start, _)) => right = right.min(start.max(margin_box.x)),
                None => {}
            }
        }
        if right - left >= needed {
            return Slot { x: left, y: line.y, width: right - left };
        }
    }
    Slot { y: bottom, ..line }
}

/// How far left and right everything within `distance` of the contours reaches between two heights.
pub fn reach_within(contours: &[Vec<Point>], heights: Range<f32>, distance: f32) -> Option<(f32, f32)> {
    let nearest = |y: f32| y.max(heights.start).min(heights.end);
    let mut found: Option<(f32, f32)> = None;
    let mut include = |x: f32| found = Some(found.map_or((x, x), |(left, right)| (left.min(x), right.max(x))));
    for [from, to] in contours.iter().flat_map(|points| points.array_windows()) {
        let gap = from.y - nearest(from.y);
        if gap.abs() < distance {
            let half_chord = (distance * distance - gap * gap).sqrt();
            [from.x - half_chord, from.x + half_chord].into_iter().for_each(&mut include);
        }
        let scale = distance / from.distance(*to);
        for side in [scale, -scale].into_iter().filter(|_| from.y != to.y) {
            let normal = Point::new((to.y - from.y) * side, (from.x - to.x) * side);
            let (a, b) = (*from + normal, *to + normal);
            if a.y.max(b.y) >= heights.start && a.y.min(b.y) <= heights.end {
                [a.y, b.y].into_iter().for_each(|y| include(a.towards(b, (nearest(y) - a.y) / (b.y - a.y)).x));
            }
        }
    }
    found
}
