//! Reads tokens straight into computed values.
//!
//! A parser is a function from an [`Input`] to `Option<T>`. It takes what it understands from the front; after `None`
//! the input is wherever it stopped, unless it was run through [`Input::attempt`].

pub(crate) mod boxes;
pub(crate) mod color;
pub(crate) mod effects;
pub(crate) mod grid;
pub(crate) mod image;
pub(crate) mod number;
pub(crate) mod shape;
pub(crate) mod text;

use std::cell::Cell;

use keyvis_scene::Size;

use crate::css::token::{Token, tokenize};
use crate::{ComputedStyle, FontUnits, Keyword, List, Name};

/// What relative units are measured against, beyond the element's own font.
pub(crate) struct Surroundings<'a> {
    pub viewport: (f32, f32),
    /// The width and height of the nearest containers.
    pub container: (f32, f32),
    pub container_was_used: Cell<bool>,
    /// Absent for the root itself.
    pub root: Option<&'a ComputedStyle>,
    pub font_units: &'a dyn Fn(&ComputedStyle) -> FontUnits,
}

impl Default for Surroundings<'_> {
    /// Good enough to tell whether a value is valid.
    fn default() -> Self {
        let viewport = (Size::default().width as f32, Size::default().height as f32);
        let font_units = &|_: &ComputedStyle| FontUnits::default();
        Self { viewport, container: viewport, container_was_used: Cell::new(false), root: None, font_units }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub tokens: &'a [Token],
    /// The style being computed, in which the property being read still has its inherited value.
    /// Absent when only the syntax matters.
    pub style: Option<&'a ComputedStyle>,
    pub surroundings: &'a Surroundings<'a>,
}

pub(crate) trait Parser<T>: Fn(&mut Input) -> Option<T> {}

impl<T, F: Fn(&mut Input) -> Option<T>> Parser<T> for F {}

impl<'a> Input<'a> {
    pub fn detached(tokens: &'a [Token], surroundings: &'a Surroundings<'a>) -> Self {
        Self { tokens, style: None, surroundings }
    }

    /// Other tokens, in the same context.
    pub fn with<'b>(&self, tokens: &'b [Token]) -> Input<'b>
    where
        'a: 'b,
    {
        Input { tokens, style: self.style, surroundings: self.surroundings }
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    pub fn take(&mut self) -> Option<&'a Token> {
        self.tokens.split_off_first()
    }

    /// Runs a parser, and takes nothing if it fails.
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = parse(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    /// Runs a parser that must take everything.
    pub fn whole<T>(mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        parse(&mut self).filter(|_| self.is_empty())
    }

    /// The tokens that a parser takes.
    pub fn slice<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<&'a [Token]> {
        let all = self.tokens;
        self.attempt(parse)?;
        Some(&all[..all.len() - self.tokens.len()])
    }

    /// Takes the next token if it is this word.
    pub fn word(&mut self, word: &str) -> bool {
        self.attempt(|input| input.take().filter(|token| token.is_word(word))).is_some()
    }

    pub fn delim(&mut self, character: char) -> bool {
        self.attempt(|input| input.take().filter(|token| **token == Token::Delim(character))).is_some()
    }

    /// Takes the next token if it is one of these words.
    pub fn choice<T: Clone>(&mut self, words: &[(&str, T)]) -> Option<T> {
        self.attempt(|input| {
            let token = input.take()?;
            words.iter().find(|(word, _)| token.is_word(word)).map(|(_, value)| value.clone())
        })
    }

    /// Takes the next token if it is a function, giving its name and arguments.
    pub fn function(&mut self) -> Option<(&'a str, Self)> {
        self.attempt(|input| match input.take()? {
            Token::Function(name, arguments) => Some((&**name, input.with(arguments))),
            _ => None,
        })
    }

    /// Takes the next token if it is this function, giving its arguments.
    pub fn arguments(&mut self, name: &str) -> Option<Self> {
        self.attempt(|input| input.function().filter(|(found, _)| *found == name)).map(|(_, arguments)| arguments)
    }

    /// Runs a parser for as long as it succeeds.
    pub fn many<T>(&mut self, parse: impl Parser<T>) -> Vec<T> {
        std::iter::from_fn(|| self.attempt(|input| parse(input))).collect()
    }

    pub fn zoom(&self) -> f32 {
        self.style.map_or(1.0, ComputedStyle::total_zoom)
    }

    pub fn font_size(&self) -> f32 {
        self.style.map_or(text::MEDIUM, |style| style.font_size)
    }
}

/// Reads a whole piece of text that depends on no element.
pub(crate) fn read<T>(text: &str, parse: impl FnOnce(&mut Input) -> Option<T>) -> Option<T> {
    Input::detached(&tokenize(text, None).ok()?, &Surroundings::default()).whole(parse)
}

pub(crate) fn keyword<K: Keyword>(input: &mut Input) -> Option<K> {
    input.choice(K::WORDS)
}

pub(crate) fn name(input: &mut Input) -> Option<Name> {
    if let Token::Ident(name) = input.take()? { Some(name.clone()) } else { None }
}

pub(crate) fn string(input: &mut Input) -> Option<Name> {
    if let Token::String(text) = input.take()? { Some(text.clone()) } else { None }
}

pub(crate) fn name_or_string(input: &mut Input) -> Option<Name> {
    input.attempt(name).or_else(|| string(input))
}

pub(crate) fn url(input: &mut Input) -> Option<Name> {
    if let Token::Url(url) = input.take()? { Some(url.clone()) } else { None }
}

/// The id in `url(#id)`.
pub(crate) fn reference(input: &mut Input) -> Option<Name> {
    url(input)?.strip_prefix('#').map(Name::from)
}

/// `None` for `word`.
pub(crate) fn unless<T>(word: &str, parse: impl Parser<T>) -> impl Parser<Option<T>> {
    move |input: &mut Input| if input.word(word) { Some(None) } else { parse(input).map(Some) }
}

/// An empty list for `none`.
pub(crate) fn none_or<T>(parse: impl Parser<List<T>>) -> impl Parser<List<T>> {
    move |input: &mut Input| if input.word("none") { Some(List::default()) } else { parse(input) }
}

pub(crate) fn commas<T>(parse: impl Parser<T>) -> impl Parser<List<T>> {
    move |input: &mut Input| {
        let mut items = vec![parse(input)?];
        while input.delim(',') {
            items.push(parse(input)?);
        }
        Some(items.into())
    }
}

pub(crate) fn spaces<T>(parse: impl Parser<T>) -> impl Parser<List<T>> {
    move |input: &mut Input| Some(input.many(&parse)).filter(|items| !items.is_empty()).map(List::from)
}

/// The second is the first unless it is given.
pub(crate) fn one_or_two<T: Clone>(parse: impl Parser<T>) -> impl Parser<(T, T)> {
    move |input: &mut Input| {
        let first = parse(input)?;
        Some((first.clone(), input.attempt(|input| parse(input)).unwrap_or(first)))
    }
}

/// Spreads one to four values over top, right, bottom and left.
pub(crate) fn clockwise<T: Clone>(values: &[T]) -> Option<[T; 4]> {
    let sides = match values {
        [all] => [all, all, all, all],
        [y, x] => [y, x, y, x],
        [top, x, bottom] => [top, x, bottom, x],
        [top, right, bottom, left] => [top, right, bottom, left],
        _ => return None,
    };
    Some(sides.map(T::clone))
}

pub(crate) fn sides<T: Clone>(values: &[T]) -> Option<keyvis_scene::Sides<T>> {
    clockwise(values).map(|[top, right, bottom, left]| keyvis_scene::Sides { top, right, bottom, left })
}
