//! The scene, and scenes over time.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Blob, Diagnostic, Element, Font, Group, Moment, Palette, Pose, Rgba, Size, Source};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Scene {
    pub title: String,
    pub size: Size,
    /// The length of a video.
    pub duration: f32,
    /// What shows where nothing is drawn, unless an export is transparent: white, as in a browser.
    pub matte: Rgba,
    pub palette: Palette,
    pub elements: Vec<Element>,
    pub root: Group,
    pub fonts: Vec<Font>,
    pub images: Vec<Blob>,
    pub diagnostics: Vec<Diagnostic>,
    pub source: Arc<Source>,
}

impl Scene {
    pub fn element(&self, id: &str) -> Option<&Element> {
        self.elements.iter().find(|element| element.id == id)
    }

    /// `element` and those that hold it, nearest first.
    pub fn lineage<'a>(&'a self, element: &'a Element) -> impl Iterator<Item = &'a Element> {
        std::iter::successors(Some(element), |element| element.parent.map(|parent| &self.elements[parent]))
    }

    /// The motion that moves `group`, if any.
    pub fn motion(&self, group: &Group) -> Option<&crate::Motion> {
        self.elements[group.element?].motion.as_deref()
    }

    /// How `group` is placed and faded at `moment`.
    pub fn pose(&self, group: &Group, moment: Moment) -> Pose {
        group.pose(self.motion(group), moment)
    }

    /// Whether some track changes paint, layout or text, so that the scene itself differs over time.
    pub fn restyles(&self) -> bool {
        let motions = self.elements.iter().filter_map(|element| element.motion.as_deref());
        motions.flat_map(|motion| &motion.tracks).any(|track| !track.property.composites())
    }
}

/// Gives the scene to draw at each moment. Most tracks only move, fade or clip what one scene holds; the others need
/// the compiler to make the scene again.
pub trait Timeline: Send + Sync {
    /// The same `Arc` for as long as nothing needs compiling again. Sample its poses at the same `moment`.
    fn scene_at(&self, moment: Moment) -> Arc<Scene>;
}

/// A scene alone: tracks that restyle stay settled.
impl Timeline for Arc<Scene> {
    fn scene_at(&self, _: Moment) -> Arc<Scene> {
        self.clone()
    }
}
