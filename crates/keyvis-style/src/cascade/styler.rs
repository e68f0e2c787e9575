//! Finds what applies to each element, and shares the styles that come out the same.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use keyvis_scene::{Diagnostic, Diagnostics, Span};
use rustc_hash::FxHashMap;

use super::animation::Styled;
use super::compute::{Computer, Matched, rank};
use super::hints::hints;
use super::{Conditions, browser_sheets};
use crate::css::collect::Sheets;
use crate::css::declaration::{Block, Declaration};
use crate::css::rules::{Condition, Origin, Rule};
use crate::css::selector::Matcher;
use crate::css::sheet::{Cutter, declarations};
use crate::dom::{Document, DomId, Element};
use crate::limits::{CssTally, check_steps};
use crate::parse::Surroundings;
use crate::{ComputedStyle, ContainerType, Pseudo};

/// What applies to an element and to each of its pseudo-elements, from the weakest.
pub(crate) struct Matches(Vec<(Option<Pseudo>, Matched)>);

impl Matches {
    pub fn of(&self, subject: Option<Pseudo>) -> Vec<Matched> {
        self.0.iter().filter(|(pseudo, _)| *pseudo == subject).map(|(_, matched)| matched.clone()).collect()
    }

    /// Whether any rule for this pseudo-element declares something that passes the test.
    pub fn declare(&self, subject: Pseudo, test: impl Fn(&Declaration) -> bool) -> bool {
        self.0.iter().any(|(pseudo, matched)| *pseudo == Some(subject) && matched.block.iter().any(&test))
    }
}

/// An ancestor that container queries and units can ask about.
pub(crate) struct Container {
    pub style: Arc<ComputedStyle>,
    /// Unknown until the page has been laid out.
    pub size: Option<(f32, f32)>,
}

/// The addresses of the parent's style and of the blocks, and the bits of the container's size.
type SharingKey = (usize, Vec<usize>, [u32; 2]);

pub(crate) struct Styler<'a> {
    pub document: &'a Document,
    pub conditions: &'a Conditions<'a>,
    pub diagnostics: &'a mut Diagnostics,
    /// From the outermost.
    pub containers: Vec<Container>,
    pub root: Option<Arc<ComputedStyle>>,
    pub depends_on_containers: bool,
    sheets: &'a Sheets,
    matcher: Matcher<'a>,
    /// Attributes by their text. Like `shared`, it keeps alive what the keys of `shared` point to.
    blocks: FxHashMap<(Origin, String), Block>,
    shared: FxHashMap<SharingKey, Rc<Styled>>,
    /// Of the element that was matched last.
    span: Option<Span>,
    tally: CssTally,
}

impl<'a> Styler<'a> {
    pub fn new(
        sheets: &'a Sheets,
        document: &'a Document,
        conditions: &'a Conditions,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let (containers, root, blocks, shared) = Default::default();
        let matcher = Matcher::new(document);
        Self {
            document,
            conditions,
            diagnostics,
            containers,
            root,
            depends_on_containers: false,
            sheets,
            matcher,
            blocks,
            shared,
            span: None,
            tally: CssTally::default(),
        }
    }

    fn viewport(&self) -> (f32, f32) {
        (self.conditions.viewport.width as f32, self.conditions.viewport.height as f32)
    }

    pub fn matches(&mut self, id: DomId, element: &Element) -> Result<Matches, Diagnostic> {
        self.span.clone_from(&element.span);
        let mut found = Vec::new();
        let all = browser_sheets(element.is_svg, self.document.is_quirks()).chain([self.sheets]);
        for rule in all.flat_map(|sheets| sheets.rules.candidates(element)) {
            if self.matcher.matches(rule.selector(), &rule.selectors, id) && self.applies(rule) {
                let Rule { origin, specificity, .. } = *rule;
                found.push((
                    rule.pseudo,
                    Matched { origin, layer: Some(rule.layer.clone()), specificity, block: rule.block.clone() },
                ));
            }
        }
        let hinted = self.hint_block(&hints(self.document, id, element), element);
        let attributes = [(Origin::Hints, hinted), (Origin::Inline, self.inline_block(element)?)];
        found
            .extend(attributes.into_iter().filter_map(|(origin, block)| Some((None, Matched::whole(origin, &block?)))));
        found.sort_by(|(_, a), (_, b)| (a.origin, &a.layer, a.specificity).cmp(&(b.origin, &b.layer, b.specificity)));
        self.spend(4 * found.len() as u64)?;
        Ok(Matches(found))
    }

    fn applies(&mut self, rule: &Rule) -> bool {
        rule.conditions.iter().all(|condition| match &**condition {
            Condition::Media(query) => query.holds(self.viewport()),
            Condition::Container(name, query) => {
                let is_meant = |container: &&Container| {
                    name.as_ref().is_none_or(|name| container.style.container_name.contains(name))
                };
                let container = self.containers.iter().rev().find(is_meant);
                self.depends_on_containers |= container.is_some();
                container.and_then(|container| container.size).is_some_and(|size| query.holds(size))
            }
        })
    }

    /// The block lives as long as the styler.
    pub fn hint_block(&mut self, hints: &[(String, String)], element: &Element) -> Option<Block> {
        if hints.is_empty() {
            return None;
        }
        let key = hints.iter().flat_map(|(name, value)| [name, "\0", value, "\0"]).collect();
        let declaration = |(name, value): &(String, String)| {
            let mut declaration = Declaration::new(name, value, element.span.clone());
            declaration.unitless = true;
            declaration
        };
        Some(self.blocks.entry((Origin::Hints, key)).or_insert_with(|| hints.iter().map(declaration).collect()).clone())
    }

    fn inline_block(&mut self, element: &Element) -> Result<Option<Block>, Diagnostic> {
        let Some(css) = element.attribute("style") else { return Ok(None) };
        let key = (Origin::Inline, css.to_owned());
        if let Some(block) = self.blocks.get(&key) {
            return Ok(Some(block.clone()));
        }
        self.tally.add(css)?;
        let start = element.css_span.clone().or_else(|| element.span.clone());
        let items = Cutter::new(start, self.document.is_quirks() || element.is_svg).block(css);
        let declarations = declarations(items, self.diagnostics)?;
        Ok(Some(self.blocks.entry(key).or_insert(declarations.into()).clone()))
    }

    /// `matched` must come from [`Self::matches`], or live as long as the styler.
    pub fn style(&mut self, matched: &[Matched], parent: &Arc<ComputedStyle>) -> Result<Rc<Styled>, Diagnostic> {
        let viewport = self.viewport();
        let sized = self.containers.iter().rfind(|container| container.style.container_type == ContainerType::Size);
        let size = |container: Option<&Container>| container.and_then(|container| container.size).unwrap_or(viewport);
        let container = (size(self.containers.last()).0, size(sized).1);
        let blocks = matched.iter().map(|matched| matched.block.as_ptr().addr()).collect();
        let key = (Arc::as_ptr(parent).addr(), blocks, [container.0.to_bits(), container.1.to_bits()]);
        if let Some(styled) = self.shared.get(&key) {
            return Ok(styled.clone());
        }
        let (root, font_units) = (self.root.as_deref(), self.conditions.font_units);
        let surroundings = Surroundings { viewport, container, container_was_used: Cell::new(false), root, font_units };
        let mut computer = Computer {
            sheets: self.sheets,
            parent,
            surroundings,
            diagnostics: self.diagnostics,
            span: self.span.as_ref(),
            steps: self.matcher.steps.get(),
        };
        let styled = Rc::new(computer.style(&rank(matched), self.conditions.moment)?);
        self.depends_on_containers |= computer.surroundings.container_was_used.get() && !self.containers.is_empty();
        self.matcher.steps.set(computer.steps);

        self.shared.insert(key, styled.clone());
        Ok(styled)
    }

    pub fn spend(&self, steps: u64) -> Result<(), Diagnostic> {
        self.matcher.steps.set(self.matcher.steps.get() + steps);
        check_steps(self.matcher.steps.get())
    }
}
