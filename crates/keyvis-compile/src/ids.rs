//! Gives every element of a page an id.
//!
//! A derived id is made from the element's own name and first words, so that it reads well and survives changes
//! elsewhere in the page. Only elements that are alike in both fall back on their surroundings and their order.

use keyvis_scene::{Diagnostic, Diagnostics};
use keyvis_style::{Document, DomId, Element};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) const GIVEN: &str = "data-kv-id";
/// Wins over [`GIVEN`], beside which it stands only when that is a repeat.
pub(crate) const DERIVED: &str = "data-kv-auto-id";

pub(crate) fn id_of(document: &Document, node: DomId) -> Option<&str> {
    id(document.element(node)?)
}

pub(crate) fn id(element: &Element) -> Option<&str> {
    [DERIVED, GIVEN].into_iter().find_map(|name| element.attribute(name).map(str::trim).filter(|id| !id.is_empty()))
}

/// Ids that are in use.
#[derive(Default)]
pub(crate) struct Taken {
    ids: FxHashSet<String>,
    last_number: FxHashMap<String, usize>,
}

impl Taken {
    /// `wanted`, or the first of `wanted-2`, `wanted-3`… that is free.
    pub fn claim(&mut self, wanted: String) -> String {
        if self.ids.insert(wanted.clone()) {
            return wanted;
        }
        let number = self.last_number.entry(wanted.clone()).or_insert(1);
        loop {
            *number += 1;
            let numbered = format!("{wanted}-{number}");
            if self.ids.insert(numbered.clone()) {
                return numbered;
            }
        }
    }
}

/// Names the elements that have no id yet, or a repeated one.
pub(crate) fn assign(document: &mut Document, diagnostics: &mut Diagnostics) {
    let (unnamed, mut taken) = find_unnamed(document, diagnostics);
    let kinds: Vec<_> = unnamed.iter().map(|&node| document.element(node).map(kind).unwrap_or_default()).collect();
    let kind_counts = counts(&kinds);
    let names = unnamed.iter().zip(&kinds).map(|(&node, kind)| own_name(document, node, kind, kind_counts[kind] == 1));
    let names: Vec<_> = names.collect();
    let name_counts = counts(&names);
    // For an element that borrowed its parent's id, what its own children borrow in turn.
    let mut borrowed = FxHashMap::<DomId, String>::default();
    for (&node, name) in unnamed.iter().zip(&names) {
        let parent = document.parent(node).filter(|_| name_counts[name] > 1 || taken.ids.contains(name));
        let scope = parent
            .and_then(|parent| borrowed.get(&parent).cloned().or_else(|| id_of(document, parent).map(String::from)));
        let id = taken.claim(scope.as_ref().map_or_else(|| name.clone(), |scope| format!("{scope}-{name}")));
        document.set_attribute(node, DERIVED, &id);
        borrowed.extend(scope.map(|scope| (node, scope)));
    }
}

fn counts(names: &[String]) -> FxHashMap<&String, usize> {
    let mut counts = FxHashMap::default();
    names.iter().for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}

fn find_unnamed(document: &Document, diagnostics: &mut Diagnostics) -> (Vec<DomId>, Taken) {
    // An id that someone chose wins over one that was derived.
    let (given, derived): (Vec<_>, Vec<_>) =
        document.elements().partition(|(_, element)| element.attribute(DERIVED).is_none());
    let mut owners = FxHashMap::<&str, (DomId, &Element)>::default();
    for (node, element) in given.into_iter().chain(derived) {
        let Some(id) = id(element) else { continue };
        let (owner, first) = *owners.entry(id).or_insert((node, element));
        if owner != node && element.attribute(DERIVED).is_none() {
            diagnostics.push(repeated(id, first, element));
        }
    }
    let is_named = |node, element| id(element).is_some_and(|id| owners[id].0 == node);
    let unnamed =
        document.elements().filter(|(node, element)| !is_named(*node, element)).map(|(node, _)| node).collect();
    (unnamed, Taken { ids: owners.into_keys().map(String::from).collect(), ..Taken::default() })
}

fn repeated(id: &str, first: &Element, second: &Element) -> Diagnostic {
    let [was, is] =
        [first, second].map(|it| it.span.as_ref().map_or("in an edit".into(), |span| format!("on line {}", span.line)));
    let message = format!("the id `{id}` is repeated: it is used {was} and again {is}");
    let hint = "give each element its own data-kv-id; edits to this id go to the first";
    Diagnostic::warning("repeated_id", message, hint).at(second.span.clone())
}

/// What the element is: its HTML id, its role, its class, or its tag. A long list of classes holds utilities, not names.
fn kind(element: &Element) -> String {
    const MOST_CLASSES: usize = 3;
    let is_root = matches!(element.tag.as_str(), "html" | "body");
    let class = element.classes().next().filter(|_| element.classes().count() <= MOST_CLASSES);
    let names = [element.attribute("id"), element.attribute("data-kv-role"), class];
    let mut slugs = names.into_iter().flatten().filter(|_| !is_root).map(slug);
    slugs.find(|slug| !slug.is_empty()).unwrap_or_else(|| slug(&element.tag))
}

fn own_name(document: &Document, node: DomId, kind: &str, is_only_one: bool) -> String {
    let Some(element) = document.element(node) else { return kind.to_owned() };
    let has_words = |node: &DomId| document.text(*node).is_some_and(|text| text.chars().any(char::is_alphanumeric));
    let is_code = |node: DomId| document.element(node).is_some_and(|it| matches!(it.tag.as_str(), "style" | "script"));
    let is_named_well = is_only_one && kind != element.tag && !document.children(node).iter().any(has_words);
    if is_named_well || element.attribute("id").is_some() || matches!(&*element.tag, "html" | "head" | "body") {
        return kind.to_owned();
    }
    let mut texts =
        document.descendants(node).filter(|text| has_words(text) && !document.parent(*text).is_some_and(is_code));
    let label = || ["alt", "aria-label", "placeholder", "name"].into_iter().find_map(|name| element.attribute(name));
    match texts.next().and_then(|text| document.text(text)).or_else(label).map(slug) {
        Some(words) if !words.is_empty() => format!("{kind}-{words}"),
        _ => kind.to_owned(),
    }
}

/// The first words, in lower case and joined by hyphens.
fn slug(text: &str) -> String {
    const MOST_WORDS: usize = 4;
    const MOST_CHARACTERS: usize = 32;
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(MOST_WORDS);
    let joined = words.flat_map(|word| std::iter::once('-').chain(word.chars())).skip(1).take(MOST_CHARACTERS);
    joined.flat_map(char::to_lowercase).collect::<String>().trim_end_matches('-').to_owned()
}
