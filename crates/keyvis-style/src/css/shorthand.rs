//! Shorthands, each split into the tokens of its longhands.

use lightningcss::printer::PrinterOptions;
use lightningcss::properties::{Property, PropertyId};

use super::token::{Css, Token, tokenize};
use crate::List;
use crate::longhand::{INITIAL_TOKENS, LonghandId};
use crate::parse::image::{position, position_axes};
use crate::parse::number::amount;
use crate::parse::text::STRETCHES;
use crate::parse::{Input, clockwise};
use crate::properties::LONGHANDS;

/// The tokens for each longhand, in order. Those that are empty or missing at the end take their initial value.
type Parts = Vec<Vec<Token>>;

pub(crate) type Split = fn(&mut Input, &[LonghandId]) -> Option<Parts>;

/// Each name, its longhands, and how a value is shared among them. A `*` stands for each side in turn.
/// The logical ones name the longhands that they have in horizontal, left-to-right text.
#[rustfmt::skip]
pub(crate) const SHORTHANDS: &[(&str, &str, Split)] = &[
    ("margin", "margin-*", sides),
    ("margin-inline", "margin-left margin-right", pair),
    ("margin-block", "margin-top margin-bottom", pair),
    ("padding", "padding-*", sides),
    ("padding-inline", "padding-left padding-right", pair),
    ("padding-block", "padding-top padding-bottom", pair),
    ("inset", "*", sides),
    ("inset-inline", "left right", pair),
    ("inset-block", "top bottom", pair),
    ("overflow", "overflow-x overflow-y", pair),
    ("container", "container-name container-type", slashes),
    ("border", "border-*-width border-*-style border-*-color border-image-source", border),
    ("border-width", "border-*-width", sides),
    ("border-style", "border-*-style", sides),
    ("border-color", "border-*-color", sides),
    ("border-top", "border-top-width border-top-style border-top-color", any_order),
    ("border-right", "border-right-width border-right-style border-right-color", any_order),
    ("border-bottom", "border-bottom-width border-bottom-style border-bottom-color", any_order),
    ("border-left", "border-left-width border-left-style border-left-color", any_order),
    ("border-inline", "border-left-width border-right-width border-left-style border-right-style border-left-color border-right-color", border),
    ("border-block", "border-top-width border-bottom-width border-top-style border-bottom-style border-top-color border-bottom-color", border),
    ("border-inline-width", "border-left-width border-right-width", pair),
    ("border-inline-style", "border-left-style border-right-style", pair),
    ("border-inline-color", "border-left-color border-right-color", pair),
    ("border-block-width", "border-top-width border-bottom-width", pair),
    ("border-block-style", "border-top-style border-bottom-style", pair),
    ("border-block-color", "border-top-color border-bottom-color", pair),
    ("border-radius", "border-top-left-radius border-top-right-radius border-bottom-right-radius border-bottom-left-radius", corners),
    ("border-image", "border-image-source border-image-repeat border-image-slice border-image-width border-image-outset", border_image),
    ("outline", "outline-width outline-style outline-color", any_order),
    ("flex", "flex-grow flex-shrink flex-basis", flex),
    ("flex-flow", "flex-direction flex-wrap", any_order),
    ("gap", "row-gap column-gap", pair),
    ("place-content", "align-content justify-content", pair),
    ("place-items", "align-items justify-items", pair),
    ("place-self", "align-self justify-self", pair),
    ("grid", "grid-template-rows grid-template-columns grid-template-areas grid-auto-rows grid-auto-columns grid-auto-flow", grid),
    ("grid-template", "grid-template-rows grid-template-columns grid-template-areas", grid),
    ("grid-row", "grid-row-start grid-row-end", grid_lines),
    ("grid-column", "grid-column-start grid-column-end", grid_lines),
    ("grid-area", "grid-row-start grid-column-start grid-row-end grid-column-end", grid_lines),
    ("columns", "column-count column-width", columns),
    ("column-rule", "column-rule-width column-rule-style column-rule-color", any_order),
    ("list-style", "list-style-position list-style-type list-style-image", any_order),
    ("font", "font-style font-variant-caps font-weight font-stretch font-size line-height font-family font-variant-numeric \
              font-variant-ligatures font-feature-settings font-variation-settings font-kerning", font),
    ("font-variant", "font-variant-caps font-variant-numeric font-variant-ligatures font-variant-east-asian font-variant-position", any_order),
    ("font-synthesis", "font-synthesis-weight font-synthesis-style", font_synthesis),
    ("white-space", "white-space-collapse text-wrap-mode", white_space),
    ("text-wrap", "text-wrap-mode text-wrap-style", any_order),
    ("text-decoration", "text-decoration-line text-decoration-style text-decoration-color text-decoration-thickness", any_order),
    ("text-emphasis", "text-emphasis-style text-emphasis-color", any_order),
    ("text-box", "text-box-trim text-box-edge", text_box),
    ("-webkit-text-stroke", "-webkit-text-stroke-width -webkit-text-stroke-color", any_order),
    ("background", "background-image background-repeat background-origin background-clip background-attachment background-color \
                    background-size background-position-x background-position-y", background),
    ("background-position", "background-position-x background-position-y", background_position),
    ("mask", "mask-image mask-repeat mask-origin mask-clip mask-mode mask-composite mask-size mask-position", mask),
    ("animation", "animation-duration animation-timing-function animation-delay animation-iteration-count animation-direction \
                   animation-fill-mode animation-play-state animation-name", animation),
    ("offset", "offset-path offset-distance offset-rotate offset-anchor", offset),
    ("marker", "marker-start marker-mid marker-end", same),
];

/// Runs a shorthand's split over a whole value, and fills in what it leaves out.
pub(crate) fn expand(split: Split, input: Input, ids: &[LonghandId]) -> Option<Vec<List<Token>>> {
    let mut parts = input.whole(|input| split(input, ids)).filter(|_| !input.is_empty())?.into_iter();
    let value = |id: &LonghandId| match parts.next().filter(|part| !part.is_empty()) {
        Some(part) => input.with(&part).whole(LONGHANDS[*id].skip).map(|()| List::from(part.as_slice())),
        None => Some(INITIAL_TOKENS[*id].clone()),
    };
    ids.iter().map(value).collect()
}

/// Takes a value of this longhand.
fn take(input: &mut Input, id: LonghandId) -> Option<Vec<Token>> {
    input.slice(LONGHANDS[id].skip).map(<[Token]>::to_vec)
}

/// Takes a value for the first longhand that has none yet and accepts what comes next.
fn take_any(input: &mut Input, ids: &[LonghandId], parts: &mut [Vec<Token>]) -> bool {
    let mut open = ids.iter().zip(parts).filter(|(_, part)| part.is_empty());
    open.any(|(id, part)| take(input, *id).map(|tokens| *part = tokens).is_some())
}

fn words(text: &str) -> Option<Parts> {
    Some(tokenize(text, None).ok()?.iter().map(|token| vec![token.clone()]).collect())
}

fn same(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    Some(vec![take(input, ids[0])?; ids.len()])
}

fn pair(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    let first = take(input, ids[0])?;
    Some(vec![first.clone(), take(input, ids[1]).unwrap_or(first)])
}

fn sides(input: &mut Input, _: &[LonghandId]) -> Option<Parts> {
    Some(clockwise(std::mem::take(&mut input.tokens))?.map(|token| vec![token]).into())
}

fn any_order(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    let mut parts = vec![Vec::new(); ids.len()];
    while take_any(input, ids, &mut parts) {}
    Some(parts)
}

fn slashes(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    let parts: Parts =
        std::mem::take(&mut input.tokens).split(|t| *t == Token::Delim('/')).map(<[Token]>::to_vec).collect();
    (parts.len() <= ids.len()).then_some(parts)
}

/// A width, a style and a colour for each side. A longhand that is left over is only reset.
fn border(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    let sides = ids.len() / 3;
    let parts = any_order(input, &[ids[0], ids[sides], ids[2 * sides]])?;
    Some(parts.into_iter().flat_map(|part| vec![part; sides]).collect())
}

fn corners(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    let axes = slashes(input, &ids[..2])?.iter().map(|axis| clockwise(axis)).collect::<Option<Vec<_>>>()?;
    Some((0..4).map(|corner| axes.iter().map(|axis| axis[corner].clone()).collect()).collect())
}

fn border_image(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    let mut parts = any_order(input, &ids[..3])?;
    for id in &ids[3..] {
        parts.extend(input.delim('/').then(|| take(input, *id).unwrap_or_default()));
    }
    while take_any(input, &ids[..2], &mut parts) {}
    Some(parts)
}

fn flex(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    if input.word("none") {
        return words("0 0 auto");
    }
    let early_basis = if input.clone().attempt(amount).is_some() { None } else { take(input, ids[2]) };
    let grow = take(input, ids[0]).unwrap_or(vec![Token::Number(1.0)]);
    let shrink = take(input, ids[1]).unwrap_or_default();
    Some(vec![grow, shrink, early_basis.or_else(|| take(input, ids[2])).unwrap_or(vec![Token::Percent(0.0)])])
}

/// A line that is left out repeats its opposite's name.
fn grid_lines(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    let mut parts = slashes(input, ids)?;
    while parts.len() < ids.len() {
        let opposite = &parts[parts.len().saturating_sub(ids.len() / 2)];
        parts.push(if let [Token::Ident(_)] = opposite[..] { opposite.clone() } else { Vec::new() });
    }
    Some(parts)
}

fn grid(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    if !input.tokens.iter().any(|token| matches!(token, Token::String(_)) || token.is_word("auto-flow")) {
        return slashes(input, &ids[..2]);
    }
    let text = Css(std::mem::take(&mut input.tokens)).to_string();
    let parsed = Property::parse_string(PropertyId::Grid, &text, Default::default()).ok()?;
    let part = |id: &LonghandId| {
        let longhand = parsed.longhand(&LONGHANDS[*id].name.into())?;
        Some(tokenize(&longhand.value_to_css_string(PrinterOptions::default()).ok()?, None).ok()?.to_vec())
    };
    ids.iter().map(part).collect()
}

fn columns(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    input.word("auto");
    any_order(input, ids)
}

fn font(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    let mut parts = vec![Vec::new(); 4];
    loop {
        if let Some(stretch) = input.slice(|input| input.choice(STRETCHES)) {
            // `normal` is among these, and may come several times.
            parts[3] = if stretch[0].is_word("normal") { std::mem::take(&mut parts[3]) } else { stretch.to_vec() };
        } else if !take_any(input, &ids[..3], &mut parts) {
            break;
        }
    }
    parts.push(take(input, ids[4])?);
    parts.push(if input.delim('/') { take(input, ids[5])? } else { Vec::new() });
    parts.push(take(input, ids[6])?);
    Some(parts)
}

fn font_synthesis(input: &mut Input, _: &[LonghandId]) -> Option<Parts> {
    let listed = std::mem::take(&mut input.tokens);
    let part = |word| vec![Token::ident(if listed.iter().any(|token| token.is_word(word)) { "auto" } else { "none" })];
    Some(vec![part("weight"), part("style")])
}

fn white_space(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    let names =
        [("normal", "collapse"), ("pre", "preserve nowrap"), ("pre-wrap", "preserve"), ("pre-line", "preserve-breaks")];
    input.choice(&names).map_or_else(|| any_order(input, ids), words)
}

fn text_box(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    if input.word("normal") {
        return words("none");
    }
    let mut parts = any_order(input, ids)?;
    if parts[0].is_empty() {
        parts[0].push(Token::ident("trim-both"));
    }
    Some(parts)
}

fn offset(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    let mut parts = any_order(input, &ids[..3])?;
    parts.push(if input.delim('/') { take(input, ids[3])? } else { Vec::new() });
    Some(parts)
}

/// Splits each layer of a comma-separated list, and joins the parts into a list for each longhand.
fn layers(input: &mut Input, ids: &[LonghandId], split: Split) -> Option<Parts> {
    let mut lists = vec![Vec::new(); ids.len()];
    for layer in std::mem::take(&mut input.tokens).split(|token| *token == Token::Delim(',')) {
        for (list, part) in lists.iter_mut().zip(expand(split, input.with(layer), ids)?) {
            list.extend((!list.is_empty()).then_some(Token::Delim(',')));
            list.extend_from_slice(&part);
        }
    }
    Some(lists)
}

fn animation(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    layers(input, ids, any_order)
}

fn axes(input: &mut Input, _: &[LonghandId]) -> Option<Parts> {
    let axis = |tokens: &[Token]| if tokens.is_empty() { vec![Token::Percent(0.5)] } else { tokens.to_vec() };
    Some(position_axes(input)?.map(axis).into())
}

fn background_position(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    layers(input, ids, axes)
}

/// Six longhands in any order, of which the third and fourth are the origin and clip; then the size and position.
fn image_layer(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    let mut parts = any_order(input, &ids[..6])?;
    if let Some(place) = input.slice(position) {
        parts.push(if input.delim('/') { take(input, ids[6])? } else { Vec::new() });
        parts.extend(if ids.len() > 8 { axes(&mut input.with(place), ids)? } else { vec![place.to_vec()] });
        while take_any(input, &ids[..6], &mut parts) {}
    }
    if parts[3].is_empty() {
        parts[3] = parts[2].clone();
    }
    Some(parts)
}

fn mask(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    layers(input, ids, image_layer)
}

fn background(input: &mut Input, ids: &[LonghandId]) -> Option<Parts> {
    let mut parts = layers(input, ids, image_layer)?;
    // Only the last layer may have a colour.
    let last = parts[5].pop()?;
    let none_before = parts[5].iter().all(|token| matches!(token, Token::Delim(_)) || token.is_word("transparent"));
    parts[5] = vec![last];
    none_before.then_some(parts)
}
