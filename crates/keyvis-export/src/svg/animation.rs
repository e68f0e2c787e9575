//! Tracks as CSS animations. A viewer without them, or a person who asks for less motion, sees the settled scene.

use std::collections::HashMap;

use keyvis_scene::{
    Diagnostic, FillMode, Filter, Group, Motion, PlayDirection, Property, Rect, Sides, Track, TransformStep, Value,
};

use super::Writer;
use crate::vector::{keyword, rounded};

/// The classes that animate one group. Each belongs on a `<g>` of its own, since they apply at different stages.
#[derive(Default)]
pub struct Classes {
    /// Moves and fades it, in its parent's coordinates.
    pub place: Option<String>,
    pub reveal: Option<String>,
    pub filter: Option<String>,
}

#[derive(Default)]
pub struct Animations {
    names: HashMap<String, String>,
    rules: String,
}

impl Animations {
    /// The name of a rule, which is written once however often it is asked for.
    fn rule(&mut self, prelude: &str, body: String) -> String {
        let count = self.names.len();
        let name = self.names.entry(body).or_insert_with_key(|body| {
            self.rules += &format!("{prelude}kv-{count}{{{body}}}");
            format!("kv-{count}")
        });
        name.clone()
    }

    pub fn into_sheet(self) -> Option<String> {
        (!self.rules.is_empty()).then(|| format!("@media (prefers-reduced-motion:no-preference){{{}}}", self.rules))
    }
}

impl Writer<'_> {
    pub(super) fn classes(&mut self, group: &Group) -> Classes {
        use Property::{Opacity, Rotate, Scale, Transform, Translate};
        let Some(motion) = self.scene.motion(group).filter(|_| self.options.animated) else {
            return Classes::default();
        };
        if motion.tracks.iter().any(|track| !track.property.composites()) {
            self.warn_of_restyling(group);
        }
        let css = Css { group, motion, canvas: self.scene.size.rect() };
        let mut class = |properties: &[Property], base: String| {
            let tracks = motion.tracks.iter().filter(|track| properties.contains(&track.property));
            let animations = Vec::from_iter(tracks.map(|track| {
                let name = self.animations.rule("@keyframes ", css.keyframes(track));
                format!("{name} {}", timing(track))
            }));
            if animations.is_empty() {
                return None;
            }
            let resting: String = properties.iter().map(|property| css.declaration(property, None)).collect();
            Some(self.animations.rule(".", format!("{base}{resting}animation:{}", animations.join(","))))
        };
        let origin = format!("transform-origin:{} {};", px(motion.origin.x), px(motion.origin.y));
        let expressible = !group.filters.iter().any(|filter| matches!(filter, Filter::Svg(_)));
        Classes {
            place: class(&[Opacity, Translate, Rotate, Scale, Transform], origin),
            reveal: class(&[Property::Reveal], String::new()),
            filter: class(if expressible { &[Property::Filter] } else { &[] }, String::new()),
        }
    }

    fn warn_of_restyling(&mut self, group: &Group) {
        let Some(element) = group.element.map(|index| &self.scene.elements[index]) else { return };
        let message = format!("the animation that repaints or lays out `{}` stays settled in this SVG", element.id);
        let hint = "animate opacity, transform or filter, or export a video";
        self.output.warn(Diagnostic::warning("animation_not_kept", message, hint).at(element.span.clone()));
    }
}

/// States one group's values in CSS.
struct Css<'a> {
    group: &'a Group,
    motion: &'a Motion,
    canvas: Rect,
}

impl Css<'_> {
    fn keyframes(&self, track: &Track) -> String {
        let keyframes = track.keyframes.iter().filter_map(|keyframe| {
            // An end that is left out takes the value under the animation, as it does in a track.
            let implied = keyframe.value.is_none() && (keyframe.offset == 0.0 || keyframe.offset == 1.0);
            if implied && track.property != Property::Reveal {
                return None;
            }
            let value = keyframe.value.as_ref().or(Some(&NO_INSET).filter(|_| track.property == Property::Reveal));
            let (percent, declaration) =
                (rounded(keyframe.offset * 100.0, 4), self.declaration(&track.property, value));
            Some(format!("{percent}%{{{declaration}animation-timing-function:{}}}", keyframe.easing))
        });
        keyframes.collect()
    }

    /// Without a value, the one that the property has at rest.
    fn declaration(&self, property: &Property, value: Option<&Value>) -> String {
        let rest = &self.motion.rest;
        let (name, resting) = match property {
            Property::Opacity => ("opacity", Value::Number(self.group.opacity)),
            Property::Translate => ("translate", Value::Pair(rest.translate)),
            Property::Rotate => ("rotate", Value::Number(rest.rotate)),
            Property::Scale => ("scale", Value::Pair(rest.scale)),
            Property::Transform => ("transform", Value::Transform(rest.transform.clone())),
            Property::Filter => ("filter", Value::Filters(self.group.filters.clone())),
            _ => ("clip-path", Value::Filters(Vec::new())),
        };
        let text = match (property, value.unwrap_or(&resting)) {
            (Property::Rotate, Value::Number(angle)) => degrees(*angle),
            (_, Value::Number(number)) => rounded(*number, 4).to_string(),
            (Property::Translate, Value::Pair(by)) => format!("{} {}", px(by.x), px(by.y)),
            (_, Value::Pair(by)) => format!("{} {}", rounded(by.x, 4), rounded(by.y, 4)),
            (_, Value::Transform(steps)) => steps.iter().map(transform_function).collect(),
            (_, Value::Filters(filters)) => filters.iter().map(filter_function).collect(),
            (_, Value::Inset(inset)) => self.inset(inset),
            (_, Value::Css(_)) => String::new(),
        };
        format!("{name}:{};", if text.is_empty() { "none" } else { &text })
    }

    /// A `<g>` has no box that matches the element's, so the margins are measured from the canvas.
    fn inset(&self, inset: &Sides) -> String {
        let frame = self.motion.frame;
        let margins = [
            frame.y + inset.top,
            self.canvas.width - frame.right() + inset.right,
            self.canvas.height - frame.bottom() + inset.bottom,
            frame.x + inset.left,
        ];
        format!("inset({}) view-box", margins.map(px).join(" "))
    }
}

const NO_INSET: Value = Value::Inset(Sides { top: 0.0, right: 0.0, bottom: 0.0, left: 0.0 });

/// The rest of the `animation` shorthand.
fn timing(track: &Track) -> String {
    let timing = track.timing;
    // Holding a last keyframe that changes nothing would keep the group apart from what it blends with.
    let returns = timing.direction == PlayDirection::Normal
        && track.property != Property::Reveal
        && timing.iterations.is_some_and(|count| count.fract() == 0.0)
        && track.keyframes.last().is_some_and(|keyframe| keyframe.value.is_none());
    let fill = if returns && timing.fill == FillMode::Both { FillMode::Backwards } else { timing.fill };
    let easing = track.keyframes.first().map(|keyframe| keyframe.easing.clone()).unwrap_or_default();
    let plays = timing.iterations.map_or("infinite".to_owned(), |count| rounded(count, 4).to_string());
    let (duration, delay) = (rounded(timing.duration, 3), rounded(timing.delay, 3));
    format!("{duration}ms {easing} {delay}ms {plays} {} {}", keyword(timing.direction), keyword(fill))
}

fn px(length: f32) -> String {
    format!("{}px", rounded(length, 3))
}

fn degrees(angle: f32) -> String {
    format!("{}deg", rounded(angle, 3))
}

fn transform_function(step: &TransformStep) -> String {
    match *step {
        TransformStep::Translate(x, y) => format!("translate({},{})", px(x), px(y)),
        TransformStep::Rotate(angle) => format!("rotate({})", degrees(angle)),
        TransformStep::Scale(x, y) => format!("scale({},{})", rounded(x, 4), rounded(y, 4)),
        TransformStep::Skew(x, y) => format!("skew({},{})", degrees(x), degrees(y)),
        TransformStep::Matrix(matrix) => format!("matrix({})", matrix.map(|v| rounded(v, 6).to_string()).join(",")),
    }
}

fn filter_function(filter: &Filter) -> String {
    let (name, amount) = match *filter {
        Filter::Blur(sigma) => return format!("blur({})", px(sigma)),
        Filter::HueRotate(angle) => return format!("hue-rotate({})", degrees(angle)),
        Filter::DropShadow(shadow) => {
            let lengths = [shadow.offset.x, shadow.offset.y, shadow.sigma].map(px).join(" ");
            return format!("drop-shadow({lengths} {})", shadow.color.rgba);
        }
        Filter::Svg(_) => return String::new(),
        Filter::Brightness(amount) => ("brightness", amount),
        Filter::Contrast(amount) => ("contrast", amount),
        Filter::Grayscale(amount) => ("grayscale", amount),
        Filter::Invert(amount) => ("invert", amount),
        Filter::Opacity(amount) => ("opacity", amount),
        Filter::Saturate(amount) => ("saturate", amount),
        Filter::Sepia(amount) => ("sepia", amount),
    };
    format!("{name}({})", rounded(amount, 4))
}
