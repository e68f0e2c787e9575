//! Which format an output's name asks for.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use keyvis_scene::Diagnostic;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Svg,
    Still(ImageFormat),
    /// One image for each frame, named as in `frames/%04d.png`.
    Numbered(ImageFormat),
    Gif,
    Video(Container),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImageFormat {
    Png,
    Jpeg,
    Webp,
}

/// Each holds one codec: H.264, VP9 and ProRes 4444.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Container {
    Mp4,
    Webm,
    Mov,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, Diagnostic> {
        let image = if Numbering::of(path).is_some() { Self::Numbered } else { Self::Still };
        Ok(match path.extension().and_then(OsStr::to_str).unwrap_or_default().to_lowercase().as_str() {
            "png" => image(ImageFormat::Png),
            "jpg" | "jpeg" => image(ImageFormat::Jpeg),
            "webp" => image(ImageFormat::Webp),
            "svg" => Self::Svg,
            "gif" => Self::Gif,
            "mp4" => Self::Video(Container::Mp4),
            "webm" => Self::Video(Container::Webm),
            "mov" => Self::Video(Container::Mov),
            _ => {
                let message = format!("the name {} does not end in a format that keyvis renders", path.display());
                let hint = "end it in .png, .svg, .mp4, .jpg, .webp, .gif, .webm or .mov";
                return Err(Diagnostic::error("unknown_format", message, hint));
            }
        })
    }

    /// Whether it is made of frames.
    pub fn plays(self) -> bool {
        matches!(self, Self::Numbered(_) | Self::Gif | Self::Video(_))
    }

    pub(crate) fn has_alpha(self) -> bool {
        !matches!(
            self,
            Self::Video(Container::Mp4) | Self::Still(ImageFormat::Jpeg) | Self::Numbered(ImageFormat::Jpeg)
        )
    }
}

impl Container {
    pub const ALL: [Self; 3] = [Self::Mp4, Self::Webm, Self::Mov];

    /// The extension, which is also FFmpeg's name for the muxer.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mp4 => "mp4",
            Self::Webm => "webm",
            Self::Mov => "mov",
        }
    }

    pub fn video_encoder(self) -> &'static str {
        match self {
            Self::Mp4 => "libx264",
            Self::Webm => "libvpx-vp9",
            Self::Mov => "prores_ks",
        }
    }

    pub fn audio_encoder(self) -> &'static str {
        match self {
            Self::Mp4 | Self::Mov => "aac",
            Self::Webm => "libopus",
        }
    }
}

/// A file name with `%d` or `%04d` in it.
pub(crate) struct Numbering<'a> {
    pattern: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Numbering<'a> {
    pub(crate) fn of(pattern: &'a Path) -> Option<Self> {
        let (before, rest) = pattern.file_name()?.to_str()?.rsplit_once('%')?;
        let (width, after) = rest.split_once('d')?;
        // `%20d` is far more likely an escaped space, as in `hero%20dark.png`.
        let digits = match width.as_bytes() {
            [] => 0,
            [digit @ b'1'..=b'9'] | [b'0', digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
            _ => return None,
        };
        Some(Self { pattern, before, digits, after })
    }

    pub(crate) fn path(&self, frame: u32) -> PathBuf {
        let Self { before, digits, after, .. } = *self;
        self.pattern.with_file_name(format!("{before}{frame:0digits$}{after}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_choose_formats() {
        let format = |name| Format::of(Path::new(name));
        assert_eq!(format("Hero.JPEG"), Ok(Format::Still(ImageFormat::Jpeg)));
        assert_eq!(format("frames/%04d.png"), Ok(Format::Numbered(ImageFormat::Png)));
        for name in ["hero%20dark.png", "50% discount.png", "%d/hero.png"] {
            assert_eq!(format(name), Ok(Format::Still(ImageFormat::Png)), "{name}");
        }
        assert!(format("hero.avi").is_err() && format("hero").is_err());
    }

    #[test]
    fn numbers_are_padded() {
        let path = |pattern, frame| Numbering::of(Path::new(pattern)).unwrap().path(frame);
        assert_eq!(path("out/f-%04d.png", 7), Path::new("out/f-0007.png"));
        assert_eq!(path("%d.png", 120), Path::new("120.png"));
    }
}
