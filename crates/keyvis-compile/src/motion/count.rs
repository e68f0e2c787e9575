//! Numbers that count up to their value.

use keyvis_scene::{Element, Moment, Property};
use keyvis_style::Document;

use super::tracks::share;
use crate::ids;

/// The page with its numbers as they stand at `moment`. `None` if all show their full value.
pub(crate) fn count_up(document: &Document, elements: &[Element], moment: Moment) -> Option<Document> {
    let counting =
        elements.iter().filter_map(|it| Some((it.id.as_str(), share(it.motion.as_deref(), &Property::Count, moment)?)));
    let shares: rustc_hash::FxHashMap<_, _> = counting.collect();
    let mut counted = (!shares.is_empty()).then(|| document.clone())?;
    for (node, element) in document.elements() {
        let Some(&share) = ids::id(element).and_then(|id| shares.get(id)) else { continue };
        for (node, text) in document.descendants(node).filter_map(|node| Some((node, document.text(node)?))) {
            counted.set_text(node, &scale_numbers(text, share));
        }
    }
    Some(counted)
}

/// What may stand between the digits of one number.
const SEPARATORS: [char; 5] = [',', '.', '\'', '\u{a0}', '\u{202f}'];

fn scale_numbers(mut text: &str, share: f32) -> String {
    let mut scaled = String::new();
    while let Some(start) = text.find(|c: char| c.is_ascii_digit()) {
        let (before, rest) = text.split_at(start);
        let goes_on =
            |rest: &str| rest.strip_prefix(SEPARATORS).unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit());
        let end = rest.char_indices().map(|(at, _)| at).find(|&at| !goes_on(&rest[at..]));
        let number = &rest[..end.unwrap_or(rest.len())];
        scaled.push_str(before);
        scaled.push_str(&scale_number(number, share).unwrap_or_else(|| number.to_owned()));
        text = &rest[number.len()..];
    }
    scaled + text
}

/// Keeps the number's own separators and decimals, in whichever convention it is written.
fn scale_number(number: &str, share: f32) -> Option<String> {
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    let value = (digits.parse::<u64>().ok()? as f64 * f64::from(share)).round();
    let padded = format!("{value:0width$.0}", width = digits.len());
    let mut padded = padded.chars();
    let written: String =
        number.chars().filter_map(|c| if c.is_ascii_digit() { padded.next() } else { Some(c) }).collect();
    let is_decimal_mark = |&(at, mark): &(usize, &str)| {
        let groups = number.len() - at - mark.len() == 3 && (mark != "." || number.matches('.').count() > 1);
        !groups
    };
    let decimals = number.rmatch_indices(SEPARATORS).next().filter(is_decimal_mark).map_or(number.len(), |(at, _)| at);
    let units = decimals - 1;
    Some(format!(
        "{}{}",
        written[..units].trim_start_matches(|c| c == '0' || SEPARATORS.contains(&c)),
        &written[units..]
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_form_while_they_count() {
        for (text, share, shown) in [
            ("$12,480 raised.", 0.5, "$6,240 raised."),
            ("1,200", 0.5, "600"),
            ("98.6%", 0.0, "0.0%"),
            ("1.204.000,50 €", 0.5, "602.000,25 €"),
            ("3 of 10", 0.3, "1 of 3"),
            ("10\u{a0}\u{a0}20...40", 0.5, "5\u{a0}\u{a0}10...20"),
            ("no digits", 0.5, "no digits"),
        ] {
            assert_eq!(scale_numbers(text, share), shown);
        }
    }
}
