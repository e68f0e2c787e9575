//! Reading image files, within a limit of memory.

use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult};
use keyvis_scene::{Diagnostic, Element, Size};

use crate::Frame;

const MAX_IMAGE_BYTES: u64 = 400 << 20;

/// An image file of which only the header has been read.
pub fn open_image(bytes: &[u8]) -> ImageResult<impl ImageDecoder> {
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(MAX_IMAGE_BYTES);
    let mut reader = ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format()?;
    reader.limits(limits.clone());
    let decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    limits.reserve_buffer(width, height, image::ColorType::Rgba8)?;
    Ok(decoder)
}

/// The size of an image file once it is upright.
pub fn upright_size(bytes: &[u8]) -> ImageResult<Size> {
    use image::metadata::Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let mut decoder = open_image(bytes)?;
    let (width, height) = decoder.dimensions();
    Ok(match decoder.orientation()? {
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => Size { width: height, height: width },
        _ => Size { width, height },
    })
}

/// The pixels, turned as the file's metadata says.
pub fn upright_pixels(mut decoder: impl ImageDecoder) -> ImageResult<DynamicImage> {
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

pub fn decode(bytes: &[u8]) -> ImageResult<Frame> {
    let image = upright_pixels(open_image(bytes)?)?;
    let (width, height) = (image.width(), image.height());
    Ok(match image {
        DynamicImage::ImageRgb8(rgb) => {
            Frame { width, height, pixels: rgb.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect() }
        }
        other => Frame::from_straight(Size { width, height }, &other.into_rgba8()),
    })
}

/// Tells that an image in `element` is left out.
pub fn bad_image(element: Option<&Element>, cause: impl std::fmt::Display) -> Diagnostic {
    let owner = element.map_or("the page".to_owned(), |element| format!("`{}`", element.id));
    let message = format!("an image in {owner} cannot be read: {cause}");
    Diagnostic::warning("bad_image", message, "save it again as a PNG, JPEG, WebP or GIF")
        .at(element.and_then(|element| element.span.clone()))
}
