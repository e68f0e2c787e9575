//! Paint order: CSS 2, appendix E.

use keyvis_layout::Level;
use keyvis_scene::{BlendMode, Diagnostic, Group, Moment, Node, Rect, Transform};
use keyvis_style::{NodeId, Position};
use rustc_hash::FxHashSet;

use super::Painter;
use super::layers::{Layers, Wrapper};
use super::matrix::Plane;
use crate::motion::moves;

/// A stacking context that is being painted.
pub(super) struct Context {
    root: NodeId,
    layers: Layers,
    /// Something in it blends with what is behind.
    blends: bool,
    /// Something in it filters what is behind.
    reads_backdrop: bool,
}

/// A finished stacking context.
struct Stacked {
    group: Group,
    area: Rect,
    reads_backdrop: bool,
}

impl Painter<'_> {
    pub(super) fn root(&mut self, canvas: Rect) -> Group {
        self.leaking = self.find_leaking();
        let background = self.canvas_background(canvas);
        let mut group = self.stacking_context(0).group;
        group.children.splice(..0, background);
        group
    }

    /// What a root inside a drawing shows. The drawing gives it its effects.
    pub fn contents_alone(&mut self, root: NodeId) -> Vec<Node> {
        self.stacking_context(root).group.children
    }

    fn stacking_context(&mut self, root: NodeId) -> Stacked {
        let page = self.page;
        let mut context = Context { root, layers: Layers::default(), blends: false, reads_backdrop: false };
        let mut lifted = Vec::new();
        self.find_lifted(root, &mut lifted);
        lifted.sort_by_key(|&node| page.z_index(node));
        let (planes, lifted): (Vec<_>, Vec<_>) = lifted.into_iter().partition(|&node| page.is_plane(node));
        let (below, above) = lifted.split_at(lifted.partition_point(|&node| page.z_index(node) < 0));

        self.paint_box(&mut context, root);
        below.iter().for_each(|&node| self.paint_lifted(&mut context, node));
        self.paint_contents(&mut context, root);
        above.iter().for_each(|&node| self.paint_lifted(&mut context, node));

        let mut area = context.layers.area();
        let mut children = std::mem::take(&mut context.layers).into_nodes();
        if self.placed[root].turned_away {
            children.clear();
        }
        if page.preserves_3d(root) {
            (children, area) = self.paint_planes(&mut context, children, area, &planes);
        }
        if let Some(reflection) = self.reflection(root, &children) {
            area = area.union(&reflection.transform.apply_rect(&area));
            children.push(reflection.into());
        }
        let mut group = Group { children, ..self.effects(root) };
        let is_backdrop_root = page.is_backdrop_root(root);
        group.isolate = context.blends || (context.reads_backdrop && is_backdrop_root);
        let reads_backdrop = group.backdrop.is_some() || (context.reads_backdrop && !group.isolate);
        let pose = group.pose(self.cast.motion(root), Moment::Settled);
        let area = if self.roams(root) { Rect::UNBOUNDED } else { group.bounds_around(area, &pose) };
        Stacked { group, area, reads_backdrop }
    }

    /// Sorts the flat content of a `preserve-3d` element among its transformed children.
    fn paint_planes(
        &mut self,
        context: &mut Context,
        flat: Vec<Node>,
        area: Rect,
        planes: &[NodeId],
    ) -> (Vec<Node>, Rect) {
        let matrix = self.placed[context.root].matrix;
        let transform: Transform = matrix.flatten();
        let mut all = transform.apply_rect(&area);
        let (mut quads, mut nodes) = (Vec::new(), Vec::new());
        if !flat.is_empty() {
            quads.push(matrix.plane(area));
            nodes.push(Some(Group { transform, ..Group::of(flat) }.into()));
        }
        for &node in planes {
            let stacked = self.nested_context(context, node);
            all = all.union(&stacked.area);
            quads.push(self.placed[node].matrix.plane(self.page.frame(node)));
            nodes.push(Some(stacked.group.into()));
        }
        if Plane::any_cross(&quads) {
            let message = "planes that pass through each other are drawn whole, one over the other";
            self.report(context.root, Diagnostic::info("drawn_differently", message, "cut them where they meet"));
        }
        (Plane::sort(&quads).into_iter().filter_map(|index| nodes[index].take()).collect(), all)
    }

    fn nested_context(&mut self, context: &mut Context, node: NodeId) -> Stacked {
        let stacked = self.stacking_context(node);
        context.blends |= stacked.group.blend != BlendMode::Normal;
        context.reads_backdrop |= stacked.reads_backdrop;
        stacked
    }

    /// Lists the positioned descendants and stacking contexts that `parent`'s own stacking context orders.
    fn find_lifted(&self, parent: NodeId, lifted: &mut Vec<NodeId>) {
        for &child in self.page.painted_children(parent).iter() {
            if self.page.is_lifted(child) {
                lifted.push(child);
            }
            if !self.page.is_stacking_context(child) {
                self.find_lifted(child, lifted);
            }
        }
    }

    fn paint_lifted(&mut self, context: &mut Context, node: NodeId) {
        if !self.page.is_stacking_context(node) {
            return self.paint_whole(context, node);
        }
        let Stacked { group, area, .. } = self.nested_context(context, node);
        if !group.children.is_empty() || group.backdrop.is_some() || !group.filters.is_empty() {
            context.layers.insert(&self.chain_above(context.root, node), vec![group.into()], area);
        }
    }

    fn paint_whole(&mut self, context: &mut Context, node: NodeId) {
        self.paint_box(context, node);
        self.paint_contents(context, node);
    }

    fn paint_box(&mut self, context: &mut Context, node: NodeId) {
        let nodes = self.box_decorations(node);
        self.add(context, node, nodes);
    }

    fn paint_contents(&mut self, context: &mut Context, node: NodeId) {
        self.paint_blocks(context, node);
        self.paint_floats(context, node);
        self.paint_inlines(context, node);
    }

    /// The children that stay in the normal order, with their levels.
    fn in_flow(&self, parent: NodeId) -> Vec<(NodeId, Level)> {
        let children = self.page.painted_children(parent);
        let staying = children.iter().filter(|&&child| !self.page.is_lifted(child));
        staying.map(|&child| (child, self.page.layout[child].level)).collect()
    }

    fn paint_blocks(&mut self, context: &mut Context, parent: NodeId) {
        for (child, level) in self.in_flow(parent) {
            if level == Level::Block {
                self.paint_box(context, child);
            }
            if matches!(level, Level::Block | Level::Inline | Level::NoBox) {
                self.paint_blocks(context, child);
            }
        }
        self.add(context, parent, self.rules(parent));
    }

    fn paint_floats(&mut self, context: &mut Context, parent: NodeId) {
        for (child, level) in self.in_flow(parent) {
            match level {
                Level::Float => self.paint_whole(context, child),
                Level::Block | Level::Inline | Level::NoBox => self.paint_floats(context, child),
                Level::Atomic | Level::OutOfFlow => {}
            }
        }
    }

    fn paint_inlines(&mut self, context: &mut Context, parent: NodeId) {
        let content = self.replaced_content(parent);
        context.blends |= self.page.tree[parent].tag() == "svg" && crate::svg::blends(&content);
        self.add(context, parent, content);
        let tree = &self.page.tree;
        // Text on both sides of a `<br>` is one paragraph to an editor.
        let is_text = |node: NodeId| tree[node].text().is_some() || tree[node].tag() == "br";
        for stretch in self.in_flow(parent).chunk_by(|a, b| is_text(a.0) && is_text(b.0)) {
            match stretch[0] {
                (first, _) if is_text(first) => {
                    let (nodes, area) = self.text(parent, stretch.iter().map(|(node, _)| *node));
                    if !nodes.is_empty() {
                        context.layers.insert(&self.chain_above(context.root, first), nodes, area);
                    }
                }
                (child, Level::Inline) => {
                    self.paint_box(context, child);
                    self.paint_inlines(context, child);
                }
                (child, Level::Atomic) => self.paint_whole(context, child),
                (child, Level::Block | Level::NoBox) => self.paint_inlines(context, child),
                (_, Level::Float | Level::OutOfFlow) => {}
            }
        }
        let outline = self.outline(parent);
        self.add(context, parent, outline);
    }

    /// Paints part of the node itself, which its own overflow clip leaves alone.
    fn add(&self, context: &mut Context, node: NodeId, nodes: Vec<Node>) {
        if nodes.is_empty() {
            return;
        }
        let unmoved = |group: &Group| group.pose(None, Moment::Settled);
        let area = nodes.iter().fold(Rect::default(), |all, node| all.union(&node.bounds_with(&unmoved)));
        let mut chain = self.chain_above(context.root, node);
        chain.extend(self.wrapper(node).filter(|_| node != context.root));
        context.layers.insert(&chain, nodes, area);
    }

    /// The groups between a stacking context and `node`. Only the boxes that contain it clip it.
    fn chain_above(&self, root: NodeId, node: NodeId) -> Vec<Wrapper> {
        let (page, mut chain) = (self.page, Vec::new());
        let clips = node == root || !self.leaking.contains(&node);
        let (mut inner, mut position, mut in_context) = (node, page.position(node), true);
        // The clips above a leaking stacking context are applied inside it, to each item that they hold.
        let ends_at = |inner: NodeId, in_context: bool| {
            (inner == root || (!in_context && page.is_stacking_context(inner))) && !self.leaking.contains(&inner)
        };
        while let Some(ancestor) = page.tree[inner].parent.filter(|_| !ends_at(inner, in_context)) {
            in_context &= inner != root;
            if clips && page.contains(ancestor, position) {
                position = page.position(ancestor);
                let clip = self.cast.index(ancestor).zip(self.overflow_clip(ancestor));
                chain.extend(clip.map(|(of, shape)| Wrapper::Clip { of, shape }));
            }
            chain.extend(self.wrapper(ancestor).filter(|_| in_context && ancestor != root));
            inner = ancestor;
        }
        chain.reverse();
        chain
    }

    /// The stacking contexts that hold a positioned box which escapes a clip around them.
    fn find_leaking(&self) -> FxHashSet<NodeId> {
        let (page, mut leaking) = (self.page, FxHashSet::default());
        for node in (0..page.tree.nodes.len()).filter(|&node| page.position(node).is_out_of_flow()) {
            let mut passed = Vec::new();
            for ancestor in page.tree.ancestors(node).skip(1).take_while(|&it| !page.contains(it, page.position(node)))
            {
                if self.overflow_clip(ancestor).is_some() {
                    leaking.extend(passed.drain(..));
                }
                // A clip inside a group would move with it.
                if self.cast.motion(ancestor).is_some_and(|it| it.tracks.iter().any(|track| moves(&track.property))) {
                    break;
                }
                passed.extend(page.is_stacking_context(ancestor).then_some(ancestor));
            }
        }
        leaking
    }

    fn wrapper(&self, node: NodeId) -> Option<Wrapper> {
        let roams = self.page.position(node) != Position::Static && self.roams(node);
        Some(Wrapper::Element { index: self.cast.index(node)?, roams })
    }

    /// Whether the node's motion keeps it away from its settled place for longer than an entrance does.
    fn roams(&self, node: NodeId) -> bool {
        let mut tracks = self.cast.motion(node).into_iter().flat_map(|motion| &motion.tracks);
        tracks.any(|track| {
            let is_preset = matches!(track.origin, keyvis_scene::TrackOrigin::Preset(_));
            moves(&track.property) && (track.timing.iterations.is_none() || !is_preset)
        })
    }
}
