//! Coverage, stored only for the blocks that an edge crosses.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use crate::cache::Key;
use crate::grid::{Area, Cover, Place, SIDE, TILE_WIDTH, first_blocks};
use crate::kernel::all_are;

pub const CLEAR: Cover = [[0; 8]; 8];
const FULL: Cover = [[255; 8]; 8];

/// What a mask covers of one tile.
#[derive(Debug, Clone, Copy, Default)]
pub struct Span {
    pub solid: u64,
    pub partial: u64,
    /// Where the covers of the partial blocks start.
    first: usize,
}

pub struct Mask {
    /// On the block grid.
    area: Area,
    tiles_across: usize,
    spans: Vec<Span>,
    covers: Vec<Cover>,
}

impl Mask {
    /// Covers nothing yet. Blocks are then added in reading order.
    pub fn new(area: Area) -> Self {
        let area = area.aligned(SIDE);
        let tiles_across = area.tiles(0).count();
        Self { area, tiles_across, spans: vec![Span::default(); tiles_across * area.strips().count()], covers: vec![] }
    }

    /// Covers every block that `area` touches.
    pub fn solid(area: Area) -> Self {
        let mut mask = Self::new(area);
        area.strips().for_each(|y| mask.add_solid(area.left..area.right, y));
        mask
    }

    pub fn area(&self) -> Area {
        self.area
    }

    #[inline]
    fn index(&self, x: i32, y: i32) -> usize {
        let column = (x - (self.area.left & -TILE_WIDTH)) as usize / TILE_WIDTH as usize;
        (y - self.area.top) as usize / SIDE as usize * self.tiles_across + column
    }

    pub fn add_solid(&mut self, across: Range<i32>, y: i32) {
        let stretch = Area { left: across.start, top: y, right: across.end, bottom: y + SIDE };
        for tile in stretch.tiles(y).filter(|_| !stretch.is_empty()) {
            let index = self.index(tile.x, y);
            self.spans[index].solid |= stretch.blocks(tile);
        }
    }

    #[inline(always)]
    pub fn add(&mut self, x: i32, y: i32, cover: &Cover) {
        let index = self.index(x, y);
        let (span, block) = (&mut self.spans[index], 1 << block_in_tile(x));
        if all_are(cover.as_flattened(), 255) {
            span.solid |= block;
        } else if !all_are(cover.as_flattened(), 0) {
            if span.partial == 0 {
                span.first = self.covers.len();
            }
            span.partial |= block;
            self.covers.push(*cover);
        }
    }

    #[inline]
    pub fn span(&self, tile: Place) -> Span {
        if self.area.blocks(tile) == 0 { Span::default() } else { self.spans[self.index(tile.x, tile.y)] }
    }

    /// The covers of a run of the span's partial blocks.
    #[inline]
    pub fn covers(&self, span: &Span, run: &Range<usize>) -> &[Cover] {
        let before = (span.partial & first_blocks(run.start as u32)).count_ones() as usize;
        &self.covers[span.first + before..][..run.len()]
    }

    /// The cover of one of the span's blocks.
    #[inline]
    pub fn cover(&self, span: &Span, block: usize) -> &Cover {
        match (span.solid >> block & 1, span.partial >> block & 1) {
            (1, _) => &FULL,
            (_, 1) => &self.covers(span, &(block..block + 1))[0],
            _ => &CLEAR,
        }
    }

    /// Sets aside room for `count` partial blocks.
    pub fn reserve(&mut self, count: usize) {
        self.covers.reserve(count);
    }

    /// Passes partial coverage through a table.
    pub fn mapped(mut self, table: &[u8; 256]) -> Self {
        for value in self.covers.as_flattened_mut().as_flattened_mut() {
            *value = table[usize::from(*value)];
        }
        self
    }
}

fn block_in_tile(x: i32) -> usize {
    ((x & (TILE_WIDTH - 1)) / SIDE) as usize
}

type MakeMask = Box<dyn FnOnce() -> Mask + Send>;

/// A mask that is worked out by the first thread to draw it.
#[derive(Clone)]
pub struct Coverage {
    pub key: Key,
    pub bounds: Area,
    pub mask: Arc<LazyLock<Mask, MakeMask>>,
}

impl Coverage {
    /// `make` must not wait for other threads, since they may be waiting for it.
    pub fn new(key: Key, bounds: Area, make: impl FnOnce(Area) -> Mask + Send + 'static) -> Self {
        Self { key, bounds, mask: Arc::new(LazyLock::new(Box::new(move || make(bounds)))) }
    }

    /// Every block that `bounds` touches.
    pub fn blocks(bounds: Area) -> Self {
        Self::new(Key::new("blocks").and(&bounds), bounds, Mask::solid)
    }
}
