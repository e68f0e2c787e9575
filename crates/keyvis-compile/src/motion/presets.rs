//! The motion presets of `protocol/presets.json`.

use std::sync::LazyLock;

use keyvis_scene::{Diagnostic, Easing, Filter, PlayDirection, Point, Property, Rect, Sides, Value, nearest};
use serde::Deserialize;

/// Tracks of this property give the share of each stroke that is drawn.
pub(crate) const DRAWN: &str = "--kv-drawn";

/// A named movement, as two Web Animations keyframes.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    #[serde(skip)]
    pub name: String,
    /// Of one play, in milliseconds.
    pub duration: f32,
    pub easing: Easing,
    #[serde(default)]
    from: State,
    #[serde(default)]
    to: State,
    /// How it repeats without end.
    #[serde(rename = "loop")]
    pub repeat: Option<PlayDirection>,
    #[serde(default)]
    pub kind: PresetKind,
    pub(crate) each: Option<Each>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PresetKind {
    /// Ends on the still.
    #[default]
    Entrance,
    Loop,
    /// Leaves at the end of the video.
    Exit,
    /// Lasts as long as the video.
    Camera,
}

/// Plays on each piece of the text in turn, `step` milliseconds apart.
#[derive(Debug, Clone, Copy, Deserialize)]
pub(crate) struct Each {
    pub unit: Unit,
    pub step: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Unit {
    Word,
    Letter,
}

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Word => "word",
            Self::Letter => "letter",
        }
    }
}

/// One keyframe, in CSS notation. What it leaves out keeps the element's own value.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct State {
    opacity: Option<f32>,
    translate: Option<String>,
    rotate: Option<String>,
    scale: Option<String>,
    filter: Option<String>,
    clip_path: Option<String>,
    count: Option<f32>,
    drawn: Option<f32>,
}

/// The `N` numbers of a CSS value. A percentage is of the basis in the same place.
fn numbers<const N: usize>(css: &str, bases: [f32; N]) -> Option<[f32; N]> {
    let arguments = css.rsplit('(').next()?.trim_end_matches(')');
    let values = arguments.split(' ').zip(bases).map(|(word, basis)| match word.strip_suffix('%') {
        Some(percent) => percent.parse::<f32>().map(|percent| percent / 100.0 * basis),
        None => word.trim_end_matches(char::is_alphabetic).parse(),
    });
    values.collect::<Result<Vec<_>, _>>().ok()?.try_into().ok()
}

impl State {
    fn values(&self, frame: Rect, intensity: f32) -> [(Property, Option<Value>); 8] {
        let Rect { width, height, .. } = frame;
        let single = |css: &Option<String>| numbers(css.as_ref()?, [1.0]).map(|[number]| number);
        let translate = self.translate.as_ref().and_then(|css| numbers(css, [width, height]));
        let scale = single(&self.scale).map(|scale| (1.0 + (scale - 1.0) * intensity).max(0.0));
        let inset = self.clip_path.as_ref().and_then(|css| numbers(css, [height, width, height, width]));
        [
            (Property::Opacity, self.opacity.map(Value::Number)),
            (Property::Translate, translate.map(|[x, y]| Value::Pair(Point::new(x * intensity, y * intensity)))),
            // A whole turn must stay whole, or its loop would jump.
            (Property::Rotate, single(&self.rotate).map(|a| Value::Number(if a < 360.0 { a * intensity } else { a }))),
            (Property::Scale, scale.map(|scale| Value::Pair(Point::new(scale, scale)))),
            (Property::Filter, single(&self.filter).map(|sigma| Value::Filters(vec![Filter::Blur(sigma * intensity)]))),
            (
                Property::Reveal,
                inset.map(|[top, right, bottom, left]| Value::Inset(Sides { top, right, bottom, left })),
            ),
            (Property::Count, self.count.map(Value::Number)),
            (Property::Style(DRAWN.to_owned()), self.drawn.map(Value::Number)),
        ]
    }
}

static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        presets: serde_json::Map<String, serde_json::Value>,
    }
    let read = || -> serde_json::Result<Vec<Preset>> {
        let file: File = serde_json::from_str(include_str!("../../../../protocol/presets.json"))?;
        let named = |(name, value)| {
            let preset: Preset = serde_json::from_value(value)?;
            Ok(Preset { name, kind: if preset.repeat.is_some() { PresetKind::Loop } else { preset.kind }, ..preset })
        };
        file.presets.into_iter().map(named).collect()
    };
    read().expect("the built-in presets are valid")
});

impl Preset {
    pub fn all() -> &'static [Self] {
        &PRESETS
    }

    /// Finds a preset as models type its name: `fadeInUp`, `fade-in-up` or `FADE_IN_UP`.
    pub fn find(typed: &str) -> Result<&'static Self, Diagnostic> {
        let plain = typed.replace(['-', '_'], "");
        PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(&plain)).ok_or_else(|| {
            let names = || PRESETS.iter().map(|preset| preset.name.as_str());
            let hint = match nearest(&plain, names()) {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!("use one of {}", names().collect::<Vec<_>>().join(", ")),
            };
            Diagnostic::warning("unknown_preset", format!("unknown preset `{typed}`"), hint)
        })
    }

    /// Each property that moves, with its first and last value, for an element whose box is `frame`.
    pub(crate) fn changes(&self, frame: Rect, intensity: f32) -> impl Iterator<Item = (Property, [Option<Value>; 2])> {
        let pairs = self.from.values(frame, intensity).into_iter().zip(self.to.values(frame, intensity));
        pairs.filter(|(from, to)| from.1.is_some() || to.1.is_some()).map(|(from, to)| (from.0, [from.1, to.1]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_in_the_file_is_understood() {
        let file: serde_json::Value = serde_json::from_str(include_str!("../../../../protocol/presets.json")).unwrap();
        for preset in Preset::all() {
            let written =
                ["from", "to"].map(|end| file["presets"][&preset.name][end].as_object().map_or(0, |o| o.len()));
            let read = [&preset.from, &preset.to]
                .map(|state| state.values(Rect::default(), 1.0).iter().filter(|(_, value)| value.is_some()).count());
            assert_eq!(read, written, "{}", preset.name);
        }
    }
}
