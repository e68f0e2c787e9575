//! SVG filters: read by usvg, and run by filtra, as in resvg.

use filtra::cpu::{BufferPool, PixmapMut};
use keyvis_scene::{FilterPrimitive, Rect, SvgFilter};
use rayon::prelude::*;

use super::Planner;
use super::layer::Layer;
use super::view::{View, largest_scale, project, scales};
use crate::Frame;
use crate::cache::Key;
use crate::draw::rasterize;
use crate::grid::Area;
use crate::op::Op;

/// Further octaves are too faint to change a byte.
const MAX_OCTAVES: f32 = 9.0;
/// Filters that read no neighbours run on bands of this many rows, side by side.
const BAND_ROWS: usize = 32;
/// How far the others are taken to read, in their own units.
const NEIGHBOURHOOD: f32 = 200.0;

fn reads_no_neighbours(filter: &SvgFilter) -> bool {
    const NAMES: [&str; 7] =
        ["feTurbulence", "feColorMatrix", "feComponentTransfer", "feComposite", "feBlend", "feFlood", "feMerge"];
    filter.primitives.iter().all(|primitive| NAMES.contains(&primitive.name.as_str()))
}

pub fn reach(filter: &SvgFilter) -> f32 {
    if reads_no_neighbours(filter) { 0.0 } else { NEIGHBOURHOOD * largest_scale(&filter.transform) }
}

/// About how many passes over its pixels a primitive takes.
fn passes(primitive: &FilterPrimitive) -> u64 {
    let weights = primitive.attributes.get("kernelMatrix").map_or(0, |matrix| matrix.len() / 8);
    (2 + primitive.children.len() + weights) as u64
}

fn document(filter: &SvgFilter) -> String {
    let markup = |primitive: &FilterPrimitive| {
        let mut primitive = primitive.clone();
        if let Some(octaves) = primitive.attributes.get_mut("numOctaves") {
            *octaves = octaves.trim().parse().map_or(1.0, |count: f32| count.min(MAX_OCTAVES)).to_string();
        }
        primitive.to_string()
    };
    let primitives: String = filter.primitives.iter().map(markup).collect();
    let Rect { x, y, width, height } = filter.region;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1">
        <filter id="f" filterUnits="userSpaceOnUse" x="{x}" y="{y}" width="{width}" height="{height}">{primitives}</filter>
        <rect width="1" height="1" filter="url(#f)"/></svg>"#
    )
}

/// Filters `frame` in place. A filter that cannot be read draws nothing, as in a browser.
fn apply(document: &str, frame: &mut Frame, transform: filtra::Transform, band_rows: usize) {
    let tree = usvg::Tree::from_str(document, &usvg::Options::default(), &usvg::Resolvers::default());
    let Some(filter) = tree.as_ref().ok().and_then(|tree| tree.filters().first()) else {
        return frame.pixels.fill([0; 4]);
    };
    let width = frame.width as usize;
    let bands = frame.pixels.par_chunks_mut(width * band_rows).enumerate();
    bands.for_each_init(
        || BufferPool::new(4),
        |pool, (index, band)| {
            let rows = (band.len() / width) as u32;
            let transform = filtra::Transform { ty: transform.ty - (index * band_rows) as f32, ..transform };
            let band = PixmapMut::from_data(band.as_flattened_mut(), width as u32, rows);
            filtra::apply(filter, band, pool, transform, |_, _, _, _| {});
        },
    );
}

impl Planner<'_> {
    pub(super) fn svg_filtered(&mut self, ops: &[Op], filter: &SvgFilter, view: &View) -> Option<Layer> {
        let transform = view.transform * filter.transform;
        let area = Area::around(project(&transform, &filter.region)).intersect(view.window);
        self.spend(area.pixels().saturating_mul(filter.primitives.iter().map(passes).sum()))?;
        let document = document(filter);
        let key = Key::new("svg filter").and(document.as_bytes()).and(&transform).and(&area).and_all(ops);
        let picture = self.picture(key, area.pixels(), || {
            let mut frame = rasterize(ops, area);
            let ([across, down], [[.., x], [.., y], _]) = (scales(&transform), transform.0);
            let transform = filtra::Transform::new(across, down, x - area.left as f32, y - area.top as f32);
            let band_rows = if reads_no_neighbours(filter) { BAND_ROWS } else { frame.height as usize };
            apply(&document, &mut frame, transform, band_rows);
            frame
        })?;
        Some(Layer::of(picture, area))
    }
}
