//! Colours, and the tones that give them meaning.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::lerp;

/// An sRGB colour with straight alpha. Displayed and stored as `#rrggbb` or `#rrggbbaa`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct Rgba {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: u8,
}

impl Rgba {
    pub const TRANSPARENT: Self = Self::new(0, 0, 0, 0);
    pub const BLACK: Self = Self::new(0, 0, 0, 255);
    pub const WHITE: Self = Self::new(255, 255, 255, 255);

    pub const fn new(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// From channels between 0 and 1; others are clamped.
    pub fn from_unit(channels: [f32; 4]) -> Self {
        let [r, g, b, a] = channels.map(|v| (v * 255.0).round() as u8);
        Self { r, g, b, a }
    }

    pub fn to_unit(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a].map(|v| f32::from(v) / 255.0)
    }

    pub fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    pub fn fade(self, opacity: f32) -> Self {
        self.with_alpha((f32::from(self.a) * opacity).round() as u8)
    }

    /// Mixes premultiplied channels, as CSS does.
    pub fn mix(self, other: Self, progress: f32) -> Self {
        let (from, to) = (self.to_unit(), other.to_unit());
        let alpha = lerp(from[3], to[3], progress);
        let channel = |i: usize| lerp(from[i] * from[3], to[i] * to[3], progress) / alpha.max(1e-6);
        Self::from_unit([channel(0), channel(1), channel(2), alpha])
    }

    /// Red, green and blue in linear light.
    pub fn to_linear(self) -> [f32; 3] {
        let [r, g, b, _] = self.to_unit();
        [r, g, b].map(|v| if v <= 0.04045 { v / 12.92 } else { libm::powf((v + 0.055) / 1.055, 2.4) })
    }

    fn from_linear(linear: [f32; 3], alpha: f32) -> Self {
        let encode = |v: f32| if v <= 0.003_130_8 { v * 12.92 } else { 1.055 * libm::powf(v, 1.0 / 2.4) - 0.055 };
        let [r, g, b] = linear.map(encode);
        Self::from_unit([r, g, b, alpha])
    }

    /// Lightness from 0 to 1, and the two colour axes of Oklab.
    pub fn to_oklab(self) -> [f32; 3] {
        const CONES: [[f32; 3]; 3] = [
            [0.412_221_46, 0.536_332_55, 0.051_445_995],
            [0.211_903_5, 0.680_699_5, 0.107_396_96],
            [0.088_302_46, 0.281_718_85, 0.629_978_7],
        ];
        const LAB: [[f32; 3]; 3] = [
            [0.210_454_26, 0.793_617_8, -0.004_072_047],
            [1.977_998_5, -2.428_592_2, 0.450_593_7],
            [0.025_904_037, 0.782_771_77, -0.808_675_77],
        ];
        multiply(LAB, multiply(CONES, self.to_linear()).map(libm::cbrtf))
    }

    /// Channels outside sRGB are clipped.
    pub fn from_oklab(lab: [f32; 3], alpha: f32) -> Self {
        const CONES: [[f32; 3]; 3] = [
            [1.0, 0.396_337_78, 0.215_803_76],
            [1.0, -0.105_561_346, -0.063_854_17],
            [1.0, -0.089_484_18, -1.291_485_5],
        ];
        const LINEAR: [[f32; 3]; 3] = [
            [4.076_741_7, -3.307_711_6, 0.230_969_94],
            [-1.268_438, 2.609_757_4, -0.341_319_38],
            [-0.004_196_086_3, -0.703_418_6, 1.707_614_7],
        ];
        Self::from_linear(multiply(LINEAR, multiply(CONES, lab).map(|v| v * v * v)), alpha)
    }

    /// WCAG 2 relative luminance.
    pub fn luminance(self) -> f32 {
        let [r, g, b] = self.to_linear();
        0.2126 * r + 0.7152 * g + 0.0722 * b
    }

    /// WCAG 2 contrast ratio, from 1 to 21. Alpha is ignored.
    pub fn contrast(self, other: Self) -> f32 {
        let (a, b) = (self.luminance() + 0.05, other.luminance() + 0.05);
        a.max(b) / a.min(b)
    }
}

fn multiply(matrix: [[f32; 3]; 3], vector: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2])
}

impl fmt::Display for Rgba {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.r, self.g, self.b)?;
        if self.a == 255 { Ok(()) } else { write!(f, "{:02x}", self.a) }
    }
}

impl std::str::FromStr for Rgba {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let color =
            svgtypes::Color::from_str(text).map_err(|_| format!("`{text}` is not a colour; write it like #0a7f5a"))?;
        Ok(Self::new(color.red, color.green, color.blue, color.alpha))
    }
}

impl From<Rgba> for String {
    fn from(color: Rgba) -> Self {
        color.to_string()
    }
}

impl TryFrom<String> for Rgba {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// What a colour means in a design.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Background,
    Surface,
    Ink,
    Muted,
    Accent,
}

impl Tone {
    pub const ALL: [Self; 5] = [Self::Background, Self::Surface, Self::Ink, Self::Muted, Self::Accent];

    pub fn name(self) -> &'static str {
        match self {
            Self::Background => "background",
            Self::Surface => "surface",
            Self::Ink => "ink",
            Self::Muted => "muted",
            Self::Accent => "accent",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tone| tone.name().eq_ignore_ascii_case(name.trim()))
    }
}

impl fmt::Display for Tone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The colour of each tone that a design has.
pub type Palette = BTreeMap<Tone, Rgba>;

/// How a colour follows the palette.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Binding {
    /// It is the tone's colour, at any alpha.
    Tone(Tone),
    /// It keeps its offset from the tone's colour.
    Shade(Tone),
    /// It stands on the tone, and stays readable there.
    On(Tone),
}

impl Binding {
    pub fn tone(self) -> Tone {
        let (Self::Tone(tone) | Self::Shade(tone) | Self::On(tone)) = self;
        tone
    }
}

/// A colour as drawn, with its tie to the palette.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Color {
    pub rgba: Rgba,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub binding: Option<Binding>,
}

impl From<Rgba> for Color {
    fn from(rgba: Rgba) -> Self {
        Self { rgba, binding: None }
    }
}
