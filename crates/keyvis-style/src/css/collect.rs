//! Gathers the rules of style sheets, through nesting, conditions, layers and imports.

use std::sync::Arc;

use cssparser::{ParseError, Parser, ParserInput};
use keyvis_scene::{BUILTIN_FONTS, Diagnostic, Diagnostics, Severity, Span};
use rustc_hash::FxHashMap;

use super::at_rules::{self, Keyframes, Registration};
use super::declaration::{Block, Declaration};
use super::query::{Query, supports};
use super::rules::{Condition, LayerPath, Origin, Rule, Rules, Subject};
use super::selector::Selectors;
use super::sheet::{Cutter, Item, RawRule, report, rest};
use super::token::tokenize;
use crate::limits::{CssTally, MAX_CSS_DEPTH, MAX_SHEETS, exceeded};
use crate::parse::{name_or_string, read};
use crate::resources::rebase;
use crate::{FontFace, List, Name, Resources, decode};

/// What is defined only while all the conditions hold.
type Conditional<T> = (List<Arc<Condition>>, T);

/// All that a set of style sheets defines.
#[derive(Default)]
pub(crate) struct Sheets {
    pub rules: Rules,
    pub keyframes: FxHashMap<Name, Vec<Conditional<Keyframes>>>,
    pub registrations: FxHashMap<Name, Registration>,
    pub font_faces: Vec<FontFace>,
}

/// What the enclosing rules say.
#[derive(Clone)]
pub(crate) struct Context {
    origin: Origin,
    layer: LayerPath,
    conditions: List<Arc<Condition>>,
    selectors: Option<Arc<Selectors>>,
}

impl Context {
    pub fn new(origin: Origin) -> Self {
        Self { origin, layer: [usize::MAX].into(), conditions: List::default(), selectors: None }
    }

    fn when(&self, condition: Condition) -> Self {
        Self { conditions: self.conditions.iter().cloned().chain([Arc::new(condition)]).collect(), ..self.clone() }
    }

    /// A list that cannot be read never matches.
    pub fn for_media(&self, media: &str) -> Self {
        self.when(Condition::Media(
            tokenize(media, None).ok().and_then(|_| Query::media(media)).unwrap_or(Query::Fixed(false)),
        ))
    }
}

pub(crate) struct Collector<'a> {
    pub sheets: Sheets,
    pub resources: &'a dyn Resources,
    pub diagnostics: &'a mut Diagnostics,
    quirks: bool,
    /// The place of each named layer, by its parent and name.
    layers: FxHashMap<(LayerPath, String), usize>,
    importing: Vec<Arc<str>>,
    files: usize,
    tally: CssTally,
}

impl<'a> Collector<'a> {
    pub fn new(resources: &'a dyn Resources, diagnostics: &'a mut Diagnostics, quirks: bool) -> Self {
        let (sheets, layers, importing) = Default::default();
        Self { sheets, resources, diagnostics, quirks, layers, importing, files: 0, tally: CssTally::default() }
    }

    pub fn add_text(&mut self, css: &str, start: Option<Span>, context: &Context) -> Result<(), Diagnostic> {
        self.tally.add(css).map_err(|error| error.at(start.clone()))?;
        self.add_items(Cutter::new(start, self.quirks).sheet(css), context)
    }

    /// `span` is where the file is asked for.
    pub fn add_file(&mut self, url: &str, span: Option<Span>, context: &Context) -> Result<(), Diagnostic> {
        let file: Arc<str> = url.into();
        self.files += 1;
        if self.files > MAX_SHEETS || self.importing.len() > MAX_CSS_DEPTH {
            return Err(exceeded("the page loads too many style sheets", MAX_SHEETS, "join them into one").at(span));
        }
        if self.importing.contains(&file) {
            return Ok(());
        }
        let unreadable = |error: Diagnostic| Diagnostic {
            severity: Severity::Warning,
            message: format!("`{url}`: {}", error.message),
            ..error
        };
        match self.resources.load(url).and_then(|bytes| decode(&bytes).map_err(unreadable)) {
            Ok(css) => {
                self.importing.push(file.clone());
                self.add_text(&css, Some(Span { file: Some(file), line: 1, column: 1 }), context)?;
                self.importing.pop();
            }
            Err(problem) => {
                let severity = if asks_only_for_builtin_fonts(url) { Severity::Info } else { problem.severity };
                self.diagnostics.push(Diagnostic { severity, ..problem }.at(span));
            }
        }
        Ok(())
    }

    pub fn add_items(&mut self, items: Vec<Item>, context: &Context) -> Result<(), Diagnostic> {
        let mut run = Vec::new();
        for item in items {
            match item {
                Item::Declaration(declaration) => run.push(declaration),
                Item::Broken(problem) => report(self.diagnostics, problem)?,
                Item::Rule(rule) => {
                    self.add_declarations(std::mem::take(&mut run), context);
                    self.add_rule(rule, context)?;
                }
            }
        }
        self.add_declarations(run, context);
        Ok(())
    }

    fn add_declarations(&mut self, declarations: Vec<Declaration>, context: &Context) {
        let Some(selectors) = context.selectors.as_ref().filter(|_| !declarations.is_empty()) else { return };
        let block = Block::from(declarations);
        for (index, selector) in selectors.list.iter().enumerate() {
            match Subject::of(selector) {
                Subject::Drawn(pseudo) => self.sheets.rules.push(Rule {
                    selectors: selectors.clone(),
                    index,
                    pseudo,
                    specificity: selectors.specificity(selector),
                    origin: context.origin,
                    layer: context.layer.clone(),
                    conditions: context.conditions.clone(),
                    block: block.clone(),
                }),
                Subject::Unseen => {}
                Subject::Unsupported => {
                    use lightningcss::traits::ToCss;
                    let written = selector.to_css_string(Default::default()).unwrap_or_default();
                    let message =
                        format!("the pseudo-element of `{written}` is not supported, so its rule was ignored");
                    let warning =
                        Diagnostic::warning("unsupported_selector", message, "style an element of your own instead");
                    self.diagnostics.push(warning.at(block[0].span.clone()));
                }
            }
        }
    }

    fn add_rule(&mut self, rule: RawRule, context: &Context) -> Result<(), Diagnostic> {
        if rule.prelude.matches('(').count() > MAX_CSS_DEPTH {
            tokenize(rule.prelude, None).map_err(|error| error.at(rule.span.clone()))?;
        }
        let inner = match rule.keyword.as_str() {
            "" => Selectors::parse(rule.prelude, context.selectors.clone())
                .map(|selectors| Context { selectors: Some(Arc::new(selectors)), ..context.clone() }),
            "media" => Query::media(rule.prelude).map(|query| context.when(Condition::Media(query))),
            "container" => {
                Query::container(rule.prelude).map(|(name, query)| context.when(Condition::Container(name, query)))
            }
            "supports" if supports(rule.prelude) => Some(context.clone()),
            "layer" => {
                rule.prelude.split(',').map(|name| self.in_layer(name.trim(), context)).collect::<Vec<_>>().pop()
            }
            "import" => return self.import(&rule, context),
            "keyframes" | "-webkit-keyframes" => {
                let Some(name) = read(rule.prelude, name_or_string) else {
                    return report(self.diagnostics, ignored(&rule));
                };
                let frames = at_rules::keyframes(rule.body.unwrap_or_default(), self.diagnostics)?;
                self.sheets.keyframes.entry(name).or_default().push((context.conditions.clone(), frames));
                return Ok(());
            }
            "font-face" => {
                return at_rules::font_face(&rule)
                    .map(|face| self.sheets.font_faces.push(face))
                    .or_else(|problem| report(self.diagnostics, problem));
            }
            "property" => {
                let Some((name, registration)) = at_rules::registration(&rule) else {
                    return report(self.diagnostics, ignored(&rule));
                };
                self.sheets.registrations.insert(name, registration);
                return Ok(());
            }
            "supports" | "charset" | "page" | "namespace" | "view-transition" => return Ok(()),
            keyword if keyword.starts_with('-') => return Ok(()),
            _ => None,
        };
        match inner {
            Some(inner) => self.add_items(rule.body.unwrap_or_default(), &inner),
            None => report(self.diagnostics, ignored(&rule)),
        }
    }

    /// A layer without a name is a new one each time.
    pub fn in_layer(&mut self, name: &str, context: &Context) -> Context {
        let mut layer = context.layer.clone();
        for part in name.split('.').take(MAX_CSS_DEPTH) {
            let next = self.layers.len();
            let key = if part.is_empty() { format!(" {next}") } else { part.to_owned() };
            let place = *self.layers.entry((layer.clone(), key)).or_insert(next);
            layer = layer[..layer.len() - 1].iter().copied().chain([place, usize::MAX]).collect();
        }
        Context { layer, ..context.clone() }
    }

    fn import(&mut self, rule: &RawRule, context: &Context) -> Result<(), Diagnostic> {
        fn function<'i>(parser: &mut Parser<'i, '_>, name: &str) -> Option<&'i str> {
            let read = |parser: &mut Parser<'i, '_>| -> Result<_, ParseError<'i, ()>> {
                parser.expect_function_matching(name)?;
                parser.parse_nested_block(|parser| Ok(rest(parser)))
            };
            parser.try_parse(read).ok()
        }
        let mut input = ParserInput::new(rule.prelude);
        let parser = &mut Parser::new(&mut input);
        let Ok(url) = parser.expect_url_or_string() else { return report(self.diagnostics, ignored(rule)) };
        let layer = parser
            .try_parse(|parser| parser.expect_ident_matching("layer"))
            .ok()
            .map(|()| "")
            .or_else(|| function(parser, "layer"));
        let context = layer.map_or_else(|| context.clone(), |name| self.in_layer(name, context));
        if function(parser, "supports").is_some_and(|condition| !supports(&format!("({condition})"))) {
            return Ok(());
        }
        let url = rebase(rule.span.as_ref().and_then(|span| span.file.as_deref()), &url);
        self.add_file(&url, rule.span.clone(), &context.for_media(rest(parser)))
    }
}

fn ignored(rule: &RawRule) -> Diagnostic {
    let prelude: String = rule.prelude.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(80).collect();
    let warning = match rule.keyword.as_str() {
        "" => Diagnostic::warning(
            "bad_selector",
            format!("cannot read the selector `{prelude}`, so its rule was ignored"),
            "correct it, and look for a stray brace or semicolon before it",
        ),
        keyword => Diagnostic::warning(
            "unsupported_rule",
            format!("`@{keyword} {prelude}` is not valid or supported and was ignored"),
            match keyword {
                "apply" | "theme" | "tailwind" => {
                    "load Tailwind's script, and put this in <style type=\"text/tailwindcss\">"
                }
                "property" => "give it all three of syntax (in quotes), inherits and initial-value",
                "keyframes" | "-webkit-keyframes" => "give it a name that starts with a letter and has no spaces",
                "starting-style" => "transitions never run; write the entrance with @keyframes or data-kv-anim",
                _ => "write plain rules instead; docs/css.md lists the at-rules that are supported",
            },
        ),
    };
    warning.at(rule.span.clone())
}

/// Such a sheet of Google Fonts is not missed.
fn asks_only_for_builtin_fonts(url: &str) -> bool {
    let Some((_, query)) = url.split_once("fonts.googleapis.com/").and_then(|(_, path)| path.split_once('?')) else {
        return false;
    };
    let is_builtin = |request: &str| BUILTIN_FONTS.iter().any(|font| request.split(':').next() == Some(font.family));
    url::form_urlencoded::parse(query.as_bytes())
        .all(|(key, families)| key != "family" || families.split('|').all(is_builtin))
}
