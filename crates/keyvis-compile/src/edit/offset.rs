//! The declarations that move an element and leave its neighbours where they are.

use keyvis_scene::Point;
use keyvis_style::{ComputedStyle, Display, Length, NodeId, Position, StyledTree};

use super::inline::Declaration;

/// Offsets, not a transform, wherever they will do: animations of the transform then play from the new place.
pub fn declarations(tree: &StyledTree, node: NodeId, by: Point) -> Vec<Declaration> {
    let style = &tree[node].style;
    if tree[node].parent.and_then(|parent| tree[parent].element()).is_some_and(|parent| parent.is_svg) {
        // A shape's coordinates are those of its drawing, which may be scaled.
        let scale = tree.ancestors(node).find_map(|above| drawing_scale(tree, above)).unwrap_or(1.0);
        return vec![translation(style, Point::new(by.x / scale, by.y / scale))];
    }
    if ignores_offsets(style) {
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

/// Pixels for each unit of an `<svg>` whose width is known without layout.
fn drawing_scale(tree: &StyledTree, node: NodeId) -> Option<f32> {
    let units: f32 =
        tree[node].attribute("viewBox")?.split([' ', ',']).filter(|part| !part.is_empty()).nth(2)?.parse().ok()?;
    Some(tree[node].style.width.length()?.as_px()? / units).filter(|scale| scale.is_normal())
}
