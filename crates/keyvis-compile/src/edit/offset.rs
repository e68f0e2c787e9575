//! The declarations that move or resize an element, and leave its neighbours where they are.

use std::collections::BTreeMap;

use keyvis_scene::{Point, Rect, Transform};
use keyvis_style::{ComputedStyle, Display, Document, DomId, Length, NodeId, Position, StyledTree};

use super::Survey;
use super::inline::Declaration;
use crate::paint::fixed_transform;
use crate::svg::transform_functions;

/// Whether a drawing places it, and not CSS.
pub fn is_in_drawing(document: &Document, node: DomId) -> bool {
    let parent = document.parent(node).and_then(|parent| document.element(parent));
    parent.is_some_and(|parent| parent.is_svg && parent.tag != "foreignObject")
}

/// From the coordinates that `node` is placed in to the canvas's, leaving out shifts and whatever is animated.
fn to_canvas(Survey { tree, drawings, .. }: &Survey, node: NodeId) -> Transform {
    tree.ancestors(node).skip(1).map(|above| &tree[above]).fold(Transform::IDENTITY, |inner, above| {
        let scale = above.dom.and_then(|dom| drawings.get(&dom)).copied().unwrap_or(Point::new(1.0, 1.0));
        let own = fixed_transform(&above.style, Rect::default(), transform_functions(above));
        let [a, b, c, d, ..] =
            own.as_affine().filter(|_| above.animations.is_empty()).unwrap_or([1., 0., 0., 1., 0., 0.]);
        Transform::affine([a, b, c, d, 0.0, 0.0]) * Transform::scale(scale.x, scale.y) * inner
    })
}

/// `sizes` are in pixels of the canvas, by `width` and `height`. They have been written once already, as they are.
pub fn resized(survey: &Survey, node: NodeId, is_shape: bool, sizes: &BTreeMap<&str, f32>) -> Vec<Declaration> {
    let (tree, styled) = (survey.tree, &survey.tree[node]);
    let to_canvas = if is_shape { to_canvas(survey, node) } else { Transform::IDENTITY };
    let size = |(&side, pixels): (&&str, &f32)| {
        let unit = to_canvas.apply(if side == "width" { Point::new(1.0, 0.0) } else { Point::new(0.0, 1.0) });
        let length = pixels / (unit.distance(Point::default()) * styled.style.total_zoom());
        let (name, length) = match (styled.tag(), side) {
            ("circle", _) => ("r", length / 2.0),
            ("ellipse", "width") => ("rx", length / 2.0),
            ("ellipse", _) => ("ry", length / 2.0),
            _ => (side, length),
        };
        length.is_finite().then(|| (name.to_owned(), format!("{length}px")))
    };
    let in_flex =
        styled.parent.is_some_and(|parent| matches!(tree[parent].style.display, Display::Flex | Display::InlineFlex));
    let in_line = styled.style.display == Display::Inline && !styled.element().is_some_and(|element| element.is_svg);
    let needed = [(in_flex, "flex", "none"), (in_line, "display", "inline-block")].into_iter().filter(|it| it.0);
    sizes.iter().filter_map(size).chain(needed.map(|(_, name, value)| (name.to_owned(), value.to_owned()))).collect()
}

/// Offsets, not a transform, wherever they will do: animations of the transform then play from the new place.
pub fn moved(survey: &Survey, node: NodeId, is_shape: bool, by: Point) -> Vec<Declaration> {
    let (tree, style) = (survey.tree, &survey.tree[node].style);
    let by = to_canvas(survey, node).invert().map_or(by, |from_canvas| from_canvas.apply(by));
    if is_shape || ignores_offsets(style) {
        return vec![translation(style, by)];
    }
    let (inset, margin) = (style.inset(), style.margin());
    let is_static = style.position == Position::Static;
    // Positioning the element would make it the containing block of what it holds. An `auto` margin cannot be added to.
    let by_margins = is_static && holds_absolute(tree, node) && margin.clockwise().iter().all(|side| side.is_some());
    let axes = [
        (by.x, ["left", "right"], [inset.left, inset.right], [margin.left, margin.right]),
        (by.y, ["top", "bottom"], [inset.top, inset.bottom], [margin.top, margin.bottom]),
    ];
    let mut declarations = Vec::new();
    if is_static && !by_margins {
        declarations.push(("position".to_owned(), "relative".to_owned()));
    }
    for (pixels, names, insets, margins) in axes {
        let insets = if is_static { [None; 2] } else { insets };
        let sides = [(0, pixels), (1, -pixels)].into_iter();
        match insets {
            [None, None] if style.position.is_out_of_flow() || by_margins => declarations.extend(
                sides.map(|(side, pixels)| (format!("margin-{}", names[side]), plus(style, margins[side], pixels))),
            ),
            [None, None] => declarations.push((names[0].to_owned(), plus(style, None, pixels))),
            _ => declarations.extend(
                sides
                    .filter(|&(side, _)| insets[side].is_some())
                    .map(|(side, pixels)| (names[side].to_owned(), plus(style, insets[side], pixels))),
            ),
        }
    }
    declarations
}

/// A sticky box's offsets only say where it sticks, and a table places its own parts.
fn ignores_offsets(style: &ComputedStyle) -> bool {
    use Display::{TableCaption, TableCell, TableFooterGroup, TableHeaderGroup, TableRow, TableRowGroup};
    style.position == Position::Sticky
        || matches!(
            style.display,
            TableCaption | TableHeaderGroup | TableRowGroup | TableFooterGroup | TableRow | TableCell
        )
}

fn translation(style: &ComputedStyle, by: Point) -> Declaration {
    let [x, y] = style.translate.map_or([None; 2], |own| [Some(own.x), Some(own.y)]);
    ("translate".to_owned(), format!("{} {}", plus(style, x, by.x), plus(style, y, by.y)))
}

/// Both are in pixels of the canvas, and the result is in the element's own.
fn plus(style: &ComputedStyle, length: Option<Length>, pixels: f32) -> String {
    let [fixed, percent] =
        length.map_or([0.0; 2], |length| [length.resolve(0.0), length.resolve(100.0) - length.resolve(0.0)]);
    let sum = (fixed + pixels) / style.total_zoom();
    if percent == 0.0 { format!("{sum}px") } else { format!("calc({percent}% + {sum}px)") }
}

fn holds_absolute(tree: &StyledTree, node: NodeId) -> bool {
    tree[node].children.iter().filter(|&&child| tree[child].text().is_none()).any(|&child| {
        match tree[child].style.position {
            Position::Absolute => true,
            Position::Static => holds_absolute(tree, child),
            _ => false,
        }
    })
}
