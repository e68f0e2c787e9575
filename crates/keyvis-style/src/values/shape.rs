//! Shapes, which clip, lead motion and push text aside.

use keyvis_scene::{Outline, Path, Point, Rect, RoundedRect, Sides, Transform};

use super::{BoxArea, FillRule, Length, List, Name, Pair};

/// Also the value of `offset-path` and `shape-outside`.
#[derive(Debug, Clone, PartialEq)]
pub enum ClipPath {
    None,
    /// An SVG element of the page by its id, without the `#`.
    Reference(Name),
    /// Without a shape, the box itself with its rounded corners.
    Shape(Option<std::sync::Arc<BasicShape>>, BoxArea),
}

#[derive(Debug, Clone, PartialEq)]
pub enum BasicShape {
    /// Also `rect()` and `xywh()`. The radii run clockwise from the top left.
    Inset(Box<Sides<Length>>, Box<[Pair; 4]>),
    Circle(ShapeRadius, Pair),
    Ellipse(ShapeRadius, ShapeRadius, Pair),
    Polygon(FillRule, List<Pair>),
    /// SVG path data.
    Path(FillRule, Name),
    /// `shape()`.
    Commands(FillRule, List<PathPart>),
}

/// A piece of SVG path data, whose lengths wait for a box.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PathPart {
    Command(char),
    Across(Length),
    Down(Length),
    Number(f32),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ShapeRadius {
    Length(Length),
    ClosestSide,
    FarthestSide,
}

impl BasicShape {
    /// The shape laid out in `frame`.
    pub fn outline(&self, frame: Rect) -> Outline {
        let Rect { width, height, .. } = frame;
        let point = |position: &Pair| frame.origin() + position.resolve(width, height);
        let ellipse = |center: Point, x: f32, y: f32| {
            RoundedRect::ellipse(Rect::new(center.x - x, center.y - y, 2.0 * x, 2.0 * y))
        };
        let radii = |radius: &ShapeRadius, center: Point, bases: [f32; 2]| match radius {
            ShapeRadius::Length(length) => bases.map(|basis| length.resolve(basis)),
            ShapeRadius::ClosestSide => side_distances(center, frame, f32::min),
            ShapeRadius::FarthestSide => side_distances(center, frame, f32::max),
        };
        let from_data = |data: String, rule: &FillRule| match Path::try_from(data) {
            Ok(path) => {
                let path = path.transformed(&Transform::translate(frame.x, frame.y));
                Outline::Path { path, even_odd: *rule == FillRule::EvenOdd }
            }
            Err(_) => Rect::UNBOUNDED.into(),
        };
        match self {
            Self::Inset(by, corners) => {
                let (top, bottom) = (by.top.resolve(height), by.bottom.resolve(height));
                let rect =
                    frame.inset(Sides { top, right: by.right.resolve(width), bottom, left: by.left.resolve(width) });
                RoundedRect::new(rect, corners.map(|corner| corner.resolve(width, height))).into()
            }
            Self::Circle(radius, center) => {
                let [x, y] = radii(radius, point(center), [libm::hypotf(width, height) / std::f32::consts::SQRT_2; 2]);
                let radius = if *radius == ShapeRadius::FarthestSide { x.max(y) } else { x.min(y) };
                ellipse(point(center), radius, radius).into()
            }
            Self::Ellipse(across, down, center) => {
                let [[x, _], [_, y]] = [across, down].map(|radius| radii(radius, point(center), [width, height]));
                ellipse(point(center), x, y).into()
            }
            Self::Polygon(rule, points) => {
                Outline::Path { path: Path::polygon(points.iter().map(point)), even_odd: *rule == FillRule::EvenOdd }
            }
            Self::Path(rule, data) => from_data(data.to_string(), rule),
            Self::Commands(rule, parts) => {
                let written = |part: &PathPart| match part {
                    PathPart::Command(letter) => format!("{letter} "),
                    PathPart::Across(length) => format!("{} ", length.resolve(width)),
                    PathPart::Down(length) => format!("{} ", length.resolve(height)),
                    PathPart::Number(number) => format!("{number} "),
                };
                from_data(parts.iter().map(written).collect(), rule)
            }
        }
    }
}

/// How far the chosen vertical and horizontal sides are from `center`.
pub fn side_distances(center: Point, area: Rect, pick: fn(f32, f32) -> f32) -> [f32; 2] {
    [
        pick((center.x - area.x).abs(), (area.right() - center.x).abs()),
        pick((center.y - area.y).abs(), (area.bottom() - center.y).abs()),
    ]
}
