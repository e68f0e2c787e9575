//! The conditions of `@media`, `@container` and `@supports`, which lightningcss reads.

use cssparser::{Parser, ParserInput};
use lightningcss::media_query::{
    MediaCondition, MediaFeatureComparison as Comparison, MediaFeatureName, MediaFeatureValue, MediaList, MediaType,
    Operator, Qualifier, QueryFeature,
};
use lightningcss::rules::container::{ContainerCondition, ContainerName};
use lightningcss::rules::supports::SupportsCondition;
use lightningcss::traits::{Parse, ParseWithOptions, ToCss};

use super::declaration::Declaration;
use super::property::{Property, is_harmless};
use super::selector::Selectors;
use crate::Name;
use crate::parse::number::pixels;
use crate::parse::read;

/// A condition with all settled but the size of the canvas or container.
pub(crate) enum Query {
    Fixed(bool),
    Not(Box<Query>),
    All(Vec<Query>),
    Any(Vec<Query>),
    /// A measure of a width and height, compared with a number.
    Compare(fn(f32, f32) -> f32, Comparison, f32),
}

/// The device that a page is drawn for: a desktop screen, with no preferences.
const DEVICE: &[(&str, &str)] = &[
    ("prefers-color-scheme", "light"),
    ("prefers-reduced-motion", "no-preference"),
    ("prefers-reduced-transparency", "no-preference"),
    ("prefers-contrast", "no-preference"),
    ("forced-colors", "none"),
    ("hover", "hover"),
    ("any-hover", "hover"),
    ("pointer", "fine"),
    ("any-pointer", "fine"),
    ("color-gamut", "srgb"),
    ("dynamic-range", "standard"),
    ("display-mode", "browser"),
    ("update", "fast"),
    ("scripting", "enabled"),
];

impl Query {
    pub fn holds(&self, size: (f32, f32)) -> bool {
        match self {
            Self::Fixed(answer) => *answer,
            Self::Not(query) => !query.holds(size),
            Self::All(queries) => queries.iter().all(|query| query.holds(size)),
            Self::Any(queries) => queries.iter().any(|query| query.holds(size)),
            Self::Compare(measure, comparison, value) => {
                let measured = measure(size.0, size.1);
                match comparison {
                    Comparison::Equal => measured == *value,
                    Comparison::GreaterThan => measured > *value,
                    Comparison::GreaterThanEqual => measured >= *value,
                    Comparison::LessThan => measured < *value,
                    Comparison::LessThanEqual => measured <= *value,
                }
            }
        }
    }

    pub fn media(text: &str) -> Option<Self> {
        let list = Parser::new(&mut ParserInput::new(text))
            .parse_entirely(|input| MediaList::parse(input, &Default::default()))
            .ok()?;
        let queries = list.media_queries.iter().map(|query| {
            let is_screen = Self::Fixed(matches!(query.media_type, MediaType::All | MediaType::Screen));
            let both = Self::All(query.condition.iter().map(Self::from_media).chain([is_screen]).collect());
            if query.qualifier == Some(Qualifier::Not) { Self::Not(Box::new(both)) } else { both }
        });
        Some(if list.media_queries.is_empty() { Self::Fixed(true) } else { Self::Any(queries.collect()) })
    }

    fn from_media(condition: &MediaCondition) -> Self {
        match condition {
            MediaCondition::Feature(feature) => Self::from_feature(feature).unwrap_or(Self::Fixed(false)),
            MediaCondition::Not(inner) => Self::Not(Box::new(Self::from_media(inner))),
            MediaCondition::Operation { operator, conditions } => {
                Self::join(*operator, conditions.iter().map(Self::from_media).collect())
            }
            MediaCondition::Unknown(_) => Self::Fixed(false),
        }
    }

    /// The container's name, if any, and the condition. Only its size can be asked about.
    pub fn container(text: &str) -> Option<(Option<Name>, Self)> {
        let mut input = ParserInput::new(text);
        let mut parser = Parser::new(&mut input);
        let name = parser.try_parse(ContainerName::parse).ok().map(|name| Name::from(&*name.0.0));
        let condition = ContainerCondition::parse_with_options(&mut parser, &Default::default()).ok()?;
        Some((name, Self::from_container(&condition)?))
    }

    fn from_container(condition: &ContainerCondition) -> Option<Self> {
        match condition {
            ContainerCondition::Feature(feature) => Self::from_feature(feature),
            ContainerCondition::Not(inner) => Some(Self::Not(Box::new(Self::from_container(inner)?))),
            ContainerCondition::Operation { operator, conditions } => {
                Some(Self::join(*operator, conditions.iter().map(Self::from_container).collect::<Option<_>>()?))
            }
            _ => None,
        }
    }

    fn join(operator: Operator, queries: Vec<Self>) -> Self {
        if operator == Operator::And { Self::All(queries) } else { Self::Any(queries) }
    }

    fn from_feature<Id: ToCss>(feature: &QueryFeature<Id>) -> Option<Self> {
        let (QueryFeature::Plain { name, .. }
        | QueryFeature::Boolean { name }
        | QueryFeature::Range { name, .. }
        | QueryFeature::Interval { name, .. }) = feature;
        let MediaFeatureName::Standard(id) = name else { return None };
        let name = id.to_css_string(Default::default()).ok()?;
        let setting = DEVICE.iter().find(|(known, _)| *known == name).map(|(_, setting)| *setting);
        let compare = |comparison, value| Some(Self::Compare(measure(&name)?, comparison, number(value)?));
        match feature {
            QueryFeature::Plain { value: MediaFeatureValue::Ident(word), .. } if name == "orientation" => {
                let comparison =
                    if &*word.0 == "portrait" { Comparison::LessThanEqual } else { Comparison::GreaterThan };
                Some(Self::Compare(measure("aspect-ratio")?, comparison, 1.0))
            }
            QueryFeature::Plain { value: MediaFeatureValue::Ident(word), .. } => {
                Some(Self::Fixed(word.0.eq_ignore_ascii_case(setting?)))
            }
            QueryFeature::Plain { value, .. } => compare(Comparison::Equal, value),
            QueryFeature::Boolean { .. } => Some(Self::Fixed(
                setting.map_or(measure(&name).is_some(), |word| !matches!(word, "none" | "no-preference")),
            )),
            QueryFeature::Range { operator, value, .. } => compare(*operator, value),
            // `low < x` is the same as `not (x <= low)`.
            QueryFeature::Interval { start, start_operator, end, end_operator, .. } => {
                let outside = match start_operator {
                    Comparison::LessThan => Comparison::LessThanEqual,
                    Comparison::LessThanEqual => Comparison::LessThan,
                    Comparison::GreaterThan => Comparison::GreaterThanEqual,
                    _ => Comparison::GreaterThan,
                };
                Some(Self::All(vec![Self::Not(Box::new(compare(outside, start)?)), compare(*end_operator, end)?]))
            }
        }
    }
}

fn measure(feature: &str) -> Option<fn(f32, f32) -> f32> {
    Some(match feature.trim_start_matches("device-") {
        "width" | "inline-size" => |width, _| width,
        "height" | "block-size" => |_, height| height,
        "aspect-ratio" => |width, height| width / height,
        "resolution" | "-webkit-device-pixel-ratio" => |_, _| 1.0,
        "color" => |_, _| 8.0,
        _ => return None,
    })
}

fn number(value: &MediaFeatureValue) -> Option<f32> {
    use lightningcss::values::resolution::Resolution;
    match value {
        MediaFeatureValue::Length(length) => read(&length.to_css_string(Default::default()).ok()?, pixels),
        MediaFeatureValue::Number(value) | MediaFeatureValue::Resolution(Resolution::Dppx(value)) => Some(*value),
        MediaFeatureValue::Resolution(Resolution::Dpi(dots)) => Some(dots / 96.0),
        MediaFeatureValue::Integer(value) => Some(*value as f32),
        MediaFeatureValue::Ratio(ratio) => Some(ratio.0 / ratio.1),
        _ => None,
    }
}

/// Answers for what keyvis draws, so that a page's own fallback is taken where it is needed.
pub(crate) fn supports(text: &str) -> bool {
    fn holds(condition: &SupportsCondition) -> bool {
        match condition {
            SupportsCondition::Not(inner) => !holds(inner),
            SupportsCondition::And(all) => all.iter().all(holds),
            SupportsCondition::Or(any) => any.iter().any(holds),
            SupportsCondition::Declaration { property_id, value } => {
                let name = property_id.to_css_string(Default::default()).unwrap_or_default();
                // Pages use these to single out other browsers.
                let is_foreign =
                    name.starts_with("-moz-") || matches!(&*name, "-webkit-touch-callout" | "-webkit-hyphens");
                let is_known = name.starts_with("--") || Property::named(&name).is_some() || is_harmless(&name);
                is_known && !is_foreign && Declaration::new(&name, value, None).is_supported()
            }
            SupportsCondition::Selector(selector) => Selectors::parse(selector, None).is_some(),
            SupportsCondition::Unknown(_) => false,
        }
    }
    SupportsCondition::parse_string(text).is_ok_and(|condition| holds(&condition))
}
