//! Whether the exports of one design show the same picture.
//!
//! The renderer is held to two witnesses: resvg drawing the semantic SVG, and frames decoded from an exported MP4.

mod blame;
#[cfg(test)]
mod effects;
mod svg;
#[cfg(test)]
mod tests;
mod video;

use std::sync::Arc;

use image::RgbImage;
use keyvis_export::{FrameRate, SvgOptions};
use keyvis_render::RenderOptions;
use keyvis_scene::{Diagnostic, Moment, Rect, Scene, Timeline, Transform};
use serde::Serialize;

use crate::compare::{Comparison, on_white};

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
    /// Of a failure in a video: the picture is found this many frames late, or early if negative.
    pub shift: Option<i32>,
}

/// Something that no second opinion was had on.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Unverified {
    pub against: Witness,
    pub id: Option<String>,
    pub reason: String,
}

pub fn parity(timeline: Arc<dyn Timeline>, options: &ParityOptions) -> Result<Parity, Diagnostic> {
    let times = options.times.clone().unwrap_or_else(|| telling_times(&timeline.scene_at(Moment::Settled)));
    let mut report = Parity::default();
    let has_video = options.video
        && keyvis_export::ffmpeg_version().map_err(|why| report.skip(Witness::Mp4, None, why.message)).is_ok();
    for &scale in &options.scales {
        for moment in std::iter::once(Moment::Settled).chain(times.iter().copied().map(Moment::At)) {
            let view = View::new(&*timeline, moment, scale)?;
            let vectors = keyvis_export::svg(&view.scene, &SvgOptions { moment, scale, ..SvgOptions::default() })?;
            let unseen = Vec::from_iter(vectors.flattened.iter().map(|node| node.area));
            report.samples.push(view.judge(
                Witness::Svg,
                &svg::draw(&vectors.text, view.picture.dimensions())?,
                &unseen,
            ));
            for node in vectors.flattened {
                report.skip(Witness::Svg, node.id, format!("SVG has no {}, so it is embedded as pixels", node.reason));
            }
        }
        if has_video {
            video::add_samples(&timeline, &times, scale, &mut report)?;
        }
    }
    report.passed = report.samples.iter().all(|sample| sample.passed);
    Ok(report)
}

impl Parity {
    fn skip(&mut self, against: Witness, id: Option<String>, reason: String) {
        let unverified = Unverified { against, id, reason };
        if !self.unverified.contains(&unverified) {
            self.unverified.push(unverified);
        }
    }
}

/// The times of up to three frames, early, midway and late, each while some track is well under way.
fn telling_times(scene: &Scene) -> Vec<f32> {
    let fps = FrameRate::default();
    let tracks = scene.elements.iter().flat_map(|element| &element.motion).flat_map(|motion| &motion.tracks);
    let under_way = tracks.map(|track| (track.timing.delay + track.timing.duration.min(scene.duration) / 4.0).max(0.0));
    let mut frames = Vec::from_iter(under_way.map(|time| video::frame_near(scene, time)));
    frames.sort_unstable();
    let mut chosen =
        Vec::from_iter([frames.first(), frames.get(frames.len() / 2), frames.last()].into_iter().flatten());
    chosen.dedup();
    chosen.into_iter().map(|&frame| fps.time(frame) as f32).collect()
}

/// The renderer's picture of one moment.
struct View {
    scene: Arc<Scene>,
    moment: Moment,
    scale: f32,
    picture: RgbImage,
}

impl View {
    fn new(timeline: &dyn Timeline, moment: Moment, scale: f32) -> Result<Self, Diagnostic> {
        let scene = timeline.scene_at(moment);
        let frame = keyvis_render::render(&scene, moment, &RenderOptions { scale, transparent: false })?;
        Ok(Self { scene, moment, scale, picture: on_white(frame.width, frame.height, frame.bytes()) })
    }

    /// `unseen` are areas of the canvas that the witness did not draw for itself.
    fn judge(&self, against: Witness, witnessed: &RgbImage, unseen: &[Rect]) -> Sample {
        let scaled = |area: &Rect, scale: f32| Transform::scale(scale, scale).apply_rect(area);
        let unseen = Vec::from_iter(unseen.iter().map(|area| scaled(area, self.scale)));
        let comparison = Comparison::ignoring(&self.picture, witnessed, &unseen);
        let (pixels, spot) = comparison.as_ref().map_or((1.0, 1.0), |found| (found.pixels, found.spot));
        let passed = comparison.as_ref().is_some_and(Comparison::matches);
        let failure = comparison.filter(|_| !passed);
        let blamed = failure.as_ref().and_then(|found| {
            let spots = found.differing_blocks().filter(|block| block.overlaps(&found.worst_window));
            let spots = spots.map(|block| scaled(&block, 1.0 / self.scale).center());
            blame::likeliest(&self.scene, self.moment, &Vec::from_iter(spots))
        });
        Sample {
            against,
            time: if let Moment::At(time) = self.moment { Some(time) } else { None },
            scale: self.scale,
            passed,
            pixels,
            spot,
            id: blamed.map(|index| self.scene.elements[index].id.clone()),
            area: failure.map(|found| scaled(&found.worst_window, 1.0 / self.scale)),
            shift: None,
        }
    }
}
