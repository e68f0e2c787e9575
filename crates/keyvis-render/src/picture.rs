//! Work on whole pictures: shrinking, blurring and recolouring.

use keyvis_scene::Size;
use rayon::prelude::*;

use crate::kernel::blend::{self, ColorMatrix};
use crate::kernel::sample::Edge;
use crate::kernel::{blur, reduce, vectorized};
use crate::{Frame, Pixel};

/// Fewer pixels than this are not worth handing to another thread.
pub const PIXELS_PER_TASK: usize = 1 << 17;

impl Frame {
    pub(crate) fn row(&self, y: usize) -> &[Pixel] {
        &self.pixels[y * self.width as usize..][..self.width as usize]
    }

    /// Shared among threads as befits work on `pixels` pixels.
    fn par_rows_mut(&mut self, pixels: usize) -> impl IndexedParallelIterator<Item = (usize, &mut [Pixel])> {
        let least = PIXELS_PER_TASK * self.height as usize / pixels + 1;
        self.pixels.par_chunks_mut(self.width as usize).enumerate().with_min_len(least)
    }

    /// Shrunk to `size`, with each pixel the mean of the area that it covers.
    pub(crate) fn reduced(self, size: Size) -> Self {
        if size == self.size() {
            return self;
        }
        let (across, down) = (reduce::footprints(self.width, size.width), reduce::footprints(self.height, size.height));
        let mut small = Self::new(size);
        let rows = small.par_rows_mut(self.pixels.len());
        rows.for_each_init(Vec::new, |sums, (y, target)| {
            vectorized!(reduce::line(&self, &down[y], &across, sums, target))
        });
        small
    }

    /// Blurred by the weights of [`blur::gaussian`], and larger by `margin` on every side: nothing, or their radius.
    pub(crate) fn blurred(&self, weights: &[u16], edge: Edge, margin: u32) -> Self {
        let mut blurred = Self::new(Size { width: self.width + 2 * margin, height: self.height + 2 * margin });
        let (blank, reach) = (vec![[0; 4]; self.width as usize], (weights.len() - 1) as i32 + margin as i32);
        let lines: Vec<&[Pixel]> = (-reach..self.height as i32 + reach)
            .map(|y| edge.fold(y, self.height).map_or(blank.as_slice(), |y| self.row(y)))
            .collect();
        blurred.par_rows_mut(self.pixels.len()).for_each_init(blur::Sums::default, |sums, (y, target)| {
            vectorized!(blur::line(&lines[y..], weights, edge, sums, target));
        });
        blurred
    }

    pub(crate) fn recolored(&self, matrix: &ColorMatrix) -> Self {
        let mut copy = self.clone();
        copy.pixels.resize(self.pixels.len().next_multiple_of(8), [0; 4]);
        vectorized!(blend::recolor(copy.pixels.as_flattened_mut().as_chunks_mut().0, matrix));
        copy.pixels.truncate(self.pixels.len());
        copy
    }

    /// Copies of it, side by side.
    pub(crate) fn repeated(&self, count: u32) -> Self {
        let rows = self.pixels.chunks(self.width as usize).flat_map(|row| row.repeat(count as usize));
        Self { width: self.width * count, height: self.height, pixels: rows.collect() }
    }
}
