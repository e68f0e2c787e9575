//! The semantic SVG.

use keyvis_scene::{Diagnostic, Moment, Rect, Scene};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SvgOptions {
    /// Ignored when `animated`.
    pub moment: Moment,
    /// Glyphs as paths, for programs that lack the fonts.
    pub outline_text: bool,
    /// Tracks as CSS animations, which play in a browser.
    pub animated: bool,
    /// Leaves out the matte.
    pub transparent: bool,
    /// Multiplies the stated width and height; coordinates stay canvas pixels.
    pub scale: f32,
}

impl Default for SvgOptions {
    fn default() -> Self {
        Self { moment: Moment::Settled, outline_text: false, animated: false, transparent: false, scale: 1.0 }
    }
}

/// A document in a vector format, and what the format could not hold.
#[derive(Debug, Clone, Default)]
pub struct Vectors {
    pub text: String,
    /// One for each flattened node, and for anything else that was lost.
    pub diagnostics: Vec<Diagnostic>,
    pub flattened: Vec<Flattened>,
}

/// A node that was embedded as pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Flattened {
    /// The element that it belongs to.
    pub id: Option<String>,
    /// On the canvas.
    pub area: Rect,
    /// What the format lacks, such as "perspective".
    pub reason: &'static str,
}

pub fn svg(_scene: &Scene, _options: &SvgOptions) -> Result<Vectors, Diagnostic> {
    Err(Diagnostic::error("unsupported_format", "this build cannot write SVG", "write a PNG"))
}
