//! Where one frame differs from another.

use rustc_hash::FxHashMap;

use crate::grid::{Area, Place, SIDE, TILE_WIDTH};
use crate::op::Mark;

/// The blocks of each tile that have to be drawn again.
pub struct Damage {
    area: Area,
    tiles_across: usize,
    tiles: Vec<u64>,
}

impl Damage {
    pub fn new(area: Area) -> Self {
        let tiles_across = area.tiles(0).count();
        Self { area, tiles_across, tiles: vec![0; tiles_across * area.strips().count()] }
    }

    pub fn count(&self) -> u32 {
        self.tiles.iter().map(|blocks| blocks.count_ones()).sum()
    }

    /// Each tile of the strip at `y` that has blocks to draw, with those blocks.
    pub fn tiles(&self, y: i32) -> impl Iterator<Item = (Place, u64)> {
        let blocks = &self.tiles[(y / SIDE) as usize * self.tiles_across..];
        self.area.tiles(y).zip(blocks.iter().copied()).filter(|&(_, blocks)| blocks != 0)
    }

    pub fn add(&mut self, bounds: Area, touched: impl Fn(Place) -> u64) {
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
    pub fn add_differences(&mut self, old: &[Mark], new: &[Mark]) {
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
