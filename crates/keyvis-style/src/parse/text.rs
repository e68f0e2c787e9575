//! Values of the font, text and generated-content properties.

use super::number::{amount, angle, distance, extent, factor, font_relative, integer, length, number};
use super::{Input, Parser, commas, keyword, name, spaces, string, url};
use crate::css::token::Token;
use crate::limits::MAX_LENGTH;
use crate::values::*;

/// The default font size.
pub(crate) const MEDIUM: f32 = 16.0;

pub(crate) const ABSOLUTE_SIZES: &[(&str, f32)] = &[
    ("xx-small", 9.0),
    ("x-small", 10.0),
    ("small", 13.0),
    ("medium", MEDIUM),
    ("large", 18.0),
    ("x-large", 24.0),
    ("xx-large", 32.0),
    ("xxx-large", 48.0),
];

pub(crate) fn font_family(input: &mut Input) -> Option<FontFamily> {
    if let Some(quoted) = input.attempt(string) {
        return Some(FontFamily::Named(quoted));
    }
    let words = spaces(name)(input)?.join(" ");
    Some(match words.to_ascii_lowercase().as_str() {
        "sans-serif" => FontFamily::SansSerif,
        "serif" => FontFamily::Serif,
        "monospace" => FontFamily::Monospace,
        "cursive" => FontFamily::Cursive,
        "fantasy" => FontFamily::Fantasy,
        "inherit" | "initial" | "unset" | "revert" | "revert-layer" => return None,
        _ => FontFamily::Named(words.into()),
    })
}

/// As in Chromium.
pub(crate) const LARGEST_FONT_SIZE: f32 = 10_000.0;

pub(crate) fn font_size(input: &mut Input) -> Option<f32> {
    let inherited = input.font_size();
    // On the root, `rem` in a font size is of the default size, which is what it has inherited.
    let word = input
        .choice(ABSOLUTE_SIZES)
        .map(|size| size * input.zoom())
        .or_else(|| input.choice(&[("larger", inherited * 1.2), ("smaller", inherited / 1.2)]));
    word.or_else(|| Some(extent(input)?.resolve(inherited))).map(|size| size.min(LARGEST_FONT_SIZE))
}

pub(crate) fn font_weight(input: &mut Input) -> Option<f32> {
    let (lighter, bolder) = match input.style.map_or(400.0, |style| style.font_weight) {
        ..350.0 => (100.0, 400.0),
        ..550.0 => (100.0, 700.0),
        ..750.0 => (400.0, 900.0),
        _ => (700.0, 900.0),
    };
    let word = input.choice(&[("normal", 400.0), ("bold", 700.0), ("bolder", bolder), ("lighter", lighter)]);
    word.or_else(|| number(input).filter(|weight| (1.0..=1000.0).contains(weight)))
}

pub(crate) fn font_style(input: &mut Input) -> Option<FontStyle> {
    let style = keyword(input)?;
    Some(if style == FontStyle::Oblique && input.attempt(angle) == Some(0.0) { FontStyle::Normal } else { style })
}

pub(crate) const STRETCHES: &[(&str, f32)] = &[
    ("ultra-condensed", 50.0),
    ("extra-condensed", 62.5),
    ("condensed", 75.0),
    ("semi-condensed", 87.5),
    ("normal", 100.0),
    ("semi-expanded", 112.5),
    ("expanded", 125.0),
    ("extra-expanded", 150.0),
    ("ultra-expanded", 200.0),
];

pub(crate) fn font_stretch(input: &mut Input) -> Option<f32> {
    input.choice(STRETCHES).or_else(|| Some(factor(input)? * 100.0))
}

pub(crate) fn font_settings(input: &mut Input) -> Option<List<FontSetting>> {
    let setting = |input: &mut Input| {
        let tag = string(input)?.as_bytes().try_into().ok()?;
        let value = input.choice(&[("on", 1.0), ("off", 0.0)]).or_else(|| input.attempt(number));
        Some(FontSetting { tag, value: value.unwrap_or(1.0) })
    };
    if input.word("normal") { Some(List::default()) } else { commas(setting)(input) }
}

/// Each word, with the OpenType features that it turns on, or with a `-`, off.
type Variants = &'static [(&'static str, &'static str)];

pub(crate) const NUMERIC: Variants = &[
    ("lining-nums", "lnum"),
    ("oldstyle-nums", "onum"),
    ("proportional-nums", "pnum"),
    ("tabular-nums", "tnum"),
    ("diagonal-fractions", "frac"),
    ("stacked-fractions", "afrc"),
    ("ordinal", "ordn"),
    ("slashed-zero", "zero"),
];
pub(crate) const LIGATURES: Variants = &[
    ("none", "-liga -clig -dlig -hlig -calt"),
    ("common-ligatures", "liga clig"),
    ("no-common-ligatures", "-liga -clig"),
    ("discretionary-ligatures", "dlig"),
    ("no-discretionary-ligatures", "-dlig"),
    ("historical-ligatures", "hlig"),
    ("no-historical-ligatures", "-hlig"),
    ("contextual", "calt"),
    ("no-contextual", "-calt"),
];
pub(crate) const EAST_ASIAN: Variants = &[
    ("jis78", "jp78"),
    ("jis83", "jp83"),
    ("jis90", "jp90"),
    ("jis04", "jp04"),
    ("simplified", "smpl"),
    ("traditional", "trad"),
    ("full-width", "fwid"),
    ("proportional-width", "pwid"),
    ("ruby", "ruby"),
];
pub(crate) const POSITIONS: Variants = &[("sub", "subs"), ("super", "sups")];

pub(crate) fn variants(table: Variants) -> impl Parser<List<FontSetting>> {
    move |input: &mut Input| {
        if input.word("normal") {
            return Some(List::default());
        }
        let chosen = spaces(|input: &mut Input| input.choice(table))(input)?;
        let setting = |feature: &str| {
            let tag = feature.trim_start_matches('-').as_bytes().try_into().ok()?;
            Some(FontSetting { tag, value: f32::from(!feature.starts_with('-')) })
        };
        chosen.iter().flat_map(|features| features.split(' ')).map(setting).collect()
    }
}

pub(crate) fn line_height(input: &mut Input) -> Option<LineHeight> {
    match input.attempt(amount) {
        Some(factor) => Some(LineHeight::Times(factor)),
        None if input.word("normal") => Some(LineHeight::Normal),
        None => Some(LineHeight::Px(extent(input)?.resolve(input.font_size()).min(MAX_LENGTH))),
    }
}

pub(crate) fn spacing(input: &mut Input) -> Option<f32> {
    if input.word("normal") { Some(0.0) } else { font_relative(input) }
}

pub(crate) fn tab_size(input: &mut Input) -> Option<TabSize> {
    input.attempt(amount).map(TabSize::Spaces).or_else(|| distance(input).map(TabSize::Px))
}

pub(crate) fn text_align(input: &mut Input) -> Option<TextAlign> {
    let inherited = input.style.map_or(TextAlign::Start, |style| style.text_align);
    // A `<th>` is centred unless an ancestor says otherwise.
    let header = if inherited == TextAlign::Start { TextAlign::Center } else { inherited };
    let words = [("match-parent", inherited), ("-webkit-match-parent", inherited), ("-internal-center", header)];
    input.choice(&words).or_else(|| keyword(input))
}

pub(crate) fn emphasis_position(input: &mut Input) -> Option<(bool, bool)> {
    let side = |input: &mut Input| input.choice(&[("right", false), ("left", true)]);
    let (early, is_under) = (side(input), input.choice(&[("over", false), ("under", true)])?);
    Some((is_under, early.or_else(|| side(input)).unwrap_or(false)))
}

/// Only a letter that sinks as many lines as it is high.
pub(crate) fn initial_letter(input: &mut Input) -> Option<f32> {
    let lines = number(input).filter(|lines| *lines >= 1.0)?;
    (input.word("drop") || input.attempt(number).is_none_or(|sink| sink == lines.floor())).then_some(lines)
}

pub(crate) fn text_edges(input: &mut Input) -> Option<(TextEdge, TextEdge)> {
    let over = keyword(input).filter(|edge| *edge != TextEdge::Alphabetic)?;
    let under = input.choice(&[("text", TextEdge::Text), ("alphabetic", TextEdge::Alphabetic)]);
    Some((over, under.unwrap_or(TextEdge::Text)))
}

pub(crate) fn vertical_align(input: &mut Input) -> Option<VerticalAlign> {
    use VerticalAlign::*;
    let words = [
        ("baseline", Baseline),
        ("sub", Sub),
        ("super", Super),
        ("text-top", TextTop),
        ("text-bottom", TextBottom),
        ("middle", Middle),
        ("top", Top),
        ("bottom", Bottom),
    ];
    input.choice(&words).or_else(|| length(input).map(Length))
}

/// Whether the stroke comes before the fill.
pub(crate) fn paint_order(input: &mut Input) -> Option<bool> {
    let words = [("normal", None), ("markers", None), ("fill", Some(false)), ("stroke", Some(true))];
    Some(spaces(|input: &mut Input| input.choice(&words))(input)?.iter().find_map(|first| *first).unwrap_or(false))
}

pub(crate) fn decoration_lines(input: &mut Input) -> Option<DecorationLines> {
    let words = [("none", ' '), ("underline", '_'), ("overline", '^'), ("line-through", '-')];
    let lines = spaces(|input: &mut Input| input.choice(&words))(input)?;
    Some(DecorationLines {
        underline: lines.contains(&'_'),
        overline: lines.contains(&'^'),
        line_through: lines.contains(&'-'),
    })
}

pub(crate) fn decoration_thickness(input: &mut Input) -> Option<Option<f32>> {
    input.choice(&[("auto", None), ("from-font", None)]).or_else(|| font_relative(input).map(Some))
}

pub(crate) fn emphasis_mark(input: &mut Input) -> Option<Name> {
    let fills = [("filled", 0), ("open", 1)];
    let (dot, sesame) = (["•", "◦"], ["﹅", "﹆"]);
    let shapes = [
        ("dot", dot),
        ("circle", ["●", "○"]),
        ("double-circle", ["◉", "◎"]),
        ("triangle", ["▲", "△"]),
        ("sesame", sesame),
    ];
    let (early, shape) = (input.choice(&fills), input.choice(&shapes));
    let is_vertical = input.style.is_some_and(|style| style.writing_mode != WritingMode::HorizontalTb);
    match (early.or_else(|| input.choice(&fills)), shape) {
        (None, None) => string(input),
        (fill, shape) => Some(shape.unwrap_or(if is_vertical { sesame } else { dot })[fill.unwrap_or(0)].into()),
    }
}

pub(crate) fn list_style_type(input: &mut Input) -> Option<ListStyleType> {
    match input.take()? {
        token if token.is_word("none") => Some(ListStyleType::None),
        Token::Ident(name) => Some(ListStyleType::Named(name.clone())),
        Token::String(text) => Some(ListStyleType::Text(text.clone())),
        _ => None,
    }
}

pub(crate) fn counter_change(default: i32) -> impl Parser<(Name, i32)> {
    move |input: &mut Input| Some((name(input)?, input.attempt(integer).unwrap_or(default)))
}

pub(crate) fn content(input: &mut Input) -> Option<List<ContentItem>> {
    let items = spaces(content_item)(input)?;
    // What follows a slash is for screen readers.
    if input.delim('/') {
        input.many(content_item);
    }
    Some(items)
}

fn content_item(input: &mut Input) -> Option<ContentItem> {
    let quotes = [
        ("open-quote", (true, true)),
        ("close-quote", (false, true)),
        ("no-open-quote", (true, false)),
        ("no-close-quote", (false, false)),
    ];
    if let Some((open, shown)) = input.choice(&quotes) {
        return Some(ContentItem::Quote { open, shown });
    }
    let Some((function, arguments)) = input.function() else {
        return input.attempt(string).map(ContentItem::Text).or_else(|| url(input).map(ContentItem::Image));
    };
    arguments.whole(|input| {
        let name = name(input)?;
        let separator = match function {
            "attr" => return Some(ContentItem::Attribute(name.to_ascii_lowercase().into())),
            "counter" => None,
            "counters" if input.delim(',') => Some(string(input)?),
            _ => return None,
        };
        let style = if input.delim(',') { list_style_type(input)? } else { ListStyleType::Named("decimal".into()) };
        Some(ContentItem::Counter { name, separator, style })
    })
}
