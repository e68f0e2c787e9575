//! One line of a Gaussian blur, and of a reduction. These are mostly plain loops, which the compiler vectorises.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x4};

use super::sample::Edge;
use crate::{Frame, Pixel};

/// The weight, in 65536ths, of each pair of pixels at the same distance. The middle pixel is paired with itself.
pub fn gaussian(sigma: f32) -> Vec<u16> {
    let radius = (sigma * keyvis_scene::BLUR_REACH).ceil() as usize;
    let bell = |distance: usize| libm::expf(-0.5 * (distance as f32 / sigma) * (distance as f32 / sigma));
    let total = 1.0 + 2.0 * (1..=radius).map(bell).sum::<f32>();
    let outer: Vec<u16> = (1..=radius).map(|distance| (bell(distance) / total * 65536.0).round() as u16).collect();
    std::iter::once(32768 - outer.iter().sum::<u16>()).chain(outer).collect()
}

#[inline(always)]
fn weighted(value: u16, weight: u16) -> u16 {
    ((u32::from(value) * u32::from(weight)) >> 16) as u16
}

/// Room for one line's sums, which carry seven bits of fraction.
#[derive(Default)]
pub struct Sums {
    down: Vec<[u16; 4]>,
    across: Vec<u16>,
}

/// Blurs the middle one of `lines` into `target`, which may be wider by the radius on both sides.
#[inline(always)]
pub fn line<S: Simd>(_: S, lines: &[&[Pixel]], weights: &[u16], edge: Edge, sums: &mut Sums, target: &mut [Pixel]) {
    let (radius, width) = (weights.len() - 1, lines[0].len());
    let margin = radius + (target.len() - width) / 2;
    let Sums { down, across } = sums;
    down.clear();
    down.resize(width + 2 * margin, [0; 4]);
    for (distance, &weight) in weights.iter().enumerate() {
        let pairs = lines[radius - distance].as_flattened().iter().zip(lines[radius + distance].as_flattened());
        for (sum, (&above, &below)) in down[margin..].as_flattened_mut().iter_mut().zip(pairs) {
            *sum += weighted((u16::from(above) + u16::from(below)) << 7, weight);
        }
    }
    for index in (0..margin).chain(margin + width..down.len()) {
        if let Some(source) = edge.fold(index as i32 - margin as i32, width as u32) {
            down[index] = down[margin + source];
        }
    }
    across.clear();
    // Half a level for rounding, and what the two passes lose on average by dropping bits.
    across.resize(target.len() * 4, 64 + weights.len() as u16);
    for (distance, &weight) in weights.iter().enumerate() {
        let pairs = down[radius - distance..].as_flattened().iter().zip(down[radius + distance..].as_flattened());
        for (sum, (&before, &after)) in across.iter_mut().zip(pairs) {
            *sum += weighted(before + after, weight);
        }
    }
    for (channel, sum) in target.as_flattened_mut().iter_mut().zip(across) {
        *channel = (*sum >> 7) as u8;
    }
}

/// The pixels that one pixel of a reduced picture covers along one side, each with its share.
pub struct Footprint {
    pub first: usize,
    pub shares: Vec<f32>,
}

/// One for each of `to` pixels that together cover `from`.
pub fn footprints(from: u32, to: u32) -> Vec<Footprint> {
    // In units that divide both kinds of pixel.
    let (small, large) = (u64::from(to), u64::from(from));
    let footprint = |index: u64| {
        let (start, end) = (index * large, (index + 1) * large);
        let share = |pixel: u64| (end.min((pixel + 1) * small) - start.max(pixel * small)) as f32 / from as f32;
        Footprint { first: (start / small) as usize, shares: (start / small..end.div_ceil(small)).map(share).collect() }
    };
    (0..small).map(footprint).collect()
}

/// Gives each pixel of `target` the mean of what it covers of `picture`. `sums` is room to work in.
#[inline(always)]
pub fn reduce<S: Simd>(
    simd: S,
    picture: &Frame,
    down: &Footprint,
    across: &[Footprint],
    sums: &mut Vec<[f32; 4]>,
    target: &mut [Pixel],
) {
    sums.clear();
    sums.resize(picture.width as usize, [0.5; 4]);
    for (y, &share) in (down.first..).zip(&down.shares) {
        for (sum, &channel) in sums.as_flattened_mut().iter_mut().zip(picture.row(y).as_flattened()) {
            *sum += f32::from(channel) * share;
        }
    }
    for (pixel, footprint) in target.iter_mut().zip(across) {
        let mut mean = f32x4::splat(simd, 0.0);
        for (sum, &share) in sums[footprint.first..].iter().zip(&footprint.shares) {
            mean += f32x4::load_array_ref(simd, sum) * share;
        }
        *pixel = mean.min(255.0).to_int::<i32x4<S>>().to_array().map(|channel| channel as u8);
    }
}
