//! Shadows, filters, reflections and transforms.

use keyvis_scene::{Filter, Point, Rgba};

use super::{CssImage, Length, Name, ReflectionSide};

/// A box shadow or a text shadow.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Shadow {
    pub offset: Point,
    /// The blur radius: twice the Gaussian's standard deviation.
    pub blur: f32,
    pub spread: f32,
    pub color: Rgba,
    pub inset: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum CssFilter {
    Function(Filter),
    /// An SVG `<filter>` of the page by its id, without the `#`.
    Reference(Name),
}

/// `-webkit-box-reflect`.
#[derive(Debug, Clone, PartialEq)]
pub struct Reflection {
    pub side: ReflectionSide,
    pub gap: Length,
    /// Laid on the copy before it is mirrored.
    pub mask: CssImage,
}

/// `offset-rotate`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OffsetRotation {
    pub follows_path: bool,
    pub degrees: f32,
}

/// `translate`, or a `translate…()` function.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Translation {
    pub x: Length,
    pub y: Length,
    pub z: f32,
}

/// `rotate`, or a `rotate…()` function.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rotation {
    /// Of length 1; `[0, 0, 1]` for a flat rotation.
    pub axis: [f32; 3],
    pub degrees: f32,
}

impl Rotation {
    pub(crate) const FLAT_AXIS: [f32; 3] = [0.0, 0.0, 1.0];

    pub fn is_flat(&self) -> bool {
        self.axis == Self::FLAT_AXIS
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TransformFunction {
    Translate(Translation),
    Rotate(Rotation),
    Scale([f32; 3]),
    /// Degrees.
    Skew(f32, f32),
    Matrix([f32; 6]),
    /// In the order of `matrix3d()`: by columns.
    Matrix3d([f32; 16]),
    /// Infinite for `perspective(none)`.
    Perspective(f32),
}

impl TransformFunction {
    /// Whether it keeps to the plane.
    pub fn is_flat(&self) -> bool {
        match self {
            Self::Translate(by) => by.z == 0.0,
            Self::Rotate(rotation) => rotation.is_flat(),
            Self::Scale(factors) => factors[2] == 1.0,
            Self::Skew(..) | Self::Matrix(_) => true,
            Self::Matrix3d(_) | Self::Perspective(_) => false,
        }
    }
}

/// What `contain` shuts in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Containment {
    pub layout: bool,
    pub paint: bool,
    pub inline_size: bool,
    pub block_size: bool,
}

/// What `will-change` changes at once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct WillChange {
    pub stacking_context: bool,
    /// It holds its absolute and fixed descendants, as a transform does.
    pub containing_block: bool,
}
