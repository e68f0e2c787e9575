//! Strokes that draw themselves.

use keyvis_scene::{Element, Group, Moment, Node, Path, Point, Property, Shape};

use super::presets::DRAWN;
use super::tracks::share;

/// Fills appear over this last part of the drawing.
const FILLING: f32 = 0.3;

/// Cuts short the strokes of each element that is still being drawn at `moment`.
pub(crate) fn draw_strokes(group: &mut Group, elements: &[Element], moment: Moment) {
    let motion = group.element.and_then(|element| elements[element].motion.as_deref());
    match share(motion, &Property::Style(DRAWN.to_owned()), moment) {
        Some(share) => draw_partly(group, share),
        None => group.children.iter_mut().for_each(|child| {
            if let Node::Group(inner) = child {
                draw_strokes(inner, elements, moment);
            }
        }),
    }
}

fn draw_partly(group: &mut Group, share: f32) {
    let faded = |node| Node::from(Group { opacity: (1.0 - (1.0 - share) / FILLING).max(0.0), ..Group::of(vec![node]) });
    for node in std::mem::take(&mut group.children) {
        match node {
            Node::Group(mut inner) => {
                draw_partly(&mut inner, share);
                group.children.push(Node::Group(inner));
            }
            Node::Shape(Shape { outline, fill, stroke: Some(mut stroke) }) if stroke.dashes.is_empty() => {
                group.children.extend(fill.map(|fill| faded(Node::Shape(Shape::filled(outline.clone(), fill)))));
                let length = longest_contour(&outline.to_path());
                stroke.dashes = vec![length * share, 2.0 * length];
                group.children.extend((share > 0.0).then(|| Node::Shape(Shape::stroked(outline, *stroke))));
            }
            other => group.children.push(faded(other)),
        }
    }
}

/// Dashes start afresh on each contour, so the longest decides when the drawing is done.
fn longest_contour(path: &Path) -> f32 {
    let length = |points: &Vec<Point>| points.array_windows().map(|[from, to]| from.distance(*to)).sum();
    path.contours(16).iter().map(length).fold(0.0, f32::max)
}
