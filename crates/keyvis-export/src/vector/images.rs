//! A scene's images, in forms that every viewer shows alike.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};
use keyvis_scene::{Diagnostic, Image, Scene};

use super::{Picture, data_url};

/// An upright PNG or JPEG keeps its bytes. Anything else becomes a PNG, since editors know few formats, ignore EXIF
/// orientation, or would play an animation.
pub fn embed(scene: &Scene, image: &Image) -> Result<Picture, Diagnostic> {
    let (url, (width, height)) = portable(&scene.images[image.asset]).map_err(|error| {
        Diagnostic::warning("unreadable_image", format!("an image is left out: {error}"), "save it again as a PNG")
    })?;
    Ok(Picture { url, area: image.rect, width, height })
}

fn portable(file: &[u8]) -> ImageResult<(String, (u32, u32))> {
    let format = image::guess_format(file)?;
    let mut decoder = ImageReader::with_format(Cursor::new(file), format).into_decoder()?;
    let orientation = decoder.orientation()?;
    if matches!(format, ImageFormat::Png | ImageFormat::Jpeg) && orientation == Orientation::NoTransforms {
        return Ok((data_url(format.to_mime_type(), file), decoder.dimensions()));
    }
    let mut pixels = DynamicImage::from_decoder(decoder)?;
    pixels.apply_orientation(orientation);
    let mut png = Cursor::new(Vec::new());
    pixels.write_to(&mut png, ImageFormat::Png)?;
    Ok((data_url("image/png", png.get_ref()), (pixels.width(), pixels.height())))
}
