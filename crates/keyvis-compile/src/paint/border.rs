//! Borders of every style.

use keyvis_scene::{Group, Node, Outline, Path, Point, Rect, Rgba, RoundedRect, Shape, Sides, Stroke};
use keyvis_style::BorderStyle;

use super::dashes;

/// Sides are numbered clockwise from the top. A side runs from the corner of its number to the next.
#[derive(Debug, Clone, Copy)]
pub(super) struct Border {
    pub shape: RoundedRect,
    pub widths: Sides,
    pub styles: [BorderStyle; 4],
    pub colors: [Rgba; 4],
}

/// A straight line that fills `rect`.
pub(super) fn rule(rect: Rect, style: BorderStyle, color: Rgba) -> Vec<Node> {
    let widths = match rect.width >= rect.height {
        true => Sides { top: rect.height, ..Sides::default() },
        false => Sides { left: rect.width, ..Sides::default() },
    };
    Border { shape: rect.into(), widths, styles: [style; 4], colors: [color; 4] }.nodes()
}

/// The area between `shape` and its inner edge.
pub(super) fn ring(shape: RoundedRect, widths: Sides) -> Outline {
    let inner = shape.inset(widths);
    if inner.rect.is_empty() {
        return shape.into();
    }
    Outline::Path { path: Path([Path::from(&shape).0, Path::from(&inner).0].concat()), even_odd: true }
}

impl Border {
    fn width(&self, side: usize) -> f32 {
        *self.widths.clockwise()[side % 4]
    }

    pub fn nodes(&self) -> Vec<Node> {
        let mut left: Vec<usize> = (0..4).filter(|&side| self.width(side) > 0.0 && self.colors[side].a > 0).collect();
        let mut nodes = Vec::new();
        // Sides that look alike are drawn together, so that no seam shows between them.
        while let Some(&first) = left.first() {
            let sides: Vec<_> = left.extract_if(.., |side| self.look(*side) == self.look(first)).collect();
            nodes.extend(self.alike(&sides));
        }
        nodes
    }

    fn look(&self, side: usize) -> (BorderStyle, Rgba, bool) {
        use BorderStyle::{Groove, Inset, Outset, Ridge};
        let style = self.styles[side];
        (style, self.colors[side], matches!(style, Inset | Outset | Groove | Ridge) && matches!(side, 0 | 3))
    }

    fn alike(&self, sides: &[usize]) -> Vec<Node> {
        let (style, color, top_left) = self.look(sides[0]);
        let shade = |sunken: bool| bevel(color, sunken == top_left);
        match style {
            BorderStyle::None | BorderStyle::Hidden => Vec::new(),
            BorderStyle::Double if self.width(sides[0]) >= 3.0 => {
                vec![self.band(0.0, 1.0 / 3.0).solid(sides, color), self.band(2.0 / 3.0, 1.0).solid(sides, color)]
            }
            BorderStyle::Solid | BorderStyle::Double => vec![self.solid(sides, color)],
            BorderStyle::Inset | BorderStyle::Outset => vec![self.solid(sides, shade(style == BorderStyle::Inset))],
            BorderStyle::Groove | BorderStyle::Ridge => {
                let sunken = style == BorderStyle::Groove;
                vec![self.band(0.0, 0.5).solid(sides, shade(sunken)), self.band(0.5, 1.0).solid(sides, shade(!sunken))]
            }
            BorderStyle::Dashed | BorderStyle::Dotted => self.broken(sides, style == BorderStyle::Dotted, color),
        }
    }

    /// The part between two shares of the widths, counted from outside.
    fn band(&self, from: f32, to: f32) -> Self {
        let shape = self.shape.inset(self.widths.map(|width| (width * from).round()));
        Self { shape, widths: self.widths.map(|width| (width * to).round() - (width * from).round()), ..*self }
    }

    fn is_whole(&self, sides: &[usize]) -> bool {
        (0..4).all(|side| sides.contains(&side) || self.width(side) == 0.0)
    }

    fn is_even(&self) -> bool {
        self.widths == Sides::all(self.widths.top)
    }

    fn centre_line(&self) -> RoundedRect {
        self.shape.inset(self.widths.map(|width| width / 2.0))
    }

    fn solid(&self, sides: &[usize], color: Rgba) -> Node {
        let (width, whole, square) = (self.widths.top, self.is_whole(sides), self.shape.is_square_cornered());
        // A stroke rounds a corner by at least half its width, and offsets only a circle exactly.
        let strokes = |radius: &Point| radius.x == 0.0 || (radius.x > width / 2.0 && (radius.x - radius.y).abs() < 1.0);
        let hollow = !self.shape.rect.inset(self.widths).is_empty();
        Node::Shape(match sides {
            _ if whole && hollow && self.is_even() && self.shape.radii.iter().all(strokes) => {
                Shape::stroked(self.centre_line(), Stroke::new(color.into(), width))
            }
            &[side] if whole && square => Shape::filled(self.strip(side), color),
            _ if square && sides.len() < 4 => Shape::filled(self.wedges(sides), color),
            _ => return self.only(sides, Node::Shape(Shape::filled(ring(self.shape, self.widths), color))),
        })
    }

    fn broken(&self, sides: &[usize], dotted: bool, color: Rgba) -> Vec<Node> {
        if self.shape.is_square_cornered() {
            let lines = sides.iter().map(|&side| dashes::straight(self.strip(side), side % 2 == 0, dotted, color));
            return lines.collect();
        }
        let width = sides.iter().map(|&side| self.width(side)).fold(0.0, f32::max);
        let mut line = dashes::around(self.shape, self.widths, width, dotted, color);
        if !self.is_even() {
            line = Group::clipped(ring(self.shape, self.widths), vec![line]).into();
        }
        vec![self.only(sides, line)]
    }

    /// Cuts something drawn all the way round down to some sides.
    fn only(&self, sides: &[usize], node: Node) -> Node {
        if sides.len() == 4 { node } else { Group::clipped(self.wedges(sides), vec![node]).into() }
    }

    /// A side with both of its corners.
    fn strip(&self, side: usize) -> Rect {
        let (rect, width) = (self.shape.rect, self.width(side));
        match side {
            0 => Rect { height: width, ..rect },
            1 => Rect { x: rect.right() - width, width, ..rect },
            2 => Rect { y: rect.bottom() - width, height: width, ..rect },
            _ => Rect { width, ..rect },
        }
    }

    /// The areas that belong to these sides, parted along the mitres.
    fn wedges(&self, sides: &[usize]) -> Path {
        let (outer, inner) = (self.shape.rect.corners(), self.shape.inset(self.widths));
        // A mitre runs from the outer corner through the inner one, on to the chord of the inner curve.
        let mitre_end = |corner: usize| {
            let (start, radius) = (inner.rect.corners()[corner], inner.radii[corner]);
            let along = start - outer[corner];
            let pace = along.x.abs() / radius.x + along.y.abs() / radius.y;
            if radius.x > 0.0 && pace > 0.0 { start + Point::new(along.x / pace, along.y / pace) } else { start }
        };
        let wedge = |&side: &usize| {
            let next = (side + 1) % 4;
            Path::polygon([outer[side], outer[next], mitre_end(next), mitre_end(side)]).0
        };
        Path(sides.iter().flat_map(wedge).collect())
    }
}

/// The shaded or the lit side of a bevel. Near black and white, only the other side changes.
fn bevel(color: Rgba, shaded: bool) -> Rgba {
    const STEP: f32 = 0.33;
    let shift = |steps: f32| {
        let [r, g, b, a] = color.to_unit();
        let brightest = r.max(g).max(b);
        let wanted = (brightest + steps * STEP).clamp(0.0, 1.0);
        let [r, g, b] = [r, g, b].map(|channel| if brightest > 0.0 { channel * wanted / brightest } else { wanted });
        Rgba::from_unit([r, g, b, a])
    };
    match (shaded, color.luminance()) {
        (_, ..0.0145) => shift(if shaded { 1.0 } else { 2.0 }),
        (true, _) => shift(-1.0),
        (false, 0.83..) => color,
        (false, _) => shift(1.0),
    }
}
