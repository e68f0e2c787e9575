//! Builds the designer's layer tree from items that arrive in paint order.
//!
//! CSS paints all block backgrounds, then all text, then all positioned boxes, so one element's drawing arrives in
//! several instalments. Each rejoins the element's earlier group unless something painted since overlaps it; only then
//! does the element get another group.

use keyvis_scene::{ElementIndex, Group, Node, Rect, RoundedRect};
use rustc_hash::FxHashMap;

/// One of the groups around an item.
#[derive(Debug, Clone, Copy)]
pub(super) enum Wrapper {
    /// `roams`: its motion may take it anywhere, so it keeps its exact place in the order.
    Element { index: ElementIndex, roams: bool },
    /// The overflow clip of an element.
    Clip { of: ElementIndex, shape: RoundedRect },
}

impl Wrapper {
    fn key(&self) -> (ElementIndex, bool) {
        match *self {
            Self::Element { index, .. } => (index, false),
            Self::Clip { of, .. } => (of, true),
        }
    }

    /// The area that content covers as seen from outside.
    fn outside(&self, content: Rect) -> Rect {
        match self {
            Self::Element { roams: true, .. } => Rect::UNBOUNDED,
            Self::Element { .. } => content,
            Self::Clip { shape, .. } => content.intersect(&shape.rect),
        }
    }

    fn around(&self, children: Vec<Node>) -> Group {
        match *self {
            Self::Element { index, .. } => Group { element: Some(index), ..Group::of(children) },
            Self::Clip { shape, .. } => Group::clipped(shape, children),
        }
    }
}

enum Entry {
    Item(Node),
    Part(Wrapper, Layers),
}

/// The contents of one group, back to front.
#[derive(Default)]
pub(super) struct Layers {
    entries: Vec<Entry>,
    areas: Areas,
    latest_part: FxHashMap<(ElementIndex, bool), usize>,
}

impl Layers {
    /// Paints `nodes`, which cover `area`, inside `chain`, outermost first.
    pub fn insert(&mut self, chain: &[Wrapper], nodes: Vec<Node>, area: Rect) {
        if nodes.is_empty() {
            return;
        }
        let mut areas = vec![area; chain.len() + 1];
        for (level, wrapper) in chain.iter().enumerate().rev() {
            areas[level] = wrapper.outside(areas[level + 1]);
        }
        let innermost = chain.iter().zip(areas).fold(self, |layers, (wrapper, area)| layers.part(*wrapper, area));
        for node in nodes {
            innermost.areas.extend(innermost.entries.len(), area);
            innermost.entries.push(Entry::Item(node));
        }
    }

    fn part(&mut self, wrapper: Wrapper, area: Rect) -> &mut Self {
        let earlier = self.latest_part.get(&wrapper.key()).copied();
        let index = earlier.filter(|&index| !self.areas.overlap_from(index + 1, &area)).unwrap_or_else(|| {
            self.latest_part.insert(wrapper.key(), self.entries.len());
            self.entries.push(Entry::Part(wrapper, Self::default()));
            self.entries.len() - 1
        });
        self.areas.extend(index, area);
        match &mut self.entries[index] {
            Entry::Part(_, layers) => layers,
            Entry::Item(_) => unreachable!("`latest_part` points only at parts"),
        }
    }

    /// The area that everything covers.
    pub fn area(&self) -> Rect {
        self.areas.levels.last().map_or_else(Rect::default, |top| top[0])
    }

    pub fn into_nodes(self) -> Vec<Node> {
        let node = |entry| match entry {
            Entry::Item(node) => node,
            Entry::Part(wrapper, layers) => wrapper.around(layers.into_nodes()).into(),
        };
        self.entries.into_iter().map(node).collect()
    }
}

/// A growing list of boxes under a binary tree of their unions, so that a search skips whole stretches.
#[derive(Default)]
struct Areas {
    /// The boxes, then the unions of pairs, and so on up to one box.
    levels: Vec<Vec<Rect>>,
}

impl Areas {
    /// Grows the box at `index`, which may be one past the end.
    fn extend(&mut self, index: usize, area: Rect) {
        if self.levels.is_empty() || index >> (self.levels.len() - 1) > 0 {
            self.levels.push(self.levels.last().cloned().unwrap_or_default());
        }
        for (height, level) in self.levels.iter_mut().enumerate() {
            match level.get_mut(index >> height) {
                Some(union) => *union = union.union(&area),
                None => level.push(area),
            }
        }
    }

    fn overlap_from(&self, first: usize, area: &Rect) -> bool {
        first < self.levels[0].len() && self.search(self.levels.len() - 1, 0, first, area)
    }

    fn search(&self, height: usize, index: usize, first: usize, area: &Rect) -> bool {
        (index + 1) << height > first
            && self.levels[height].get(index).is_some_and(|union| union.overlaps(area))
            && (height == 0 || (0..2).any(|half| self.search(height - 1, index * 2 + half, first, area)))
    }
}

#[cfg(test)]
mod tests {
    use keyvis_scene::{Rgba, Shape};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn items_that_overlap_keep_their_order(items in prop::collection::vec((0..3_usize, 0..3_usize, 0..60_u8), 1..40)) {
            let area = |item: usize| Rect::new(f32::from(items[item].2), 0.0, 10.0, 10.0);
            let mut layers = Layers::default();
            for (item, &(outer, inner, _)) in items.iter().enumerate() {
                let chain = [outer, 3 + outer * 3 + inner].map(|index| Wrapper::Element { index, roams: false });
                let shape = Shape::filled(area(item), Rgba::new(item as u8, 0, 0, 255));
                layers.insert(&chain[..=item % 2], vec![Node::Shape(shape)], area(item));
            }
            let mut order = Vec::new();
            Group::of(layers.into_nodes()).visit(&mut |node| {
                if let Some(keyvis_scene::Paint::Solid(color)) = node.paints().next() {
                    order.push(usize::from(color.rgba.r));
                }
            });
            prop_assert_eq!(order.len(), items.len());
            for (place, &below) in order.iter().enumerate() {
                for &above in &order[place + 1..] {
                    prop_assert!(below < above || !area(below).overlaps(&area(above)));
                }
            }
        }
    }
}
