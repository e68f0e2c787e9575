//! A scene's images, in forms that every viewer shows alike.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageResult};
use keyvis_render::{bad_image, open_image, upright_pixels};
use keyvis_scene::{Diagnostic, Image, Scene};

use super::{Picture, Place, data_url};

/// An upright PNG or JPEG keeps its bytes. Anything else is encoded again, since editors know few formats, ignore EXIF
/// orientation, or would play an animation.
pub fn embed(scene: &Scene, image: &Image, place: Place) -> Result<Picture, Diagnostic> {
    let element = place.element.map(|index| &scene.elements[index]);
    let (url, (width, height)) = portable(&scene.images[image.asset]).map_err(|cause| bad_image(element, cause))?;
    Ok(Picture { url, area: image.rect, width, height })
}

/// The image reduced to `width` by `height`, for a viewer that would skip pixels to shrink it.
pub fn reduced(scene: &Scene, image: &Image, width: u32, height: u32) -> Option<String> {
    let file = &scene.images[image.asset];
    let format = image::guess_format(file).ok().filter(|format| *format == ImageFormat::Jpeg);
    let pixels = upright_pixels(open_image(file).ok()?).ok()?.resize_exact(width, height, FilterType::Triangle);
    encoded(&pixels, format.unwrap_or(ImageFormat::Png)).ok()
}

fn portable(file: &[u8]) -> ImageResult<(String, (u32, u32))> {
    let (format, mut decoder) = (image::guess_format(file)?, open_image(file)?);
    if matches!(format, ImageFormat::Png | ImageFormat::Jpeg) && decoder.orientation()? == Orientation::NoTransforms {
        return Ok((data_url(format.to_mime_type(), file), decoder.dimensions()));
    }
    let pixels = upright_pixels(decoder)?;
    let format = if format == ImageFormat::Jpeg { format } else { ImageFormat::Png };
    Ok((encoded(&pixels, format)?, (pixels.width(), pixels.height())))
}

fn encoded(pixels: &DynamicImage, format: ImageFormat) -> ImageResult<String> {
    const JPEG_QUALITY: u8 = 92;
    let mut file = Cursor::new(Vec::new());
    match format {
        ImageFormat::Jpeg => pixels.write_with_encoder(JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY))?,
        _ => pixels.write_to(&mut file, format)?,
    }
    Ok(data_url(format.to_mime_type(), file.get_ref()))
}
