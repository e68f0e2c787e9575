//! WCAG 2.3.1, on the frames of the video: no general or red flash more than three times in a second.

use std::collections::VecDeque;

use keyvis_render::{Pixel, Player, RenderOptions};
use keyvis_scene::{ElementIndex, Moment, Rect, Rgba};
use serde::Deserialize;

use super::{Check, Fault, Faults, Subject};

/// The frames are watched at this many cells along their longer side.
const CELLS: f32 = 96.0;
/// Ten degrees of sight take in a third of a screen's width and of its height.
const FIELDS_ACROSS: usize = 3;
/// On WCAG's scale of (R - G - B) × 320.
const RED_CHANGE: f32 = 20.0;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flashing {
    max_flashes: usize,
    /// In relative luminance.
    min_change: f32,
    /// A change counts only if its darker end is below this.
    max_darker: f32,
    min_field_share: f32,
    frames_per_second: std::num::NonZeroU8,
}

impl Check for Flashing {
    fn faults(&self, subject: &Subject) -> Faults {
        let scene = subject.scene;
        if subject.tracks().next().is_none() {
            return Ok(Vec::new());
        }
        let scale = (CELLS / scene.size.width.max(scene.size.height) as f32).min(1.0);
        let mut player = Player::new(subject.timeline.clone(), RenderOptions { scale, transparent: false })?;
        let (columns, rate) = (player.size().width as usize, u32::from(self.frames_per_second.get()));
        let linear: [f32; 256] = std::array::from_fn(|level| Rgba::new(level as u8, 0, 0, 255).to_linear()[0]);
        let mut cells = vec![[Swings::default(), Swings::default()]; columns * player.size().height as usize];
        for frame in 0..(scene.duration * rate as f32 / 1000.0).ceil() as u32 {
            let time = frame as f32 * 1000.0 / rate as f32;
            let watch = |([light, red], pixel): (&mut [Swings; 2], &Pixel)| {
                let (luminance, redness) = light_and_red(pixel, &linear);
                light.see(luminance, frame, self.min_change, self.max_darker);
                red.see(redness, frame, RED_CHANGE, f32::INFINITY);
                light.since(frame, rate).max(red.since(frame, rate)) > 2 * self.max_flashes
            };
            let flashing: Vec<_> =
                cells.iter_mut().zip(&player.rgba(Moment::At(time))?.picture.pixels).map(watch).collect();
            if let Some(cells) = self.hazard(&flashing, columns) {
                let area = Rect::new(cells.x / scale, cells.y / scale, cells.width / scale, cells.height / scale);
                let message = format!("a large area flashes more than {} times in a second", self.max_flashes);
                let hint = "slow it down, make it smaller, or lower its contrast; flashing can cause seizures";
                return Ok(vec![Fault {
                    time: Some(time.round()),
                    ..Fault::new(culprit(subject, area), message, hint).over(area)
                }]);
            }
        }
        Ok(Vec::new())
    }
}

impl Flashing {
    /// The box around the flashing cells, if they fill too much of some field of view.
    fn hazard(&self, flashing: &[bool], columns: usize) -> Option<Rect> {
        let rows = flashing.len() / columns;
        let (width, height) = (columns.div_ceil(FIELDS_ACROSS), rows.div_ceil(FIELDS_ACROSS));
        let allowed = (self.min_field_share * (width * height) as f32) as usize;
        let count = |cells: &[bool]| cells.iter().filter(|&&cell| cell).count();
        let in_field = |left: usize, top: usize| -> usize {
            flashing.chunks(columns).skip(top).take(height).map(|row| count(&row[left..left + width])).sum()
        };
        let is_hazard = count(flashing) > allowed
            && (0..=rows - height).any(|top| (0..=columns - width).any(|left| in_field(left, top) > allowed));
        let cell = |index: usize| Rect::new((index % columns) as f32, (index / columns) as f32, 1.0, 1.0);
        let lit = (0..flashing.len()).filter(|&index| flashing[index]);
        is_hazard.then(|| lit.fold(Rect::default(), |all, index| all.union(&cell(index))))
    }
}

/// Relative luminance, and how red the pixel is if it is a saturated red.
fn light_and_red(pixel: &Pixel, linear: &[f32; 256]) -> (f32, f32) {
    let [r, g, b] = [pixel[0], pixel[1], pixel[2]].map(|level| linear[usize::from(level)]);
    let is_saturated = r >= 0.8 * (r + g + b);
    (0.2126 * r + 0.7152 * g + 0.0722 * b, if is_saturated { (r - g - b) * 320.0 } else { 0.0 })
}

/// The element over `area` whose keyframes come fastest.
fn culprit(subject: &Subject, area: Rect) -> Option<ElementIndex> {
    let paces = subject.tracks().map(|(index, track)| {
        let changes = track.keyframes.len() as f32 - 1.0;
        let is_near = subject.scene.elements[index].bounds.overlaps(&area);
        let repeats = changes * track.timing.iterations.unwrap_or(f32::INFINITY) > 2.0;
        (index, (is_near, repeats, changes / track.timing.duration.max(1.0)))
    });
    paces.max_by(|(_, a), (_, b)| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal)).map(|(index, _)| index)
}

/// The turns from rising to falling and back of one measure in one cell. Two of them are a flash.
#[derive(Debug, Clone, Default)]
struct Swings {
    /// The least and greatest values since the last turn.
    range: Option<(f32, f32)>,
    rising: Option<bool>,
    /// The frames of the recent turns.
    turns: VecDeque<u32>,
}

impl Swings {
    fn see(&mut self, value: f32, frame: u32, min_change: f32, max_darker: f32) {
        let (low, high) = self.range.map_or((value, value), |(low, high)| (low.min(value), high.max(value)));
        let rises = self.rising != Some(true) && value - low >= min_change && low < max_darker;
        let falls = self.rising != Some(false) && high - value >= min_change && value < max_darker;
        self.range = Some(if rises || falls { (value, value) } else { (low, high) });
        if rises || falls {
            self.rising = Some(rises);
            self.turns.push_back(frame);
        }
    }

    /// How many turns fell in the `span` frames that end with `frame`.
    fn since(&mut self, frame: u32, span: u32) -> usize {
        while self.turns.pop_front_if(|turn| *turn + span <= frame).is_some() {}
        self.turns.len()
    }
}
