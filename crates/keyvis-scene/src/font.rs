//! The faces that a scene's text uses, and the ones built into keyvis.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Blob, is_default};

/// A place in [`crate::Scene::fonts`].
pub type FontIndex = usize;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Font {
    pub family: String,
    /// Of the face as designed or varied, before any synthesis.
    pub weight: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    pub italic: bool,
    /// A TrueType or OpenType file, or a collection of them; never WOFF.
    pub file: Blob,
    /// Which face of a collection.
    #[serde(default, skip_serializing_if = "is_default")]
    pub index: u32,
    /// Axis tags and values of a variable font, such as `("wght", 650)`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variations: Vec<(String, f32)>,
    /// Outlines are also stroked, [`Font::emboldening`] wide.
    #[serde(default, skip_serializing_if = "is_default")]
    pub synthetic_bold: bool,
    /// Outlines lean by [`Font::SYNTHETIC_SLANT`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub synthetic_italic: bool,
    /// Above and below the baseline, as shares of the size.
    pub ascent: f32,
    pub descent: f32,
}

impl Font {
    /// Pixels to the right for each pixel above the baseline, as in Skia.
    pub const SYNTHETIC_SLANT: f32 = 0.25;

    /// The width of the stroke that makes a face look bold, as in Skia.
    pub fn emboldening(size: f32) -> f32 {
        size * crate::lerp(1.0 / 24.0, 1.0 / 32.0, ((size - 9.0) / 27.0).clamp(0.0, 1.0))
    }
}

/// A face that ships inside keyvis. Stored scenes refer to it by `name`, so one is never removed or replaced.
#[derive(Debug)]
pub struct BuiltinFont {
    pub name: &'static str,
    pub family: &'static str,
    pub weight: u16,
    pub italic: bool,
    pub file: Blob,
}

macro_rules! builtin {
    ($($family:literal $weight:literal $name:literal),* $(,)?) => {
        vec![$(BuiltinFont {
            name: $name,
            family: $family,
            weight: $weight,
            italic: $name.ends_with("Italic"),
            file: Blob::builtin($name, include_bytes!(concat!("../fonts/", $name, ".ttf"))),
        }),*]
    };
}

pub static BUILTIN_FONTS: LazyLock<Vec<BuiltinFont>> = LazyLock::new(|| {
    builtin![
        "Anton" 400 "Anton_400Regular",
        "Inter" 300 "Inter_300Light",
        "Inter" 400 "Inter_400Regular",
        "Inter" 400 "Inter_400Regular_Italic",
        "Inter" 500 "Inter_500Medium",
        "Inter" 600 "Inter_600SemiBold",
        "Inter" 700 "Inter_700Bold",
        "Inter" 700 "Inter_700Bold_Italic",
        "Inter" 800 "Inter_800ExtraBold",
        "Inter" 900 "Inter_900Black",
        "JetBrains Mono" 400 "JetBrainsMono_400Regular",
        "JetBrains Mono" 700 "JetBrainsMono_700Bold",
        "Playfair Display" 400 "PlayfairDisplay_400Regular",
        "Playfair Display" 400 "PlayfairDisplay_400Regular_Italic",
        "Playfair Display" 700 "PlayfairDisplay_700Bold",
        "Playfair Display" 700 "PlayfairDisplay_700Bold_Italic",
        "Playfair Display" 900 "PlayfairDisplay_900Black",
        "Space Grotesk" 400 "SpaceGrotesk_400Regular",
        "Space Grotesk" 500 "SpaceGrotesk_500Medium",
        "Space Grotesk" 700 "SpaceGrotesk_700Bold",
    ]
});
