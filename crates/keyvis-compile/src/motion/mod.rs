//! Presets and CSS animations as tracks.

mod count;
mod cues;
mod drawn;
mod pieces;
mod presets;
mod schedule;
mod tracks;

use keyvis_scene::{Easing, Property, Track};

pub(crate) use count::count_up;
pub(crate) use cues::{Cue, parse_time, read_cues};
pub(crate) use drawn::draw_strokes;
pub(crate) use pieces::{Piece, split_text};
pub use presets::{Preset, PresetKind};
pub(crate) use schedule::Schedule;

/// How a stance, a brief and the edits change the motion that a page asks for.
#[derive(Debug, Clone)]
pub(crate) struct MotionSettings {
    /// Milliseconds between entrances that give no delay.
    pub stagger: f32,
    /// Replaces the easing of entrances.
    pub easing: Option<Easing>,
    /// Multiplies how far presets travel, turn, grow and blur.
    pub intensity: f32,
    /// Divides the length of presets that give no duration.
    pub speed: f32,
    /// No entrance or exit lasts longer, and entrances that give no delay end by then.
    pub latest_end: Option<f32>,
    /// Nothing travels or loops; entrances only fade.
    pub reduced: bool,
    /// By element id. They go over presets and CSS animations.
    pub tracks: Vec<(String, Track)>,
}

impl Default for MotionSettings {
    fn default() -> Self {
        Self {
            stagger: 120.0,
            easing: None,
            intensity: 1.0,
            speed: 1.0,
            latest_end: None,
            reduced: false,
            tracks: Vec::new(),
        }
    }
}

/// Whether tracks of this property change where an element is.
pub(crate) fn moves(property: &Property) -> bool {
    matches!(property, Property::Translate | Property::Rotate | Property::Scale | Property::Transform)
}
