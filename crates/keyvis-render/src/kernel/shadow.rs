//! The shadow of a rounded box, with no blurring pass.
//!
//! A blurred rectangle is the product of a blurred interval across and one down. The box is cut into flat slabs, thin
//! enough that the blur hides their steps, and the slabs' shadows are summed.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use keyvis_scene::{BLUR_REACH, Rect, RoundedRect};

use super::composite::multiply;
use super::{CENTERS, clamp};
use crate::grid::{Area, Cover, SIDE, runs};
use crate::mask::{CLEAR, Mask};

const MAX_SLABS_PER_CORNER: f32 = 256.0;

/// The shadow of `caster` outside `frame`; if `inset`, the shadow of all but `caster`, inside `frame`.
#[inline(always)]
pub fn cast<S: Simd>(simd: S, caster: &RoundedRect, sigma: f32, frame: &Mask, inset: bool, area: Area) -> Mask {
    let mut mask = Mask::new(area);
    mask.reserve(mask.area().pixels() as usize / 64);
    // A pixel's own width blurs a little.
    let sigma = (sigma * sigma + 1.0 / 12.0).sqrt();
    let (slabs, reach) = (slabs(caster, sigma), sigma * BLUR_REACH);
    let flip = if inset { 255 } else { 0 };
    let mut near: Vec<(Rect, [f32; 8])> = Vec::new();
    for y in mask.area().strips() {
        near.clear();
        let (mut flat_from, mut flat_to) = (f32::MIN, f32::MAX);
        for slab in slabs.iter().filter(|slab| slab.y - reach < (y + SIDE) as f32 && slab.bottom() + reach > y as f32) {
            near.push((*slab, blurred(simd, y, slab.y, slab.bottom(), sigma).to_array()));
            (flat_from, flat_to) = (flat_from.max(slab.x + reach), flat_to.min(slab.right() - reach));
        }
        // Away from the sides, every block of a strip has the same shadow.
        let (mut shadow, mut was_flat) = (CLEAR, false);
        for tile in area.tiles(y) {
            let span = frame.span(tile);
            let open = if inset { span.solid | span.partial } else { !span.solid };
            for block in runs(open & area.blocks(tile)).flatten() {
                let x = tile.block_x(block);
                let flat = x as f32 >= flat_from && (x + SIDE) as f32 <= flat_to;
                if !(flat && was_flat) {
                    shadow = sum(simd, &near, x, sigma);
                }
                was_flat = flat;
                let (mut cover, window) = (shadow, frame.cover(&span, block));
                if inset || span.partial >> block & 1 == 1 {
                    for (value, window) in cover.as_flattened_mut().iter_mut().zip(window.as_flattened()) {
                        *value = multiply(*value ^ flip, !*window ^ flip);
                    }
                }
                mask.add(x, y, &cover);
            }
        }
    }
    mask
}

#[inline(always)]
fn sum<S: Simd>(simd: S, slabs: &[(Rect, [f32; 8])], x: i32, sigma: f32) -> Cover {
    let mut rows = [f32x8::splat(simd, 0.0); 8];
    for (slab, down) in slabs {
        let across = blurred(simd, x, slab.x, slab.right(), sigma) * 255.0;
        for (row, &down) in rows.iter_mut().zip(down) {
            *row += across * down;
        }
    }
    let mut levels = [i32x8::splat(simd, 0); 8];
    for (level, row) in levels.iter_mut().zip(rows) {
        *level = clamp(row + 0.5, 0.0, 255.0).to_int();
    }
    let [a, b, c, d, e, f, g, h] = levels;
    bytemuck::cast([super::to_bytes([a, b, c, d]), super::to_bytes([e, f, g, h])])
}

/// How much of the interval is seen from each of eight pixels, through the blur.
#[inline(always)]
fn blurred<S: Simd>(simd: S, first_pixel: i32, from: f32, to: f32, sigma: f32) -> f32x8<S> {
    let (centers, scale) = (f32x8::load_array(simd, CENTERS) + first_pixel as f32, 0.5 / sigma);
    blurred_step((centers - from) * scale) - blurred_step((centers - to) * scale)
}

/// A step from -0.5 to 0.5 after three box blurs of width one, which is how Skia approaches a Gaussian.
#[inline(always)]
fn blurred_step<S: Simd>(distance: f32x8<S>) -> f32x8<S> {
    let outer = (-distance.abs() + 1.5).max_precise(0.0);
    let inner = (outer - 1.0).max(0.0);
    (inner * inner * inner * 0.5 - outer * outer * outer * (1.0 / 6.0) + 0.5).copysign(distance)
}

fn slabs(caster: &RoundedRect, sigma: f32) -> Vec<Rect> {
    let RoundedRect { rect, radii } = *caster;
    if rect.is_empty() {
        return Vec::new();
    }
    let mut cuts = vec![rect.y, rect.bottom()];
    for (corner, radius) in radii.iter().enumerate().filter(|(_, radius)| radius.y > 0.0) {
        let (edge, inwards) = if corner < 2 { (rect.y, radius.y) } else { (rect.bottom(), -radius.y) };
        let count = (radius.y * 1.5 / sigma).ceil().min(MAX_SLABS_PER_CORNER);
        cuts.extend((1..=count as u32).map(|step| edge + inwards * step as f32 / count));
    }
    cuts.sort_by(f32::total_cmp);
    cuts.dedup();
    let indent = |corner: usize, y: f32| {
        let (radius, depth) = (radii[corner], if corner < 2 { y - rect.y } else { rect.bottom() - y });
        let short = 1.0 - depth / radius.y;
        if depth < radius.y { radius.x * (1.0 - (1.0 - short * short).max(0.0).sqrt()) } else { 0.0 }
    };
    let slab = |&[top, bottom]: &[f32; 2]| {
        let heights = [0.125, 0.375, 0.625, 0.875].map(|share| top + (bottom - top) * share);
        let mean = |upper, lower| heights.iter().map(|&y| indent(upper, y) + indent(lower, y)).sum::<f32>() / 4.0;
        Rect::from_edges(rect.x + mean(0, 3), top, rect.right() - mean(1, 2), bottom)
    };
    cuts.array_windows().map(slab).collect()
}
