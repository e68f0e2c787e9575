//! The tracks of one element.

use keyvis_scene::{Easing, Keyframe, Motion, Point, Property, Rect, Timing, Track, TrackOrigin, TransformStep, Value};
use keyvis_style::{Animation, ComputedStyle, CssFilter, NodeId, StyleKeyframe};

use super::schedule::Play;
use super::{Piece, PresetKind, Schedule};
use crate::page::Page;
use crate::paint::flat_step;

impl Schedule<'_> {
    /// CSS animations, then presets, then edits. Presets are measured against `frame`, and CSS against `reference`.
    pub fn tracks(&self, page: &Page, node: NodeId, id: &str, frame: Rect, reference: Rect) -> Vec<Track> {
        let css = page.tree[node].animations.iter().map(|animation| css_track(animation, reference));
        let mut tracks: Vec<_> = css.filter_map(|track| self.calmed(track)).collect();
        // Text that layout did not place, as in an SVG, has no pieces and is revealed whole.
        for play in self.plays_of(node).filter(|play| play.pieces == 0) {
            let in_view = frame.intersect(&page.view.viewport.rect());
            tracks
                .extend(self.preset_tracks(play, if play.preset.kind == PresetKind::Camera { in_view } else { frame }));
        }
        let edited = self.settings.tracks.iter().filter(|(target, _)| target == id);
        tracks.extend(edited.filter_map(|(_, track)| self.calmed(track.clone())));
        tracks
    }

    pub fn piece_motion(&self, piece: &Piece) -> Motion {
        let mut play = self.plays[piece.cue].clone();
        play.timing.delay += play.step * piece.turn as f32;
        Motion {
            frame: piece.frame,
            origin: piece.frame.center(),
            tracks: self.preset_tracks(&play, piece.frame),
            ..Motion::default()
        }
    }

    fn preset_tracks(&self, play: &Play, frame: Rect) -> Vec<Track> {
        let (preset, settings) = (play.preset, self.settings);
        let is_stepped = matches!(preset.easing, Easing::Steps { .. });
        let easing = settings.easing.as_ref().filter(|_| preset.kind == PresetKind::Entrance && !is_stepped);
        let track = |(property, [from, to]): (Property, [Option<Value>; 2])| Track {
            property,
            origin: match preset.kind {
                PresetKind::Entrance | PresetKind::Loop => TrackOrigin::Preset(preset.name.clone()),
                PresetKind::Exit | PresetKind::Camera => TrackOrigin::Exit(preset.name.clone()),
            },
            timing: play.timing,
            keyframes: vec![
                Keyframe { offset: 0.0, value: from, easing: easing.unwrap_or(&preset.easing).clone() },
                Keyframe { offset: 1.0, value: to, easing: Easing::Linear },
            ],
        };
        let hidden = Some(Value::Number(0.0));
        match preset.kind {
            // A camera's zoom is just enough to hide the edges that its pan would bare.
            PresetKind::Camera if !settings.reduced => preset.changes(frame, 1.0).map(track).collect(),
            _ if !settings.reduced => preset.changes(frame, settings.intensity).map(track).collect(),
            PresetKind::Entrance => vec![track((Property::Opacity, [hidden, None]))],
            PresetKind::Exit => vec![track((Property::Opacity, [None, hidden]))],
            PresetKind::Loop | PresetKind::Camera => Vec::new(),
        }
    }

    /// Under reduced motion, all but fades are over before the video starts.
    fn calmed(&self, track: Track) -> Option<Track> {
        match track.property {
            _ if !self.settings.reduced => Some(track),
            _ if track.timing.iterations.is_none() || !track.property.composites() => None,
            Property::Opacity => Some(track),
            _ => Some(Track { timing: Timing { delay: 0.0, duration: 0.0, ..track.timing }, ..track }),
        }
    }
}

fn css_track(animation: &Animation, reference: Rect) -> Track {
    let keyframe = |keyframe: &StyleKeyframe| Keyframe {
        offset: keyframe.offset,
        value: keyframe.value.as_ref().map(|(style, css)| value(&animation.property, style, css, reference)),
        easing: keyframe.easing.clone(),
    };
    Track {
        property: animation.property.clone(),
        origin: TrackOrigin::Keyframes(animation.name.to_string()),
        timing: animation.timing,
        keyframes: animation.keyframes.iter().map(keyframe).collect(),
    }
}

fn value(property: &Property, style: &ComputedStyle, css: &str, reference: Rect) -> Value {
    match property {
        Property::Opacity => Value::Number(style.opacity),
        Property::Translate => {
            let by = style.translate.unwrap_or_default();
            Value::Pair(Point::new(by.x.resolve(reference.width), by.y.resolve(reference.height)))
        }
        Property::Rotate => Value::Number(style.rotate.map_or(0.0, |rotation| rotation.degrees)),
        Property::Scale => Value::Pair(style.scale.map_or(Point::new(1.0, 1.0), |[x, y, _]| Point::new(x, y))),
        Property::Transform => {
            let steps: Vec<TransformStep> =
                style.transform.iter().map(|function| flat_step(*function, reference)).collect();
            Value::Transform(steps)
        }
        Property::Filter => {
            let function =
                |filter: &CssFilter| if let CssFilter::Function(it) = filter { Some(it.clone()) } else { None };
            Value::Filters(style.filter.iter().filter_map(function).collect())
        }
        Property::Reveal | Property::Style(_) | Property::Count => Value::Css(css.to_owned()),
    }
}

/// The share, from 0 to 1, that the element's last track of `property` gives at a moment.
pub(super) fn share(motion: Option<&Motion>, property: &Property, moment: keyvis_scene::Moment) -> Option<f32> {
    let mut tracks = motion?.tracks.iter().rev().filter(|track| track.property == *property);
    match tracks.find_map(|track| track.sample(&Value::Number(1.0), moment))? {
        Value::Number(share) if share < 1.0 => Some(share.max(0.0)),
        _ => None,
    }
}
