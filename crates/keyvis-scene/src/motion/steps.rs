//! Lists of transform functions, mixed as CSS Transforms 1 says.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Transform, lerp};

/// One flat CSS transform function.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TransformStep {
    Translate(f32, f32),
    Rotate(f32),
    Scale(f32, f32),
    Skew(f32, f32),
    Matrix([f32; 6]),
}

impl TransformStep {
    pub fn product(steps: &[Self]) -> Transform {
        steps.iter().fold(Transform::IDENTITY, |product, step| {
            product
                * match *step {
                    Self::Translate(x, y) => Transform::translate(x, y),
                    Self::Rotate(degrees) => Transform::rotate(degrees),
                    Self::Scale(x, y) => Transform::scale(x, y),
                    Self::Skew(x, y) => Transform::skew(x, y),
                    Self::Matrix(matrix) => Transform::affine(matrix),
                }
        })
    }

    /// Pair by pair while the kinds agree, and the rest as one matrix.
    pub fn mix_lists(from: &[Self], to: &[Self], progress: f32) -> Vec<Self> {
        let mix = |a: f32, b: f32| lerp(a, b, progress);
        let mut mixed = Vec::new();
        for index in 0..from.len().max(to.len()) {
            let a = from.get(index).copied().unwrap_or_else(|| to[index].neutral());
            let b = to.get(index).copied().unwrap_or_else(|| a.neutral());
            match (a, b) {
                (Self::Translate(x0, y0), Self::Translate(x1, y1)) => {
                    mixed.push(Self::Translate(mix(x0, x1), mix(y0, y1)))
                }
                (Self::Rotate(a), Self::Rotate(b)) => mixed.push(Self::Rotate(mix(a, b))),
                (Self::Scale(x0, y0), Self::Scale(x1, y1)) => mixed.push(Self::Scale(mix(x0, x1), mix(y0, y1))),
                (Self::Skew(x0, y0), Self::Skew(x1, y1)) => mixed.push(Self::Skew(mix(x0, x1), mix(y0, y1))),
                _ => {
                    let [start, mut end] =
                        [from, to].map(|steps| Self::decompose(Self::product(steps.get(index..).unwrap_or(&[]))));
                    if let (Self::Rotate(a), Self::Rotate(b)) = (start[1], &mut end[1]) {
                        *b -= 360.0 * ((*b - a) / 360.0).round();
                    }
                    mixed.extend(Self::mix_lists(&start, &end, progress));
                    break;
                }
            }
        }
        mixed
    }

    /// A translation, a rotation, a skew and a scale whose product is the affine part of `transform`.
    pub fn decompose(transform: Transform) -> [Self; 4] {
        let [[a, c, e], [b, d, f], _] = transform.0;
        let determinant = a * d - b * c;
        let width = libm::hypotf(a, b) * if determinant < 0.0 && a < d { -1.0 } else { 1.0 };
        if determinant == 0.0 {
            return [
                Self::Translate(e, f),
                Self::Rotate(0.0),
                Self::Skew(0.0, 0.0),
                Self::Scale(width, libm::hypotf(c, d)),
            ];
        }
        let turn = libm::atan2f(b / width, a / width).to_degrees();
        let skew = libm::atanf((a * c + b * d) / determinant).to_degrees();
        [Self::Translate(e, f), Self::Rotate(turn), Self::Skew(skew, 0.0), Self::Scale(width, determinant / width)]
    }

    fn neutral(self) -> Self {
        match self {
            Self::Rotate(_) => Self::Rotate(0.0),
            Self::Scale(..) => Self::Scale(1.0, 1.0),
            Self::Skew(..) => Self::Skew(0.0, 0.0),
            Self::Translate(..) | Self::Matrix(_) => Self::Translate(0.0, 0.0),
        }
    }
}
