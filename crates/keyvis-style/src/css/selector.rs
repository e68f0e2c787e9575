//! Selectors, which lightningcss reads, and how they match elements.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use cssparser::{ParseError, Parser, ParserInput};
use keyvis_scene::Diagnostic;
use lightningcss::selector::{Combinator, Component, Direction, PseudoClass, Selector};
use lightningcss::traits::{IntoOwned, ParseWithOptions};
use parcel_selectors::attr::ParsedAttrSelectorOperation;
use parcel_selectors::parser::NthSelectorData;
use rustc_hash::FxHashMap;

use crate::dom::{Document, DomId, Element};
use crate::limits::{MAX_CASCADE_STEPS, MAX_CSS_DEPTH};

/// The selectors of a rule.
pub(crate) struct Selectors {
    pub list: Vec<Selector<'static>>,
    /// What `&` stands for.
    pub parent: Option<Arc<Selectors>>,
    /// The highest in the list, which is that of an `&` nested in it.
    specificity: u32,
}

impl Selectors {
    /// Matching recurses once for each compound.
    const MAX_COMPONENTS: usize = 256;

    pub fn parse(text: &str, parent: Option<Arc<Self>>) -> Option<Self> {
        if text.matches('(').count() > MAX_CSS_DEPTH {
            super::token::tokenize(text, None).ok()?;
        }
        let mut input = ParserInput::new(text);
        let pieces =
            Parser::new(&mut input).parse_comma_separated(|input| Ok::<_, ParseError<()>>(super::sheet::rest(input)));
        let parse = |piece: &str| {
            let nested = (parent.is_some() && !piece.contains('&')).then(|| format!("& {piece}"));
            let selector = Selector::parse_string_with_options(nested.as_deref().unwrap_or(piece), Default::default());
            Some(selector.ok()?.into_owned()).filter(|selector| selector.len() <= Self::MAX_COMPONENTS)
        };
        let list = pieces.ok()?.into_iter().map(parse).collect::<Option<_>>()?;
        let mut selectors = Self { list, parent, specificity: 0 };
        selectors.specificity = selectors.list.iter().map(|selector| selectors.specificity(selector)).max()?;
        Some(selectors)
    }

    /// lightningcss counts nothing for `&` and for `:has()`.
    pub fn specificity(&self, selector: &Selector) -> u32 {
        let highest = |list: &[Selector]| list.iter().map(|inner| self.specificity(inner)).max().unwrap_or(0);
        let counted = |list: &[Selector]| list.iter().map(Selector::specificity).max().unwrap_or(0);
        let uncounted = |part: &Component| match part {
            Component::Nesting => self.parent.as_ref().map_or(0, |parent| parent.specificity),
            Component::Has(list) => highest(list),
            Component::Is(list) | Component::Negation(list) => highest(list) - counted(list),
            _ => 0,
        };
        selector.iter_raw_match_order().map(uncounted).fold(selector.specificity(), u32::saturating_add)
    }
}

impl Document {
    /// The elements that a CSS selector matches, in document order.
    pub fn select(&self, css: &str) -> Result<Vec<DomId>, Diagnostic> {
        let selectors = Selectors::parse(css, None).ok_or_else(|| {
            Diagnostic::error(
                "bad_selector",
                format!("`{css}` is not a CSS selector"),
                "write one such as #intro or .slide:nth-of-type(2)",
            )
        })?;
        let matcher = Matcher::new(self);
        Ok(self.elements().map(|(id, _)| id).filter(|&id| matcher.any(&selectors.list, id, Scope::default())).collect())
    }
}

/// An element's place among its sibling elements, counted from 1.
#[derive(Clone, Copy, Default)]
struct Place {
    previous: Option<DomId>,
    next: Option<DomId>,
    /// From the start, and from the end.
    index: [i32; 2],
    index_of_type: [i32; 2],
}

/// How far back matching must go after a failure. This keeps it from retrying what cannot succeed.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Matched,
    TrySibling,
    TryAncestor,
    Never,
}

#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    nesting: Option<&'a Selectors>,
    /// The element whose `:has()` is being tried.
    anchor: Option<DomId>,
}

/// Where a search started, and how it ended.
type Search = (DomId, Outcome);

pub(crate) struct Matcher<'a> {
    document: &'a Document,
    places: Vec<Place>,
    /// For each `~`, by its address, and each parent: the last search.
    /// The next search can stop there, which keeps long rows of siblings linear.
    searches: RefCell<FxHashMap<(usize, Option<DomId>), Search>>,
    /// Work done so far. Past the limit nothing matches.
    pub steps: Cell<u64>,
}

impl<'a> Matcher<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut places = vec![Place::default(); document.id_count()];
        places[document.root()] = Place { index: [1; 2], index_of_type: [1; 2], ..Place::default() };
        let mut tags = FxHashMap::default();
        for (parent, _) in document.elements() {
            let children: Vec<_> = document.child_elements(parent).collect();
            for (index, &(id, element)) in children.iter().enumerate() {
                let of_type = tags.entry((parent, element.tag.as_str())).or_insert(0);
                *of_type += 1;
                places[id] = Place {
                    previous: index.checked_sub(1).map(|before| children[before].0),
                    next: children.get(index + 1).map(|next| next.0),
                    index: [index as i32 + 1, (children.len() - index) as i32],
                    index_of_type: [*of_type, 0],
                };
            }
            for (id, element) in children {
                places[id].index_of_type[1] = tags[&(parent, element.tag.as_str())] + 1 - places[id].index_of_type[0];
            }
        }
        Self { document, places, searches: RefCell::default(), steps: Cell::new(0) }
    }

    /// Whether a selector of `selectors` matches, leaving aside its pseudo-element.
    pub fn matches(&self, selector: &Selector, selectors: &Selectors, id: DomId) -> bool {
        let parts = selector.iter_raw_match_order().as_slice();
        let start = parts
            .iter()
            .rposition(|part| part.as_combinator() == Some(Combinator::PseudoElement))
            .map_or(0, |at| at + 1);
        self.complex(&parts[start..], id, Scope { nesting: selectors.parent.as_deref(), anchor: None })
            == Outcome::Matched
    }

    fn any(&self, list: &[Selector], id: DomId, scope: Scope) -> bool {
        list.iter()
            .any(|selector| self.complex(selector.iter_raw_match_order().as_slice(), id, scope) == Outcome::Matched)
    }

    /// `parts` run from right to left.
    fn complex(&self, parts: &[Component], id: DomId, scope: Scope) -> Outcome {
        self.steps.set(self.steps.get() + 1);
        let Some(element) = self.document.element(id).filter(|_| self.steps.get() <= MAX_CASCADE_STEPS) else {
            return Outcome::Never;
        };
        let (compound, rest) = parts.split_at(parts.iter().position(Component::is_combinator).unwrap_or(parts.len()));
        if !compound.iter().all(|part| self.simple(part, id, element, scope)) {
            return Outcome::TrySibling;
        }
        let [Component::Combinator(combinator), rest @ ..] = rest else {
            // What `:has()` holds starts at its anchor or inside it.
            let is_anchored = |anchor| {
                matches!(compound, [Component::Scope]) || self.document.ancestors(id).skip(1).any(|a| a == anchor)
            };
            return if scope.anchor.is_none_or(is_anchored) { Outcome::Matched } else { Outcome::TrySibling };
        };
        if *combinator != Combinator::LaterSibling || scope.anchor.is_some() {
            return self.search(*combinator, rest, id, scope, None);
        }
        let key = (rest.as_ptr().addr(), self.document.parent(id));
        let known = self.searches.borrow().get(&key).copied();
        let outcome = self.search(*combinator, rest, id, scope, known);
        self.searches.borrow_mut().insert(key, (id, outcome));
        outcome
    }

    /// Tries `rest` on the elements that a combinator leads to from `id`.
    fn search(
        &self,
        combinator: Combinator,
        rest: &[Component],
        id: DomId,
        scope: Scope,
        known: Option<Search>,
    ) -> Outcome {
        let step =
            |id: DomId| if combinator.is_sibling() { self.places[id].previous } else { self.document.parent(id) };
        for other in std::iter::successors(step(id), |&id| step(id)) {
            match (self.complex(rest, other, scope), combinator) {
                (outcome @ (Outcome::Matched | Outcome::Never), _) | (outcome, Combinator::NextSibling) => {
                    return outcome;
                }
                (_, Combinator::Child) | (Outcome::TryAncestor, Combinator::LaterSibling) => {
                    return Outcome::TryAncestor;
                }
                _ => {}
            }
            if let Some((_, outcome)) = known.filter(|(start, _)| *start == other) {
                return outcome;
            }
        }
        if combinator.is_sibling() { Outcome::TryAncestor } else { Outcome::Never }
    }

    fn simple(&self, part: &Component, id: DomId, element: &Element, scope: Scope) -> bool {
        let inner = Scope { anchor: None, ..scope };
        let attribute = |name: &str| {
            element.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        };
        match part {
            Component::ExplicitUniversalType | Component::ExplicitAnyNamespace => true,
            // One that lightningcss does not know stays in its element's compound.
            Component::PseudoElement(_) => true,
            Component::LocalName(name) => element.tag.eq_ignore_ascii_case(&name.name.0),
            Component::ID(name) => element.attribute("id") == Some(&name.0),
            Component::Class(name) => {
                element.classes().inspect(|_| self.steps.set(self.steps.get() + 1)).any(|class| class == &*name.0)
            }
            Component::AttributeInNoNamespaceExists { local_name, .. } => attribute(&local_name.0).is_some(),
            Component::AttributeInNoNamespace { local_name, operator, value, case_sensitivity, never_matches } => {
                let case = case_sensitivity.to_unconditional(!element.is_svg);
                !never_matches && attribute(&local_name.0).is_some_and(|found| operator.eval_str(found, &value.0, case))
            }
            Component::AttributeOther(other) => {
                attribute(&other.local_name.0).is_some_and(|found| match &other.operation {
                    ParsedAttrSelectorOperation::Exists => true,
                    ParsedAttrSelectorOperation::WithValue { operator, case_sensitivity, expected_value } => {
                        operator.eval_str(found, &expected_value.0, case_sensitivity.to_unconditional(!element.is_svg))
                    }
                })
            }
            Component::Negation(list) => !self.any(list, id, inner),
            Component::Is(list) | Component::Where(list) | Component::Any(_, list) => self.any(list, id, inner),
            Component::Has(list) => list.iter().any(|selector| self.has(selector, id, scope)),
            Component::Root => id == self.document.root(),
            Component::Scope => id == scope.anchor.unwrap_or(self.document.root()),
            Component::Nesting => scope.nesting.map_or(id == self.document.root(), |outer| {
                self.any(&outer.list, id, Scope { nesting: outer.parent.as_deref(), anchor: None })
            }),
            Component::Empty => self.document.children(id).iter().all(|&child| self.document.text(child) == Some("")),
            Component::Nth(nth) => {
                let index = if nth.ty.is_of_type() { self.places[id].index_of_type } else { self.places[id].index };
                if nth.ty.is_only() { index == [1, 1] } else { is_nth(nth, index[usize::from(nth.ty.is_from_end())]) }
            }
            Component::NthOf(of) => {
                let step = |&id: &DomId| {
                    if of.nth_data().ty.is_from_end() { self.places[id].next } else { self.places[id].previous }
                };
                let counted = || {
                    std::iter::successors(Some(id), step)
                        .filter(|&other| self.any(of.selectors(), other, inner))
                        .count()
                };
                self.any(of.selectors(), id, inner) && is_nth(of.nth_data(), counted() as i32)
            }
            Component::NonTSPseudoClass(class) => self.state(class, id, element),
            _ => false,
        }
    }

    fn has(&self, selector: &Selector, anchor: DomId, scope: Scope) -> bool {
        let parts = selector.iter_raw_match_order().as_slice();
        let count = |wanted| parts.iter().filter(|part| part.as_combinator() == Some(wanted)).count();
        let reach = if count(Combinator::LaterSibling) > 0 { usize::MAX } else { 1 + count(Combinator::NextSibling) };
        let siblings = std::iter::successors(Some(anchor), |&id| self.places[id].next).take(reach);
        let mut candidates = siblings
            .flat_map(|id| self.document.descendants(id))
            .skip(1)
            .take_while(|_| self.steps.get() <= MAX_CASCADE_STEPS);
        candidates.any(|id| self.complex(parts, id, Scope { anchor: Some(anchor), ..scope }) == Outcome::Matched)
    }

    /// Nothing is hovered, focused or visited.
    fn state(&self, class: &PseudoClass, id: DomId, element: &Element) -> bool {
        let inherited = |name| self.document.ancestors(id).find_map(|id| self.document.element(id)?.attribute(name));
        let is_field = matches!(&*element.tag, "input" | "textarea" | "select");
        let is_control = is_field || matches!(&*element.tag, "button" | "option" | "fieldset");
        let is_blank = || element.attribute("value").is_none_or(str::is_empty) && self.document.children(id).is_empty();
        let is_wrong = || if is_blank() { element.has_attribute("required") } else { element.has_malformed_value() };
        let is_writable = || is_field && !element.has_attribute("readonly") && !element.has_attribute("disabled");
        match class {
            PseudoClass::Link | PseudoClass::AnyLink(_) => element.tag == "a" && element.href().is_some(),
            PseudoClass::Checked | PseudoClass::Default => {
                element.has_attribute("checked") || element.has_attribute("selected")
            }
            PseudoClass::Disabled => is_control && element.has_attribute("disabled"),
            PseudoClass::Enabled => is_control && !element.has_attribute("disabled"),
            PseudoClass::Required => is_field && element.has_attribute("required"),
            PseudoClass::Optional => is_field && !element.has_attribute("required"),
            PseudoClass::Invalid => is_field && is_wrong(),
            PseudoClass::Valid => is_field && !is_wrong(),
            PseudoClass::ReadWrite(_) => is_writable(),
            PseudoClass::ReadOnly(_) => !is_writable(),
            PseudoClass::PlaceholderShown(_) => element.has_attribute("placeholder") && is_blank(),
            PseudoClass::Open => element.has_attribute("open"),
            PseudoClass::Defined => !element.tag.contains('-'),
            PseudoClass::Dir { direction } => {
                (*direction == Direction::Rtl) == inherited("dir").is_some_and(|dir| dir.eq_ignore_ascii_case("rtl"))
            }
            PseudoClass::Lang { languages } => inherited("lang").is_some_and(|lang| {
                let lang = format!("{}-", lang.to_ascii_lowercase());
                languages.iter().any(|wanted| lang.starts_with(&format!("{}-", wanted.to_ascii_lowercase())))
            }),
            _ => false,
        }
    }
}

fn is_nth(nth: &NthSelectorData, index: i32) -> bool {
    let (step, offset) = (i64::from(nth.a), i64::from(index) - i64::from(nth.b));
    if step == 0 { offset == 0 } else { offset % step == 0 && offset / step >= 0 }
}
