//! `offset-path`: an element that stands somewhere along a line, and turns with it.

use keyvis_scene::{Diagnostic, Path, Point, Rect, RoundedRect, Transform};
use keyvis_style::{BasicShape, ClipPath, NodeId, TransformFunction};

use super::Painter;

/// Enough that the turn from one line of a curve to the next cannot be seen.
const CURVE_STEPS: u16 = 128;

impl Painter<'_> {
    /// The transform about `origin` that puts the node on its path. Its own box is `reference`.
    pub(super) fn along_path(&mut self, node: NodeId, reference: Rect, origin: Point) -> Option<TransformFunction> {
        let style = &self.page.tree[node].style;
        let contours = self.offset_path(node, reference)?.contours(CURVE_STEPS);
        let lines = contours.iter().flat_map(|points| points.array_windows()).filter(|[from, to]| from != to);
        let total: f32 = lines.clone().map(|[from, to]| from.distance(*to)).sum();
        let mut left = style.offset_distance.resolve(total);
        if let ClipPath::Shape(Some(shape), _) = &style.offset_path
            && matches!(**shape, BasicShape::Circle(..) | BasicShape::Ellipse(..))
        {
            // Their outlines start at the top, and their motion on the right.
            left += total / 4.0;
        }
        let is_closed = contours.last().is_some_and(|points| points.first() == points.last());
        left = if is_closed { left.rem_euclid(total) } else { left.max(0.0) };
        let mut reached = None;
        for [from, to] in lines {
            let length = from.distance(*to);
            reached = Some((from.towards(*to, (left / length).min(1.0)), *to - *from));
            left -= length;
            if left < 0.0 {
                break;
            }
        }
        let (point, direction) = reached?;
        let heading = libm::atan2f(direction.y, direction.x).to_degrees();
        let turn = style.offset_rotate.degrees + if style.offset_rotate.follows_path { heading } else { 0.0 };
        let anchor =
            style.offset_anchor.map_or(origin, |at| reference.origin() + at.resolve(reference.width, reference.height));
        let shift = |by: Point| Transform::translate(by.x, by.y);
        (shift(point - origin) * Transform::rotate(turn) * shift(origin - anchor))
            .as_affine()
            .map(TransformFunction::Matrix)
    }

    /// Path data starts at the element's own corner; a shape is laid out in its containing block.
    fn offset_path(&mut self, node: NodeId, reference: Rect) -> Option<Path> {
        let page = self.page;
        let around = || {
            let holds =
                |&ancestor: &NodeId| page.is_transformable(ancestor) && page.contains(ancestor, page.position(node));
            let block = page.tree.ancestors(node).skip(1).find(holds).unwrap_or(0);
            let frame = if page.is_inside_svg(node) { reference } else { page.frame(block) };
            RoundedRect::new(frame, page.tree[block].style.radii(frame.width, frame.height))
        };
        let outline = match &page.tree[node].style.offset_path {
            ClipPath::None => return None,
            ClipPath::Shape(None, _) => around().into(),
            ClipPath::Shape(Some(shape), _) if matches!(**shape, BasicShape::Path(..)) => shape.outline(reference),
            ClipPath::Shape(Some(shape), _) => shape.outline(around().rect),
            ClipPath::Reference(id) => {
                let Some(data) = self.svg_index.find(id).and_then(|path| page.tree[path].attribute("d")) else {
                    let message = format!("the offset-path `#{id}` is not a <path> of the page");
                    self.report(node, Diagnostic::warning("missing_reference", message, "write it as path('M…')"));
                    return None;
                };
                BasicShape::Path(keyvis_style::FillRule::NonZero, data.into()).outline(around().rect)
            }
        };
        Some(outline.to_path())
    }
}
