//! CSS values as trees of tokens, which outlive their source and are quick to read again.

use std::fmt::{self, Write};

use cssparser::{ParseError, Parser, ParserInput, ToCss};
use keyvis_scene::{Diagnostic, Rgba};

use crate::limits::{MAX_CSS_DEPTH, exceeded};
use crate::parse::color::{is_color_function, is_legacy_function, literal_color};
use crate::resources::rebase;
use crate::{List, Name};

/// White space and comments are not kept.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Token {
    Ident(Name),
    Number(f32),
    /// 0.5 for `50%`.
    Percent(f32),
    /// The unit is in lower case.
    Dimension(f32, Name),
    String(Name),
    Url(Name),
    /// A colour that depends on nothing, worked out once.
    Color {
        rgba: Rgba,
        legacy: bool,
        /// See [`crate::ColorStop::wide`].
        wide: Option<[f32; 3]>,
    },
    Delim(char),
    /// The name is in lower case, and empty for bare parentheses.
    Function(Name, List<Token>),
    Brackets(List<Token>),
    /// What no supported value holds.
    Other(Name),
}

impl Token {
    pub fn ident(word: &str) -> Self {
        Self::Ident(word.into())
    }

    pub fn is_word(&self, word: &str) -> bool {
        matches!(self, Self::Ident(ident) if ident.eq_ignore_ascii_case(word))
    }

    /// Whether it is, or holds, a function that is replaced for each element.
    pub fn has_variable(&self) -> bool {
        match self {
            Self::Function(name, _) if matches!(&**name, "var" | "env") => true,
            Self::Function(_, inner) | Self::Brackets(inner) => inner.iter().any(Self::has_variable),
            _ => false,
        }
    }
}

pub(crate) fn css_too_deep() -> Diagnostic {
    exceeded("CSS is nested too deeply", MAX_CSS_DEPTH, "look for brackets that are never closed")
}

/// `sheet` is the file that relative URLs start from.
pub(crate) fn tokenize(text: &str, sheet: Option<&str>) -> Result<List<Token>, Diagnostic> {
    read(&mut Parser::new(&mut ParserInput::new(text)), sheet, 0).map_err(|_| css_too_deep())
}

fn read<'i>(parser: &mut Parser<'i, '_>, sheet: Option<&str>, depth: usize) -> Result<List<Token>, ParseError<'i, ()>> {
    use cssparser::Token as Raw;
    if depth > MAX_CSS_DEPTH {
        return Err(parser.new_custom_error(()));
    }
    let inside = |parser: &mut Parser<'i, '_>| parser.parse_nested_block(|parser| read(parser, sheet, depth + 1));
    let mut tokens = Vec::new();
    loop {
        let start = parser.position();
        let Ok(raw) = parser.next().cloned() else { return Ok(tokens.into()) };
        tokens.push(match raw {
            Raw::Ident(word) => Token::ident(&word),
            Raw::Number { value, .. } => Token::Number(value),
            Raw::Percentage { unit_value, .. } => Token::Percent(unit_value),
            Raw::Dimension { value, unit, .. } => Token::Dimension(value, unit.to_ascii_lowercase().into()),
            Raw::QuotedString(text) => Token::String(Name::from(&*text)),
            Raw::UnquotedUrl(url) => Token::Url(rebase(sheet, &url).into()),
            Raw::Delim(character) => Token::Delim(character),
            Raw::Comma => Token::Delim(','),
            Raw::Hash(ref digits) | Raw::IDHash(ref digits) => {
                match cssparser::color::parse_hash_color(digits.as_bytes()) {
                    Ok((r, g, b, alpha)) => {
                        Token::Color { rgba: Rgba::new(r, g, b, 255).fade(alpha), legacy: true, wide: None }
                    }
                    Err(()) => Token::Other(raw.to_css_string().into()),
                }
            }
            Raw::ParenthesisBlock => Token::Function("".into(), inside(parser)?),
            Raw::SquareBracketBlock => Token::Brackets(inside(parser)?),
            Raw::Function(name) => {
                let arguments = inside(parser)?;
                function(&name.to_ascii_lowercase(), arguments, parser.slice_from(start), sheet)
            }
            other => Token::Other(other.to_css_string().into()),
        });
    }
}

fn function(name: &str, arguments: List<Token>, source: &str, sheet: Option<&str>) -> Token {
    if let ("url", [Token::String(url)]) = (name, &*arguments) {
        return Token::Url(rebase(sheet, url).into());
    }
    let is_plain = arguments.iter().all(|token| !matches!(token, Token::Function(..) | Token::Ident(_)));
    match (is_plain && is_color_function(name)).then(|| literal_color(source)).flatten() {
        Some((rgba, wide)) => Token::Color { rgba, legacy: is_legacy_function(name), wide },
        None => Token::Function(name.into(), arguments),
    }
}

/// Displays tokens as CSS.
pub(crate) struct Css<'a>(pub &'a [Token]);

impl fmt::Display for Css<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, token) in self.0.iter().enumerate() {
            if index > 0 && *token != Token::Delim(',') {
                f.write_char(' ')?;
            }
            match token {
                Token::Ident(word) => cssparser::serialize_identifier(word, f),
                Token::Number(value) => write!(f, "{value}"),
                Token::Percent(share) => write!(f, "{}%", (f64::from(*share) * 1e6).round() / 1e4),
                Token::Dimension(value, unit) => write!(f, "{value}{unit}"),
                Token::String(text) => cssparser::serialize_string(text, f),
                Token::Url(url) => write!(f, "url({})", Css(&[Token::String(url.clone())])),
                Token::Color { rgba, .. } => write!(f, "{rgba}"),
                Token::Delim(character) => f.write_char(*character),
                Token::Function(name, arguments) => write!(f, "{name}({})", Css(arguments)),
                Token::Brackets(inner) => write!(f, "[{}]", Css(inner)),
                Token::Other(text) => f.write_str(text),
            }?;
        }
        Ok(())
    }
}
