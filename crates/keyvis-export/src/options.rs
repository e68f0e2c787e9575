//! What an export can be asked for.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;

use keyvis_render::RenderOptions;
use keyvis_scene::{Diagnostic, Moment};

use crate::Format;

/// A GIF's delays are hundredths of a second, and browsers slow down any shorter than two.
const MAX_GIF_FPS: f64 = 50.0;

#[derive(Debug, Clone)]
pub struct ExportOptions {
    pub scale: f32,
    pub transparent: bool,
    pub quality: Quality,
    /// What a still or an SVG shows.
    pub moment: Moment,
    /// Makes a still a contact sheet of this many moments.
    pub contact_sheet: Option<u32>,
    pub fps: FrameRate,
    /// Only these frames: a segment, for [`crate::join`].
    pub frames: Option<Range<u32>>,
    pub audio: Option<PathBuf>,
    /// Between one timeline and the next.
    pub transition: Transition,
    /// For how many milliseconds a fade or a slide shows both.
    pub transition_duration: f32,
    pub outline_text: bool,
    /// Makes an SVG play.
    pub animated: bool,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            scale: 1.0,
            transparent: false,
            quality: Quality::default(),
            moment: Moment::Settled,
            contact_sheet: None,
            fps: FrameRate::default(),
            frames: None,
            audio: None,
            transition: Transition::default(),
            transition_duration: 500.0,
            outline_text: false,
            animated: false,
        }
    }
}

impl ExportOptions {
    /// Refuses what `format` cannot honour, so that nothing asked for is left out in silence.
    pub fn check(&self, format: Format) -> Result<(), Diagnostic> {
        let is_video = matches!(format, Format::Video(_));
        let timed = self.moment != Moment::Settled;
        let sheet = self.contact_sheet.is_some();
        let (message, hint) = if self.transparent && !format.has_alpha() {
            ("MP4 and JPEG cannot be transparent", "write .webm or .mov for video, and .png or .webp for a still")
        } else if self.audio.is_some() && !is_video {
            ("only a video can hold --audio", "write .mp4, .webm or .mov")
        } else if self.audio.is_some() && self.frames.is_some() {
            ("audio cut into segments would click at each join", "give --audio to `keyvis join` instead")
        } else if self.frames.is_some() && !format.plays() {
            ("a still has no --frames", "choose its moment with --time, or write frames/%04d.png")
        } else if timed && (format.plays() || sheet || self.animated) {
            ("--time chooses the one moment of a still", "for a part of a video, use --frames A..B or --duration")
        } else if sheet && !matches!(format, Format::Still(_)) {
            ("a contact sheet is one image", "write .png, .jpg or .webp")
        } else if sheet && self.transparent {
            ("a contact sheet cannot be transparent", "leave out --transparent, or write frames/%04d.png")
        } else if format == Format::Gif && self.fps.per_second() > MAX_GIF_FPS {
            ("a GIF plays at most 50 frames a second", "lower --fps, or write .mp4 or .webm")
        } else if self.outline_text && format != Format::Svg {
            ("only an SVG has text to outline", "write .svg, or leave out --outline-text")
        } else if self.animated && format != Format::Svg && !format.plays() {
            ("this format is written as a still", "for motion, write .svg, .gif, .mp4, .webm or .mov")
        } else {
            return Ok(());
        };
        Err(Diagnostic::error("conflicting_options", message, hint))
    }

    pub(crate) fn render(&self) -> RenderOptions {
        RenderOptions { scale: self.scale, transparent: self.transparent }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Quality {
    Draft,
    #[default]
    Standard,
    High,
}

impl Quality {
    pub const NAMES: [&str; 3] = ["draft", "standard", "high"];

    /// One of three values, from draft to high.
    pub(crate) fn pick<T: Copy>(self, values: [T; 3]) -> T {
        values[self as usize]
    }
}

impl FromStr for Quality {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        named(name, Self::NAMES, [Self::Draft, Self::Standard, Self::High])
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Transition {
    #[default]
    Cut,
    Fade,
    /// The next scene pushes the last out to the left.
    Slide,
}

impl Transition {
    pub const NAMES: [&str; 3] = ["cut", "fade", "slide"];
}

impl FromStr for Transition {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        named(name, Self::NAMES, [Self::Cut, Self::Fade, Self::Slide])
    }
}

fn named<T, const N: usize>(name: &str, names: [&str; N], values: [T; N]) -> Result<T, String> {
    let found = names.iter().zip(values).find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|(_, value)| value).ok_or_else(|| format!("`{name}` is not one of {}", names.join(", ")))
}

/// So many frames in so many seconds, which keeps rates such as 30000/1001 exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FrameRate {
    pub(crate) frames: u32,
    pub(crate) seconds: u32,
}

impl Default for FrameRate {
    fn default() -> Self {
        Self { frames: 30, seconds: 1 }
    }
}

impl FrameRate {
    const ALLOWED: std::ops::RangeInclusive<f64> = 0.1..=240.0;

    /// 23.976, 29.97 and 59.94 stand for the television rates that they round.
    pub fn new(per_second: f64) -> Result<Self, String> {
        if !Self::ALLOWED.contains(&per_second) {
            return Err(format!("a frame rate must be from {} to {}", Self::ALLOWED.start(), Self::ALLOWED.end()));
        }
        let nominal = (per_second * 1.001).round();
        if nominal >= 24.0 && (nominal / 1.001 - per_second).abs() < 0.005 {
            return Ok(Self { frames: nominal as u32 * 1000, seconds: 1001 });
        }
        let seconds =
            [1, 10, 100].into_iter().find(|&span| (per_second * f64::from(span)).fract() == 0.0).unwrap_or(1000);
        Ok(Self { frames: (per_second * f64::from(seconds)).round() as u32, seconds })
    }

    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    /// When a frame starts, in milliseconds.
    pub fn time(self, frame: u32) -> f64 {
        f64::from(frame) * 1000.0 * f64::from(self.seconds) / f64::from(self.frames)
    }

    /// The moment that a frame shows.
    pub fn moment(self, frame: u32) -> Moment {
        Moment::At(self.time(frame) as f32)
    }

    /// The nearest whole number of frames to `duration` milliseconds.
    pub fn count(self, duration: f32) -> u32 {
        (f64::from(duration) * self.per_second() / 1000.0).round() as u32
    }
}

impl FromStr for FrameRate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (frames, seconds) = text.split_once('/').unwrap_or((text, "1"));
        match (frames.trim().parse::<f64>(), seconds.trim().parse::<f64>()) {
            (Ok(frames), Ok(seconds)) => Self::new(frames / seconds),
            _ => Err("write a frame rate as 30, 29.97 or 30000/1001".to_owned()),
        }
    }
}

impl fmt::Display for FrameRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.seconds == 1 { write!(f, "{}", self.frames) } else { write!(f, "{}/{}", self.frames, self.seconds) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_stay_exact_through_text() {
        for (typed, exact) in
            [("30", "30"), ("1", "1"), ("29.97", "30000/1001"), ("23.98", "24000/1001"), ("12.5", "125/10")]
        {
            let rate: FrameRate = typed.parse().unwrap();
            assert_eq!((rate.to_string().as_str(), exact.parse()), (exact, Ok(rate)));
        }
        for text in ["0", "-5", "1000", "nan", "30/0", "fast"] {
            assert!(text.parse::<FrameRate>().is_err(), "{text}");
        }
    }

    #[test]
    fn six_seconds_are_180_frames() {
        let rate = FrameRate::default();
        assert_eq!((rate.count(6000.0), rate.moment(12)), (180, Moment::At(400.0)));
    }
}
