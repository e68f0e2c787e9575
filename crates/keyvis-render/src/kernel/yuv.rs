//! RGB to BT.709 limited-range YUV 4:2:0.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};

use super::{Wide, to_bytes};
use crate::grid::Block;

/// The shares of red, green and blue, in 32768ths. Those of U and V add up to zero, so greys have no colour.
const Y: [i16; 3] = [5983, 20127, 2032];
const U: [i16; 3] = [-3298, -11094, 14392];
const V: [i16; 3] = [14392, -13072, -1320];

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
fn chroma<S: Simd>(simd: S, upper: Wide<S>, lower: Wide<S>, shares: [i16; 3]) -> i32x8<S> {
    let (left, right) = weigh(simd, upper, shares).deinterleave(weigh(simd, lower, shares));
    (left + right + (257 << 16)) >> 17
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
        let colors = [chroma(simd, a, b, U), chroma(simd, c, d, U), chroma(simd, a, b, V), chroma(simd, c, d, V)];
        let [u, v]: [[[u8; 4]; 4]; 2] = bytemuck::cast(to_bytes(colors));
        for row in 0..4 {
            u_plane[row * across + column] = u[row];
            v_plane[row * across + column] = v[row];
        }
    }
}
