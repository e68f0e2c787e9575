//! Whether there is a design, with names to edit it by, the brief's type, and an export that looks like it.

use keyvis_render::RenderOptions;
use keyvis_scene::{Diagnostic, Element, ElementIndex, Moment, Node};
use serde::Deserialize;

use super::{Check, Fault, Faults, Subject};
use crate::check::stage::Leaf;
use crate::check::subject::is_one_of;
use crate::{ParityOptions, parity};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NotEmpty {
    /// Of 255: the least step between neighbouring pixels that is an edge.
    min_levels: u8,
}

impl Check for NotEmpty {
    fn faults(&self, subject: &Subject) -> Faults {
        let later = subject.later.iter().map(|(time, _)| Moment::At(*time));
        for moment in [Moment::Settled].into_iter().chain(later) {
            if self.shows_something(subject, moment)? {
                let message = "nothing is left on the canvas once the motion has ended, so a still is blank";
                let fault = Fault::new(None, message, "let the main elements end visible").mild_if(true);
                return Ok(Vec::from_iter((moment != Moment::Settled).then_some(fault)));
            }
        }
        let hint = "add visible content inside the canvas; scripts never run, so write out what they would make";
        Ok(vec![Fault::new(None, "the canvas shows nothing but its background", hint)])
    }
}

impl NotEmpty {
    /// A plain or gradient background has no edges.
    fn shows_something(&self, subject: &Subject, moment: Moment) -> Result<bool, Diagnostic> {
        let scene = subject.timeline.scene_at(moment);
        let scale = (640.0 / scene.size.width.max(scene.size.height) as f32).min(1.0);
        let frame = keyvis_render::render(&scene, moment, &RenderOptions { scale, transparent: false })?;
        let differ = |(a, b): (&[u8; 4], &[u8; 4])| a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) >= self.min_levels);
        let mut across = frame.pixels.chunks(frame.width as usize).flat_map(|row| row.iter().zip(&row[1..]));
        Ok(across.any(differ) || frame.pixels.iter().zip(&frame.pixels[frame.width as usize..]).any(differ))
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SemanticIds {
    /// A named holder speaks for its parts, unless it takes more of the canvas than this and so is the page.
    max_holder_share: f32,
}

impl Check for SemanticIds {
    fn faults(&self, subject: &Subject) -> Faults {
        let (elements, canvas) = (&subject.scene.elements, subject.scene.size.rect());
        let is_page = |element: &Element| {
            let share = element.bounds.width * element.bounds.height / (canvas.width * canvas.height);
            matches!(element.tag.as_str(), "html" | "body") || share > self.max_holder_share
        };
        let speaks_for_parts = |holder: &Element| holder.named && (holder.role.is_some() || !is_page(holder));
        let unnamed = |leaf: &Leaf| {
            let own = subject.spokesman(leaf.element?);
            // The parts of one drawing or one sentence need one name between them.
            let is_whole = |&index: &ElementIndex| elements[index].tag == "svg" || elements[index].text.is_some();
            let whole =
                subject.lineage(own).filter(is_whole).filter(|&index| !is_page(&elements[index])).last().unwrap_or(own);
            let is_backdrop = matches!(leaf.node, Node::Shape(_) | Node::Shadow(_)) && is_page(&elements[whole]);
            let is_named = elements[own].named || subject.lineage(own).any(|index| speaks_for_parts(&elements[index]));
            (!is_named && !is_backdrop).then_some(whole)
        };
        let fault = |index: ElementIndex| {
            let message = format!("this <{}> is visible and has no data-kv-id", elements[index].tag);
            Fault::new(index, message, "give it, or the part that holds it, a data-kv-id that says what it is")
        };
        Ok(subject.shown().filter_map(unnamed).map(fault).collect())
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DisplayFont {
    roles: Vec<String>,
}

impl Check for DisplayFont {
    fn faults(&self, subject: &Subject) -> Faults {
        let Some(wanted) = subject.brief.typography.display.as_deref().map(first_family) else { return Ok(Vec::new()) };
        let elements = &subject.scene.elements;
        let is_marked = |element: &Element| is_one_of(element, &self.roles);
        let any_marked = elements.iter().any(is_marked);
        let is_headline =
            |&index: &ElementIndex| if any_marked { is_marked(&elements[index]) } else { elements[index].tag == "h1" };
        let fault = |headline: ElementIndex| {
            let own = subject
                .leaves
                .iter()
                .filter(|leaf| leaf.element.is_some_and(|at| subject.lineage(at).any(|up| up == headline)));
            let runs = own.filter_map(Leaf::text).flat_map(|text| &text.runs);
            // Letters of other scripts come from a fallback, whatever was asked for.
            let latin = runs.filter(|run| run.text.contains(|letter: char| letter.is_ascii_alphabetic()));
            let families: Vec<_> = latin.map(|run| &subject.scene.fonts[run.font].family).collect();
            let found =
                families.first().filter(|_| !families.iter().any(|family| family.eq_ignore_ascii_case(wanted)))?;
            let message = format!("the headline is set in {found}, and the display font is {wanted}");
            let hint =
                format!("set its font-family to {wanted}; a font that is not built in needs @font-face or --font-dir");
            let fix = subject.set_style(headline, format!("font-family: {wanted:?}"));
            Some(Fault::new(headline, message, hint).fixed_by(fix))
        };
        Ok((0..elements.len()).filter(is_headline).filter_map(fault).collect())
    }
}

/// The family that a CSS list such as `"Anton", sans-serif` asks for first.
fn first_family(list: &str) -> &str {
    match list.split(',').next().unwrap_or(list).trim().trim_matches(['"', '\'']) {
        "sans-serif" | "system-ui" => "Inter",
        "serif" => "Playfair Display",
        "monospace" => "JetBrains Mono",
        family => family,
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PreviewMatches {
    /// The pictures are first compared at this many pixels a side. `keyvis parity` is the thorough form.
    max_side: f32,
}

impl Check for PreviewMatches {
    fn faults(&self, subject: &Subject) -> Faults {
        let scene = subject.scene;
        let (width, height) = (scene.size.width as f32, scene.size.height as f32);
        // A thin strip must not shrink to nothing.
        let scale = (self.max_side / width.max(height)).max(16.0 / width.min(height)).min(1.0);
        let compare = |scale| {
            parity(
                subject.timeline.clone(),
                &ParityOptions { times: Some(Vec::new()), scales: vec![scale], video: false },
            )
        };
        // Small pictures are quick, but their text is too small to agree on every time.
        let glance = compare(scale)?;
        let samples = if glance.passed || scale == 1.0 { glance } else { compare(1.0)? }.samples;
        let faults = samples.into_iter().filter(|sample| !sample.passed).map(|sample| {
            let element = scene.elements.iter().position(|element| Some(&element.id) == sample.id.as_ref());
            let hint = "`keyvis parity` shows where; simplify the effect there, or deliver a PNG";
            Fault { area: sample.area, ..Fault::new(element, "the exported SVG does not look like the preview", hint) }
        });
        Ok(faults.collect())
    }
}
