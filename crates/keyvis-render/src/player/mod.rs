//! Frames of a video: each is planned afresh, and only the blocks in which it differs from the last are drawn.

mod damage;
mod ground;

use std::sync::Arc;

use keyvis_scene::{Diagnostic, Diagnostics, Moment, Size, Timeline};
use rayon::prelude::*;

use crate::draw::{Painter, copy_out};
use crate::grid::{Area, Block, Place, SIDE};
use crate::kernel::{vectorized, yuv};
use crate::op::{Mark, Op, marks};
use crate::plan::{Caches, Plan, plan_scene};
use crate::{Frame, RenderOptions, YuvFrame};
use damage::Damage;
use ground::Ground;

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
    ground: Ground,
    warnings: Diagnostics,
}

/// A picture, and the marks that it shows.
struct Screen<T> {
    picture: T,
    shown: Option<Vec<Mark>>,
}

impl Player {
    pub fn new(timeline: Arc<dyn Timeline>, options: RenderOptions) -> Result<Self, Diagnostic> {
        let size = options.output_size(timeline.scene_at(Moment::Settled).size.rect())?;
        let stage = Stage {
            timeline,
            options,
            size,
            caches: Caches::default(),
            ground: Ground::default(),
            warnings: Diagnostics::default(),
        };
        Ok(Self { stage, rgba: None, yuv: None })
    }

    /// Before any padding.
    pub fn size(&self) -> Size {
        self.stage.size
    }

    /// What the frames drawn so far have left out.
    pub fn into_warnings(self) -> Vec<Diagnostic> {
        self.stage.warnings.into_vec()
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
        let plan = plan_scene(&self.timeline.scene_at(moment), moment, &self.options, area, &mut self.caches);
        self.caches.end_frame();
        let Plan { mut ops, warnings } = plan?;
        self.warnings.extend(warnings);
        let (marks, mut damage) = (marks(&ops, area), Damage::new(area));
        match shown {
            Some(shown) => damage.add_differences(shown, &marks),
            None => damage.add(area, |_| u64::MAX),
        }
        *shown = Some(marks);
        if damage.count() > 0 {
            self.ground.substitute(&mut ops, area);
        }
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
        let least = if self.damage.count() < BLOCKS_WORTH_SHARING { usize::MAX } else { 4 };
        let strips = strips.enumerate().with_min_len(least);
        strips.for_each_init(Painter::default, |painter, (index, mut strip)| {
            let y = index as i32 * SIDE;
            if self.damage.tiles(y).next().is_some() {
                painter.strip(&self.ops, y, self.damage.tiles(y), |blocks, at| write(&mut strip, blocks, at));
            }
        });
    }
}
