//! A costly background that stands still, kept as pixels.
//!
//! The lowest ops are drawn on nothing, so a copy of their result is exact: whether it is used changes no byte.

use keyvis_scene::Transform;

use crate::cache::Key;
use crate::draw::rasterize;
use crate::grid::{Area, SIDE};
use crate::kernel::sample::Edge;
use crate::mask::Coverage;
use crate::op::{Kind, Op, Picture, Shader, Source};

/// Ops are taken to stand still once they have been the same for this many frames.
const STEADY_FRAMES: u32 = 3;
/// A costly op is worth keeping if it touches at least this share of the canvas.
const LEAST_SHARE: f32 = 0.2;

#[derive(Default)]
pub struct Ground {
    /// For each op of the last frame, its key, and for how many frames it and all below it had been the same.
    ages: Vec<(Key, u32)>,
    kept: Option<Picture>,
}

impl Ground {
    /// Replaces the lowest of `ops` with a picture of them, where that saves work.
    pub fn substitute(&mut self, ops: &mut Vec<Op>, canvas: Area) {
        let same = self.ages.iter().zip(&*ops).take_while(|((key, _), op)| *key == op.key).count();
        self.ages.truncate(same);
        self.ages.iter_mut().for_each(|(_, age)| *age += 1);
        self.ages.extend(ops[same..].iter().map(|op| (op.key, 0)));
        let steady = self.ages.partition_point(|&(_, age)| age >= STEADY_FRAMES);
        let large = |op: &Op| op.bounds.pixels() as f32 >= LEAST_SHARE * canvas.pixels() as f32;
        let Some(last) = ops[..steady].iter().rposition(|op| large(op) && is_costly(op)) else { return };
        let key = Key::new("ground").and_all(&ops[..=last]);
        let kept = self.kept.take().filter(|kept| kept.key == key);
        let picture =
            self.kept.insert(kept.unwrap_or_else(|| Picture::new(key, rasterize(&ops[..=last], canvas.aligned(SIDE)))));
        if let Some(copy) = Shader::picture(picture, &Transform::IDENTITY, Edge::Clamp, false) {
            ops.splice(..=last, [Op::fill(Coverage::blocks(canvas), copy)]);
        }
    }
}

fn is_costly(op: &Op) -> bool {
    match &*op.kind {
        Kind::Fill(_, shader) => !matches!(shader.source, Source::Color(_)),
        Kind::Veiled(_, ops) => ops.iter().any(is_costly),
        Kind::Isolated(..) => true,
    }
}
