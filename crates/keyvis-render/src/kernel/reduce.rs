//! One line of a picture that is shrunk by averaging.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x4};

use crate::{Frame, Pixel};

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
pub fn line<S: Simd>(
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
