//! Clips on their way down to the leaves.

use keyvis_scene::{Outline, Point, Rect, RoundedRect, Scene, Transform};

use super::Context;
use super::object::Object;

#[derive(Clone)]
pub struct Clip {
    outline: Outline,
    /// From the coordinates of the node at hand to those of the outline.
    outwards: Transform,
}

impl Clip {
    pub fn new(outline: Outline) -> Self {
        Self { outline, outwards: Transform::IDENTITY }
    }

    /// The same clip, seen from inside a group that has `transform`.
    pub fn within(&self, transform: Transform) -> Self {
        Self { outline: self.outline.clone(), outwards: self.outwards * transform }
    }

    pub fn cuts(&self, area: Rect) -> bool {
        let Outline::Rect(shape) = &self.outline else { return true };
        !area.is_empty() && !area.corners().iter().all(|&corner| holds(shape, self.outwards.apply(corner)))
    }

    pub fn apply(&self, object: Object) -> Object {
        let outline = match self.outwards.invert() {
            Some(inwards) if !inwards.is_identity() => Outline::Path {
                path: self.outline.to_path().transformed(&inwards),
                even_odd: self.outline.is_even_odd(),
            },
            _ => self.outline.clone(),
        };
        let area = object.ink.intersect(&outline.bounds());
        Object::layer(vec![object], area, Object::outline(&outline))
    }
}

/// Give or take half a pixel.
fn holds(shape: &RoundedRect, point: Point) -> bool {
    let clears_corner = |(corner, radius): (Point, Point)| {
        let share = |offset: f32, radius: f32| (1.0 - offset.abs() / radius).max(0.0);
        let (x, y) = (share(point.x - corner.x, radius.x), share(point.y - corner.y, radius.y));
        radius.x == 0.0 || x * x + y * y <= 1.0
    };
    shape.rect.inflate(0.5).contains(point) && shape.rect.corners().into_iter().zip(shape.radii).all(clears_corner)
}

impl Context {
    /// The clips that take a visible part from `ink`.
    pub(super) fn cutting(&self, scene: &Scene, ink: Rect) -> impl Iterator<Item = &Clip> {
        let visible = ink.intersect(&self.place.canvas(scene));
        self.clips.iter().filter(move |clip| clip.cuts(visible))
    }

    pub(super) fn clipped(&self, scene: &Scene, mut object: Object) -> Object {
        // Fabric lowers the resolution of a large canvas.
        object.ink = object.ink.intersect(&self.place.canvas(scene));
        self.cutting(scene, object.ink).fold(object, |object, clip| clip.apply(object))
    }
}
