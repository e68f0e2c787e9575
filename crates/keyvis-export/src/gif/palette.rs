//! One palette for a whole animation, so that nothing flickers.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use color_quant::NeuQuant;
use keyvis_render::{Pixel, unpremultiply};
use rustc_hash::FxHashMap;

type Rgb = [u8; 3];

/// The index that no colour takes.
pub(super) const CLEAR: u8 = 255;
const COLOURS: usize = CLEAR as usize;
/// How many entries may go to flat colours, which are kept exactly.
const MAX_FLAT: usize = 48;
const CACHE_BITS: u32 = 18;
/// A pixel with less alpha is clear, and any other opaque.
const LEAST_ALPHA: u8 = 128;
/// A run of one colour is flat if it has this many pixels, and this squared distance from the colour before it.
const FLAT_RUN: usize = 3;
const SHARP_EDGE: i32 = 64;

/// How often each colour occurs in some frames.
#[derive(Default)]
pub(super) struct Census {
    counts: FxHashMap<Rgb, Count>,
}

#[derive(Default, Clone, Copy)]
struct Count {
    pixels: u64,
    /// The most pixels of it that one frame has in runs with a sharp edge, as fills and text have and gradients do not.
    flat: u64,
    flat_in_frame: u64,
}

impl Census {
    /// `weight` favours frames that stay on show.
    pub(super) fn add(&mut self, pixels: &[Pixel], weight: u64) {
        let mut before = [0; 3];
        for run in pixels.chunk_by(|a, b| a == b) {
            let [r, g, b, alpha] = unpremultiply(run[0]);
            if alpha >= LEAST_ALPHA {
                let count = self.counts.entry([r, g, b]).or_default();
                count.pixels += run.len() as u64 * weight;
                if run.len() >= FLAT_RUN && distance(before, [r, g, b]) > SHARP_EDGE {
                    count.flat_in_frame += run.len() as u64 * weight;
                }
            }
            before = [r, g, b];
        }
        self.counts
            .values_mut()
            .for_each(|count| count.flat = count.flat.max(std::mem::take(&mut count.flat_in_frame)));
    }

    pub(super) fn into_palette(self) -> Palette {
        let mut counts: Vec<_> = self.counts.into_iter().collect();
        counts.sort_unstable_by_key(|&(colour, count)| (std::cmp::Reverse(count.flat), colour));
        let kept = if counts.len() <= COLOURS {
            counts.len()
        } else {
            counts.partition_point(|(_, count)| count.flat > 0).min(MAX_FLAT)
        };
        let mut colours: Vec<_> = counts[..kept].iter().map(|(colour, _)| *colour).collect();
        if kept < counts.len() {
            colours.extend(summarise(&counts[kept..], COLOURS - kept));
        }
        Palette { colours, cache: (0..1 << CACHE_BITS).map(|_| AtomicU64::new(0)).collect() }
    }
}

/// Weighs colours by the root of their area, so that a small bright detail is not outvoted by a large gradient.
fn summarise(counts: &[(Rgb, Count)], size: usize) -> Vec<Rgb> {
    const SAMPLES: u64 = 200_000;
    let total: u64 = counts.iter().map(|(_, count)| count.pixels.isqrt()).sum();
    let (mut samples, mut weight) = (Vec::new(), 0);
    for &([r, g, b], count) in counts {
        weight += count.pixels.isqrt();
        samples.resize((weight * SAMPLES / total) as usize, [r, g, b, 255]);
    }
    NeuQuant::new(1, size, samples.as_flattened()).color_map_rgb().as_chunks().0.to_vec()
}

pub(super) struct Palette {
    colours: Vec<Rgb>,
    /// Each entry is a colour's three bytes, a 1, and its [`Blend`].
    cache: Vec<AtomicU64>,
}

/// Two entries, and how many pixels in 64 take the second.
type Blend = [u8; 3];

impl Palette {
    /// All 256 entries.
    pub(super) fn table(&self) -> Vec<u8> {
        let mut table = self.colours.as_flattened().to_vec();
        table.resize(256 * 3, 0);
        table
    }

    /// Dithers by position alone, so that what stands still keeps its pattern from frame to frame.
    pub(super) fn index(&self, pixel: Pixel, x: usize, y: usize) -> u8 {
        let [r, g, b, alpha] = unpremultiply(pixel);
        if alpha < LEAST_ALPHA {
            return CLEAR;
        }
        let key = u32::from_le_bytes([r, g, b, 1]);
        let slot = &self.cache[(key.wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS)) as usize];
        let mut entry = slot.load(Relaxed);
        if entry as u32 != key {
            let [near, far, share] = self.blend([r, g, b]);
            entry = u64::from_le_bytes([r, g, b, 1, near, far, share, 0]);
            slot.store(entry, Relaxed);
        }
        let [_, _, _, _, near, far, share, _] = entry.to_le_bytes();
        if bayer(x, y) < share { far } else { near }
    }

    /// The nearest entry, and the partner whose mixture with it comes closest without being grainy.
    fn blend(&self, colour: Rgb) -> Blend {
        let entries = || (0..=u8::MAX).zip(self.colours.iter().copied());
        let Some((near, base)) = entries().min_by_key(|(_, entry)| distance(*entry, colour)) else { return [0; 3] };
        let miss = difference(colour, base);
        let mixtures = entries().map(|(far, partner)| {
            let step = difference(partner, base);
            let reach = dot(step, step).max(1);
            let share = ((64 * dot(miss, step) + reach / 2) / reach).clamp(0, 32);
            let left = [0, 1, 2].map(|channel| 64 * miss[channel] - share * step[channel]);
            let grain = i64::from(share * (64 - share)) * i64::from(reach) / 16;
            (i64::from(dot(left, left)) + grain, [near, far, share as u8])
        });
        mixtures.min().map_or([near, near, 0], |(_, blend)| blend)
    }
}

/// The 8x8 ordered-dither matrix, from 0 to 63.
fn bayer(x: usize, y: usize) -> u8 {
    (0..3).fold(0, |value, bit| value << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1) as u8
}

fn difference(a: Rgb, b: Rgb) -> [i32; 3] {
    [0, 1, 2].map(|channel| i32::from(a[channel]) - i32::from(b[channel]))
}

fn dot(a: [i32; 3], b: [i32; 3]) -> i32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn distance(a: Rgb, b: Rgb) -> i32 {
    dot(difference(a, b), difference(a, b))
}
