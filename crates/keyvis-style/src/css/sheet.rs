//! Cuts a style sheet into rules and declarations that keep their text and position.
//!
//! lightningcss's own sheet drops both, and with them every value that it has no type for. So its tokenizer does the
//! cutting, and the pieces are read later, as far as they are needed.

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserInput, ParserState, QualifiedRuleParser,
    RuleBodyItemParser, RuleBodyParser, SourceLocation, StyleSheetParser, Token,
};
use keyvis_scene::{Diagnostic, Diagnostics, Severity, Span};

use super::declaration::{Declaration, has_unitless_quirk};
use super::token::css_too_deep;
use crate::limits::MAX_CSS_DEPTH;

pub(crate) enum Item<'a> {
    Declaration(Declaration),
    Rule(RawRule<'a>),
    /// Text that is neither: a warning, or an error if it is past a limit.
    Broken(Diagnostic),
}

impl Item<'_> {
    /// For a place where only declarations may stand.
    fn into_declaration(self) -> Result<Declaration, Diagnostic> {
        match self {
            Self::Declaration(declaration) => Ok(declaration),
            Self::Broken(problem) => Err(problem),
            Self::Rule(rule) => {
                let hint = "leave out selectors and braces";
                Err(Diagnostic::warning("css_syntax", "a rule cannot stand among declarations", hint).at(rule.span))
            }
        }
    }
}

/// Passes an error on, and collects anything less.
pub(crate) fn report(diagnostics: &mut Diagnostics, problem: Diagnostic) -> Result<(), Diagnostic> {
    if problem.severity == Severity::Error {
        return Err(problem);
    }
    diagnostics.push(problem);
    Ok(())
}

/// The declarations of a `style` attribute or a keyframe. All else is reported.
pub(crate) fn declarations(items: Vec<Item>, diagnostics: &mut Diagnostics) -> Result<Vec<Declaration>, Diagnostic> {
    let mut found = Vec::new();
    for item in items {
        match item.into_declaration() {
            Ok(declaration) => found.push(declaration),
            Err(problem) => report(diagnostics, problem)?,
        }
    }
    Ok(found)
}

pub(crate) struct RawRule<'a> {
    /// In lower case, without the `@`. Empty for a style rule.
    pub keyword: String,
    pub prelude: &'a str,
    pub body: Option<Vec<Item<'a>>>,
    pub span: Option<Span>,
}

impl RawRule<'_> {
    /// The value of the last declaration with this name.
    pub fn descriptor(&self, name: &str) -> Option<&Declaration> {
        self.body.iter().flatten().rev().find_map(|item| match item {
            Item::Declaration(declaration) if &*declaration.name == name => Some(declaration),
            _ => None,
        })
    }
}

/// Where a piece of CSS starts, and how to read it.
#[derive(Clone, Default)]
pub(crate) struct Cutter {
    /// Absent for CSS that the page did not write.
    pub start: Option<Span>,
    pub quirks: bool,
    /// The CSS was generated, so all of it stands at `start`.
    is_pinned: bool,
    depth: usize,
}

impl Cutter {
    pub fn new(start: Option<Span>, quirks: bool) -> Self {
        Self { start, quirks, ..Self::default() }
    }

    pub fn pinned(start: Option<Span>) -> Self {
        Self { start, is_pinned: true, ..Self::default() }
    }

    pub fn sheet<'a>(&self, text: &'a str) -> Vec<Item<'a>> {
        let mut input = ParserInput::new(text);
        let (mut parser, mut cutter) = (Parser::new(&mut input), self.clone());
        StyleSheetParser::new(&mut parser, &mut cutter).map(|item| self.or_broken(item)).collect()
    }

    /// Reads what stands between braces, or in a `style` attribute.
    pub fn block<'a>(&self, text: &'a str) -> Vec<Item<'a>> {
        self.body(&mut Parser::new(&mut ParserInput::new(text)))
    }

    fn body<'i>(&self, parser: &mut Parser<'i, '_>) -> Vec<Item<'i>> {
        if self.depth > MAX_CSS_DEPTH {
            let span = self.span(parser.current_source_location());
            rest(parser);
            return vec![Item::Broken(css_too_deep().at(span))];
        }
        let mut inner = Self { depth: self.depth + 1, ..self.clone() };
        RuleBodyParser::new(parser, &mut inner).map(|item| self.or_broken(item)).collect()
    }

    fn or_broken<'i>(&self, item: Result<Item<'i>, (ParseError<'i, ()>, &str)>) -> Item<'i> {
        item.unwrap_or_else(|(error, text)| {
            let shown: String = text.trim().lines().next().unwrap_or_default().chars().take(60).collect();
            let hint = "write `property: value;` inside `selector { }`, and comments as /* */";
            let warning =
                Diagnostic::warning("css_syntax", format!("cannot read the CSS `{shown}`, which was ignored"), hint);
            Item::Broken(warning.at(self.span(error.location)))
        })
    }

    fn span(&self, at: SourceLocation) -> Option<Span> {
        let start = self.start.as_ref()?;
        if self.is_pinned {
            return Some(start.clone());
        }
        let column = if at.line == 0 { start.column + at.column - 1 } else { at.column };
        Some(Span { file: start.file.clone(), line: start.line + at.line, column })
    }

    fn rule<'i>(
        &self,
        (keyword, prelude): (String, &'i str),
        start: &ParserState,
        body: Option<Vec<Item<'i>>>,
    ) -> Item<'i> {
        Item::Rule(RawRule { keyword, prelude, body, span: self.span(start.source_location()) })
    }
}

/// Takes all that is left, as text.
pub(crate) fn rest<'i>(parser: &mut Parser<'i, '_>) -> &'i str {
    let start = parser.position();
    while parser.next_including_whitespace_and_comments().is_ok() {}
    parser.slice_from(start).trim()
}

impl<'i> DeclarationParser<'i> for Cutter {
    type Declaration = Item<'i>;
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i, '_>,
        start: &ParserState,
    ) -> Result<Item<'i>, ParseError<'i, ()>> {
        let from = input.position();
        let mut bang = None;
        while let Ok(token) = input.next() {
            match token {
                // `a:hover { … }` starts like a declaration.
                Token::CurlyBracketBlock if !name.starts_with("--") => return Err(input.new_custom_error(())),
                Token::Delim('!') => {
                    let length = input.slice_from(from).len() - 1;
                    bang = input.try_parse(|input| input.expect_ident_matching("important")).ok().map(|()| length);
                }
                _ => bang = None,
            }
        }
        let text = input.slice_from(from);
        let mut declaration =
            Declaration::new(&name, &text[..bang.unwrap_or(text.len())], self.span(start.source_location()));
        declaration.important = bang.is_some();
        declaration.unitless = self.quirks && has_unitless_quirk(&declaration.name);
        Ok(Item::Declaration(declaration))
    }
}

impl<'i> QualifiedRuleParser<'i> for Cutter {
    type Prelude = &'i str;
    type QualifiedRule = Item<'i>;
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i, '_>) -> Result<&'i str, ParseError<'i, ()>> {
        Ok(rest(input))
    }

    fn parse_block(
        &mut self,
        prelude: &'i str,
        start: &ParserState,
        input: &mut Parser<'i, '_>,
    ) -> Result<Item<'i>, ParseError<'i, ()>> {
        Ok(self.rule((String::new(), prelude), start, Some(self.body(input))))
    }
}

impl<'i> AtRuleParser<'i> for Cutter {
    type Prelude = (String, &'i str);
    type AtRule = Item<'i>;
    type Error = ();

    fn parse_prelude(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i, '_>,
    ) -> Result<Self::Prelude, ParseError<'i, ()>> {
        Ok((name.to_ascii_lowercase(), rest(input)))
    }

    fn rule_without_block(&mut self, prelude: Self::Prelude, start: &ParserState) -> Result<Item<'i>, ()> {
        Ok(self.rule(prelude, start, None))
    }

    fn parse_block(
        &mut self,
        prelude: Self::Prelude,
        start: &ParserState,
        input: &mut Parser<'i, '_>,
    ) -> Result<Item<'i>, ParseError<'i, ()>> {
        Ok(self.rule(prelude, start, Some(self.body(input))))
    }
}

impl<'i> RuleBodyItemParser<'i, Item<'i>, ()> for Cutter {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}

/// What would be ignored in a list of declarations such as `color: red; opacity: .8`.
pub fn check_declarations(css: &str) -> Vec<Diagnostic> {
    let problem = |item: Item| item.into_declaration().map_or_else(Some, |declaration| declaration.problem());
    Cutter::default().block(css).into_iter().filter_map(problem).collect()
}
