//! Style rules, filed so that each element is tried against few of them.

use std::sync::Arc;

use lightningcss::selector::{Combinator, Component, PseudoElement, Selector};
use rustc_hash::FxHashMap;

use super::declaration::Block;
use super::query::Query;
use super::selector::Selectors;
use crate::dom::Element;
use crate::{List, Name, Pseudo};

/// Where declarations come from, from the weakest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Origin {
    Browser,
    Defaults,
    /// Attributes such as `width` and `fill`.
    Hints,
    Author,
    Inline,
}

pub(crate) enum Condition {
    Media(Query),
    Container(Option<Name>, Query),
}

/// The place of each layer among its siblings, from the outermost, then `usize::MAX`. A later layer compares higher.
pub(crate) type LayerPath = List<usize>;

/// One selector, with all that its rule and the rules around it say.
pub(crate) struct Rule {
    pub selectors: Arc<Selectors>,
    pub index: usize,
    pub pseudo: Option<Pseudo>,
    pub specificity: u32,
    pub origin: Origin,
    pub layer: LayerPath,
    pub conditions: List<Arc<Condition>>,
    pub block: Block,
}

impl Rule {
    pub fn selector(&self) -> &Selector<'static> {
        &self.selectors.list[self.index]
    }
}

/// What a selector's pseudo-element means here.
pub(crate) enum Subject {
    Drawn(Option<Pseudo>),
    /// Such as `::selection`, which no still shows.
    Unseen,
    Unsupported,
}

/// How the names of the parts of form controls start.
const CONTROL_PARTS: [&str; 5] =
    ["-webkit-slider", "-webkit-progress", "-webkit-meter", "-webkit-color-swatch", "-webkit-calendar-picker"];

impl Subject {
    pub fn of(selector: &Selector) -> Self {
        // A state of the pseudo-element itself, as in `::before:hover`.
        if selector.has_pseudo_element() && selector.iter().any(|part| matches!(part, Component::NonTSPseudoClass(_))) {
            return Self::Unseen;
        }
        Self::Drawn(match selector.pseudo_element() {
            None => None,
            Some(PseudoElement::Before) => Some(Pseudo::Before),
            Some(PseudoElement::After) => Some(Pseudo::After),
            Some(PseudoElement::Marker) => Some(Pseudo::Marker),
            Some(PseudoElement::FirstLetter) => Some(Pseudo::FirstLetter),
            Some(PseudoElement::Placeholder(vendor))
                if !vendor.intersects(lightningcss::vendor_prefix::VendorPrefix::Moz) =>
            {
                Some(Pseudo::Placeholder)
            }
            Some(PseudoElement::FirstLine) => Some(Pseudo::FirstLine),
            Some(PseudoElement::FileSelectorButton(_)) => Some(Pseudo::FileButton),
            Some(PseudoElement::DetailsContent) => return Self::Unsupported,
            Some(PseudoElement::Custom { name }) if CONTROL_PARTS.iter().any(|start| name.starts_with(start)) => {
                let drawn = [Pseudo::SliderTrack, Pseudo::SliderThumb, Pseudo::ProgressBar, Pseudo::ProgressValue];
                let part = drawn.into_iter().find(|part| part.name()[2..].eq_ignore_ascii_case(name));
                return part.map_or(Self::Unsupported, |part| Self::Drawn(Some(part)));
            }
            Some(_) => return Self::Unseen,
        })
    }
}

type Bucket = FxHashMap<Box<str>, Vec<usize>>;

#[derive(Default)]
pub(crate) struct Rules {
    /// In source order.
    rules: Vec<Rule>,
    /// By id, class, attribute name and tag.
    buckets: [Bucket; 4],
    unfiled: Vec<usize>,
}

/// The most telling thing that an element needs in order to match: a bucket, and a name in it.
fn requirement<'a>(selector: &'a Selector<'static>, outer: Option<&'a Selectors>) -> Option<(usize, &'a str)> {
    let mut parts = selector.iter();
    if selector.iter_raw_match_order().any(|part| part.as_combinator() == Some(Combinator::PseudoElement)) {
        parts.by_ref().for_each(drop);
        parts.next_sequence();
    }
    let needs = parts.filter_map(|part| match part {
        Component::ID(name) => Some((0, &*name.0)),
        Component::Class(name) => Some((1, &*name.0)),
        Component::AttributeInNoNamespace { local_name, .. } => Some((2, &*local_name.0)),
        Component::AttributeInNoNamespaceExists { local_name_lower, .. } => Some((2, &*local_name_lower.0)),
        Component::LocalName(name) => Some((3, &*name.lower_name.0)),
        Component::Is(list) | Component::Where(list) if list.len() == 1 => requirement(&list[0], outer),
        Component::Nesting => outer
            .filter(|outer| outer.list.len() == 1)
            .and_then(|outer| requirement(&outer.list[0], outer.parent.as_deref())),
        _ => None,
    });
    needs.min()
}

impl Rules {
    pub fn push(&mut self, rule: Rule) {
        let filed = match requirement(rule.selector(), rule.selectors.parent.as_deref()) {
            Some((bucket, name)) => self.buckets[bucket].entry(name.into()).or_default(),
            None => &mut self.unfiled,
        };
        filed.push(self.rules.len());
        self.rules.push(rule);
    }

    /// The rules that may match, in source order.
    pub fn candidates(&self, element: &Element) -> impl Iterator<Item = &Rule> {
        let [ids, classes, attributes, tags] = &self.buckets;
        let by_name = |bucket: &'_ Bucket, name: &str, found: &mut Vec<usize>| {
            let lower = (element.is_svg && name.bytes().any(|byte| byte.is_ascii_uppercase()))
                .then(|| name.to_ascii_lowercase());
            found.extend(bucket.get(lower.as_deref().unwrap_or(name)).into_iter().flatten());
        };
        let mut found = self.unfiled.clone();
        found.extend(element.attribute("id").and_then(|id| ids.get(id)).into_iter().flatten());
        found.extend(element.classes().filter_map(|class| classes.get(class)).flatten());
        element.attributes.iter().for_each(|(name, _)| by_name(attributes, name, &mut found));
        by_name(tags, &element.tag, &mut found);
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|index| &self.rules[index])
    }
}
