//! Image files for a model to look at.

use std::io::Cursor;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use keyvis_scene::Diagnostic;

/// What every provider takes: under 5 MB as base64, and no more pixels than a model is shown.
const MOST_BYTES: usize = 3_500_000;
pub const LONGEST_SIDE: u32 = 2000;

#[derive(Debug, Clone)]
pub struct Picture {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Picture {
    pub(crate) fn read(path: &Path) -> Result<Self, Diagnostic> {
        let named =
            |error: Diagnostic| Diagnostic { message: format!("{}: {}", path.display(), error.message), ..error };
        Self::of(keyvis_project::read_bytes(path)?).map_err(named)
    }

    /// The file as it is if a provider would take it, and else as an upright JPEG that is small enough.
    pub(crate) fn of(bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        let fit = || {
            let format = image::guess_format(&bytes)?;
            let mut decoder = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder()?;
            let ((width, height), orientation) = (decoder.dimensions(), decoder.orientation()?);
            let side = width.max(height);
            if bytes.len() <= MOST_BYTES && side <= LONGEST_SIDE && orientation == Orientation::NoTransforms {
                return Ok((format, None));
            }
            let side = side.min(LONGEST_SIDE);
            let mut picture = DynamicImage::from_decoder(decoder)?.thumbnail(side, side);
            picture.apply_orientation(orientation);
            let mut file = Cursor::new(Vec::new());
            picture.into_rgb8().write_to(&mut file, ImageFormat::Jpeg)?;
            Ok((ImageFormat::Jpeg, Some(file.into_inner())))
        };
        let (format, smaller) = fit().map_err(|error: ImageError| {
            Diagnostic::error(
                "bad_image",
                format!("it cannot be read as a picture: {error}"),
                "give a PNG, JPEG, WebP or GIF",
            )
        })?;
        Ok(Self { media_type: format.to_mime_type(), bytes: smaller.unwrap_or(bytes) })
    }

    pub fn base64(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }
}
