//! What has been painted so far, as far as is needed to tell what a piece of text stands on.

use keyvis_scene::{Binding, Outline, Point, Rect, Rgba, Segment, Size, Transform};

use super::colour::over;

/// The canvas is cut into this many columns and rows, so that a lookup reads only the fills near it.
const CELLS: usize = 8;

/// A colour before and after the palette changes.
#[derive(Debug, Clone, Copy)]
pub struct Ground {
    pub own: Rgba,
    pub new: Rgba,
    pub binding: Option<Binding>,
    /// It is a picture, whose colours are not known.
    pub is_picture: bool,
}

struct Fill {
    bounds: Rect,
    /// A path's corners and control points, an outline to each list; none for a box.
    rings: Vec<Vec<Point>>,
    ground: Ground,
}

pub struct Grounds {
    canvas: Size,
    matte: Ground,
    fills: Vec<Fill>,
    cells: Vec<Vec<usize>>,
}

impl Grounds {
    pub fn new(canvas: Size, matte: Ground) -> Self {
        Self { canvas, matte, fills: Vec::new(), cells: vec![Vec::new(); CELLS * CELLS] }
    }

    fn cell(&self, point: Point) -> (usize, usize) {
        let along = |place: f32, length: u32| ((place / length as f32 * CELLS as f32) as usize).min(CELLS - 1);
        (along(point.x, self.canvas.width), along(point.y, self.canvas.height))
    }

    /// `bounds` is what shows of `outline` on the canvas.
    pub fn add(&mut self, outline: Option<&Outline>, transform: &Transform, bounds: Rect, ground: Ground) {
        let mut rings: Vec<Vec<Point>> = Vec::new();
        if let Some(Outline::Path { path, .. }) = outline {
            for segment in &path.0 {
                if rings.is_empty() || matches!(segment, Segment::Move(_)) {
                    rings.push(Vec::new());
                }
                let points = match *segment {
                    Segment::Move(end) | Segment::Line(end) => &[end][..],
                    Segment::Quad(control, end) => &[control, end],
                    Segment::Cubic(first, second, end) => &[first, second, end],
                    Segment::Close => &[],
                };
                let last = rings.len() - 1;
                rings[last].extend(points.iter().map(|&point| transform.apply(point)));
            }
        }
        let ((left, top), (right, bottom)) =
            (self.cell(bounds.origin()), self.cell(Point::new(bounds.right(), bounds.bottom())));
        for row in top..=bottom {
            self.cells[row * CELLS..][left..=right.max(left)].iter_mut().for_each(|cell| cell.push(self.fills.len()));
        }
        self.fills.push(Fill { bounds, rings, ground });
    }

    /// The opaque colour at `point`, with the binding of the topmost fill that gives most of it.
    pub fn at(&self, point: Point) -> Ground {
        let (column, row) = self.cell(point);
        let covering =
            self.cells[row * CELLS + column].iter().map(|&fill| &self.fills[fill]).filter(|fill| fill.covers(point));
        covering.fold(self.matte, |under, Fill { ground, .. }| Ground {
            own: over(ground.own, under.own),
            new: over(ground.new, under.new),
            ..if ground.own.a.max(ground.new.a) >= 128 { *ground } else { under }
        })
    }
}

impl Fill {
    fn covers(&self, point: Point) -> bool {
        let edges = self.rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
        let crosses = |(a, b): &(&Point, &Point)| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        self.bounds.contains(point) && (self.rings.is_empty() || edges.filter(crosses).count() % 2 == 1)
    }
}
