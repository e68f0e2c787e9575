//! `border-image`.

use keyvis_scene::{Group, Node, Paint, Pattern, Rect, Shape, Sides, Transform};
use keyvis_style::{BorderImageRepeat, BorderImageSide, NodeId};

use super::Painter;
use super::border::ring;
use super::boxes::Boxes;
use super::gradient::gradient_paint;
use super::replaced::{Content, concrete_size};

/// Works out each side from its value, its border width and the length that percentages are of.
fn resolve<T>(values: &Sides<T>, border: Sides, area: Rect, each: impl Fn(&T, f32, f32) -> f32) -> Sides {
    Sides {
        top: each(&values.top, border.top, area.height),
        right: each(&values.right, border.right, area.width),
        bottom: each(&values.bottom, border.bottom, area.height),
        left: each(&values.left, border.left, area.width),
    }
}

fn side_length(side: &BorderImageSide, border: f32, basis: f32) -> f32 {
    match side {
        BorderImageSide::Auto => border,
        BorderImageSide::Times(factor) => factor * border,
        BorderImageSide::Length(length) => length.resolve(basis),
    }
}

/// One of the nine parts that `cuts` divide `area` into.
fn part(area: Rect, cuts: Sides, column: usize, row: usize) -> Rect {
    let xs = [area.x, area.x + cuts.left, area.right() - cuts.right, area.right()];
    let ys = [area.y, area.y + cuts.top, area.bottom() - cuts.bottom, area.bottom()];
    Rect::from_edges(xs[column], ys[row], xs[column + 1], ys[row + 1])
}

impl Painter<'_> {
    /// `None` if there is no image to draw, so that the border's own style shows.
    pub(super) fn border_image(&mut self, node: NodeId, boxes: &Boxes) -> Option<Vec<Node>> {
        let style = &self.page.tree[node].style;
        let content = self.content(node, &style.border_image_source)?;
        let outset = resolve(&style.border_image_outset, boxes.border, boxes.outer.rect, side_length);
        let area = boxes.outer.rect.inset(outset.map(|length| -length));
        let widths = resolve(&style.border_image_width, boxes.border, area, side_length);
        let (width, height) = concrete_size(content.natural_size(), [None, None], area);
        let image = Rect::new(0.0, 0.0, width, height);
        let slice = &style.border_image_slice;
        let slices = resolve(&slice.offsets, widths, image, |offset, _, basis| offset.resolve(basis).min(basis));

        // The usual `border-image: linear-gradient(…) 1` looks like one gradient over the whole border.
        let thin = |sides: Sides, most: f32| sides.clockwise().iter().all(|length| **length <= most);
        if let Content::Gradient(gradient) = &content
            && !slice.fill
            && thin(slices, 2.0)
            && thin(widths, width.min(height) / 16.0)
        {
            return Some(vec![Node::Shape(Shape::filled(ring(area.into(), widths), gradient_paint(gradient, area)))]);
        }
        let whole = self.draw(node, &content, image);
        let cells = (0..9).filter(|&cell| cell != 4 || slice.fill).map(|cell| (cell % 3, cell / 3));
        let piece = |(column, row)| {
            let (from, to) = (part(image, slices, column, row), part(area, widths, column, row));
            let repeat = style.border_image_repeat;
            let across = tile_length(repeat.0, column == 1, to.width, from.width * to.height / from.height);
            let down = tile_length(repeat.1, row == 1, to.height, from.height * to.width / from.width);
            let transform = Transform::translate(to.x, to.y)
                * Transform::scale(across / from.width, down / from.height)
                * Transform::translate(-from.x, -from.y);
            match (across, down) == (to.width, to.height) {
                _ if from.is_empty() || to.is_empty() => None,
                true => Some(Group { transform, ..Group::clipped(from, whole.clone()) }.into()),
                false => {
                    let pattern = Pattern { tile: from, content: whole.clone(), transform };
                    Some(Node::Shape(Shape::filled(to, Paint::Pattern(Box::new(pattern)))))
                }
            }
        };
        Some(cells.filter_map(piece).collect())
    }
}

/// The length of one copy along an edge of length `room`, where keeping its proportions would give `natural`.
fn tile_length(repeat: BorderImageRepeat, is_edge: bool, room: f32, natural: f32) -> f32 {
    match repeat {
        BorderImageRepeat::Repeat if is_edge => natural,
        BorderImageRepeat::Round | BorderImageRepeat::Space if is_edge => room / (room / natural).round().max(1.0),
        _ => room,
    }
}
