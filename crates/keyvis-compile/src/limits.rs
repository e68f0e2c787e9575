//! How large a picture and how long a video may be. Each limit is far above what real designs use.

use keyvis_scene::{Diagnostic, Size};
pub use keyvis_style::limits::*;

/// Of the canvas and of each image.
pub const MAX_SIDE: u32 = 16_384;
/// Of the canvas and of each image.
pub const MAX_PIXELS: u64 = 8192 * 8192;
/// The standard deviation of a blur, in pixels.
pub const MAX_BLUR: f32 = 2000.0;
/// Shapes, glyphs and path segments in all SVG, counting a pattern, mask or marker each time that it is used.
pub const MAX_SVG_PARTS: usize = 1_000_000;
/// Of an SVG file.
pub const MAX_SVG_NODES: u32 = 200_000;
/// An hour, in milliseconds.
pub const MAX_DURATION: f32 = 3_600_000.0;

fn within(holds: bool, message: impl FnOnce() -> String, hint: &str) -> Result<(), Diagnostic> {
    if holds { Ok(()) } else { Err(Diagnostic::error("limit_exceeded", message(), hint)) }
}

pub(crate) fn check_size(what: &str, size: Size) -> Result<(), Diagnostic> {
    let fits = size.width.max(size.height) <= MAX_SIDE && u64::from(size.width) * u64::from(size.height) <= MAX_PIXELS;
    let message = || format!("{what} is {size}; the limit is {MAX_SIDE} pixels a side and {MAX_PIXELS} in all");
    within(fits, message, "make it smaller")
}

pub(crate) fn check_blur(sigma: f32) -> Result<(), Diagnostic> {
    let message = || format!("a blur of {sigma}px is too wide; the limit is {MAX_BLUR}px, or twice that for a shadow");
    within(sigma <= MAX_BLUR, message, "use a smaller radius, or a gradient")
}

pub(crate) fn check_svg_parts(parts: usize) -> Result<(), Diagnostic> {
    let message = || format!("the page's SVG expands too far; the limit is {MAX_SVG_PARTS} shapes and path segments");
    within(parts <= MAX_SVG_PARTS, message, "simplify it, or show it as a PNG")
}

pub(crate) fn check_duration(duration: f32) -> Result<(), Diagnostic> {
    let message = || format!("the video would last {duration} ms; the limit is {MAX_DURATION} ms");
    within(duration <= MAX_DURATION, message, "make it shorter, or export it in parts and join them")
}
