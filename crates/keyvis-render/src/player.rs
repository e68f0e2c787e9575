//! Frames of a video: each is planned afresh, and only the blocks in which it differs from the last are drawn.

use std::sync::Arc;

use keyvis_scene::{Diagnostic, Moment, Size, Timeline};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::draw::{Painter, copy_out};
use crate::grid::{Area, Block, Place, SIDE, TILE_WIDTH};
use crate::kernel::{vectorized, yuv};
use crate::op::{Mark, Op, marks};
use crate::plan::{Caches, plan_scene};
use crate::{Frame, RenderOptions, YuvFrame};

/// A change of fewer blocks is drawn by the calling thread alone.
const BLOCKS_WORTH_SHARING: u32 = 8192;

/// What a [`Player`] has drawn.
pub struct Drawn<'a, T> {
    pub picture: &'a T,
    /// False if it is the picture that the same method last gave.
    pub changed: bool,
}

/// Draws the frames of a video, in any order. Each has the bytes that [`crate::render`] gives for its moment.
pub struct Player {
    stage: Stage,
    rgba: Option<Screen<Frame>>,
    yuv: Option<Screen<YuvFrame>>,
}

struct Stage {
    timeline: Arc<dyn Timeline>,
    options: RenderOptions,
    size: Size,
    caches: Caches,
}

/// A picture, and the marks that it shows.
struct Screen<T> {
    picture: T,
    shown: Option<Vec<Mark>>,
}

impl Player {
    pub fn new(timeline: Arc<dyn Timeline>, options: RenderOptions) -> Result<Self, Diagnostic> {
        let size = options.output_size(timeline.scene_at(Moment::Settled).size.rect())?;
        Ok(Self { stage: Stage { timeline, options, size, caches: Caches::default() }, rgba: None, yuv: None })
    }

    /// Before any padding.
    pub fn size(&self) -> Size {
        self.stage.size
    }

    pub fn rgba(&mut self, moment: Moment) -> Result<Drawn<'_, Frame>, Diagnostic> {
        let area = Area::of_size(self.size());
        let screen = self.rgba.get_or_insert_with(|| Screen { picture: Frame::new(area.size()), shown: None });
        let update = self.stage.update(moment, &mut screen.shown)?;
        let strips = screen.picture.pixels.par_chunks_mut((area.right * SIDE) as usize);
        update.draw(strips, |pixels, blocks, at| copy_out(blocks, at, area, at.y, pixels));
        Ok(Drawn { picture: &screen.picture, changed: update.damage.count() > 0 })
    }

    /// What is transparent comes out black.
    pub fn yuv(&mut self, moment: Moment) -> Result<Drawn<'_, YuvFrame>, Diagnostic> {
        let size = self.size();
        let screen = self.yuv.get_or_insert_with(|| Screen { picture: YuvFrame::new(size), shown: None });
        let update = self.stage.update(moment, &mut screen.shown)?;
        let YuvFrame { planes: [y, u, v], strides: [luma, chroma, _], .. } = &mut screen.picture;
        let strips = (y.par_chunks_mut(*luma * 8), u.par_chunks_mut(*chroma * 4), v.par_chunks_mut(*chroma * 4));
        update.draw(strips.into_par_iter(), |(y, u, v), blocks, at| {
            repeat_odd_edges(blocks, at, size);
            vectorized!(yuv::convert(blocks, (at.x / SIDE) as usize, [y, u, v]));
        });
        Ok(Drawn { picture: &screen.picture, changed: update.damage.count() > 0 })
    }
}

/// Copies an odd last column or row into the one that pads it.
fn repeat_odd_edges(blocks: &mut [Block], at: Place, size: Size) {
    let (column, row) = ((size.width as i32 - at.x) as usize, (size.height as i32 - at.y) as usize);
    if let (1, Some(block)) = (column % 2, blocks.get_mut(column / 8)) {
        block.iter_mut().for_each(|row| row.copy_within((column % 8 - 1) * 4..column % 8 * 4, column % 8 * 4));
    }
    if row % 2 == 1 && row < 8 {
        blocks.iter_mut().for_each(|block| block[row] = block[row - 1]);
    }
}

impl Stage {
    fn update(&mut self, moment: Moment, shown: &mut Option<Vec<Mark>>) -> Result<Update, Diagnostic> {
        let area = Area::of_size(self.size);
        let ops = plan_scene(&self.timeline.scene_at(moment), moment, &self.options, area, &mut self.caches);
        self.caches.end_frame();
        let ops = ops?;
        let (marks, mut damage) = (marks(&ops, area), Damage::new(area));
        match shown {
            Some(shown) => damage.add_differences(shown, &marks),
            None => damage.add(area, |_| u64::MAX),
        }
        *shown = Some(marks);
        Ok(Update { ops, damage })
    }
}

struct Update {
    ops: Vec<Op>,
    damage: Damage,
}

impl Update {
    /// Draws what has changed, and has `write` put each run of blocks into its strip of the picture.
    fn draw<T>(
        &self,
        strips: impl IndexedParallelIterator<Item = T>,
        write: impl Fn(&mut T, &mut [Block], Place) + Sync,
    ) {
        let Damage { area, tiles_across, tiles } = &self.damage;
        let least = if self.damage.count() < BLOCKS_WORTH_SHARING { usize::MAX } else { 4 };
        let strips = strips.enumerate().with_min_len(least);
        strips.for_each_init(Painter::default, |painter, (index, mut strip)| {
            let (y, wanted) = (index as i32 * SIDE, &tiles[index * tiles_across..][..*tiles_across]);
            if wanted.iter().any(|&blocks| blocks != 0) {
                let tiles = area.tiles(y).zip(wanted.iter().copied());
                painter.strip(&self.ops, y, tiles, |blocks, at| write(&mut strip, blocks, at));
            }
        });
    }
}

/// The blocks of each tile that have to be drawn again.
struct Damage {
    area: Area,
    tiles_across: usize,
    tiles: Vec<u64>,
}

impl Damage {
    fn new(area: Area) -> Self {
        let tiles_across = area.tiles(0).count();
        Self { area, tiles_across, tiles: vec![0; tiles_across * area.strips().count()] }
    }

    fn count(&self) -> u32 {
        self.tiles.iter().map(|blocks| blocks.count_ones()).sum()
    }

    fn add(&mut self, bounds: Area, touched: impl Fn(Place) -> u64) {
        for place in bounds.strips().flat_map(|y| bounds.tiles(y)) {
            let index = (place.y / SIDE) as usize * self.tiles_across + (place.x / TILE_WIDTH) as usize;
            let (blocks, unseen) = (&mut self.tiles[index], bounds.blocks(place));
            if unseen & !*blocks != 0 {
                *blocks |= unseen & touched(place);
            }
        }
    }

    fn add_mark(&mut self, mark: &Mark) {
        self.add(mark.bounds, |place| {
            let span = mark.coverage.mask.span(place);
            span.solid | span.partial
        });
    }

    /// Adds every mark but those that both lists have in the same order.
    fn add_differences(&mut self, old: &[Mark], new: &[Mark]) {
        let places: FxHashMap<_, _> = old.iter().enumerate().map(|(index, mark)| (mark.key, index)).collect();
        let mut next = 0;
        for mark in new {
            let expected = old.get(next).is_some_and(|old| old.key == mark.key).then_some(next);
            match expected.or_else(|| places.get(&mark.key).copied().filter(|&index| index >= next)) {
                Some(index) => {
                    old[next..index].iter().for_each(|gone| self.add_mark(gone));
                    next = index + 1;
                }
                None => self.add_mark(mark),
            }
        }
        old[next..].iter().for_each(|gone| self.add_mark(gone));
    }
}
