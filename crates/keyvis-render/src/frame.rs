//! Finished pictures, and the options that size them.

use keyvis_scene::{Diagnostic, Rect, Rgba, Size};

/// Red, green, blue and alpha, with the colours multiplied by alpha.
pub type Pixel = [u8; 4];

const MAX_SIDE: f32 = 32_768.0;
const MAX_PIXELS: f32 = 150e6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RenderOptions {
    /// Device pixels for each canvas pixel.
    pub scale: f32,
    /// Leaves out the scene's matte.
    pub transparent: bool,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self { scale: 1.0, transparent: false }
    }
}

impl RenderOptions {
    /// The size in device pixels of a picture of `area`, if one can be made.
    pub fn output_size(&self, area: Rect) -> Result<Size, Diagnostic> {
        if !(self.scale.is_finite() && self.scale > 0.0) {
            let message = format!("the scale {} is not a positive number", self.scale);
            return Err(Diagnostic::error("bad_scale", message, "use a scale such as 0.5, 1 or 2"));
        }
        let [width, height] = [area.width, area.height].map(|side| (side * self.scale).round().max(1.0));
        if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
            let message = format!("a picture of {width}x{height} pixels is too large");
            let hint = format!("keep it within {MAX_SIDE} pixels a side and {} megapixels", MAX_PIXELS / 1e6);
            return Err(Diagnostic::error("picture_too_large", message, hint));
        }
        Ok(Size { width: width as u32, height: height as u32 })
    }
}

/// An sRGB picture, row by row from the top, with no padding.
#[derive(Clone, PartialEq, Eq)]
pub struct Frame {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<Pixel>,
}

impl Frame {
    /// Wholly transparent.
    pub fn new(size: Size) -> Self {
        let Size { width, height } = size;
        Self { width, height, pixels: vec![[0; 4]; width as usize * height as usize] }
    }

    /// From RGBA bytes with straight alpha, as image files hold them.
    pub fn from_straight(size: Size, bytes: &[u8]) -> Self {
        let pixels = bytes.as_chunks().0.iter().map(|&[r, g, b, a]| premultiply(Rgba { r, g, b, a })).collect();
        Self { width: size.width, height: size.height, pixels }
    }

    pub fn size(&self) -> Size {
        Size { width: self.width, height: self.height }
    }

    /// Premultiplied RGBA.
    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// The colour of one pixel, with straight alpha.
    pub fn pixel(&self, x: u32, y: u32) -> Rgba {
        let [r, g, b, a] = unpremultiply(self.pixels[y as usize * self.width as usize + x as usize]);
        Rgba { r, g, b, a }
    }

    pub fn is_opaque(&self) -> bool {
        self.pixels.chunks(4096).all(|chunk| chunk.iter().fold(255, |all, pixel| all & pixel[3]) == 255)
    }

    /// RGBA bytes with straight alpha, as image files hold them.
    pub fn to_straight(&self) -> Vec<u8> {
        self.pixels.iter().map(|&pixel| unpremultiply(pixel)).collect::<Vec<_>>().into_flattened()
    }
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Frame({})", self.size())
    }
}

pub(crate) fn premultiply(Rgba { r, g, b, a }: Rgba) -> Pixel {
    let times_alpha = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
    [times_alpha(r), times_alpha(g), times_alpha(b), a]
}

/// The same colour with straight alpha.
#[inline]
pub fn unpremultiply(pixel: Pixel) -> [u8; 4] {
    let [r, g, b, a] = pixel.map(u32::from);
    if a == 0 || a == 255 {
        return pixel;
    }
    let over_alpha = |channel: u32| ((channel * 255 + a / 2) / a).min(255) as u8;
    [over_alpha(r), over_alpha(g), over_alpha(b), pixel[3]]
}

/// A picture in BT.709 limited-range YUV 4:2:0. An odd last row or column is repeated to make both sides even.
#[derive(Clone, PartialEq, Eq)]
pub struct YuvFrame {
    pub width: u32,
    pub height: u32,
    /// Y, U and V. Each may hold spare rows and columns beyond the picture.
    pub planes: [Vec<u8>; 3],
    /// The bytes from one row of each plane to the next.
    pub strides: [usize; 3],
}

impl YuvFrame {
    pub(crate) fn new(size: Size) -> Self {
        let (stride, rows) = ((size.width as usize).next_multiple_of(64), (size.height as usize).next_multiple_of(8));
        Self {
            width: size.width.next_multiple_of(2),
            height: size.height.next_multiple_of(2),
            planes: [1, 4, 4].map(|share| vec![0; stride * rows / share]),
            strides: [stride, stride / 2, stride / 2],
        }
    }
}
