//! `@keyframes`, `@font-face` and `@property`.

use std::ops::RangeInclusive;

use cssparser::{Parser, ParserInput, UnicodeRange};
use keyvis_scene::{Diagnostic, Diagnostics};

use super::declaration::{Block, Declaration};
use super::sheet::{Item, RawRule, declarations, report};
use super::token::{Token, tokenize};
use crate::parse::text::{font_style, font_weight};
use crate::parse::{Input, Surroundings, commas, name, name_or_string, read, spaces, string};
use crate::{FontFace, FontSource, FontStyle, List, Name};

/// The blocks of an `@keyframes` rule by rising offset, from 0 to 1.
pub(crate) type Keyframes = Vec<(f32, Vec<Block>)>;

/// Reads the body of an `@keyframes` rule. Fails only past a limit.
pub(crate) fn keyframes(body: Vec<Item>, diagnostics: &mut Diagnostics) -> Result<Keyframes, Diagnostic> {
    let offset = |input: &mut Input| match input.take()? {
        Token::Percent(share @ 0.0..=1.0) => Some(*share),
        token => ["from", "to"].iter().position(|word| token.is_word(word)).map(|end| end as f32),
    };
    let not_a_keyframe = |text: &str, span| {
        let hint = "write `from`, `to` or a percentage from 0% to 100%, then the declarations in braces";
        Diagnostic::warning("bad_keyframe", format!("`{text}` does not start a keyframe, and was ignored"), hint)
            .at(span)
    };
    let mut frames = Vec::new();
    for item in body {
        match item {
            Item::Rule(RawRule { prelude, body, span, .. }) => match read(prelude, commas(offset)) {
                Some(offsets) => {
                    let all = declarations(body.unwrap_or_default(), diagnostics)?;
                    let block: Block = all.into_iter().filter(|declaration| !declaration.important).collect();
                    frames.extend(offsets.iter().map(|&offset| (offset, block.clone())));
                }
                None => diagnostics.push(not_a_keyframe(prelude, span)),
            },
            Item::Declaration(declaration) => diagnostics.push(not_a_keyframe(&declaration.name, declaration.span)),
            Item::Broken(problem) => report(diagnostics, problem)?,
        }
    }
    frames.sort_by(|a, b| a.0.total_cmp(&b.0));
    let merged =
        frames.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|frame| frame.1.clone()).collect()));
    Ok(merged.collect())
}

pub(crate) fn font_face(rule: &RawRule) -> Result<FontFace, Diagnostic> {
    let text = |name| rule.descriptor(name).map_or("", |descriptor| &*descriptor.text);
    let weights = read(text("font-weight"), spaces(font_weight));
    let face = read(text("font-family"), family_name).zip(rule.descriptor("src").and_then(sources));
    let (family, sources) = face.ok_or_else(|| {
        let hint = "write font-family: \"Name\"; src: url(name.woff2)";
        Diagnostic::warning("bad_font_face", "an @font-face rule lacks a font-family or a src", hint)
            .at(rule.span.clone())
    })?;
    Ok(FontFace {
        family,
        sources,
        weight: weights
            .map(|weights| weights[0].min(weights[weights.len() - 1])..=weights[0].max(weights[weights.len() - 1])),
        style: read(text("font-style").split(' ').next().unwrap_or_default(), font_style).unwrap_or(FontStyle::Normal),
        unicode_range: unicode_ranges(text("unicode-range")),
        span: rule.span.clone(),
    })
}

fn family_name(input: &mut Input) -> Option<String> {
    input.attempt(string).map(|quoted| quoted.to_string()).or_else(|| Some(spaces(name)(input)?.join(" ")))
}

fn sources(descriptor: &Declaration) -> Option<Vec<FontSource>> {
    let tokens = tokenize(&descriptor.text, descriptor.span.as_ref().and_then(|span| span.file.as_deref())).ok()?;
    let surroundings = Surroundings::default();
    let source = |tokens: &[Token]| {
        let mut input = Input::detached(tokens, &surroundings);
        if let Some(local) = input.arguments("local") {
            return local.whole(family_name).map(FontSource::Local);
        }
        let url = crate::parse::url(&mut input)?;
        let format = input.arguments("format").and_then(|format| format.whole(name_or_string));
        (!matches!(format.as_deref(), Some("embedded-opentype" | "svg"))).then(|| FontSource::Url(url.to_string()))
    };
    Some(tokens.split(|token| *token == Token::Delim(',')).filter_map(source).collect())
        .filter(|list: &Vec<_>| !list.is_empty())
}

fn unicode_ranges(text: &str) -> Vec<RangeInclusive<u32>> {
    let range = |piece| UnicodeRange::parse(&mut Parser::new(&mut ParserInput::new(piece))).ok();
    text.split(',').filter_map(range).map(|range| range.start..=range.end).collect()
}

/// What `@property` says of a custom property.
#[derive(Default)]
pub(crate) struct Registration {
    pub inherits: bool,
    pub initial: Option<List<Token>>,
    /// It has a type, so it changes smoothly between keyframes.
    pub is_typed: bool,
    pub is_integer: bool,
}

pub(crate) fn registration(rule: &RawRule) -> Option<(Name, Registration)> {
    let syntax = read(&rule.descriptor("syntax")?.text, string)?;
    let registration = Registration {
        inherits: read(&rule.descriptor("inherits")?.text, |input| input.choice(&[("true", true), ("false", false)]))?,
        initial: rule.descriptor("initial-value").and_then(|initial| tokenize(&initial.text, None).ok()),
        is_typed: syntax.trim() != "*",
        is_integer: syntax.trim() == "<integer>",
    };
    Some((read(rule.prelude, name)?, registration)).filter(|(_, it)| it.initial.is_some() || !it.is_typed)
}
