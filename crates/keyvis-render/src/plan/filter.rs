//! Filters and backdrops.

use keyvis_scene::{BLUR_REACH, Backdrop, DropShadow, Filter, Point, Rgba, Size, Transform};

use super::Planner;
use super::group::contained;
use super::layer::{Drawing, Layer};
use super::view::{View, fit, keeps_circles, largest_scale, upright};
use crate::cache::Key;
use crate::draw::rasterize;
use crate::grid::Area;
use crate::kernel::blend::ColorMatrix;
use crate::kernel::blur::gaussian;
use crate::kernel::sample::Edge;
use crate::op::{Finish, Op, Veil, bounds, marks};

/// A blur of less than this many pixels changes none.
const MIN_SIGMA: f32 = 0.25;
/// Skia's own limit.
const MAX_SIGMA: f32 = 532.0;
/// A wider blur runs on fewer pixels.
const MAX_DIRECT_SIGMA: f32 = 4.5;
/// The blur, in the layer's own pixels, of a layer that is drawn small because it will be blurred.
const REDUCED_SIGMA: f32 = 3.0;
/// Resampling softens a sharp layer; drawn this much finer, it comes out as sharp as if drawn in place.
pub const OVERSAMPLING: f32 = 1.75;
/// How far outside the window, in pixels, content is drawn for the filters to bring in.
const MAX_REACH: f32 = 2048.0;

/// Leaves out the filters that do nothing, such as the one that an entrance ends on.
pub fn effective(filters: &[Filter]) -> Vec<&Filter> {
    let identity = Filter::Opacity(1.0).color_matrix();
    let acts = |filter: &&Filter| match filter {
        Filter::Blur(sigma) => *sigma > 0.0,
        other => other.color_matrix() != identity,
    };
    filters.iter().filter(acts).collect()
}

/// Applies those of `filters` that only change colours.
pub fn recolored(ops: Vec<Op>, filters: &[&Filter]) -> Vec<Op> {
    filters.iter().filter_map(|filter| filter.color_matrix()).fold(ops, with_matrix)
}

pub fn with_matrix(ops: Vec<Op>, matrix: ColorMatrix) -> Vec<Op> {
    if ops.is_empty() { ops } else { vec![Op::isolated(Finish::Recolor(matrix), ops)] }
}

/// Keeps only the alpha, and gives it a colour.
pub fn tint(color: Rgba) -> ColorMatrix {
    let [red, green, blue, alpha] = color.to_unit();
    let flat = |value| [0.0, 0.0, 0.0, 0.0, value];
    [flat(red), flat(green), flat(blue), [0.0, 0.0, 0.0, alpha, 0.0]]
}

/// The pixels on which filters run: where they will not change while the group moves, where a blur is round and an
/// SVG filter upright, and no more of them than a blur leaves detail for.
fn raster_for(filters: &[&Filter], view: &View) -> Option<Transform> {
    let uniform = |like: &Transform| Transform::scale(largest_scale(like), largest_scale(like));
    // As in Chromium, what is turned is filtered upright and then resampled.
    let is_turned = view.settled.as_affine().is_some_and(|[_, down, across, ..]| (down, across) != (0.0, 0.0));
    let mut base = if keeps_circles(&view.settled) && !is_turned { view.settled } else { uniform(&view.settled) };
    let svg = filters.iter().find_map(|filter| if let Filter::Svg(svg) = filter { Some(svg) } else { None });
    if let Some(svg) = svg.filter(|svg| upright(&(base * svg.transform)).is_none()) {
        base = uniform(&(base * svg.transform)) * svg.transform.invert()?;
    }
    let zoom = view.zoom();
    let density = match filters.iter().find(|filter| filter.color_matrix().is_none()) {
        _ if svg.is_some() => zoom,
        Some(Filter::Blur(sigma)) => match (sigma * largest_scale(&base)).min(MAX_SIGMA) {
            sigma if sigma * zoom > MAX_DIRECT_SIGMA => REDUCED_SIGMA / sigma,
            _ => zoom,
        },
        _ if base == view.transform => 1.0,
        _ if is_turned => zoom,
        _ => zoom * OVERSAMPLING,
    };
    Some(Transform::scale(density, density) * base)
}

/// How far from a pixel a filter reads, in the group's units.
fn reach(filter: &Filter) -> f32 {
    match filter {
        Filter::Blur(sigma) => sigma * BLUR_REACH,
        Filter::DropShadow(shadow) => shadow.sigma * BLUR_REACH + shadow.offset.x.abs().max(shadow.offset.y.abs()),
        Filter::Svg(filter) => super::svg_filter::reach(filter),
        _ => 0.0,
    }
}

impl Planner<'_> {
    /// Draws what `draw` does, through `filters`.
    pub(super) fn filtered(
        &mut self,
        filters: &[&Filter],
        view: &View,
        draw: impl FnOnce(&mut Self, &View),
    ) -> Option<()> {
        self.spend(filters.len() as u64 * filters.len() as u64 * super::cost::NODE * 16)?;
        if filters.iter().all(|filter| filter.color_matrix().is_some()) {
            let ops = self.apart(|planner| draw(planner, view));
            return self.add(recolored(ops, filters));
        }
        let raster = raster_for(filters, view)?;
        let reach = filters.iter().map(|filter| reach(filter).max(0.0)).sum::<f32>() * largest_scale(&raster);
        self.on_layer(view, raster, reach.min(MAX_REACH), |planner, view| {
            let content = Drawing::Ops(contained(planner.apart(|planner| draw(planner, view))));
            filters.iter().try_fold(content, |drawing, filter| planner.filter(drawing, filter, view, Edge::Clear))
        })
    }

    pub(super) fn backdrop(&mut self, backdrop: &Backdrop, view: &View) -> Option<()> {
        let filters = effective(&backdrop.filters);
        let (clip, whole) = (self.filled(&backdrop.area.into(), view)?, View { window: view.surface, ..*view });
        let view = View { window: whole.visible(&backdrop.area.rect)?, ..whole };
        let behind = self.ops[self.backdrop_root..].iter().filter(|op| op.bounds.overlaps(view.window));
        let behind: Vec<Op> = behind.cloned().collect();
        if behind.is_empty() || filters.is_empty() {
            return None;
        }
        self.spend(view.window.pixels() * filters.len() as u64)?;
        // Pixels, so that a backdrop behind another is not drawn again for each that covers it.
        let behind = match filters[0] {
            Filter::Blur(_) => Drawing::Ops(behind),
            _ => Drawing::Layer(self.blurred(&behind, 0.0, view.window, Edge::Mirror)?),
        };
        let result =
            filters.iter().try_fold(behind, |drawing, filter| self.filter(drawing, filter, &view, Edge::Mirror))?;
        self.add([Op::veiled(Veil::Clip(clip), result.into_ops(view.window))])
    }

    /// `edge` is what a blur finds outside the window.
    fn filter(&mut self, input: Drawing, filter: &Filter, view: &View, edge: Edge) -> Option<Drawing> {
        Some(match (filter, input) {
            (Filter::Blur(sigma), input) => {
                let sigma = sigma * largest_scale(&view.transform);
                Drawing::Layer(self.blurred(&input.into_ops(view.window), sigma, view.window, edge)?)
            }
            (Filter::DropShadow(shadow), input) => {
                let ops = input.into_ops(view.window);
                Drawing::Ops(self.shadow_of(&ops, shadow, view).into_iter().chain(ops).collect())
            }
            (Filter::Svg(filter), input) => {
                Drawing::Layer(self.svg_filtered(&input.into_ops(view.window), filter, view)?)
            }
            (other, Drawing::Layer(layer)) => Drawing::Layer(self.recolored_layer(layer, &other.color_matrix()?)?),
            (other, Drawing::Ops(ops)) => Drawing::Ops(with_matrix(ops, other.color_matrix()?)),
        })
    }

    fn shadow_of(&mut self, ops: &[Op], shadow: &DropShadow, view: &View) -> Option<Op> {
        let sigma = shadow.sigma * largest_scale(&view.transform);
        let blurred = self.blurred(ops, sigma, view.window, Edge::Clear)?;
        let offset = view.transform.apply(shadow.offset) - view.transform.apply(Point::default());
        let layer = self.recolored_layer(blurred, &tint(shadow.color.rgba))?;
        layer.moved(Transform::translate(offset.x, offset.y)).op(view.window)
    }

    fn recolored_layer(&mut self, layer: Layer, matrix: &ColorMatrix) -> Option<Layer> {
        let (key, frame) = (layer.picture.key.and(matrix), &layer.picture.frame);
        Some(Layer { picture: self.picture(key, frame.pixels.len() as u64, || frame.recolored(matrix))?, ..layer })
    }

    fn blurred(&mut self, ops: &[Op], sigma: f32, window: Area, edge: Edge) -> Option<Layer> {
        let sigma = if sigma >= MIN_SIGMA { sigma.min(MAX_SIGMA) } else { 0.0 };
        let step = (sigma / MAX_DIRECT_SIGMA).ceil().max(1.0);
        let weights = gaussian(sigma / step);
        let (area, margin, beyond) = match edge {
            Edge::Clear => (bounds(ops).intersect(window).aligned(step as i32), weights.len() as u32 - 1, Edge::Clear),
            _ => (window, 0, Edge::Clamp),
        };
        let marks = Some(marks(ops, area)).filter(|marks| !marks.is_empty())?;
        let key = Key::new("blur").and_all(marks.iter().map(|mark| &mark.key)).and(&area).and(&[sigma, margin as f32]);
        let [width, height] = [area.size().width, area.size().height].map(|side| side.div_ceil(step as u32));
        let (small, pixels) = (Size { width, height }, u64::from(width + 2 * margin) * u64::from(height + 2 * margin));
        self.spend(area.pixels() * 2)?;
        let picture = self.picture(key, pixels, || {
            let frame = rasterize(ops, area).reduced(small);
            if sigma > 0.0 { frame.blurred(&weights, edge, margin) } else { frame }
        })?;
        let placement = fit(small.rect(), area.rect()) * Transform::translate(-(margin as f32), -(margin as f32));
        Some(Layer { picture, placement, edge: beyond })
    }
}
