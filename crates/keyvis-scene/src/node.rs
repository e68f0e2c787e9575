//! The tree of what is drawn.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    AssetIndex, BlendMode, Color, ElementIndex, Filter, Outline, Paint, Point, Rect, RoundedRect, Stroke, Text,
    Transform, is_default,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Node {
    Group(Box<Group>),
    Shape(Shape),
    Shadow(BoxShadow),
    Text(Text),
    Image(Image),
}

impl From<Group> for Node {
    fn from(group: Group) -> Self {
        Self::Group(Box::new(group))
    }
}

/// Children drawn as one. Read `transform`, `opacity` and `filters` through [`crate::Scene::pose`], which adds motion.
///
/// In the group's own coordinates the backdrop is drawn, then the children; the result is filtered, clipped, masked
/// and faded; then it is transformed and blended into the parent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Group {
    /// The element that this draws. Where paint order interleaves it with others, an element has several groups, side
    /// by side and never nested; each follows its motion.
    #[serde(skip_serializing_if = "is_default")]
    pub element: Option<ElementIndex>,
    #[serde(skip_serializing_if = "is_default")]
    pub transform: Transform,
    #[serde(skip_serializing_if = "is_opaque")]
    pub opacity: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub blend: BlendMode,
    /// Blend modes and backdrops among the descendants see only what this group has drawn. Otherwise they see through
    /// it to the nearest isolated ancestor, even while a preset fades or moves it.
    #[serde(skip_serializing_if = "is_default")]
    pub isolate: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub filters: Vec<Filter>,
    #[serde(skip_serializing_if = "is_default")]
    pub backdrop: Option<Backdrop>,
    #[serde(skip_serializing_if = "is_default")]
    pub clip: Option<Outline>,
    /// Bottom layer first; empty for no mask.
    #[serde(skip_serializing_if = "is_default")]
    pub mask: Vec<MaskLayer>,
    pub children: Vec<Node>,
}

fn is_opaque(opacity: &f32) -> bool {
    *opacity == 1.0
}

impl Default for Group {
    fn default() -> Self {
        Self {
            element: None,
            transform: Transform::IDENTITY,
            opacity: 1.0,
            blend: BlendMode::Normal,
            isolate: false,
            filters: Vec::new(),
            backdrop: None,
            clip: None,
            mask: Vec::new(),
            children: Vec::new(),
        }
    }
}

impl Group {
    pub fn of(children: Vec<Node>) -> Self {
        Self { children, ..Self::default() }
    }

    pub fn clipped(clip: impl Into<Outline>, children: Vec<Node>) -> Self {
        Self { clip: Some(clip.into()), children, ..Self::default() }
    }
}

/// What lies behind `area`, filtered and drawn again. As in Chromium, a blur reads only the pixels inside the area's
/// bounding box, mirrored at its edges.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Backdrop {
    pub area: RoundedRect,
    pub filters: Vec<Filter>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MaskLayer {
    pub content: Vec<Node>,
    /// Coverage is luminance times alpha, not alpha alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub luminance: bool,
    /// How this layer joins those below it; ignored for the bottom one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub composite: MaskComposite,
}

/// As `mask-composite`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MaskComposite {
    #[default]
    Add,
    Subtract,
    Intersect,
    Exclude,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shape {
    pub outline: Outline,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fill: Option<Paint>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stroke: Option<Box<Stroke>>,
}

impl Shape {
    pub fn filled(outline: impl Into<Outline>, paint: impl Into<Paint>) -> Self {
        Self { outline: outline.into(), fill: Some(paint.into()), stroke: None }
    }

    pub fn stroked(outline: impl Into<Outline>, stroke: Stroke) -> Self {
        Self { outline: outline.into(), fill: None, stroke: Some(Box::new(stroke)) }
    }
}

/// A CSS box shadow: drawn only outside `frame`, or only inside it if `inset`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BoxShadow {
    pub frame: RoundedRect,
    pub offset: Point,
    /// The Gaussian's standard deviation: half of the CSS blur radius.
    pub sigma: f32,
    pub spread: f32,
    pub color: Color,
    #[serde(default, skip_serializing_if = "is_default")]
    pub inset: bool,
}

impl BoxShadow {
    /// The shape that is blurred: the shadow itself, or the hole in an inset one.
    pub fn caster(&self) -> RoundedRect {
        self.frame.spread(if self.inset { -self.spread } else { self.spread }).translate(self.offset)
    }
}

/// A PNG, JPEG, WebP or GIF, turned upright by its EXIF orientation and stretched over `rect`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Image {
    pub asset: AssetIndex,
    pub rect: Rect,
    /// Enlarged as squares, without smoothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pixelated: bool,
}
