//! Transforms in three dimensions, and the order in which their planes are drawn.

use keyvis_scene::{Point, Rect, Transform, TransformStep};
use keyvis_style::{Rotation, TransformFunction};

/// By rows, applied to the column (x, y, z, 1). z grows towards the viewer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Matrix([[f32; 4]; 4]);

type Vector = [f32; 3];

/// Comparing every pair of planes is too slow for more than this.
const MOST_COMPARED: usize = 256;

/// The rows and columns that a flat transform has.
const FLAT: [usize; 3] = [0, 1, 3];

impl Matrix {
    pub const IDENTITY: Self = Self::translate([0.0; 3]);

    const fn translate([x, y, z]: Vector) -> Self {
        Self([[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, y], [0.0, 0.0, 1.0, z], [0.0, 0.0, 0.0, 1.0]])
    }

    /// Percentages are of `frame`.
    pub fn of(function: TransformFunction, frame: Rect) -> Self {
        let mut matrix = Self::IDENTITY;
        match function {
            TransformFunction::Rotate(rotation) if !rotation.is_flat() => return Self::rotate(rotation),
            TransformFunction::Matrix3d(cells) => return Self::from_fn(|row, column| cells[column * 4 + row]),
            TransformFunction::Translate(by) => matrix.0[2][3] = by.z,
            TransformFunction::Scale([.., z]) => matrix.0[2][2] = z,
            TransformFunction::Perspective(distance) => matrix.0[3][2] = -1.0 / distance.max(1.0),
            _ => {}
        }
        let flat = TransformStep::product(&[flat_step(function, frame)]);
        for (row, cells) in flat.0.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                matrix.0[FLAT[row]][FLAT[column]] = *cell;
            }
        }
        matrix
    }

    fn from_fn(cell: impl Fn(usize, usize) -> f32) -> Self {
        Self(std::array::from_fn(|row| std::array::from_fn(|column| cell(row, column))))
    }

    /// Rodrigues' formula.
    fn rotate(Rotation { axis, degrees }: Rotation) -> Self {
        let [[cos, ..], [sin, ..], _] = Transform::rotate(degrees).0;
        let [x, y, z] = axis;
        let cross = [[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]];
        Self::from_fn(|row, column| match f32::from(row == column) {
            same if row == 3 || column == 3 => same,
            same => cos * same + sin * cross[row][column] + (1.0 - cos) * axis[row] * axis[column],
        })
    }

    pub fn about(self, origin: Point, z: f32) -> Self {
        if self == Self::IDENTITY {
            return self;
        }
        Self::translate([origin.x, origin.y, z]) * self * Self::translate([-origin.x, -origin.y, -z])
    }

    /// What it does to the plane z = 0, as seen on the screen.
    pub fn flatten(&self) -> Transform {
        Transform(FLAT.map(|row| FLAT.map(|column| self.0[row][column])))
    }

    pub fn shows_back(&self) -> bool {
        let minor = |rows: [usize; 3], columns: [usize; 3]| {
            let [a, b, c] = rows.map(|row| columns.map(|column| self.0[row][column]));
            dot(a, cross(b, c))
        };
        let cofactors = [([1, 2, 3], 1.0), ([0, 2, 3], -1.0), (FLAT, 1.0), ([0, 1, 2], -1.0)];
        let determinant: f32 =
            cofactors.iter().zip(self.0[2]).map(|((columns, sign), cell)| sign * cell * minor(FLAT, *columns)).sum();
        minor(FLAT, FLAT) * determinant < 0.0
    }

    /// Where the corners of `rect` land.
    pub fn plane(&self, rect: Rect) -> Plane {
        Plane(rect.corners().map(|corner| {
            let [x, y, z, w] = self.0.map(|[a, b, _, d]| a * corner.x + b * corner.y + d);
            [x, y, z].map(|coordinate| coordinate / w.max(1e-4))
        }))
    }
}

impl std::ops::Mul for Matrix {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self::from_fn(|row, column| (0..4).map(|k| self.0[row][k] * inner.0[k][column]).sum())
    }
}

/// The part of a function that keeps to the plane. Percentages are of `frame`.
pub(crate) fn flat_step(function: TransformFunction, frame: Rect) -> TransformStep {
    match function {
        TransformFunction::Translate(by) => {
            TransformStep::Translate(by.x.resolve(frame.width), by.y.resolve(frame.height))
        }
        TransformFunction::Rotate(rotation) if rotation.is_flat() => TransformStep::Rotate(rotation.degrees),
        TransformFunction::Scale([x, y, _]) => TransformStep::Scale(x, y),
        TransformFunction::Skew(x, y) => TransformStep::Skew(x, y),
        TransformFunction::Matrix(matrix) => TransformStep::Matrix(matrix),
        TransformFunction::Rotate(_) | TransformFunction::Matrix3d(_) | TransformFunction::Perspective(_) => {
            TransformStep::Translate(0.0, 0.0)
        }
    }
}

fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The four corners of a box, after perspective.
#[derive(Debug, Clone, Copy)]
pub(super) struct Plane([Vector; 4]);

impl Plane {
    fn depth(&self) -> f32 {
        self.0.iter().map(|corner| corner[2]).sum()
    }

    fn area(&self) -> Rect {
        Rect::around(self.0.map(|[x, y, _]| Point::new(x, y)))
    }

    /// Whether `other` has corners on the viewer's side of this plane, and on the far side.
    fn sides_of(&self, other: &Self) -> (bool, bool) {
        const TOUCHING: f32 = 0.05;
        let from_first = |corner: Vector| std::array::from_fn(|axis| corner[axis] - self.0[0][axis]);
        let normal = cross(from_first(self.0[1]), from_first(self.0[3]));
        let towards_viewer = normal[2].signum() / dot(normal, normal).sqrt();
        let heights = other.0.map(|corner| dot(normal, from_first(corner)) * towards_viewer);
        (heights.iter().any(|height| *height > TOUCHING), heights.iter().any(|height| *height < -TOUCHING))
    }

    /// Whether all of `other` is on the viewer's side of this plane, if it is all on one side.
    fn is_behind(&self, other: &Self) -> Option<bool> {
        let (above, below) = self.sides_of(other);
        (above != below).then_some(above)
    }

    /// Whether two of `planes` pass through each other, so that no order is right.
    pub fn any_cross(planes: &[Self]) -> bool {
        let cross =
            |a: &Self, b: &Self| a.area().overlaps(&b.area()) && [a.sides_of(b), b.sides_of(a)] == [(true, true); 2];
        planes.len() <= MOST_COMPARED && planes.iter().any(|a| planes.iter().any(|b| cross(a, b)))
    }

    /// The indices of `planes` from back to front. Those that lie in one plane keep their order.
    pub fn sort(planes: &[Self]) -> Vec<usize> {
        let mut order = Vec::new();
        if planes.len() > MOST_COMPARED {
            order.extend(0..planes.len());
            order.sort_by(|&a, &b| planes[a].depth().total_cmp(&planes[b].depth()));
            return order;
        }
        let mut seen = vec![false; planes.len()];
        (0..planes.len()).for_each(|index| Self::push_after_those_behind(planes, index, &mut seen, &mut order));
        order
    }

    fn push_after_those_behind(planes: &[Self], index: usize, seen: &mut [bool], order: &mut Vec<usize>) {
        if std::mem::replace(&mut seen[index], true) {
            return;
        }
        let front = &planes[index];
        for (other, back) in planes.iter().enumerate().filter(|(_, back)| back.area().overlaps(&front.area())) {
            let behind = back.is_behind(front).or_else(|| front.is_behind(back).map(|behind| !behind));
            if behind.unwrap_or(other < index) {
                Self::push_after_those_behind(planes, other, seen, order);
            }
        }
        order.push(index);
    }
}
