//! What fills and strokes are made of.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Color, Node, Point, Rect, Rgba, Transform, is_default};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Paint {
    Solid(Color),
    Gradient(Box<Gradient>),
    Pattern(Box<Pattern>),
}

impl From<Rgba> for Paint {
    fn from(rgba: Rgba) -> Self {
        Self::Solid(rgba.into())
    }
}

/// Colours are mixed between stops in premultiplied sRGB; other colour spaces arrive as extra stops.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gradient {
    pub shape: GradientShape,
    /// At least one, with offsets from 0 to 1 that never fall. Equal offsets make a hard edge.
    pub stops: Vec<Stop>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub extend: Extend,
    /// From the gradient's coordinates to those of what it paints; makes a circle an ellipse.
    #[serde(default, skip_serializing_if = "is_default")]
    pub transform: Transform,
}

/// Where offsets 0 and 1 lie.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GradientShape {
    Linear {
        start: Point,
        end: Point,
    },
    /// From one circle to another. The centres differ only for an SVG gradient with a focal point.
    Radial {
        start: Point,
        start_radius: f32,
        end: Point,
        end_radius: f32,
    },
    /// A point's angle is measured clockwise from `from` (0 is straight up), in 0..360.
    /// Offsets 0 and 1 lie at `start` and `end` of that angle.
    Conic {
        center: Point,
        from: f32,
        start: f32,
        end: f32,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stop {
    pub offset: f32,
    pub color: Color,
}

/// What a gradient does beyond its ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Extend {
    #[default]
    Pad,
    Repeat,
    Reflect,
}

/// A tile repeated without end in both directions. The painted outline limits it to a row, a column or one copy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pattern {
    /// One copy. `content` is in the same coordinates, and clipped to it.
    pub tile: Rect,
    pub content: Vec<Node>,
    /// From the pattern's coordinates to those of what it paints.
    #[serde(default, skip_serializing_if = "is_default")]
    pub transform: Transform,
}

/// A line centred on an outline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stroke {
    pub paint: Paint,
    pub width: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cap: LineCap,
    #[serde(default, skip_serializing_if = "is_default")]
    pub join: LineJoin,
    pub miter_limit: f32,
    /// Lengths on and off, in turn; empty for a solid line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dashes: Vec<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dash_offset: f32,
    /// Drawn before the fill, as by `paint-order: stroke`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub under_fill: bool,
}

impl Stroke {
    pub fn new(paint: Paint, width: f32) -> Self {
        let (cap, join) = Default::default();
        Self { paint, width, cap, join, miter_limit: 4.0, dashes: Vec::new(), dash_offset: 0.0, under_fill: false }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LineCap {
    #[default]
    Butt,
    Round,
    Square,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LineJoin {
    #[default]
    Miter,
    Round,
    Bevel,
}

/// Stored under its CSS name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BlendMode {
    #[default]
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    PlusLighter,
}
