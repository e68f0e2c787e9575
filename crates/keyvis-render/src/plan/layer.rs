//! Layers: content drawn once on pixels of its own, and resampled onto the target.

use keyvis_scene::{Rect, Transform};

use super::view::{View, largest_scale, project};
use super::{Planner, cost};
use crate::Frame;
use crate::cache::Key;
use crate::draw::rasterize;
use crate::grid::{Area, SIDE};
use crate::kernel::sample::Edge;
use crate::mask::Coverage;
use crate::op::{Op, Picture, Shader, bounds};

/// The part of a moving layer that is drawn grows in steps of this many pixels, so that it seldom changes.
const MOVING_STEP: i32 = 256;
/// A layer in perspective is drawn more coarsely, rather than on more pixels than this many times the canvas's.
const MAX_PERSPECTIVE_GROWTH: f32 = 6.0;

pub struct Layer {
    pub picture: Picture,
    /// From the picture's pixels to the target's.
    pub placement: Transform,
    pub edge: Edge,
}

impl Layer {
    /// A picture of `area`, pixel for pixel.
    pub fn of(picture: Picture, area: Area) -> Self {
        Self { picture, placement: Transform::translate(area.left as f32, area.top as f32), edge: Edge::Clear }
    }

    pub fn moved(self, by: Transform) -> Self {
        Self { placement: by * self.placement, ..self }
    }

    pub fn op(&self, window: Area) -> Option<Op> {
        let reach = self.picture.frame.size().rect().inflate(if self.edge == Edge::Clear { 0.5 } else { 0.0 });
        let bounds = Area::around(project(&self.placement, &reach)).intersect(window);
        let shader = Shader::picture(&self.picture, &self.placement, self.edge, false)?;
        (!bounds.is_empty()).then(|| Op::fill(Coverage::blocks(bounds), shader))
    }
}

/// Something drawn, in whichever form it already has.
pub enum Drawing {
    Ops(Vec<Op>),
    Layer(Layer),
}

impl Drawing {
    pub fn into_ops(self, window: Area) -> Vec<Op> {
        match self {
            Self::Ops(ops) => ops,
            Self::Layer(layer) => layer.op(window).into_iter().collect(),
        }
    }
}

impl Planner<'_> {
    /// The picture of `pixels` pixels that `key` names, made only if the last frame had none.
    pub(super) fn picture(&mut self, key: Key, pixels: u64, make: impl FnOnce() -> Frame) -> Option<Picture> {
        self.spend(pixels * cost::KEPT_PIXEL)?;
        (pixels > 0).then(|| self.caches.pictures.get_or(key, || Picture::new(key, make())))
    }

    /// Has `draw` work on the pixels that `raster` leads to, as far as they show and `reach` more, and places the result.
    pub(super) fn on_layer(
        &mut self,
        view: &View,
        raster: Transform,
        reach: f32,
        draw: impl FnOnce(&mut Self, &View) -> Option<Drawing>,
    ) -> Option<()> {
        let in_place = raster == view.transform;
        let placement = if in_place { Transform::IDENTITY } else { view.transform * raster.invert()? };
        let shown = project(&placement.invert()?, &view.window.rect());
        let step = if view.is_moving() && !in_place { MOVING_STEP } else { SIDE };
        let surface = Area::around(shown.inflate(reach + 1.0)).aligned(step);
        let layer = match draw(self, &View { still: view.still, ..View::new(raster, surface) })? {
            Drawing::Ops(ops) if in_place => return self.add(ops),
            Drawing::Ops(ops) => {
                let area = bounds(&ops).intersect(surface);
                let key = Key::new("layer").and_all(&ops).and(&area);
                let picture = self.picture(key, area.pixels(), || rasterize(&ops, area))?;
                Layer::of(picture, area)
            }
            Drawing::Layer(layer) => layer,
        };
        self.add([layer.moved(placement).op(view.window)?])
    }

    /// Draws flat what lies within `extent`, and projects it.
    pub(super) fn in_perspective(
        &mut self,
        view: &View,
        outer: &View,
        extent: Rect,
        draw: impl FnOnce(&mut Self, &View),
    ) -> Option<()> {
        let shown = extent.intersect(&project(&view.transform.invert()?, &view.window.rect()));
        let wanted = (largest_scale(&outer.settled) * outer.zoom()).max(1e-3) * nearest_growth(view, outer, &shown);
        let room =
            (MAX_PERSPECTIVE_GROWTH * self.canvas.pixels().max(1 << 20) as f32 / (shown.width * shown.height)).sqrt();
        let scale = if wanted > room { libm::exp2f(libm::log2f(room).floor()) } else { wanted };
        let raster = Transform::scale(scale, scale);
        self.on_layer(&View { still: raster, ..*view }, raster, 0.0, |planner, flat| {
            Some(Drawing::Ops(planner.apart(|planner| draw(planner, flat))))
        })
    }
}

/// Twice the detail where perspective enlarges a corner by much.
fn nearest_growth(view: &View, outer: &View, shown: &Rect) -> f32 {
    let growth = |corner: &keyvis_scene::Point| {
        let pixel = view.transform.apply_rect(&Rect::new(corner.x, corner.y, 1.0, 1.0));
        pixel.width.min(pixel.height) / largest_scale(&outer.transform)
    };
    if shown.corners().iter().any(|corner| growth(corner) > 1.4) { 2.0 } else { 1.0 }
}
