//! Keyframes set one by one, kept in a marker: `data-kv-keyframes="opacity 0 0 / ease-out; opacity 500 1"`.

use keyvis_scene::{
    Diagnostic, Diagnostics, Easing, FillMode, Filter, KeyProperty, Keyframe, Point, Property, Timing, Track,
    TrackOrigin, Value,
};
use keyvis_style::{Document, DomId, Element};

use super::{Applied, refuse};

pub(super) const MARKER: &str = "data-kv-keyframes";

struct Key {
    property: KeyProperty,
    time: f32,
    value: Value,
    easing: Easing,
}

impl Key {
    /// From `PROPERTY MILLISECONDS VALUE`, and perhaps `/ EASING`.
    fn parse(entry: &str) -> Result<Self, String> {
        let (key, easing) = entry.split_once('/').unwrap_or((entry, "ease"));
        let mut words = key.split_whitespace();
        let name = words.next().unwrap_or_default();
        let property = serde_json::from_value(name.into()).map_err(|_| format!("`{name}` cannot have keyframes"))?;
        let time = words
            .next()
            .and_then(|time| number(time, "ms"))
            .filter(|time| *time >= 0.0)
            .ok_or("the time is not 0 or more")?;
        let words: Vec<_> = words.collect();
        let value = value(property, &words).ok_or_else(|| format!("`{}` is not a value of {name}", words.join(" ")))?;
        let easing = easing.trim().parse().map_err(|_| format!("`{}` is not an easing", easing.trim()))?;
        Ok(Self { property, time, value, easing })
    }
}

fn number(word: &str, unit: &str) -> Option<f32> {
    word.trim_end_matches(unit).parse().ok().filter(|number: &f32| number.is_finite())
}

fn value(property: KeyProperty, words: &[&str]) -> Option<Value> {
    let pair = |x, y, unit| Some(Value::Pair(Point::new(number(x, unit)?, number(y, unit)?)));
    match (property, words) {
        (KeyProperty::Opacity, [share]) => {
            number(share, "").filter(|share| (0.0..=1.0).contains(share)).map(Value::Number)
        }
        (KeyProperty::Rotate, [angle]) => number(angle, "deg").map(Value::Number),
        (KeyProperty::Blur, [sigma]) => {
            Some(Value::Filters(vec![Filter::Blur(number(sigma, "px").filter(|sigma| *sigma >= 0.0)?)]))
        }
        (KeyProperty::Translate, [x]) => pair(x, "0", "px"),
        (KeyProperty::Translate, [x, y]) => pair(x, y, "px"),
        (KeyProperty::Scale, [both]) => pair(both, both, ""),
        (KeyProperty::Scale, [x, y]) => pair(x, y, ""),
        _ => None,
    }
}

const HINT: &str = "values look like: opacity 0.5, translate 10px 20px, rotate 15deg, scale 1.2, blur 8px";

fn entries(element: &Element) -> impl Iterator<Item = &str> {
    element.attribute(MARKER).unwrap_or_default().split(';').map(str::trim).filter(|entry| !entry.is_empty())
}

pub(super) fn set(
    document: &mut Document,
    node: DomId,
    property: KeyProperty,
    time: f32,
    value: Option<&str>,
    easing: Option<&str>,
) -> Applied {
    let is_it = |entry: &&str| Key::parse(entry).is_ok_and(|key| (key.property, key.time) == (property, time));
    let (old, mut kept): (Vec<_>, Vec<_>) = document.element(node).into_iter().flat_map(entries).partition(is_it);
    let name = serde_json::json!(property);
    let easing = easing.map_or(String::new(), |easing| format!(" / {}", easing.trim()));
    let entry = value.map(|value| format!("{} {time} {}{easing}", name.as_str().unwrap_or_default(), value.trim()));
    match &entry {
        Some(entry) => kept.push(Key::parse(entry).map(|_| entry).map_err(|cause| refuse(cause, HINT))?),
        None if old.is_empty() => {
            return Err(refuse(format!("there is no such keyframe at {time} ms"), "give a value to add one"));
        }
        None => {}
    }
    match kept.join("; ") {
        marker if marker.is_empty() => document.remove_attribute(node, MARKER),
        marker => document.set_attribute(node, MARKER, marker),
    }
    Ok(())
}

/// One track for each property that an element's marker has keyframes for, with the element's id.
pub fn keyframe_tracks(document: &Document, diagnostics: &mut Diagnostics) -> Vec<(String, Track)> {
    let mut tracks = Vec::new();
    for (_, element) in document.elements() {
        let mut warn =
            |cause| diagnostics.push(Diagnostic::warning("bad_keyframe", cause, HINT).at(element.span.clone()));
        let mut keys: Vec<_> = entries(element).filter_map(|entry| Key::parse(entry).map_err(&mut warn).ok()).collect();
        keys.sort_by(|a, b| a.property.cmp(&b.property).then(a.time.total_cmp(&b.time)));
        let id = crate::ids::id(element).unwrap_or_default();
        tracks.extend(keys.chunk_by(|a, b| a.property == b.property).map(|keys| (id.to_owned(), track(keys))));
    }
    tracks
}

/// The first value holds until its time, and the last one after. A lone keyframe is reached from the element's own value.
fn track(keys: &[Key]) -> Track {
    let (start, end) = (if keys.len() > 1 { keys[0].time } else { 0.0 }, keys[keys.len() - 1].time);
    let offset = |time: f32| if end > start { (time - start) / (end - start) } else { 1.0 };
    let keyframe =
        |key: &Key| Keyframe { offset: offset(key.time), value: Some(key.value.clone()), easing: key.easing.clone() };
    let own = (offset(keys[0].time) > 0.0).then_some(Keyframe { offset: 0.0, value: None, easing: Easing::EASE });
    let property = match keys[0].property {
        KeyProperty::Opacity => Property::Opacity,
        KeyProperty::Translate => Property::Translate,
        KeyProperty::Rotate => Property::Rotate,
        KeyProperty::Scale => Property::Scale,
        KeyProperty::Blur => Property::Filter,
    };
    let timing = Timing {
        delay: start,
        duration: end - start,
        iterations: Some(1.0),
        direction: Default::default(),
        fill: FillMode::Both,
    };
    Track {
        property,
        origin: TrackOrigin::Edit,
        timing,
        keyframes: own.into_iter().chain(keys.iter().map(keyframe)).collect(),
    }
}
