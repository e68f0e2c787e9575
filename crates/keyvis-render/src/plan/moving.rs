//! Which moving nodes are better drawn once, on a layer, than afresh for every frame.

use keyvis_scene::{BlendMode, GradientShape, Node, Outline, Paint, Transform};

use super::Planner;
use super::filter::OVERSAMPLING;
use super::layer::Drawing;
use super::view::{View, largest_scale, upright};
use crate::grid::Area;

/// Rough processor cycles, to weigh drawing against resampling.
mod cycles {
    pub const SEGMENT: f32 = 400.0;
    pub const STROKED_SEGMENT: f32 = 2500.0;
    pub const GRADIENT_PIXEL: f32 = 2.5;
    pub const CONIC_PIXEL: f32 = 4.0;
    pub const UPRIGHT_PICTURE_PIXEL: f32 = 4.0;
    pub const TURNED_PICTURE_PIXEL: f32 = 10.0;
    /// A layer has to save at least this much in each frame.
    pub const WORTH_SAVING: f32 = 2e6;
}

/// A layer is oversampled only while it stays within this many pixels, since reading it is then the cost.
const MAX_OVERSAMPLED_PIXELS: f32 = 3e6;

/// The work of drawing some nodes, and the pixels that they touch.
#[derive(Clone, Copy, Default)]
struct Effort {
    cycles: f32,
    area: Area,
}

impl Effort {
    fn plus(self, other: Self) -> Self {
        Self { cycles: self.cycles + other.cycles, area: self.area.union(other.area) }
    }
}

fn picture_pixel(view: &View) -> f32 {
    if upright(&view.transform).is_some() { cycles::UPRIGHT_PICTURE_PIXEL } else { cycles::TURNED_PICTURE_PIXEL }
}

impl Planner<'_> {
    pub(super) fn moving_nodes(&mut self, nodes: &[Node], view: &View) {
        let efforts: Vec<_> = nodes.iter().map(|node| self.effort(node, view)).collect();
        let mut rest = nodes;
        for run in efforts.chunk_by(|a, b| a.is_some() == b.is_some()) {
            let nodes;
            (nodes, rest) = rest.split_at(run.len());
            let effort = run.iter().flatten().copied().fold(Effort::default(), Effort::plus);
            let pixels = effort.area.pixels() as f32;
            if effort.cycles < pixels * picture_pixel(view) * 1.5 + cycles::WORTH_SAVING {
                self.each_node(nodes, view);
                continue;
            }
            let finer = pixels * OVERSAMPLING * OVERSAMPLING <= MAX_OVERSAMPLED_PIXELS;
            let density = view.zoom() * if finer { OVERSAMPLING } else { 1.0 };
            let scale = largest_scale(&view.settled);
            let base = if upright(&view.settled).is_some() { view.settled } else { Transform::scale(scale, scale) };
            self.on_layer(view, Transform::scale(density, density) * base, 0.0, |planner, view| {
                Some(Drawing::Ops(planner.apart(|planner| planner.each_node(nodes, view))))
            });
        }
    }

    /// `None` for what must stay off a layer: text, which has to stay sharp, what is pixels already, what moves by
    /// itself, and what looks behind itself.
    fn effort(&self, node: &Node, view: &View) -> Option<Effort> {
        match node {
            Node::Shape(shape) => {
                let area = view.visible(&shape.bounds()).unwrap_or_default();
                let segments = if let Outline::Path { path, .. } = &shape.outline { path.0.len() } else { 8 };
                let segment = if shape.stroke.is_some() { cycles::STROKED_SEGMENT } else { cycles::SEGMENT };
                let pixel = match &shape.fill {
                    Some(Paint::Gradient(gradient)) => match gradient.shape {
                        GradientShape::Conic { .. } => cycles::CONIC_PIXEL,
                        _ => cycles::GRADIENT_PIXEL,
                    },
                    Some(Paint::Pattern(_)) => picture_pixel(view),
                    Some(Paint::Solid(_)) | None => 0.0,
                };
                Some(Effort { cycles: segments as f32 * segment + area.pixels() as f32 * pixel, area })
            }
            Node::Group(group) => {
                let plain = group.blend == BlendMode::Normal && group.backdrop.is_none() && group.filters.is_empty();
                if !plain || self.scene.motion(group).is_some() {
                    return None;
                }
                let view = view.enter(group.transform, group.transform);
                let mut efforts = group.children.iter().map(|child| self.effort(child, &view));
                efforts.try_fold(Effort::default(), |all, effort| Some(all.plus(effort?)))
            }
            Node::Shadow(_) | Node::Text(_) | Node::Image(_) => None,
        }
    }
}
