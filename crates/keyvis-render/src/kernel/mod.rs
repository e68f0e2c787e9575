//! The inner loops, written once for every instruction set and chosen at run time.
//!
//! They use whole numbers, or floating point that IEEE 754 fixes exactly (no fused or approximate instructions), so
//! every processor gives the same bytes. Everything that a kernel calls is `#[inline(always)]`, as that is how it comes
//! to be compiled for the chosen set.

pub mod blend;
pub mod blur;
pub mod composite;
pub mod gradient;
pub mod raster;
pub mod reduce;
pub mod sample;
pub mod shadow;
#[cfg(test)]
mod tests;
pub mod yuv;

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8, i32x8, u8x32, u16x16};

use crate::grid::Row;

pub static LEVEL: LazyLock<Level> = LazyLock::new(Level::new);

/// Calls a kernel with the best instruction set that this processor has, or with the one given.
macro_rules! vectorized {
    ($($kernel:ident)::+($($argument:expr),* $(,)?)) => {
        $crate::kernel::vectorized!(*$crate::kernel::LEVEL, $($kernel)::+($($argument),*))
    };
    ($level:expr, $($kernel:ident)::+($($argument:expr),* $(,)?)) => {
        fearless_simd::dispatch!($level, simd => $($kernel)::+(simd, $($argument),*))
    };
}
pub(crate) use vectorized;

/// The centre of each pixel across a block, or down it.
const CENTERS: [f32; 8] = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5];

/// Eight pixels with 16 bits for each channel.
#[derive(Clone, Copy)]
struct Wide<S: Simd> {
    red_blue: u16x16<S>,
    green_alpha: u16x16<S>,
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    fn new(pixels: u8x32<S>) -> Self {
        let pairs: u16x16<S> = pixels.bitcast();
        Self { red_blue: pairs & 0xff, green_alpha: pairs >> 8 }
    }

    #[inline(always)]
    fn load(simd: S, row: &Row) -> Self {
        Self::new(u8x32::load_array_ref(simd, row))
    }

    #[inline(always)]
    fn pack(self) -> u8x32<S> {
        (self.red_blue | self.green_alpha << 8).bitcast()
    }

    #[inline(always)]
    fn times(self, weight: u16x16<S>) -> Self {
        Self { red_blue: self.red_blue * weight, green_alpha: self.green_alpha * weight }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { red_blue: self.red_blue + other.red_blue, green_alpha: self.green_alpha + other.green_alpha }
    }

    /// Rounded to the nearest.
    #[inline(always)]
    fn over_255(self) -> Self {
        let (red_blue, green_alpha) = (self.red_blue + 128, self.green_alpha + 128);
        Self { red_blue: (red_blue + (red_blue >> 8)) >> 8, green_alpha: (green_alpha + (green_alpha >> 8)) >> 8 }
    }

    /// `share` of the way to `other`, in 256ths, with each channel in its high byte.
    #[inline(always)]
    fn between(self, other: Self, share: u16x16<S>) -> Self {
        let sum = self.times(u16x16::splat(share.simd, 256) - share).plus(other.times(share));
        Self { red_blue: sum.red_blue + 128, green_alpha: sum.green_alpha + 128 }
    }

    #[inline(always)]
    fn towards(self, other: Self, share: u16x16<S>) -> Self {
        let Self { red_blue, green_alpha } = self.between(other, share);
        Self { red_blue: red_blue >> 8, green_alpha: green_alpha >> 8 }
    }

    /// [`Self::towards`], packed.
    #[inline(always)]
    fn mixed(self, other: Self, share: u16x16<S>) -> u8x32<S> {
        let Self { red_blue, green_alpha } = self.between(other, share);
        (red_blue >> 8 | green_alpha & 0xff00).bitcast()
    }
}

/// Whether every byte is `value`. Unlike `==`, it calls no function.
#[inline(always)]
pub fn all_are(bytes: &[u8], value: u8) -> bool {
    let words = bytes.as_chunks().0.iter().map(|word| u64::from_ne_bytes(*word));
    words.fold(0, |different, word| different | word ^ u64::from_ne_bytes([value; 8])) == 0
}

/// Red, green, blue and alpha of eight pixels, from 0 to 255.
#[inline(always)]
fn to_channels<S: Simd>(simd: S, row: &Row) -> [f32x8<S>; 4] {
    let pixels: i32x8<S> = u8x32::load_array_ref(simd, row).bitcast();
    [
        (pixels & 0xff).to_float(),
        (pixels >> 8 & 0xff).to_float(),
        (pixels >> 16 & 0xff).to_float(),
        (pixels >> 24 & 0xff).to_float(),
    ]
}

/// Drops the fractions of channels, which must be at least 0 and under 256.
#[inline(always)]
fn from_channels<S: Simd>([red, green, blue, alpha]: [f32x8<S>; 4]) -> Row {
    let (red, green): (i32x8<S>, i32x8<S>) = (red.to_int(), green.to_int());
    let (blue, alpha): (i32x8<S>, i32x8<S>) = (blue.to_int(), alpha.to_int());
    (red | green << 8 | blue << 16 | alpha << 24).to_bytes().to_array()
}

/// Not a number gives `low`.
#[inline(always)]
fn clamp<S: Simd>(value: f32x8<S>, low: f32, high: f32) -> f32x8<S> {
    value.max_precise(low).min(high)
}

/// Values from 0 to 255, in order.
#[inline(always)]
fn to_bytes<S: Simd>([a, b, c, d]: [i32x8<S>; 4]) -> [u8; 32] {
    let (first, second) = (a.relaxed_narrow(b).cast_unsigned(), c.relaxed_narrow(d).cast_unsigned());
    first.relaxed_narrow(second).to_array()
}
