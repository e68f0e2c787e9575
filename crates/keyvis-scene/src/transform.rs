//! Flat transforms, with perspective.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Point, Rect};

/// A 3x3 matrix by rows, applied to the column (x, y, 1). The last row is (0, 0, 1) unless there is perspective.
///
/// `outer * inner` applies `inner` first, as `transform: outer inner` does in CSS.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Transform(pub [[f32; 3]; 3]);

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    pub const IDENTITY: Self = Self::affine([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);

    /// From the six numbers of CSS and SVG `matrix()`.
    pub const fn affine([a, b, c, d, e, f]: [f32; 6]) -> Self {
        Self([[a, c, e], [b, d, f], [0.0, 0.0, 1.0]])
    }

    pub const fn translate(x: f32, y: f32) -> Self {
        Self::affine([1.0, 0.0, 0.0, 1.0, x, y])
    }

    pub const fn scale(x: f32, y: f32) -> Self {
        Self::affine([x, 0.0, 0.0, y, 0.0, 0.0])
    }

    /// Clockwise. Quarter turns are exact, so they keep pixels aligned.
    pub fn rotate(degrees: f32) -> Self {
        let (sin, cos) = libm::sincos(f64::from(degrees).to_radians());
        let [sin, cos] = [sin, cos].map(|v| if degrees % 90.0 == 0.0 { v.round() as f32 } else { v as f32 });
        Self::affine([cos, sin, -sin, cos, 0.0, 0.0])
    }

    pub fn skew(x_degrees: f32, y_degrees: f32) -> Self {
        Self::affine([1.0, libm::tanf(y_degrees.to_radians()), libm::tanf(x_degrees.to_radians()), 1.0, 0.0, 0.0])
    }

    /// The same transform, with `origin` in place of (0, 0).
    pub fn about(self, origin: Point) -> Self {
        if self.is_identity() {
            return self;
        }
        Self::translate(origin.x, origin.y) * self * Self::translate(-origin.x, -origin.y)
    }

    pub fn is_identity(&self) -> bool {
        *self == Self::IDENTITY
    }

    /// The six numbers of `matrix()`, unless there is perspective.
    pub fn as_affine(&self) -> Option<[f32; 6]> {
        let [[a, c, e], [b, d, f], [p, q, w]] = self.0;
        (p == 0.0 && q == 0.0 && w > 0.0).then(|| [a, b, c, d, e, f].map(|v| v / w))
    }

    /// A point behind the viewer lands very far away, on its own side.
    pub fn apply(&self, point: Point) -> Point {
        let [x, y, w] = self.0.map(|[a, b, c]| a * point.x + b * point.y + c);
        let w = w.max(1e-4);
        Point::new(x / w, y / w)
    }

    /// The box around the transformed corners.
    pub fn apply_rect(&self, rect: &Rect) -> Rect {
        if self.is_identity() { *rect } else { Rect::around(rect.corners().map(|corner| self.apply(corner))) }
    }

    pub fn invert(&self) -> Option<Self> {
        let m = self.0.map(|row| row.map(f64::from));
        let cofactor = |row: usize, column: usize| {
            let (r1, r2, c1, c2) = ((row + 1) % 3, (row + 2) % 3, (column + 1) % 3, (column + 2) % 3);
            m[r1][c1] * m[r2][c2] - m[r1][c2] * m[r2][c1]
        };
        let determinant: f64 = (0..3).map(|column| m[0][column] * cofactor(0, column)).sum();
        let inverse =
            || std::array::from_fn(|row| std::array::from_fn(|column| (cofactor(column, row) / determinant) as f32));
        (determinant.abs() > 1e-12).then(|| Self(inverse()))
    }
}

impl std::ops::Mul for Transform {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        let cell = |row: [f32; 3], column: usize| (0..3).map(|k| row[k] * inner.0[k][column]).sum();
        Self(self.0.map(|row| std::array::from_fn(|column| cell(row, column))))
    }
}
