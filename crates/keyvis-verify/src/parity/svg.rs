//! resvg's drawing of an exported SVG.

use std::sync::{Arc, LazyLock};

use image::RgbImage;
use keyvis_scene::{BUILTIN_FONTS, Diagnostic};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

use crate::compare::on_white;

/// The built-in fonts and no others, since an SVG promises to need no more.
static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = fontdb::Database::new();
        for font in BUILTIN_FONTS.iter() {
            fonts.load_font_source(fontdb::Source::Binary(Arc::new(font.file.clone())));
        }
        fonts
    })
});

pub fn draw(svg: &str, (width, height): (u32, u32)) -> Result<RgbImage, Diagnostic> {
    let failed = |why: String| {
        Diagnostic::error(
            "svg_not_drawn",
            format!("resvg cannot draw the SVG: {why}"),
            "simplify the page, or scale it down",
        )
    };
    let resolvers = Resolvers { font: &*FONTS, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).map_err(|error| failed(error.to_string()))?;
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| failed(format!("{width}x{height} is too large")))?;
    resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
    Ok(on_white(width, height, pixmap.data()))
}
