//! Blend modes (Compositing and Blending 1) and colour matrices, which work on straight colours.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use keyvis_scene::BlendMode;

use super::{all_are, clamp, from_channels, to_channels};
use crate::grid::{Block, Row};

/// Four rows of (r, g, b, a, constant), on straight channels from 0 to 1.
pub type ColorMatrix = [[f32; 5]; 4];

/// Red, green and blue from 0 to 1.
type Rgb<S> = [f32x8<S>; 3];

/// Keeps a divisor from being zero.
const TINY: f32 = 1e-6;

#[inline(always)]
fn straight<S: Simd>(simd: S, row: &Row) -> (Rgb<S>, f32x8<S>) {
    let [red, green, blue, alpha] = to_channels(simd, row);
    let scale = f32x8::splat(simd, 1.0) / alpha.max(1.0);
    ([(red * scale).min(1.0), (green * scale).min(1.0), (blue * scale).min(1.0)], alpha * (1.0 / 255.0))
}

/// From premultiplied channels between 0 and 1.
#[inline(always)]
fn rounded<S: Simd>(mut channels: [f32x8<S>; 4]) -> Row {
    for channel in &mut channels {
        *channel = clamp(*channel, 0.0, 1.0) * 255.0 + 0.5;
    }
    from_channels(channels)
}

#[inline(always)]
pub fn recolor<S: Simd>(simd: S, rows: &mut [Row], matrix: &ColorMatrix) {
    for row in rows {
        let ([red, green, blue], alpha) = straight(simd, row);
        let mut out = [alpha; 4];
        for (channel, &[r, g, b, a, constant]) in out.iter_mut().zip(matrix) {
            *channel = clamp(red * r + green * g + blue * b + alpha * a + constant, 0.0, 1.0);
        }
        *row = rounded([out[0] * out[3], out[1] * out[3], out[2] * out[3], out[3]]);
    }
}

#[inline(always)]
pub fn blend<S: Simd>(simd: S, target: &mut [Block], source: &[Block], mode: BlendMode) {
    for (row, above) in target.as_flattened_mut().iter_mut().zip(source.as_flattened()) {
        if all_are(above, 0) {
            continue;
        }
        if mode == BlendMode::PlusLighter {
            row.iter_mut().zip(above).for_each(|(below, above)| *below = below.saturating_add(*above));
            continue;
        }
        let ((below, below_alpha), (above, above_alpha)) = (straight(simd, row), straight(simd, above));
        let (mixed, both) = (mixed(mode, below, above), below_alpha * above_alpha);
        let mut out = [below_alpha + above_alpha - both; 4];
        for channel in 0..3 {
            let apart = below[channel] * (below_alpha - both) + above[channel] * (above_alpha - both);
            out[channel] = apart + mixed[channel] * both;
        }
        *row = rounded(out);
    }
}

#[inline(always)]
fn mixed<S: Simd>(mode: BlendMode, below: Rgb<S>, above: Rgb<S>) -> Rgb<S> {
    let (color, lit_as) = match mode {
        BlendMode::Hue => (with_saturation(above, below), below),
        BlendMode::Saturation => (with_saturation(below, above), below),
        BlendMode::Color => (above, below),
        BlendMode::Luminosity => (below, above),
        _ => {
            return [
                separable(mode, below[0], above[0]),
                separable(mode, below[1], above[1]),
                separable(mode, below[2], above[2]),
            ];
        }
    };
    with_luminosity(color, luminosity(lit_as))
}

#[inline(always)]
fn separable<S: Simd>(mode: BlendMode, below: f32x8<S>, above: f32x8<S>) -> f32x8<S> {
    let (one, product) = (f32x8::splat(below.simd, 1.0), below * above);
    match mode {
        BlendMode::Multiply => product,
        BlendMode::Screen => below + above - product,
        BlendMode::Overlay | BlendMode::HardLight => {
            let chooser = if mode == BlendMode::Overlay { below } else { above };
            chooser.simd_le(0.5).select(product * 2.0, (below + above - product) * 2.0 - 1.0)
        }
        BlendMode::Darken => below.min(above),
        BlendMode::Lighten => below.max(above),
        BlendMode::ColorDodge => (below / (one - above).max(TINY)).min(1.0),
        BlendMode::ColorBurn => one - ((one - below - TINY).max(0.0) / above.max(TINY)).min(1.0),
        BlendMode::SoftLight => {
            let lifted = below.simd_le(0.25).select(((below * 16.0 - 12.0) * below + 4.0) * below, below.sqrt());
            below + (above * 2.0 - 1.0) * above.simd_le(0.5).select(below * (one - below), lifted - below)
        }
        BlendMode::Difference => (below - above).abs(),
        BlendMode::Exclusion => below + above - product * 2.0,
        _ => above,
    }
}

#[inline(always)]
fn luminosity<S: Simd>([red, green, blue]: Rgb<S>) -> f32x8<S> {
    red * 0.3 + green * 0.59 + blue * 0.11
}

#[inline(always)]
fn extremes<S: Simd>([red, green, blue]: Rgb<S>) -> (f32x8<S>, f32x8<S>) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

/// `(color - from) * scale + to`.
#[inline(always)]
fn stretched<S: Simd>([red, green, blue]: Rgb<S>, from: f32x8<S>, scale: f32x8<S>, to: f32x8<S>) -> Rgb<S> {
    [(red - from) * scale + to, (green - from) * scale + to, (blue - from) * scale + to]
}

#[inline(always)]
fn with_saturation<S: Simd>(color: Rgb<S>, model: Rgb<S>) -> Rgb<S> {
    let ((low, high), (model_low, model_high)) = (extremes(color), extremes(model));
    stretched(color, low, (model_high - model_low) / (high - low).max(TINY), f32x8::splat(low.simd, 0.0))
}

/// Greys the colour as far as it takes to keep its channels between 0 and 1.
#[inline(always)]
fn with_luminosity<S: Simd>(color: Rgb<S>, wanted: f32x8<S>) -> Rgb<S> {
    let (own, (low, high)) = (luminosity(color), extremes(color));
    let room = (wanted / (own - low).max(TINY)).min((-wanted + 1.0) / (high - own).max(TINY));
    stretched(color, own, room.min(1.0), wanted)
}
