//! Groups, and the effects on them that Fabric lacks.

use keyvis_scene::{
    Backdrop, BlendMode, Diagnostic, Filter, Group, Moment, Node, Paint, Path, Pose, Rect, Rgba, Shape, Text, Transform,
};
use serde_json::Value;

use super::clip::Clip;
use super::object::{Object, ink_of};
use super::{Context, Writer};
use crate::vector::{Place, blend_outwards, elements_below, is_opaque, keyword};

/// Text taken out of the groups around it, with what they did to it.
struct LiftedText {
    text: Text,
    context: Context,
    opacity: f32,
}

impl<'a> Writer<'a> {
    /// One object, or the children alone of a group that neither means nor does anything.
    pub(super) fn group(&mut self, group: &'a Group, outer: &Context) -> Result<Vec<Object>, Diagnostic> {
        let pose = self.scene.pose(group, Moment::Settled);
        let object = match flattening_reason(group, &pose) {
            Some(reason) => self.flattened_group(group, outer, reason)?,
            None => {
                let layered = self.needs_layer(group, &pose);
                let context = self.enter(group, &pose, outer, layered);
                let mut children = self.children(group, &pose, &context)?;
                let plain = !layered && pose.transform.is_identity() && pose.opacity == 1.0;
                match children.as_slice() {
                    _ if plain && group.element.is_none() => return Ok(children),
                    [only] if plain && only.is_text() && only.element == group.element => children.remove(0),
                    [] => self.placeholder(group.element, outer.place),
                    _ if layered => self.layer(group, children, context.place)?.transformed(pose.transform),
                    _ => Object::group(children).transformed(pose.transform),
                }
                .factor("opacity", pose.opacity)
            }
        };
        let blend = match group.blend {
            BlendMode::Normal => None,
            BlendMode::PlusLighter => Some("lighter".to_owned()),
            blend => Some(keyword(blend)),
        };
        let mut object =
            object.set_some("globalCompositeOperation", blend).set_some("motion", self.motion(group.element));
        object.element = group.element;
        Ok(vec![object])
    }

    fn motion(&self, element: Option<usize>) -> Option<Value> {
        // By way of text, which keeps 0.1 from becoming 0.10000000149.
        serde_json::from_str(&serde_json::to_string(self.scene.elements[element?].motion.as_ref()?).ok()?).ok()
    }

    /// An empty group for an element that draws nothing of its own, where the element lies.
    fn placeholder(&self, element: Option<usize>, place: Place) -> Object {
        let bounds = element.map_or_else(Rect::default, |index| self.scene.elements[index].bounds);
        let mut object = Object::new("Group", place.to_canvas.invert().unwrap_or_default().apply_rect(&bounds));
        (object.element, object.ink) = (element, Rect::default());
        object.set("evented", false)
    }

    fn enter(&self, group: &Group, pose: &Pose, outer: &Context, layered: bool) -> Context {
        let place = outer.place.enter(group, pose.transform);
        let own = group.clip.iter().cloned().chain(pose.reveal.map(Into::into)).map(Clip::new);
        let own = own.filter(|clip| clip.cuts(place.canvas(self.scene)));
        Context {
            place,
            clips: outer.clips.iter().map(|clip| clip.within(pose.transform)).chain(own).collect(),
            layered: outer.layered || layered,
            text_taken: outer.text_taken && self.lets_text_join(group),
        }
    }

    /// Whether the children must be drawn together before they meet what lies behind.
    fn needs_layer(&self, group: &Group, pose: &Pose) -> bool {
        let has_ground =
            matches!(group.children.first(), Some(Node::Shape(Shape { fill: Some(fill), .. })) if is_opaque(fill));
        let isolates = group.isolate && !self.open.is_empty() && !has_ground && blend_outwards(&group.children);
        let overlaps = || {
            let mut leaves = 0;
            group.visit(&mut |node| leaves += u32::from(!matches!(node, Node::Group(_))));
            leaves > 1
        };
        group.blend != BlendMode::Normal || !group.mask.is_empty() || isolates || (pose.opacity < 1.0 && overlaps())
    }

    fn layer(&mut self, group: &Group, children: Vec<Object>, place: Place) -> Result<Object, Diagnostic> {
        let area = ink_of(&children).intersect(&place.canvas(self.scene));
        let whole = Shape::filled(area.inflate(2.0), Rgba::BLACK);
        let mask = if group.mask.is_empty() {
            None
        } else {
            let masked = Group { mask: group.mask.clone(), ..Group::of(vec![Node::Shape(whole.clone())]) };
            self.image_of(masked.into(), place, "masks")?
        };
        Ok(Object::layer(children, area, mask.unwrap_or_else(|| Object::outline(&whole.outline))))
    }

    fn children(&mut self, group: &'a Group, pose: &Pose, context: &Context) -> Result<Vec<Object>, Diagnostic> {
        let mut objects = Vec::new();
        if let Some(backdrop) = &group.backdrop {
            let image = self.backdrop(backdrop, pose.transform, context.place)?;
            objects.extend(image.map(|image| context.clipped(self.scene, image)));
        }
        if changes_anything(&pose.filters) {
            objects.extend(self.filtered_text(group, &pose.filters, context)?);
            return Ok(objects);
        }
        let joined = if context.text_taken { None } else { self.joined_text(group, context)? };
        let context = Context { text_taken: context.text_taken || joined.is_some(), ..context.clone() };
        self.open.push((group, 0));
        for (index, node) in group.children.iter().enumerate() {
            self.open.last_mut().expect("pushed above").1 = index;
            objects.extend(match node {
                Node::Group(inner) => self.group(inner, &context)?,
                _ => self.leaf(&group.children, index, &context)?,
            });
        }
        self.open.pop();
        let undrawn = self.undrawn.take(group);
        objects.extend(self.placeholders(undrawn, context.place));
        objects.extend(joined.into_iter().flatten());
        Ok(objects)
    }

    /// The elements inside keep their markers, on empty groups.
    fn flattened_group(&mut self, group: &Group, outer: &Context, reason: &'static str) -> Result<Object, Diagnostic> {
        let drawn = Group { blend: BlendMode::Normal, ..group.clone() };
        let image = self.image_of(drawn.into(), outer.place.enter(group, Transform::IDENTITY), reason)?;
        let mut children = Vec::from_iter(image.map(|image| outer.clipped(self.scene, image)));
        children.extend(self.placeholders(elements_below(group), outer.place));
        if group.blend == BlendMode::Normal {
            return Ok(Object::group(children));
        }
        let area = ink_of(&children);
        Ok(Object::layer(children, area, Object::outline(&area.inflate(2.0).into())))
    }

    pub(super) fn placeholders(&self, elements: Vec<usize>, place: Place) -> Vec<Object> {
        let placeholder = |index| self.placeholder(Some(index), place).set_some("motion", self.motion(Some(index)));
        elements.into_iter().map(placeholder).collect()
    }

    /// Text under colour filters and drop shadows stays text, above one picture of all else.
    fn filtered_text(
        &mut self,
        group: &Group,
        filters: &[Filter],
        context: &Context,
    ) -> Result<Vec<Object>, Diagnostic> {
        let mut rest = Group { filters: filters.to_vec(), ..Group::of(group.children.clone()) };
        let mut texts = Vec::new();
        self.take_texts(&mut rest, context, 1.0, &mut texts);
        let mut alone = true;
        rest.visit(&mut |node| alone &= matches!(node, Node::Group(_)));
        let image = if alone { None } else { self.image_of(rest.into(), context.place, "filters")? };
        let mut objects = Vec::from_iter(image.map(|image| context.clipped(self.scene, image)));
        objects.extend(self.placeholders(elements_below(group), context.place));
        for LiftedText { mut text, context: inner, opacity } in texts {
            filters.iter().for_each(|filter| filter_text(&mut text, filter, alone));
            let inwards = context.place.to_canvas.invert().unwrap_or_default() * inner.place.to_canvas;
            objects.push(Object::group(self.text(&text, &inner)?).transformed(inwards).factor("opacity", opacity));
        }
        Ok(objects)
    }

    fn take_texts(&self, group: &mut Group, context: &Context, opacity: f32, taken: &mut Vec<LiftedText>) {
        group.children.retain_mut(|node| match node {
            Node::Text(text) => {
                taken.push(LiftedText { text: text.clone(), context: context.clone(), opacity });
                false
            }
            Node::Group(inner) => {
                let pose = self.scene.pose(inner, Moment::Settled);
                if flattening_reason(inner, &pose).is_none() && pose.opacity > 0.0 {
                    self.take_texts(inner, &self.enter(inner, &pose, context, false), opacity * pose.opacity, taken);
                }
                true
            }
            _ => true,
        });
    }

    /// A picture of everything drawn so far, with the backdrop on it, cut to the backdrop's shape.
    fn backdrop(
        &mut self,
        backdrop: &Backdrop,
        transform: Transform,
        place: Place,
    ) -> Result<Option<Object>, Diagnostic> {
        let glass = Group { transform, backdrop: Some(backdrop.clone()), ..Group::default() };
        let so_far = self.open.iter().rev().fold(glass, |inner, &(group, done)| Group {
            transform: self.scene.pose(group, Moment::Settled).transform,
            isolate: group.isolate,
            ..Group::of(group.children[..done].iter().cloned().chain([inner.into()]).collect())
        });
        let matte = Node::Shape(Shape::filled(self.scene.size.rect(), self.scene.matte));
        // Drawn as on the canvas, since a blur reads an upright box there even for turned glass.
        let outline = Path::from(&backdrop.area).transformed(&place.to_canvas);
        let glass = Group::clipped(outline, vec![matte, so_far.into()]).into();
        let image = self.image_of(glass, Place { to_canvas: Transform::IDENTITY, ..place }, "backdrop filters")?;
        Ok(image.map(|image| match place.to_canvas.invert() {
            Some(inwards) if !inwards.is_identity() => Object::group(vec![image]).transformed(inwards),
            _ => image,
        }))
    }
}

/// Why the whole of `group` must become one picture, if it must.
fn flattening_reason(group: &Group, pose: &Pose) -> Option<&'static str> {
    if pose.transform.as_affine().is_none() {
        return Some("perspective");
    }
    let stays_legible = pose.filters.iter().all(|filter| match filter {
        Filter::Blur(sigma) => *sigma < 1.0,
        filter => !matches!(filter, Filter::Svg(_)),
    });
    let holds_text = || {
        let mut found = false;
        group.visit(&mut |node| found |= matches!(node, Node::Text(_)));
        found
    };
    (changes_anything(&pose.filters) && !(stays_legible && holds_text())).then_some("filters")
}

pub fn changes_anything(filters: &[Filter]) -> bool {
    let unchanged = Filter::Opacity(1.0).color_matrix();
    filters.iter().any(|filter| *filter != Filter::Blur(0.0) && filter.color_matrix() != unchanged)
}

/// Text on other content casts no shadow of its own.
fn filter_text(text: &mut Text, filter: &Filter, casts: bool) {
    match (filter, filter.color_matrix(), &mut text.fill) {
        (Filter::DropShadow(shadow), ..) if casts => text.shadows.insert(0, *shadow),
        (_, Some(matrix), Some(Paint::Solid(color))) => {
            let [r, g, b, a] = color.rgba.to_unit();
            color.rgba = Rgba::from_unit(matrix.map(|row| row[0] * r + row[1] * g + row[2] * b + row[3] * a + row[4]));
        }
        _ => {}
    }
}
