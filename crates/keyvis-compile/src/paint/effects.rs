//! What CSS does to an element's picture as a whole: filters, clips, masks and reflections.

use keyvis_scene::{Backdrop, Diagnostic, Filter, Group, MaskLayer, Node, Rect, Sides, Transform};
use keyvis_style::{BoxArea, ClipPath, ComputedStyle, CssFilter, CssImage, Layer, MaskMode, NodeId, ReflectionSide};

use super::Painter;
use super::boxes::Boxes;
use crate::limits;

impl Painter<'_> {
    /// The group of a stacking context, still empty.
    pub(super) fn effects(&mut self, node: NodeId) -> Group {
        let (style, frame) = (&self.page.tree[node].style, self.page.frame(node));
        let boxes = match self.boxes(node).as_slice() {
            [only] => *only,
            _ => Boxes::bare(frame),
        };
        let mut group = Group {
            element: self.cast.index(node),
            transform: self.placed[node].transform,
            opacity: style.opacity,
            blend: style.mix_blend_mode,
            filters: self.filters(node, &style.filter, frame),
            mask: self.mask(node, &boxes),
            ..Group::default()
        };
        let filters = self.filters(node, &style.backdrop_filter, frame);
        if !filters.is_empty() && style.visibility == keyvis_style::Visibility::Visible {
            group.backdrop = Some(Backdrop { area: boxes.outer, filters });
        }
        match &style.clip_path {
            ClipPath::Shape(None, area) => group.clip = Some(boxes.area(*area).into()),
            ClipPath::Shape(Some(shape), area) => group.clip = Some(shape.outline(boxes.area(*area).rect)),
            ClipPath::Reference(id) => {
                let found = self.svg_effect(node, "clip-path", id, frame);
                group.clip = found.clip;
                group.mask.extend(found.mask);
            }
            ClipPath::None => {
                let edges = style.clip.filter(|_| style.position.is_out_of_flow());
                group.clip = edges.map(|edges| legacy_clip(edges, boxes.outer.rect).into());
            }
        }
        group
    }

    /// The mirrored copy of `content` that `-webkit-box-reflect` asks for.
    pub(super) fn reflection(&mut self, node: NodeId, content: &[Node]) -> Option<Group> {
        let reflection = self.page.tree[node].style.box_reflect.as_ref()?;
        let tree = &self.page.tree;
        // Each level doubles all that is inside it.
        if tree.ancestors(node).filter(|&above| tree[above].style.box_reflect.is_some()).count() > 2 {
            let message = "a reflection inside two others is left out";
            self.report(node, Diagnostic::warning("drawn_differently", message, "reflect only the outer element"));
            return None;
        }
        let boxes = Boxes::bare(super::snap(self.page.frame(node)));
        let frame = boxes.outer.rect;
        let (across, down) = (reflection.gap.resolve(frame.width), reflection.gap.resolve(frame.height));
        let transform = Transform::affine(match reflection.side {
            ReflectionSide::Above => [1.0, 0.0, 0.0, -1.0, 0.0, 2.0 * frame.y - down],
            ReflectionSide::Below => [1.0, 0.0, 0.0, -1.0, 0.0, 2.0 * frame.bottom() + down],
            ReflectionSide::Left => [-1.0, 0.0, 0.0, 1.0, 2.0 * frame.x - across, 0.0],
            ReflectionSide::Right => [-1.0, 0.0, 0.0, 1.0, 2.0 * frame.right() + across, 0.0],
        });
        let layer = Layer { image: reflection.mask.clone(), ..ComputedStyle::initial().masks().next()? };
        let mask = (layer.image != CssImage::None).then(|| MaskLayer {
            content: self.layer(node, &layer, &boxes, boxes.outer),
            luminance: false,
            composite: layer.composite,
        });
        Some(Group { transform, mask: Vec::from_iter(mask), ..Group::of(content.to_vec()) })
    }

    pub fn filters(&mut self, node: NodeId, filters: &[CssFilter], frame: Rect) -> Vec<Filter> {
        let mut all = Vec::new();
        for filter in filters {
            match filter {
                CssFilter::Reference(id) => all.extend(self.svg_effect(node, "filter", id, frame).filters),
                CssFilter::Function(Filter::Blur(sigma)) => all.push(Filter::Blur(self.checked_sigma(node, *sigma))),
                CssFilter::Function(Filter::DropShadow(shadow)) => {
                    let sigma = self.checked_sigma(node, shadow.sigma);
                    all.push(Filter::DropShadow(keyvis_scene::DropShadow { sigma, ..*shadow }));
                }
                CssFilter::Function(function) => all.push(function.clone()),
            }
        }
        all
    }

    pub(super) fn checked_sigma(&mut self, node: NodeId, sigma: f32) -> f32 {
        if let Err(refusal) = limits::check_blur(sigma) {
            self.report(node, refusal);
        }
        sigma
    }

    fn mask(&mut self, node: NodeId, boxes: &Boxes) -> Vec<MaskLayer> {
        let style = &self.page.tree[node].style;
        let mut layers = Vec::new();
        for layer in style.masks().rev().filter(|_| style.has_mask()) {
            if let CssImage::Url(url) = &layer.image
                && let Some(id) = url.strip_prefix('#')
            {
                let found = self.svg_effect(node, "mask", id, boxes.outer.rect).mask;
                layers.extend(found.into_iter().map(|found| MaskLayer { composite: layer.composite, ..found }));
                continue;
            }
            let area = match layer.clip {
                BoxArea::NoClip => Rect::UNBOUNDED.into(),
                clip => boxes.area(clip),
            };
            let content = self.layer(node, &layer, boxes, area);
            layers.push(MaskLayer {
                content,
                luminance: layer.mode == MaskMode::Luminance,
                composite: layer.composite,
            });
        }
        layers
    }
}

fn legacy_clip(edges: Sides<Option<f32>>, frame: Rect) -> Rect {
    let (right, bottom) = (edges.right.unwrap_or(frame.width), edges.bottom.unwrap_or(frame.height));
    Rect::from_edges(edges.left.unwrap_or(0.0), edges.top.unwrap_or(0.0), right, bottom).translate(frame.origin())
}
