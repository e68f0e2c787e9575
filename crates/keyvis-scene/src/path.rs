//! Outlines.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use svgtypes::SimplePathSegment;

use crate::{Point, Rect, RoundedRect, Transform, is_default};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Segment {
    Move(Point),
    Line(Point),
    Quad(Point, Point),
    Cubic(Point, Point, Point),
    Close,
}

/// Displayed and stored as SVG path data.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct Path(pub Vec<Segment>);

impl Path {
    pub fn polygon(points: impl IntoIterator<Item = Point>) -> Self {
        let steps =
            points.into_iter().enumerate().map(|(i, p)| if i == 0 { Segment::Move(p) } else { Segment::Line(p) });
        Self(steps.chain([Segment::Close]).collect())
    }

    /// Includes control points, so it may be a little large.
    pub fn bounds(&self) -> Rect {
        Rect::around(
            self.0
                .iter()
                .flat_map(|segment| match *segment {
                    Segment::Move(a) | Segment::Line(a) => [Some(a), None, None],
                    Segment::Quad(a, b) => [Some(a), Some(b), None],
                    Segment::Cubic(a, b, c) => [Some(a), Some(b), Some(c)],
                    Segment::Close => [None; 3],
                })
                .flatten(),
        )
    }

    /// The points along each subpath, with every curve cut into `steps` lines. A closed one ends where it starts.
    pub fn contours(&self, steps: u16) -> Vec<Vec<Point>> {
        let mut contours: Vec<Vec<Point>> = Vec::new();
        for segment in &self.0 {
            match (*segment, contours.last_mut()) {
                (Segment::Move(to), _) => contours.push(vec![to]),
                (_, None) => {}
                (Segment::Line(to), Some(points)) => points.push(to),
                (Segment::Quad(a, to), Some(points)) => points.extend(curve([points[points.len() - 1], a, to], steps)),
                (Segment::Cubic(a, b, to), Some(points)) => {
                    points.extend(curve([points[points.len() - 1], a, b, to], steps))
                }
                (Segment::Close, Some(points)) => points.push(points[0]),
            }
        }
        contours
    }

    pub fn transformed(&self, transform: &Transform) -> Self {
        let map = |point| transform.apply(point);
        let segments = self.0.iter().map(|segment| match *segment {
            Segment::Move(a) => Segment::Move(map(a)),
            Segment::Line(a) => Segment::Line(map(a)),
            Segment::Quad(a, b) => Segment::Quad(map(a), map(b)),
            Segment::Cubic(a, b, c) => Segment::Cubic(map(a), map(b), map(c)),
            Segment::Close => Segment::Close,
        });
        Self(segments.collect())
    }
}

/// Points along a Bézier curve after its start, by de Casteljau's construction.
fn curve<const N: usize>(controls: [Point; N], steps: u16) -> impl Iterator<Item = Point> {
    (1..=steps).map(move |step| {
        let mut points = controls;
        for index in (1..N).rev().flat_map(|count| 0..count) {
            points[index] = points[index].towards(points[index + 1], f32::from(step) / f32::from(steps));
        }
        points[0]
    })
}

impl From<&RoundedRect> for Path {
    /// Clockwise, starting where the top edge does.
    fn from(shape: &RoundedRect) -> Self {
        /// How far a cubic's control points lie from the corner of a quarter circle's square.
        const FROM_CORNER: f32 = 1.0 - 0.552_284_8;
        let corners = shape.rect.corners();
        let mut segments = vec![Segment::Move(corners[0] + Point::new(shape.radii[0].x, 0.0))];
        for (index, before, after) in
            [(1, (-1., 0.), (0., 1.)), (2, (0., -1.), (-1., 0.)), (3, (1., 0.), (0., -1.)), (0, (0., 1.), (1., 0.))]
        {
            let radius = shape.radii[index];
            let along = |(x, y): (f32, f32), share: f32| {
                corners[index] + Point::new(x * radius.x * share, y * radius.y * share)
            };
            segments.push(Segment::Line(along(before, 1.0)));
            if radius.x > 0.0 {
                segments.push(Segment::Cubic(along(before, FROM_CORNER), along(after, FROM_CORNER), along(after, 1.0)));
            }
        }
        segments.push(Segment::Close);
        Self(segments)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|segment| match segment {
            Segment::Move(a) => write!(f, "M{} {}", a.x, a.y),
            Segment::Line(a) => write!(f, "L{} {}", a.x, a.y),
            Segment::Quad(a, b) => write!(f, "Q{} {} {} {}", a.x, a.y, b.x, b.y),
            Segment::Cubic(a, b, c) => write!(f, "C{} {} {} {} {} {}", a.x, a.y, b.x, b.y, c.x, c.y),
            Segment::Close => write!(f, "Z"),
        })
    }
}

impl From<Path> for String {
    fn from(path: Path) -> Self {
        path.to_string()
    }
}

/// Whether SVG geometry holds a number so large that it would overflow, or cut an arc into millions of curves.
pub fn has_absurd_number(geometry: &str) -> bool {
    let words = geometry.split(|c: char| !matches!(c, '0'..='9' | '.' | 'e' | 'E' | '+'));
    words.filter_map(|word| word.parse::<f64>().ok()).any(|number| number > 1e15)
}

impl TryFrom<String> for Path {
    type Error = svgtypes::Error;

    fn try_from(data: String) -> Result<Self, Self::Error> {
        if has_absurd_number(&data) {
            return Err(svgtypes::Error::InvalidValue);
        }
        let point = |x: f64, y: f64| Point::new(x as f32, y as f32);
        let segments = svgtypes::SimplifyingPathParser::from(data.as_str()).map(|segment| {
            Ok(match segment? {
                SimplePathSegment::MoveTo { x, y } => Segment::Move(point(x, y)),
                SimplePathSegment::LineTo { x, y } => Segment::Line(point(x, y)),
                SimplePathSegment::Quadratic { x1, y1, x, y } => Segment::Quad(point(x1, y1), point(x, y)),
                SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                    Segment::Cubic(point(x1, y1), point(x2, y2), point(x, y))
                }
                SimplePathSegment::ClosePath => Segment::Close,
            })
        });
        segments.collect::<Result<_, _>>().map(Self)
    }
}

/// An area to fill, stroke or clip to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outline {
    Rect(RoundedRect),
    Path {
        path: Path,
        #[serde(default, skip_serializing_if = "is_default")]
        even_odd: bool,
    },
}

impl Outline {
    /// All of `outer`, and a little more, but `hole`.
    pub fn around(hole: &RoundedRect, outer: Rect) -> Self {
        let mut path = Path::polygon(outer.union(&hole.rect).inflate(1.0).corners());
        path.0.extend(Path::from(hole).0);
        Self::Path { path, even_odd: true }
    }

    pub fn bounds(&self) -> Rect {
        match self {
            Self::Rect(shape) => shape.rect,
            Self::Path { path, .. } => path.bounds(),
        }
    }

    pub fn to_path(&self) -> Path {
        match self {
            Self::Rect(shape) => shape.into(),
            Self::Path { path, .. } => path.clone(),
        }
    }

    pub fn is_even_odd(&self) -> bool {
        matches!(self, Self::Path { even_odd: true, .. })
    }
}

impl From<Rect> for Outline {
    fn from(rect: Rect) -> Self {
        Self::Rect(rect.into())
    }
}

impl From<RoundedRect> for Outline {
    fn from(shape: RoundedRect) -> Self {
        Self::Rect(shape)
    }
}

impl From<Path> for Outline {
    fn from(path: Path) -> Self {
        Self::Path { path, even_odd: false }
    }
}
