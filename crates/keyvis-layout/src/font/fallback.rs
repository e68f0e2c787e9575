//! Which families stand in when those of a style are missing, or lack a character.

use icu_properties::props::{DefaultIgnorableCodePoint, EmojiPresentation, Script};
use icu_properties::{CodePointMapData, CodePointSetData, PropertyNamesLong};
use keyvis_style::FontFamily;

pub(crate) const DEFAULT_FAMILY: &str = "Inter";
const DEFAULT_CJK_FAMILY: &str = "Noto Sans CJK SC";
pub(crate) const EMOJI_FAMILY: &str = "Noto Color Emoji";

/// The family that an entry of `font-family` means, if any.
pub(crate) fn family_name(family: &FontFamily) -> Option<&str> {
    match family {
        FontFamily::Named(name) => Some(name),
        FontFamily::SansSerif => Some(DEFAULT_FAMILY),
        FontFamily::Serif => Some("Playfair Display"),
        FontFamily::Monospace => Some("JetBrains Mono"),
        FontFamily::Cursive | FontFamily::Fantasy => None,
    }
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

/// The Noto CJK family whose letterforms suit a language, if it is written in those scripts.
pub(crate) fn cjk_family(language: &str) -> Option<&'static str> {
    let language = language.to_ascii_lowercase();
    Some(match language.split('-').collect::<Vec<_>>()[..] {
        ["ja", ..] => "Noto Sans CJK JP",
        ["ko", ..] => "Noto Sans CJK KR",
        ["zh", .., "hk" | "mo"] => "Noto Sans CJK HK",
        ["zh", "tw" | "hant", ..] => "Noto Sans CJK TC",
        ["zh", ..] => DEFAULT_CJK_FAMILY,
        _ => return None,
    })
}

/// The families to try for a character, in order, before searching all that are installed.
pub(crate) fn families_for(character: char, cjk_family: Option<&str>) -> Vec<String> {
    let script = CodePointMapData::<Script>::new().get(character);
    let own =
        PropertyNamesLong::<Script>::new().get(script).map(|name| format!("Noto Sans {}", name.replace('_', " ")));
    let first = cjk_family.into_iter().chain([DEFAULT_FAMILY]).map(String::from);
    let general = [DEFAULT_CJK_FAMILY, "JetBrains Mono", "Anton", "Noto Sans Mono", "Noto Sans", "Noto Sans Symbols2"];
    let last = ["Noto Sans Math", "Noto Sans Symbols", EMOJI_FAMILY];
    first.chain(own).chain(general.into_iter().chain(last).map(String::from)).collect()
}
