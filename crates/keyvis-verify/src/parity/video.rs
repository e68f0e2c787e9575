//! Frames decoded from an exported MP4.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use image::{Rgb, RgbImage};
use keyvis_export::{ExportOptions, FrameRate};
use keyvis_scene::{Diagnostic, Moment, Scene, Timeline};

use super::{Parity, Sample, View, Witness};
use crate::compare::on_white;

/// The number of the video's frame that is nearest to `time`.
pub fn frame_near(scene: &Scene, time: f32) -> u32 {
    let fps = FrameRate::default();
    ((time / fps.time(1) as f32).round() as u32).min(fps.count(scene.duration).saturating_sub(1))
}

/// Exports as much of the video as reaches `times`, or just its start if there are none.
pub fn add_samples(
    timeline: &Arc<dyn Timeline>,
    times: &[f32],
    scale: f32,
    report: &mut Parity,
) -> Result<(), Diagnostic> {
    let scene = timeline.scene_at(Moment::Settled);
    let times = if times.is_empty() { &[0.0] } else { times };
    let frames = Vec::from_iter(times.iter().map(|&time| frame_near(&scene, time)));
    let folder = tempfile::tempdir().map_err(|error| keyvis_export::unwritable(&std::env::temp_dir(), &error))?;
    let path = folder.path().join("parity.mp4");
    let end = frames.iter().fold(0, |end, frame| end.max(frame + 2));
    keyvis_export::export(
        timeline.clone(),
        &path,
        &ExportOptions { scale, frames: Some(0..end), ..Default::default() },
    )?;
    judge(&**timeline, &frames, scale, &decode(&path, &frames)?, report)
}

/// The `wanted` frames and their neighbours, by number.
fn decode(path: &Path, wanted: &[u32]) -> Result<BTreeMap<u32, RgbImage>, Diagnostic> {
    let decoded = keyvis_export::decode_video(path, |number| wanted.iter().any(|frame| frame.abs_diff(number) <= 1))?;
    Ok(decoded.into_iter().map(|(number, rgba)| (number, on_white(rgba.width(), rgba.height(), &rgba))).collect())
}

pub fn judge(
    timeline: &dyn Timeline,
    frames: &[u32],
    scale: f32,
    decoded: &BTreeMap<u32, RgbImage>,
    report: &mut Parity,
) -> Result<(), Diagnostic> {
    for &frame in frames {
        let view = View::new(timeline, FrameRate::default().moment(frame), scale)?;
        let (width, height) = view.picture.dimensions();
        // An odd side was padded to an even one.
        let near = |shift: i32| {
            let picture = decoded.get(&frame.checked_add_signed(shift)?)?;
            Some(image::imageops::crop_imm(picture, 0, 0, width, height).to_image())
        };
        let own = near(0).unwrap_or_default();
        let sample = judge_picture(&view, &own, report);
        // One frame of slow motion is within the tolerance of a comparison, but still shows as a better match next door.
        let error = gross_error(&view.picture, &own);
        let shift = [-1, 1]
            .into_iter()
            .find(|&shift| near(shift).is_some_and(|other| 2 * gross_error(&view.picture, &other) + NOISE < error));
        report.samples.push(Sample { passed: sample.passed && shift.is_none(), shift, ..sample });
    }
    Ok(())
}

/// Thin lines of strong colour fade in any MP4. Where that alone explains a difference, the frame is held to the picture
/// as faded, and the element is listed.
fn judge_picture(view: &View, decoded: &RgbImage, report: &mut Parity) -> Sample {
    let exact = view.judge(Witness::Mp4, decoded, &[]);
    if exact.passed {
        return exact;
    }
    let faded = View { picture: with_halved_colour(&view.picture), scene: view.scene.clone(), ..*view };
    let allowing = faded.judge(Witness::Mp4, decoded, &[]);
    if !allowing.passed {
        return exact;
    }
    report.skip(
        Witness::Mp4,
        exact.id,
        "MP4 has one colour for four pixels, so its fine colour was compared at that".into(),
    );
    allowing
}

/// Each pixel keeps its BT.709 luma, and takes the mean colour of its square of four.
fn with_halved_colour(picture: &RgbImage) -> RgbImage {
    let luma = |[r, g, b]: [f32; 3]| 0.2126 * r + 0.7152 * g + 0.0722 * b;
    let at = |x: u32, y: u32| picture[(x.min(picture.width() - 1), y.min(picture.height() - 1))].0.map(f32::from);
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let square = [at(x & !1, y & !1), at(x | 1, y & !1), at(x & !1, y | 1), at(x | 1, y | 1)];
        let mean: [f32; 3] =
            std::array::from_fn(|channel| square.iter().map(|pixel| pixel[channel]).sum::<f32>() / 4.0);
        Rgb(mean.map(|channel| (channel - luma(mean) + luma(at(x, y))).round() as u8))
    })
}

/// A [`gross_error`] that compression alone can cause.
const NOISE: u64 = 2000;

/// The summed difference in green, which carries most of the brightness, beyond what compression blurs.
fn gross_error(expected: &RgbImage, actual: &RgbImage) -> u64 {
    const BLURRED_LEVELS: u8 = 6;
    let pairs = expected.as_chunks::<3>().0.iter().zip(actual.as_chunks::<3>().0);
    pairs.map(|(a, b)| u64::from(a[1].abs_diff(b[1]).saturating_sub(BLURRED_LEVELS))).sum()
}
