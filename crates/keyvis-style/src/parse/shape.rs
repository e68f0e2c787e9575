//! Basic shapes, and the commands of `shape()`.

use std::sync::Arc;

use keyvis_scene::Sides;

use super::image::{center, position};
use super::number::{angle, extent, length};
use super::{Input, clockwise, commas, keyword, name, one_or_two, reference, sides, string, unless};
use crate::values::*;

pub(crate) fn clip_path(input: &mut Input) -> Option<ClipPath> {
    input.attempt(reference).map(ClipPath::Reference).or_else(|| shape_in_box(input, BoxArea::Border))
}

pub(crate) fn shape_outside(input: &mut Input) -> Option<ClipPath> {
    shape_in_box(input, BoxArea::Margin)
}

fn shape_in_box(input: &mut Input, default: BoxArea) -> Option<ClipPath> {
    if input.word("none") {
        return Some(ClipPath::None);
    }
    let (early, shape) = (keyword(input), input.attempt(basic_shape).map(Arc::new));
    let area = early.or_else(|| keyword(input));
    (shape.is_some() || area.is_some()).then(|| ClipPath::Shape(shape, area.unwrap_or(default)))
}

fn basic_shape(input: &mut Input) -> Option<BasicShape> {
    let (name, arguments) = input.function()?;
    let radius = |input: &mut Input| {
        let side =
            input.choice(&[("closest-side", ShapeRadius::ClosestSide), ("farthest-side", ShapeRadius::FarthestSide)]);
        side.or_else(|| input.attempt(extent).map(ShapeRadius::Length)).unwrap_or(ShapeRadius::ClosestSide)
    };
    let rule = |input: &mut Input| keyword(input).filter(|_| input.delim(',')).unwrap_or(FillRule::NonZero);
    let point = |input: &mut Input| Some(Pair { x: length(input)?, y: length(input)? });
    arguments.whole(|input| match name {
        "circle" => Some(BasicShape::Circle(radius(input), center(input)?)),
        "ellipse" => Some(BasicShape::Ellipse(radius(input), radius(input), center(input)?)),
        "polygon" => Some(BasicShape::Polygon(rule(input), commas(point)(input)?)),
        "path" => Some(BasicShape::Path(rule(input), string(input)?)),
        "shape" => Some(BasicShape::Commands(keyword(input).unwrap_or(FillRule::NonZero), commands(input)?)),
        _ => Some(BasicShape::Inset(Box::new(insets(name, input)?), Box::new(rounding(input)?))),
    })
}

fn insets(function: &str, input: &mut Input) -> Option<Sides<Length>> {
    let rest = |reach: Length| Length::share(1.0).plus(reach.times(-1.0));
    match (function, &input.many(unless("auto", length))[..]) {
        ("inset", lengths) => sides(&lengths.iter().copied().collect::<Option<Vec<_>>>()?),
        ("xywh", &[Some(left), Some(top), Some(width), Some(height)]) => {
            Some(Sides { top, right: rest(left.plus(width)?)?, bottom: rest(top.plus(height)?)?, left })
        }
        ("rect", &[top, right, bottom, left]) => {
            let [right, bottom] = [right, bottom].map(|edge| edge.map_or(Some(Length::ZERO), rest));
            Some(Sides { top: top.unwrap_or_default(), right: right?, bottom: bottom?, left: left.unwrap_or_default() })
        }
        _ => None,
    }
}

fn rounding(input: &mut Input) -> Option<[Pair; 4]> {
    if !input.word("round") {
        return Some(Default::default());
    }
    let x = clockwise(&input.many(extent))?;
    let y = if input.delim('/') { clockwise(&input.many(extent))? } else { x };
    Some(std::array::from_fn(|corner| Pair { x: x[corner], y: y[corner] }))
}

fn commands(input: &mut Input) -> Option<List<PathPart>> {
    let start = input.word("from").then(|| coordinates(input, true))??;
    let rest = input.delim(',').then(|| commas(command)(input))??;
    Some([PathPart::Command('M')].into_iter().chain(start).chain(rest.concat()).collect())
}

fn coordinates(input: &mut Input, is_absolute: bool) -> Option<Vec<PathPart>> {
    let Pair { x, y } = if is_absolute { position(input)? } else { Pair { x: length(input)?, y: length(input)? } };
    Some(vec![PathPart::Across(x), PathPart::Down(y)])
}

/// One command, as SVG writes it.
fn command(input: &mut Input) -> Option<Vec<PathPart>> {
    let verb = name(input)?.to_ascii_lowercase();
    if verb == "close" {
        return Some(vec![PathPart::Command('Z')]);
    }
    let is_absolute = input.choice(&[("to", true), ("by", false)])?;
    let end = match &*verb {
        "hline" => vec![PathPart::Across(length(input)?)],
        "vline" => vec![PathPart::Down(length(input)?)],
        _ => coordinates(input, is_absolute)?,
    };
    let mut controls = Vec::new();
    if input.word("with") {
        controls.push(coordinates(input, is_absolute)?);
        if input.delim('/') {
            controls.push(coordinates(input, is_absolute)?);
        }
    }
    let letter = match (&*verb, controls.len()) {
        ("move", 0) => 'm',
        ("line", 0) => 'l',
        ("hline", 0) => 'h',
        ("vline", 0) => 'v',
        ("curve", 1) => 'q',
        ("curve", 2) => 'c',
        ("smooth", 0) => 't',
        ("smooth", 1) => 's',
        ("arc", 0) => {
            controls.push(arc(input)?);
            'a'
        }
        _ => return None,
    };
    let letter = PathPart::Command(if is_absolute { letter.to_ascii_uppercase() } else { letter });
    Some([vec![letter], controls.concat(), end].concat())
}

/// The radii, the rotation and the two flags.
fn arc(input: &mut Input) -> Option<Vec<PathPart>> {
    let (mut radii, mut turn, mut large, mut sweep) = (None, 0.0, 0.0, 0.0);
    loop {
        if input.word("of") {
            radii = Some(one_or_two(length)(input)?);
        } else if input.word("rotate") {
            turn = angle(input)?;
        } else if let Some(flag) = input.choice(&[("large", 1.0), ("small", 0.0)]) {
            large = flag;
        } else if let Some(flag) = input.choice(&[("cw", 1.0), ("ccw", 0.0)]) {
            sweep = flag;
        } else {
            let (x, y) = radii?;
            let radii = [PathPart::Across(x), PathPart::Down(y)];
            return Some(radii.into_iter().chain([turn, large, sweep].map(PathPart::Number)).collect());
        }
    }
}
