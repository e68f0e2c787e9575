//! When a track plays.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Moment, is_default};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Timing {
    pub delay: f32,
    /// The length of one play.
    pub duration: f32,
    /// Null for a loop without end.
    pub iterations: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub direction: PlayDirection,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fill: FillMode,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PlayDirection {
    #[default]
    Normal,
    Reverse,
    Alternate,
    AlternateReverse,
}

/// Whether a track holds its first value before it starts, and its last after it ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FillMode {
    #[default]
    None,
    Forwards,
    Backwards,
    Both,
}

/// Where in its keyframes a track stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Phase {
    /// From 0 to 1.
    pub progress: f32,
    /// Held short of its first step, which matters to stepped easing.
    pub before: bool,
}

impl Timing {
    /// `None` for a loop without end.
    pub fn end(&self) -> Option<f32> {
        self.iterations.map(|iterations| self.delay + self.duration * iterations)
    }

    /// `None` while the track has no effect (Web Animations 1, "core animation effect calculations").
    pub fn phase(&self, moment: Moment) -> Option<Phase> {
        let time = match moment {
            Moment::At(time) => time,
            Moment::Settled => self.end()?,
        };
        let waiting = time < self.delay;
        let ended = !waiting && (self.duration <= 0.0 || self.end().is_some_and(|end| time >= end));
        let plays = match (waiting, ended, self.fill) {
            (true, _, FillMode::Backwards | FillMode::Both) => 0.0,
            (_, true, FillMode::Forwards | FillMode::Both) => self.iterations.unwrap_or(1.0),
            (false, false, _) => (time - self.delay) / self.duration,
            _ => return None,
        };
        let (play, progress) = if ended && plays > 0.0 && plays.fract() == 0.0 {
            (plays - 1.0, 1.0)
        } else {
            (plays.floor(), plays.fract())
        };
        let forwards = match self.direction {
            PlayDirection::Normal => true,
            PlayDirection::Reverse => false,
            PlayDirection::Alternate => play % 2.0 == 0.0,
            PlayDirection::AlternateReverse => play % 2.0 != 0.0,
        };
        Some(if forwards {
            Phase { progress, before: waiting }
        } else {
            Phase { progress: 1.0 - progress, before: ended }
        })
    }
}
