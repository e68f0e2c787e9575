//! Backgrounds, and the layers that masks share with them.

use keyvis_layout::NaturalSize;
use keyvis_scene::{BlendMode, Group, Node, Paint, Pattern, Rect, RoundedRect, Shape, Transform};
use keyvis_style::{Attachment, BoxArea, ComputedStyle, CssImage, Layer, LayerSize, NodeId, Repeat};

use super::boxes::Boxes;
use super::gradient::gradient_paint;
use super::replaced::{Content, concrete_size, fitted_size};
use super::{Painter, covers, snap};

pub(crate) fn has_background(style: &ComputedStyle) -> bool {
    style.background_color.rgba.a > 0 || style.background_image.iter().any(|image| *image != CssImage::None)
}

impl Painter<'_> {
    /// The background of `<html>`, or else of `<body>`, which covers the whole canvas.
    pub(super) fn canvas_background(&mut self, canvas: Rect) -> Vec<Node> {
        let root = self.boxes(0).first().copied().unwrap_or_else(|| Boxes::bare(canvas));
        self.background(self.page.canvas_painter(), &root, Some(canvas.into()))
    }

    /// Back to front, without what is clipped to text. `over` replaces the area that it would cover.
    pub(super) fn background(&mut self, node: NodeId, boxes: &Boxes, over: Option<RoundedRect>) -> Vec<Node> {
        let area = |clip| (clip != BoxArea::Text).then(|| over.unwrap_or_else(|| boxes.area(clip)));
        self.background_layers(node, boxes, area)
    }

    /// The layers that are clipped to text, as one paint.
    pub(super) fn text_background(&mut self, node: NodeId, boxes: &Boxes) -> Option<Paint> {
        let tile = boxes.outer.rect;
        let content = self.background_layers(node, boxes, |clip| (clip == BoxArea::Text).then_some(tile.into()));
        match content.as_slice() {
            [] => None,
            [Node::Shape(shape)] if covers(&shape.outline.bounds(), &tile) => shape.fill.clone(),
            _ => Some(Paint::Pattern(Box::new(Pattern { tile, content, transform: Transform::IDENTITY }))),
        }
    }

    fn background_layers(
        &mut self,
        node: NodeId,
        boxes: &Boxes,
        area: impl Fn(BoxArea) -> Option<RoundedRect>,
    ) -> Vec<Node> {
        let style = &self.page.tree[node].style;
        let (mut nodes, mut blends) = (Vec::new(), false);
        for (depth, layer) in style.backgrounds().rev().enumerate() {
            let Some(area) = area(layer.clip).filter(|area| !area.rect.is_empty()) else { continue };
            if depth == 0 && style.background_color.rgba.a > 0 {
                nodes.push(Node::Shape(Shape::filled(area, style.background_color.rgba)));
            }
            let drawn = self.layer(node, &layer, boxes, area);
            if layer.blend == BlendMode::Normal || nodes.is_empty() {
                nodes.extend(drawn);
            } else {
                nodes.push(Group { blend: layer.blend, ..Group::of(drawn) }.into());
                blends = true;
            }
        }
        if blends { vec![Group { isolate: true, ..Group::of(nodes) }.into()] } else { nodes }
    }

    /// One layer's image, tiled over `area`.
    pub(super) fn layer(&mut self, node: NodeId, layer: &Layer, boxes: &Boxes, area: RoundedRect) -> Vec<Node> {
        /// A gradient that would wrap only under a thin border is extended there instead, and so stays a gradient.
        const THIN_BORDER: f32 = 2.0;
        let Some(content) = self.content(node, &layer.image) else { return Vec::new() };
        let room = match layer.attachment {
            Attachment::Fixed => self.page.view.viewport.rect(),
            Attachment::Scroll => boxes.positioning_area(layer.origin),
        };
        let Tiling { first, period, extent } = Tiling::new(layer, content.natural_size(), room);
        let extent = extent.intersect(&area.rect);
        if first.is_empty() || extent.is_empty() {
            return Vec::new();
        }
        let slack = if first == room { THIN_BORDER } else { 0.0 };
        let paint = match &content {
            Content::Gradient(gradient) if covers(&first.inflate(slack), &extent) => gradient_paint(gradient, first),
            Content::Picture(_) if covers(&first, &extent) => {
                return clip_to(area, first, self.draw(node, &content, snap(first)));
            }
            _ => {
                let content = self.draw(node, &content, first);
                Paint::Pattern(Box::new(Pattern { tile: period, content, transform: Transform::IDENTITY }))
            }
        };
        match covers(&extent, &area.rect) {
            true => vec![Node::Shape(Shape::filled(area, paint))],
            false => clip_to(area, extent, vec![Node::Shape(Shape::filled(snap(extent), paint))]),
        }
    }
}

/// Clips `nodes`, which lie in `bounds`, unless that would change nothing.
pub(super) fn clip_to(area: RoundedRect, bounds: Rect, nodes: Vec<Node>) -> Vec<Node> {
    let inside = area.is_square_cornered() && covers(&area.rect, &bounds);
    if inside || nodes.is_empty() { nodes } else { vec![Group::clipped(area, nodes).into()] }
}

/// Where the copies of a layer's image lie.
struct Tiling {
    first: Rect,
    /// The first copy with the space that follows it.
    period: Rect,
    /// All copies together.
    extent: Rect,
}

impl Tiling {
    fn new(layer: &Layer, natural: NaturalSize, room: Rect) -> Self {
        let (mut width, mut height) = match layer.size {
            LayerSize::Cover => fitted_size(natural.ratio, room, true),
            LayerSize::Contain => fitted_size(natural.ratio, room, false),
            LayerSize::Explicit(width, height) => {
                let given = [width.map(|it| it.resolve(room.width)), height.map(|it| it.resolve(room.height))];
                concrete_size(natural, given, room)
            }
        };
        for (repeat, length, room) in
            [(layer.repeat.0, &mut width, room.width), (layer.repeat.1, &mut height, room.height)]
        {
            if repeat == Repeat::Round {
                *length = room / (room / *length).round().max(1.0);
            }
        }
        let offset = layer.position.resolve(room.width - width, room.height - height);
        let (x, across) = place(layer.repeat.0, offset.x, width, room.width);
        let (y, down) = place(layer.repeat.1, offset.y, height, room.height);
        let first = Rect::new(room.x + x, room.y + y, width, height);
        let mut extent = first;
        if across.is_some() {
            (extent.x, extent.width) = (Rect::UNBOUNDED.x, Rect::UNBOUNDED.width);
        }
        if down.is_some() {
            (extent.y, extent.height) = (Rect::UNBOUNDED.y, Rect::UNBOUNDED.height);
        }
        Self { first, period: Rect { width: across.unwrap_or(width), height: down.unwrap_or(height), ..first }, extent }
    }
}

/// Along one axis: where the first copy starts, and the step to the next if there is one.
fn place(repeat: Repeat, offset: f32, length: f32, room: f32) -> (f32, Option<f32>) {
    let copies = (room / length).floor();
    match repeat {
        Repeat::Repeat | Repeat::Round => (offset, Some(length)),
        Repeat::Space if copies >= 2.0 => (0.0, Some((room - length) / (copies - 1.0))),
        Repeat::Space | Repeat::NoRepeat => (offset, None),
    }
}
