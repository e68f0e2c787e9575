//! Whether the words are finished: no filler, no emoji for icons, and no figures from nowhere.

use icu_properties::CodePointSetData;
use icu_properties::props::{EmojiPresentation, ExtendedPictographic};
use keyvis_scene::ElementIndex;
use serde::Deserialize;

use super::{Check, Fault, Faults, Subject, quoted};
use crate::check::stage;

/// Lower-case words with a space on each side, so that `contains` finds whole words and phrases.
pub fn spaced(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |all, word| all + &word.to_lowercase() + " ")
}

/// The first of `phrases` that `text` holds.
pub fn find_phrase<'a>(text: &str, phrases: &'a [String]) -> Option<&'a String> {
    let text = spaced(text);
    phrases.iter().find(|phrase| phrase.contains(char::is_alphanumeric) && text.contains(&spaced(phrase)))
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placeholders {
    /// Filler wherever it stands.
    phrases: Vec<String>,
    /// Filler if it is all that an element says. That is certain only in `label_roles`: a column can be headed "Todo".
    labels: Vec<String>,
    label_roles: Vec<String>,
    /// What makes `[square brackets]` a slot to fill.
    slot_words: Vec<String>,
}

impl Check for Placeholders {
    fn faults(&self, subject: &Subject) -> Faults {
        let labels: Vec<_> = self.labels.iter().map(|label| spaced(label)).collect();
        let fault = |(element, text): (ElementIndex, &str)| {
            let is_code =
                subject.lineage(element).any(|index| matches!(&*subject.scene.elements[index].tag, "code" | "pre"));
            let is_certain = find_phrase(text, &self.phrases).is_some();
            let is_likely = labels.contains(&spaced(text)) || (!is_code && self.has_slot(text));
            let hint = "write the real words, particular to this product and audience";
            let fault = Fault::new(element, format!("{} is placeholder text", quoted(text)), hint);
            (is_certain || is_likely)
                .then(|| fault.mild_if(!is_certain && !subject.has_role(element, &self.label_roles)))
        };
        Ok(subject.passages().filter_map(fault).collect())
    }
}

impl Placeholders {
    fn has_slot(&self, text: &str) -> bool {
        let between =
            |open, close| text.split(open).skip(1).filter_map(move |rest: &str| Some(rest.split_once(close)?.0));
        text.starts_with("TODO:")
            || between("{{", "}}").next().is_some()
            || between("[", "]").any(|slot| find_phrase(slot, &self.slot_words).is_some())
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EmojiIcons {
    /// An emoji in front of no more words than this is their icon. In a sentence it is part of the sentence.
    max_label_words: usize,
}

impl Check for EmojiIcons {
    fn faults(&self, subject: &Subject) -> Faults {
        let is_generated = |index: &ElementIndex| subject.scene.elements[*index].tag.starts_with("::");
        let generated =
            subject.shown().filter_map(|leaf| Some((leaf.element.filter(is_generated)?, stage::words(leaf.text()?))));
        let passages = subject.passages().map(|(element, text)| (element, text.to_owned())).chain(generated);
        let is_icon =
            |text: &str| starts_with_emoji(text) && spaced(text).split_whitespace().count() <= self.max_label_words;
        let hint = "use an inline SVG or data-kv-icon, which take the palette and look the same everywhere";
        let fault = |(element, text): (_, String)| {
            Fault::new(element, format!("{} uses an emoji as an icon", quoted(&text)), hint)
        };
        Ok(passages.filter(|(_, text)| is_icon(text)).map(fault).collect())
    }
}

/// Signs such as ©, ★ and ✓ are type, unless a variation selector asks for their emoji form.
fn starts_with_emoji(text: &str) -> bool {
    let mut characters = text.chars();
    characters.next().is_some_and(|first| {
        let is_pictograph = CodePointSetData::new::<ExtendedPictographic>().contains(first);
        match characters.next() {
            Some('\u{fe0e}') => false,
            Some('\u{fe0f}') => is_pictograph,
            _ => CodePointSetData::new::<EmojiPresentation>().contains(first),
        }
    })
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InventedMetrics {
    /// Under a brief with a goal, every figure in these roles must come from it.
    roles: Vec<String>,
    /// Words that make a figure beside them a boast.
    claims: Vec<String>,
}

impl Check for InventedMetrics {
    fn faults(&self, subject: &Subject) -> Faults {
        let brief = &subject.brief;
        let sources = [&brief.goal].into_iter().chain(&brief.audience).chain(&brief.constraints);
        let given: Vec<_> = sources.flat_map(|text| text.split_whitespace()).filter_map(digits).collect();
        let fault = |(element, text): (ElementIndex, &str)| {
            let words: Vec<_> = text.split_whitespace().collect();
            let is_metric = subject.has_role(element, &self.roles);
            let is_invented = |&at: &usize| {
                let near = || words[at.saturating_sub(2)..words.len().min(at + 3)].join(" ");
                let is_claimed = || is_round_claim(words[at]) && find_phrase(&near(), &self.claims).is_some();
                let needs_source = is_metric && (!brief.goal.is_empty() || words[at].ends_with(['x', '×', '+']));
                digits(words[at]).is_some_and(|figure| !given.contains(&figure) && (needs_source || is_claimed()))
            };
            let figure = words[(0..words.len()).find(is_invented)?];
            let message = format!("the brief does not give the figure {figure} in {}", quoted(text));
            Some(Fault::new(
                element,
                message,
                "put it in the brief's constraints if it is real, and otherwise leave it out",
            ))
        };
        Ok(subject.passages().filter_map(fault).collect())
    }
}

/// The digits of a word, which are the same however it groups its thousands.
fn digits(word: &str) -> Option<String> {
    Some(word.chars().filter(char::is_ascii_digit).collect::<String>()).filter(|digits| !digits.is_empty())
}

/// Such as 10x, 99.9%, 5k, 2M+ or 10,000.
fn is_round_claim(word: &str) -> bool {
    let word = word.trim_end_matches(['.', ',', '!']);
    word.ends_with(['x', 'X', '×', '%', '+', 'k', 'K', 'M']) || word.ends_with("000")
}
