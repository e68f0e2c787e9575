//! The page as a tree of elements and text.

mod arrival;
mod parse;
mod serialize;

use std::sync::Arc;

use keyvis_scene::Span;

pub use arrival::decode;

/// A node of a [`Document`]. It stays valid through every change, and in clones.
pub type DomId = usize;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Element {
    /// Lower case, except where SVG has capitals.
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    /// Absent if the page did not write the tag.
    pub span: Option<Span>,
    pub is_svg: bool,
    /// Where the text of a `<style>`, or else the value of the `style` attribute, starts.
    pub(crate) css_span: Option<Span>,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.attribute("class").unwrap_or_default().split_ascii_whitespace()
    }

    /// `href`, or SVG's older `xlink:href`.
    pub fn href(&self) -> Option<&str> {
        self.attribute("href").or_else(|| self.attribute("xlink:href")).map(str::trim)
    }

    /// The `type` of an `<input>`, in lower case.
    pub fn input_type(&self) -> Option<String> {
        (self.tag == "input").then(|| self.attribute("type").unwrap_or("text").trim().to_ascii_lowercase())
    }

    /// Whether the value of an `<input>` is not of the form that its type asks for.
    pub(crate) fn has_malformed_value(&self) -> bool {
        let value = self.attribute("value").unwrap_or_default().trim();
        match self.input_type().as_deref() {
            Some("email") => value.split_once('@').is_none_or(|(user, host)| user.is_empty() || host.is_empty()),
            Some("url") => url::Url::parse(value).is_err(),
            _ => false,
        }
    }

    /// How far the value of a slider, a `<progress>` or a `<meter>` is on the way from `min` to `max`.
    pub fn fullness(&self) -> f32 {
        let (default_max, default) = if self.tag == "input" { (100.0, 0.5) } else { (1.0, 0.0) };
        let (min, max) = (self.number("min").unwrap_or(0.0), self.number("max").unwrap_or(default_max));
        let share = self.number("value").map(|value| (value - min) / (max - min));
        share.filter(|share| share.is_finite()).map_or(default, |share| share.clamp(0.0, 1.0))
    }

    /// `low` and `high` cut the scale of a `<meter>` into three ranges. This is how many its value is from the best.
    pub fn ranges_from_optimum(&self) -> usize {
        let (min, max) = (self.number("min").unwrap_or(0.0), self.number("max").unwrap_or(1.0));
        let (low, high) = (self.number("low").unwrap_or(min), self.number("high").unwrap_or(max));
        let optimum = self.number("optimum").unwrap_or(min.midpoint(max));
        let value = self.number("value").unwrap_or(0.0).min(max).max(min);
        let beyond = if optimum < low {
            [value > low, value > high]
        } else if optimum > high {
            [value < high, value < low]
        } else {
            [value < low, value > high]
        };
        beyond.into_iter().filter(|is_beyond| *is_beyond).count()
    }

    fn number(&self, attribute: &str) -> Option<f32> {
        self.attribute(attribute)?.trim().parse().ok()
    }
}

#[derive(Debug, Clone)]
enum Content {
    Element(Arc<Element>),
    Text(Arc<str>),
}

#[derive(Debug, Clone)]
struct DomNode {
    parent: Option<DomId>,
    children: Vec<DomId>,
    content: Content,
}

/// A parsed page. Clones share their elements and text. Comments and the contents of `<template>` are not kept.
#[derive(Debug, Clone)]
pub struct Document {
    nodes: Vec<DomNode>,
    quirks: bool,
}

impl Document {
    /// The `<html>` element.
    pub fn root(&self) -> DomId {
        0
    }

    pub fn body(&self) -> DomId {
        self.child_elements(self.root()).find(|(_, element)| element.tag == "body").map_or(self.root(), |(id, _)| id)
    }

    /// Whether the page lacks a modern doctype, so that browsers lay it out in quirks mode.
    pub fn is_quirks(&self) -> bool {
        self.quirks
    }

    pub fn element(&self, id: DomId) -> Option<&Element> {
        self.shared_element(id).map(|element| &**element)
    }

    pub(crate) fn shared_element(&self, id: DomId) -> Option<&Arc<Element>> {
        if let Content::Element(element) = &self.nodes[id].content { Some(element) } else { None }
    }

    /// The characters of a text node.
    pub fn text(&self, id: DomId) -> Option<&str> {
        self.shared_text(id).map(|text| &**text)
    }

    pub(crate) fn shared_text(&self, id: DomId) -> Option<&Arc<str>> {
        if let Content::Text(text) = &self.nodes[id].content { Some(text) } else { None }
    }

    /// One more than the highest id.
    pub(crate) fn id_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn parent(&self, id: DomId) -> Option<DomId> {
        self.nodes[id].parent
    }

    pub fn children(&self, id: DomId) -> &[DomId] {
        &self.nodes[id].children
    }

    pub fn child_elements(&self, id: DomId) -> impl DoubleEndedIterator<Item = (DomId, &Element)> {
        self.children(id).iter().filter_map(|&child| Some((child, self.element(child)?)))
    }

    /// The node itself, then its parent, and so on.
    pub fn ancestors(&self, id: DomId) -> impl Iterator<Item = DomId> {
        std::iter::successors(Some(id), |&id| self.parent(id))
    }

    /// The node itself, then all inside it, in document order.
    pub fn descendants(&self, id: DomId) -> impl Iterator<Item = DomId> {
        let mut waiting = vec![id];
        std::iter::from_fn(move || {
            let id = waiting.pop()?;
            waiting.extend(self.children(id).iter().rev());
            Some(id)
        })
    }

    /// In document order.
    pub fn elements(&self) -> impl Iterator<Item = (DomId, &Element)> {
        self.descendants(self.root()).filter_map(|id| Some((id, self.element(id)?)))
    }

    /// All text at or below a node.
    pub fn text_content(&self, id: DomId) -> String {
        self.descendants(id).filter_map(|id| self.text(id)).collect()
    }

    /// The `content` of the first `<meta>` with this name.
    pub fn meta(&self, name: &str) -> Option<&str> {
        let named = |element: &Element| element.attribute("name").is_some_and(|n| n.trim().eq_ignore_ascii_case(name));
        self.elements().find(|(_, element)| element.tag == "meta" && named(element))?.1.attribute("content")
    }

    pub fn set_attribute(&mut self, id: DomId, name: &str, value: impl Into<String>) {
        if let Content::Element(element) = &mut self.nodes[id].content {
            let attributes = &mut Arc::make_mut(element).attributes;
            match attributes.iter_mut().find(|(key, _)| key == name) {
                Some((_, old)) => *old = value.into(),
                None => attributes.push((name.to_owned(), value.into())),
            }
        }
    }

    pub fn remove_attribute(&mut self, id: DomId, name: &str) {
        if let Content::Element(element) = &mut self.nodes[id].content {
            Arc::make_mut(element).attributes.retain(|(key, _)| key != name);
        }
    }

    /// Replaces the characters of a text node, or all children of an element.
    pub fn set_text(&mut self, id: DomId, text: &str) {
        if let Content::Text(old) = &mut self.nodes[id].content {
            *old = text.into();
            return;
        }
        for child in std::mem::take(&mut self.nodes[id].children) {
            self.nodes[child].parent = None;
        }
        self.add(Some(id), Content::Text(text.into()));
    }

    /// An HTML element that is nowhere until it is inserted.
    pub fn create_element(&mut self, tag: &str) -> DomId {
        self.add(None, Content::Element(Arc::new(Element { tag: tag.to_owned(), ..Element::default() })))
    }

    pub fn create_text(&mut self, text: &str) -> DomId {
        self.add(None, Content::Text(text.into()))
    }

    /// A deep copy that is nowhere until it is inserted.
    pub fn duplicate(&mut self, id: DomId) -> DomId {
        let top = self.add(None, self.nodes[id].content.clone());
        let mut waiting = vec![(id, top)];
        while let Some((original, copy)) = waiting.pop() {
            for child in self.children(original).to_vec() {
                waiting.push((child, self.add(Some(copy), self.nodes[child].content.clone())));
            }
        }
        top
    }

    /// Moves a node to `index` among the other children of `parent`, or to their end. Nothing moves into itself.
    pub fn insert(&mut self, parent: DomId, index: usize, id: DomId) {
        if id != self.root() && self.ancestors(parent).all(|ancestor| ancestor != id) {
            self.remove(id);
            let children = &mut self.nodes[parent].children;
            children.insert(index.min(children.len()), id);
            self.nodes[id].parent = Some(parent);
        }
    }

    pub fn remove(&mut self, id: DomId) {
        if let Some(parent) = self.nodes[id].parent.take() {
            self.nodes[parent].children.retain(|&child| child != id);
        }
    }

    fn add(&mut self, parent: Option<DomId>, content: Content) -> DomId {
        let id = self.nodes.len();
        self.nodes.push(DomNode { parent, children: Vec::new(), content });
        if let Some(parent) = parent {
            self.nodes[parent].children.push(id);
        }
        id
    }
}
