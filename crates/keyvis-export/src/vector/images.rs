//! A scene's images, in forms that every viewer shows alike.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};
use keyvis_scene::{Diagnostic, Image, Scene};

use super::{Picture, data_url};

/// An upright PNG or JPEG keeps its bytes. Anything else is encoded again, since editors know few formats, ignore EXIF
/// orientation, or would play an animation.
pub fn embed(scene: &Scene, image: &Image) -> Result<Picture, Diagnostic> {
    let (url, (width, height)) = portable(&scene.images[image.asset]).map_err(|error| {
        Diagnostic::warning("unreadable_image", format!("an image is left out: {error}"), "save it again as a PNG")
    })?;
    Ok(Picture { url, area: image.rect, width, height })
}

/// The image reduced to `width` by `height`, for a viewer that would skip pixels to shrink it.
pub fn reduced(scene: &Scene, image: &Image, width: u32, height: u32) -> Option<String> {
    let file = &scene.images[image.asset];
    let format = image::guess_format(file).ok().filter(|format| *format == ImageFormat::Jpeg);
    let pixels = upright(decoder(file).ok()?).ok()?.resize_exact(width, height, FilterType::Triangle);
    encoded(&pixels, format.unwrap_or(ImageFormat::Png)).ok()
}

fn portable(file: &[u8]) -> ImageResult<(String, (u32, u32))> {
    let (format, mut decoder) = (image::guess_format(file)?, decoder(file)?);
    if matches!(format, ImageFormat::Png | ImageFormat::Jpeg) && decoder.orientation()? == Orientation::NoTransforms {
        return Ok((data_url(format.to_mime_type(), file), decoder.dimensions()));
    }
    let pixels = upright(decoder)?;
    let format = if format == ImageFormat::Jpeg { format } else { ImageFormat::Png };
    Ok((encoded(&pixels, format)?, (pixels.width(), pixels.height())))
}

fn decoder(file: &[u8]) -> ImageResult<impl ImageDecoder> {
    ImageReader::new(Cursor::new(file)).with_guessed_format()?.into_decoder()
}

fn upright(mut decoder: impl ImageDecoder) -> ImageResult<DynamicImage> {
    let orientation = decoder.orientation()?;
    let mut pixels = DynamicImage::from_decoder(decoder)?;
    pixels.apply_orientation(orientation);
    Ok(pixels)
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
