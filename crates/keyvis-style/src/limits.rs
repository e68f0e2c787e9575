//! How much input is accepted. Each limit is far above what real pages use.

use keyvis_scene::Diagnostic;

/// Of a page or a style sheet.
pub const MAX_INPUT_BYTES: usize = 32 << 20;
/// Of all style sheets and `style` attributes together, apart from `data:` URLs.
pub const MAX_CSS_BYTES: usize = 4 << 20;
/// Rules, selectors, declarations and list items, in all CSS together.
pub const MAX_CSS_PARTS: usize = 250_000;
/// Different class names on a page that loads Tailwind.
pub const MAX_CLASSES: usize = 25_000;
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
/// The work of one cascade. A step is one comparison of a selector with an element, or some 16 bytes of result.
pub const MAX_CASCADE_STEPS: u64 = 15_000_000;
/// Lengths are clamped to this many pixels either way, as browsers clamp them.
pub const MAX_LENGTH: f32 = 33_554_400.0;
pub const MAX_REMOTE_FILES: usize = 200;
pub const MAX_REDIRECTS: u32 = 5;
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

pub(crate) fn check_steps(steps: u64) -> Result<(), Diagnostic> {
    if steps > MAX_CASCADE_STEPS {
        let hint = "use fewer and simpler rules, or fewer elements";
        return Err(exceeded(
            "applying the page's CSS takes too much work",
            format!("{MAX_CASCADE_STEPS} steps"),
            hint,
        ));
    }
    Ok(())
}

/// How much CSS a page has brought so far.
#[derive(Default)]
pub(crate) struct CssTally {
    bytes: usize,
    parts: usize,
}

impl CssTally {
    /// Embedded files are cheap to skip, and do not count.
    pub fn add(&mut self, css: &str) -> Result<(), Diagnostic> {
        let embedded =
            css.split(";base64,").skip(1).map(|data| data.find([')', '"', '\'', ' ', ';', '{']).unwrap_or(data.len()));
        self.bytes += css.len() - embedded.sum::<usize>();
        self.parts += css.bytes().filter(|byte| b"{;,".contains(byte)).count();
        if self.bytes > MAX_CSS_BYTES || self.parts > MAX_CSS_PARTS {
            let limit = format!("{} and {MAX_CSS_PARTS} selectors and declarations", mebibytes(MAX_CSS_BYTES as u64));
            return Err(exceeded("the page has too much CSS", limit, "remove the rules that it does not use"));
        }
        Ok(())
    }
}

pub(crate) fn nested_too_deep() -> Diagnostic {
    exceeded("elements are nested too deeply", MAX_HTML_DEPTH, "look for tags that are never closed")
}
