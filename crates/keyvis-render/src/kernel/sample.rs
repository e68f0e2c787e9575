//! Bilinear sampling of a picture, at 1/256 of a pixel.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u8x16, u8x32, u16x16, u32x8};
use keyvis_scene::Transform;

use super::{CENTERS, Wide, clamp};
use crate::grid::{Block, SIDE};
use crate::{Frame, Pixel};

/// What lies beyond a picture's edges.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Clear,
    Clamp,
    Repeat,
    Mirror,
}

impl Edge {
    /// The row or column that stands for `index`, among `count`.
    #[inline(always)]
    pub fn fold(self, index: i32, count: u32) -> Option<usize> {
        let count = count as i32;
        let folded = match self {
            _ if (0..count).contains(&index) => index,
            Self::Clear => return None,
            Self::Clamp => index.clamp(0, count - 1),
            Self::Repeat => index.rem_euclid(count),
            Self::Mirror => index.rem_euclid(2 * count).min((-1 - index).rem_euclid(2 * count)),
        };
        Some(folded as usize)
    }
}

pub struct Sampler {
    pub picture: Arc<Frame>,
    /// From target pixels to the picture's.
    pub inverse: Transform,
    pub edge: Edge,
    /// Takes the nearest pixel, and mixes none.
    pub pixelated: bool,
}

/// How many columns or rows of the picture one block may span on the quick path.
const WINDOW: usize = 16;

impl Sampler {
    #[inline(always)]
    fn line(&self, y: i32) -> &[Pixel] {
        self.edge.fold(y, self.picture.height).map_or(&[], |y| self.picture.row(y))
    }

    /// `count` pixels of a line from `x` on, gathered in `spare` if they cross an edge.
    #[inline(always)]
    fn window<'a>(&self, line: &'a [Pixel], x: i32, count: usize, spare: &'a mut [Pixel; WINDOW]) -> &'a [Pixel] {
        let start = x as u32 as usize;
        match line.get(start..start + count) {
            Some(pixels) => pixels,
            None => self.gather(line, x, &mut spare[..count]),
        }
    }

    #[cold]
    #[inline(never)]
    fn gather<'a>(&self, line: &[Pixel], first: i32, pixels: &'a mut [Pixel]) -> &'a [Pixel] {
        for (pixel, x) in pixels.iter_mut().zip(first..) {
            *pixel = self.edge.fold(x, self.picture.width).and_then(|x| line.get(x)).copied().unwrap_or_default();
        }
        pixels
    }

    /// Brings a column near the picture without changing what it shows.
    #[inline(always)]
    fn wrapped(&self, x: i32) -> i32 {
        if self.edge == Edge::Repeat { x.rem_euclid(self.picture.width as i32) } else { x }
    }

    /// The pixel at or before each coordinate, and how far the coordinate is towards the next, in 256ths.
    #[inline(always)]
    fn split<S: Simd>(&self, coordinates: f32x8<S>) -> (i32x8<S>, i32x8<S>) {
        let fixed: i32x8<S> = clamp(coordinates * 256.0 - 127.5, -1e9, 1e9).floor().to_int();
        if self.pixelated { ((fixed + 128) >> 8, i32x8::splat(fixed.simd, 0)) } else { (fixed >> 8, fixed & 0xff) }
    }
}

#[inline(always)]
fn for_channels<S: Simd>(shares: i32x8<S>) -> u16x16<S> {
    (shares | shares << 16).bitcast()
}

#[inline(always)]
pub fn shade<S: Simd>(simd: S, sampler: &Sampler, target: &mut [Block], left: i32, top: i32) {
    let whole = |shift: f32| (shift - shift.round()).abs() < 1.0 / 512.0 && shift.abs() < 1e6;
    let quick = |step: f32| step > 0.0 && step < 1.99;
    match sampler.inverse.0 {
        [[1.0, 0.0, x], [0.0, 1.0, y], [0.0, 0.0, 1.0]] if whole(x) && whole(y) => {
            copy(sampler, target, left + x.round() as i32, top + y.round() as i32);
        }
        [[across, 0.0, _], [0.0, down, _], [0.0, 0.0, 1.0]] if quick(across) && quick(down) => {
            stretch(simd, sampler, target, left, top);
        }
        _ => project(simd, sampler, target, left, top),
    }
}

#[inline(always)]
fn copy(sampler: &Sampler, target: &mut [Block], left: i32, top: i32) {
    let lines: [&[Pixel]; 8] = std::array::from_fn(|row| sampler.line(top + row as i32));
    let mut spare = [[0; 4]; WINDOW];
    for (block, x) in target.iter_mut().zip((left..).step_by(SIDE as usize)) {
        let x = sampler.wrapped(x);
        for (row, line) in block.iter_mut().zip(lines) {
            row.copy_from_slice(sampler.window(line, x, 8, &mut spare).as_flattened());
        }
    }
}

/// With no rotation, each line of the picture is stretched across once, and the results are mixed down.
#[inline(always)]
fn stretch<S: Simd>(simd: S, sampler: &Sampler, target: &mut [Block], left: i32, top: i32) {
    let [[step_x, _, shift_x], [_, step_y, shift_y], _] = sampler.inverse.0;
    let centers = f32x8::load_array(simd, CENTERS);
    let (ys, shares_down) = sampler.split((centers + top as f32) * step_y + shift_y);
    let (mut uppers, mut downs) = ([0; 8], [u16x16::splat(simd, 0); 8]);
    for row in 0..8 {
        uppers[row] = ((ys[row] - ys[0]) as usize).min(WINDOW - 2);
        downs[row] = u16x16::splat(simd, shares_down[row] as u16);
    }
    let (mut lines, line_count) = ([&[][..]; WINDOW], uppers[7] + 2);
    for (line, y) in lines[..line_count].iter_mut().zip(ys[0]..) {
        *line = sampler.line(y);
    }
    let (mut stretched, mut spare) = ([Wide::new(u8x32::splat(simd, 0)); WINDOW], [[0; 4]; WINDOW]);
    for (block, x) in target.iter_mut().zip((left..).step_by(SIDE as usize)) {
        let (xs, shares) = sampler.split((centers + x as f32) * step_x + shift_x);
        let (first, columns) = (sampler.wrapped(xs[0]), Columns::new(xs, shares));
        for (out, line) in stretched.iter_mut().zip(&lines[..line_count]) {
            *out = columns.pick(simd, sampler.window(line, first, columns.starts[3] + 4, &mut spare));
        }
        for ((row, upper), down) in block.iter_mut().zip(uppers).zip(downs) {
            stretched[upper % WINDOW].mixed(stretched[(upper + 1) % WINDOW], down).store_array(row);
        }
    }
}

/// Where the eight columns of a block fall in a line. Each two of them read from four neighbouring pixels, which is as
/// many as a shuffle can reach on every processor.
struct Columns<S: Simd> {
    /// The first of those four, counted from that of the first column.
    starts: [usize; 4],
    /// The bytes, among those four pixels, of the pixel at or before each column.
    bytes: u8x32<S>,
    shares: u16x16<S>,
}

impl<S: Simd> Columns<S> {
    #[inline(always)]
    fn new(xs: i32x8<S>, shares: i32x8<S>) -> Self {
        let start = |lane: usize| ((xs[lane] - xs[0]) as usize).min(WINDOW - 4);
        let (evens, _) = xs.deinterleave(xs);
        let within = (xs - evens.zip_low(evens)).min(2);
        let bytes = (within * 0x0404_0404 + 0x0302_0100).to_bytes();
        Self { starts: [0, start(2), start(4), start(6)], bytes, shares: for_channels(shares) }
    }

    #[inline(always)]
    fn pick(&self, simd: S, window: &[Pixel]) -> Wide<S> {
        let mut fours = [u8x16::splat(simd, 0); 4];
        for (four, start) in fours.iter_mut().zip(self.starts) {
            *four = u8x16::from_slice(simd, window[start..start + 4].as_flattened());
        }
        let (first, second) = (fours[0].combine(fours[2]), fours[1].combine(fours[3]));
        let from_first = i32x8::load_array(simd, [1, 1, 0, 0, 1, 1, 0, 0]).simd_eq(1);
        let mut sides = [Wide::new(first); 2];
        for (side, bytes) in sides.iter_mut().zip([self.bytes, self.bytes + 4]) {
            let first: i32x8<S> = first.swizzle_dyn_within_blocks(bytes).bitcast();
            *side = Wide::new(from_first.select(first, second.swizzle_dyn_within_blocks(bytes).bitcast()).to_bytes());
        }
        sides[0].towards(sides[1], self.shares)
    }
}

/// Any transform, perspective included.
#[inline(always)]
fn project<S: Simd>(simd: S, sampler: &Sampler, target: &mut [Block], left: i32, top: i32) {
    let [[a, c, e], [b, d, f], [p, q, r]] = sampler.inverse.0;
    for (block, x) in target.iter_mut().zip((left..).step_by(SIDE as usize)) {
        let across = f32x8::load_array(simd, CENTERS) + x as f32;
        for (row, center) in block.iter_mut().zip(CENTERS) {
            let down = top as f32 + center;
            // What is behind the viewer lands far outside the picture.
            let depth = (across * p + (q * down + r)).max_precise(1e-20);
            let (xs, shares_across) = sampler.split((across * a + (c * down + e)) / depth);
            let (ys, shares_down) = sampler.split((across * b + (d * down + f)) / depth);
            let ([upper, lower], shares) = (neighbours(sampler, xs, ys), for_channels(shares_across));
            let (upper, lower) = (mix_pairs(simd, upper, shares), mix_pairs(simd, lower, shares));
            upper.mixed(lower, for_channels(shares_down)).store_array(row);
        }
    }
}

/// Each given pixel with the one after it, and the two below those.
#[inline(always)]
fn neighbours<S: Simd>(sampler: &Sampler, xs: i32x8<S>, ys: i32x8<S>) -> [[[Pixel; 2]; 8]; 2] {
    let Frame { width, height, pixels } = &*sampler.picture;
    let mut pairs = [[[[0; 4]; 2]; 8]; 2];
    if (xs.cast_unsigned().simd_lt(width - 1) & ys.cast_unsigned().simd_lt(height - 1)).all_true() {
        for (lane, index) in (ys * *width as i32 + xs).to_array().into_iter().enumerate() {
            let square = &pixels[index as usize..][..*width as usize + 2];
            pairs[0][lane].copy_from_slice(&square[..2]);
            pairs[1][lane].copy_from_slice(&square[*width as usize..]);
        }
        return pairs;
    }
    let near = (xs + 1).cast_unsigned().simd_le(*width) & (ys + 1).cast_unsigned().simd_le(*height);
    if sampler.edge != Edge::Clear || near.any_true() {
        let mut spare = [[0; 4]; WINDOW];
        for (lane, (x, y)) in xs.to_array().into_iter().zip(ys.to_array()).enumerate() {
            let x = sampler.wrapped(x);
            pairs[0][lane].copy_from_slice(sampler.window(sampler.line(y), x, 2, &mut spare));
            pairs[1][lane].copy_from_slice(sampler.window(sampler.line(y + 1), x, 2, &mut spare));
        }
    }
    pairs
}

#[inline(always)]
fn mix_pairs<S: Simd>(simd: S, pairs: [[Pixel; 2]; 8], shares: u16x16<S>) -> Wide<S> {
    let [first, second]: [[u32; 8]; 2] = bytemuck::cast(pairs);
    let (before, after) = u32x8::load_array(simd, first).deinterleave(u32x8::load_array(simd, second));
    Wide::new(before.to_bytes()).towards(Wide::new(after.to_bytes()), shares)
}
