//! The fonts and images of one design, loaded once however often it is compiled.

use std::sync::Arc;

use keyvis_layout::{Fonts, NaturalSize};
use keyvis_scene::{AssetIndex, Blob, Diagnostic, Diagnostics, Size, Span};
use keyvis_style::{Loader, Resources};
use rustc_hash::FxHashMap;

use crate::image_header::{Header, is_unfinished_jpeg};
use crate::limits;
use crate::svg::SvgFile;

pub(crate) struct Assets {
    pub loader: Loader,
    pub fonts: Fonts,
    /// Becomes the scene's images.
    pub images: Vec<Blob>,
    pub diagnostics: Diagnostics,
    /// What the scene in hand holds of [`limits::MAX_SVG_PARTS`].
    pub svg_parts: usize,
    /// By URL; `None` for one that failed.
    pictures: FxHashMap<String, Option<Picture>>,
}

#[derive(Clone)]
pub(crate) enum Picture {
    Raster { asset: AssetIndex, size: Size },
    Vector(Arc<SvgFile>),
}

impl Picture {
    pub fn natural_size(&self) -> NaturalSize {
        match self {
            Self::Raster { size, .. } => {
                let (width, height) = (size.width as f32, size.height as f32);
                NaturalSize { width: Some(width), height: Some(height), ratio: Some(width / height) }
            }
            Self::Vector(file) => file.natural_size,
        }
    }
}

impl Assets {
    pub fn new(loader: Loader, fonts: Fonts, diagnostics: Diagnostics) -> Self {
        Self { loader, fonts, diagnostics, images: Vec::new(), svg_parts: 0, pictures: FxHashMap::default() }
    }

    /// The image at `url`. If there is none, that is reported at `span`.
    pub fn picture(&mut self, url: &str, span: Option<Span>) -> Option<Picture> {
        if let Some(known) = self.pictures.get(url) {
            return known.clone();
        }
        let warning = |failure: Diagnostic| Diagnostic::warning(&failure.code, failure.message, failure.hint);
        let loaded = self.loader.load(url).map_err(warning).and_then(|file| self.read(url, file));
        let picture = loaded.map_err(|problem| self.diagnostics.push(problem.at(span))).ok();
        self.pictures.insert(url.to_owned(), picture.clone());
        picture
    }

    fn read(&mut self, url: &str, file: Blob) -> Result<Picture, Diagnostic> {
        let name = if url.starts_with("data:") { "a data: image".to_owned() } else { format!("the image {url}") };
        if image::guess_format(&file).is_ok() {
            return self.add_raster(&name, file).map(|(asset, size)| Picture::Raster { asset, size });
        }
        SvgFile::parse(&file).map(|file| Picture::Vector(Arc::new(file))).map_err(|cause| unreadable(&name, cause))
    }

    /// Counts more SVG towards the limit. Once past it, the page is refused and there is no need to go on.
    pub fn has_room_for_svg(&mut self, parts: usize) -> bool {
        self.svg_parts = self.svg_parts.saturating_add(parts);
        limits::check_svg_parts(self.svg_parts).map_err(|refusal| self.diagnostics.push(refusal)).is_ok()
    }

    /// Whether the image at `url` was asked for and could not be had.
    pub fn has_failed(&self, url: &str) -> bool {
        self.pictures.get(url).is_some_and(Option::is_none)
    }

    pub fn add_raster(&mut self, name: &str, file: Blob) -> Result<(AssetIndex, Size), Diagnostic> {
        let Header { size, has_foreign_profile } = Header::read(&file).map_err(|cause| unreadable(name, cause))?;
        limits::check_size(name, size)?;
        if has_foreign_profile {
            let message = format!("{name} has a colour profile, which is ignored");
            self.diagnostics.push(Diagnostic::info("drawn_differently", message, "convert it to sRGB"));
        }
        if is_unfinished_jpeg(&file) {
            let message = format!("{name} is cut short, so part of the picture is missing");
            self.diagnostics.push(Diagnostic::warning("truncated_input", message, "save or download it again"));
        }
        let asset = self.images.iter().position(|known| *known == file).unwrap_or_else(|| {
            self.images.push(file);
            self.images.len() - 1
        });
        Ok((asset, size))
    }
}

pub(crate) fn unreadable(name: &str, cause: impl std::fmt::Display) -> Diagnostic {
    let message = format!("{name} cannot be read: {cause}");
    Diagnostic::warning("image_unreadable", message, "use a PNG, JPEG, WebP, GIF or SVG file")
}
