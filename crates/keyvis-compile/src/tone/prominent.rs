//! Finds the colours that set a design's mood. They are judged by value, so that a chart and its legend stay in step.

use keyvis_scene::{BlendMode, Group, Node, Paint, Rgba, Scene};
use rustc_hash::FxHashMap;

use super::shift::Standing;

/// The share of the canvas from which an area is large.
const LARGE_AREA: f32 = 0.012;
/// The share of the canvas's shorter side from which type is large.
const LARGE_TYPE: f32 = 0.06;

#[derive(Default)]
pub struct Standings(FxHashMap<Rgba, Standing>);

impl Standings {
    pub fn of(scene: &Scene) -> Self {
        let mut standings = Self::default();
        standings.collect(scene, &scene.root, None, false);
        standings
    }

    pub fn get(&self, colour: Rgba) -> Standing {
        self.0.get(&colour.with_alpha(255)).copied().unwrap_or(Standing::Detail)
    }

    fn collect(&mut self, scene: &Scene, group: &Group, role: Option<&str>, blended: bool) {
        let role = group.element.and_then(|element| scene.elements[element].role.as_deref()).or(role);
        let blended = blended || group.blend != BlendMode::Normal;
        let canvas = scene.size.rect();
        for node in &group.children {
            let is_large = match node {
                Node::Group(group) => {
                    self.collect(scene, group, role, blended);
                    continue;
                }
                Node::Shape(shape) => {
                    let bounds = shape.outline.bounds();
                    bounds.width * bounds.height > canvas.width * canvas.height * LARGE_AREA
                }
                Node::Text(text) => text.runs.iter().any(|run| run.size > canvas.width.min(canvas.height) * LARGE_TYPE),
                Node::Shadow(_) | Node::Image(_) => continue,
            };
            let standing = match role {
                _ if blended => Standing::Overprinted,
                Some("image" | "logo") => continue,
                _ if is_large || role == Some("decoration") => Standing::Prominent,
                _ => continue,
            };
            node.visit(&mut |node| node.paints().for_each(|paint| self.raise(paint, standing)));
        }
    }

    fn raise(&mut self, paint: &Paint, standing: Standing) {
        let colours = match paint {
            Paint::Solid(colour) => vec![colour.rgba],
            Paint::Gradient(gradient) => gradient.stops.iter().map(|stop| stop.color.rgba).collect(),
            Paint::Pattern(_) => Vec::new(),
        };
        for colour in colours {
            self.0.insert(colour.with_alpha(255), self.get(colour).max(standing));
        }
    }
}
