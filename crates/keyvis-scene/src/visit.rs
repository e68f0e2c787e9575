//! Walks over the tree.

use crate::{Group, Node, Paint};

impl Group {
    /// Visits every node below this group, parents first, with those in masks and patterns.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Node)) {
        let masks = self.mask.iter().flat_map(|layer| &layer.content);
        self.children.iter().chain(masks).for_each(|node| node.visit(visitor));
    }
}

impl Node {
    /// Visits this node, then as [`Group::visit`].
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Node)) {
        visitor(self);
        if let Self::Group(group) = self {
            group.visit(visitor);
        }
        for paint in self.paints() {
            if let Paint::Pattern(pattern) = paint {
                pattern.content.iter().for_each(|node| node.visit(visitor));
            }
        }
    }

    /// The node's own fill and stroke.
    pub fn paints(&self) -> impl Iterator<Item = &Paint> {
        let (fill, stroke) = match self {
            Self::Shape(shape) => (shape.fill.as_ref(), shape.stroke.as_ref()),
            Self::Text(text) => (text.fill.as_ref(), text.stroke.as_ref()),
            Self::Group(_) | Self::Shadow(_) | Self::Image(_) => (None, None),
        };
        fill.into_iter().chain(stroke.map(|stroke| &stroke.paint))
    }
}
