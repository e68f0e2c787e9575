//! One line of a Gaussian blur. These are plain loops, which the compiler vectorises.

use fearless_simd::prelude::*;

use super::sample::Edge;
use crate::Pixel;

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
