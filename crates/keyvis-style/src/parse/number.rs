//! Numbers, units, and the functions that calculate with them.

use std::f32::consts::{E, PI};

use super::text::MEDIUM;
use super::{Input, commas};
use crate::css::token::Token;
use crate::limits::MAX_LENGTH;
use crate::{ComputedStyle, Length};

#[derive(Clone, Copy)]
pub(crate) enum Quantity {
    Number(f32),
    Length(Length),
    Degrees(f32),
    Milliseconds(f32),
}

impl Quantity {
    /// Its size, unless that depends on a percentage.
    fn magnitude(self) -> Option<f32> {
        match self {
            Self::Number(value) | Self::Degrees(value) | Self::Milliseconds(value) => Some(value),
            Self::Length(length) => length.as_px(),
        }
    }

    /// Another size of the same kind.
    fn sized(self, value: f32) -> Self {
        let value = finite(value);
        match self {
            Self::Number(_) => Self::Number(value),
            Self::Length(_) => Self::Length(Length::px(value)),
            Self::Degrees(_) => Self::Degrees(value),
            Self::Milliseconds(_) => Self::Milliseconds(value),
        }
    }

    fn magnitudes(self, other: Self) -> Option<(f32, f32)> {
        let same_kind = std::mem::discriminant(&self) == std::mem::discriminant(&other);
        self.magnitude().zip(other.magnitude()).filter(|_| same_kind)
    }

    fn combine(self, other: Self, operate: impl Fn(f32, f32) -> f32) -> Option<Self> {
        self.magnitudes(other).map(|(a, b)| self.sized(operate(a, b)))
    }

    fn plus(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Length(a), Self::Length(b)) => a.plus(b).map(Self::Length),
            _ => self.combine(other, |a, b| a + b),
        }
    }

    fn times(self, factor: f32) -> Option<Self> {
        match (self, self.magnitude()) {
            (_, Some(value)) => Some(self.sized(value * factor)),
            (Self::Length(length), None) => Some(length.times(finite(factor))).filter(is_sane).map(Self::Length),
            _ => None,
        }
    }

    fn extreme(self, other: Self, larger: bool) -> Option<Self> {
        match (self, other) {
            (Self::Length(a), Self::Length(b)) => a.extreme(b, larger).map(Self::Length),
            _ => self.combine(other, if larger { f32::max } else { f32::min }),
        }
    }
}

fn is_sane(length: &Length) -> bool {
    length.value.px.is_finite() && length.value.share.abs() <= MAX_LENGTH
}

fn finite(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-MAX_LENGTH, MAX_LENGTH) }
}

pub(crate) fn quantity(input: &mut Input) -> Option<Quantity> {
    match input.take()? {
        Token::Number(value) => Some(Quantity::Number(finite(*value))),
        Token::Percent(share) => Some(Quantity::Length(Length::share(finite(*share)))),
        Token::Dimension(value, name) => unit(name, input)?.times(*value),
        Token::Function(name, arguments) if !name.is_empty() => calculate(name, input.with(arguments)),
        _ => None,
    }
}

/// The size of one of a unit.
fn unit(name: &str, input: &Input) -> Option<Quantity> {
    let around = input.surroundings;
    let measure = |style: Option<&ComputedStyle>| style.map(around.font_units).unwrap_or_default();
    let size = |style: Option<&ComputedStyle>| style.map_or(MEDIUM, |style| style.font_size);
    let line = |style: Option<&ComputedStyle>| {
        style.map_or(measure(None).line * MEDIUM, |style| style.line_height_in(measure(Some(style))))
    };
    let axis = |axis: &str, (width, height): (f32, f32)| match axis {
        "w" | "i" => Some(width / 100.0),
        "h" | "b" => Some(height / 100.0),
        "min" => Some(width.min(height) / 100.0),
        "max" => Some(width.max(height) / 100.0),
        _ => None,
    };
    let zoom = input.zoom();
    let root = around.root.or(input.style);
    let zoom_from_root = zoom / root.map_or(1.0, ComputedStyle::total_zoom);
    let px = match name {
        "px" => zoom,
        "em" | "ic" => input.font_size(),
        "rem" => size(root) * zoom_from_root,
        "deg" => return Some(Quantity::Degrees(1.0)),
        "rad" => return Some(Quantity::Degrees(180.0 / PI)),
        "grad" => return Some(Quantity::Degrees(0.9)),
        "turn" => return Some(Quantity::Degrees(360.0)),
        "s" => return Some(Quantity::Milliseconds(1000.0)),
        "ms" => return Some(Quantity::Milliseconds(1.0)),
        "ch" => measure(input.style).ch * input.font_size(),
        "ex" => measure(input.style).ex * input.font_size(),
        "cap" => measure(input.style).cap * input.font_size(),
        "lh" => line(input.style),
        "rlh" => line(root) * zoom_from_root,
        "pt" => zoom * 96.0 / 72.0,
        "pc" => zoom * 16.0,
        "in" => zoom * 96.0,
        "cm" => zoom * 96.0 / 2.54,
        "mm" => zoom * 96.0 / 25.4,
        "q" => zoom * 96.0 / 101.6,
        _ if name.starts_with("cq") => {
            around.container_was_used.set(true);
            axis(&name[2..], around.container)?
        }
        _ => zoom * axis(name.strip_prefix(['s', 'l', 'd']).unwrap_or(name).strip_prefix('v')?, around.viewport)?,
    };
    Some(Quantity::Length(Length::px(px)))
}

fn calculate(function: &str, mut input: Input) -> Option<Quantity> {
    use Quantity::{Degrees, Number};
    let roundings =
        [("nearest", f32::round as fn(f32) -> f32), ("up", f32::ceil), ("down", f32::floor), ("to-zero", f32::trunc)];
    let round = input.choice(&roundings).filter(|_| input.delim(',')).unwrap_or(f32::round);
    let number = |value: f32| Some(Number(finite(value)));
    let radians = |value: f32| Some(Degrees(finite(value.to_degrees())));
    match (function, &*input.whole(commas(sum))?) {
        ("calc" | "-webkit-calc", &[value]) => Some(value),
        ("min" | "max", [first, rest @ ..]) => rest.iter().try_fold(*first, |a, b| a.extreme(*b, function == "max")),
        ("clamp", &[low, value, high]) => value.extreme(high, false)?.extreme(low, true),
        ("round", &[Number(value)]) => number(round(value)),
        ("round", &[value, step]) => value.combine(step, |value, step| round(value / step) * step),
        ("mod", &[a, b]) => a.combine(b, |a, b| a - b * (a / b).floor()),
        ("rem", &[a, b]) => a.combine(b, |a, b| a % b),
        ("hypot", &[a, b]) => a.combine(b, libm::hypotf),
        ("abs", &[value]) => value.extreme(value.times(-1.0)?, true),
        ("sign", &[value]) => value.magnitude().and_then(|v| number(if v == 0.0 { 0.0 } else { v.signum() })),
        ("sin" | "cos" | "tan", &[angle]) => {
            let (sin, cos) = libm::sincosf(match angle {
                Number(radians) => radians,
                Degrees(degrees) => degrees.to_radians(),
                _ => return None,
            });
            number(if function == "sin" {
                sin
            } else if function == "cos" {
                cos
            } else {
                sin / cos
            })
        }
        ("asin", &[Number(value)]) => radians(libm::asinf(value)),
        ("acos", &[Number(value)]) => radians(libm::acosf(value)),
        ("atan", &[Number(value)]) => radians(libm::atanf(value)),
        ("atan2", &[y, x]) => y.magnitudes(x).and_then(|(y, x)| radians(libm::atan2f(y, x))),
        ("pow", &[Number(base), Number(power)]) => number(libm::powf(base, power)),
        ("sqrt", &[Number(value)]) => number(value.sqrt()),
        ("exp", &[Number(value)]) => number(libm::expf(value)),
        ("log", &[Number(value)]) => number(libm::logf(value)),
        _ => None,
    }
}

fn sum(input: &mut Input) -> Option<Quantity> {
    let mut total = product(input)?;
    loop {
        if input.delim('+') {
            total = total.plus(product(input)?)?;
        } else if input.delim('-') {
            total = total.plus(product(input)?.times(-1.0)?)?;
        } else {
            return Some(total);
        }
    }
}

fn product(input: &mut Input) -> Option<Quantity> {
    let mut total = operand(input)?;
    loop {
        total = if input.delim('*') {
            match (total, operand(input)?) {
                (Quantity::Number(factor), value) | (value, Quantity::Number(factor)) => value.times(factor)?,
                _ => return None,
            }
        } else if input.delim('/') {
            match operand(input)? {
                Quantity::Number(divisor) => total.times(1.0 / divisor)?,
                divisor => total.magnitudes(divisor).map(|(a, b)| Quantity::Number(finite(a / b)))?,
            }
        } else {
            return Some(total);
        };
    }
}

fn operand(input: &mut Input) -> Option<Quantity> {
    if let Some(inner) = input.arguments("") {
        return inner.whole(sum);
    }
    let constant = input.choice(&[("pi", PI), ("e", E), ("infinity", MAX_LENGTH), ("-infinity", -MAX_LENGTH)]);
    constant.map(Quantity::Number).or_else(|| quantity(input))
}

/// A negative value is an error where it is written out, and is raised to 0 where it is calculated.
fn is_negative(input: &Input) -> bool {
    matches!(input.tokens.first(), Some(Token::Number(v) | Token::Percent(v) | Token::Dimension(v, _)) if *v < 0.0)
}

pub(crate) fn number(input: &mut Input) -> Option<f32> {
    if let Quantity::Number(value) = quantity(input)? { Some(value) } else { None }
}

/// A number that is not negative.
pub(crate) fn amount(input: &mut Input) -> Option<f32> {
    if is_negative(input) { None } else { number(input).map(|value| value.max(0.0)) }
}

pub(crate) fn integer(input: &mut Input) -> Option<i32> {
    let has_fraction = matches!(input.tokens.first(), Some(Token::Number(value)) if value.fract() != 0.0);
    number(input).filter(|_| !has_fraction).map(|value| value.round() as i32)
}

/// An integer from 1.
pub(crate) fn count(input: &mut Input) -> Option<u32> {
    integer(input)?.try_into().ok().filter(|&count| count > 0)
}

/// A number, or a percentage of 1.
pub(crate) fn factor(input: &mut Input) -> Option<f32> {
    match quantity(input)? {
        Quantity::Number(value) => Some(value),
        Quantity::Length(length) => length.as_share(),
        _ => None,
    }
}

pub(crate) fn opacity(input: &mut Input) -> Option<f32> {
    factor(input).map(|value| value.clamp(0.0, 1.0))
}

pub(crate) fn length(input: &mut Input) -> Option<Length> {
    match quantity(input)? {
        Quantity::Length(length) => Some(length),
        Quantity::Number(0.0) => Some(Length::ZERO),
        _ => None,
    }
}

/// A length or percentage that is not negative.
pub(crate) fn extent(input: &mut Input) -> Option<Length> {
    if is_negative(input) {
        None
    } else {
        length(input).map(|length| length.extreme(Length::ZERO, true).unwrap_or(length))
    }
}

/// A length in SVG, where a bare number is pixels.
pub(crate) fn user_length(input: &mut Input) -> Option<Length> {
    input.attempt(number).map(Length::px).or_else(|| length(input))
}

pub(crate) fn pixels(input: &mut Input) -> Option<f32> {
    length(input)?.as_px()
}

/// Pixels that are not negative.
pub(crate) fn distance(input: &mut Input) -> Option<f32> {
    extent(input)?.as_px()
}

/// Pixels, where a percentage is of the font size.
pub(crate) fn font_relative(input: &mut Input) -> Option<f32> {
    Some(finite(length(input)?.resolve(input.font_size())))
}

pub(crate) fn angle(input: &mut Input) -> Option<f32> {
    match quantity(input)? {
        Quantity::Degrees(degrees) => Some(degrees),
        Quantity::Number(0.0) => Some(0.0),
        _ => None,
    }
}

pub(crate) fn time(input: &mut Input) -> Option<f32> {
    if let Quantity::Milliseconds(time) = quantity(input)? { Some(time) } else { None }
}

pub(crate) fn duration(input: &mut Input) -> Option<f32> {
    if is_negative(input) { None } else { time(input).map(|time| time.max(0.0)) }
}
