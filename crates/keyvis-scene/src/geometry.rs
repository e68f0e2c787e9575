//! Points and boxes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::is_default;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The point at `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f32) -> Self {
        Self::new(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)
    }

    pub fn distance(self, other: Self) -> f32 {
        libm::hypotf(other.x - self.x, other.y - self.y)
    }
}

impl std::ops::Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl std::ops::Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// A size in whole pixels, written `1920x1080` by people.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 1920, height: 1080 }
    }
}

impl Size {
    pub fn rect(self) -> Rect {
        Rect::new(0.0, 0.0, self.width as f32, self.height as f32)
    }
}

impl std::str::FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |side: &str| side.trim().parse().ok().filter(|&pixels| pixels > 0);
        text.replace("px", "")
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }))
            .ok_or_else(|| format!("`{text}` is not a size; write it as WIDTHxHEIGHT, such as 1920x1080"))
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// One value for each side of a box.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sides<T = f32> {
    pub top: T,
    pub right: T,
    pub bottom: T,
    pub left: T,
}

impl<T> Sides<T> {
    pub fn all(value: T) -> Self
    where
        T: Clone,
    {
        Self { top: value.clone(), right: value.clone(), bottom: value.clone(), left: value }
    }

    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Sides<U> {
        let [top, right, bottom, left] = self.clockwise().map(&mut convert);
        Sides { top, right, bottom, left }
    }

    /// Top, right, bottom, left.
    pub fn clockwise(&self) -> [&T; 4] {
        [&self.top, &self.right, &self.bottom, &self.left]
    }
}

impl Sides {
    pub fn horizontal(&self) -> f32 {
        self.left + self.right
    }

    pub fn vertical(&self) -> f32 {
        self.top + self.bottom
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    /// Stands for "everywhere", while staying exact in `f32`.
    pub const UNBOUNDED: Self = Self::new(-1e6, -1e6, 2e6, 2e6);

    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// Crossed edges give an empty box.
    pub fn from_edges(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self::new(left, top, (right - left).max(0.0), (bottom - top).max(0.0))
    }

    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = points.into_iter();
        let Some(first) = points.next() else { return Self::default() };
        let (min, max) = points.fold((first, first), |(min, max), p| {
            (Point::new(min.x.min(p.x), min.y.min(p.y)), Point::new(max.x.max(p.x), max.y.max(p.y)))
        });
        Self::from_edges(min.x, min.y, max.x, max.y)
    }

    pub fn origin(&self) -> Point {
        Point::new(self.x, self.y)
    }

    pub fn right(&self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(&self) -> f32 {
        self.y + self.height
    }

    pub fn center(&self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// Clockwise from the top left.
    pub fn corners(&self) -> [Point; 4] {
        let (right, bottom) = (self.right(), self.bottom());
        [self.origin(), Point::new(right, self.y), Point::new(right, bottom), Point::new(self.x, bottom)]
    }

    pub fn is_empty(&self) -> bool {
        !(self.width > 0.0 && self.height > 0.0)
    }

    pub fn contains(&self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    pub fn translate(&self, by: Point) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y, ..*self }
    }

    pub fn inflate(&self, by: f32) -> Self {
        self.inset(Sides::all(-by))
    }

    pub fn inset(&self, by: Sides) -> Self {
        Self::from_edges(self.x + by.left, self.y + by.top, self.right() - by.right, self.bottom() - by.bottom)
    }

    /// An empty box adds nothing.
    pub fn union(&self, other: &Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (_, true) => *self,
            (true, _) => *other,
            _ => Self::around(self.corners().into_iter().chain(other.corners())),
        }
    }

    pub fn intersect(&self, other: &Self) -> Self {
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        Self::from_edges(self.x.max(other.x), self.y.max(other.y), right, bottom)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.intersect(other).is_empty()
    }
}

/// A box with elliptical corners; a circle and an ellipse are ones too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoundedRect {
    pub rect: Rect,
    /// Clockwise from the top left. Neighbours never overlap.
    #[serde(default, skip_serializing_if = "is_default")]
    pub radii: [Point; 4],
}

impl From<Rect> for RoundedRect {
    fn from(rect: Rect) -> Self {
        Self { rect, radii: Default::default() }
    }
}

impl RoundedRect {
    /// Shrinks radii that would overlap, all by one factor (CSS Backgrounds 3, "overlapping curves").
    pub fn new(rect: Rect, radii: [Point; 4]) -> Self {
        let radii = radii.map(|r| if r.x > 0.0 && r.y > 0.0 { r } else { Point::default() });
        let [a, b, c, d] = radii;
        let needs =
            [(rect.width, a.x + b.x), (rect.width, d.x + c.x), (rect.height, a.y + d.y), (rect.height, b.y + c.y)];
        let factor =
            needs.iter().filter(|(room, need)| need > room).map(|(room, need)| room / need).fold(1.0, f32::min);
        Self { rect, radii: radii.map(|r| Point::new(r.x * factor, r.y * factor)) }
    }

    pub fn ellipse(rect: Rect) -> Self {
        Self::new(rect, [Point::new(rect.width / 2.0, rect.height / 2.0); 4])
    }

    pub fn is_square_cornered(&self) -> bool {
        is_default(&self.radii)
    }

    pub fn translate(&self, by: Point) -> Self {
        Self { rect: self.rect.translate(by), ..*self }
    }

    /// The inner edge of a border of these widths.
    pub fn inset(&self, by: Sides) -> Self {
        let cuts = [(by.left, by.top), (by.right, by.top), (by.right, by.bottom), (by.left, by.bottom)];
        let radii = std::array::from_fn(|corner| match self.radii[corner] {
            round if round.x > 0.0 => round - Point::new(cuts[corner].0, cuts[corner].1),
            square => square,
        });
        Self::new(self.rect.inset(by), radii)
    }

    /// Grown as by a shadow's spread, which keeps small corners sharp (CSS Backgrounds 3, "shadow shape").
    pub fn spread(&self, by: f32) -> Self {
        let grow = |radius: f32| match radius / by - 1.0 {
            shortfall if by > 0.0 && shortfall < 0.0 => radius + by * (1.0 + shortfall * shortfall * shortfall),
            _ => radius + by,
        };
        Self::new(self.rect.inflate(by), self.radii.map(|r| Point::new(grow(r.x), grow(r.y))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pill_keeps_round_ends() {
        let pill = RoundedRect::new(Rect::new(0.0, 0.0, 200.0, 40.0), [Point::new(100.0, 100.0); 4]);
        assert_eq!(pill.radii, [Point::new(20.0, 20.0); 4]);
        assert_eq!(pill.inset(Sides::all(4.0)).radii, [Point::new(16.0, 16.0); 4]);
    }

    #[test]
    fn spread_keeps_square_corners_square() {
        assert!(RoundedRect::from(Rect::new(0.0, 0.0, 10.0, 10.0)).spread(8.0).is_square_cornered());
    }

    #[test]
    fn sizes_read_as_people_type_them() {
        for text in ["1200x630", "1200 X 630", "1200×630", "1200px x 630px"] {
            assert_eq!(text.parse(), Ok(Size { width: 1200, height: 630 }));
        }
        assert!("0x10".parse::<Size>().unwrap_err().contains("WIDTHxHEIGHT"));
    }
}
