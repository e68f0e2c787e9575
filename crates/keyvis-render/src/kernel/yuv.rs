//! RGB to BT.709 limited-range YUV 4:2:0.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};

use super::{Wide, to_bytes};
use crate::grid::Block;

/// The shares of red, green and blue, in 32768ths. Those of U and V add up to zero, so greys have no colour.
const Y: [i16; 3] = [5983, 20127, 2032];
const U: [i16; 3] = [-3298, -11094, 14392];
const V: [i16; 3] = [14392, -13072, -1320];

/// What is added to a colour sample, in 32nds, before its fraction is dropped: a 4x4 Bayer matrix, two rows at a time.
/// The mean of four pixels has lost the picture's own dither, and a dark gradient would show rings of hue.
const DITHER: [[i32; 8]; 2] = [[1, 17, 5, 21, 25, 9, 29, 13], [7, 23, 3, 19, 31, 15, 27, 11]];
/// Where colours are flat, they must stay so.
const ROUNDING: [[i32; 8]; 2] = [[16; 8]; 2];

#[inline(always)]
fn weigh<S: Simd>(simd: S, pixels: Wide<S>, [red, green, blue]: [i16; 3]) -> i32x8<S> {
    let pair = |low: i16, high: i16| i32::from(high) << 16 | i32::from(low as u16);
    let red_blue: i16x16<S> = i32x8::splat(simd, pair(red, blue)).bitcast();
    let green: i16x16<S> = i32x8::splat(simd, pair(green, 0)).bitcast();
    pixels.red_blue.cast_signed().pairwise_dot_product(red_blue)
        + pixels.green_alpha.cast_signed().pairwise_dot_product(green)
}

/// Two rows of four samples, from the sums of two pairs of rows.
#[inline(always)]
fn chroma<S: Simd>(simd: S, upper: Wide<S>, lower: Wide<S>, shares: [i16; 3], bias: i32x8<S>) -> i32x8<S> {
    let (left, right) = weigh(simd, upper, shares).deinterleave(weigh(simd, lower, shares));
    (left + right + (bias << 12) + (128 << 17)) >> 17
}

/// Whether a block is neither of one colour nor crossed by an edge.
#[inline(always)]
fn is_gradient(block: &Block, luma: &[u8]) -> bool {
    const GENTLE: u8 = 8;
    let pixels: [u32; 64] = bytemuck::cast(*block);
    let differing = pixels.iter().fold(0, |differing, pixel| differing | (pixel ^ pixels[0]));
    differing != 0 && luma.iter().fold(0, |most, sample| sample.abs_diff(luma[0]).max(most)) <= GENTLE
}

/// Writes `blocks` into one strip of each plane, from block number `first` on.
#[inline(always)]
pub fn convert<S: Simd>(simd: S, blocks: &[Block], first: usize, [y_plane, u_plane, v_plane]: [&mut [u8]; 3]) {
    let across = y_plane.len() / 64;
    let y_plane = y_plane.as_chunks_mut::<8>().0;
    let (u_plane, v_plane) = (u_plane.as_chunks_mut::<4>().0, v_plane.as_chunks_mut::<4>().0);
    for (block, column) in blocks.iter().zip(first..) {
        let mut luma = [[i32x8::splat(simd, 0); 4]; 2];
        let mut sums = [Wide::load(simd, &block[0]); 4];
        for (index, row) in block.iter().enumerate() {
            let pixels = Wide::load(simd, row);
            luma[index / 4][index % 4] = (weigh(simd, pixels, Y) + (33 << 14)) >> 15;
            sums[index / 2] = if index % 2 == 0 { pixels } else { sums[index / 2].plus(pixels) };
        }
        let luma: [[u8; 8]; 8] = bytemuck::cast([to_bytes(luma[0]), to_bytes(luma[1])]);
        for (row, samples) in luma.into_iter().enumerate() {
            y_plane[row * across + column] = samples;
        }
        let [a, b, c, d] = sums;
        let bias = if is_gradient(block, luma.as_flattened()) { &DITHER } else { &ROUNDING };
        let (top, bottom) = (i32x8::load_array_ref(simd, &bias[0]), i32x8::load_array_ref(simd, &bias[1]));
        let colors = [
            chroma(simd, a, b, U, top),
            chroma(simd, c, d, U, bottom),
            chroma(simd, a, b, V, top),
            chroma(simd, c, d, V, bottom),
        ];
        let [u, v]: [[[u8; 4]; 4]; 2] = bytemuck::cast(to_bytes(colors));
        for row in 0..4 {
            u_plane[row * across + column] = u[row];
            v_plane[row * across + column] = v[row];
        }
    }
}
