//! The design that is being checked, and what several rules want to know about it.

use std::collections::HashMap;
use std::sync::Arc;

use keyvis_scene::{
    Brief, Diagnostic, Edit, Element, ElementIndex, Moment, Scene, Severity, Timeline, Track, TrackOrigin,
};
use rayon::prelude::*;

use super::reading::{Reading, read};
use super::stage::{self, Leaf};
use super::{Fault, Finding};

/// Text is read on this many pixels at most when settled, and on a quarter as many at each other moment.
const PIXELS: f32 = 2.1e6;
const MOMENTS: u32 = 8;
/// What `data-kv-ignore` takes to mean every rule.
const EVERY_RULE: &str = "all";

pub struct Subject<'a> {
    pub timeline: Arc<dyn Timeline>,
    /// Settled, with its tracks.
    pub scene: &'a Scene,
    /// Of the settled scene.
    pub leaves: Vec<Leaf<'a>>,
    /// As a person wrote it.
    pub stated: Brief,
    /// With later edits, and with what it leaves out taken from its stance.
    pub brief: Brief,
    pub settled: Vec<Reading>,
    /// In order of time. Only text that has arrived and is not leaving is read.
    pub later: Vec<(f32, Vec<Reading>)>,
}

impl<'a> Subject<'a> {
    pub fn new(
        timeline: Arc<dyn Timeline>,
        scene: &'a Scene,
        still: &'a Scene,
        brief: Option<&Brief>,
    ) -> Result<Self, Diagnostic> {
        let source = &scene.source;
        let stated = brief.unwrap_or(&source.brief).clone();
        let brief = brief.cloned().unwrap_or_else(|| source.edited_brief()).resolved(&source.stances)?;
        let leaves = stage::leaves(still);
        let mut subject = Self { timeline, scene, leaves, stated, brief, settled: Vec::new(), later: Vec::new() };
        let scale = (PIXELS / (scene.size.width as f32 * scene.size.height as f32)).sqrt();
        subject.settled = subject.read_at(Moment::Settled, scale.min(1.0))?;
        let read_later = |time| Ok((time, subject.read_at(Moment::At(time), (scale / 2.0).min(1.0))?));
        subject.later = subject.times().into_par_iter().map(read_later).collect::<Result<_, Diagnostic>>()?;
        Ok(subject)
    }

    fn times(&self) -> Vec<f32> {
        let count = if self.tracks().next().is_some() { MOMENTS } else { 0 };
        (0..count).map(|index| (self.scene.duration * (index as f32 + 0.5) / MOMENTS as f32).round()).collect()
    }

    /// Elements are given by their place in the settled scene.
    fn read_at(&self, moment: Moment, scale: f32) -> Result<Vec<Reading>, Diagnostic> {
        let scene = self.timeline.scene_at(moment);
        let places: HashMap<_, _> = self.scene.elements.iter().map(|element| &element.id).zip(0..).collect();
        let settled = |index: ElementIndex| places.get(&scene.elements[index].id).copied();
        let wanted = |index| {
            settled(index).is_some_and(|index| !self.has_role(index, &["decoration"]) && self.rests(index, moment))
        };
        let readings = read(&stage::freeze(&scene, moment), scale, wanted)?;
        let placed = readings.into_iter().filter(|reading| reading.words.contains(char::is_alphanumeric));
        let placed = placed.filter_map(|mut reading| {
            for cover in [&mut reading.under_shapes, &mut reading.under_text] {
                cover.by = cover.by.and_then(settled);
            }
            Some(Reading { element: settled(reading.element)?, ..reading })
        });
        Ok(placed.collect())
    }

    /// Whether no preset is bringing the element in or taking it out, and no CSS animation that ends is fading it.
    fn rests(&self, element: ElementIndex, moment: Moment) -> bool {
        let Moment::At(time) = moment else { return true };
        let mut tracks = self.lineage(element).flat_map(|index| tracks_of(&self.scene.elements[index]));
        let is_busy = |track: &Track| match (&track.origin, track.timing.end()) {
            (_, None) => false,
            (TrackOrigin::Exit(_), _) => !is_camera(track) && time >= track.timing.delay,
            (TrackOrigin::Preset(_), Some(end)) => time < end,
            (_, Some(end)) => track.property.composites() && time < end && !holds(track, moment),
        };
        !tracks.any(is_busy)
    }

    /// `element` and those that hold it, nearest first.
    pub fn lineage(&self, element: ElementIndex) -> impl Iterator<Item = ElementIndex> {
        std::iter::successors(Some(element), |&index| self.scene.elements[index].parent)
    }

    /// Whether it, or something that holds it, has one of `roles`.
    pub fn has_role(&self, element: ElementIndex, roles: &[impl AsRef<str>]) -> bool {
        self.lineage(element).any(|index| is_one_of(&self.scene.elements[index], roles))
    }

    pub fn tracks(&self) -> impl Iterator<Item = (ElementIndex, &'a Track)> {
        let elements = self.scene.elements.iter().enumerate();
        elements.flat_map(|(index, element)| tracks_of(element).iter().map(move |track| (index, track)))
    }

    /// The leaves that fall on the canvas.
    pub fn shown(&self) -> impl Iterator<Item = &Leaf<'a>> {
        self.leaves.iter().filter(|leaf| !leaf.shown.is_empty())
    }

    /// The words of each element that has some. Those of an inline element come with its holder's, and not again.
    pub fn passages(&self) -> impl Iterator<Item = (ElementIndex, &'a str)> {
        let elements = &self.scene.elements;
        // A body of inline elements holds every word on the page, which points at nothing.
        let has_others = elements.iter().any(|element| element.text.is_some() && element.tag != "body");
        let words = move |index: ElementIndex| {
            elements[index].text.as_deref().filter(|_| !has_others || elements[index].tag != "body")
        };
        let is_repeat = move |index: ElementIndex, own: &str| {
            !elements[index].named && elements[index].parent.and_then(words).is_some_and(|all| all.contains(own))
        };
        (0..elements.len()).filter_map(move |index| Some((index, words(index).filter(|own| !is_repeat(index, own))?)))
    }

    /// The element that a person would name for `element`: a span's heading, say, but not its whole card.
    pub fn spokesman(&self, element: ElementIndex) -> ElementIndex {
        const WHOLES: [&str; 9] =
            ["headline", "subtitle", "eyebrow", "cta", "price", "metric", "label", "logo", "icon"];
        let is_whole = |holder: &Element| {
            (holder.text.is_some() && holder.tag != "body") || holder.tag == "svg" || is_one_of(holder, &WHOLES)
        };
        let is_pseudo = self.scene.elements[element].tag.starts_with("::");
        let own = self.scene.elements[element].parent.filter(|_| is_pseudo).unwrap_or(element);
        let named = self.lineage(own).find(|&index| self.scene.elements[index].named);
        named.filter(|&index| index == own || is_whole(&self.scene.elements[index])).unwrap_or(own)
    }

    pub fn name(&self, element: ElementIndex) -> &'a str {
        &self.scene.elements[self.spokesman(element)].id
    }

    /// The id by which `element` can be edited, if it can be.
    pub fn editable_id(&self, element: ElementIndex) -> Option<String> {
        let is_locked = self.lineage(element).any(|index| self.scene.elements[index].locked);
        let Element { id, tag, span, .. } = &self.scene.elements[element];
        (!is_locked && !tag.starts_with("::") && span.is_some()).then(|| id.clone())
    }

    pub fn set_style(&self, element: ElementIndex, css: String) -> Option<Edit> {
        self.editable_id(element).map(|id| Edit::SetStyle { id, css })
    }

    /// `None` if the element opts out of `rule`. For the design as a whole, `<html>` and `<body>` can.
    pub fn finding(&self, rule: &str, severity: Severity, fault: Fault) -> Option<Finding> {
        let elements = &self.scene.elements;
        let body = || elements.iter().position(|element| element.tag == "body");
        let mut markers = fault.element.or_else(body).into_iter().flat_map(|index| self.lineage(index));
        if markers.any(|index| elements[index].ignored_checks.iter().any(|name| name == rule || name == EVERY_RULE)) {
            return None;
        }
        let Fault { element, message, hint, position, area, time, fix, .. } = fault;
        let position = position.or_else(|| self.lineage(element?).find_map(|index| elements[index].span.clone()));
        let area = area.or_else(|| Some(elements[element?].bounds));
        let id = element.map(|index| self.name(index).to_owned());
        Some(Finding { rule: rule.to_owned(), severity, id, message, hint, position, area, time, fix })
    }
}

pub fn tracks_of(element: &Element) -> &[Track] {
    element.motion.as_deref().map_or(&[], |motion| &motion.tracks)
}

pub fn is_one_of(element: &Element, roles: &[impl AsRef<str>]) -> bool {
    roles.iter().any(|role| element.role.as_deref() == Some(role.as_ref()))
}

/// A camera moves the whole picture for as long as the video lasts.
pub fn is_camera(track: &Track) -> bool {
    matches!(&track.origin, TrackOrigin::Preset(name) | TrackOrigin::Exit(name) if name.starts_with("camera"))
}

/// Whether `track` ends as it began.
pub fn returns(track: &Track) -> bool {
    track.keyframes.first().map(|key| &key.value) == track.keyframes.last().map(|key| &key.value)
}

/// Whether `track` has started, and stands between two equal keyframes.
fn holds(track: &Track, moment: Moment) -> bool {
    let started = matches!(moment, Moment::At(time) if time >= track.timing.delay);
    started && track.interval(moment).is_some_and(|(at, _)| track.keyframes[at].value == track.keyframes[at + 1].value)
}
