//! `<foreignObject>`: HTML inside a drawing, laid out and painted as a small page of its own.

use std::sync::Arc;

use keyvis_scene::{Group, Moment, Node, Pose, Rect, Size, Transform};
use keyvis_style::{ComputedStyle, Display, Length, NodeId, Pseudo, Sizing, StyledKind, StyledNode, StyledTree};

use crate::elements::Cast;
use crate::motion::{MotionSettings, Schedule};
use crate::page::{Page, View};
use crate::paint::{Painter, paint};

impl Painter<'_> {
    /// The content of a `<foreignObject>` whose viewport is `frame`.
    pub(super) fn foreign_content(&mut self, node: NodeId, frame: Rect) -> Node {
        let viewport = Size { width: frame.width.ceil() as u32, height: frame.height.ceil() as u32 };
        let view = View { viewport, only: None, anchor: None, size: None };
        let page = Page::lay_out(own_tree(&self.page.tree, node, frame), view, self.assets);
        let (mut cast, settings) = (Cast::new(&page, &mut self.assets.diagnostics), MotionSettings::default());
        let schedule = Schedule::new(&page, &cast.cues, &settings, None);
        let (mut drawn, _) = paint(&page, self.assets, &mut cast, &schedule);
        settle(&mut drawn, &cast);
        let clipped = Group::clipped(Rect { x: 0.0, y: 0.0, ..frame }, drawn.children);
        Group { transform: Transform::translate(frame.x, frame.y), ..clipped }.into()
    }
}

/// The node's descendants, under a plain block of the size of `frame`.
fn own_tree(tree: &StyledTree, node: NodeId, frame: Rect) -> StyledTree {
    let mut style = ComputedStyle::inheriting(&tree[node].style);
    style.display = Display::FlowRoot;
    [style.width, style.height] = [frame.width, frame.height].map(|side| Sizing::Length(Length::px(side)));
    let last =
        std::iter::successors(Some(node), |&parent| tree[parent].children.last().copied()).last().unwrap_or(node);
    let renumber = |styled: &StyledNode| StyledNode {
        parent: styled.parent.and_then(|parent| parent.checked_sub(node)),
        children: styled.children.iter().map(|child| child - node).collect(),
        ..styled.clone()
    };
    let mut nodes: Vec<_> = tree.nodes[node..=last].iter().map(renumber).collect();
    (nodes[0].style, nodes[0].kind) = (Arc::new(style), StyledKind::Pseudo(Pseudo::Before));
    nodes[0].animations.clear();
    let mut own = StyledTree::default();
    own.nodes = nodes;
    own
}

/// The small page's elements are not the scene's, so its groups keep only the pose that they end in.
fn settle(group: &mut Group, cast: &Cast) {
    if let Some(motion) = group.element.take().and_then(|element| cast.elements[element].motion.as_deref()) {
        let filters = std::mem::take(&mut group.filters);
        let rest = Pose { transform: group.transform, opacity: group.opacity, filters, reveal: None };
        Pose { transform: group.transform, opacity: group.opacity, filters: group.filters, .. } =
            motion.apply(rest, Moment::Settled);
    }
    for child in &mut group.children {
        if let Node::Group(inner) = child {
            settle(inner, cast);
        }
    }
}
