//! Conversion between RGB and YUV with a stated matrix. Left alone, swscale uses BT.601 whatever the tags say.

use ffmpeg_next::format::Pixel;
use ffmpeg_next::software::scaling::{self, Flags};
use ffmpeg_next::{Error, color, ffi, frame};

pub(super) struct Converter(scaling::Context);

impl Converter {
    /// For frames like `like`, to `target`. `matrix` and `range` describe whichever side is YUV.
    pub(super) fn new(
        like: &frame::Video,
        target: Pixel,
        matrix: color::Space,
        range: color::Range,
    ) -> Result<Self, Error> {
        let (width, height) = (like.width(), like.height());
        let flags = Flags::BICUBIC | Flags::ACCURATE_RND | Flags::FULL_CHR_H_INT | Flags::FULL_CHR_H_INP;
        let mut context = scaling::Context::get(like.format(), width, height, target, width, height, flags)?;
        let (full, unit) = (i32::from(range == color::Range::JPEG), 1 << 16);
        #[expect(unsafe_code, reason = "ffmpeg-next does not wrap sws_setColorspaceDetails")]
        // SAFETY: the context is live, and sws_getCoefficients gives a static table for any argument.
        unsafe {
            let table = ffi::sws_getCoefficients(ffi::AVColorSpace::from(matrix) as i32);
            ffi::sws_setColorspaceDetails(context.as_mut_ptr(), table, full, table, full, 0, unit, unit);
        }
        Ok(Self(context))
    }

    pub(super) fn convert(&mut self, source: &frame::Video) -> Result<frame::Video, Error> {
        let mut converted = frame::Video::empty();
        self.0.run(source, &mut converted)?;
        Ok(converted)
    }
}
