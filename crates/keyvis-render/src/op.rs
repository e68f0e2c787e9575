//! Drawing operations in target pixels. Each decides a pixel from that pixel alone, so any block can be drawn by
//! itself, and comes out the same whatever is drawn beside it.

use std::sync::Arc;

use keyvis_scene::{BlendMode, MaskComposite, Rgba, Transform};

use crate::cache::{Digest, Key};
use crate::frame::premultiply;
use crate::grid::Area;
use crate::kernel::blend::ColorMatrix;
use crate::kernel::gradient::Ramp;
use crate::kernel::sample::{Edge, Sampler};
use crate::mask::Coverage;
use crate::{Frame, Pixel};

#[derive(Clone)]
pub struct Op {
    /// Ops with equal keys draw the same.
    pub key: Key,
    /// It changes no pixel outside.
    pub bounds: Area,
    /// It, or an op inside it, mixes with what is below by a blend mode.
    pub blends: bool,
    pub kind: Arc<Kind>,
}

pub enum Kind {
    Fill(Coverage, Shader),
    /// Drawn straight onto what is below, and then taken back where the veil hides them. So blend modes see through.
    Veiled(Veil, Vec<Op>),
    /// Drawn on nothing, and then laid on what is below.
    Isolated(Finish, Vec<Op>),
}

pub enum Veil {
    Opacity(u8),
    Clip(Coverage),
    Mask(Vec<MaskOps>),
}

pub struct MaskOps {
    pub ops: Vec<Op>,
    pub luminance: bool,
    pub join: MaskComposite,
}

pub enum Finish {
    Blend(BlendMode),
    Recolor(ColorMatrix),
}

#[derive(Clone)]
pub struct Shader {
    pub key: Key,
    pub opaque: bool,
    pub source: Source,
}

#[derive(Clone)]
pub enum Source {
    Color(Pixel),
    Gradient(Arc<Ramp>),
    Picture(Arc<Sampler>),
}

/// Pixels that were worth keeping.
#[derive(Clone)]
pub struct Picture {
    pub key: Key,
    pub frame: Arc<Frame>,
    pub opaque: bool,
}

impl Picture {
    pub fn new(key: Key, frame: Frame) -> Self {
        Self { key, opaque: frame.is_opaque(), frame: Arc::new(frame) }
    }
}

impl Shader {
    /// `None` if it would draw nothing.
    pub fn color(color: Rgba) -> Option<Self> {
        let (key, source) = (Key::new("color").and(&color), Source::Color(premultiply(color)));
        (color.a > 0).then_some(Self { key, opaque: color.a == 255, source })
    }

    /// `placement` leads from the picture's pixels to the target's.
    pub fn picture(picture: &Picture, placement: &Transform, edge: Edge, pixelated: bool) -> Option<Self> {
        // Rounding in the planner must not cost a picture that lies on the pixel grid its sharpness.
        let tidy = |value: f32| if (value - value.round()).abs() < 4e-7 { value.round() } else { value };
        let Transform([across, down, depth]) = placement.invert()?;
        let inverse = Transform([across.map(tidy), down.map(tidy), [depth[0], depth[1], tidy(depth[2])]]);
        Some(Self {
            key: picture.key.and(placement).and(&[edge as u8, u8::from(pixelated)]),
            opaque: picture.opaque && edge != Edge::Clear,
            source: Source::Picture(Arc::new(Sampler { picture: picture.frame.clone(), inverse, edge, pixelated })),
        })
    }
}

impl Op {
    pub fn fill(coverage: Coverage, shader: Shader) -> Self {
        let extent = if let Source::Gradient(ramp) = &shader.source { ramp.extent() } else { None };
        let bounds = extent.map_or(coverage.bounds, |extent| coverage.bounds.intersect(Area::around(extent)));
        let key = coverage.key.and(&shader.key);
        Self { key, bounds, blends: false, kind: Arc::new(Kind::Fill(coverage, shader)) }
    }

    pub fn veiled(veil: Veil, ops: Vec<Op>) -> Self {
        let bounds = match &veil {
            Veil::Opacity(_) => bounds(&ops),
            Veil::Clip(clip) => bounds(&ops).intersect(clip.bounds),
            Veil::Mask(layers) => bounds(&ops).intersect(bounds(layers.iter().flat_map(|layer| &layer.ops))),
        };
        let (key, blends) = (Key::new("veiled").and(&veil).and_all(&ops), ops.iter().any(|op| op.blends));
        Self { key, bounds, blends, kind: Arc::new(Kind::Veiled(veil, ops)) }
    }

    pub fn isolated(finish: Finish, ops: Vec<Op>) -> Self {
        let blends = matches!(finish, Finish::Blend(mode) if mode != BlendMode::Normal);
        let (key, bounds) = (Key::new("isolated").and(&finish).and_all(&ops), bounds(&ops));
        Self { key, bounds, blends, kind: Arc::new(Kind::Isolated(finish, ops)) }
    }
}

pub fn bounds<'a>(ops: impl IntoIterator<Item = &'a Op>) -> Area {
    ops.into_iter().fold(Area::default(), |all, op| all.union(op.bounds))
}

/// A fill, together with the veils and finishes around it.
#[derive(Clone)]
pub struct Mark {
    pub key: Key,
    pub bounds: Area,
    pub coverage: Coverage,
}

/// The fills that touch `area`, in drawing order. A pixel touched by the same marks has the same colour.
pub fn marks(ops: &[Op], area: Area) -> Vec<Mark> {
    fn collect(ops: &[Op], area: Area, around: Key, marks: &mut Vec<Mark>) {
        for op in ops.iter().filter(|op| op.bounds.overlaps(area)) {
            let bounds = op.bounds.intersect(area);
            let (inside, ops) = match &*op.kind {
                Kind::Fill(coverage, _) => {
                    marks.push(Mark { key: around.and(op), bounds, coverage: coverage.clone() });
                    continue;
                }
                Kind::Veiled(veil, ops) => (around.and(veil), ops),
                Kind::Isolated(finish, ops) => (around.and(finish), ops),
            };
            // The first fill tells one group from the next, when the two have the same veil.
            let mut first = &ops[..];
            while let Some(Kind::Veiled(_, ops) | Kind::Isolated(_, ops)) = first.first().map(|op| &*op.kind) {
                first = ops;
            }
            collect(ops, bounds, inside.and_all(first.first()), marks);
        }
    }
    let mut marks = Vec::new();
    collect(ops, area, Key::new("marks"), &mut marks);
    marks
}

impl Digest for Op {
    fn digest(&self, key: Key) -> Key {
        key.and(&self.key)
    }
}

impl Digest for Veil {
    fn digest(&self, key: Key) -> Key {
        match self {
            Self::Opacity(opacity) => key.and(&[*opacity]),
            Self::Clip(clip) => key.and(&clip.key),
            Self::Mask(layers) => layers
                .iter()
                .fold(key, |key, layer| key.and(&[u8::from(layer.luminance), layer.join as u8]).and_all(&layer.ops)),
        }
    }
}

impl Digest for Finish {
    fn digest(&self, key: Key) -> Key {
        match self {
            Self::Blend(mode) => key.and(&[*mode as u32]),
            Self::Recolor(matrix) => key.and(matrix),
        }
    }
}
