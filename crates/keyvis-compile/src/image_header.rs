//! What an image file says of itself, short of decoding its pixels.

use image::metadata::Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
use image::{ImageDecoder, ImageReader, ImageResult};
use keyvis_scene::Size;

pub(crate) struct Header {
    /// As the picture stands upright.
    pub size: Size,
    pub has_foreign_profile: bool,
}

impl Header {
    pub fn read(file: &[u8]) -> ImageResult<Self> {
        let mut decoder = ImageReader::new(std::io::Cursor::new(file)).with_guessed_format()?.into_decoder()?;
        let (width, height) = decoder.dimensions();
        let size = match decoder.orientation() {
            Ok(Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH) => Size { width: height, height: width },
            _ => Size { width, height },
        };
        // A profile names itself, in ASCII or in UTF-16.
        let is_foreign = |profile: Vec<u8>| !String::from_utf8_lossy(&profile).replace('\0', "").contains("sRGB");
        Ok(Self { size, has_foreign_profile: decoder.icc_profile().ok().flatten().is_some_and(is_foreign) })
    }
}

/// Decoders fill the rest of such a file with grey, and report nothing.
pub(crate) fn is_unfinished_jpeg(file: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: &[u8] = b"\xff\xd9";
    let Some(mut rest) = file.strip_prefix(b"\xff\xd8") else { return false };
    // The segments before the scan may hold a thumbnail, with an end mark of its own.
    while let &[0xff, marker, high, low, ..] = rest {
        if marker == START_OF_SCAN {
            return !rest.windows(2).rev().any(|pair| pair == END_OF_IMAGE);
        }
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    false
}
