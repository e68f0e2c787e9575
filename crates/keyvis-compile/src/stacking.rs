//! What a node's style means for stacking, containing blocks and 3D contexts.

use std::borrow::Cow;

use keyvis_layout::Level;
use keyvis_scene::{BlendMode, Moment};
use keyvis_style::{ClipPath, ComputedStyle, Isolation, NodeId, Overflow, Position, TransformStyle};

use crate::page::Page;

impl Page {
    pub fn has_box(&self, node: NodeId) -> bool {
        self.layout[node].level != Level::NoBox
    }

    pub fn is_inline(&self, node: NodeId) -> bool {
        self.layout[node].level == Level::Inline
    }

    pub fn is_transformable(&self, node: NodeId) -> bool {
        self.has_box(node) && !self.is_inline(node)
    }

    pub fn position(&self, node: NodeId) -> Position {
        if self.has_box(node) { self.tree[node].style.position } else { Position::Static }
    }

    /// The children in `order`-modified document order. A replaced element has none.
    pub fn painted_children(&self, parent: NodeId) -> Cow<'_, [NodeId]> {
        if self.is_replaced(parent) {
            return Cow::Borrowed(&[]);
        }
        let mut children = Cow::Borrowed(self.tree[parent].children.as_slice());
        let in_flow = |child: NodeId| self.has_box(child) && !self.position(child).is_out_of_flow();
        let order = |&child: &NodeId| if in_flow(child) { self.tree[child].style.order } else { 0 };
        if self.tree[parent].style.display.is_flex_or_grid() && !children.is_sorted_by_key(order) {
            children.to_mut().sort_by_key(order);
        }
        children
    }

    /// Where `z-index` applies and is not `auto`.
    fn own_z_index(&self, node: NodeId) -> Option<i32> {
        let z_index = self.tree[node].style.z_index?;
        let container = self.tree.ancestors(node).skip(1).find(|&ancestor| self.has_box(ancestor));
        let is_item = container.is_some_and(|container| self.tree[container].style.display.is_flex_or_grid());
        (is_item || self.position(node) != Position::Static).then_some(z_index)
    }

    pub fn z_index(&self, node: NodeId) -> i32 {
        self.own_z_index(node).unwrap_or(0)
    }

    /// Whether it is painted by its stacking context, apart from its parent's other content.
    pub fn is_lifted(&self, node: NodeId) -> bool {
        self.position(node) != Position::Static || self.is_stacking_context(node)
    }

    /// A CSS animation counts if it still holds in the settled scene, so that a video ends on the still.
    pub fn is_stacking_context(&self, node: NodeId) -> bool {
        let style = &self.tree[node].style;
        let mut animations = self.tree[node].animations.iter();
        self.has_box(node)
            && (self.own_z_index(node).is_some()
                || matches!(style.position, Position::Fixed | Position::Sticky)
                || is_grouped(style)
                || style.will_change.stacking_context
                || self.contains(node, Position::Fixed)
                || animations.any(|it| it.property.composites() && it.timing.phase(Moment::Settled).is_some()))
    }

    /// Whether a `backdrop-filter` inside sees nothing behind this node.
    pub fn is_backdrop_root(&self, node: NodeId) -> bool {
        has_effects(&self.tree[node].style)
    }

    /// Whether `ancestor` can be the containing block of a box with this `position`.
    pub fn contains(&self, ancestor: NodeId, position: Position) -> bool {
        let (styled, is_transformable) = (&self.tree[ancestor], self.is_transformable(ancestor));
        let is_placed_by_svg = || crate::svg::is_foreign(styled) || styled.attribute("transform").is_some();
        match position {
            Position::Absolute if self.position(ancestor) != Position::Static => true,
            Position::Absolute | Position::Fixed => {
                styled.style.contains_fixed(is_transformable) || (is_transformable && is_placed_by_svg())
            }
            Position::Static | Position::Relative | Position::Sticky => true,
        }
    }

    pub fn preserves_3d(&self, node: NodeId) -> bool {
        let style = &self.tree[node].style;
        style.transform_style == TransformStyle::Preserve3d
            && self.is_transformable(node)
            && !is_grouped(style)
            && (style.overflow_x, style.overflow_y) == (Overflow::Visible, Overflow::Visible)
    }

    /// Whether it has a plane of its own in its parent's 3D context.
    pub fn is_plane(&self, node: NodeId) -> bool {
        self.tree[node].parent.is_some_and(|parent| self.preserves_3d(parent))
            && self.is_transformable(node)
            && (self.tree[node].style.has_transform() || self.preserves_3d(node))
    }
}

pub(crate) fn has_effects(style: &ComputedStyle) -> bool {
    style.opacity < 1.0
        || !style.filter.is_empty()
        || !style.backdrop_filter.is_empty()
        || style.clip_path != ClipPath::None
        || style.mix_blend_mode != BlendMode::Normal
        || style.has_mask()
}

/// Whether the element and its content must be drawn as one picture.
fn is_grouped(style: &ComputedStyle) -> bool {
    has_effects(style)
        || style.isolation == Isolation::Isolate
        || style.box_reflect.is_some()
        || (style.clip.is_some() && style.position.is_out_of_flow())
}
