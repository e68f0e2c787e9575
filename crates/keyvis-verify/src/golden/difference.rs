//! Pixel-by-pixel comparison. The renderer gives the same pixels on every machine, so no shift or blur is forgiven.

use keyvis_render::{Frame, Pixel};
use keyvis_scene::Rect;

/// A window is two tiles each way, and moves a tile at a time.
const TILE: usize = 8;

pub struct Difference {
    /// The share of all pixels that differ.
    pub picture_share: f32,
    /// The share of pixels that differ in the worst 16x16 window.
    pub window_share: f32,
    /// That window, in pixels.
    pub window: Rect,
    differing: Vec<bool>,
}

impl Difference {
    /// `None` if the sizes differ.
    pub fn new(approved: &Frame, current: &Frame, ignored_levels: u8) -> Option<Self> {
        if approved.size() != current.size() {
            return None;
        }
        let differs =
            |(a, b): (&Pixel, &Pixel)| a != b && a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > ignored_levels);
        let differing: Vec<_> = approved.pixels.iter().zip(&current.pixels).map(differs).collect();
        let (width, height) = (current.width as usize, current.height as usize);
        // A spare row and column let a window start on any tile.
        let columns = width.div_ceil(TILE) + 1;
        let mut tiles = vec![0_u32; columns * (height.div_ceil(TILE) + 1)];
        for index in (0..differing.len()).filter(|&index| differing[index]) {
            tiles[index / width / TILE * columns + index % width / TILE] += 1;
        }
        let window_at = |tile: usize| tiles[tile] + tiles[tile + 1] + tiles[tile + columns] + tiles[tile + columns + 1];
        let starts = (0..tiles.len() - columns).filter(|tile| tile % columns + 1 < columns);
        let worst = starts.rev().max_by_key(|&tile| window_at(tile))?;
        let side = (2 * TILE) as f32;
        Some(Self {
            picture_share: tiles.iter().sum::<u32>() as f32 / differing.len() as f32,
            window_share: window_at(worst) as f32 / (side * side),
            window: Rect::new((worst % columns * TILE) as f32, (worst / columns * TILE) as f32, side, side),
            differing,
        })
    }

    /// `picture` faded, with the pixels that differ in red.
    pub fn highlight(&self, picture: &Frame) -> Frame {
        let mark = |(pixel, &differs): (&Pixel, &bool)| {
            if differs { [230, 0, 40, 255] } else { pixel.map(|level| 192 + level / 4) }
        };
        Frame { pixels: picture.pixels.iter().zip(&self.differing).map(mark).collect(), ..*picture }
    }
}
