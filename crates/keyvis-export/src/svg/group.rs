//! Groups: their markers, and the order in which their effects apply.

use keyvis_scene::{
    BlendMode, Diagnostic, Element, ElementIndex, Filter, Group, Moment, Node, Pose, Rect, TrackOrigin, Transform,
};

use super::Writer;
use super::animation::Classes;
use super::backdrop::{Level, Piece};
use super::markup::Tag;
use crate::vector::{Picture, Place, blend_outwards, elements_below, keyword, markers, union};

impl Writer<'_> {
    pub(super) fn group(&mut self, group: &Group) -> Result<(), Diagnostic> {
        let pose = self.scene.pose(group, self.options.moment);
        let piece = match pose.transform.as_affine() {
            Some(_) => self.flat_group(group, &pose)?,
            None => self.tilted_group(group)?,
        };
        self.add(piece);
        Ok(())
    }

    fn flat_group(&mut self, group: &Group, pose: &Pose) -> Result<Piece, Diagnostic> {
        let classes = self.classes(group);
        let mut first = Vec::from_iter(self.ground_for_blending(group, pose, &classes));
        let mut backdrop = group.backdrop.as_ref().and_then(|backdrop| self.backdrop(backdrop, pose.transform));
        // Glass within glass sees what the outer pane holds, and not what shows through it.
        first.extend(backdrop.take_if(|_| !group.isolate));
        let level = Level { pieces: first, transform: pose.transform, isolated: group.isolate };
        let settled = self.place.settled * self.scene.pose(group, Moment::Settled).transform;
        let place = Place { settled, ..self.place.enter(group, pose.transform) };
        let mut parts = self.collect(level, place, |writer| {
            writer.draw(&group.children)?;
            let undrawn = writer.undrawn.take(group);
            writer.add_empty(undrawn);
            Ok(())
        })?;
        parts.splice(..0, backdrop);

        let content = union(parts.iter().map(|part| part.bounds));
        let area = self.apply_filters(&mut parts, &pose.filters, content, classes.filter.as_deref());
        if pose.reveal.is_some() || classes.reveal.is_some() {
            let clip = pose.reveal.map(|reveal| self.clip(&reveal.into()));
            let tag = Tag::new("g").set_some("clip-path", clip).set_some("class", classes.reveal.as_ref());
            parts = vec![Piece::around(tag, parts)];
        }
        let outer = std::mem::replace(&mut self.place, place);
        let mask = self.mask(&group.mask, area)?;
        self.place = outer;
        let clip = group.clip.as_ref().map(|clip| self.clip(clip));
        let frame = |tag: Tag| tag.set_some("clip-path", clip).set_some("mask", mask);

        let tag = self.outer_tag(group).number_unless("opacity", pose.opacity, 1.0);
        let Some(class) = classes.place else {
            let piece = Piece::around(frame(tag.transform("transform", pose.transform)), parts);
            return Ok(piece.reaching(group.bounds_around(content, pose), pose.transform.invert()));
        };
        // The class replaces the outer transform with the motion's own, so the group's must lie inside it.
        let inner = frame(Tag::new("g").transform("transform", group.transform));
        if inner != Tag::new("g") {
            parts = vec![Piece::around(inner, parts).reaching(Rect::UNBOUNDED, None)];
        }
        let settled = pose.transform * group.transform.invert().unwrap_or_default();
        let tag = tag.transform("transform", settled).set("class", class);
        let swept = self.swept(group, content);
        Ok(Piece::around(tag, parts).reaching(swept, None))
    }

    /// Wraps `parts` in `filters`, and gives the area that they then cover.
    fn apply_filters(
        &mut self,
        parts: &mut Vec<Piece>,
        filters: &[Filter],
        content: Rect,
        class: Option<&str>,
    ) -> Rect {
        let is_css = |filter: &Filter| !matches!(filter, Filter::Svg(_));
        let mut area = content;
        for chain in filters.chunk_by(|a, b| is_css(a) && is_css(b)) {
            let tags = self.filter_tags(chain, area);
            area = chain.iter().fold(area, |area, filter| filter.grow(area));
            for tag in tags {
                let piece = Piece::around(tag.set_some("class", class), std::mem::take(parts));
                parts.push(piece.reaching(area, None));
            }
        }
        if let (Some(class), []) = (class, filters) {
            *parts = vec![Piece::around(Tag::new("g").set("class", class), std::mem::take(parts))];
        }
        area
    }

    /// In SVG a clip or a fade keeps the blend modes inside it from seeing what lies behind. In a scene it does not,
    /// so such a group starts with a copy of that.
    fn ground_for_blending(&mut self, group: &Group, pose: &Pose, classes: &Classes) -> Option<Piece> {
        let seals = group.clip.is_some() || pose.reveal.is_some() || pose.opacity < 1.0 || !group.mask.is_empty();
        let would_show = classes.place.is_some() || !pose.filters.is_empty() || group.blend != BlendMode::Normal;
        if !seals || would_show || group.isolate || !blend_outwards(&group.children) {
            return None;
        }
        let area = union(group.children.iter().map(|child| self.scene.bounds(child, self.options.moment)));
        self.behind(area.inflate(1.0), pose.transform)
    }

    /// All that a moving group covers as the scene plays.
    fn swept(&self, group: &Group, content: Rect) -> Rect {
        const SAMPLES: u8 = 48;
        let tracks = self.scene.motion(group).into_iter().flat_map(|motion| &motion.tracks);
        let length = tracks.map(|track| track.timing.delay + track.timing.duration).fold(self.scene.duration, f32::max);
        let moments = (0..=SAMPLES).map(|sample| Moment::At(length * f32::from(sample) / f32::from(SAMPLES)));
        let poses = moments.chain([Moment::Settled]).map(|moment| self.scene.pose(group, moment));
        union(poses.map(|pose| group.bounds_around(content, &pose)))
    }

    /// SVG has no perspective. The elements inside keep their markers, on empty groups.
    fn tilted_group(&mut self, group: &Group) -> Result<Piece, Diagnostic> {
        let (scene, moment) = (self.scene, self.options.moment);
        let class = self.classes(group).place;
        let mut drawn = Group { blend: BlendMode::Normal, ..group.clone() };
        if class.is_some() {
            (drawn.element, drawn.opacity) = (None, 1.0);
        }
        let nodes = [Node::from(drawn)];
        let area = scene.bounds(&nodes[0], moment).intersect(&self.place.canvas(scene));
        let mut tag = self.outer_tag(group).set_some("class", class);
        if !area.is_empty() {
            let picture = Picture::draw(scene, &nodes, area, 2.0 * self.options.scale.ceil(), moment)?;
            tag = tag.child(Tag::image(&picture.url, picture.area).marker("flattened", "perspective"));
            self.output.report(scene, self.place.enter(group, Transform::IDENTITY), area, "SVG", "perspective");
        }
        for index in elements_below(group) {
            let words = scene.elements[index].text.as_ref().map(|text| Tag::new("desc").text(text));
            tag = tag.child(self.element_tag(Some(index)).children(words));
        }
        Ok(Piece::leaf(tag, area))
    }

    /// Empty groups, so that marked elements are found by id even if they draw nothing.
    pub(super) fn add_empty(&mut self, elements: Vec<ElementIndex>) {
        for index in elements {
            let tag = self.element_tag(Some(index));
            self.add(Piece::leaf(tag, Rect::default()));
        }
    }

    fn outer_tag(&mut self, group: &Group) -> Tag {
        let style = match group.blend {
            BlendMode::Normal if group.isolate && blend_outwards(&group.children) => Some("isolation:isolate".into()),
            BlendMode::Normal => None,
            blend => Some(format!("mix-blend-mode:{}", keyword(blend))),
        };
        self.element_tag(group.element).set_some("style", style)
    }

    fn element_tag(&mut self, index: Option<ElementIndex>) -> Tag {
        let element = index.map(|index| &self.scene.elements[index]).filter(|element| !element.id.is_empty());
        let Some(element) = element else { return Tag::new("g") };
        let mut tag = markers(element).fold(Tag::new("g"), |tag, (name, value)| tag.marker(name, value));
        self.definitions.name(&mut tag, &element.id);
        preset_markers(tag, element)
    }
}

fn preset_markers(tag: Tag, element: &Element) -> Tag {
    let tracks = element.motion.iter().flat_map(|motion| &motion.tracks);
    let presets = tracks.filter_map(|track| match &track.origin {
        TrackOrigin::Preset(name) | TrackOrigin::Exit(name) => Some((name.as_str(), track.timing)),
        _ => None,
    });
    let (mut names, timings): (Vec<_>, Vec<_>) = presets.unzip();
    names.dedup();
    let Some(timing) = timings.first() else { return tag };
    tag.marker("anim", names.join(" ")).marker("delay", timing.delay).marker("duration", timing.duration)
}
