//! Declarations, which are read only once they apply to an element.

use std::sync::OnceLock;

use keyvis_scene::{Diagnostic, Span, nearest};
use lightningcss::properties::PropertyId;

use super::property::{Property, WideKeyword, canonical_name, is_harmless};
use super::token::{Token, tokenize};
use crate::properties::LONGHANDS;
use crate::{List, Name};

/// The declarations of one rule or attribute.
pub(crate) type Block = List<Declaration>;

pub(crate) struct Declaration {
    pub name: Name,
    pub text: Box<str>,
    pub important: bool,
    pub span: Option<Span>,
    /// Bare numbers are pixels, as in quirks mode and in SVG's attributes.
    pub unitless: bool,
    meaning: OnceLock<Meaning>,
}

pub(crate) enum Meaning {
    Known {
        property: &'static Property,
        logical: bool,
        value: Value,
    },
    Custom(List<Token>),
    Harmless,
    /// A warning, or an error if it is past a limit.
    Refused(Diagnostic),
}

pub(crate) enum Value {
    /// For each longhand.
    Split(Vec<List<Token>>),
    /// It holds a `var()`.
    Pending(List<Token>),
    Invalid,
}

/// What to write instead of a property that is not supported, by the start of its name.
const INSTEAD: &[(&str, &str)] = &[
    ("shape-image", "give shape-outside a circle(), ellipse() or polygon()"),
    ("offset-position", "give the start in offset-path itself"),
    ("text-stroke", "write -webkit-text-stroke"),
    ("text-fill-color", "write -webkit-text-fill-color"),
    ("line-clamp", "write display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: N"),
    ("animation-timeline", "nothing scrolls here; give the animation a duration and a delay"),
    ("animation-range", "nothing scrolls here; give the animation a duration and a delay"),
    ("anchor-", "use position: absolute inside the anchor"),
    ("position-", "use position: absolute inside the anchor"),
    ("corner-", "use border-radius or clip-path"),
];

/// Whether quirks mode takes a bare number for this property, by the list in the Quirks Mode standard.
pub(crate) fn has_unitless_quirk(name: &str) -> bool {
    const QUIRKY: &str = "background-position border-spacing border-width border-top-width border-right-width \
        border-bottom-width border-left-width top right bottom left clip font-size width height min-width min-height \
        max-width max-height letter-spacing word-spacing text-indent vertical-align margin margin-top margin-right \
        margin-bottom margin-left padding padding-top padding-right padding-bottom padding-left";
    QUIRKY.split(' ').any(|quirky| quirky == name)
}

impl Declaration {
    pub fn new(name: &str, text: &str, span: Option<Span>) -> Self {
        let name = Name::from(canonical_name(name));
        Self { name, text: text.trim().into(), important: false, span, unitless: false, meaning: OnceLock::new() }
    }

    pub fn is_custom(&self) -> bool {
        self.name.starts_with("--")
    }

    pub fn meaning(&self) -> &Meaning {
        self.meaning
            .get_or_init(|| self.read().unwrap_or_else(|refusal| Meaning::Refused(refusal.at(self.span.clone()))))
    }

    fn read(&self) -> Result<Meaning, Diagnostic> {
        let tokens = || tokenize(&self.text, self.span.as_ref().and_then(|span| span.file.as_deref()));
        if self.is_custom() {
            return Ok(Meaning::Custom(tokens()?));
        }
        let known = Property::named(&self.name).filter(|_| &*self.name != "-webkit-backdrop-filter");
        let Some((property, logical)) = known else {
            let does_nothing =
                matches!(&*self.text, "none" | "auto" | "normal") || WideKeyword::of(&tokens()?).is_some();
            return if does_nothing || is_harmless(&self.name) {
                Ok(Meaning::Harmless)
            } else {
                Err(self.unsupported())
            };
        };
        let tokens = tokens()?;
        let value = if tokens.iter().any(Token::has_variable) {
            Value::Pending(tokens)
        } else {
            self.split(property, &tokens).map_or(Value::Invalid, Value::Split)
        };
        let is_for_others =
            || self.text.is_empty() || ["-moz-", "-ms-", "-o-"].iter().any(|vendor| self.text.starts_with(vendor));
        Ok(if matches!(value, Value::Invalid) && is_for_others() {
            Meaning::Harmless
        } else {
            Meaning::Known { property, logical, value }
        })
    }

    pub fn split(&self, property: &Property, tokens: &List<Token>) -> Option<Vec<List<Token>>> {
        let with_unit = |token: &Token| match token {
            Token::Number(value) => Token::Dimension(*value, "px".into()),
            other => other.clone(),
        };
        property
            .split(tokens)
            .or_else(|| property.split(&tokens.iter().map(with_unit).collect()).filter(|_| self.unitless))
    }

    /// Whether it would take effect, as `@supports` asks.
    pub fn is_supported(&self) -> bool {
        !matches!(self.meaning(), Meaning::Refused(_) | Meaning::Known { value: Value::Invalid, .. })
    }

    /// What is wrong with it, as far as that shows without an element.
    pub fn problem(&self) -> Option<Diagnostic> {
        match self.meaning() {
            Meaning::Refused(refusal) => Some(refusal.clone()),
            Meaning::Known { value: Value::Invalid, .. } => Some(self.invalid(&self.text)),
            _ => None,
        }
    }

    fn unsupported(&self) -> Diagnostic {
        let name = &*self.name;
        let instead = INSTEAD.iter().find(|(start, _)| name.starts_with(start)).map(|(_, hint)| (*hint).to_owned());
        let is_standard = !matches!(PropertyId::from(name), PropertyId::Custom(_));
        let near = nearest(
            name,
            Property::names()
                .filter(|near| !is_standard && near.len().abs_diff(name.len()) <= 2 && near.get(..1) == name.get(..1)),
        );
        let hint = instead.or(near.map(|near| format!("did you mean `{near}`?")));
        let hint =
            hint.unwrap_or_else(|| "remove it, or get the effect with a property listed in docs/css.md".to_owned());
        Diagnostic::warning(
            "unsupported_property",
            format!("the property `{name}` is not supported and was ignored"),
            hint,
        )
    }

    /// `value` is the text once its variables are replaced.
    pub fn invalid(&self, value: &str) -> Diagnostic {
        const SHOWN: usize = 80;
        let shown: String = value.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(SHOWN).collect();
        let more = if shown.chars().count() == SHOWN { "…" } else { "" };
        let longhands = Property::named(&self.name).map(|(property, _)| &property.longhands[..]);
        let words = if let Some(&[id]) = longhands { LONGHANDS[id].keywords() } else { Vec::new() };
        let hint = match value.parse::<f32>() {
            _ if value.contains(':') && !value.contains(['(', '"', '\'']) => {
                "a semicolon seems to be missing".to_owned()
            }
            Ok(number) if number > 0.0 && Self::new(&self.name, "1px", None).is_supported() => {
                format!("add a unit, as in {value}px")
            }
            _ if self.name.starts_with("grid") && value.contains(['"', '\'']) && value.contains("repeat(") => {
                "repeat() cannot stand beside area names; write the tracks out, or use grid-template-columns".to_owned()
            }
            _ if value.ends_with(" inherit") => {
                "`inherit` must be the whole value; set the other parts with properties of their own".to_owned()
            }
            _ if !words.is_empty() => format!("use one of {}", words.join(", ")),
            _ => "correct it, or choose another value; docs/css.md lists what is supported".to_owned(),
        };
        let message = format!("`{}: {shown}{more}` is not a valid or supported value and was ignored", self.name);
        Diagnostic::warning("unsupported_value", message, hint).at(self.span.clone())
    }
}
