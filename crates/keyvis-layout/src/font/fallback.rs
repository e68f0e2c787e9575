//! Which families stand in when those of a style are missing, or lack a character.

use icu_properties::props::{DefaultIgnorableCodePoint, EmojiPresentation, Script};
use icu_properties::{CodePointMapData, CodePointSetData, PropertyNamesLong};
use keyvis_style::FontFamily;

const DEFAULT_FAMILY: &str = "Inter";
pub(crate) const EMOJI_FAMILY: &str = "Noto Color Emoji";

/// The families that an entry of `font-family` may mean; the first that exists counts. As in Chromium, text marked as
/// Chinese, Japanese, Korean or Hindi has generic families of its own.
pub(crate) fn meanings(family: &FontFamily, region: Option<Region>) -> Vec<String> {
    let (regional, builtin) = match family {
        FontFamily::Named(name) if name.eq_ignore_ascii_case("system-ui") => (None, DEFAULT_FAMILY),
        FontFamily::Named(name) => (None, &**name),
        FontFamily::SansSerif => (Some("Sans"), DEFAULT_FAMILY),
        FontFamily::Serif => (Some("Serif"), "Playfair Display"),
        FontFamily::Monospace => ((region == Some("CJK JP")).then_some("Sans Mono"), "JetBrains Mono"),
        FontFamily::Cursive | FontFamily::Fantasy => return Vec::new(),
    };
    regional
        .zip(region)
        .map(|(kind, region)| format!("Noto {kind} {region}"))
        .into_iter()
        .chain([builtin.to_owned()])
        .collect()
}

/// Joiners, variation selectors and the like, which need no glyph.
pub(crate) fn is_invisible(character: char) -> bool {
    character.is_control()
        || (!character.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character))
}

/// Names that pages list only in case a machine has them; skipping one is no news.
pub(crate) fn is_system_stack(name: &str) -> bool {
    const NAMES: &str = "-apple-system,blinkmacsystemfont,segoe ui,segoe ui emoji,segoe ui symbol,apple color emoji,\
        noto color emoji,noto sans,roboto,oxygen,oxygen-sans,ubuntu,cantarell,fira sans,droid sans,helvetica neue,helvetica,\
        arial,ui-sans-serif,ui-serif,ui-monospace,ui-rounded,sf pro,sf pro text,sf pro display,sf mono,sfmono-regular,menlo,\
        monaco,consolas,liberation mono,liberation sans,dejavu sans mono,courier new,courier,georgia,cambria,times new roman,\
        times,pingfang sc,hiragino sans gb,microsoft yahei,songti sc,emoji,math";
    NAMES.split(',').any(|known| known == name)
}

/// Whether a grapheme cluster asks for a colour picture (UTS 51).
pub(crate) fn is_emoji(cluster: &str) -> bool {
    let pictorial = |c| c == '\u{fe0f}' || c == '\u{20e3}' || CodePointSetData::new::<EmojiPresentation>().contains(c);
    !cluster.contains('\u{fe0e}') && cluster.chars().any(pictorial)
}

/// How the name of a Noto family ends: whose letterforms it has.
pub(crate) type Region = &'static str;

pub(crate) fn region(language: &str) -> Option<Region> {
    Some(match language.to_ascii_lowercase().split('-').collect::<Vec<_>>()[..] {
        ["ja", ..] => "CJK JP",
        ["hi" | "mr" | "ne", ..] => "Devanagari",
        ["ko", ..] => "CJK KR",
        ["zh", "tw" | "hk" | "mo" | "hant", ..] => "CJK TC",
        ["zh", ..] => "CJK SC",
        _ => return None,
    })
}

/// The families to try for a character, in order, before searching all that are installed.
pub(crate) fn families_for(character: char) -> impl Iterator<Item = String> {
    let script = CodePointMapData::<Script>::new().get(character);
    let own =
        PropertyNamesLong::<Script>::new().get(script).map(|name| format!("Noto Sans {}", name.replace('_', " ")));
    let general = ["Noto Sans CJK SC", "JetBrains Mono", "Anton", "Noto Sans Mono", "Noto Sans", "Noto Sans Symbols2"];
    let last = ["Noto Sans Math", "Noto Sans Symbols", EMOJI_FAMILY];
    [DEFAULT_FAMILY.to_owned()].into_iter().chain(own).chain(general.into_iter().chain(last).map(String::from))
}
