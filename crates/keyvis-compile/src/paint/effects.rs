//! What CSS does to an element's picture as a whole: filters, clips and masks.

use keyvis_scene::{Backdrop, Filter, Group, MaskLayer, Outline, Path, Point, Rect, RoundedRect, Sides, Transform};
use keyvis_style::{BasicShape, BoxArea, ClipPath, CssFilter, CssImage, FillRule, MaskMode, NodeId, Pair, ShapeRadius};

use super::Painter;
use super::boxes::Boxes;
use super::gradient::side_distances;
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
            ClipPath::Shape(Some(shape), area) => group.clip = Some(basic_shape(shape, boxes.area(*area).rect)),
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

/// A `clip-path` shape laid out in `frame`.
pub(crate) fn basic_shape(shape: &BasicShape, frame: Rect) -> Outline {
    let Rect { width, height, .. } = frame;
    let point = |position: &Pair| frame.origin() + position.resolve(width, height);
    let ellipse =
        |center: Point, x: f32, y: f32| RoundedRect::ellipse(Rect::new(center.x - x, center.y - y, 2.0 * x, 2.0 * y));
    let radii = |radius: &ShapeRadius, center: Point, bases: [f32; 2]| match radius {
        ShapeRadius::Length(length) => bases.map(|basis| length.resolve(basis)),
        ShapeRadius::ClosestSide => side_distances(center, frame, f32::min),
        ShapeRadius::FarthestSide => side_distances(center, frame, f32::max),
    };
    match shape {
        BasicShape::Inset(by, corners) => {
            let (top, bottom) = (by.top.resolve(height), by.bottom.resolve(height));
            let rect = frame.inset(Sides { top, right: by.right.resolve(width), bottom, left: by.left.resolve(width) });
            RoundedRect::new(rect, corners.map(|corner| corner.resolve(width, height))).into()
        }
        BasicShape::Circle(radius, center) => {
            let [x, y] = radii(radius, point(center), [libm::hypotf(width, height) / std::f32::consts::SQRT_2; 2]);
            let radius = if *radius == ShapeRadius::FarthestSide { x.max(y) } else { x.min(y) };
            ellipse(point(center), radius, radius).into()
        }
        BasicShape::Ellipse(across, down, center) => {
            let [[x, _], [_, y]] = [across, down].map(|radius| radii(radius, point(center), [width, height]));
            ellipse(point(center), x, y).into()
        }
        BasicShape::Polygon(rule, points) => {
            Outline::Path { path: Path::polygon(points.iter().map(point)), even_odd: *rule == FillRule::EvenOdd }
        }
        BasicShape::Path(rule, data) => match Path::try_from(data.to_string()) {
            Ok(path) => {
                let path = path.transformed(&Transform::translate(frame.x, frame.y));
                Outline::Path { path, even_odd: *rule == FillRule::EvenOdd }
            }
            Err(_) => Rect::UNBOUNDED.into(),
        },
    }
}
