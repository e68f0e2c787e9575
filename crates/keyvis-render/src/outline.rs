//! Paths as straight lines inside an area, and strokes as paths.

use keyvis_scene::{LineCap, LineJoin, Path, Point, Segment, Stroke, Transform};
use tiny_skia::{PathBuilder, PathSegment, StrokeDash};

use crate::grid::{Area, SIDE};
use crate::kernel::{raster, vectorized};
use crate::mask::Mask;

/// How far a line may stray from its curve, in pixels.
const TOLERANCE: f32 = 0.05;
const MAX_CURVE_STEPS: f32 = 256.0;
/// A line with more dashes is drawn solid.
const MAX_DASHES: f32 = 50_000.0;

/// Closed outlines in pixels from the top left of an area, cut to it.
pub struct Edges {
    area: Area,
    extent: Point,
    lines: Vec<[Point; 2]>,
}

impl Edges {
    pub fn new(area: Area) -> Self {
        let area = area.aligned(SIDE);
        Self { area, extent: Point::new(area.rect().width, area.rect().height), lines: Vec::new() }
    }

    pub fn add(&mut self, path: &Path, transform: &Transform) {
        let transform = Transform::translate(-self.area.left as f32, -self.area.top as f32) * *transform;
        match transform.as_affine() {
            Some([a, b, c, d, e, f]) => {
                self.add_mapped(path, |p| Point::new(a * p.x + c * p.y + e, b * p.x + d * p.y + f));
            }
            None => self.add_mapped(path, |point| transform.apply(point)),
        }
    }

    fn add_mapped(&mut self, path: &Path, map: impl Fn(Point) -> Point) {
        self.lines.reserve(path.0.len() * 2);
        let (mut start, mut pen) = (map(Point::default()), map(Point::default()));
        for segment in path.0.iter().chain([&Segment::Close]) {
            pen = match *segment {
                Segment::Move(to) => {
                    self.line(pen, start);
                    start = map(to);
                    start
                }
                Segment::Line(to) => self.line(pen, map(to)),
                Segment::Quad(control, to) => self.curve([pen, map(control), map(to)]),
                Segment::Cubic(first, second, to) => self.curve([pen, map(first), map(second), map(to)]),
                Segment::Close => self.line(pen, start),
            };
        }
    }

    /// A Bézier curve in equal steps, as many as Wang's formula asks for.
    #[inline]
    fn curve<const N: usize>(&mut self, points: [Point; N]) -> Point {
        let bend = |at: usize| {
            let bend = (points[at] - points[at + 1]) + (points[at + 2] - points[at + 1]);
            bend.x * bend.x + bend.y * bend.y
        };
        let bend = bend(0).max(bend(N - 3)).sqrt();
        let steps = (bend * ((N - 1) * (N - 2)) as f32 / (8.0 * TOLERANCE)).sqrt().min(MAX_CURVE_STEPS) as u32 + 1;
        let mut pen = points[0];
        for step in 1..steps {
            let (mut points, share) = (points, step as f32 / steps as f32);
            for count in (1..N).rev() {
                for index in 0..count {
                    let (from, by) = (points[index], points[index + 1] - points[index]);
                    points[index] = Point::new(from.x + by.x * share, from.y + by.y * share);
                }
            }
            pen = self.line(pen, points[0]);
        }
        self.line(pen, points[N - 1])
    }

    #[inline]
    fn line(&mut self, from: Point, to: Point) -> Point {
        let inside = |p: Point| (p.x >= 0.0) & (p.x <= self.extent.x) & (p.y >= 0.0) & (p.y <= self.extent.y);
        if !(inside(from) & inside(to)) {
            self.cut(from, to);
        } else if from != to {
            self.lines.push([from, to]);
        }
        to
    }

    /// Splits a line where it crosses the area's edges, and presses the outer parts onto those edges, which keeps
    /// every winding number inside.
    #[cold]
    fn cut(&mut self, from: Point, to: Point) {
        let [x, y, to_x, to_y, width, height] =
            [from.x, from.y, to.x, to.y, self.extent.x, self.extent.y].map(f64::from);
        let (dx, dy) = (to_x - x, to_y - y);
        if !(dx + dy).is_finite() {
            return;
        }
        let crossings = [0.0, 1.0, -x / dx, (width - x) / dx, -y / dy, (height - y) / dy];
        let mut shares = crossings.map(|share| if share > 0.0 { share.min(1.0) } else { 0.0 });
        shares.sort_by(f64::total_cmp);
        let points = shares.map(|share| {
            Point::new((x + dx * share).clamp(0.0, width) as f32, (y + dy * share).clamp(0.0, height) as f32)
        });
        self.lines.extend(points.array_windows().filter(|[from, to]| from != to));
    }

    pub fn lines(&self) -> &[[Point; 2]] {
        &self.lines
    }

    pub fn fill(self, even_odd: bool) -> Mask {
        vectorized!(raster::fill(self.lines(), self.area, even_odd))
    }
}

/// The area that a stroke paints, by the non-zero rule, accurate when enlarged `scale` times.
pub fn stroked(path: &Path, stroke: &Stroke, scale: f32) -> Path {
    let style = tiny_skia::Stroke {
        width: stroke.width,
        miter_limit: stroke.miter_limit,
        line_cap: match stroke.cap {
            LineCap::Butt => tiny_skia::LineCap::Butt,
            LineCap::Round => tiny_skia::LineCap::Round,
            LineCap::Square => tiny_skia::LineCap::Square,
        },
        line_join: match stroke.join {
            LineJoin::Miter => tiny_skia::LineJoin::Miter,
            LineJoin::Round => tiny_skia::LineJoin::Round,
            LineJoin::Bevel => tiny_skia::LineJoin::Bevel,
        },
        dash: None,
    };
    // The stroker allows itself a quarter of a pixel, which shows on small circles.
    let precision = (scale * 4.0).clamp(0.01, 4096.0);
    let outline = to_skia(path).and_then(|line| match dashes(&line, stroke) {
        Some(dashes) => line.dash(&dashes, precision)?.stroke(&style, precision),
        None => line.stroke(&style, precision),
    });
    outline.map(|outline| from_skia(&outline)).unwrap_or_default()
}

fn dashes(line: &tiny_skia::Path, stroke: &Stroke) -> Option<StrokeDash> {
    let lengths = stroke.dashes.repeat(1 + stroke.dashes.len() % 2);
    let longest: f32 = line.points().array_windows().map(|[from, to]| from.distance(*to)).sum();
    let count = longest / lengths.iter().sum::<f32>() * (lengths.len() / 2) as f32;
    if count < MAX_DASHES { StrokeDash::new(lengths, stroke.dash_offset) } else { None }
}

fn to_skia(path: &Path) -> Option<tiny_skia::Path> {
    let mut builder = PathBuilder::new();
    for segment in &path.0 {
        match *segment {
            Segment::Move(a) => builder.move_to(a.x, a.y),
            Segment::Line(a) => builder.line_to(a.x, a.y),
            Segment::Quad(a, b) => builder.quad_to(a.x, a.y, b.x, b.y),
            Segment::Cubic(a, b, c) => builder.cubic_to(a.x, a.y, b.x, b.y, c.x, c.y),
            Segment::Close => builder.close(),
        }
    }
    builder.finish()
}

fn from_skia(path: &tiny_skia::Path) -> Path {
    let point = |point: tiny_skia::Point| Point::new(point.x, point.y);
    let segments = path.segments().map(|segment| match segment {
        PathSegment::MoveTo(a) => Segment::Move(point(a)),
        PathSegment::LineTo(a) => Segment::Line(point(a)),
        PathSegment::QuadTo(a, b) => Segment::Quad(point(a), point(b)),
        PathSegment::CubicTo(a, b, c) => Segment::Cubic(point(a), point(b), point(c)),
        PathSegment::Close => Segment::Close,
    });
    Path(segments.collect())
}
