//! Whether two pictures look alike to a person, forgiving how edges were smoothed.
//!
//! The pictures are cut into 4x4 blocks. A block differs when its mean colour is off by more than 12 levels in some
//! channel, even with the second picture moved by a pixel in any direction.

use image::{Rgb, RgbImage};
use keyvis_scene::Rect;
use rayon::prelude::*;

const BLOCK: u32 = 4;
const LEVELS: u8 = 12;
/// The side of the window that finds one broken spot, in blocks.
const WINDOW: usize = 16;

/// Where two pictures of one size differ.
#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    /// The share of all blocks that differ.
    pub pixels: f32,
    /// The share of blocks that differ in the worst 64x64 window.
    pub spot: f32,
    /// That window, in pixels.
    pub worst_window: Rect,
    columns: usize,
    differing: Vec<bool>,
}

impl Comparison {
    pub const MAX_PIXELS: f32 = 0.01;
    pub const MAX_SPOT: f32 = 0.2;

    /// `None` if the sizes differ, or the pictures are empty.
    pub fn new(expected: &RgbImage, actual: &RgbImage) -> Option<Self> {
        Self::ignoring(expected, actual, &[])
    }

    /// As [`Self::new`], but a block that touches one of `ignored` never differs.
    pub fn ignoring(expected: &RgbImage, actual: &RgbImage, ignored: &[Rect]) -> Option<Self> {
        if expected.dimensions() != actual.dimensions() || expected.is_empty() {
            return None;
        }
        let columns = expected.width().div_ceil(BLOCK) as usize;
        let blocks = columns * expected.height().div_ceil(BLOCK) as usize;
        let differs = |index: usize| {
            let (x, y) = ((index % columns) as u32 * BLOCK, (index / columns) as u32 * BLOCK);
            block_differs(expected, actual, x, y) && !ignored.iter().any(|area| area.overlaps(&block(index, columns)))
        };
        let differing: Vec<bool> = (0..blocks).into_par_iter().map(differs).collect();
        let pixels = differing.iter().filter(|&&differs| differs).count() as f32 / blocks as f32;
        let (spot, worst_window) = worst_window(&differing, columns);
        Some(Self { pixels, spot, worst_window, columns, differing })
    }

    pub fn matches(&self) -> bool {
        self.pixels <= Self::MAX_PIXELS && self.spot <= Self::MAX_SPOT
    }

    /// The blocks that differ, in pixels, row by row.
    pub fn differing_blocks(&self) -> impl Iterator<Item = Rect> {
        self.differing.iter().enumerate().filter(|(_, differs)| **differs).map(|(index, _)| block(index, self.columns))
    }

    /// `picture` faded, with the blocks that differ in red.
    pub fn highlight(&self, picture: &RgbImage) -> RgbImage {
        RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
            match self.differing.get((y / BLOCK) as usize * self.columns + (x / BLOCK) as usize) {
                Some(true) => Rgb([230, 0, 40]),
                _ => Rgb(picture[(x, y)].0.map(|channel| 192 + channel / 4)),
            }
        })
    }
}

/// Premultiplied RGBA pixels, as the renderers give them, laid on white.
pub fn on_white(width: u32, height: u32, premultiplied: &[u8]) -> RgbImage {
    let mut picture = RgbImage::new(width, height);
    for (to, from) in picture.as_chunks_mut::<3>().0.iter_mut().zip(premultiplied.as_chunks::<4>().0) {
        let clear = 255 - from[3];
        *to = [from[0].saturating_add(clear), from[1].saturating_add(clear), from[2].saturating_add(clear)];
    }
    picture
}

/// The energy in the edges of `actual`, as a share of that in `expected`. A blurred copy scores well below 1.
pub fn sharpness(expected: &RgbImage, actual: &RgbImage) -> f32 {
    let energy = |picture: &RgbImage| {
        let luma =
            |&Rgb([r, g, b]): &Rgb<u8>| (299 * i64::from(r) + 587 * i64::from(g) + 114 * i64::from(b) + 500) / 1000;
        let grey: Vec<i64> = picture.pixels().map(luma).collect();
        let width = picture.width().max(1) as usize;
        let across = grey.chunks(width).flat_map(|row| row.iter().zip(&row[1..]));
        let down = grey.iter().zip(grey.iter().skip(width));
        1.0 + across.chain(down).map(|(a, b)| (a - b).pow(2)).sum::<i64>() as f64
    };
    (energy(actual) / energy(expected)) as f32
}

fn block(index: usize, columns: usize) -> Rect {
    let side = BLOCK as f32;
    Rect::new((index % columns) as f32 * side, (index / columns) as f32 * side, side, side)
}

fn block_differs(expected: &RgbImage, actual: &RgbImage, x: u32, y: u32) -> bool {
    // Unmoved first: nearly every block is settled by that one.
    const SHIFTS: [(i32, i32); 9] = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
    let wanted = block_mean(expected, x, y, (0, 0));
    SHIFTS.into_iter().all(|shift| {
        let found = block_mean(actual, x, y, shift);
        (0..3).any(|channel| wanted[channel].abs_diff(found[channel]) > LEVELS)
    })
}

/// Beyond its edges a picture repeats its outermost pixels.
fn block_mean(picture: &RgbImage, left: u32, top: u32, (dx, dy): (i32, i32)) -> [u8; 3] {
    let (width, height) = picture.dimensions();
    let bytes = picture.as_raw().as_slice();
    let (mut sum, mut count) = ([0u32; 3], 0);
    for y in top..(top + BLOCK).min(height) {
        let row = y.saturating_add_signed(dy).min(height - 1) as usize * width as usize;
        for x in left..(left + BLOCK).min(width) {
            let at = (row + x.saturating_add_signed(dx).min(width - 1) as usize) * 3;
            sum = [sum[0] + bytes[at] as u32, sum[1] + bytes[at + 1] as u32, sum[2] + bytes[at + 2] as u32];
            count += 1;
        }
    }
    sum.map(|total| ((total + count / 2) / count) as u8)
}

fn worst_window(differing: &[bool], columns: usize) -> (f32, Rect) {
    let rows = differing.len() / columns;
    let side = WINDOW.min(rows).min(columns);
    let stride = columns + 1;
    // Each entry counts the differing blocks above and to the left of it.
    let mut sums = vec![0u32; stride * (rows + 1)];
    for (index, &differs) in differing.iter().enumerate() {
        let at = (index / columns + 1) * stride + index % columns + 1;
        sums[at] = u32::from(differs) + sums[at - 1] + sums[at - stride] - sums[at - stride - 1];
    }
    let (mut most, mut corner) = (0, 0);
    for row in 0..=rows - side {
        for column in 0..=columns - side {
            let (above, below) = (row * stride + column, (row + side) * stride + column);
            let count = sums[below + side] + sums[above] - sums[above + side] - sums[below];
            if count > most {
                (most, corner) = (count, row * columns + column);
            }
        }
    }
    let length = (side as u32 * BLOCK) as f32;
    (most as f32 / (side * side) as f32, Rect { width: length, height: length, ..block(corner, columns) })
}

#[cfg(test)]
mod tests {
    use keyvis_scene::Point;

    use super::*;

    fn square_at(left: u32, side: u32) -> RgbImage {
        let inside = |x, y| (left..left + side).contains(&x) && (200..200 + side).contains(&y);
        RgbImage::from_fn(501, 499, |x, y| Rgb([if inside(x, y) { 0 } else { 255 }; 3]))
    }

    #[test]
    fn a_move_of_one_pixel_is_forgiven_and_one_of_three_is_not() {
        assert_eq!(Comparison::new(&square_at(100, 40), &square_at(101, 40)).unwrap().pixels, 0.0);
        assert!(Comparison::new(&square_at(100, 40), &square_at(103, 40)).unwrap().pixels > 0.0);
    }

    #[test]
    fn one_broken_spot_fails_though_few_blocks_differ() {
        let comparison = Comparison::new(&square_at(100, 0), &square_at(100, 40)).unwrap();
        assert!(comparison.pixels < Comparison::MAX_PIXELS && !comparison.matches());
        assert!(comparison.worst_window.contains(Point::new(120.0, 220.0)));
        let ignored = [Rect::new(100.0, 200.0, 40.0, 40.0)];
        assert!(Comparison::ignoring(&square_at(100, 0), &square_at(100, 40), &ignored).unwrap().matches());
    }

    #[test]
    fn twelve_levels_pass_and_thirteen_fail() {
        let flat = |level| RgbImage::from_pixel(9, 9, Rgb([100, level, 100]));
        assert!(Comparison::new(&flat(100), &flat(112)).unwrap().matches());
        assert_eq!(Comparison::new(&flat(100), &flat(113)).unwrap().pixels, 1.0);
    }

    #[test]
    fn unequal_sizes_cannot_be_compared() {
        assert_eq!(Comparison::new(&RgbImage::new(8, 8), &RgbImage::new(8, 9)), None);
    }

    #[test]
    fn a_blurred_copy_is_less_sharp() {
        let sharp = square_at(100, 40);
        assert_eq!(sharpness(&sharp, &sharp), 1.0);
        assert!(sharpness(&sharp, &image::imageops::fast_blur(&sharp, 2.0)) < 0.5);
    }
}
