//! SVG cannot read what lies behind an element, so it is drawn again with `<use>`.

use keyvis_scene::{BLUR_REACH, Backdrop, Filter, Node, Outline, Rect, Shape, Transform};

use super::Writer;
use super::markup::{Definitions, Tag, numbers};
use crate::vector::{Place, is_opaque, union};

/// How many other copies one copy may hold. Unlimited, a stack of glass would double a viewer's work with each pane.
const MAX_NESTED_COPIES: u32 = 24;

/// Markup that is still open to being referred to.
pub struct Piece {
    tag: Tag,
    parts: Vec<Piece>,
    /// In the parent's coordinates.
    pub bounds: Rect,
    /// From the parent's coordinates to those of the parts. `None` if a part may show beyond its own bounds.
    inwards: Option<Transform>,
    /// An area that it is known to hide.
    opaque: Rect,
    /// How often a viewer draws what lies behind, to draw this.
    copies: u32,
}

impl Piece {
    pub fn leaf(tag: Tag, bounds: Rect) -> Self {
        Self { tag, parts: Vec::new(), bounds, inwards: None, opaque: Rect::default(), copies: 0 }
    }

    /// `tag` around `parts`, which it does not move.
    pub fn around(tag: Tag, parts: Vec<Self>) -> Self {
        let bounds = union(parts.iter().map(|part| part.bounds));
        let opaque = parts.first().map_or_else(Rect::default, |part| part.opaque);
        let copies = parts.iter().map(|part| part.copies).sum();
        Self { tag, parts, bounds, inwards: Some(Transform::IDENTITY), opaque, copies }
    }

    /// For a tag that moves or spreads its parts.
    pub fn reaching(self, bounds: Rect, inwards: Option<Transform>) -> Self {
        let opaque = if inwards == Some(Transform::IDENTITY) { self.opaque } else { Rect::default() };
        Self { bounds, inwards, opaque, ..self }
    }

    pub fn covering(self, node: &Node) -> Self {
        match node {
            Node::Shape(Shape { outline: Outline::Rect(shape), fill: Some(fill), .. }) if is_opaque(fill) => {
                Self { opaque: shape.rect, ..self }
            }
            Node::Image(image) => Self { opaque: image.rect, ..self },
            _ => self,
        }
    }

    pub fn into_tag(self) -> Tag {
        self.tag.children(self.parts.into_iter().map(Self::into_tag))
    }

    /// Markup that draws this again as far as it touches `area`, with no more copies in it than `budget`.
    fn copy(&mut self, area: Rect, budget: &mut u32, definitions: &mut Definitions) -> Option<Tag> {
        if !self.bounds.overlaps(&area) {
            return None;
        }
        if self.parts.is_empty() || self.copies == 0 {
            *budget = budget.checked_sub(self.copies)?;
            return Some(Tag::using(&definitions.name(&mut self.tag, "kv-behind")));
        }
        let area = self.inwards.map_or(Rect::UNBOUNDED, |inwards| inwards.apply_rect(&area));
        Some(self.tag.lookalike().children(copy_all(&mut self.parts, area, budget, definitions)))
            .filter(Tag::has_children)
    }
}

/// The nearest pieces show most clearly, so they spend the budget first.
fn copy_all(pieces: &mut [Piece], area: Rect, budget: &mut u32, definitions: &mut Definitions) -> Vec<Tag> {
    let mut tags = Vec::from_iter(pieces.iter_mut().rev().filter_map(|piece| piece.copy(area, budget, definitions)));
    tags.reverse();
    tags
}

/// A group that is being written.
#[derive(Default)]
pub struct Level {
    pub pieces: Vec<Piece>,
    pub transform: Transform,
    pub isolated: bool,
}

impl Level {
    pub fn isolated() -> Self {
        Self { isolated: true, ..Self::default() }
    }
}

impl Writer<'_> {
    /// What lies behind `area` of a group that is about to be drawn with `transform`, cut to that area.
    pub(super) fn behind(&mut self, area: Rect, transform: Transform) -> Option<Piece> {
        let (mut outwards, mut budget) = (transform, MAX_NESTED_COPIES);
        let (mut layers, mut opaque) = (Vec::new(), Rect::default());
        for level in self.levels.iter_mut().rev() {
            let seen = outwards.apply_rect(&area);
            let copies = copy_all(&mut level.pieces, seen, &mut budget, &mut self.definitions);
            layers.push(Tag::new("g").transform("transform", outwards.invert()?).children(copies));
            if level.pieces.iter().any(|piece| piece.opaque.overlaps(&seen)) {
                opaque = area;
            }
            if level.isolated {
                break;
            }
            outwards = level.transform * outwards;
        }
        let tag = Tag::new("g").set("clip-path", self.clip(&area.into()));
        let tag = tag.children(layers.into_iter().rev().filter(Tag::has_children));
        tag.has_children().then(|| Piece { opaque, copies: 1 + MAX_NESTED_COPIES - budget, ..Piece::leaf(tag, area) })
    }

    pub(super) fn backdrop(&mut self, backdrop: &Backdrop, transform: Transform) -> Option<Piece> {
        // A blur reads a box that is upright on the canvas, even behind turned glass.
        let place = Place { to_canvas: self.place.to_canvas * transform, ..self.place };
        let upright = match place.to_canvas.as_affine()? {
            [_, 0.0, 0.0, ..] => Transform::IDENTITY,
            _ => place.to_canvas.invert()? * Transform::scale(place.zoom(), place.zoom()),
        };
        let mut area = upright.invert()?.apply_rect(&backdrop.area.rect);
        let mut behind = self.behind(area, transform * upright)?;
        if behind.opaque.is_empty() {
            // A translucent ground cannot be restored at the edges, so the blur reads past them.
            area = backdrop.filters.iter().fold(area, |area, filter| filter.grow(area));
            behind = Piece { opaque: Rect::default(), ..self.behind(area, transform * upright)? };
        }
        let mut tag = backdrop.filters.iter().fold(behind.tag, |content, filter| match *filter {
            Filter::Blur(sigma) if !behind.opaque.is_empty() => self.blur_to_edges(sigma, area).child(content),
            _ => self.filtered(std::slice::from_ref(filter), area, content),
        });
        if !upright.is_identity() {
            tag = Tag::new("g").transform("transform", upright).child(tag);
        }
        let frame = Tag::new("g").marker("effect", "backdrop").set("clip-path", self.clip(&backdrop.area.into()));
        Some(Piece { copies: behind.copies, ..Piece::leaf(frame.child(tag), backdrop.area.rect) })
    }

    /// A blur fades where the content ends. Making the result opaque again averages only what is inside `area`, and
    /// letting the rim count for more comes within a few levels of mirroring it at the edges.
    fn blur_to_edges(&mut self, sigma: f32, area: Rect) -> Tag {
        const MIDDLE_WEIGHT: f32 = 0.55;
        // A wider blur would look no different, and leave too little alpha to recover the colour from.
        let sigma = [area.width, area.height].map(|side| sigma.min(side * 0.6));
        let blur = Tag::new("feGaussianBlur").set("stdDeviation", numbers(sigma, 3));
        let scale_alpha = |by: f32| {
            Tag::new("feComponentTransfer").child(Tag::new("feFuncA").set("type", "linear").number("slope", by))
        };
        let primitives = [
            blur.clone().set("in", "SourceAlpha"),
            scale_alpha(1.0 - MIDDLE_WEIGHT).set("result", "middle"),
            Tag::new("feComposite").set("in", "SourceGraphic").set("in2", "middle").set("operator", "out"),
            blur,
            scale_alpha(255.0),
        ];
        let region = area.inflate(sigma[0].max(sigma[1]) * (BLUR_REACH - 1.0));
        Tag::new("g").set("filter", self.filter(region, primitives))
    }
}
