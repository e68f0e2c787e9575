//! The grid that all drawing follows: blocks of 8x8 pixels, side by side in tiles of 64.
//!
//! One row of a block fills a vector register, a tile stays in the first-level cache, and a `u64` names any set of a
//! tile's blocks.

use std::ops::Range;

use keyvis_scene::{Rect, Size};

/// A block's width and height.
pub const SIDE: i32 = 8;
pub const TILE_BLOCKS: usize = 64;
pub const TILE_WIDTH: i32 = SIDE * TILE_BLOCKS as i32;

/// Eight premultiplied pixels.
pub type Row = [u8; 32];
pub type Block = [Row; 8];
/// How much of each pixel of a block is covered, by rows.
pub type Cover = [[u8; 8]; 8];

#[repr(align(64))]
pub struct Tile(pub [Block; TILE_BLOCKS]);

/// The top left pixel of a tile.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub x: i32,
    pub y: i32,
}

impl Place {
    /// The left edge of one of the tile's blocks.
    pub fn block_x(self, index: usize) -> i32 {
        self.x + index as i32 * SIDE
    }
}

/// Each stretch of neighbouring blocks in a set.
pub fn runs(mut blocks: u64) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = blocks.trailing_zeros();
        let end = start + blocks.checked_shr(start)?.trailing_ones();
        blocks &= !first_blocks(end);
        Some(start as usize..end as usize)
    })
}

pub fn first_blocks(count: u32) -> u64 {
    u64::MAX.checked_shl(count).map_or(u64::MAX, |rest| !rest)
}

/// A box of whole pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Area {
    /// No edge lies further from the origin, so sums of edges cannot overflow.
    const LIMIT: f32 = 1_048_576.0;

    pub fn of_size(size: Size) -> Self {
        Self { left: 0, top: 0, right: size.width as i32, bottom: size.height as i32 }
    }

    /// The pixels that `rect` touches.
    pub fn around(rect: Rect) -> Self {
        if rect.is_empty() {
            return Self::default();
        }
        let edges = [rect.x.floor(), rect.y.floor(), rect.right().ceil(), rect.bottom().ceil()];
        let [left, top, right, bottom] = edges.map(|edge| edge.clamp(-Self::LIMIT, Self::LIMIT) as i32);
        Self { left, top, right, bottom }
    }

    pub fn rect(self) -> Rect {
        Rect::from_edges(self.left as f32, self.top as f32, self.right as f32, self.bottom as f32)
    }

    pub fn size(self) -> Size {
        Size { width: (self.right - self.left).max(0) as u32, height: (self.bottom - self.top).max(0) as u32 }
    }

    pub fn pixels(self) -> u64 {
        u64::from(self.size().width) * u64::from(self.size().height)
    }

    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    pub fn intersect(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let shared = Self { left, top, right: self.right.min(other.right), bottom: self.bottom.min(other.bottom) };
        if shared.is_empty() { Self::default() } else { shared }
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.intersect(other).is_empty()
    }

    /// An empty area adds nothing.
    pub fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    /// Grown until every edge is a multiple of `step`.
    pub fn aligned(self, step: i32) -> Self {
        let down = |edge: i32| edge - edge.rem_euclid(step);
        Self { left: down(self.left), top: down(self.top), right: -down(-self.right), bottom: -down(-self.bottom) }
    }

    /// The top of each row of blocks that it touches.
    pub fn strips(self) -> impl Iterator<Item = i32> {
        (self.top & -SIDE..self.bottom).step_by(SIDE as usize)
    }

    /// The tiles that it touches in the strip at `y`.
    pub fn tiles(self, y: i32) -> impl Iterator<Item = Place> {
        (self.left & -TILE_WIDTH..self.right).step_by(TILE_WIDTH as usize).map(move |x| Place { x, y })
    }

    pub fn touches_strip(self, y: i32) -> bool {
        self.top < y + SIDE && y < self.bottom
    }

    /// The blocks that it touches in one tile.
    #[inline]
    pub fn blocks(self, tile: Place) -> u64 {
        if !self.touches_strip(tile.y) {
            return 0;
        }
        let before = |edge: i32| first_blocks(((edge - tile.x).clamp(0, TILE_WIDTH) / SIDE) as u32);
        before(self.right + SIDE - 1) & !before(self.left)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_reach_both_ends_of_a_tile() {
        assert_eq!(runs(0b1101 | 1 << 63).collect::<Vec<_>>(), [0..1, 2..4, 63..64]);
        assert_eq!(runs(u64::MAX).map(|run| run.len()).collect::<Vec<_>>(), [64]);
        assert_eq!(runs(0).count(), 0);
    }

    #[test]
    fn an_area_left_of_the_origin_finds_its_blocks() {
        let area = Area { left: -9, top: -3, right: 1, bottom: 0 };
        let found: Vec<_> = area.strips().flat_map(|y| area.tiles(y)).map(|t| (t.x, t.y, area.blocks(t))).collect();
        assert_eq!(found, [(-512, -8, 0b11 << 62), (0, -8, 1)]);
    }
}
