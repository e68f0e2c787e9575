//! Animated GIF: one palette, and of each frame only what changed.

mod palette;

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use gif::{DisposalMethod, Encoder, EncodingError, Repeat};
use keyvis_render::{Drawn, Frame};
use keyvis_scene::Diagnostic;
use rayon::prelude::*;

use self::palette::{CLEAR, Census, Palette};
use crate::atomic::Draft;
use crate::export::Watcher;
use crate::reel::{Projector, Reel};
use crate::unwritable;

const SAMPLED_FRAMES: usize = 16;
/// How many of the other sampled frames the last one counts for.
const LAST_FRAME_WEIGHT: u64 = 8;

pub(crate) fn write(reel: &Reel, path: &Path, watcher: &mut Watcher) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (file, draft) = Draft::create(path)?;
    let failed = |error| match error {
        EncodingError::Io(error) => unwritable(path, &error),
        other => unwritable(path, &io::Error::other(other)),
    };
    let (Ok(width), Ok(height)) = (u16::try_from(reel.size.width), u16::try_from(reel.size.height)) else {
        return Err(unwritable(path, &io::Error::other("a GIF has at most 65535 pixels on a side")));
    };
    let mut projector = Projector::new(reel);
    let palette = survey(&mut projector, reel.frames.clone())?;
    let mut encoder = Encoder::new(BufWriter::new(file), width, height, &palette.table()).map_err(failed)?;
    encoder.set_repeat(Repeat::Infinite).map_err(failed)?;

    let hundredths = |frame| (reel.fps.time(frame) / 10.0).round();
    let mut shown = vec![CLEAR; usize::from(width) * usize::from(height)];
    for index in reel.frames.clone() {
        let indices = match projector.draw(index)? {
            Drawn { changed: false, .. } if index > reel.frames.start => Cow::Borrowed(&shown),
            Drawn { picture, .. } => Cow::Owned(quantise(picture, &palette)),
        };
        // A pixel can only turn clear again if each frame is wiped away, and so each must be whole.
        let mut frame = if reel.render.transparent {
            whole(&indices, width, height)
        } else {
            changes(&shown, &indices, width.into())
        };
        frame.delay = (hundredths(index + 1) - hundredths(index)) as u16;
        encoder.write_frame(&frame).map_err(failed)?;
        if let Cow::Owned(indices) = indices {
            shown = indices;
        }
        watcher.advance()?;
    }
    encoder.into_inner().map_err(failed)?.flush().map_err(|error| unwritable(path, &error))?;
    draft.publish()?;
    Ok(projector.into_warnings())
}

/// Chooses the palette from frames spread over the animation, the last of them above all.
fn survey(projector: &mut Projector<Frame>, frames: Range<u32>) -> Result<Palette, Diagnostic> {
    let mut census = Census::default();
    let mut sampled: Vec<_> = frames.clone().rev().step_by(frames.len().div_ceil(SAMPLED_FRAMES)).collect();
    while let Some(index) = sampled.pop() {
        census.add(&projector.draw(index)?.picture.pixels, if sampled.is_empty() { LAST_FRAME_WEIGHT } else { 1 });
    }
    Ok(census.into_palette())
}

fn quantise(picture: &Frame, palette: &Palette) -> Vec<u8> {
    let (width, mut indices) = (picture.width as usize, vec![0; picture.pixels.len()]);
    indices.par_chunks_mut(width).zip(picture.pixels.par_chunks(width)).enumerate().for_each(|(y, (row, pixels))| {
        for (x, (index, pixel)) in row.iter_mut().zip(pixels).enumerate() {
            *index = palette.index(*pixel, x, y);
        }
    });
    indices
}

fn whole(indices: &[u8], width: u16, height: u16) -> gif::Frame<'_> {
    let dispose = DisposalMethod::Background;
    gif::Frame { width, height, dispose, transparent: Some(CLEAR), buffer: indices.into(), ..gif::Frame::default() }
}

/// The box around the pixels that differ, clear where they do not. With no difference it is one clear pixel.
fn changes(old: &[u8], new: &[u8], width: usize) -> gif::Frame<'static> {
    let rows = || old.chunks(width).zip(new.chunks(width));
    let spans = rows().enumerate().filter(|(_, (old, new))| old != new).filter_map(|(y, (old, new))| {
        let differs = |x: &usize| old[*x] != new[*x];
        Some(((0..width).find(differs)?, y, (0..width).rfind(differs)? + 1, y + 1))
    });
    let (left, top, right, bottom) =
        spans.reduce(|a, b| (a.0.min(b.0), a.1, a.2.max(b.2), b.3)).unwrap_or((0, 0, 1, 1));
    let pixels = rows().take(bottom).skip(top).flat_map(|(old, new)| old[left..right].iter().zip(&new[left..right]));
    gif::Frame {
        left: left as u16,
        top: top as u16,
        width: (right - left) as u16,
        height: (bottom - top) as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(CLEAR),
        buffer: pixels.map(|(old, new)| if old == new { CLEAR } else { *new }).collect(),
        ..gif::Frame::default()
    }
}
