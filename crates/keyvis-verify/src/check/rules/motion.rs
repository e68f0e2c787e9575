//! Whether the tracks are sound, short enough and calm enough.

use keyvis_scene::{
    Diagnostic, Easing, Edit, Element, ElementIndex, KeyProperty, Keyframe, Level, Moment, Motion, PlayDirection,
    Point, Pose, Property, Timing, Track, TrackOrigin, Transform, TransformStep,
};
use serde::Deserialize;

use super::{Check, Fault, Faults, Subject};
use crate::check::subject::{is_camera, is_one_of, returns, tracks_of};

fn name(track: &Track) -> String {
    match &track.origin {
        TrackOrigin::Preset(name) | TrackOrigin::Exit(name) => name.clone(),
        TrackOrigin::Keyframes(name) => format!("@keyframes {name}"),
        TrackOrigin::Edit => "its own keyframes".to_owned(),
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    /// A control that moves and returns.
    feedback_ms: f32,
    /// Anything else that moves and returns.
    confirmation_ms: f32,
    entrance_ms: f32,
    /// An exit, or a change to most of the canvas.
    transition_ms: f32,
    feedback_roles: Vec<String>,
}

impl Check for Budget {
    fn faults(&self, subject: &Subject) -> Faults {
        let fault = |(index, track): (ElementIndex, &Track)| {
            let (end, length) = (track.timing.end()?, track.timing.duration);
            let (kind, usual) = self.of_kind(subject, &subject.scene.elements[index], track);
            let stated = subject.brief.motion.max_duration_ms;
            let limit = stated.unwrap_or(usual);
            if length > limit {
                let whose = stated.map_or(format!("{kind} may last"), |_| "the brief allows".to_owned());
                let message = format!("{} lasts {length:.0} ms, and {whose} {limit:.0} ms", name(track));
                let fault = Fault::new(index, message, format!("shorten it to {limit:.0} ms"));
                let fault = fault.mild_if(stated.is_none()).fixed_by(shorten(subject, index, track, limit));
                return Some(Fault { time: Some(track.timing.delay.max(0.0)), ..fault });
            }
            let video = subject.scene.duration;
            let message = format!("{} ends at {end:.0} ms, after the video's {video:.0} ms", name(track));
            (end > video + 1.0)
                .then(|| Fault::new(index, message, "start it earlier, or raise kv:duration").mild_if(true))
        };
        Ok(subject.tracks().filter(|(_, track)| !is_camera(track)).filter_map(fault).collect())
    }
}

impl Budget {
    fn of_kind(&self, subject: &Subject, element: &Element, track: &Track) -> (&'static str, f32) {
        let canvas = subject.scene.size.rect();
        let fills_canvas = element.bounds.width * element.bounds.height > 0.6 * canvas.width * canvas.height;
        match track.origin {
            TrackOrigin::Exit(_) => ("a transition", self.transition_ms),
            _ if fills_canvas => ("a transition", self.transition_ms),
            _ if returns(track) && is_one_of(element, &self.feedback_roles) => ("feedback", self.feedback_ms),
            _ if returns(track) => ("a confirmation", self.confirmation_ms),
            _ => ("an entrance", self.entrance_ms),
        }
    }
}

/// One duration would be set for all of an element's animations, so only one that has no other is shortened.
fn shorten(subject: &Subject, element: ElementIndex, track: &Track, duration: f32) -> Option<Edit> {
    let is_alone = tracks_of(&subject.scene.elements[element]).iter().all(|other| other.origin == track.origin);
    let id = subject.editable_id(element).filter(|_| is_alone)?;
    match track.origin {
        TrackOrigin::Preset(_) | TrackOrigin::Exit(_) => {
            Some(Edit::SetAnim { id, preset: None, delay: None, duration: Some(duration) })
        }
        TrackOrigin::Keyframes(_) => Some(Edit::SetStyle { id, css: format!("animation-duration: {duration}ms") }),
        TrackOrigin::Edit => None,
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyframesExist {}

impl Check for KeyframesExist {
    fn faults(&self, subject: &Subject) -> Faults {
        let fault = |warning: &Diagnostic| {
            let element = subject
                .scene
                .elements
                .iter()
                .position(|element| element.span.is_some() && element.span == warning.span);
            Fault { position: warning.span.clone(), ..Fault::new(element, &warning.message, &warning.hint) }
        };
        let is_missing = |warning: &&Diagnostic| matches!(&*warning.code, "unknown_preset" | "unknown_keyframes");
        Ok(subject.scene.diagnostics.iter().filter(is_missing).map(fault).collect())
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Intensity {
    /// From intensity 1. One beyond the list has no limits.
    levels: Vec<Allowance>,
}

/// How much one element may change within a second, and how many may loop.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Allowance {
    travel_px: f32,
    scale: f32,
    turn_degrees: f32,
    loops: usize,
}

impl Check for Intensity {
    fn faults(&self, subject: &Subject) -> Faults {
        let Some(Level(level)) = subject.brief.motion.intensity else { return Ok(Vec::new()) };
        let Some(allowed) = self.levels.get(usize::from(level) - 1) else { return Ok(Vec::new()) };
        let hint = "choose a gentler preset, slow it down, or raise the brief's motion.intensity";
        let excess = |(index, element): (ElementIndex, &Element)| {
            let path = sample(element.motion.as_deref()?, subject.scene.duration);
            let measures = [
                (
                    widest(&path, |a, b| libm::hypotf(a.place.x - b.place.x, a.place.y - b.place.y)),
                    allowed.travel_px,
                    "travels",
                    " px",
                ),
                (widest(&path, |a, b| (a.scale - b.scale).abs() * 100.0), allowed.scale * 100.0, "scales by", "%"),
                (widest(&path, |a, b| (a.turn - b.turn).abs()), allowed.turn_degrees, "turns", "°"),
            ];
            let ((time, amount), limit, verb, unit) =
                measures.into_iter().find(|((_, amount), limit, ..)| amount > limit)?;
            let message =
                format!("it {verb} {amount:.0}{unit} in a second, and intensity {level} allows {limit:.0}{unit}");
            Some(Fault { time: Some(time), ..Fault::new(index, message, hint) })
        };
        let mut faults: Vec<_> = subject.scene.elements.iter().enumerate().filter_map(excess).collect();
        let mut loops: Vec<_> =
            subject.tracks().filter(|(_, track)| track.timing.iterations.is_none()).map(|(at, _)| at).collect();
        loops.dedup();
        faults.extend(loops.get(allowed.loops).map(|&index| {
            let message = format!("{} elements loop, and intensity {level} allows {}", loops.len(), allowed.loops);
            Fault::new(index, message, "let only the ones that matter loop")
        }));
        let is_inherited = subject.stated.motion.intensity.is_none();
        Ok(faults.into_iter().map(|fault| fault.mild_if(is_inherited)).collect())
    }
}

const STEP_MS: f32 = 50.0;
const STEPS_IN_A_SECOND: usize = 20;

/// Where an element's tracks have put it.
#[derive(Clone, Copy)]
struct Stand {
    place: Point,
    scale: f32,
    /// Counts whole turns.
    turn: f32,
}

/// One stand for each step from the start, until every track has ended or looped.
fn sample(motion: &Motion, video: f32) -> Vec<Stand> {
    let settles =
        |track: &Track| track.timing.end().unwrap_or(track.timing.delay + 2.0 * track.timing.duration.max(500.0));
    let end = motion.tracks.iter().map(settles).fold(0.0, f32::max).min(video);
    let mut path: Vec<Stand> = Vec::new();
    for step in 0..=(end / STEP_MS).ceil() as u32 {
        let rest = Pose { transform: Transform::IDENTITY, opacity: 1.0, filters: Vec::new(), reveal: None };
        let transform = motion.apply(rest, Moment::At(step as f32 * STEP_MS)).transform;
        let [_, TransformStep::Rotate(turn), _, TransformStep::Scale(x, y)] = TransformStep::decompose(transform)
        else {
            continue;
        };
        // A shape with no size has no angle.
        let last = path.last().map_or(turn, |stand| stand.turn);
        let turn = if x * y == 0.0 { last } else { turn - 360.0 * ((turn - last) / 360.0).round() };
        path.push(Stand { place: transform.apply(motion.origin), scale: x.abs().max(y.abs()), turn });
    }
    path
}

/// The greatest `gap` between two stands within a second, and when it starts.
fn widest(path: &[Stand], gap: impl Fn(&Stand, &Stand) -> f32) -> (f32, f32) {
    let from = |(step, start): (usize, &Stand)| {
        let ahead = path[step..].iter().take(STEPS_IN_A_SECOND + 1);
        (step as f32 * STEP_MS, ahead.map(|stand| gap(start, stand)).fold(0.0, f32::max))
    };
    path.iter().enumerate().map(from).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RedundantKeyframes {}

impl Check for RedundantKeyframes {
    fn faults(&self, subject: &Subject) -> Faults {
        let fault = |(index, track): (ElementIndex, &Track)| {
            let siblings =
                || tracks_of(&subject.scene.elements[index]).iter().filter(|other| other.origin == track.origin);
            if siblings().all(is_constant) {
                return Some(Fault::new(index, format!("nothing changes in {}", name(track)), "remove the animation"));
            }
            // In CSS one keyframe sets several properties, and is needed if any of them needs it.
            let shares_keys = |other: &&Track| track.origin != TrackOrigin::Edit || other.property == track.property;
            let is_spare = |key: &&Keyframe| !siblings().filter(shares_keys).any(|other| needs(other, key.offset));
            let time = track.timing.delay + track.keyframes.iter().find(is_spare)?.offset * track.timing.duration;
            let fault =
                Fault::new(index, format!("a keyframe of {} changes nothing", name(track)), "remove that keyframe");
            let removal = key_property(track).zip(subject.editable_id(index));
            let fix = removal.map(|(property, id)| Edit::SetKeyframe {
                id,
                property,
                time: time.round(),
                value: None,
                easing: None,
            });
            Some(Fault { time: Some(time), ..fault.fixed_by(fix) })
        };
        let is_written = |track: &Track| matches!(track.origin, TrackOrigin::Keyframes(_) | TrackOrigin::Edit);
        Ok(subject.tracks().filter(|(_, track)| is_written(track)).filter_map(fault).collect())
    }
}

fn is_constant(track: &Track) -> bool {
    track.keyframes.windows(2).all(|pair| pair[0].value == pair[1].value)
}

/// Whether the track has a keyframe at `offset` that it would differ without.
fn needs(track: &Track, offset: f32) -> bool {
    let Some(at) = track.keyframes.iter().position(|key| key.offset == offset) else { return false };
    let Some([before, key, after]) = at.checked_sub(1).and_then(|start| track.keyframes[start..].first_chunk()) else {
        return true;
    };
    if before.value == key.value && key.value == after.value {
        return false;
    }
    let (Some(value), Easing::Linear, Easing::Linear) = (&key.value, &before.easing, &key.easing) else { return true };
    let timing = Timing { delay: 0.0, duration: 1.0, direction: PlayDirection::Normal, ..track.timing };
    let shortcut = Track { timing, keyframes: vec![before.clone(), after.clone()], ..track.clone() };
    before.value.is_none()
        || after.value.is_none()
        || shortcut.sample(value, Moment::At(offset)).as_ref() != Some(value)
}

/// The property of a track whose keyframes were set one by one.
fn key_property(track: &Track) -> Option<KeyProperty> {
    match (&track.origin, &track.property) {
        (TrackOrigin::Edit, Property::Opacity) => Some(KeyProperty::Opacity),
        (TrackOrigin::Edit, Property::Translate) => Some(KeyProperty::Translate),
        (TrackOrigin::Edit, Property::Rotate) => Some(KeyProperty::Rotate),
        (TrackOrigin::Edit, Property::Scale) => Some(KeyProperty::Scale),
        (TrackOrigin::Edit, Property::Filter) => Some(KeyProperty::Blur),
        _ => None,
    }
}
