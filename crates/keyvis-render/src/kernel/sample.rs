//! Bilinear sampling of a picture, at 1/256 of a pixel.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u8x32, u16x16, u32x8};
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

    #[inline(always)]
    fn pixel(&self, line: &[Pixel], x: i32) -> Pixel {
        self.edge.fold(x, self.picture.width).and_then(|x| line.get(x)).copied().unwrap_or_default()
    }

    /// `N` pixels of a line, from `x` on.
    #[inline(always)]
    fn window<const N: usize>(&self, line: &[Pixel], x: i32) -> [Pixel; N] {
        match line.get(x as usize..).and_then(<[Pixel]>::first_chunk) {
            Some(pixels) => *pixels,
            None => self.window_over_edge(line, x),
        }
    }

    #[inline(never)]
    fn window_over_edge<const N: usize>(&self, line: &[Pixel], x: i32) -> [Pixel; N] {
        if line.is_empty() { [[0; 4]; N] } else { std::array::from_fn(|index| self.pixel(line, x + index as i32)) }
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
    for (block, x) in target.iter_mut().zip((left..).step_by(SIDE as usize)) {
        let x = sampler.wrapped(x);
        for (row, line) in block.iter_mut().zip(lines) {
            *row = bytemuck::cast(sampler.window::<8>(line, x));
        }
    }
}

/// With no rotation, each line of the picture is stretched across once, and the results are mixed down.
#[inline(always)]
fn stretch<S: Simd>(simd: S, sampler: &Sampler, target: &mut [Block], left: i32, top: i32) {
    let [[step_x, _, shift_x], [_, step_y, shift_y], _] = sampler.inverse.0;
    let centers = f32x8::load_array(simd, CENTERS);
    let (ys, downs) = sampler.split((centers + top as f32) * step_y + shift_y);
    let uppers = (ys - ys[0]).to_array().map(|index| (index as usize).min(WINDOW - 2));
    let first_line = ys[0];
    let lines: [&[Pixel]; WINDOW] = std::array::from_fn(|index| sampler.line(first_line + index as i32));
    let mut stretched = [Wide::new(u8x32::splat(simd, 0)); WINDOW];
    for (block, x) in target.iter_mut().zip((left..).step_by(SIDE as usize)) {
        let (xs, across) = sampler.split((centers + x as f32) * step_x + shift_x);
        let (first, across) = (sampler.wrapped(xs[0]), for_channels(across));
        let lefts = ((xs - xs[0]).min(WINDOW as i32 - 2) * 0x0404_0404 + 0x0302_0100).to_bytes();
        let narrow = xs[7] - xs[0] < 7;
        for (out, line) in stretched.iter_mut().zip(&lines[..uppers[7] + 2]) {
            let [near, far]: [[u8; 32]; 2] = bytemuck::cast(sampler.window::<WINDOW>(line, first));
            let (near, far) = (u8x32::load_array(simd, near), u8x32::load_array(simd, far));
            let (before, after) = if narrow {
                (near.swizzle_dyn(lefts), near.swizzle_dyn(lefts + 4))
            } else {
                (near.concat_swizzle_dyn(far, lefts), near.concat_swizzle_dyn(far, lefts + 4))
            };
            *out = Wide::new(before).towards(Wide::new(after), across);
        }
        for (index, row) in block.iter_mut().enumerate() {
            let down = u16x16::splat(simd, downs[index] as u16);
            stretched[uppers[index]].towards(stretched[uppers[index] + 1], down).pack().store_array(row);
        }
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
            let mut pairs = [[[[0; 4]; 2]; 8]; 2];
            for (lane, (x, y)) in xs.to_array().into_iter().zip(ys.to_array()).enumerate() {
                pairs[0][lane] = sampler.window::<2>(sampler.line(y), x);
                pairs[1][lane] = sampler.window::<2>(sampler.line(y + 1), x);
            }
            let shares = for_channels(shares_across);
            let (upper, lower) = (mix_pairs(simd, pairs[0], shares), mix_pairs(simd, pairs[1], shares));
            upper.towards(lower, for_channels(shares_down)).pack().store_array(row);
        }
    }
}

#[inline(always)]
fn mix_pairs<S: Simd>(simd: S, pairs: [[Pixel; 2]; 8], shares: u16x16<S>) -> Wide<S> {
    let [first, second]: [[u32; 8]; 2] = bytemuck::cast(pairs);
    let (before, after) = u32x8::load_array(simd, first).deinterleave(u32x8::load_array(simd, second));
    Wide::new(before.to_bytes()).towards(Wide::new(after.to_bytes()), shares)
}
