//! Laying pixels over others, and mixing them.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16, u32x8, u64x4};
use keyvis_scene::MaskComposite;

use super::{Wide, all_are};
use crate::Pixel;
use crate::grid::{Block, Cover, Row};

/// Byte shuffles that put one value in both 16-bit halves of each pixel. The bytes in between are masked off.
const SPREAD_ALPHA: Row = spread(3, 4);
const SPREAD_COVER: Row = spread(0, 1);

const fn spread(first: usize, step: usize) -> Row {
    let (mut indices, mut byte) = ([0; 32], 0);
    while byte < 32 {
        indices[byte] = ((first + byte / 4 * step) % 16) as u8;
        byte += 1;
    }
    indices
}

#[inline(always)]
fn weights<S: Simd>(simd: S, cover: &[u8; 8]) -> u16x16<S> {
    let bytes = u64x4::splat(simd, u64::from_ne_bytes(*cover)).to_bytes();
    bytes.swizzle_dyn_within_blocks(SPREAD_COVER).bitcast::<u16x16<S>>() & 0xff
}

#[inline(always)]
fn splat<S: Simd>(simd: S, color: Pixel) -> u8x32<S> {
    u32x8::splat(simd, u32::from_ne_bytes(color)).to_bytes()
}

#[inline(always)]
fn row_over<S: Simd>(simd: S, below: &mut Row, above: u8x32<S>) {
    let clearness = !above.swizzle_dyn_within_blocks(SPREAD_ALPHA).bitcast::<u16x16<S>>() & 0xff;
    Wide::load(simd, below).times(clearness).over_255().pack().saturating_add(above).store_array(below);
}

#[inline(always)]
pub fn fill<S: Simd>(simd: S, target: &mut [Block], color: Pixel) {
    let color = splat(simd, color);
    for row in target.as_flattened_mut() {
        color.store_array(row);
    }
}

#[inline(always)]
pub fn color_over<S: Simd>(simd: S, target: &mut [Block], color: Pixel) {
    let color = splat(simd, color);
    for row in target.as_flattened_mut() {
        row_over(simd, row, color);
    }
}

#[inline(always)]
pub fn color_over_covered<S: Simd>(simd: S, target: &mut [Block], color: Pixel, covers: &[Cover]) {
    let color = Wide::new(splat(simd, color));
    for (row, cover) in target.as_flattened_mut().iter_mut().zip(covers.as_flattened()) {
        row_over(simd, row, color.times(weights(simd, cover)).over_255().pack());
    }
}

#[inline(always)]
pub fn over<S: Simd>(simd: S, target: &mut [Block], source: &[Block]) {
    for (below, above) in target.iter_mut().zip(source) {
        if all_are(above.as_flattened(), 0) {
            continue;
        }
        for (below, above) in below.iter_mut().zip(above) {
            row_over(simd, below, u8x32::load_array_ref(simd, above));
        }
    }
}

#[inline(always)]
pub fn over_covered<S: Simd>(simd: S, target: &mut [Block], source: &[Block], covers: &[Cover]) {
    let rows = target.as_flattened_mut().iter_mut().zip(source.as_flattened());
    for ((below, above), cover) in rows.zip(covers.as_flattened()) {
        row_over(simd, below, Wide::load(simd, above).times(weights(simd, cover)).over_255().pack());
    }
}

/// Keeps `target` where it is covered, and takes it back to `before` where it is not.
#[inline(always)]
pub fn mix<S: Simd>(simd: S, target: &mut [Block], before: &[Block], covers: &[Cover]) {
    let rows = target.as_flattened_mut().iter_mut().zip(before.as_flattened());
    for ((row, before), cover) in rows.zip(covers.as_flattened()) {
        mix_row(simd, row, before, weights(simd, cover));
    }
}

/// [`mix`], with the same cover everywhere.
#[inline(always)]
pub fn fade<S: Simd>(simd: S, target: &mut [Block], before: &[Block], opacity: u8) {
    for (row, before) in target.as_flattened_mut().iter_mut().zip(before.as_flattened()) {
        mix_row(simd, row, before, u16x16::splat(simd, opacity.into()));
    }
}

#[inline(always)]
fn mix_row<S: Simd>(simd: S, row: &mut Row, before: &Row, weight: u16x16<S>) {
    let sum = Wide::load(simd, row).times(weight).plus(Wide::load(simd, before).times(weight ^ 0xff));
    sum.over_255().pack().store_array(row);
}

/// The product of two shares of 255.
#[inline(always)]
pub fn multiply(a: u8, b: u8) -> u8 {
    let product = u16::from(a) * u16::from(b) + 128;
    ((product + (product >> 8)) >> 8) as u8
}

/// Joins the alpha or the luminance of `layer` to the covers of the mask layers below it.
#[inline(always)]
pub fn join_mask<S: Simd>(_: S, covers: &mut [Cover], layer: &[Block], luminance: bool, join: MaskComposite) {
    let shares: [u32; 4] = if luminance { [54, 183, 19, 0] } else { [0, 0, 0, 256] };
    // How much of the layer shows outside the covers, how much inside, and how much of the covers shows outside it.
    let [alone, both, below_alone] = match join {
        MaskComposite::Add => [255, 255, 255],
        MaskComposite::Subtract => [255, 0, 0],
        MaskComposite::Intersect => [0, 255, 0],
        MaskComposite::Exclude => [255, 0, 255],
    };
    let pixels = layer.as_flattened().as_flattened().as_chunks::<4>().0;
    for (below, pixel) in covers.as_flattened_mut().as_flattened_mut().iter_mut().zip(pixels) {
        let pixel = u32::from_le_bytes(*pixel);
        let weighted = (0..4).map(|channel| (pixel >> (8 * channel) & 0xff) * shares[channel]);
        let above = ((weighted.sum::<u32>() + 128) >> 8) as u8;
        let shared = multiply(above, *below);
        *below = (((above - shared) & alone) + (shared & both)).saturating_add((*below - shared) & below_alone);
    }
}
