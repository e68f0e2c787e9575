//! Keyframe tracks and their sampling, after the Web Animations model.

mod easing;
mod steps;
mod timing;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use easing::*;
pub use steps::*;
pub use timing::*;

use crate::{Filter, Point, Rect, Sides, Transform, is_default, lerp};

/// When a scene is looked at.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Moment {
    /// Tracks that end have ended; endless ones are not applied.
    #[default]
    Settled,
    /// Milliseconds from the start.
    At(f32),
}

/// All that moves one element.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Motion {
    /// The box that a reveal is measured from, in the coordinates of the element's groups.
    pub frame: Rect,
    /// What it turns and scales about, in the coordinates of its groups' parents.
    pub origin: Point,
    /// The values under the tracks. What is here is not also in the groups' own transforms, which apply first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rest: Placement,
    /// A later track overrides an earlier one of the same property, or builds on it where a keyframe has no value.
    pub tracks: Vec<Track>,
}

/// The CSS properties `translate`, `rotate`, `scale` and `transform`, which apply from the last to the first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Placement {
    pub translate: Point,
    pub rotate: f32,
    pub scale: Point,
    pub transform: Vec<TransformStep>,
}

impl Default for Placement {
    fn default() -> Self {
        Self { translate: Point::default(), rotate: 0.0, scale: Point::new(1.0, 1.0), transform: Vec::new() }
    }
}

impl Placement {
    pub fn matrix(&self) -> Transform {
        Transform::translate(self.translate.x, self.translate.y)
            * Transform::rotate(self.rotate)
            * Transform::scale(self.scale.x, self.scale.y)
            * TransformStep::product(&self.transform)
    }
}

/// One property of one element over time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Track {
    pub property: Property,
    pub origin: TrackOrigin,
    pub timing: Timing,
    /// By rising offset, from 0 to 1.
    pub keyframes: Vec<Keyframe>,
}

/// What made a track, by name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TrackOrigin {
    Preset(String),
    /// A preset that leaves the still behind, such as an exit or a camera move. A settled scene does not apply it.
    Exit(String),
    /// A CSS `@keyframes` rule.
    Keyframes(String),
    /// Keyframes set one by one.
    Edit,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Property {
    /// [`Value::Number`].
    Opacity,
    /// [`Value::Pair`].
    Translate,
    /// [`Value::Number`].
    Rotate,
    /// [`Value::Pair`].
    Scale,
    /// [`Value::Transform`].
    Transform,
    /// [`Value::Filters`].
    Filter,
    /// [`Value::Inset`]: clips to the frame less these margins.
    Reveal,
    /// Any other CSS property, by name, with [`Value::Css`]. The compiler applies it.
    Style(String),
    /// [`Value::Number`]: the share of its value that each number in the text shows. The compiler applies it.
    Count,
}

impl Property {
    /// Whether sampling a scene is enough to show it.
    pub fn composites(&self) -> bool {
        !matches!(self, Self::Style(_) | Self::Count)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Keyframe {
    pub offset: f32,
    /// Absent: the value that the property has without this track.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<Value>,
    /// On the way to the next keyframe.
    #[serde(default, skip_serializing_if = "is_default")]
    pub easing: Easing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Number(f32),
    Pair(Point),
    Transform(Vec<TransformStep>),
    Filters(Vec<Filter>),
    Inset(Sides),
    Css(String),
}

impl Value {
    /// Values that cannot be mixed swap halfway.
    fn mix(&self, other: &Self, progress: f32) -> Self {
        let mix = |from: f32, to: f32| lerp(from, to, progress);
        let mixed = match (self, other) {
            (Self::Number(a), Self::Number(b)) => Some(Self::Number(mix(*a, *b))),
            (Self::Pair(a), Self::Pair(b)) => Some(Self::Pair(Point::new(mix(a.x, b.x), mix(a.y, b.y)))),
            (Self::Transform(a), Self::Transform(b)) => Some(Self::Transform(TransformStep::mix_lists(a, b, progress))),
            (Self::Filters(a), Self::Filters(b)) => Filter::mix_lists(a, b, progress).map(Self::Filters),
            (Self::Inset(a), Self::Inset(b)) => Some(Self::Inset(Sides {
                top: mix(a.top, b.top),
                right: mix(a.right, b.right),
                bottom: mix(a.bottom, b.bottom),
                left: mix(a.left, b.left),
            })),
            _ => None,
        };
        mixed.unwrap_or_else(|| if progress < 0.5 { self.clone() } else { other.clone() })
    }
}

impl Track {
    /// The index of the keyframe being left, and the eased progress to the next. `None` while the track has no effect.
    pub fn interval(&self, moment: Moment) -> Option<(usize, f32)> {
        if moment == Moment::Settled && matches!(self.origin, TrackOrigin::Exit(_)) {
            return None;
        }
        let Phase { progress, before } = self.timing.phase(moment)?;
        let last_start = self.keyframes.len().checked_sub(2)?;
        let index =
            self.keyframes.iter().rposition(|keyframe| keyframe.offset <= progress).unwrap_or(0).min(last_start);
        let (from, to) = (&self.keyframes[index], &self.keyframes[index + 1]);
        let share = if to.offset > from.offset { (progress - from.offset) / (to.offset - from.offset) } else { 1.0 };
        Some((index, from.easing.apply(share.clamp(0.0, 1.0), before)))
    }

    /// The value at `moment`, given the value without this track. `None` while the track has no effect.
    pub fn sample(&self, underlying: &Value, moment: Moment) -> Option<Value> {
        let (index, progress) = self.interval(moment)?;
        let [from, to] = [index, index + 1].map(|i| self.keyframes[i].value.as_ref().unwrap_or(underlying));
        // The ends are exact, so that a finished entrance lands on the still's own pixels.
        Some(match progress {
            0.0 => from.clone(),
            1.0 => to.clone(),
            _ => from.mix(to, progress),
        })
    }
}

/// A group's transform, opacity and filters at one moment.
#[derive(Debug, Clone, PartialEq)]
pub struct Pose {
    pub transform: Transform,
    pub opacity: f32,
    pub filters: Vec<Filter>,
    /// A further clip, in the group's coordinates.
    pub reveal: Option<Rect>,
}

impl crate::Group {
    /// How it is placed and faded at `moment`, if `motion` is what moves it.
    pub fn pose(&self, motion: Option<&Motion>, moment: Moment) -> Pose {
        let rest =
            Pose { transform: self.transform, opacity: self.opacity, filters: self.filters.clone(), reveal: None };
        match motion {
            Some(motion) => motion.apply(rest, moment),
            None => rest,
        }
    }
}

impl Motion {
    /// `pose` with the tracks applied.
    pub fn apply(&self, mut pose: Pose, moment: Moment) -> Pose {
        let mut placement = self.rest.clone();
        let mut inset = None;
        for track in &self.tracks {
            let underlying = match track.property {
                Property::Opacity => Value::Number(pose.opacity),
                Property::Translate => Value::Pair(placement.translate),
                Property::Rotate => Value::Number(placement.rotate),
                Property::Scale => Value::Pair(placement.scale),
                Property::Transform => Value::Transform(placement.transform.clone()),
                Property::Filter => Value::Filters(pose.filters.clone()),
                Property::Reveal => Value::Inset(inset.unwrap_or_default()),
                Property::Style(_) | Property::Count => continue,
            };
            match (&track.property, track.sample(&underlying, moment)) {
                (Property::Opacity, Some(Value::Number(value))) => pose.opacity = value.clamp(0.0, 1.0),
                (Property::Translate, Some(Value::Pair(value))) => placement.translate = value,
                (Property::Rotate, Some(Value::Number(value))) => placement.rotate = value,
                (Property::Scale, Some(Value::Pair(value))) => placement.scale = value,
                (Property::Transform, Some(Value::Transform(value))) => placement.transform = value,
                (Property::Filter, Some(Value::Filters(value))) => pose.filters = value,
                (Property::Reveal, Some(Value::Inset(value))) => inset = Some(value),
                _ => {}
            }
        }
        pose.transform = placement.matrix().about(self.origin) * pose.transform;
        pose.reveal = inset.map(|inset| self.frame.inset(inset));
        pose
    }
}
