//! Text, kept as characters and as the glyphs that layout chose for them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DropShadow, FontIndex, Paint, Point, Stroke, Transform, is_default};

/// Text of one element in one paint. Underlines and their kin are shapes beside it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Text {
    /// Line by line, and from left to right within a line.
    pub runs: Vec<GlyphRun>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fill: Option<Paint>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stroke: Option<Box<Stroke>>,
    /// Back to front. They are cast by the glyphs and their stroke, however transparent the paint. As in Chromium, a
    /// stroke that is under the fill lies under the shadows too, and casts none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shadows: Vec<DropShadow>,
    /// How the lines were aligned, for editors that lay the text out again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub align: TextAlign,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TextAlign {
    #[default]
    Left,
    Center,
    Right,
    Justify,
}

/// A stretch of one line in one font and one direction.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GlyphRun {
    /// The characters as shown, after `text-transform`, in reading order.
    pub text: String,
    pub font: FontIndex,
    pub size: f32,
    /// The left end of the baseline; the top of the centre line in vertical text. A still drawn without rotation
    /// rounds a baseline to a whole device pixel, as browsers do.
    pub origin: Point,
    /// How far the run reaches from `origin`, spacing included.
    pub advance: f32,
    /// From left to right, or from top to bottom.
    pub glyphs: Vec<Glyph>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub direction: TextDirection,
    /// Already part of the glyphs' places.
    #[serde(default, skip_serializing_if = "is_default")]
    pub letter_spacing: f32,
    /// OpenType features that the style switched on or off, such as `("tnum", 1)`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub features: Vec<(String, u32)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TextDirection {
    #[default]
    LeftToRight,
    RightToLeft,
    Vertical,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Glyph {
    pub id: u32,
    /// The glyph's own origin, from the run's.
    pub x: f32,
    pub y: f32,
    /// Where its characters start in the run's text, in bytes.
    pub cluster: u32,
    /// Clockwise about its own origin: text on a path, and sideways letters in vertical text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotate: f32,
}

impl GlyphRun {
    /// From a glyph's own coordinates (pixels, y downwards) to the text's.
    pub fn place(&self, glyph: &Glyph) -> Transform {
        let moved = Transform::translate(self.origin.x + glyph.x, self.origin.y + glyph.y);
        if glyph.rotate == 0.0 { moved } else { moved * Transform::rotate(glyph.rotate) }
    }
}
