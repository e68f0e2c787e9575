//! What changed between two scenes, as data and in words.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Backdrop, BlendMode, Element, Filter, GradientShape, Group, Node, Outline, Paint, Point, Rgba, Scene, Shape, Tone,
    Track, TrackOrigin,
};

/// Boxes that differ by less than this many pixels count as the same.
const TOLERANCE: f32 = 0.05;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub kind: ChangeKind,
    /// The element; absent for a change to the whole design.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The change in words, such as `hero-cta moved 6 px down`.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Canvas,
    Palette,
    Added,
    Removed,
    Text,
    /// Its role, tone, group, layout, emphasis or lock.
    Marker,
    Motion,
    Font,
    Color,
    Image,
    Opacity,
    Resized,
    Moved,
    /// Anything else in how it is drawn.
    Look,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Change {
    /// The first `most` changes on one line, and how many more there are.
    pub fn summary(changes: &[Self], most: usize) -> String {
        let mut parts: Vec<_> = changes.iter().take(most).map(|change| change.message.clone()).collect();
        match changes.len() {
            0 => parts.push("nothing changed".to_owned()),
            count if count > most => parts.push(format!("and {} more", count - most)),
            _ => {}
        }
        parts.join("; ")
    }
}

impl Scene {
    /// What differs in `after`, causes before their effects. What only follows its parent or the palette is left out.
    pub fn diff(&self, after: &Self) -> Vec<Change> {
        let (old, new) = (Side::of(self), Side::of(after));
        let mut changes = design_changes(self, after);
        for (side, other, kind, verb) in
            [(&old, &new, ChangeKind::Removed, "removed"), (&new, &old, ChangeKind::Added, "added")]
        {
            let alone = |element: &Element| !other.index.contains_key(element.id.as_str());
            let outermost = |element: &&Element| alone(element) && !side.parent(element).is_some_and(alone);
            changes.extend(side.scene.elements.iter().filter(outermost).map(|element| change(element, kind, verb)));
        }
        for (index, element) in after.elements.iter().enumerate() {
            if let Some(&was) = old.index.get(element.id.as_str()) {
                let pair = Pair { old: &old, new: &new, before: &self.elements[was], after: element };
                let found = pair.changes(&old.drawn[was], &new.drawn[index]);
                changes.extend(found.into_iter().map(|(kind, words)| change(element, kind, &words)));
            }
        }
        // The words of an element are also those of the unnamed elements around it.
        let reworded = changes.iter().filter(|change| change.kind == ChangeKind::Text);
        let reworded = reworded.map(|change| &after.elements[new.index[change.id.as_deref().unwrap_or_default()]]);
        let around: BTreeSet<_> =
            reworded.flat_map(|element| after.lineage(element).skip(1)).map(|element| &element.id).collect();
        let is_named = |id: &String| after.element(id).is_some_and(|element| element.named);
        changes.retain(|change| {
            change.kind != ChangeKind::Text || change.id.as_ref().is_none_or(|id| !around.contains(id) || is_named(id))
        });
        changes.sort_by_key(|change| change.kind);
        changes
    }
}

fn change(element: &Element, kind: ChangeKind, words: &str) -> Change {
    Change { kind, id: Some(element.id.clone()), message: format!("{} {words}", element.id) }
}

fn design_changes(before: &Scene, after: &Scene) -> Vec<Change> {
    let canvas = [
        changed("canvas", Some(before.size), Some(after.size)),
        changed("length", Some(format!("{} ms", before.duration)), Some(format!("{} ms", after.duration))),
    ];
    let palette = Tone::ALL.map(|tone| changed(tone.name(), before.palette.get(&tone), after.palette.get(&tone)));
    let canvas = canvas.into_iter().flatten().map(|message| (ChangeKind::Canvas, message));
    let palette = palette.into_iter().flatten().map(|message| (ChangeKind::Palette, message));
    canvas.chain(palette).map(|(kind, message)| Change { kind, id: None, message }).collect()
}

fn changed<T: PartialEq + fmt::Display>(what: &str, before: Option<T>, after: Option<T>) -> Option<String> {
    let show = |value: &Option<T>| value.as_ref().map_or("none".to_owned(), T::to_string);
    (before != after).then(|| format!("{what} changed from {} to {}", show(&before), show(&after)))
}

/// A scene, indexed for comparison.
struct Side<'a> {
    scene: &'a Scene,
    index: HashMap<&'a str, usize>,
    drawn: Vec<Drawn<'a>>,
}

/// What one element draws itself.
#[derive(Clone, Default)]
struct Drawn<'a> {
    colors: Vec<crate::Color>,
    fonts: BTreeSet<String>,
    images: Vec<&'a crate::Blob>,
    opacity: Option<f32>,
    /// Where each run of text starts, how far it reaches, and its shadows.
    runs: Vec<(Point, f32, &'a [crate::DropShadow])>,
    leaves: Vec<&'a Node>,
    groups: Vec<&'a Group>,
}

impl<'a> Side<'a> {
    fn of(scene: &'a Scene) -> Self {
        let index = scene.elements.iter().enumerate().map(|(index, element)| (element.id.as_str(), index)).collect();
        let mut side = Self { scene, index, drawn: vec![Drawn::default(); scene.elements.len()] };
        side.collect(&scene.root, None);
        side
    }

    fn parent(&self, element: &Element) -> Option<&'a Element> {
        element.parent.map(|parent| &self.scene.elements[parent])
    }

    fn collect(&mut self, group: &'a Group, owner: Option<usize>) {
        let owner = group.element.or(owner);
        if let Some(owner) = owner {
            self.drawn[owner].groups.push(group);
            self.drawn[owner].opacity.get_or_insert(group.opacity);
        }
        for node in &group.children {
            match (node, owner) {
                (Node::Group(group), _) => self.collect(group, owner),
                (leaf, Some(owner)) => self.drawn[owner].add(leaf, self.scene),
                (_, None) => {}
            }
        }
    }
}

impl<'a> Drawn<'a> {
    fn add(&mut self, leaf: &'a Node, scene: &'a Scene) {
        self.leaves.push(leaf);
        for paint in leaf.paints() {
            match paint {
                Paint::Solid(color) => self.colors.push(*color),
                Paint::Gradient(gradient) => self.colors.extend(gradient.stops.iter().map(|stop| stop.color)),
                Paint::Pattern(_) => {}
            }
        }
        if let Node::Text(text) = leaf {
            self.runs.extend(text.runs.iter().map(|run| (run.origin, run.advance, &text.shadows[..])));
        }
        match leaf {
            Node::Text(text) => self.fonts.extend(text.runs.iter().map(|run| {
                let font = &scene.fonts[run.font];
                format!("{} {} {} px", font.family, font.weight, round(run.size))
            })),
            Node::Image(image) => self.images.push(&scene.images[image.asset]),
            Node::Shadow(shadow) => self.colors.push(shadow.color),
            Node::Group(_) | Node::Shape(_) => {}
        }
    }

    fn same_shapes(&self, other: &Self) -> bool {
        // Text and images are compared by other means, since they hold indices that shift with the rest of the scene.
        let same_leaf = |(a, b): (&&Node, &&Node)| match (a, b) {
            (Node::Image(a), Node::Image(b)) => a.rect == b.rect,
            (Node::Shape(a), Node::Shape(b)) => a.outline == b.outline && geometry(a) == geometry(b),
            (Node::Shadow(a), Node::Shadow(b)) => (a.caster(), a.sigma) == (b.caster(), b.sigma),
            _ => false,
        };
        let effects = |drawn: &Self| -> Vec<_> {
            let mut effects: Vec<_> = drawn.groups.iter().filter_map(|group| Effects::of(group)).collect();
            // Paint order may split an element into any number of groups.
            effects.dedup();
            effects
        };
        let [own, others] = [self, other]
            .map(|drawn| Vec::from_iter(drawn.leaves.iter().copied().filter(|leaf| !matches!(leaf, Node::Text(_)))));
        own.len() == others.len()
            && own.iter().zip(&others).all(same_leaf)
            && self.runs == other.runs
            && effects(self) == effects(other)
    }
}

/// A shape's stroke width, and the way that its gradient runs.
fn geometry(shape: &Shape) -> (Option<f32>, Option<GradientShape>) {
    let gradient = if let Some(Paint::Gradient(gradient)) = &shape.fill { Some(gradient.shape) } else { None };
    (shape.stroke.as_ref().map(|stroke| stroke.width), gradient)
}

/// What a group does to its children's pixels.
#[derive(Default, PartialEq)]
struct Effects<'a> {
    filters: &'a [Filter],
    backdrop: Option<&'a Backdrop>,
    blend: BlendMode,
    clip: Option<&'a Outline>,
    mask_layers: usize,
}

impl<'a> Effects<'a> {
    fn of(group: &'a Group) -> Option<Self> {
        let effects = Self {
            filters: &group.filters,
            backdrop: group.backdrop.as_ref(),
            blend: group.blend,
            // A group of no element may repeat the clip of another element.
            clip: group.element.and(group.clip.as_ref()),
            mask_layers: group.mask.len(),
        };
        (effects != Self::default()).then_some(effects)
    }
}

/// One element in both scenes.
struct Pair<'a> {
    old: &'a Side<'a>,
    new: &'a Side<'a>,
    before: &'a Element,
    after: &'a Element,
}

impl Pair<'_> {
    fn changes(&self, was: &Drawn, is: &Drawn) -> Vec<(ChangeKind, String)> {
        let (before, after) = (self.before, self.after);
        let quoted = |element: &Element| element.text.as_ref().map(|text| format!("\"{text}\""));
        let fonts = |drawn: &Drawn| Some(Vec::from_iter(drawn.fonts.iter().cloned()).join(", "));
        let has_text = !was.fonts.is_empty() && !is.fonts.is_empty();
        let flag = |on: bool| Some(if on { "on" } else { "off" });
        let found = [
            (ChangeKind::Text, changed("text", quoted(before), quoted(after))),
            (ChangeKind::Marker, changed("role", before.role.as_ref(), after.role.as_ref())),
            (ChangeKind::Marker, changed("tone", before.tone, after.tone)),
            (ChangeKind::Marker, changed("group", before.group.as_ref(), after.group.as_ref())),
            (ChangeKind::Marker, changed("layout", before.layout.as_ref(), after.layout.as_ref())),
            (ChangeKind::Marker, changed("emphasis", flag(before.emphasis), flag(after.emphasis))),
            (ChangeKind::Marker, changed("lock", flag(before.locked), flag(after.locked))),
            (ChangeKind::Motion, motion_change(tracks(before), tracks(after))),
            (ChangeKind::Font, changed("font", fonts(was), fonts(is)).filter(|_| has_text)),
            (ChangeKind::Color, self.color_change(was, is)),
            (ChangeKind::Image, (was.images != is.images).then(|| "image changed".to_owned())),
            (ChangeKind::Opacity, changed("opacity", was.opacity.or(Some(1.0)), is.opacity.or(Some(1.0)))),
            (ChangeKind::Resized, self.resize()),
            (ChangeKind::Moved, self.movement()),
        ];
        let mut found: Vec<_> = found.into_iter().filter_map(|(kind, words)| Some((kind, words?))).collect();
        match (was.leaves.is_empty(), is.leaves.is_empty()) {
            (false, true) => found.push((ChangeKind::Look, "is no longer drawn".to_owned())),
            (true, false) => found.push((ChangeKind::Look, "is now drawn".to_owned())),
            _ if found.is_empty() && before.bounds == after.bounds && !was.same_shapes(is) => {
                found.push((ChangeKind::Look, "looks different".to_owned()));
            }
            _ => {}
        }
        found
    }

    fn color_change(&self, was: &Drawn, is: &Drawn) -> Option<String> {
        let follows_palette = |color: &crate::Color| {
            let tone = color.binding.map(|binding| binding.tone());
            tone.is_some_and(|tone| self.old.scene.palette.get(&tone) != self.new.scene.palette.get(&tone))
        };
        let only_in = |own: &Drawn, other: &Drawn| -> Option<Rgba> {
            let is_new = |color: &&crate::Color| other.colors.iter().all(|known| known.rgba != color.rgba);
            own.colors.iter().filter(is_new).find(|color| !follows_palette(color)).map(|color| color.rgba)
        };
        let gained = only_in(is, was).filter(|_| !was.leaves.is_empty())?;
        Some(match only_in(was, is) {
            Some(lost) => format!("colour changed from {lost} to {gained}"),
            None => format!("now uses {gained}"),
        })
    }

    fn resize(&self) -> Option<String> {
        let (a, b) = (self.before.bounds, self.after.bounds);
        let differs = (a.width - b.width).abs().max((a.height - b.height).abs()) >= TOLERANCE;
        let [from, to] = [a, b].map(|rect| format!("{}x{}", round(rect.width), round(rect.height)));
        differs.then(|| format!("resized from {from} to {to}"))
    }

    fn movement(&self) -> Option<String> {
        let offset = |a: &Element, b: &Element| Point::new(b.bounds.x - a.bounds.x, b.bounds.y - a.bounds.y);
        let is_zero = |point: Point| point.x.abs().max(point.y.abs()) < TOLERANCE;
        let own = offset(self.before, self.after);
        let parents = self.old.parent(self.before).zip(self.new.parent(self.after));
        if is_zero(own) || parents.is_some_and(|(a, b)| a.id == b.id && is_zero(own - offset(a, b))) {
            return None;
        }
        let leg = |length: f32, back: &str, forth: &str| {
            let way = if length < 0.0 { back } else { forth };
            (length.abs() >= TOLERANCE).then(|| format!("{} px {way}", round(length.abs())))
        };
        let legs: Vec<_> = [leg(own.x, "left", "right"), leg(own.y, "up", "down")].into_iter().flatten().collect();
        Some(format!("moved {}", legs.join(" and ")))
    }
}

fn tracks(element: &Element) -> &[Track] {
    element.motion.as_deref().map_or(&[], |motion| &motion.tracks)
}

fn motion_change(before: &[Track], after: &[Track]) -> Option<String> {
    let describe = |tracks: &[Track]| {
        let mut parts: Vec<_> = tracks.iter().map(describe_track).collect();
        parts.dedup();
        (!parts.is_empty()).then(|| parts.join(", "))
    };
    let otherwise = || (before != after).then(|| "keyframes changed".to_owned());
    changed("motion", describe(before), describe(after)).or_else(otherwise)
}

fn describe_track(track: &Track) -> String {
    let name = match &track.origin {
        TrackOrigin::Preset(name) | TrackOrigin::Exit(name) | TrackOrigin::Keyframes(name) => name,
        TrackOrigin::Edit => "keyframes",
    };
    format!("{name} at {} ms for {} ms", round(track.timing.delay), round(track.timing.duration))
}

fn round(value: f32) -> f32 {
    (value * 10.0).round() / 10.0
}
