//! Whether the exports of one design show the same picture.

use std::sync::Arc;

use keyvis_scene::{Diagnostic, Rect, Timeline};
use serde::Serialize;

#[derive(Debug, Clone)]
pub struct ParityOptions {
    /// Moments to look at besides the settled scene, in milliseconds. `None` chooses them from the tracks.
    pub times: Option<Vec<f32>>,
    pub scales: Vec<f32>,
    /// Also exports an MP4 and compares its frames.
    pub video: bool,
}

impl Default for ParityOptions {
    fn default() -> Self {
        Self { times: None, scales: vec![1.0, 2.0], video: true }
    }
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Parity {
    /// Every sample passed. Says nothing about what is `unverified`.
    pub passed: bool,
    pub samples: Vec<Sample>,
    pub unverified: Vec<Unverified>,
}

/// The export that the renderer's picture is held to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Witness {
    Svg,
    Mp4,
}

/// One comparison of two pictures.
#[derive(Debug, Clone, Serialize)]
pub struct Sample {
    pub against: Witness,
    /// Milliseconds; null for the settled scene.
    pub time: Option<f32>,
    pub scale: f32,
    pub passed: bool,
    pub pixels: f32,
    pub spot: f32,
    /// Of a failure: the element that differs most.
    pub id: Option<String>,
    /// Of a failure: the worst window, on the canvas.
    #[serde(rename = "box")]
    pub area: Option<Rect>,
}

/// Something that no second opinion was had on.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Unverified {
    pub against: Witness,
    pub id: Option<String>,
    pub reason: String,
}

pub fn parity(_timeline: Arc<dyn Timeline>, _options: &ParityOptions) -> Result<Parity, Diagnostic> {
    Err(Diagnostic::error("unsupported_format", "this build cannot write SVG", ""))
}
