//! Images, gradients, and how layers are placed.

use std::sync::Arc;

use super::color::{interpolation, is_color_function, is_legacy_function, rgba};
use super::number::{angle, extent, factor, length};
use super::{Input, Parser, keyword, one_or_two, unless, url};
use crate::css::token::Token;
use crate::values::*;

pub(crate) fn image(input: &mut Input) -> Option<CssImage> {
    if input.word("none") {
        return Some(CssImage::None);
    }
    match input.function() {
        Some(("image-set" | "-webkit-image-set", mut options)) => {
            options.attempt(super::string).map(CssImage::Url).or_else(|| image(&mut options))
        }
        Some((name, arguments)) => arguments.whole(|input| gradient(name, input)).map(Arc::new).map(CssImage::Gradient),
        None => url(input).map(CssImage::Url),
    }
}

fn gradient(name: &str, input: &mut Input) -> Option<CssGradient> {
    let (repeating, name) = name.strip_prefix("repeating-").map_or((false, name), |name| (true, name));
    let count = input.tokens.len();
    let early = input.attempt(interpolation);
    let kind = match name {
        "linear-gradient" if input.word("to") => towards(input, false)?,
        "linear-gradient" => GradientKind::Linear(input.attempt(angle).unwrap_or(180.0)),
        "-webkit-linear-gradient" => {
            let turned = input.attempt(angle).map(|degrees| GradientKind::Linear(90.0 - degrees));
            turned.or_else(|| towards(input, true)).unwrap_or(GradientKind::Linear(180.0))
        }
        "radial-gradient" => GradientKind::Radial { size: radial_size(input)?, center: center(input)? },
        "conic-gradient" => {
            GradientKind::Conic { from: if input.word("from") { angle(input)? } else { 0.0 }, center: center(input)? }
        }
        _ => return None,
    };
    let chosen = early.or_else(|| input.attempt(interpolation));
    (input.tokens.len() == count || input.delim(',')).then_some(())?;
    let is_modern = |token: &Token| match token {
        Token::Color { legacy, .. } => !legacy,
        Token::Function(name, _) => is_color_function(name) && !is_legacy_function(name),
        _ => false,
    };
    let space = if input.tokens.iter().any(is_modern) { ColorSpace::Oklab } else { ColorSpace::Srgb };
    let stops = stops(input, if matches!(kind, GradientKind::Conic { .. }) { turn } else { length })?;
    Some(CssGradient {
        kind,
        stops,
        repeating,
        interpolation: chosen.unwrap_or(Interpolation { space, hue: HueMethod::Shorter }),
    })
}

/// The side or corner that a gradient runs to, or with `away`, from.
fn towards(input: &mut Input, away: bool) -> Option<GradientKind> {
    let across = [("left", away), ("right", !away)];
    let (early, bottom) = (input.choice(&across), input.choice(&[("top", away), ("bottom", !away)]));
    match (early.or_else(|| input.choice(&across)), bottom) {
        (Some(right), Some(bottom)) => Some(GradientKind::LinearToCorner { right, bottom }),
        (Some(right), None) => Some(GradientKind::Linear(if right { 90.0 } else { 270.0 })),
        (None, bottom) => Some(GradientKind::Linear(if bottom? { 180.0 } else { 0.0 })),
    }
}

fn radial_size(input: &mut Input) -> Option<RadialSize> {
    let shapes = [("circle", true), ("ellipse", false)];
    let early = input.choice(&shapes);
    let (reach, radii) = (keyword(input), input.many(extent));
    match (early.or_else(|| input.choice(&shapes)), reach, &radii[..]) {
        (Some(true), _, []) => Some(RadialSize::Circle(reach.unwrap_or(RadialExtent::FarthestCorner))),
        (_, _, []) => Some(RadialSize::Ellipse(reach.unwrap_or(RadialExtent::FarthestCorner))),
        (Some(true) | None, None, &[r]) if r.as_px().is_some() => Some(RadialSize::Radii(Pair { x: r, y: r })),
        (Some(false) | None, None, &[x, y]) => Some(RadialSize::Radii(Pair { x, y })),
        _ => None,
    }
}

/// An optional `at <position>`.
pub(crate) fn center(input: &mut Input) -> Option<Pair> {
    if input.word("at") { position(input) } else { Some(Pair::CENTER) }
}

fn turn(input: &mut Input) -> Option<Length> {
    let is_number = matches!(input.tokens.first(), Some(Token::Number(_)));
    let share = input.attempt(angle).map(|degrees| degrees / 360.0).or_else(|| factor(input).filter(|_| !is_number));
    share.map(Length::share)
}

fn stops(input: &mut Input, place: fn(&mut Input) -> Option<Length>) -> Option<Vec<ColorStop>> {
    let mut stops = Vec::new();
    loop {
        let hint = input.attempt(|input| place(input).filter(|_| !stops.is_empty() && input.delim(',')));
        let wide = if let Token::Color { wide, .. } = input.tokens.first()? { *wide } else { None };
        let color = rgba(input)?;
        stops.push(ColorStop { color, wide, position: input.attempt(place), hint });
        stops.extend(input.attempt(place).map(|second| ColorStop { color, wide, position: Some(second), hint: None }));
        if !input.delim(',') {
            return Some(stops);
        }
    }
}

/// One axis of a position, between the edges of these names.
pub(crate) fn offset(start: &str, end: &str) -> impl Parser<Length> {
    move |input: &mut Input| match input.choice(&[(start, 0.0), ("center", 0.5), (end, 1.0)]) {
        None => length(input),
        Some(0.5) => Some(Length::share(0.5)),
        Some(edge) => match input.attempt(length) {
            Some(inwards) if edge == 1.0 => Length::share(1.0).plus(inwards.times(-1.0)),
            inwards => inwards.or(Some(Length::share(edge))),
        },
    }
}

/// The tokens of a position's two axes; empty stands for `center`.
pub(crate) fn position_axes<'a>(input: &mut Input<'a>) -> Option<[&'a [Token]; 2]> {
    let edges = [("left", ()), ("right", ()), ("top", ()), ("bottom", ()), ("center", ())];
    let part = |input: &mut Input| input.choice(&edges).or_else(|| length(input).map(drop));
    let tokens = input.slice(|input| Some(input.many(part)))?;
    let split = match tokens {
        [_] | [_, _] | [Token::Ident(_), Token::Ident(_), _] => 1,
        [Token::Ident(_), _, Token::Ident(_)] | [Token::Ident(_), _, Token::Ident(_), _] => 2,
        _ => return None,
    };
    let (first, second) = tokens.split_at(split);
    let starts_with =
        |axis: &[Token], words: [&str; 2]| words.iter().any(|word| axis.first().is_some_and(|t| t.is_word(word)));
    let swapped = starts_with(first, ["top", "bottom"]) || starts_with(second, ["left", "right"]);
    Some(if swapped { [second, first] } else { [first, second] })
}

pub(crate) fn position(input: &mut Input) -> Option<Pair> {
    let [x, y] = position_axes(input)?;
    let axis = |tokens: &[Token], start, end| match tokens {
        [] => Some(Length::share(0.5)),
        _ => input.with(tokens).whole(offset(start, end)),
    };
    Some(Pair { x: axis(x, "left", "right")?, y: axis(y, "top", "bottom")? })
}

pub(crate) fn layer_size(input: &mut Input) -> Option<LayerSize> {
    let side = unless("auto", extent);
    let fitted = input.choice(&[("cover", LayerSize::Cover), ("contain", LayerSize::Contain)]);
    fitted.or_else(|| Some(LayerSize::Explicit(side(input)?, input.attempt(&side).flatten())))
}

pub(crate) fn layer_repeat(input: &mut Input) -> Option<(Repeat, Repeat)> {
    let one_way = [("repeat-x", (Repeat::Repeat, Repeat::NoRepeat)), ("repeat-y", (Repeat::NoRepeat, Repeat::Repeat))];
    input.choice(&one_way).or_else(|| one_or_two(keyword)(input))
}

pub(crate) fn layer_origin(input: &mut Input) -> Option<BoxArea> {
    keyword(input).filter(|area| !matches!(area, BoxArea::Text | BoxArea::NoClip | BoxArea::Margin))
}
