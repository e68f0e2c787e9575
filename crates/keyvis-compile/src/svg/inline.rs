//! Inline SVG as part of the page: its shapes share the page's CSS and can be elements with motion.

use keyvis_scene::{BlendMode, Blob, Diagnostic, DropShadow, Filter, Group, MaskLayer, Node, Outline, Rect, Transform};
use keyvis_style::{
    BoxArea, ClipPath, CssFilter, Display, Isolation, NodeId, StyledNode, TransformFunction, VectorEffect, Visibility,
};

use super::convert::{Frames, Host, convert};
use super::write::Writer;
use crate::assets::Assets;
use crate::paint::Painter;

/// Whether the node needs a group that is made here, since usvg cannot do what its style or motion asks.
pub(super) fn needs_wrapper(painter: &Painter, node: NodeId) -> bool {
    let style = &painter.page.tree[node].style;
    painter.cast.index(node).is_some()
        || (style.transform_box != BoxArea::View && !transform_functions(&painter.page.tree[node]).is_empty())
        || style.filter.iter().any(|filter| matches!(filter, CssFilter::Function(_)))
        || matches!(style.clip_path, ClipPath::Shape(..))
        || style.offset_path != ClipPath::None
        || style.vector_effect == VectorEffect::NonScalingStroke
        || style.isolation == Isolation::Isolate
}

/// The CSS transforms, with the `transform` attribute where no `transform` property replaces it.
pub(crate) fn transform_functions(node: &StyledNode) -> Vec<TransformFunction> {
    let attribute = node.attribute("transform").filter(|_| {
        node.element().is_some_and(|it| it.is_svg)
            && node.style.transform.is_empty()
            && !node.style.declares("transform")
    });
    let parsed = attribute.and_then(|text| text.parse::<svgtypes::Transform>().ok());
    let matrix = parsed.map(|t| TransformFunction::Matrix([t.a, t.b, t.c, t.d, t.e, t.f].map(|cell| cell as f32)));
    node.style.transform_functions().chain(matrix).collect()
}

/// Whether something among them would blend with what lies behind the drawing.
pub(crate) fn blends(nodes: &[Node]) -> bool {
    nodes
        .iter()
        .any(|child| matches!(child, Node::Group(inner) if inner.blend != BlendMode::Normal || blends(&inner.children)))
}

struct Drawing<'a, 'p> {
    painter: &'a mut Painter<'p>,
    view_box: Rect,
    /// From the drawing's viewport to the page.
    world: Transform,
    /// The `<text>` whose letters come next.
    text: Option<NodeId>,
}

impl Drawing<'_, '_> {
    /// Gives `node` and the elements in it the box of the letters that they take from `boxes`.
    fn bound_letters(&mut self, node: NodeId, boxes: &mut dyn Iterator<Item = Rect>, to_page: Transform) -> Rect {
        let styled = &self.painter.page.tree[node];
        let drawn = styled.text().filter(|_| styled.style.visibility == Visibility::Visible);
        let own = drawn.unwrap_or_default().chars().filter(|letter| !letter.is_whitespace()).count();
        let mut area = boxes.take(own).fold(Rect::default(), |all, next| all.union(&next));
        for &child in styled.children.iter().filter(|_| styled.style.display != Display::None) {
            area = area.union(&self.bound_letters(child, boxes, to_page));
        }
        if let Some(element) = self.painter.cast.element_mut(node).filter(|_| !area.is_empty()) {
            element.bounds = to_page.apply_rect(&area);
        }
        area
    }
}

impl Host for Drawing<'_, '_> {
    fn assets(&mut self) -> &mut Assets {
        self.painter.assets
    }

    fn open(&mut self, node: NodeId, frames: Frames, outer: Transform) -> (Group, Transform) {
        let painter = &mut *self.painter;
        // The page may hold an id that only looks like a wrapper's.
        let Some(styled) = painter.page.tree.nodes.get(node) else { return (Group::default(), outer) };
        let style = &styled.style;
        self.text = (styled.tag() == "text").then_some(node);
        let area = |which| match which {
            BoxArea::View => self.view_box,
            BoxArea::Fill | BoxArea::Content | BoxArea::Padding => frames.fill,
            _ => frames.stroke,
        };
        let transform =
            painter.animate_flat(node, frames.stroke, area(style.transform_box), transform_functions(styled));
        let outer = outer * painter.settled(node, transform);
        if let Some(element) = painter.cast.element_mut(node) {
            element.bounds = (self.world * outer).apply_rect(&frames.fill);
        }
        let shadows = style.text_shadow.iter().filter(|_| styled.tag() == "text").map(|shadow| {
            let (offset, color) = (shadow.offset, shadow.color.into());
            CssFilter::Function(Filter::DropShadow(DropShadow { offset, sigma: shadow.blur / 2.0, color }))
        });
        let functions: Vec<_> =
            shadows.chain(style.filter.iter().filter(|it| matches!(it, CssFilter::Function(_))).cloned()).collect();
        let group = Group {
            element: painter.cast.index(node),
            transform,
            opacity: style.opacity,
            blend: style.mix_blend_mode,
            isolate: style.isolation == Isolation::Isolate,
            filters: painter.filters(node, &functions, frames.fill),
            clip: match &style.clip_path {
                ClipPath::Shape(shape, which) => {
                    Some(shape.as_ref().map_or(area(*which).into(), |shape| shape.outline(area(*which))))
                }
                ClipPath::None | ClipPath::Reference(_) => None,
            },
            children: super::is_foreign(styled)
                .then(|| painter.foreign_content(node, frames.fill, self.world * outer))
                .into_iter()
                .collect(),
            ..Group::default()
        };
        (group, outer)
    }

    fn place_letters(&mut self, letters: &[(char, Rect)], outer: Transform) {
        let mut boxes = letters.iter().filter(|(letter, _)| !letter.is_whitespace()).map(|(_, area)| *area);
        if let Some(text) = self.text.take() {
            self.bound_letters(text, &mut boxes, self.world * outer);
        }
    }

    fn has_fixed_stroke(&self, node: NodeId) -> bool {
        self.painter
            .page
            .tree
            .nodes
            .get(node)
            .is_some_and(|it| it.style.vector_effect == VectorEffect::NonScalingStroke)
    }
}

impl Painter<'_> {
    /// Draws an outermost `<svg>` in its content box.
    pub fn inline_svg(&mut self, node: NodeId, room: Rect) -> Vec<Node> {
        if room.is_empty() {
            return Vec::new();
        }
        let view_box = super::user_space(&self.page.tree[node], room);
        let snapped = crate::paint::snap(room);
        let written = Writer::new(self, view_box).drawing(node, room);
        let Some(tree) = self.read(node, written) else { return Vec::new() };
        let transform = Transform::translate(snapped.x, snapped.y);
        let world = self.placed[node].world * Transform::translate(room.x, room.y);
        let group = Group::of(convert(&tree, &mut Drawing { painter: self, view_box, world, text: None }));
        if group.children.is_empty() { Vec::new() } else { vec![Group { transform, ..group }.into()] }
    }

    /// An empty group with the filter, clip or mask that `property: url(#id)` gives to a box.
    pub fn svg_effect(&mut self, node: NodeId, property: &str, id: &str, frame: Rect) -> Group {
        let written = Writer::new(self, Rect::new(0.0, 0.0, frame.width.max(1.0), frame.height.max(1.0)))
            .probe(node, property, id);
        let nodes = self.read(node, written).map(|tree| convert(&tree, self.assets)).unwrap_or_default();
        let Some(Node::Group(found)) = nodes.into_iter().next() else { return Group::default() };
        let transform = Transform::translate(frame.x, frame.y);
        let filter = |filter| match filter {
            Filter::Svg(filter) => Filter::Svg(Box::new(keyvis_scene::SvgFilter { transform, ..*filter })),
            other => other,
        };
        let layer = |layer: MaskLayer| MaskLayer {
            content: vec![Group { transform, ..Group::of(layer.content) }.into()],
            ..layer
        };
        Group {
            filters: found.filters.into_iter().map(filter).collect(),
            clip: found.clip.map(|clip| Outline::Path {
                path: clip.to_path().transformed(&transform),
                even_odd: clip.is_even_odd(),
            }),
            mask: found.mask.into_iter().map(layer).collect(),
            ..Group::default()
        }
    }

    fn read(&mut self, node: NodeId, (markup, images): (String, Vec<Blob>)) -> Option<usvg::Tree> {
        let tree = super::parse(&markup, &images, self.assets);
        let span = self.page.tree.span(node);
        let problem = tree.as_ref().err().map(|cause| {
            Diagnostic::warning(
                "invalid_svg",
                format!("this SVG cannot be drawn: {cause}"),
                "check its size and viewBox",
            )
        });
        let problems = self.assets.fonts.problems().chain(problem);
        self.assets.diagnostics.extend(problems.map(|problem| problem.at(span.clone())));
        tree.ok()
    }
}
