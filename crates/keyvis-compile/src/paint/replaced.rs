//! Images, and the elements that show one in place of content.

use std::sync::Arc;

use keyvis_layout::NaturalSize;
use keyvis_scene::{Image, Node, Rect, Shape};
use keyvis_style::{BoxArea, CssGradient, CssImage, ImageRendering, NodeId, ObjectFit, Overflow, Visibility};

use super::background::clip_to;
use super::boxes::Boxes;
use super::controls::broken_image;
use super::gradient::gradient_paint;
use super::{Painter, snap};
use crate::assets::Picture;
use crate::page::picture_url;

/// An image value that is ready to draw.
pub(super) enum Content {
    Gradient(Arc<CssGradient>),
    Picture(Picture),
}

impl Content {
    pub fn natural_size(&self) -> NaturalSize {
        match self {
            Self::Gradient(_) => NaturalSize::default(),
            Self::Picture(picture) => picture.natural_size(),
        }
    }
}

/// The largest size of this ratio within `room`, or the smallest that covers it.
pub(super) fn fitted_size(ratio: Option<f32>, room: Rect, cover: bool) -> (f32, f32) {
    match ratio {
        Some(ratio) if (room.height * ratio > room.width) == cover => (room.height * ratio, room.height),
        Some(ratio) => (room.width, room.width / ratio),
        None => (room.width, room.height),
    }
}

/// CSS Images 3, "default sizing algorithm".
pub(super) fn concrete_size(natural: NaturalSize, given: [Option<f32>; 2], room: Rect) -> (f32, f32) {
    let [width, height] = if given == [None, None] { [natural.width, natural.height] } else { given };
    match (width, height) {
        (Some(width), Some(height)) => (width, height),
        (Some(width), None) => {
            (width, natural.ratio.map(|ratio| width / ratio).or(natural.height).unwrap_or(room.height))
        }
        (None, Some(height)) => {
            (natural.ratio.map(|ratio| height * ratio).or(natural.width).unwrap_or(room.width), height)
        }
        (None, None) => fitted_size(natural.ratio, room, false),
    }
}

impl Painter<'_> {
    pub(super) fn content(&mut self, node: NodeId, image: &CssImage) -> Option<Content> {
        match image {
            CssImage::None => None,
            CssImage::Gradient(gradient) => Some(Content::Gradient(gradient.clone())),
            CssImage::Url(url) => self.assets.picture(url, self.page.tree.span(node)).map(Content::Picture),
        }
    }

    /// Stretches `content` over `rect`.
    pub(super) fn draw(&mut self, node: NodeId, content: &Content, rect: Rect) -> Vec<Node> {
        match content {
            Content::Gradient(gradient) => vec![Node::Shape(Shape::filled(rect, gradient_paint(gradient, rect)))],
            &Content::Picture(Picture::Raster { asset, .. }) => {
                let pixelated = self.page.tree[node].style.image_rendering == ImageRendering::Pixelated;
                vec![Node::Image(Image { asset, rect, pixelated })]
            }
            Content::Picture(Picture::Vector(file)) => file.draw(rect, self.assets).unwrap_or_else(|problem| {
                self.report(node, problem);
                Vec::new()
            }),
        }
    }

    /// What an `<img>`, an `<svg>` or a form control shows.
    pub(super) fn replaced_content(&mut self, node: NodeId) -> Vec<Node> {
        let styled = &self.page.tree[node];
        let style = &styled.style;
        let Some(fragment) = self.page.layout[node].boxes.first() else { return Vec::new() };
        let clip = || Boxes::new(style, fragment).area(BoxArea::Content);
        let room = fragment.content_box();
        if styled.tag() == "svg" {
            let nodes = self.inline_svg(node, room);
            let overflows = style.overflow_x == Overflow::Visible;
            return if overflows { nodes } else { clip_to(clip(), Rect::UNBOUNDED, nodes) };
        }
        if style.visibility != Visibility::Visible {
            return Vec::new();
        }
        let url = styled.element().and_then(picture_url);
        let Some(content) = url.and_then(|url| self.content(node, &CssImage::Url(url.into()))) else {
            let is_broken = styled.tag() == "img" && styled.children.is_empty();
            return if is_broken {
                clip_to(clip(), room, broken_image(snap(room)))
            } else {
                self.control(node, fragment)
            };
        };
        let natural = content.natural_size();
        let (contained, unscaled) =
            (fitted_size(natural.ratio, room, false), concrete_size(natural, [None, None], room));
        let (width, height) = match style.object_fit {
            ObjectFit::Fill => (room.width, room.height),
            ObjectFit::Cover => fitted_size(natural.ratio, room, true),
            ObjectFit::ScaleDown if unscaled.0 < contained.0 => unscaled,
            ObjectFit::Contain | ObjectFit::ScaleDown => contained,
            ObjectFit::None => unscaled,
        };
        let offset = style.object_position.resolve(room.width - width, room.height - height);
        let rect = snap(Rect::new(room.x + offset.x, room.y + offset.y, width, height));
        if rect.is_empty() { Vec::new() } else { clip_to(clip(), rect, self.draw(node, &content, rect)) }
    }
}
