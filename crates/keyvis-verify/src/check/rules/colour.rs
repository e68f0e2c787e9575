//! Whether the colours were chosen: from the palette, and not by habit.

use std::collections::BTreeMap;

use keyvis_scene::{Edit, ElementIndex, Palette, Rgba, Tone};
use serde::Deserialize;

use super::{Check, Fault, Faults, Subject};

/// Fainter paints are glows and tints, whose own hue hardly shows.
const LEAST_ALPHA: u8 = 100;

/// Each colour that an element paints plainly on the canvas, made opaque.
pub fn painted(subject: &Subject) -> Vec<(Option<ElementIndex>, Rgba)> {
    let mut painted = Vec::new();
    for leaf in subject.shown() {
        let plain = leaf.colours().concat().into_iter().filter(|colour| colour.a >= LEAST_ALPHA);
        painted.extend(plain.map(|colour| (leaf.element, colour.with_alpha(255))));
    }
    painted.dedup();
    painted
}

/// In Oklab, where about 0.02 can just be seen.
pub fn distance(a: Rgba, b: Rgba) -> f32 {
    a.to_oklab().iter().zip(b.to_oklab()).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
}

/// Oklch chroma, and hue in degrees.
fn chroma_and_hue(colour: Rgba) -> (f32, f32) {
    let [_, a, b] = colour.to_oklab();
    (libm::hypotf(a, b), libm::atan2f(b, a).to_degrees().rem_euclid(360.0))
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StockIndigo {
    colours: Vec<Rgba>,
    max_distance: f32,
}

impl Check for StockIndigo {
    fn faults(&self, subject: &Subject) -> Faults {
        let is_stock = |colour: Rgba| self.colours.iter().any(|&stock| distance(stock, colour) <= self.max_distance);
        let palette = subject.brief.palette.tones();
        if palette.values().any(|&chosen| is_stock(chosen)) {
            return Ok(Vec::new());
        }
        let fault = |(element, colour): (_, Rgba)| {
            let message = format!("{colour} is the stock indigo of generated pages");
            let fault =
                Fault::new(element, message, "choose an accent from the subject, or state this one in the brief");
            fault.fixed_by(retone(subject, colour, &palette))
        };
        Ok(painted(subject).into_iter().filter(|(_, colour)| is_stock(*colour)).map(fault).collect())
    }
}

/// If `colour` is one of the design's tones, the edit that gives that tone the brief's colour.
fn retone(subject: &Subject, colour: Rgba, wanted: &Palette) -> Option<Edit> {
    let (tone, _) = subject.scene.palette.iter().find(|(_, own)| own.with_alpha(255) == colour)?;
    Some(Edit::SetPalette { palette: Palette::from([(*tone, *wanted.get(tone)?)]) })
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PurpleBlue {
    blue_hues: [f32; 2],
    purple_hues: [f32; 2],
    min_chroma: f32,
}

impl Check for PurpleBlue {
    fn faults(&self, subject: &Subject) -> Faults {
        let hint = "use one colour, or shades of a colour from the palette";
        let chosen = Vec::from_iter(subject.brief.palette.tones().into_values());
        if self.ends(&chosen).is_some() {
            return Ok(Vec::new());
        }
        let faults = subject.shown().filter_map(|leaf| {
            let (blue, purple) = leaf.colours().iter().find_map(|stops| self.ends(stops))?;
            Some(Fault::new(leaf.element, format!("a gradient runs between blue {blue} and purple {purple}"), hint))
        });
        Ok(faults.collect())
    }
}

impl PurpleBlue {
    /// A blue and a purple among `colours`.
    fn ends(&self, colours: &[Rgba]) -> Option<(Rgba, Rgba)> {
        let find = |[from, to]: [f32; 2]| {
            colours.iter().copied().filter(|colour| colour.a >= LEAST_ALPHA).find(|&colour| {
                let (chroma, hue) = chroma_and_hue(colour);
                chroma >= self.min_chroma && (from..=to).contains(&hue)
            })
        };
        find(self.blue_hues).zip(find(self.purple_hues))
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FromPalette {
    max_distance: f32,
    /// Tints and shades keep their hue to within this.
    max_hue_degrees: f32,
    /// Anything greyer belongs to every palette.
    neutral_chroma: f32,
    exempt_roles: Vec<String>,
}

impl Check for FromPalette {
    fn faults(&self, subject: &Subject) -> Faults {
        let asked = subject.brief.palette.tones();
        if asked.is_empty() {
            return Ok(Vec::new());
        }
        let mut palette = subject.scene.palette.clone();
        palette.extend(&asked);
        let is_complete = subject.stated.palette.tones().len() == Tone::ALL.len();
        let listed = Vec::from_iter(palette.iter().map(|(tone, colour)| format!("{tone} {colour}"))).join(", ");
        let hint = format!("use var(--kv-accent) and its kin, or a shade of one: {listed}");
        let mut verdicts = BTreeMap::new();
        let mut strays = painted(subject);
        strays.retain(|&(element, colour)| {
            !*verdicts.entry(colour).or_insert_with(|| self.belongs(colour, &palette))
                && !element.is_some_and(|index| subject.has_role(index, &self.exempt_roles))
        });
        // A stance, or a palette with gaps, settles the colours of the tones and leaves room for a chart or a badge.
        let faults = strays.into_iter().map(|(element, colour)| {
            let fix = retone(subject, colour, &asked);
            let fault = Fault::new(element, format!("{colour} is not from the palette"), &hint);
            fault.mild_if(!is_complete && fix.is_none()).fixed_by(fix)
        });
        Ok(faults.collect())
    }
}

impl FromPalette {
    fn belongs(&self, colour: Rgba, palette: &Palette) -> bool {
        let (chroma, hue) = chroma_and_hue(colour);
        let is_shade_of = |&tone: &Rgba| {
            let (tone_chroma, tone_hue) = chroma_and_hue(tone);
            let turn = ((hue - tone_hue + 540.0) % 360.0 - 180.0).abs();
            // A bluish grey does not make every blue a shade of the palette.
            let is_as_vivid = chroma <= tone_chroma * 1.5 + self.neutral_chroma;
            distance(colour, tone) <= self.max_distance || (turn <= self.max_hue_degrees && is_as_vivid)
        };
        chroma <= self.neutral_chroma || palette.values().any(is_shade_of)
    }
}
