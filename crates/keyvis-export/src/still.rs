//! Still images, in each format.

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageResult};
use keyvis_render::Frame;
use keyvis_scene::Diagnostic;

use crate::{ImageFormat, Quality, encode_png};

/// PNG and WebP are lossless at every quality; a PNG of high quality is smaller and slower.
pub fn encode_image(frame: &Frame, format: ImageFormat, quality: Quality) -> Result<Vec<u8>, Diagnostic> {
    let mut file = Vec::new();
    let encoded = match (format, quality) {
        (ImageFormat::Png, Quality::Draft | Quality::Standard) => return Ok(encode_png(frame)),
        (ImageFormat::Png, Quality::High) => {
            encode(frame, PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive))
        }
        (ImageFormat::Jpeg, _) => encode(frame, JpegEncoder::new_with_quality(&mut file, quality.pick([75, 92, 98]))),
        (ImageFormat::Webp, _) => encode(frame, WebPEncoder::new_lossless(&mut file)),
    };
    encoded.map(|()| file).map_err(|error| {
        let message = format!("cannot encode a {}x{} image in this format: {error}", frame.width, frame.height);
        Diagnostic::error("encoding_failed", message, "write a PNG, or use a smaller --scale")
    })
}

fn encode(frame: &Frame, encoder: impl ImageEncoder) -> ImageResult<()> {
    if frame.is_opaque() {
        let rgb: Vec<[u8; 3]> = frame.pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        encoder.write_image(rgb.as_flattened(), frame.width, frame.height, ExtendedColorType::Rgb8)
    } else {
        encoder.write_image(&frame.to_straight(), frame.width, frame.height, ExtendedColorType::Rgba8)
    }
}
