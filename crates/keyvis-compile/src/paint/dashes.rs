//! Dashed and dotted lines, spaced as Chromium spaces them.

use keyvis_scene::{LineCap, Node, Path, Point, Rect, Rgba, RoundedRect, Segment, Shape, Sides, Stroke};

/// Dots thinner than this are squares.
const THINNEST_ROUND_DOT: f32 = 3.5;

/// A straight broken line that fills `rect` and begins and ends with a dash.
pub(super) fn straight(rect: Rect, horizontal: bool, dotted: bool, color: Rgba) -> Node {
    let (length, width) = if horizontal { (rect.width, rect.height) } else { (rect.height, rect.width) };
    let stroke = broken_stroke(length, false, width, dotted, color);
    let reach = (length - if stroke.cap == LineCap::Round { width } else { 0.0 }) / 2.0;
    let half = if horizontal { Point::new(reach, 0.0) } else { Point::new(0.0, reach) };
    let line = Path(vec![Segment::Move(rect.center() - half), Segment::Line(rect.center() + half)]);
    Node::Shape(Shape::stroked(line, stroke))
}

/// A broken line along the middle of a border, with no seam.
pub(super) fn around(outer: RoundedRect, widths: Sides, width: f32, dotted: bool, color: Rgba) -> Node {
    // Chromium spaces the dashes along a line that lies a whole number of pixels inside.
    let spaced_along = perimeter(outer.inset(widths.map(|width| (width / 2.0).floor())));
    let line = outer.inset(widths.map(|width| width / 2.0));
    let mut stroke = broken_stroke(spaced_along.floor(), true, width, dotted, color);
    stroke.dashes.iter_mut().for_each(|length| *length *= perimeter(line) / spaced_along.max(1.0));
    Node::Shape(Shape::stroked(line, stroke))
}

fn perimeter(shape: RoundedRect) -> f32 {
    // Ramanujan's approximation of a quarter ellipse, less the two straight pieces that it replaces.
    let corner = |&Point { x, y }: &Point| {
        std::f32::consts::FRAC_PI_4 * (3.0 * (x + y) - ((3.0 * x + y) * (x + 3.0 * y)).sqrt()) - x - y
    };
    2.0 * (shape.rect.width + shape.rect.height) + shape.radii.iter().map(corner).sum::<f32>()
}

fn broken_stroke(length: f32, closed: bool, width: f32, dotted: bool, color: Rgba) -> Stroke {
    let solid = Stroke::new(color.into(), width);
    let (dash, gap) = match (dotted, width < 3.0) {
        (true, _) => (width, width),
        (false, true) => (3.0 * width, 2.0 * width),
        (false, false) => (2.0 * width, width),
    };
    if dotted && width > THINNEST_ROUND_DOT {
        // A hair short, so that rounding cannot lose the last dot.
        let step = width + fitting_gap(length, closed, dash, gap) - 0.01;
        return Stroke { dashes: vec![0.0, step], cap: LineCap::Round, ..solid };
    }
    let two_dashes = 2.0 * dash + if closed { 2.0 * gap } else { gap };
    let dashes = match length {
        _ if length <= 2.0 * dash => Vec::new(),
        _ if length <= two_dashes => vec![dash * length / two_dashes, gap * length / two_dashes],
        _ if dotted => vec![dash, gap],
        _ => vec![dash, fitting_gap(length, closed, dash, gap)],
    };
    Stroke { dashes, ..solid }
}

/// The gap nearest to `wanted` with which a whole number of dashes fills the line.
fn fitting_gap(length: f32, closed: bool, dash: f32, wanted: f32) -> f32 {
    let missing_gaps = f32::from(!closed);
    let fewest = ((length + missing_gaps * wanted) / (dash + wanted)).floor();
    let gaps = [fewest + 1.0, fewest].map(|dashes| (length - dashes * dash) / (dashes - missing_gaps));
    let usable = gaps.into_iter().filter(|gap| gap.is_finite() && *gap > 0.0);
    usable.min_by(|a, b| (a - wanted).abs().total_cmp(&(b - wanted).abs())).unwrap_or(wanted)
}
