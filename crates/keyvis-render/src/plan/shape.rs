//! Shapes, box shadows, and the paints that fill them.

use std::sync::Arc;

use keyvis_scene::{
    BLUR_REACH, BoxShadow, Filter, Outline, Paint, Path, Point, Rect, RoundedRect, Shape, Stroke, Transform,
};

use super::Planner;
use super::filter::effective;
use super::view::{View, keeps_circles, largest_scale, upright};
use crate::cache::Key;
use crate::grid::Area;
use crate::kernel::gradient::Ramp;
use crate::kernel::{shadow, vectorized};
use crate::mask::{Coverage, Mask};
use crate::op::{Op, Shader, Source};
use crate::outline::{Edges, stroked};

/// A shadow sharper than this, in pixels, is drawn as a shape.
const MIN_SHADOW_SIGMA: f32 = 0.2;

/// The fill and the stroke of a shape or a text, in the order in which they are drawn.
pub fn coats<'a>(
    fill: Option<&'a Paint>,
    stroke: Option<&'a Stroke>,
) -> impl Iterator<Item = (&'a Paint, Option<&'a Stroke>)> {
    let mut coats = [fill.map(|fill| (fill, None)), stroke.map(|stroke| (&stroke.paint, Some(stroke)))];
    if stroke.is_some_and(|stroke| stroke.under_fill) {
        coats.reverse();
    }
    coats.into_iter().flatten()
}

/// How far a stroke can reach from its line.
pub fn stroke_reach(stroke: &Stroke) -> f32 {
    let mitres = if stroke.join == keyvis_scene::LineJoin::Miter { stroke.miter_limit } else { 0.0 };
    stroke.width / 2.0 * mitres.max(1.5)
}

fn rasterized(path: &Path, even_odd: bool, transform: &Transform, area: Area) -> Mask {
    let mut edges = Edges::new(area);
    edges.add(path, transform);
    edges.fill(even_odd)
}

impl Planner<'_> {
    /// The coverage of what `key` names, which lies within `extent`. `prepare` is called only if it is new, and gives
    /// the function that will work out the mask.
    pub(super) fn coverage<F: FnOnce(Area) -> Mask + Send + 'static>(
        &mut self,
        key: Key,
        extent: &Rect,
        view: &View,
        prepare: impl FnOnce() -> F,
    ) -> Option<Coverage> {
        let bounds = view.visible(extent)?;
        self.spend(bounds.pixels() / 64)?;
        let key = key.and(&view.transform).and(&bounds);
        Some(self.caches.coverages.get_or(key, || Coverage::new(key, bounds, prepare())))
    }

    pub(super) fn filled(&mut self, outline: &Outline, view: &View) -> Option<Coverage> {
        self.coverage(Key::new("fill").and(outline), &outline.bounds(), view, || {
            let (outline, transform) = (outline.clone(), view.transform);
            move |area| rasterized(&outline.to_path(), outline.is_even_odd(), &transform, area)
        })
    }

    fn stroked(&mut self, outline: &Outline, stroke: &Stroke, view: &View) -> Option<Coverage> {
        let extent = outline.bounds().inflate(stroke_reach(stroke));
        self.coverage(Key::new("stroke").and(outline).and(stroke), &extent, view, || {
            let (path, stroke, transform) = (outline.to_path(), stroke.clone(), view.transform);
            move |area| rasterized(&stroked(&path, &stroke, largest_scale(&transform)), false, &transform, area)
        })
    }

    pub(super) fn shape(&mut self, shape: &Shape, view: &View) -> Option<()> {
        for (paint, stroke) in coats(shape.fill.as_ref(), shape.stroke.as_deref()) {
            let coverage = match stroke {
                Some(stroke) => self.stroked(&shape.outline, stroke, view),
                None => self.filled(&shape.outline, view),
            };
            coverage.and_then(|coverage| self.paint(coverage, paint, view));
        }
        Some(())
    }

    pub(super) fn paint(&mut self, coverage: Coverage, paint: &Paint, view: &View) -> Option<()> {
        let shader = match paint {
            Paint::Solid(color) => Shader::color(color.rgba)?,
            Paint::Gradient(gradient) => {
                self.spend(gradient.stops.len() as u64 * (64 + coverage.bounds.pixels() / 1024))?;
                let ramp = Ramp::new(gradient, &view.transform)?;
                let key = Key::new("gradient").and(&**gradient).and(&view.transform);
                Shader { key, opaque: ramp.opaque, source: Source::Gradient(Arc::new(ramp)) }
            }
            Paint::Pattern(pattern) => return self.pattern(coverage, pattern, view),
        };
        self.add([Op::fill(coverage, shader)])
    }

    pub(super) fn box_shadow(&mut self, shadow: &BoxShadow, view: &View) -> Option<()> {
        let (&BoxShadow { frame, sigma, inset, .. }, caster) = (shadow, shadow.caster());
        let reach = sigma.max(0.0) * BLUR_REACH;
        let extent = if inset { frame.rect } else { caster.rect.inflate(reach) };
        let (transform, blur) = (view.transform, sigma * largest_scale(&view.transform));
        if let Some([across, down, ..]) =
            upright(&transform).filter(|_| blur >= MIN_SHADOW_SIGMA && keeps_circles(&transform))
        {
            let key = Key::new("shadow").and(&frame).and(&caster).and(&[sigma, f32::from(inset)]);
            let coverage = self.coverage(key, &extent, view, || {
                move |area| {
                    let radii = caster.radii.map(|radius| Point::new(radius.x * across, radius.y * down));
                    let caster = RoundedRect { rect: transform.apply_rect(&caster.rect), radii };
                    let frame = rasterized(&Path::from(&frame), false, &transform, area);
                    vectorized!(shadow::cast(&caster, blur, &frame, inset, area))
                }
            })?;
            self.spend(coverage.bounds.pixels() / 2)?;
            return self.add([Op::fill(coverage, Shader::color(shadow.color.rgba)?)]);
        }
        let (outline, clip) = match inset {
            true => (Outline::around(&caster, extent.inflate(reach)), frame.into()),
            false => (caster.into(), Outline::around(&frame, extent)),
        };
        let (shape, blur) = (Shape::filled(outline, shadow.color.rgba), [Filter::Blur(sigma)]);
        let ops = self.captured(|planner| {
            planner.filtered(&effective(&blur), view, |planner, view| {
                planner.shape(&shape, view);
            })
        });
        let ops = self.clipped(ops, &clip, view);
        self.add(ops)
    }
}
