//! One or more designs in a row, as numbered frames.

use std::ops::Range;
use std::sync::Arc;

use keyvis_render::{Drawn, Frame, Player, RenderOptions, YuvFrame};
use keyvis_scene::{Diagnostic, Diagnostics, Moment, Size, Timeline};

use crate::{ExportOptions, FrameRate, Transition};

pub(crate) struct Reel {
    clips: Vec<Clip>,
    transition: Transition,
    pub(crate) render: RenderOptions,
    pub(crate) size: Size,
    pub(crate) fps: FrameRate,
    /// The frames to write.
    pub(crate) frames: Range<u32>,
}

/// During a fade or a slide, a clip's frames overlap its neighbour's.
struct Clip {
    timeline: Arc<dyn Timeline>,
    frames: Range<u32>,
}

impl Reel {
    /// `timelines` is not empty.
    pub(crate) fn new(timelines: &[Arc<dyn Timeline>], options: &ExportOptions) -> Result<Self, Diagnostic> {
        let (fps, render) = (options.fps, options.render());
        let canvas = timelines[0].scene_at(Moment::Settled).size;
        let wanted_overlap =
            if options.transition == Transition::Cut { 0 } else { fps.count(options.transition_duration) };
        let mut clips: Vec<Clip> = Vec::new();
        for timeline in timelines {
            let scene = timeline.scene_at(Moment::Settled);
            if scene.size != canvas {
                let message =
                    format!("scene {} of the sequence is {}, and the first is {canvas}", clips.len() + 1, scene.size);
                return Err(Diagnostic::error(
                    "sizes_differ",
                    message,
                    format!("give them one size with --size {canvas}"),
                ));
            }
            let length = fps.count(scene.duration).max(1);
            // At most half of either clip, so that no frame shows three.
            let start = clips
                .last()
                .map_or(0, |last| last.frames.end - wanted_overlap.min(length / 2).min(last.frames.len() as u32 / 2));
            clips.push(Clip { timeline: timeline.clone(), frames: start..start.saturating_add(length) });
        }
        let size = render.output_size(canvas.rect())?;
        let mut reel = Self { clips, transition: options.transition, render, size, fps, frames: 0..0 };
        let (wanted, total) = (options.frames.clone().unwrap_or(0..u32::MAX), reel.total());
        reel.frames = wanted.start..wanted.end.min(total);
        if reel.frames.is_empty() {
            let message = format!("there are no frames to write from {}: the whole has {total}", wanted.start);
            return Err(Diagnostic::error("no_frames", message, format!("choose --frames within 0..{total}")));
        }
        Ok(reel)
    }

    /// How many frames the whole has.
    pub(crate) fn total(&self) -> u32 {
        self.clips.last().map_or(0, |clip| clip.frames.end)
    }
}

/// Draws a reel's frames, in any order, keeping only the players of the clips on show.
pub(crate) struct Projector<'a, P> {
    reel: &'a Reel,
    players: Vec<(usize, Player)>,
    /// The last frame, if it showed two clips.
    mixture: Option<P>,
    /// From the players that are gone.
    warnings: Diagnostics,
}

impl<'a, P: Picture> Projector<'a, P> {
    pub(crate) fn new(reel: &'a Reel) -> Self {
        Self { reel, players: Vec::new(), mixture: None, warnings: Diagnostics::default() }
    }

    pub(crate) fn draw(&mut self, index: u32) -> Result<Drawn<'_, P>, Diagnostic> {
        let Reel { clips, fps, transition, .. } = self.reel;
        let fresh = self.cue(index)? | self.mixture.take().is_some();
        let moment = |clip: usize| fps.moment(index - clips[clip].frames.start);
        match &mut self.players[..] {
            [(clip, player)] => {
                let drawn = P::draw(player, moment(*clip))?;
                Ok(Drawn { changed: drawn.changed || fresh, ..drawn })
            }
            [(old, leaving), (new, entering)] => {
                let both = clips[*new].frames.start..clips[*old].frames.end;
                let progress = (index - both.start + 1) as f32 / (both.len() + 1) as f32;
                let mixture = self.mixture.insert(P::draw(leaving, moment(*old))?.picture.clone());
                mix(mixture, P::draw(entering, moment(*new))?.picture, *transition, progress);
                Ok(Drawn { picture: mixture, changed: true })
            }
            _ => unreachable!("each frame of a reel shows one clip or two"),
        }
    }

    /// What the frames drawn so far have left out.
    pub(crate) fn into_warnings(mut self) -> Vec<Diagnostic> {
        self.warnings.extend(self.players.into_iter().flat_map(|(_, player)| player.into_warnings()));
        self.warnings.into_vec()
    }

    /// Readies a player for each clip that frame `index` shows, and says whether any is new.
    fn cue(&mut self, index: u32) -> Result<bool, Diagnostic> {
        let clips = &self.reel.clips;
        let over = self.players.extract_if(.., |(clip, _)| !clips[*clip].frames.contains(&index));
        self.warnings.extend(over.flat_map(|(_, player)| player.into_warnings()));
        let kept = self.players.len();
        for (number, clip) in clips.iter().enumerate().filter(|(_, clip)| clip.frames.contains(&index)) {
            if let Err(place) = self.players.binary_search_by_key(&number, |(clip, _)| *clip) {
                self.players.insert(place, (number, Player::new(clip.timeline.clone(), self.reel.render)?));
            }
        }
        Ok(self.players.len() > kept)
    }
}

/// Premultiplied RGBA or YUV. Both mix linearly, so a transition needs no conversion.
pub(crate) trait Picture: Clone + Sync {
    fn draw(player: &mut Player, moment: Moment) -> Result<Drawn<'_, Self>, Diagnostic>;

    fn width(&self) -> usize;

    /// Calls `each` with every row of every plane, and the same row of `other`.
    fn zip_rows(&mut self, other: &Self, each: impl FnMut(&mut [u8], &[u8]));
}

impl Picture for Frame {
    fn draw(player: &mut Player, moment: Moment) -> Result<Drawn<'_, Self>, Diagnostic> {
        player.rgba(moment)
    }

    fn width(&self) -> usize {
        self.width as usize
    }

    fn zip_rows(&mut self, other: &Self, mut each: impl FnMut(&mut [u8], &[u8])) {
        let rows = self.pixels.chunks_mut(other.width()).zip(other.pixels.chunks(other.width()));
        rows.for_each(|(ours, theirs)| each(ours.as_flattened_mut(), theirs.as_flattened()));
    }
}

impl Picture for YuvFrame {
    fn draw(player: &mut Player, moment: Moment) -> Result<Drawn<'_, Self>, Diagnostic> {
        player.yuv(moment)
    }

    fn width(&self) -> usize {
        self.width as usize
    }

    fn zip_rows(&mut self, other: &Self, mut each: impl FnMut(&mut [u8], &[u8])) {
        for (plane, used) in [other.width(), other.width() / 2, other.width() / 2].into_iter().enumerate() {
            let rows = self.planes[plane]
                .chunks_mut(self.strides[plane])
                .zip(other.planes[plane].chunks(other.strides[plane]));
            rows.for_each(|(ours, theirs)| each(&mut ours[..used], &theirs[..used]));
        }
    }
}

/// Turns `picture` into the frame `progress` of the way to `next`.
fn mix<P: Picture>(picture: &mut P, next: &P, transition: Transition, progress: f32) {
    if transition == Transition::Slide {
        let (width, eased) = (next.width(), progress * progress * (3.0 - 2.0 * progress));
        // Whole pairs of pixels, which share their chroma.
        let shift = (eased * (width / 2) as f32).round() as usize * 2;
        picture.zip_rows(next, |row, next| {
            let (moved, length) = (row.len() * shift / width, row.len());
            row.copy_within(moved.., 0);
            row[length - moved..].copy_from_slice(&next[..moved]);
        });
    } else {
        let share = (progress * 256.0).round() as u16;
        picture.zip_rows(next, |row, next| {
            for (old, new) in row.iter_mut().zip(next) {
                *old = ((u16::from(*old) * (256 - share) + u16::from(*new) * share + 128) >> 8) as u8;
            }
        });
    }
}
