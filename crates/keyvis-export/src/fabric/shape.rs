//! Shapes, images and box shadows.

use keyvis_scene::{BoxShadow, Diagnostic, DropShadow, Moment, Node, Outline, Paint, Path, Point, Rect, Shape};
use serde_json::{Value, json};

use super::clip::Clip;
use super::object::Object;
use super::{Context, Writer};
use crate::vector::{images, is_opaque, rounded};

impl Writer<'_> {
    /// The objects for one of `siblings`, which is not a group.
    pub(super) fn leaf(
        &mut self,
        siblings: &[Node],
        index: usize,
        context: &Context,
    ) -> Result<Vec<Object>, Diagnostic> {
        let object = match &siblings[index] {
            Node::Text(text) if !context.text_taken => return self.text(text, context),
            Node::Text(_) | Node::Group(_) => None,
            Node::Image(image) => {
                let picture =
                    images::embed(self.scene, image, context.place).map_err(|warning| self.output.warn(warning)).ok();
                picture.map(|picture| Object::image(picture).set("imageSmoothing", !image.pixelated))
            }
            Node::Shape(shape) => {
                let mut object = self.shape(shape, context)?;
                if let Some((shadow, cast)) = index.checked_sub(1).and_then(|at| self.own_shadow(siblings, at, context))
                {
                    object.ink = object.ink.union(&self.reach(shadow));
                    object.insert("shadow", cast);
                }
                Some(object)
            }
            Node::Shadow(_) if self.own_shadow(siblings, index, context).is_some() => None,
            Node::Shadow(shadow) => self.box_shadow(shadow, cover(shadow, &siblings[index..]), context)?,
        };
        Ok(Vec::from_iter(object.map(|object| context.clipped(self.scene, object))))
    }

    fn shape(&mut self, shape: &Shape, context: &Context) -> Result<Object, Diagnostic> {
        let mut object = Object::outline(&shape.outline);
        object.ink = shape.bounds();
        self.painted(object, shape.fill.as_ref(), shape.stroke.as_deref(), context.place)
    }

    /// The shadow at `index`, if the shape after it can simply cast it.
    fn own_shadow<'n>(&self, siblings: &'n [Node], index: usize, context: &Context) -> Option<(&'n BoxShadow, Value)> {
        let pair @ [Node::Shadow(shadow), Node::Shape(_)] = siblings.get(index..index + 2)? else { return None };
        cover(shadow, pair).filter(|_| shadow.spread == 0.0)?;
        Some((shadow, self.cast(&blurred(shadow), self.reach(shadow), context)?))
    }

    fn box_shadow(
        &mut self,
        shadow: &BoxShadow,
        cover: Option<&Paint>,
        context: &Context,
    ) -> Result<Option<Object>, Diagnostic> {
        if shadow.sigma == 0.0 {
            return self.sharp_shadow(shadow, cover.is_some(), context).map(Some);
        }
        // Fabric always draws what casts a shadow, so that must hide under the box.
        if let Some(paint) = cover.filter(|_| shadow.spread <= 0.0)
            && let Some(cast) = self.cast(&blurred(shadow), self.reach(shadow), context)
        {
            let mut caster = self.shape(&Shape::filled(shadow.frame.spread(shadow.spread), paint.clone()), context)?;
            caster.ink = self.reach(shadow);
            return Ok(Some(caster.set("shadow", cast)));
        }
        let reason = if shadow.inset { "inset shadows" } else { "shadows that are spread, clipped or seen through" };
        self.image_of(Node::Shadow(*shadow), context.place, reason)
    }

    fn sharp_shadow(&mut self, shadow: &BoxShadow, covered: bool, context: &Context) -> Result<Object, Diagnostic> {
        let (frame, caster) = (shadow.frame, shadow.caster());
        let is_ring = shadow.offset == Point::default() && shadow.spread >= 0.0;
        let (outline, clip) = if covered {
            (caster.into(), None)
        } else if is_ring {
            (Outline::Path { path: Path([Path::from(&frame).0, Path::from(&caster).0].concat()), even_odd: true }, None)
        } else if shadow.inset {
            (Outline::around(&caster, frame.rect.inflate(1.0)), Some(frame.into()))
        } else {
            (caster.into(), Some(Outline::around(&frame, caster.rect.inflate(1.0))))
        };
        let object = self.shape(&Shape::filled(outline, Paint::Solid(shadow.color)), context)?;
        Ok(clip.into_iter().fold(object, |object, clip| Clip::new(clip).apply(object)))
    }

    fn reach(&self, shadow: &BoxShadow) -> Rect {
        self.scene.bounds(&Node::Shadow(*shadow), Moment::Settled).union(&shadow.frame.rect)
    }

    /// Fabric's own `shadow` for an object that draws on `ink`, where Fabric can draw one.
    pub(super) fn cast(&self, shadow: &DropShadow, ink: Rect, context: &Context) -> Option<Value> {
        let layered = context.layered || context.cutting(self.scene, ink).next().is_some();
        if layered && shadow.offset != Point::default() {
            return None;
        }
        // Fabric scales the offset, but does not turn it.
        let (to_canvas, zoom) = (context.place.to_canvas, context.place.zoom());
        let offset = to_canvas.apply(shadow.offset) - to_canvas.apply(Point::default());
        let [x, y, blur] = [offset.x / zoom, offset.y / zoom, shadow.sigma * 2.0].map(|length| rounded(length, 3));
        Some(json!({"color": shadow.color.rgba, "blur": blur, "offsetX": x, "offsetY": y}))
    }
}

fn blurred(shadow: &BoxShadow) -> DropShadow {
    DropShadow { offset: shadow.offset, sigma: shadow.sigma, color: shadow.color }
}

/// The paint of the shape that follows the shadows at the start of `nodes`, if it hides all of `shadow`'s frame.
fn cover<'a>(shadow: &BoxShadow, nodes: &'a [Node]) -> Option<&'a Paint> {
    match nodes.iter().find(|node| !matches!(node, Node::Shadow(_)))? {
        Node::Shape(Shape { outline: Outline::Rect(shape), fill: Some(paint), stroke: None }) => {
            (!shadow.inset && *shape == shadow.frame && is_opaque(paint)).then_some(paint)
        }
        _ => None,
    }
}
