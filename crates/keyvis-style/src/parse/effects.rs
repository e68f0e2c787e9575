//! Shadows, filters, transforms and easings.

use std::sync::Arc;

use keyvis_scene::{DropShadow, Easing, Filter, Point, Rgba, Sides};

use super::color::rgba;
use super::image::{image, position};
use super::number::{angle, distance, factor, length, number, pixels, user_length};
use super::{Input, commas, keyword, name, reference, sides, string, unless};
use crate::css::token::Css;
use crate::values::*;

pub(crate) fn box_shadow(input: &mut Input) -> Option<Shadow> {
    shadow(input, true)
}

pub(crate) fn text_shadow(input: &mut Input) -> Option<Shadow> {
    shadow(input, false)
}

/// Only that of a box may be inset or have a spread.
fn shadow(input: &mut Input, is_of_box: bool) -> Option<Shadow> {
    let (mut inset, mut color, mut lengths) = (false, None, Vec::new());
    for _ in 0..3 {
        inset = inset || (is_of_box && input.word("inset"));
        color = color.or_else(|| input.attempt(rgba));
        if lengths.is_empty() {
            lengths = input.many(pixels);
        }
    }
    let (x, y, blur, spread) = match lengths[..] {
        [x, y] => (x, y, 0.0, 0.0),
        [x, y, blur @ (0.0..)] => (x, y, blur, 0.0),
        [x, y, blur @ (0.0..), spread] if is_of_box => (x, y, blur, spread),
        _ => return None,
    };
    let color = color.or(input.style.map(|style| style.color)).unwrap_or(Rgba::BLACK);
    Some(Shadow { offset: Point::new(x, y), blur, spread, color, inset })
}

pub(crate) fn filter(input: &mut Input) -> Option<CssFilter> {
    let Some((name, arguments)) = input.function() else { return reference(input).map(CssFilter::Reference) };
    let or_default = |parse: fn(&mut Input) -> Option<f32>, default| {
        if arguments.is_empty() { Some(default) } else { arguments.whole(parse) }
    };
    let amount = || or_default(factor, 1.0).filter(|amount| *amount >= 0.0);
    Some(CssFilter::Function(match name {
        "blur" => Filter::Blur(or_default(distance, 0.0)?),
        "hue-rotate" => Filter::HueRotate(or_default(angle, 0.0)?),
        "brightness" => Filter::Brightness(amount()?),
        "contrast" => Filter::Contrast(amount()?),
        "grayscale" => Filter::Grayscale(amount()?),
        "invert" => Filter::Invert(amount()?),
        "opacity" => Filter::Opacity(amount()?),
        "saturate" => Filter::Saturate(amount()?),
        "sepia" => Filter::Sepia(amount()?),
        // Unlike that of other shadows, this one's third length is the standard deviation itself.
        "drop-shadow" => {
            let Shadow { offset, blur, color, .. } = arguments.whole(text_shadow)?;
            Filter::DropShadow(DropShadow { offset, sigma: blur, color: color.into() })
        }
        _ => return None,
    }))
}

pub(crate) fn reflection(input: &mut Input) -> Option<Arc<Reflection>> {
    let (side, gap) = (keyword(input)?, input.attempt(length).unwrap_or_default());
    Some(Arc::new(Reflection { side, gap, mask: input.attempt(image).unwrap_or(CssImage::None) }))
}

pub(crate) fn offset_rotation(input: &mut Input) -> Option<OffsetRotation> {
    let heading = |input: &mut Input| input.choice(&[("auto", 0.0), ("reverse", 180.0)]);
    let (early, degrees) = (heading(input), input.attempt(angle));
    let heading = early.or_else(|| heading(input));
    let total = [heading, degrees].into_iter().flatten().reduce(|a, b| a + b)?;
    Some(OffsetRotation { follows_path: heading.is_some(), degrees: total })
}

/// Values with commas or spaces between them.
fn loose_list<T>(input: &mut Input, parse: impl super::Parser<T>) -> Vec<T> {
    input.many(|input: &mut Input| parse(input).inspect(|_| _ = input.delim(',')))
}

pub(crate) fn clip_rect(input: &mut Input) -> Option<Sides<Option<f32>>> {
    let edges = input.arguments("rect")?.whole(|input| Some(loose_list(input, unless("auto", pixels))))?;
    sides(&edges).filter(|_| edges.len() == 4)
}

pub(crate) fn dashes(input: &mut Input) -> Option<List<Length>> {
    Some(List::from(loose_list(input, user_length))).filter(|dashes| !dashes.is_empty())
}

pub(crate) fn path_data(input: &mut Input) -> Option<Name> {
    input.arguments("path")?.whole(string)
}

pub(crate) fn transform_function(input: &mut Input) -> Option<TransformFunction> {
    use TransformFunction::*;
    let (name, arguments) = input.function()?;
    if let Some(axis) = name.strip_prefix("translate") {
        let (x, y, z) = match (axis, &*arguments.whole(commas(length))?) {
            ("" | "x", &[x]) => (x, Length::ZERO, Length::ZERO),
            ("y", &[y]) => (Length::ZERO, y, Length::ZERO),
            ("z", &[z]) => (Length::ZERO, Length::ZERO, z),
            ("", &[x, y]) => (x, y, Length::ZERO),
            ("3d", &[x, y, z]) => (x, y, z),
            _ => return None,
        };
        return Some(Translate(Translation { x, y, z: z.as_px()? }));
    }
    let parse = if name.starts_with("scale") || name.starts_with("matrix") { factor } else { angle };
    let turn = |axis, degrees| Some(Rotate(rotation(axis, degrees)));
    match (name, arguments.whole(commas(parse)).as_deref().unwrap_or_default()) {
        ("scale", &[both]) => Some(Scale([both, both, 1.0])),
        ("scale", &[x, y]) => Some(Scale([x, y, 1.0])),
        ("scalex", &[x]) => Some(Scale([x, 1.0, 1.0])),
        ("scaley", &[y]) => Some(Scale([1.0, y, 1.0])),
        ("scalez", &[z]) => Some(Scale([1.0, 1.0, z])),
        ("scale3d", &[x, y, z]) => Some(Scale([x, y, z])),
        ("rotate" | "rotatez", &[degrees]) => turn(Rotation::FLAT_AXIS, degrees),
        ("rotatex", &[degrees]) => turn([1.0, 0.0, 0.0], degrees),
        ("rotatey", &[degrees]) => turn([0.0, 1.0, 0.0], degrees),
        ("rotate3d", _) => arguments.whole(|input| turn(loose_list(input, number).try_into().ok()?, angle(input)?)),
        ("skew" | "skewx", &[x]) => Some(Skew(x, 0.0)),
        ("skewy", &[y]) => Some(Skew(0.0, y)),
        ("skew", &[x, y]) => Some(Skew(x, y)),
        ("matrix", numbers) => numbers.try_into().ok().map(Matrix),
        ("matrix3d", numbers) => numbers.try_into().ok().map(Matrix3d),
        ("perspective", _) => {
            Some(Perspective(arguments.whole(unless("none", distance))?.map_or(f32::INFINITY, |d| d.max(1.0))))
        }
        _ => None,
    }
}

fn rotation(axis: [f32; 3], degrees: f32) -> Rotation {
    match axis.iter().map(|v| v * v).sum::<f32>().sqrt() {
        0.0 => Rotation { axis: Rotation::FLAT_AXIS, degrees: 0.0 },
        norm => Rotation { axis: axis.map(|v| v / norm), degrees },
    }
}

pub(crate) fn translate(input: &mut Input) -> Option<Translation> {
    let (x, y) = (length(input)?, input.attempt(length).unwrap_or_default());
    Some(Translation { x, y, z: input.attempt(pixels).unwrap_or(0.0) })
}

pub(crate) fn rotate(input: &mut Input) -> Option<Rotation> {
    let axis = |input: &mut Input| {
        let named = input.choice(&[("x", [1.0, 0.0, 0.0]), ("y", [0.0, 1.0, 0.0]), ("z", Rotation::FLAT_AXIS)]);
        named.or_else(|| input.attempt(|input| Some([number(input)?, number(input)?, number(input)?])))
    };
    let (early, degrees) = (axis(input), angle(input)?);
    Some(rotation(early.or_else(|| axis(input)).unwrap_or(Rotation::FLAT_AXIS), degrees))
}

pub(crate) fn scale(input: &mut Input) -> Option<[f32; 3]> {
    let x = factor(input)?;
    Some([x, input.attempt(factor).unwrap_or(x), input.attempt(factor).unwrap_or(1.0)])
}

pub(crate) fn transform_origin(input: &mut Input) -> Option<Translation> {
    let (flat, depth) = input.tokens.split_at(input.tokens.len().min(2));
    let Pair { x, y } = input.with(flat).whole(position)?;
    input.tokens = depth;
    Some(Translation { x, y, z: input.attempt(pixels).unwrap_or(0.0) })
}

pub(crate) fn will_change(input: &mut Input) -> Option<WillChange> {
    let names = commas(name)(input)?;
    let any = |wanted: &[&str]| names.iter().any(|name| wanted.contains(&&**name));
    let containing_block =
        any(&["transform", "translate", "rotate", "scale", "perspective", "filter", "backdrop-filter"]);
    let stacking_context = containing_block || any(&["opacity", "clip-path", "mask", "isolation", "mix-blend-mode"]);
    Some(WillChange { stacking_context, containing_block })
}

pub(crate) fn easing(input: &mut Input) -> Option<Easing> {
    Css(std::slice::from_ref(input.take()?)).to_string().parse().ok()
}
