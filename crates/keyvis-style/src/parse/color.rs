//! Colours, which lightningcss reads and converts.

use keyvis_scene::Rgba;
use lightningcss::traits::Parse;
use lightningcss::values::color::{self as lightning, ColorSpace as _, HueInterpolationMethod};

use super::number::{Quantity, quantity};
use super::{Input, keyword, read, reference, spaces};
use crate::css::token::{Css, Token};
use crate::{ColorSpace, ColorStop, CssColor, HueMethod, Interpolation, SvgPaint};

/// Reads any CSS colour that does not depend on an element.
pub fn parse_color(css: &str) -> Option<Rgba> {
    read(css, rgba)
}

/// Gradients of only these mix in sRGB by default, and others in Oklab.
pub(crate) fn is_legacy_function(name: &str) -> bool {
    matches!(name, "rgb" | "rgba" | "hsl" | "hsla" | "hwb")
}

pub(crate) fn is_color_function(name: &str) -> bool {
    is_legacy_function(name) || matches!(name, "lab" | "lch" | "oklab" | "oklch" | "color" | "color-mix")
}

/// The colour, and its unclipped channels if it lies outside sRGB.
pub(crate) fn literal_color(css: &str) -> Option<(Rgba, Option<[f32; 3]>)> {
    clipped(&lightning::CssColor::parse_string(css).ok()?)
}

/// Browsers clip each channel to sRGB, where lightningcss would lower the chroma.
fn clipped(color: &lightning::CssColor) -> Option<(Rgba, Option<[f32; 3]>)> {
    let lightning::SRGB { r, g, b, alpha } = lightning::SRGB::try_from(color).ok()?.resolve_missing();
    let is_wide = [r, g, b].iter().all(|v| v.is_finite()) && [r, g, b].iter().any(|v| !(0.0..=1.0).contains(v));
    Some((Rgba::from_unit([r, g, b, alpha]), is_wide.then_some([r, g, b])))
}

pub(crate) fn color(input: &mut Input) -> Option<CssColor> {
    if input.word("currentcolor") {
        return Some(CssColor { rgba: input.style.map_or(Rgba::BLACK, |style| style.color), is_current: true });
    }
    let dark = input.style.is_some_and(|style| style.dark_scheme);
    let rgba = match input.take()? {
        Token::Color { rgba, .. } => *rgba,
        Token::Ident(name) => named(&name.to_ascii_lowercase(), dark)?,
        Token::Function(name, arguments) if &**name == "light-dark" => {
            match *input.with(arguments).whole(super::commas(color))? {
                [light_color, dark_color] => return Some(if dark { dark_color } else { light_color }),
                _ => return None,
            }
        }
        Token::Function(name, arguments) if is_color_function(name) => {
            let arguments = absolute(name, input.with(arguments)).unwrap_or_else(|| arguments.to_vec());
            let arguments: Vec<Token> = arguments.iter().map(|token| settled(token, input)).collect();
            literal_color(&format!("{name}({})", Css(&arguments)))?.0
        }
        _ => return None,
    };
    Some(rgba.into())
}

pub(crate) fn rgba(input: &mut Input) -> Option<Rgba> {
    color(input).map(|color| color.rgba)
}

/// The arguments of `oklch(from red l c h)` and its kin, with the channels' names replaced by numbers.
fn absolute(function: &str, mut input: Input) -> Option<Vec<Token>> {
    use lightning::{HSL, HWB, LAB, LCH, OKLAB, OKLCH, RGB};
    fn channels<Space: lightning::ColorSpace + From<lightning::RGBA>>(origin: Rgba) -> [(&'static str, f32); 4] {
        let color = Space::from(to_lightning(origin)).resolve_missing();
        let (names, values) = (color.channels(), color.components());
        [(names.0, values.0), (names.1, values.1), (names.2, values.2), ("alpha", values.3)]
    }
    fn replace(token: &Token, channels: &[(&str, f32)]) -> Token {
        match (token, channels.iter().find(|(name, _)| token.is_word(name))) {
            (_, Some((_, value))) => Token::Number(*value),
            (Token::Function(name, inner), _) => {
                Token::Function(name.clone(), inner.iter().map(|token| replace(token, channels)).collect())
            }
            _ => token.clone(),
        }
    }
    let origin = input.word("from").then(|| rgba(&mut input))??;
    let channels = match function {
        "rgb" | "rgba" => channels::<RGB>(origin),
        "hsl" | "hsla" => channels::<HSL>(origin),
        "hwb" => channels::<HWB>(origin),
        "lab" => channels::<LAB>(origin),
        "lch" => channels::<LCH>(origin),
        "oklab" => channels::<OKLAB>(origin),
        "oklch" => channels::<OKLCH>(origin),
        _ => return None,
    };
    let own_alpha =
        (!input.tokens.contains(&Token::Delim('/'))).then(|| [Token::Delim('/'), Token::Number(channels[3].1)]);
    Some(input.tokens.iter().map(|token| replace(token, &channels)).chain(own_alpha.into_iter().flatten()).collect())
}

fn to_lightning(Rgba { r, g, b, a }: Rgba) -> lightning::RGBA {
    lightning::RGBA { red: r, green: g, blue: b, alpha: a }
}

/// Replaces an argument that depends on the element, or that is calculated, with its value.
fn settled(token: &Token, input: &Input) -> Token {
    if !matches!(token, Token::Ident(_) | Token::Function(..)) {
        return token.clone();
    }
    let alone = input.with(std::slice::from_ref(token));
    match alone.whole(quantity) {
        Some(Quantity::Number(value)) => Token::Number(value),
        Some(Quantity::Degrees(degrees)) => Token::Dimension(degrees, "deg".into()),
        Some(Quantity::Length(length)) => Token::Percent(length.resolve(1.0)),
        _ => alone.whole(rgba).map_or_else(|| token.clone(), |rgba| Token::Color { rgba, legacy: true, wide: None }),
    }
}

fn named(name: &str, dark: bool) -> Option<Rgba> {
    let grey = |light: u8, in_dark: u8| Some(if dark { in_dark } else { light }).map(|v| Rgba::new(v, v, v, 255));
    match name {
        "transparent" => Some(Rgba::TRANSPARENT),
        "canvas" => grey(255, 18),
        "canvastext" | "fieldtext" | "buttontext" => grey(0, 255),
        "field" => grey(255, 59),
        "buttonface" => grey(239, 107),
        "buttonborder" => grey(118, 133),
        "graytext" => grey(128, 128),
        "linktext" => Some(if dark { Rgba::new(158, 158, 255, 255) } else { Rgba::new(0, 0, 238, 255) }),
        _ => cssparser::color::parse_named_color(name).ok().map(|(r, g, b)| Rgba::new(r, g, b, 255)),
    }
}

/// Whether the dark scheme is the only one offered.
pub(crate) fn color_scheme(input: &mut Input) -> Option<bool> {
    let words = spaces(super::name)(input)?;
    let offers = |scheme: &str| words.iter().any(|word| word.eq_ignore_ascii_case(scheme));
    Some(offers("dark") && !offers("light"))
}

pub(crate) fn svg_paint(input: &mut Input) -> Option<SvgPaint> {
    if let Some(id) = input.attempt(reference) {
        return Some(SvgPaint::Server(id, if input.word("none") { None } else { input.attempt(rgba) }));
    }
    let words = [
        ("none", SvgPaint::None),
        ("context-fill", SvgPaint::ContextFill),
        ("context-stroke", SvgPaint::ContextStroke),
    ];
    input.choice(&words).or_else(|| color(input).map(SvgPaint::Color))
}

/// `in oklch longer hue`.
pub(crate) fn interpolation(input: &mut Input) -> Option<Interpolation> {
    input.word("in").then_some(())?;
    let space = keyword(input)?;
    let hue = input.attempt(|input| keyword(input).filter(|_| input.word("hue")));
    Some(Interpolation { space, hue: hue.unwrap_or(HueMethod::Shorter) })
}

impl Interpolation {
    /// The colour at `progress` between two stops.
    pub fn mix(self, from: &ColorStop, to: &ColorStop, progress: f32) -> Rgba {
        use lightning::{CssColor as Color, HSL, HWB, LAB, LCH, OKLAB, OKLCH, SRGBLinear};
        let interpolate = match self.space {
            ColorSpace::Srgb => return from.color.mix(to.color, progress),
            ColorSpace::SrgbLinear => Color::interpolate::<SRGBLinear>,
            ColorSpace::Oklab => Color::interpolate::<OKLAB>,
            ColorSpace::Oklch => Color::interpolate::<OKLCH>,
            ColorSpace::Lab => Color::interpolate::<LAB>,
            ColorSpace::Lch => Color::interpolate::<LCH>,
            ColorSpace::Hsl => Color::interpolate::<HSL>,
            ColorSpace::Hwb => Color::interpolate::<HWB>,
        };
        let hue = match self.hue {
            HueMethod::Shorter => HueInterpolationMethod::Shorter,
            HueMethod::Longer => HueInterpolationMethod::Longer,
            HueMethod::Increasing => HueInterpolationMethod::Increasing,
            HueMethod::Decreasing => HueInterpolationMethod::Decreasing,
        };
        let mut to = *to;
        if self.hue == HueMethod::Longer && from.color == to.color {
            // lightningcss stays put between equal hues. From a slightly lower one, the long way is a whole turn.
            let [r, g, b, _] = to.color.to_unit();
            let [r, g, b] = to.wide.unwrap_or([r, g, b]);
            to.wide = Some([(r, g), (g, b), (b, r)].map(|(own, next)| own + (next - own) / 512.0));
        }
        let [a, b] = [from, &to].map(|stop| match stop.wide {
            Some([r, g, b]) => {
                let channels = lightning::SRGB { r, g, b, alpha: stop.color.to_unit()[3] };
                Color::Predefined(Box::new(lightning::PredefinedColor::SRGB(channels)))
            }
            None => Color::RGBA(to_lightning(stop.color)),
        });
        interpolate(&a, 1.0 - progress, &b, progress, hue)
            .ok()
            .and_then(|mixed| clipped(&mixed))
            .map_or(from.color, |(rgba, _)| rgba)
    }
}
