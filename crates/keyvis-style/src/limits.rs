//! How much input is accepted. Each limit is far above what real pages use.

use keyvis_scene::Diagnostic;

/// Of a page or a style sheet.
pub const MAX_INPUT_BYTES: usize = 32 << 20;
/// Of all style sheets and `style` attributes together, apart from `data:` URLs.
pub const MAX_CSS_BYTES: usize = 4 << 20;
/// Of an image or a font.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// Counting the copies that `<use>` makes, and pseudo-elements.
pub const MAX_ELEMENTS: usize = 25_000;
pub const MAX_ATTRIBUTES: usize = 1000;
pub const MAX_HTML_DEPTH: usize = 256;
/// Of rules within rules and brackets within brackets.
pub const MAX_CSS_DEPTH: usize = 48;
/// Linked and imported.
pub const MAX_SHEETS: usize = 256;
/// In one value, once every `var()` is replaced.
pub const MAX_VALUE_TOKENS: usize = 20_000;
/// Of custom properties that refer to each other.
pub const MAX_VAR_DEPTH: usize = 128;
/// Along one axis; also the highest line number.
pub const MAX_GRID_TRACKS: usize = 1000;
/// Comparisons of selectors with elements, and pieces of values read, in one cascade.
pub const MAX_CASCADE_STEPS: u64 = 20_000_000;
/// Lengths are clamped to this many pixels either way, as browsers clamp them.
pub const MAX_LENGTH: f32 = 33_554_400.0;
pub const MAX_REMOTE_FILES: usize = 200;
/// For one file, redirects included.
pub const MAX_REMOTE_SECONDS: u64 = 20;

pub(crate) fn exceeded(what: impl std::fmt::Display, limit: impl std::fmt::Display, hint: &str) -> Diagnostic {
    Diagnostic::error("limit_exceeded", format!("{what}; the limit is {limit}"), hint)
}

pub(crate) fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", bytes >> 20)
}

pub(crate) fn too_many_elements() -> Diagnostic {
    exceeded("the page has too many elements", MAX_ELEMENTS, "split it into several pages, or draw less")
}

pub(crate) fn nested_too_deep() -> Diagnostic {
    exceeded("elements are nested too deeply", MAX_HTML_DEPTH, "look for tags that are never closed")
}
