//! Values of the box model, alignment and borders.

use std::sync::Arc;

use keyvis_scene::Sides;

use super::number::{amount, distance, extent, factor, user_length};
use super::{Input, Parser, keyword, name, one_or_two, sides, spaces};
use crate::values::*;

pub(crate) fn display(input: &mut Input) -> Option<Display> {
    let first = keyword(input)?;
    let inner = if input.word("flow") { Some(Display::Block) } else { keyword(input) };
    Some(match (first, inner) {
        (single, None) => single,
        (Display::Block, Some(inner)) => inner,
        (Display::Inline, Some(Display::Block)) => Display::Inline,
        (Display::Inline, Some(Display::FlowRoot)) => Display::InlineBlock,
        (Display::Inline, Some(Display::Flex)) => Display::InlineFlex,
        (Display::Inline, Some(Display::Grid)) => Display::InlineGrid,
        (Display::Inline, Some(Display::Table)) => Display::InlineTable,
        _ => return None,
    })
}

/// `unset` is the word for [`Sizing::Auto`].
pub(crate) fn sizing(unset: &str) -> impl Parser<Sizing> {
    move |input: &mut Input| {
        let words = [
            (unset, Sizing::Auto),
            ("min-content", Sizing::MinContent),
            ("max-content", Sizing::MaxContent),
            ("fit-content", Sizing::FitContent),
            ("-webkit-fit-content", Sizing::FitContent),
            ("stretch", Sizing::Stretch),
            ("-webkit-fill-available", Sizing::Stretch),
        ];
        input.choice(&words).or_else(|| extent(input).map(Sizing::Length))
    }
}

pub(crate) fn flex_basis(input: &mut Input) -> Option<Sizing> {
    if input.word("content") { Some(Sizing::MaxContent) } else { sizing("auto")(input) }
}

pub(crate) fn aspect_ratio(input: &mut Input) -> Option<AspectRatio> {
    let auto = input.word("auto");
    let Some(width) = input.attempt(amount) else { return auto.then_some(AspectRatio { ratio: None, auto }) };
    let height = if input.delim('/') { amount(input)? } else { 1.0 };
    let ratio = Some(width / height).filter(|ratio| ratio.is_normal());
    Some(AspectRatio { ratio, auto: auto || input.word("auto") || ratio.is_none() })
}

pub(crate) const AUTO: &[Align] = &[Align::Auto];
pub(crate) const LEFT_RIGHT: &[Align] = &[Align::Left, Align::Right];
pub(crate) const SPACED: &[Align] = &[Align::SpaceBetween, Align::SpaceAround, Align::SpaceEvenly];

/// Any alignment but those that the property does not take.
pub(crate) fn align_except(refused: &'static [&'static [Align]]) -> impl Parser<Align> {
    move |input: &mut Input| {
        if input.word("last") {
            return input.word("baseline").then_some(Align::LastBaseline);
        }
        input.choice(&[("safe", ()), ("unsafe", ()), ("first", ())]);
        keyword(input).filter(|align| refused.iter().all(|group| !group.contains(align)))
    }
}

pub(crate) fn zoom(input: &mut Input) -> Option<f32> {
    // A drawing is scaled as a whole, so what is inside it undoes the zoom.
    let undone = input.style.map_or(1.0, |style| style.total_zoom().recip());
    let word = input.choice(&[("normal", 1.0), ("-internal-undone", undone)]);
    word.or_else(|| factor(input).filter(|zoom| *zoom >= 0.0)).map(|zoom| if zoom == 0.0 { 1.0 } else { zoom })
}

pub(crate) fn containment(input: &mut Input) -> Option<Containment> {
    let words = spaces(name)(input)?;
    let known = ["none", "strict", "content", "size", "inline-size", "layout", "style", "paint"];
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&&**word));
    words.iter().all(|word| known.contains(&&**word)).then(|| Containment {
        layout: has(&["strict", "content", "layout"]),
        paint: has(&["strict", "content", "paint"]),
        inline_size: has(&["strict", "size", "inline-size"]),
        block_size: has(&["strict", "size"]),
    })
}

pub(crate) fn line_width(input: &mut Input) -> Option<f32> {
    input.choice(&[("thin", 1.0), ("medium", 3.0), ("thick", 5.0)]).or_else(|| distance(input))
}

/// Rounded down to whole pixels, but never to nothing (CSS Values 4, "snap as a border width").
pub(crate) fn border_width(input: &mut Input) -> Option<f32> {
    line_width(input).map(|width| if width > 0.0 { (width + 1e-3).floor().max(1.0) } else { 0.0 })
}

pub(crate) fn radius(input: &mut Input) -> Option<Pair> {
    one_or_two(extent)(input).map(|(x, y)| Pair { x, y })
}

pub(crate) fn border_image_slice(input: &mut Input) -> Option<Arc<BorderImageSlice>> {
    let fill = input.word("fill");
    let offsets = sides(&input.many(user_length))?;
    Some(Arc::new(BorderImageSlice { offsets, fill: fill || input.word("fill") }))
}

pub(crate) fn border_image_sides(input: &mut Input) -> Option<Arc<Sides<BorderImageSide>>> {
    let side = |input: &mut Input| match input.attempt(amount) {
        Some(times) => Some(BorderImageSide::Times(times)),
        None if input.word("auto") => Some(BorderImageSide::Auto),
        None => extent(input).map(BorderImageSide::Length),
    };
    sides(&input.many(side)).map(Arc::new)
}
