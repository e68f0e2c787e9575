//! Whether the words can be read: contrast, size, and what cuts or covers them.

use std::collections::BTreeMap;

use keyvis_scene::{Element, ElementIndex, Group, Moment, Motion, PlayDirection, Property, Rgba};
use serde::Deserialize;

use super::copy::spaced;
use super::{Check, Fault, Faults, Subject, Thresholds, quoted};
use crate::check::reading::{Contrast, Cover, Reading};
use crate::check::subject::{is_one_of, returns, tracks_of};

/// Type taller than this share of the canvas's shorter side is a graphic as much as words, and is often cropped,
/// overlapped or faint on purpose.
const DISPLAY_SHARE: f32 = 0.14;
/// What has lost this share does not show at all.
const WHOLLY_LOST: f32 = 0.99;
/// A page this many times the canvas's height is one that is scrolled.
const SCROLLED_LENGTH: f32 = 1.25;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextContrast {
    normal: Thresholds,
    large: Thresholds,
    large_px: f32,
    large_bold_px: f32,
    key_roles: Vec<String>,
    /// Other text, such as a feature that a plan lacks, is often faint on purpose.
    severe_elsewhere: f32,
    /// So, even more, are line numbers and other generated text, and controls, which may be disabled.
    severe_incidental: f32,
}

impl TextContrast {
    fn severe(&self, subject: &Subject, element: ElementIndex, needed: Thresholds) -> f32 {
        let tag = subject.scene.elements[element].tag.as_str();
        let (is_key, is_control) =
            (subject.has_role(element, &self.key_roles), matches!(tag, "button" | "input" | "select" | "textarea"));
        if tag.starts_with("::") || (is_control && !is_key) {
            self.severe_incidental
        } else if is_key {
            needed.severe
        } else {
            needed.severe.min(self.severe_elsewhere)
        }
    }
}

impl Check for TextContrast {
    fn faults(&self, subject: &Subject) -> Faults {
        Ok(over_time(subject, 1, |reading| {
            let is_large = reading.size >= if reading.bold { self.large_bold_px } else { self.large_px };
            let needed = if is_large { self.large } else { self.normal };
            let Contrast { ratio, ink, ground } = reading.contrast.filter(|found| found.ratio < needed.mild)?;
            let (words, shown) = (quoted(&reading.words), (ratio * 10.0).floor() / 10.0);
            let message =
                format!("{words} has a contrast of {shown:.1}:1, {ink} on {ground}, and needs {}:1", needed.mild);
            let cure = readable_on(ground, ink, needed.mild);
            let is_svg = subject.lineage(reading.element).any(|index| subject.scene.elements[index].tag == "svg");
            let css = format!("{}: {cure}", if is_svg { "fill" } else { "color" });
            let severe = self.severe(subject, reading.element, needed);
            let is_watermark = is_display(subject, reading) && !subject.has_role(reading.element, &["headline"]);
            let fault = Fault::new(reading.element, message, format!("draw it in {cure}, or change what is behind it"));
            let fix = subject.set_style(reading.element, css).filter(|_| reading.plain);
            Some(fault.mild_if(ratio >= severe || reading.softened || is_watermark).fixed_by(fix))
        }))
    }
}

/// The colour nearest to `ink` in lightness that has a little more than `ratio` against `ground`.
fn readable_on(ground: Rgba, ink: Rgba, ratio: f32) -> Rgba {
    const STEPS: u8 = 50;
    const MARGIN: f32 = 1.08;
    let towards = |step: u8| [Rgba::BLACK, Rgba::WHITE].map(|end| ink.mix(end, f32::from(step) / f32::from(STEPS)));
    let [black, white] = towards(STEPS);
    let strongest = if black.contrast(ground) > white.contrast(ground) { black } else { white };
    (0..=STEPS).flat_map(towards).find(|colour| colour.contrast(ground) >= ratio * MARGIN).unwrap_or(strongest)
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NotCovered {
    by_shapes: Thresholds,
    by_text: Thresholds,
}

impl Check for NotCovered {
    fn faults(&self, subject: &Subject) -> Faults {
        Ok(over_time(subject, 2, |reading| {
            let covers = [(reading.under_shapes, self.by_shapes), (reading.under_text, self.by_text)];
            let (Cover { share, by, .. }, limit) =
                covers.into_iter().find(|(cover, limit)| cover.share >= limit.mild)?;
            let lid = by.map_or("something", |index| subject.name(index));
            let message = format!("{lid} covers {} of {}", percent(share), quoted(&reading.words));
            let fault = Fault::new(reading.element, message, "move them apart, or put the words in front");
            Some(fault.mild_if(share < limit.severe || may_be_cropped(subject, reading, share)))
        }))
    }
}

/// The faults that `judge` finds in the settled scene, and those that come back at `lasting` other moments.
fn over_time(subject: &Subject, lasting: usize, judge: impl Fn(&Reading) -> Option<Fault>) -> Vec<Fault> {
    let worst_by_element = |readings: &[Reading]| {
        let mut worst = BTreeMap::<ElementIndex, Option<Fault>>::new();
        for reading in readings {
            let (slot, fault) = (worst.entry(reading.element).or_default(), judge(reading));
            *slot = slot
                .take()
                .into_iter()
                .chain(fault.map(|fault| fault.over(reading.area)))
                .min_by_key(|fault| fault.mild);
        }
        worst
    };
    let settled = worst_by_element(&subject.settled);
    let mut histories: BTreeMap<_, Vec<Option<Fault>>> = settled.keys().map(|&element| (element, Vec::new())).collect();
    for (time, readings) in &subject.later {
        for (element, fault) in worst_by_element(readings) {
            histories.entry(element).or_default().push(fault.map(|fault| Fault {
                time: Some(*time),
                fix: None,
                ..fault
            }));
        }
    }
    let verdict = |(element, history): (ElementIndex, Vec<Option<Fault>>)| {
        if let Some(Some(fault)) = settled.get(&element) {
            // Loops that take turns all show at once in a still, and never in the video.
            return Some(fault.clone().mild_if(!history.is_empty() && history.iter().all(Option::is_none)));
        }
        // Words are not at fault for being hidden until they are revealed.
        let revealed = history.iter().position(Option::is_none).or((!settled.contains_key(&element)).then_some(0))?;
        let faults: Vec<_> = history[revealed..].iter().flatten().collect();
        let is_mostly_severe = faults.iter().filter(|fault| !fault.mild).count() > (history.len() / 2).max(1);
        let worst = faults.iter().min_by_key(|fault| fault.mild).filter(|_| faults.len() >= lasting)?;
        Some((*worst).clone().mild_if(!is_mostly_severe))
    };
    histories.into_iter().filter_map(verdict).collect()
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NotClipped {
    lost: Thresholds,
}

impl Check for NotClipped {
    fn faults(&self, subject: &Subject) -> Faults {
        const HINT: &str = "shorten the words, make them smaller, or give their box more room";
        let fault = |reading: &Reading| {
            let (element, words) = (&subject.scene.elements[reading.element], quoted(&reading.words));
            if reading.clipped < self.lost.mild {
                let is_shortened =
                    reading.words.ends_with('…') && element.text.as_ref().is_some_and(|text| !text.contains('…'));
                return is_shortened
                    .then(|| Fault::new(reading.element, format!("{words} is cut short"), HINT).mild_if(true));
            }
            // Unmarked words that do not show at all are usually another slide.
            let is_stowed = reading.clipped > WHOLLY_LOST && !element.named;
            let message = format!("{} of {words} is cut off", percent(reading.clipped));
            let mild =
                reading.clipped < self.lost.severe || is_stowed || may_be_cropped(subject, reading, reading.clipped);
            (!is_for_screen_readers(subject, reading.element))
                .then(|| Fault::new(reading.element, message, HINT).mild_if(mild))
        };
        let readings = subject.settled.iter().filter(|reading| !scrolls(subject, reading.element));
        Ok(readings.filter_map(|reading| Some(fault(reading)?.over(reading.area))).collect())
    }
}

/// Such text is kept in a box of a pixel or so.
fn is_for_screen_readers(subject: &Subject, element: ElementIndex) -> bool {
    let mut boxes = subject.lineage(element).map(|index| subject.scene.elements[index].bounds);
    boxes.any(|bounds| !bounds.is_empty() && bounds.width.max(bounds.height) <= 2.0)
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InsideCanvas {
    lost: Thresholds,
    /// Whose boxes must be inside too.
    roles: Vec<String>,
}

impl Check for InsideCanvas {
    fn faults(&self, subject: &Subject) -> Faults {
        let (scene, canvas) = (subject.scene, subject.scene.size.rect());
        let is_document = |element: &&Element| matches!(element.tag.as_str(), "html" | "body");
        let page_end = scene.elements.iter().filter(is_document).map(|page| page.bounds.bottom()).fold(0.0, f32::max);
        // Unmarked words beyond the canvas are usually another slide.
        let is_further_on = |fault: &Fault| {
            let area = fault.area.unwrap_or_default();
            let is_named = fault.element.is_some_and(|at| scene.elements[subject.spokesman(at)].named);
            (page_end > canvas.height * SCROLLED_LENGTH && area.bottom() > canvas.height)
                || (!is_named && !area.overlaps(&canvas))
        };
        let texts = subject.settled.iter().filter_map(|reading| self.of_text(subject, reading));
        let faults = texts.chain((0..scene.elements.len()).filter_map(|index| self.of_box(subject, index)));
        let is_meant_to_show = |index| !scrolls(subject, index) && !is_for_screen_readers(subject, index);
        let (further, mut faults): (Vec<_>, Vec<_>) =
            faults.filter(|fault| fault.element.is_some_and(is_meant_to_show)).partition(is_further_on);
        faults.extend(further.iter().min_by_key(|fault| fault.element).map(|first| Fault {
            message: format!("{}; parts of the page that lie beyond it: {}", first.message, further.len()),
            mild: true,
            ..first.clone()
        }));
        Ok(faults)
    }
}

impl InsideCanvas {
    const HINT: &str = "move it in or make it smaller, or make the canvas larger";

    fn of_text(&self, subject: &Subject, reading: &Reading) -> Option<Fault> {
        let lost = Some(reading.outside).filter(|&lost| lost >= self.lost.mild)?;
        let message = format!("{} of {} is outside the canvas", percent(lost), quoted(&reading.words));
        let mild = lost < self.lost.severe || may_be_cropped(subject, reading, lost);
        Some(Fault::new(reading.element, message, Self::HINT).over(reading.area).mild_if(mild))
    }

    fn of_box(&self, subject: &Subject, index: ElementIndex) -> Option<Fault> {
        let element = &subject.scene.elements[index];
        let whole = Some(element.bounds).filter(|bounds| is_one_of(element, &self.roles) && !bounds.is_empty())?;
        let inside = whole.intersect(&subject.scene.size.rect());
        let lost = 1.0 - inside.width.max(0.0) * inside.height.max(0.0) / (whole.width * whole.height);
        let message = format!("{} of its box is outside the canvas", percent(lost));
        (lost >= self.lost.severe)
            .then(|| Fault::new(index, message, Self::HINT).over(whole).mild_if(lost < WHOLLY_LOST))
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LargeEnough {
    px: Thresholds,
    /// On a canvas whose shorter side is longer than this, the sizes grow with it.
    canvas_side: f32,
}

impl Check for LargeEnough {
    fn faults(&self, subject: &Subject) -> Faults {
        let growth = (shorter_side(subject) / self.canvas_side).max(1.0);
        let needed = (self.px.mild * growth).round();
        let fault = |reading: &Reading| {
            let message = format!("{} is {:.1} px, and needs {needed} px", quoted(&reading.words), reading.size);
            let css = format!("font-size: {}px", (needed * reading.stated_size / reading.size).ceil());
            let fault = Fault::new(reading.element, message, "make it larger, or leave it out").over(reading.area);
            fault.mild_if(reading.size >= self.px.severe * growth).fixed_by(subject.set_style(reading.element, css))
        };
        let is_small =
            |reading: &&Reading| reading.size + 0.05 < needed && reading.outside + reading.clipped < WHOLLY_LOST;
        Ok(subject.settled.iter().filter(is_small).map(fault).collect())
    }
}

fn shorter_side(subject: &Subject) -> f32 {
    subject.scene.size.width.min(subject.scene.size.height) as f32
}

fn is_display(subject: &Subject, reading: &Reading) -> bool {
    reading.size >= DISPLAY_SHARE * shorter_side(subject).max(720.0)
}

/// Posters crop and overlap their largest type, which can still be read with a third gone, and run a band of repeated
/// words off the edge.
fn may_be_cropped(subject: &Subject, reading: &Reading, lost: f32) -> bool {
    let words = spaced(&reading.words);
    let words: Vec<_> = words.split_whitespace().collect();
    let is_band = reading.lines == 1 && words.len() >= 4 && words[2..].windows(2).any(|pair| pair == &words[..2]);
    is_band
        || has_rolled(subject, reading)
        || is_display(subject, reading) && (lost < 1.0 / 3.0 || !subject.has_role(reading.element, &["headline"]))
}

/// Whether it is on a strip that is longer than its window and that an animation leaves a line or more further on, as a
/// counter's reel of digits ends.
fn has_rolled(subject: &Subject, reading: &Reading) -> bool {
    let place = |motion: &Motion| Group::default().pose(Some(motion), Moment::Settled).transform.apply(motion.origin);
    let elements = &subject.scene.elements;
    subject.lineage(reading.element).any(|index| {
        let strip = &elements[index];
        let (Some(motion), Some(window)) = (&strip.motion, strip.parent) else { return false };
        let unanimated = place(&Motion { tracks: Vec::new(), ..Motion::clone(motion) });
        strip.bounds.height > elements[window].bounds.height
            && [motion.origin, unanimated].iter().all(|start| start.distance(place(motion)) > reading.size / 2.0)
    })
}

/// Whether a loop carries it past, as in a ticker, so that it is never all in view.
fn scrolls(subject: &Subject, element: ElementIndex) -> bool {
    let mut tracks = subject.lineage(element).flat_map(|index| tracks_of(&subject.scene.elements[index]));
    tracks.any(|track| {
        let runs_on =
            track.timing.iterations.is_none() && track.timing.direction == PlayDirection::Normal && !returns(track);
        runs_on && matches!(track.property, Property::Translate | Property::Transform)
    })
}

fn percent(share: f32) -> String {
    if share > 0.995 { "all".to_owned() } else { format!("{:.0}%", share * 100.0) }
}
