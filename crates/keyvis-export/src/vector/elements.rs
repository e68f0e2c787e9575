//! Keeping every marked element in the document, whether or not it draws.

use std::collections::{HashMap, HashSet};

use keyvis_scene::{Element, ElementIndex, Group, Node, Scene};

/// An element's `data-kv-*` markers, without that prefix.
pub fn markers(element: &Element) -> impl Iterator<Item = (&'static str, &str)> {
    let all = [
        ("id", Some(element.id.as_str())),
        ("role", element.role.as_deref()),
        ("group", element.group.as_deref()),
        ("layout", element.layout.as_deref()),
        ("tone", element.tone.map(|tone| tone.name())),
        ("emphasis", element.emphasis.then_some("true")),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?)))
}

/// The elements drawn below `group`, which would go unnamed if it became one picture.
pub fn elements_below(group: &Group) -> Vec<ElementIndex> {
    let mut elements = Vec::new();
    group.visit(&mut |node| {
        if let Node::Group(inner) = node {
            elements.extend(inner.element);
        }
    });
    elements.sort_unstable();
    elements.dedup();
    elements
}

/// The marked elements that draw nothing, under the nearest element around them that does.
pub struct Undrawn(HashMap<Option<ElementIndex>, Vec<ElementIndex>>);

impl Undrawn {
    pub fn new(scene: &Scene) -> Self {
        let drawn = HashSet::<_>::from_iter(elements_below(&scene.root).into_iter().chain(scene.root.element));
        let mut under = HashMap::<_, Vec<_>>::new();
        for (index, element) in scene.elements.iter().enumerate().filter(|(index, _)| !drawn.contains(index)) {
            if element.named || markers(element).count() > 1 {
                let holder = scene.lineage(element).filter_map(|it| it.parent).find(|parent| drawn.contains(parent));
                under.entry(holder).or_default().push(index);
            }
        }
        Self(under)
    }

    pub fn take(&mut self, group: &Group) -> Vec<ElementIndex> {
        group.element.and_then(|holder| self.0.remove(&Some(holder))).unwrap_or_default()
    }

    /// Those that no group has taken.
    pub fn take_rest(&mut self) -> Vec<ElementIndex> {
        let mut rest = Vec::from_iter(self.0.drain().flat_map(|(_, elements)| elements));
        rest.sort_unstable();
        rest
    }
}
