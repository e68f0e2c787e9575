//! Reads and writes `style` attributes.

use cssparser::{Delimiter, ParseError, Parser, ParserInput, Token};
use keyvis_scene::Rgba;
use keyvis_style::{Document, DomId, parse_color};

/// A property and its value, as written.
pub type Declaration = (String, String);

/// The pieces between semicolons, each with whether all its brackets and strings are whole.
fn pieces(css: &str) -> Vec<(&str, bool)> {
    let mut input = ParserInput::new(css);
    let mut parser = Parser::new(&mut input);
    let mut pieces = Vec::new();
    while !parser.is_exhausted() {
        parser.skip_whitespace();
        let start = parser.position();
        let whole = parser.parse_until_before(Delimiter::Semicolon, |parser| {
            while let Ok(token) = parser.next() {
                if token.is_parse_error() || *token == Token::CurlyBracketBlock {
                    return Err::<(), ParseError<()>>(parser.new_custom_error(()));
                }
            }
            Ok(())
        });
        pieces.push((parser.slice_from(start).trim(), whole.is_ok()));
        let _semicolon = parser.next();
    }
    pieces.retain(|(piece, _)| !piece.is_empty());
    pieces
}

fn property_of(piece: &str) -> Option<(String, &str)> {
    let (property, value) = piece.split_once(':')?;
    let property = property.trim();
    Some((if property.starts_with("--") { property.to_owned() } else { property.to_ascii_lowercase() }, value.trim()))
}

/// `None` unless `css` is one or more declarations.
pub fn parse(css: &str) -> Option<Vec<Declaration>> {
    // A bracket, string or comment left open would swallow the end mark, as it would the next edit's declarations.
    let marked = format!("{css};end");
    let mut pieces = pieces(&marked);
    pieces.pop().filter(|(last, _)| *last == "end" && !pieces.is_empty())?;
    let declaration = |(piece, whole): (&str, bool)| {
        let (property, value) = property_of(piece).filter(|_| whole)?;
        let important = value.rsplit_once('!').filter(|(_, word)| word.trim().eq_ignore_ascii_case("important"));
        Some((property, important.map_or(value, |(value, _)| value.trim_end()).to_owned()))
    };
    pieces.into_iter().map(declaration).collect()
}

/// Whether the page may hold an `!important` rule, which a plain inline declaration would lose to.
pub fn has_rivals(html: &str) -> bool {
    let has_important_class =
        html.contains("tailwind") && [" !", "\"!", ":!", "! ", "!\""].iter().any(|sign| html.contains(sign));
    has_important_class || ["important", "IMPORTANT", ".css"].iter().any(|sign| html.contains(sign))
}

/// Puts `declarations` last in an element's style, in place of those for the same properties.
pub fn write(document: &mut Document, node: DomId, declarations: &[Declaration], forceful: bool) {
    let old = document.element(node).and_then(|element| element.attribute("style")).unwrap_or_default();
    let replaced =
        |piece: &str| property_of(piece).is_some_and(|(old, _)| declarations.iter().any(|(new, _)| *new == old));
    let kept = pieces(old).into_iter().filter(|(piece, whole)| *whole && !replaced(piece));
    let added = declarations.iter().filter(|(_, value)| !value.is_empty()).map(|(property, value)| {
        if forceful { format!("{property}: {value} !important") } else { format!("{property}: {value}") }
    });
    match kept.map(|(piece, _)| piece.to_owned()).chain(added).collect::<Vec<_>>().join("; ") {
        style if style.is_empty() => document.remove_attribute(node, "style"),
        style => document.set_attribute(node, "style", style),
    }
}

/// Puts `css` first in an element's style, where all that is already there wins over it.
pub fn write_first(document: &mut Document, node: DomId, css: &str) {
    let old = document.element(node).and_then(|element| element.attribute("style")).unwrap_or_default();
    document.set_attribute(node, "style", format!("{css};{old}"));
}

/// `text` as a CSS string.
pub fn quoted(text: &str) -> String {
    let mut string = String::new();
    cssparser::serialize_string(text, &mut string).expect("writing to a string cannot fail");
    string
}

/// The colours that a value spells out, such as the stops of a gradient.
pub fn colours_in(value: &str) -> Vec<Rgba> {
    fn collect(parser: &mut Parser, depth: usize, found: &mut Vec<Rgba>) {
        loop {
            parser.skip_whitespace();
            let start = parser.position();
            let mut inner = Vec::new();
            match parser.next() {
                Ok(Token::Function(_)) if depth > 0 => {
                    let _ = parser.parse_nested_block(|parser| {
                        collect(parser, depth - 1, &mut inner);
                        Ok::<(), ParseError<()>>(())
                    });
                }
                Ok(Token::Ident(name)) if name.eq_ignore_ascii_case("currentcolor") => continue,
                Ok(Token::Ident(_) | Token::Hash(_) | Token::IDHash(_)) => {}
                Ok(_) => continue,
                Err(_) => return,
            }
            found.extend(parse_color(parser.slice_from(start)).map_or(inner, |colour| vec![colour]));
        }
    }
    let mut found = Vec::new();
    collect(&mut Parser::new(&mut ParserInput::new(value)), 4, &mut found);
    found.retain(|colour| colour.a > 0);
    found
}
