//! When each preset plays, and how long the video lasts.

use keyvis_scene::{FillMode, Timing};
use keyvis_style::NodeId;

use super::{Cue, MotionSettings, Preset, PresetKind};
use crate::page::Page;

/// Staggered entrances have all begun by then, however many there are.
const LATEST_START: f32 = 2400.0;
/// The longest that a reveal takes to get from its first piece to its last, unless its length is given.
const LONGEST_REVEAL: f32 = 4000.0;
/// How long the finished design stays in view.
const HOLD: f32 = 1500.0;
const SHORTEST: f32 = 3000.0;
/// A loop or a camera move needs longer to be seen.
const SHORTEST_WITH_LOOPS: f32 = 6000.0;
/// Of a video whose length is not given, however long its animations run.
const LONGEST: f32 = 60_000.0;

/// A cue with its times decided.
#[derive(Debug, Clone)]
pub(super) struct Play {
    pub node: NodeId,
    pub preset: &'static Preset,
    pub timing: Timing,
    /// From one piece of text to the next.
    pub step: f32,
    pub pieces: usize,
}

impl Play {
    fn new(cue: &Cue, settings: &MotionSettings) -> Self {
        let (preset, gaps) = (cue.preset, cue.pieces.saturating_sub(1) as f32);
        let step = preset.each.map_or(0.0, |each| each.step.min(LONGEST_REVEAL / gaps.max(1.0)));
        let pace = cue.duration.map_or(1.0 / settings.speed, |given| given / (preset.duration + step * gaps));
        let timing = Timing {
            delay: cue.delay.unwrap_or(0.0),
            duration: cue.duration.filter(|_| gaps == 0.0).unwrap_or(preset.duration * pace),
            iterations: (preset.kind != PresetKind::Loop).then_some(1.0),
            direction: preset.repeat.unwrap_or_default(),
            fill: match preset.kind {
                PresetKind::Entrance | PresetKind::Loop => FillMode::Backwards,
                PresetKind::Exit => FillMode::Forwards,
                PresetKind::Camera => FillMode::Both,
            },
        };
        let mut play = Self { node: cue.node, preset, timing, step: step * pace, pieces: cue.pieces };
        let budget = settings.latest_end.filter(|_| matches!(preset.kind, PresetKind::Entrance | PresetKind::Exit));
        if let Some(budget) = budget.filter(|&budget| play.length() > budget) {
            play.step *= budget / play.length();
            play.timing.duration = (budget - play.step * gaps).floor();
        }
        play
    }

    /// Of one play, over all its pieces.
    fn length(&self) -> f32 {
        self.timing.duration + self.step * self.pieces.saturating_sub(1) as f32
    }
}

pub(crate) struct Schedule<'a> {
    /// One for each cue.
    pub(super) plays: Vec<Play>,
    pub(super) settings: &'a MotionSettings,
    /// Of the video.
    pub duration: f32,
}

impl<'a> Schedule<'a> {
    pub fn new(page: &Page, cues: &[Cue], settings: &'a MotionSettings, duration: Option<f32>) -> Self {
        let plays = cues.iter().map(|cue| Play::new(cue, settings)).collect();
        let mut schedule = Self { plays, settings, duration: 0.0 };
        schedule.stagger(page, cues, duration);
        schedule.duration = duration.unwrap_or_else(|| schedule.natural_duration(page, cues));
        for (play, cue) in schedule.plays.iter_mut().zip(cues) {
            match play.preset.kind {
                PresetKind::Exit if cue.delay.is_none() => {
                    play.timing.delay = (schedule.duration - play.length()).max(0.0)
                }
                PresetKind::Camera if cue.duration.is_none() => {
                    play.timing.duration = (schedule.duration - play.timing.delay).max(0.0)
                }
                _ => {}
            }
        }
        schedule
    }

    /// Starts the entrances that give no delay one after another in reading order, each group in one stretch.
    fn stagger(&mut self, page: &Page, cues: &[Cue], duration: Option<f32>) {
        /// The pause before another group, in steps.
        const BETWEEN_GROUPS: f32 = 1.5;
        let waiting =
            cues.iter().enumerate().filter(|(_, cue)| cue.preset.kind == PresetKind::Entrance && cue.delay.is_none());
        let mut first_of_group = rustc_hash::FxHashMap::default();
        let mut turns = Vec::new();
        for (index, cue) in waiting {
            let group = page.tree.ancestors(cue.node).find_map(|node| page.tree[node].attribute("data-kv-group"));
            let first = group.map_or(index, |group| *first_of_group.entry(group.trim()).or_insert(index));
            turns.push((first, index, group));
        }
        turns.sort_unstable();
        let mut steps = vec![0.0; turns.len()];
        for (turn, pair) in turns.windows(2).enumerate() {
            let is_new_element = cues[pair[0].1].node != cues[pair[1].1].node;
            steps[turn + 1] =
                steps[turn] + if pair[0].2 == pair[1].2 { f32::from(is_new_element) } else { BETWEEN_GROUPS };
        }
        let deadline = duration.into_iter().chain(self.settings.latest_end).fold(f32::INFINITY, f32::min);
        let room = |(turn, steps): (&(_, usize, _), &f32)| {
            (deadline - self.plays[turn.1].length()).clamp(0.0, LATEST_START) / steps
        };
        let step =
            turns.iter().zip(&steps).filter(|(_, steps)| **steps > 0.0).map(room).fold(self.settings.stagger, f32::min);
        for ((_, index, _), steps) in turns.into_iter().zip(steps) {
            self.plays[index].timing.delay = (steps * step).floor();
        }
    }

    fn natural_duration(&self, page: &Page, cues: &[Cue]) -> f32 {
        let css = page.tree.nodes.iter().flat_map(|node| &node.animations).map(|animation| animation.timing);
        let others: Vec<_> = css.chain(self.settings.tracks.iter().map(|(_, track)| track.timing)).collect();
        let mut loops = others.iter().any(|timing| timing.end().is_none());
        let (mut settled, mut leaving, mut left) =
            (others.iter().filter_map(Timing::end).fold(0.0, f32::max), 0.0_f32, 0.0_f32);
        for (play, cue) in self.plays.iter().zip(cues) {
            let end = play.timing.delay + play.length();
            match play.preset.kind {
                PresetKind::Entrance => settled = settled.max(end),
                PresetKind::Exit if cue.delay.is_none() => leaving = leaving.max(play.length()),
                PresetKind::Exit => left = left.max(end),
                PresetKind::Camera if cue.duration.is_some() => left = left.max(end),
                PresetKind::Loop | PresetKind::Camera => loops = true,
            }
        }
        let length =
            (settled + HOLD + leaving).max(left).clamp(if loops { SHORTEST_WITH_LOOPS } else { SHORTEST }, LONGEST);
        (length / 100.0).ceil() * 100.0
    }

    pub(super) fn plays_of(&self, node: NodeId) -> impl Iterator<Item = &Play> {
        let first = self.plays.partition_point(|play| play.node < node);
        self.plays[first..].iter().take_while(move |play| play.node == node)
    }

    pub fn is_camera(&self, node: NodeId) -> bool {
        self.plays_of(node).any(|play| play.preset.kind == PresetKind::Camera)
    }
}
