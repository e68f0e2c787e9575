//! Exact-area coverage of straight edges.
//!
//! A strip's eight rows are the lanes of a vector. Each edge adds, to every column that it crosses, how much the
//! coverage changes there; a running sum from left to right then gives the coverage. Blocks that no edge touches are
//! never visited.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use keyvis_scene::Point;

use crate::grid::{Area, Cover, SIDE};
use crate::mask::Mask;

const ROWS: [f32; 8] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
/// Lines are sorted into bands of this height first, so that a strip looks only at those near it.
const BAND: i32 = 8 * SIDE;

struct Strip<S: Simd> {
    /// For each column, the change of coverage in each row. Zero between strips.
    changes: Vec<f32x8<S>>,
    /// For each block, whether an edge touches it.
    touched: Vec<bool>,
}

/// `area` lies on the block grid, and `lines` lie within it, measured from its top left.
#[inline(always)]
pub fn fill<S: Simd>(simd: S, lines: &[[Point; 2]], area: Area, even_odd: bool) -> Mask {
    let mut mask = Mask::new(area);
    mask.reserve(lines.len() / 4);
    let blocks = area.size().width as usize / 8 + 1;
    let mut strip = Strip { changes: vec![f32x8::splat(simd, 0.0); blocks * 8], touched: vec![false; blocks] };
    let (mut in_band, mut in_strip) = (Vec::new(), Vec::new());
    for y in area.strips() {
        let top = y - area.top;
        if top % BAND == 0 {
            select(lines, top, BAND, &mut in_band);
        }
        select(&in_band, top, SIDE, &mut in_strip);
        for &[from, to] in &in_strip {
            strip.add(simd, from, to, top as f32);
        }
        strip.sweep(simd, &mut mask, y, even_odd);
    }
    mask
}

/// The lines that reach into some rows, picked without a branch, which would be unpredictable.
#[inline(always)]
fn select(lines: &[[Point; 2]], top: i32, height: i32, found: &mut Vec<[Point; 2]>) {
    let (top, bottom, mut count) = (top as f32, (top + height) as f32, 0);
    found.resize(lines.len(), Default::default());
    for &[from, to] in lines {
        found[count] = [from, to];
        count += usize::from(((from.y > top) | (to.y > top)) & ((from.y < bottom) | (to.y < bottom)));
    }
    found.truncate(count);
}

impl<S: Simd> Strip<S> {
    #[inline(always)]
    fn add(&mut self, simd: S, from: Point, to: Point, top: f32) {
        let (from_x, to_x) = (f32x8::splat(simd, from.x), f32x8::splat(simd, to.x));
        let (left, right) = (from_x.min(to_x), from_x.max(to_x));
        let (first, last) = if (to.y - from.y).abs() > 1e-6 {
            let row_tops = f32x8::load_array(simd, ROWS) + top;
            let enter = row_tops.max(from.y).min(row_tops + 1.0);
            let leave = row_tops.max(to.y).min(row_tops + 1.0);
            let slope = (to.x - from.x) / (to.y - from.y);
            let enter_x = ((enter - from.y) * slope + from_x).max(left).min(right);
            let leave_x = ((leave - from.y) * slope + from_x).max(left).min(right);
            let (low, high) = (enter_x.min(leave_x), enter_x.max(leave_x));
            let columns = columns(low, high);
            self.accumulate(columns, low, high, leave - enter);
            columns
        } else {
            columns(left, right)
        };
        let (first, last) = (first / 8, (last + 1) / 8);
        (self.touched[first], self.touched[last]) = (true, true);
        if last > first + 1 {
            self.touched[first..last].fill(true);
        }
    }

    /// In each row the edge runs evenly between `low` and `high`, and falls by `height`.
    #[inline(always)]
    fn accumulate(&mut self, (first, last): (usize, usize), low: f32x8<S>, high: f32x8<S>, height: f32x8<S>) {
        let (zero, spread) = (f32x8::splat(low.simd, 0.0), f32x8::splat(low.simd, 0.5) / (high - low).max(1e-9));
        let (mut x, mut area_before, mut cover_before) = (f32x8::splat(low.simd, first as i32 as f32), zero, zero);
        for change in &mut self.changes[first..last + 1] {
            x += 1.0;
            // The area between the edge and `x`, for a height of one.
            let along = x.min(high).max(low) - low;
            let area = along * along * spread + (x - high).max(zero);
            let cover = (area - area_before) * height;
            *change += cover - cover_before;
            (area_before, cover_before) = (area, cover);
        }
        self.changes[last + 1] += height - cover_before;
    }

    #[inline(always)]
    fn sweep(&mut self, simd: S, mask: &mut Mask, y: i32, even_odd: bool) {
        let Area { left, right, .. } = mask.area();
        let (mut winding, mut done) = (f32x8::splat(simd, 0.0), left);
        for (index, (changes, touched)) in self.changes.as_chunks_mut().0.iter_mut().zip(&mut self.touched).enumerate()
        {
            let x = left + index as i32 * SIDE;
            if !std::mem::take(touched) && x < right {
                continue;
            }
            if done < x && coverage(winding, even_odd)[0] > 127 {
                mask.add_solid(done..x, y);
            }
            let cover = sum_block(simd, changes, &mut winding, even_odd);
            if x < right {
                mask.add(x, y, &cover);
            }
            done = x + SIDE;
        }
    }
}

/// The first and last column of an edge. It is straight, so its ends within the strip are in the outer rows.
#[inline(always)]
fn columns<S: Simd>(low: f32x8<S>, high: f32x8<S>) -> (usize, usize) {
    let (low, high): (i32x8<S>, i32x8<S>) = (low.to_int(), high.to_int());
    (low[0].min(low[7]) as usize, high[0].max(high[7]) as usize)
}

/// Carries `winding` across one block, and clears the block's changes.
#[inline(always)]
fn sum_block<S: Simd>(simd: S, changes: &mut [f32x8<S>; 8], winding: &mut f32x8<S>, even_odd: bool) -> Cover {
    let mut halves = [i32x8::splat(simd, 0); 2];
    for (column, change) in changes.iter_mut().enumerate() {
        *winding += std::mem::replace(change, f32x8::splat(simd, 0.0));
        halves[column / 4] |= coverage(*winding, even_odd) << (column as u32 % 4 * 8);
    }
    let (upper, lower) = halves[0].interleave(halves[1]);
    bytemuck::cast([upper.to_array(), lower.to_array()])
}

#[inline(always)]
fn coverage<S: Simd>(winding: f32x8<S>, even_odd: bool) -> i32x8<S> {
    let folded = if even_odd { winding - (winding * 0.5).round_ties_even() * 2.0 } else { winding };
    (folded.abs().min(1.0) * 255.0 + 0.5).to_int()
}
