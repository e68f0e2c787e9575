//! Runs ops, a tile at a time, leaving out the blocks that something opaque will cover.

use std::ops::Range;

use keyvis_scene::{BlendMode, MaskComposite};
use rayon::prelude::*;

use crate::grid::{Area, Block, Cover, Place, SIDE, TILE_BLOCKS, Tile, runs};
use crate::kernel::{blend, composite, gradient, sample, vectorized};
use crate::mask::{CLEAR, Mask};
use crate::op::{Finish, Kind, MaskOps, Op, Shader, Source, Veil};
use crate::picture::PIXELS_PER_TASK;
use crate::{Frame, Pixel};

/// Draws `area` of `ops` on nothing, with all threads.
pub fn rasterize(ops: &[Op], area: Area) -> Frame {
    let mut frame = Frame::new(area.size());
    let width = frame.width as usize;
    // The first strip may be short, so that the others lie on the grid.
    let head = (-area.top).rem_euclid(SIDE).min(frame.height as i32);
    let (first, rest) = frame.pixels.split_at_mut(head as usize * width);
    Painter::default().rows(ops, area, area.top, first);
    let strip = width * SIDE as usize;
    let strips = rest.par_chunks_mut(strip).enumerate().with_min_len(PIXELS_PER_TASK / 4 / strip + 1);
    strips.for_each_init(Painter::default, |painter, (index, pixels)| {
        painter.rows(ops, area, area.top + head + index as i32 * SIDE, pixels);
    });
    frame
}

/// Copies a run of blocks into rows that span `area`, the first of which is row `top`.
pub fn copy_out(blocks: &[Block], at: Place, area: Area, top: i32, pixels: &mut [Pixel]) {
    let width = area.size().width as usize;
    for (y, line) in (top..).zip(pixels.chunks_exact_mut(width)).skip((at.y - top).max(0) as usize) {
        if y >= at.y + SIDE {
            break;
        }
        for (block, x) in blocks.iter().zip((at.x - area.left..).step_by(SIDE as usize)) {
            let row: &[Pixel; 8] = bytemuck::cast_ref(&block[(y - at.y) as usize]);
            match line.get_mut(x as usize..).and_then(<[Pixel]>::first_chunk_mut) {
                Some(whole) => *whole = *row,
                None => {
                    let cut = line.iter_mut().skip(x.max(0) as usize).zip(&row[(-x).max(0) as usize..]);
                    cut.for_each(|(target, pixel)| *target = *pixel);
                }
            }
        }
    }
}

/// One thread's working memory.
#[derive(Default)]
pub struct Painter<'a> {
    spare: Vec<Box<Tile>>,
    /// The ops that touch the current strip.
    near: Vec<&'a Op>,
    /// A stack of the ops still to draw, with the blocks in which each shows.
    pending: Vec<(&'a Op, u64)>,
}

impl<'a> Painter<'a> {
    /// Fills `pixels` with rows that span `area`, from row `top` on.
    pub fn rows(&mut self, ops: &'a [Op], area: Area, top: i32, pixels: &mut [Pixel]) {
        let band = Area { top, bottom: top + (pixels.len() / area.size().width as usize) as i32, ..area };
        for y in band.strips().filter(|_| !band.is_empty()) {
            let tiles = band.tiles(y).map(|place| (place, band.blocks(place)));
            self.strip(ops, y, tiles, |blocks, at| copy_out(blocks, at, area, top, pixels));
        }
    }

    /// Draws the given blocks of the tiles in the strip at `y`, and hands over each run with its place.
    pub fn strip(
        &mut self,
        ops: &'a [Op],
        y: i32,
        tiles: impl Iterator<Item = (Place, u64)>,
        mut take: impl FnMut(&mut [Block], Place),
    ) {
        let (mut near, mut tile) = (std::mem::take(&mut self.near), self.borrow());
        near.clear();
        near.extend(ops.iter().filter(|op| op.bounds.touches_strip(y)));
        for (place, wanted) in tiles {
            self.draw_fresh(near.iter().copied(), place, wanted, &mut tile);
            runs(wanted).for_each(|run| take(&mut tile.0[run.clone()], Place { x: place.block_x(run.start), y }));
        }
        self.near = near;
        self.spare.push(tile);
    }

    fn borrow(&mut self) -> Box<Tile> {
        self.spare.pop().unwrap_or_else(|| Box::new(Tile([[[0; 32]; 8]; TILE_BLOCKS])))
    }

    /// Stacks the ops that show, the lowest on top, and gives the blocks in which what is below them still shows.
    fn stack(&mut self, ops: impl DoubleEndedIterator<Item = &'a Op>, place: Place, mut open: u64) -> u64 {
        for op in ops.rev() {
            let blocks = op.bounds.blocks(place) & open;
            if blocks != 0 {
                self.pending.push((op, blocks));
                open &= !opaque_blocks(op, place);
                if open == 0 {
                    break;
                }
            }
        }
        open
    }

    fn unstack(&mut self, floor: usize, place: Place, tile: &mut Tile) {
        for index in (floor..self.pending.len()).rev() {
            let (op, blocks) = self.pending[index];
            match &*op.kind {
                Kind::Fill(coverage, shader) => self.fill(&coverage.mask, shader, place, blocks, tile),
                Kind::Veiled(veil, ops) => self.veiled(veil, ops, place, blocks, tile),
                Kind::Isolated(finish, ops) => self.isolated(finish, ops, place, blocks, tile),
            }
        }
        self.pending.truncate(floor);
    }

    fn draw_over(&mut self, ops: &'a [Op], place: Place, wanted: u64, tile: &mut Tile) {
        let floor = self.pending.len();
        self.stack(ops.iter(), place, wanted);
        self.unstack(floor, place, tile);
    }

    fn draw_fresh(&mut self, ops: impl DoubleEndedIterator<Item = &'a Op>, place: Place, wanted: u64, tile: &mut Tile) {
        let floor = self.pending.len();
        for run in runs(self.stack(ops, place, wanted)) {
            tile.0[run].as_flattened_mut().as_flattened_mut().fill(0);
        }
        self.unstack(floor, place, tile);
    }

    fn fill(&mut self, mask: &Mask, shader: &Shader, place: Place, wanted: u64, tile: &mut Tile) {
        let span = mask.span(place);
        let (solid, partial) = (span.solid & wanted, span.partial & wanted);
        if let Source::Color(color) = shader.source {
            for run in runs(solid) {
                match shader.opaque {
                    true => shade(shader, place, run, tile),
                    false => vectorized!(composite::color_over(&mut tile.0[run], color)),
                }
            }
            for run in runs(partial) {
                let covers = mask.covers(&span, &run);
                vectorized!(composite::color_over_covered(&mut tile.0[run], color, covers));
            }
            return;
        }
        let mut paint = self.borrow();
        let direct = if shader.opaque { solid } else { 0 };
        runs(direct).for_each(|run| shade(shader, place, run, tile));
        runs((solid | partial) & !direct).for_each(|run| shade(shader, place, run, &mut paint));
        runs(solid & !direct).for_each(|run| lay(tile, &paint, run));
        for run in runs(partial) {
            let covers = mask.covers(&span, &run);
            vectorized!(composite::over_covered(&mut tile.0[run.clone()], &paint.0[run], covers));
        }
        self.spare.push(paint);
    }

    fn veiled(&mut self, veil: &'a Veil, ops: &'a [Op], place: Place, wanted: u64, tile: &mut Tile) {
        let (plain, mixed) = match veil {
            Veil::Clip(clip) => (clip.mask.span(place).solid & wanted, clip.mask.span(place).partial & wanted),
            Veil::Opacity(_) | Veil::Mask(_) => (0, wanted),
        };
        let mut before = self.borrow();
        runs(mixed).for_each(|run| before.0[run.clone()].copy_from_slice(&tile.0[run]));
        self.draw_over(ops, place, plain | mixed, tile);
        self.lift(veil, place, mixed, tile, &before);
        self.spare.push(before);
    }

    /// Takes `blocks` back to how they were `before`, as far as the veil hides what was drawn since.
    #[inline(never)]
    fn lift(&mut self, veil: &'a Veil, place: Place, blocks: u64, tile: &mut Tile, before: &Tile) {
        for run in runs(blocks) {
            let worked_out;
            let covers: &[Cover] = match veil {
                Veil::Clip(clip) => clip.mask.covers(&clip.mask.span(place), &run),
                Veil::Opacity(opacity) => {
                    vectorized!(composite::fade(&mut tile.0[run.clone()], &before.0[run], *opacity));
                    continue;
                }
                Veil::Mask(layers) => {
                    worked_out = self.mask_covers(layers, place, run.clone());
                    &worked_out
                }
            };
            vectorized!(composite::mix(&mut tile.0[run.clone()], &before.0[run], covers));
        }
    }

    fn mask_covers(&mut self, layers: &'a [MaskOps], place: Place, run: Range<usize>) -> Vec<Cover> {
        let (mut covers, mut drawn) = (vec![CLEAR; run.len()], self.borrow());
        let blocks = run.clone().fold(0, |blocks, index| blocks | 1 << index);
        for (index, layer) in layers.iter().enumerate() {
            self.draw_fresh(layer.ops.iter(), place, blocks, &mut drawn);
            let join = if index == 0 { MaskComposite::Add } else { layer.join };
            vectorized!(composite::join_mask(&mut covers, &drawn.0[run.clone()], layer.luminance, join));
        }
        self.spare.push(drawn);
        covers
    }

    fn isolated(&mut self, finish: &Finish, ops: &'a [Op], place: Place, wanted: u64, tile: &mut Tile) {
        let mut layer = self.borrow();
        self.draw_fresh(ops.iter(), place, wanted, &mut layer);
        for run in runs(wanted) {
            match finish {
                Finish::Blend(BlendMode::Normal) => lay(tile, &layer, run),
                Finish::Blend(mode) => vectorized!(blend::blend(&mut tile.0[run.clone()], &layer.0[run], *mode)),
                Finish::Recolor(matrix) => {
                    vectorized!(blend::recolor(layer.0[run.clone()].as_flattened_mut(), matrix));
                    lay(tile, &layer, run);
                }
            }
        }
        self.spare.push(layer);
    }
}

fn lay(below: &mut Tile, above: &Tile, run: Range<usize>) {
    vectorized!(composite::over(&mut below.0[run.clone()], &above.0[run]));
}

fn shade(shader: &Shader, place: Place, run: Range<usize>, tile: &mut Tile) {
    let (left, target) = (place.block_x(run.start), &mut tile.0[run]);
    match &shader.source {
        Source::Color(color) => vectorized!(composite::fill(target, *color)),
        Source::Gradient(ramp) => vectorized!(gradient::shade(ramp, target, left, place.y)),
        Source::Picture(sampler) => vectorized!(sample::shade(sampler, target, left, place.y)),
    }
}

/// The blocks in which nothing below `op` shows.
fn opaque_blocks(op: &Op, place: Place) -> u64 {
    match &*op.kind {
        Kind::Fill(coverage, shader) if shader.opaque => coverage.mask.span(place).solid & op.bounds.blocks(place),
        Kind::Veiled(Veil::Clip(clip), ops) => {
            let inside = ops.iter().filter(|op| op.bounds.blocks(place) != 0);
            inside.fold(0, |blocks, op| blocks | opaque_blocks(op, place)) & clip.mask.span(place).solid
        }
        _ => 0,
    }
}
