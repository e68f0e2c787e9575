//! A rule that a project writes itself: words, colours and fonts that must not appear.

use keyvis_scene::Rgba;
use serde::Deserialize;

use super::colour::{distance, painted};
use super::copy::find_phrase;
use super::{Check, Fault, Faults, Subject};

/// Colours nearer than this in Oklab cannot be told apart.
const SAME_COLOUR: f32 = 0.015;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ban {
    phrases: Vec<String>,
    colours: Vec<Rgba>,
    fonts: Vec<String>,
    hint: String,
}

impl Check for Ban {
    fn faults(&self, subject: &Subject) -> Faults {
        let phrases = subject
            .passages()
            .filter_map(|(element, text)| Some((Some(element), format!("\"{}\"", find_phrase(text, &self.phrases)?))));
        let is_banned = |colour: Rgba| self.colours.iter().any(|&banned| distance(banned, colour) <= SAME_COLOUR);
        let colours = painted(subject).into_iter().filter(|(_, colour)| is_banned(*colour));
        let colours = colours.map(|(element, colour)| (element, format!("the colour {colour}")));
        let fonts = subject.shown().filter_map(|leaf| {
            let mut families = leaf.text()?.runs.iter().map(|run| &subject.scene.fonts[run.font].family);
            let family = families.find(|family| self.fonts.iter().any(|banned| banned.eq_ignore_ascii_case(family)))?;
            Some((leaf.element, format!("the font {family}")))
        });
        let fault = |(element, what)| Fault::new(element, format!("this project does not use {what}"), &self.hint);
        Ok(phrases.chain(colours).chain(fonts).map(fault).collect())
    }
}
