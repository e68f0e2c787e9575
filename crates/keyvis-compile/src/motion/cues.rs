//! Reads `data-kv-anim`, `data-kv-delay` and `data-kv-duration`.

use keyvis_scene::{Diagnostic, Diagnostics, Rect};
use keyvis_style::NodeId;

use super::{Preset, PresetKind, moves};
use crate::page::Page;

/// One preset on one element.
#[derive(Debug, Clone)]
pub(crate) struct Cue {
    pub node: NodeId,
    pub preset: &'static Preset,
    pub delay: Option<f32>,
    pub duration: Option<f32>,
    /// How many words or letters it reveals.
    pub pieces: usize,
}

/// Milliseconds, from `200`, `200ms` or `0.2s`.
pub(crate) fn parse_time(text: &str) -> Option<f32> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = match (text.strip_suffix("ms"), text.strip_suffix('s')) {
        (Some(number), _) => (number, 1.0),
        (None, Some(number)) => (number, 1000.0),
        (None, None) => (text.as_str(), 1.0),
    };
    number.trim().parse::<f64>().ok().map(|number| (number * unit) as f32).filter(|time| time.is_finite())
}

fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

pub(crate) fn read_cues(page: &Page, node: NodeId, diagnostics: &mut Diagnostics) -> Vec<Cue> {
    let styled = &page.tree[node];
    let Some(names) = styled.attribute("data-kv-anim").filter(|_| !styled.style.is_folded()) else { return Vec::new() };
    let mut report = |problem: Diagnostic| diagnostics.push(problem.at(page.tree.span(node)));
    let [delays, durations] = ["data-kv-delay", "data-kv-duration"].map(|marker| {
        let text = page.tree[node].attribute(marker).unwrap_or_default();
        let times = parse_time(text).map(|time| vec![time]).or_else(|| list(text).map(parse_time).collect());
        times.filter(|times| marker == "data-kv-delay" || times.iter().all(|time| *time >= 0.0)).unwrap_or_else(|| {
            let message = format!("{marker}=\"{text}\" is not a time");
            report(Diagnostic::warning("invalid_time", message, "write milliseconds, like 200, 200ms or 0.2s"));
            Vec::new()
        })
    });
    let named = list(names).enumerate().filter(|(_, name)| !name.eq_ignore_ascii_case("none"));
    let presets: Vec<_> =
        named.filter_map(|(place, name)| Some((place, Preset::find(name).map_err(&mut report).ok()?))).collect();
    let enters = presets.iter().any(|(_, preset)| preset.kind == PresetKind::Entrance);
    let cue = |(place, preset): (usize, &'static Preset)| {
        // One time is for all presets, except that an exit would then undo the entrance as it plays.
        let shared = !(enters && preset.kind == PresetKind::Exit);
        let pick = |times: &[f32]| if let [only] = times { shared.then_some(*only) } else { times.get(place).copied() };
        if page.is_inline(node) && preset.changes(Rect::default(), 1.0).all(|(property, _)| moves(&property)) {
            let message = format!("`{}` cannot move inline text", preset.name);
            report(Diagnostic::warning("inline_motion", message, "give the element `display: inline-block`"));
        }
        Cue { node, preset, delay: pick(&delays), duration: pick(&durations), pieces: 0 }
    };
    presets.into_iter().map(cue).collect()
}
