//! `<foreignObject>`: HTML inside a drawing, laid out from its own corner and then moved into place.

use keyvis_layout::Layout;
use keyvis_scene::{Group, Node, Rect, Transform};
use keyvis_style::{NodeId, StyledNode, StyledTree};

use super::{resolve_length, user_space};
use crate::paint::Painter;

pub(crate) fn is_foreign(node: &StyledNode) -> bool {
    node.tag() == "foreignObject"
}

/// The room for a `<foreignObject>`'s content. The drawing around it must have been laid out.
pub(crate) fn foreign_viewport(tree: &StyledTree, layout: &Layout, node: NodeId) -> Rect {
    let drawing = tree.ancestors(node).find_map(|ancestor| Some((ancestor, layout[ancestor].boxes.first()?)));
    let space = drawing.map(|(svg, fragment)| user_space(&tree[svg], fragment.content_box())).unwrap_or_default();
    let (styled, style) = (&tree[node], &tree[node].style);
    let sides = [("width", &style.width, space.width), ("height", &style.height, space.height)];
    let [width, height] = sides.map(|(name, sizing, basis)| match sizing.length() {
        Some(length) => length.resolve(basis),
        None => styled.attribute(name).and_then(|text| resolve_length(text, basis)).unwrap_or(0.0),
    });
    Rect::new(0.0, 0.0, width.max(0.0), height.max(0.0))
}

impl Painter<'_> {
    /// The content of a `<foreignObject>` that lies at `frame`. `world` leads from there to the page.
    pub(super) fn foreign_content(&mut self, node: NodeId, frame: Rect, world: Transform) -> Node {
        let (content, transform) = (self.contents_alone(node), Transform::translate(frame.x, frame.y));
        if let Some(own) = self.cast.index(node) {
            let inside = self.cast.elements[own + 1..].iter_mut().take_while(|element| element.parent >= Some(own));
            inside.for_each(|element| element.bounds = (world * transform).apply_rect(&element.bounds));
        }
        Group { transform, ..Group::clipped(Rect { x: 0.0, y: 0.0, ..frame }, content) }.into()
    }
}
