//! The note that a segment carries, so that `join` can order segments and find gaps whatever they are named.

use std::fmt;
use std::ops::Range;

use crate::FrameRate;

/// The container tag that holds the note.
pub(super) const TAG: &str = "comment";
const PREFIX: &str = "keyvis segment v1: frames ";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Segment {
    pub(super) frames: Range<u32>,
    /// How many frames the whole video has.
    pub(super) total: u32,
    pub(super) fps: FrameRate,
}

impl Segment {
    pub(super) fn parse(note: &str) -> Option<Self> {
        let (start, rest) = note.strip_prefix(PREFIX)?.split_once("..")?;
        let (end, rest) = rest.split_once(" of ")?;
        let (total, fps) = rest.strip_suffix(" fps")?.split_once(" at ")?;
        Some(Self {
            frames: start.parse().ok()?..end.parse().ok()?,
            total: total.parse().ok()?,
            fps: fps.parse().ok()?,
        })
    }

    pub(super) fn is_whole(&self) -> bool {
        self.frames == (0..self.total)
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{:?} of {} at {} fps", self.frames, self.total, self.fps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_still_reads() {
        let note = "keyvis segment v1: frames 60..120 of 180 at 30000/1001 fps";
        let segment = Segment { frames: 60..120, total: 180, fps: "29.97".parse().unwrap() };
        assert_eq!((Segment::parse(note), segment.to_string().as_str()), (Some(segment), note));
    }
}
