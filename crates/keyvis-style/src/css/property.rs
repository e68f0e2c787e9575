//! Finds a property by any of its names.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::shorthand::{SHORTHANDS, Split, expand};
use super::token::Token;
use crate::longhand::{LonghandId, id_of};
use crate::parse::{Input, Surroundings};
use crate::properties::LONGHANDS;
use crate::{Direction, List, WritingMode};

const SIDES: [&str; 4] = ["top", "right", "bottom", "left"];

/// Older names, besides those that only add `-webkit-`.
pub(crate) const ALIASES: &[(&str, &str)] = &[
    ("word-wrap", "overflow-wrap"),
    ("grid-gap", "gap"),
    ("grid-row-gap", "row-gap"),
    ("grid-column-gap", "column-gap"),
    ("font-width", "font-stretch"),
    ("page-break-inside", "break-inside"),
    ("-webkit-column-break-inside", "break-inside"),
    ("-webkit-box-align", "align-items"),
    ("-webkit-box-pack", "justify-content"),
    ("-webkit-box-flex", "flex-grow"),
];

/// The parts of logical names, and what they mean in horizontal, left-to-right text.
const LOGICAL_PARTS: &[(&str, &str)] = &[
    ("inline-start", "left"),
    ("inline-end", "right"),
    ("block-start", "top"),
    ("block-end", "bottom"),
    ("inline-size", "width"),
    ("block-size", "height"),
    ("start-start", "top-left"),
    ("start-end", "top-right"),
    ("end-start", "bottom-left"),
    ("end-end", "bottom-right"),
];

/// A longhand or a shorthand.
pub(crate) struct Property {
    pub longhands: Vec<LonghandId>,
    split: Option<Split>,
}

static PROPERTIES: LazyLock<FxHashMap<&str, Property>> = LazyLock::new(|| {
    let longhands = LONGHANDS.iter().enumerate();
    let mut all: FxHashMap<_, _> =
        longhands.map(|(id, longhand)| (longhand.name, Property { longhands: vec![id], split: None })).collect();
    for &(name, parts, split) in SHORTHANDS {
        let spread = |part: &'static str| {
            SIDES[..if part.contains('*') { 4 } else { 1 }].iter().map(|side| part.replace('*', side))
        };
        let longhands = parts.split_whitespace().flat_map(spread).map(|part| all[part.as_str()].longhands[0]).collect();
        all.insert(name, Property { longhands, split: Some(split) });
    }
    let resettable =
        (0..LONGHANDS.len()).filter(|&id| id != const { id_of("direction") } && id != const { id_of("unicode-bidi") });
    all.insert("all", Property { longhands: resettable.collect(), split: Some(|_, _| None) });
    all
});

impl Property {
    /// Also tells whether the name is a logical one, whose longhands are to be turned by [`Flow::physical`].
    pub fn named(name: &str) -> Option<(&'static Self, bool)> {
        let is_logical = name.contains("inline") || name.contains("block");
        if let Some(property) = PROPERTIES.get(name) {
            return Some((property, is_logical));
        }
        if let Some((logical, physical)) = LOGICAL_PARTS.iter().find(|(logical, _)| name.contains(logical)) {
            return Some((PROPERTIES.get(name.replace(logical, physical).trim_start_matches("inset-"))?, true));
        }
        let alias = ALIASES.iter().find(|(old, _)| *old == name).map(|(_, new)| *new);
        Some((PROPERTIES.get(alias.or(name.strip_prefix("-webkit-"))?)?, is_logical))
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        LONGHANDS.iter().map(|longhand| longhand.name).chain(SHORTHANDS.iter().map(|shorthand| shorthand.0))
    }

    /// The value for each longhand. `None` if the value is not valid.
    pub fn split(&self, tokens: &List<Token>) -> Option<Vec<List<Token>>> {
        let surroundings = Surroundings::default();
        let input = Input::detached(tokens, &surroundings);
        match self.split {
            _ if WideKeyword::of(tokens).is_some() => Some(vec![tokens.clone(); self.longhands.len()]),
            Some(split) => expand(split, input, &self.longhands),
            None => input.whole(LONGHANDS[self.longhands[0]].skip).map(|()| vec![tokens.clone()]),
        }
    }
}

/// A value that every property accepts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WideKeyword {
    Initial,
    Inherit,
    Unset,
    Revert,
    RevertLayer,
}

impl WideKeyword {
    pub fn of(tokens: &[Token]) -> Option<Self> {
        let words = [
            ("initial", Self::Initial),
            ("inherit", Self::Inherit),
            ("unset", Self::Unset),
            ("revert", Self::Revert),
            ("revert-layer", Self::RevertLayer),
        ];
        let [token @ Token::Ident(_)] = tokens else { return None };
        words.into_iter().find(|(word, _)| token.is_word(word)).map(|(_, keyword)| keyword)
    }
}

/// The directions of an element's text.
#[derive(Clone, Copy)]
pub(crate) struct Flow(pub WritingMode, pub Direction);

impl Flow {
    /// The longhand that plays the part which `id` plays in horizontal, left-to-right text.
    pub fn physical(self, id: LonghandId) -> LonghandId {
        let [top, right, bottom, left] = match self {
            Self(WritingMode::HorizontalTb, Direction::Ltr) => return id,
            Self(WritingMode::HorizontalTb, Direction::Rtl) => ["top", "left", "bottom", "right"],
            Self(WritingMode::VerticalRl, Direction::Ltr) => ["right", "bottom", "left", "top"],
            Self(WritingMode::VerticalRl, Direction::Rtl) => ["right", "top", "left", "bottom"],
            Self(WritingMode::VerticalLr, Direction::Ltr) => ["left", "bottom", "right", "top"],
            Self(WritingMode::VerticalLr, Direction::Rtl) => ["left", "top", "right", "bottom"],
        };
        let name = LONGHANDS[id].name;
        let turns_size = self.0 != WritingMode::HorizontalTb && !name.starts_with("border");
        let turn = |word| match word {
            "top" => top,
            "right" => right,
            "bottom" => bottom,
            "left" => left,
            "width" if turns_size => "height",
            "height" if turns_size => "width",
            _ => word,
        };
        let mut words: Vec<&str> = name.split('-').map(turn).collect();
        if let [_, "left" | "right", _, "radius"] = words[..] {
            words.swap(1, 2);
        }
        PROPERTIES.get(words.join("-").as_str()).map_or(id, |property| property.longhands[0])
    }
}

/// Properties that change nothing in a picture of the page, and those that Chromium itself ignores.
/// A name that ends in `-` stands for all that start with it.
pub(crate) const HARMLESS: &str = "cursor pointer-events user-select user-drag touch-action touch-callout resize transition transition- \
    scroll- scrollbar- overscroll- overflow-anchor overflow-scrolling overflow-style caret-color caret- tap-highlight-color font-smoothing font-smooth \
    text-rendering text-size-adjust text-justify print-color-adjust color-adjust forced-color-adjust page page-break-before page-break-after \
    contain-intrinsic- hanging-punctuation interpolate-size view-transition- speak app-region font-display \
    image-orientation enable-background color-rendering color-interpolation box-direction -moz- -ms- -o- -khtml- mso- \
    -webkit-backdrop-filter";

pub(crate) fn is_harmless(name: &str) -> bool {
    let listed = |name: &str| {
        HARMLESS
            .split_whitespace()
            .any(|entry| if entry.ends_with('-') { name.starts_with(entry) } else { name == entry })
    };
    listed(name) || name.strip_prefix("-webkit-").is_some_and(listed)
}

/// Custom properties keep their case.
pub(crate) fn canonical_name(name: &str) -> Cow<'_, str> {
    let is_canonical = name.starts_with("--") || !name.bytes().any(|byte| byte.is_ascii_uppercase());
    if is_canonical { name.into() } else { name.to_ascii_lowercase().into() }
}
