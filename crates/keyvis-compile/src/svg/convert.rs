//! From usvg's tree to scene nodes.

use std::sync::Arc;

use keyvis_scene::{
    BlendMode, Blob, Filter, FilterPrimitive, Group, Image, MaskComposite, MaskLayer, Node, Outline, Path, Point, Rect,
    Segment, Shape, SvgFilter, Transform,
};
use keyvis_style::NodeId;
use usvg::roxmltree;
use usvg::tiny_skia_path::PathSegment;

use crate::assets::Assets;

/// The id of a `<g>` that was written around a node of the page, before the node's number.
pub(super) const WRAPPER_ID: &str = "kv-node-";

/// The id of a `<g>` that was written around a shape with markers.
pub(super) const MARKED_ID: &str = "kv-marked";

/// The page around an SVG.
pub(super) trait Host {
    fn assets(&mut self) -> &mut Assets;

    /// The group for a wrapped node whose shapes fill `frame`, and its settled transform. `outer` leads from the
    /// node's parent to the SVG's viewport.
    fn open(&mut self, _node: NodeId, _frame: Frames, outer: Transform) -> (Group, Transform) {
        (Group::default(), outer)
    }

    /// Is told the characters of the text that was opened last, each with its box. `outer` leads to the viewport.
    fn place_letters(&mut self, _letters: &[(char, Rect)], _outer: Transform) {}

    /// Whether the node's stroke keeps its width under transforms.
    fn has_fixed_stroke(&self, _node: NodeId) -> bool {
        false
    }
}

impl Host for Assets {
    fn assets(&mut self) -> &mut Assets {
        self
    }
}

/// The bounding boxes of a node without and with its stroke.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Frames {
    pub fill: Rect,
    pub stroke: Rect,
}

pub(super) struct Converter<'a> {
    pub(super) host: &'a mut dyn Host,
    tree: &'a usvg::Tree,
    /// Of each of the tree's filters.
    primitives: Vec<Vec<FilterPrimitive>>,
    /// From the current coordinates to the viewport's.
    pub(super) outer: Transform,
    fixed_stroke: bool,
}

pub(super) fn convert(tree: &usvg::Tree, host: &mut dyn Host) -> Vec<Node> {
    let primitives = filter_primitives(tree).unwrap_or_default();
    Converter { host, tree, primitives, outer: Transform::IDENTITY, fixed_stroke: false }.children(tree.root())
}

impl Converter<'_> {
    pub(super) fn children(&mut self, parent: &usvg::Group) -> Vec<Node> {
        let mut nodes = Vec::new();
        for child in parent.children() {
            let parts = match child {
                usvg::Node::Path(path) => path.data().len(),
                usvg::Node::Text(text) => text.layouted().iter().map(|span| span.positioned_glyphs.len()).sum(),
                usvg::Node::Group(_) | usvg::Node::Image(_) => 0,
            };
            if !self.host.assets().has_room_for_svg(parts + 1) {
                break;
            }
            match child {
                usvg::Node::Group(group) => match self.group(group) {
                    group if group.children.is_empty() && group.filters.is_empty() => {}
                    group if is_plain(&group) => nodes.extend(group.children),
                    group => nodes.push(group.into()),
                },
                usvg::Node::Path(path) => nodes.extend(self.path(path)),
                usvg::Node::Image(image) => nodes.extend(self.image(image)),
                usvg::Node::Text(text) => nodes.extend(self.text(text)),
            }
        }
        nodes
    }

    fn group(&mut self, source: &usvg::Group) -> Group {
        let before = (self.outer, self.fixed_stroke);
        let mut group = match source.id().strip_prefix(WRAPPER_ID).and_then(|number| number.parse().ok()) {
            Some(node) => {
                let fill = fill_box(source, false).unwrap_or_default();
                let stroke = source.stroke_bounding_box().map(rect).unwrap_or_default();
                let (group, outer) = self.host.open(node, Frames { fill, stroke }, self.outer);
                (self.outer, self.fixed_stroke) = (outer, self.host.has_fixed_stroke(node));
                group
            }
            None => {
                self.outer = self.outer * transform(source.transform());
                self.effects(source)
            }
        };
        group.children.extend(self.children(source));
        (self.outer, self.fixed_stroke) = before;
        group
    }

    fn effects(&mut self, source: &usvg::Group) -> Group {
        let mut group = Group {
            transform: transform(source.transform()),
            opacity: source.opacity().get(),
            blend: blend_mode(source.blend_mode()),
            isolate: source.isolate(),
            filters: source.filters().iter().filter_map(|filter| self.filter(filter)).collect(),
            ..Group::default()
        };
        for clip in std::iter::successors(source.clip_path(), |clip| clip.clip_path()) {
            let placed = transform(clip.transform());
            match lone_outline(clip.root(), placed) {
                Some(outline) if group.clip.is_none() => group.clip = Some(outline),
                _ => group
                    .mask
                    .push(mask_layer(Group { transform: placed, ..Group::of(self.children(clip.root())) }, false)),
            }
        }
        for mask in std::iter::successors(source.mask(), |mask| mask.mask()) {
            let content = Group::clipped(rect(mask.rect().to_rect()), self.children(mask.root()));
            group.mask.push(mask_layer(content, mask.kind() == usvg::MaskType::Luminance));
        }
        group
    }

    fn filter(&self, filter: &Arc<usvg::filter::Filter>) -> Option<Filter> {
        let index = self.tree.filters().iter().position(|known| Arc::ptr_eq(known, filter))?;
        let primitives = self.primitives.get(index)?.clone();
        let region = rect(filter.rect().to_rect());
        Some(Filter::Svg(Box::new(SvgFilter { region, primitives, transform: Transform::IDENTITY })))
    }

    pub(super) fn path(&mut self, source: &usvg::Path) -> Option<Node> {
        if !source.is_visible() {
            return None;
        }
        let undo = self.outer.invert().filter(|_| self.fixed_stroke);
        let placed = if undo.is_some() { self.outer } else { Transform::IDENTITY };
        let (fill, stroke) = self.fill_and_stroke(source.fill(), source.stroke(), source.paint_order(), placed);
        let shape = Node::Shape(Shape { outline: outline(source, placed), fill, stroke });
        Some(match undo {
            Some(transform) => Group { transform, ..Group::of(vec![shape]) }.into(),
            None => shape,
        })
    }

    fn image(&mut self, source: &usvg::Image) -> Option<Node> {
        use usvg::{ImageKind, ImageRendering};
        let area = Rect::new(0.0, 0.0, source.size().width(), source.size().height());
        match source.kind() {
            _ if !source.is_visible() => None,
            ImageKind::SVG(tree) => Some(Group::clipped(area, convert(tree, self.host.assets())).into()),
            ImageKind::JPEG(bytes) | ImageKind::PNG(bytes) | ImageKind::GIF(bytes) | ImageKind::WEBP(bytes) => {
                let assets = self.host.assets();
                let added = assets.add_raster("an image in an SVG", Blob::new(bytes.to_vec()));
                let (asset, _) = added.map_err(|problem| assets.diagnostics.push(problem)).ok()?;
                let pixelated =
                    matches!(source.rendering_mode(), ImageRendering::Pixelated | ImageRendering::CrispEdges);
                Some(Node::Image(Image { asset, rect: area, pixelated }))
            }
        }
    }
}

/// A browser's bounding box, which unlike usvg's leaves out markers. They are the groups beside a marked shape.
fn fill_box(group: &usvg::Group, is_marked: bool) -> Option<Rect> {
    let is_marked = is_marked || group.id() == MARKED_ID;
    let has_markers = is_marked && group.children().iter().any(|child| matches!(child, usvg::Node::Path(_)));
    let boxes = group.children().iter().filter_map(|child| match child {
        usvg::Node::Group(_) if has_markers => None,
        usvg::Node::Group(inner) => Some(transform(inner.transform()).apply_rect(&fill_box(inner, is_marked)?)),
        usvg::Node::Path(path) => path.bounding_box().map(rect),
        usvg::Node::Image(image) => Some(rect(image.bounding_box())),
        usvg::Node::Text(text) => Some(rect(text.bounding_box())),
    });
    boxes.reduce(|all, next| Rect::around(all.corners().into_iter().chain(next.corners())))
}

fn is_plain(group: &Group) -> bool {
    group.element.is_none()
        && group.transform.is_identity()
        && group.opacity == 1.0
        && group.blend == BlendMode::Normal
        && !group.isolate
        && group.filters.is_empty()
        && group.clip.is_none()
        && group.mask.is_empty()
}

fn mask_layer(content: Group, luminance: bool) -> MaskLayer {
    MaskLayer { content: vec![content.into()], luminance, composite: MaskComposite::Intersect }
}

/// The shape of a clip path that holds just one.
fn lone_outline(group: &usvg::Group, placed: Transform) -> Option<Outline> {
    match group.children() {
        [usvg::Node::Path(path)] => Some(outline(path, placed)),
        [usvg::Node::Group(inner)] if inner.clip_path().is_none() => {
            lone_outline(inner, placed * transform(inner.transform()))
        }
        _ => None,
    }
}

fn outline(source: &usvg::Path, placed: Transform) -> Outline {
    let point = |p: usvg::tiny_skia_path::Point| placed.apply(Point::new(p.x, p.y));
    let segments = source.data().segments().map(|segment| match segment {
        PathSegment::MoveTo(a) => Segment::Move(point(a)),
        PathSegment::LineTo(a) => Segment::Line(point(a)),
        PathSegment::QuadTo(a, b) => Segment::Quad(point(a), point(b)),
        PathSegment::CubicTo(a, b, c) => Segment::Cubic(point(a), point(b), point(c)),
        PathSegment::Close => Segment::Close,
    });
    let path = Path(segments.collect());
    let bounds = path.bounds();
    if !bounds.is_empty() && path == Path::polygon(bounds.corners()) {
        return bounds.into();
    }
    Outline::Path { path, even_odd: source.fill().is_some_and(|fill| fill.rule() == usvg::FillRule::EvenOdd) }
}

/// usvg writes filters back with units, inputs and defaults resolved, which is the form that a scene keeps.
fn filter_primitives(tree: &usvg::Tree) -> Option<Vec<Vec<FilterPrimitive>>> {
    fn children(parent: roxmltree::Node) -> Vec<FilterPrimitive> {
        let primitive = |node: roxmltree::Node| FilterPrimitive {
            name: node.tag_name().name().to_owned(),
            attributes: node.attributes().map(|a| (a.name().to_owned(), a.value().to_owned())).collect(),
            children: children(node),
        };
        parent.children().filter(roxmltree::Node::is_element).map(primitive).collect()
    }
    tree.filters().first()?;
    let markup = tree.to_string(&usvg::WriteOptions { preserve_text: true, ..Default::default() });
    let document = roxmltree::Document::parse(&markup).ok()?;
    Some(document.descendants().filter(|node| node.has_tag_name("filter")).map(children).collect())
}

fn blend_mode(mode: usvg::BlendMode) -> BlendMode {
    // Both spell a mode as CSS does.
    serde_json::from_value(mode.to_string().into()).unwrap_or_default()
}

pub(super) fn transform(t: usvg::Transform) -> Transform {
    Transform::affine([t.sx, t.ky, t.kx, t.sy, t.tx, t.ty])
}

pub(super) fn rect(area: usvg::Rect) -> Rect {
    Rect::new(area.x(), area.y(), area.width(), area.height())
}
