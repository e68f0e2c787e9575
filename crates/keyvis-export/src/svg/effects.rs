//! Clips, filters and masks.

use keyvis_scene::{Diagnostic, DropShadow, Filter, MaskComposite, MaskLayer, Outline, Rect};

use super::Writer;
use super::markup::{Tag, numbers};

impl Writer<'_> {
    /// The value of `clip-path`.
    pub(super) fn clip(&mut self, outline: &Outline) -> String {
        let shape = Tag::outline(outline).set_some("clip-rule", outline.is_even_odd().then_some("evenodd"));
        self.definitions.url(Tag::new("clipPath").child(shape))
    }

    /// The value of `filter`.
    pub(super) fn filter(&mut self, region: Rect, primitives: impl IntoIterator<Item = Tag>) -> String {
        let tag = filter_tag(region.inflate(1.0)).set("color-interpolation-filters", "sRGB");
        self.definitions.url(tag.children(primitives))
    }

    /// The value of `filter` for CSS filter functions on `content`.
    pub(super) fn filter_chain(&mut self, filters: &[Filter], content: Rect) -> String {
        let region = filters.iter().fold(content, |area, filter| filter.grow(area));
        self.filter(region, filters.iter().enumerate().flat_map(|(step, filter)| primitives(filter, step)))
    }

    /// The groups, innermost first, that apply one SVG filter or a chain of CSS filter functions to `content`.
    pub(super) fn filter_tags(&mut self, filters: &[Filter], content: Rect) -> Vec<Tag> {
        let [Filter::Svg(filter)] = filters else {
            return vec![Tag::new("g").set("filter", self.filter_chain(filters, content))];
        };
        let url = self.definitions.url(filter.primitives.iter().fold(filter_tag(filter.region), Tag::verbatim));
        let inwards = filter.transform.invert().unwrap_or_default();
        // A viewer skips a group that holds nothing, though its filter may draw by itself.
        vec![
            Tag::new("g").transform("transform", inwards).child(Tag::new("rect").area(content).set("fill", "none")),
            Tag::new("g").transform("transform", filter.transform).set("filter", url),
        ]
    }

    pub(super) fn filtered(&mut self, filters: &[Filter], area: Rect, content: Tag) -> Tag {
        self.filter_tags(filters, area).into_iter().fold(content, |inner, outer| outer.child(inner))
    }

    /// The value of `mask`, for content within `area`. SVG has one layer to a mask, so masks mask each other.
    pub(super) fn mask(&mut self, layers: &[MaskLayer], area: Rect) -> Result<Option<String>, Diagnostic> {
        let area = area.inflate(1.0);
        let mut below: Option<String> = None;
        for layer in layers {
            let content = self.draw_apart(&layer.content)?;
            let own = self.define_mask(area, layer.luminance, content);
            let Some(under) = below else {
                below = Some(own);
                continue;
            };
            let mut without = |kept: &str, cut: &str| {
                let inverse = [Tag::new("rect").area(area).set("fill", "#fff"), sheet(area, cut)];
                Tag::new("g").set("mask", self.define_mask(area, true, inverse)).child(sheet(area, kept))
            };
            let joined = match layer.composite {
                MaskComposite::Add => vec![sheet(area, &under), sheet(area, &own)],
                MaskComposite::Intersect => vec![Tag::new("g").set("mask", &under).child(sheet(area, &own))],
                MaskComposite::Subtract => vec![without(&own, &under)],
                MaskComposite::Exclude => vec![without(&own, &under), without(&under, &own)],
            };
            below = Some(self.define_mask(area, false, joined));
        }
        Ok(below)
    }

    fn define_mask(&mut self, area: Rect, luminance: bool, content: impl IntoIterator<Item = Tag>) -> String {
        let tag = Tag::new("mask").set("maskUnits", "userSpaceOnUse").area(area);
        self.definitions.url(tag.set_some("style", (!luminance).then_some("mask-type:alpha")).children(content))
    }
}

/// Black, as far as `mask` lets it show.
fn sheet(area: Rect, mask: &str) -> Tag {
    Tag::new("rect").area(area).set("mask", mask)
}

fn filter_tag(region: Rect) -> Tag {
    Tag::new("filter").set("filterUnits", "userSpaceOnUse").area(region)
}

pub fn blur(sigma: f32) -> Tag {
    Tag::new("feGaussianBlur").number("stdDeviation", sigma)
}

/// Gives every pixel the colour of `shadow`, and keeps its shape.
pub fn silhouette(shadow: &DropShadow) -> Tag {
    let [r, g, b, a] = shadow.color.rgba.to_unit();
    color_matrix([[0., 0., 0., 0., r], [0., 0., 0., 0., g], [0., 0., 0., 0., b], [0., 0., 0., a, 0.]])
}

fn color_matrix(rows: [[f32; 5]; 4]) -> Tag {
    Tag::new("feColorMatrix").set("values", numbers(rows.into_iter().flatten(), 4))
}

fn primitives(filter: &Filter, step: usize) -> Vec<Tag> {
    match filter {
        Filter::Blur(sigma) => vec![blur(*sigma)],
        // Not feDropShadow, which makes Inkscape hide the whole group.
        Filter::DropShadow(shadow) => {
            let caster = format!("caster{step}");
            vec![
                Tag::new("feOffset").set("result", &caster),
                silhouette(shadow),
                blur(shadow.sigma),
                Tag::new("feOffset").point(["dx", "dy"], shadow.offset),
                Tag::new("feComposite").set("in", caster),
            ]
        }
        _ => Vec::from_iter(filter.color_matrix().map(color_matrix)),
    }
}
