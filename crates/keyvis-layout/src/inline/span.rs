//! Inline boxes: their heights and where they sit on a line (CSS 2, "line height calculations").

use keyvis_scene::{Point, Sides};
use keyvis_style::{
    ComputedStyle, Direction, FontVariantCaps as Caps, LineHeight, NodeId, Position, VerticalAlign, WritingMode,
};

use super::emphasis::{Mark, em_top};
use crate::font::StackId;
use crate::{FontMetrics, Fonts, snap};

/// How far something reaches from its baseline.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Extent {
    pub above: f32,
    pub below: f32,
}

impl Extent {
    pub const NOTHING: Self = Self { above: f32::NEG_INFINITY, below: f32::NEG_INFINITY };

    /// Text in a font, with the leading that `style` gives it.
    pub fn of_text(metrics: &FontMetrics, style: &ComputedStyle) -> Self {
        let content = Self::of_glyphs(metrics, style);
        let height = match style.line_height {
            LineHeight::Normal => content.height() + metrics.line_gap,
            LineHeight::Times(times) => snap(times * style.font_size),
            LineHeight::Px(height) => snap(height),
        };
        let above = content.above + ((height - content.height()) / 2.0).floor();
        Self { above, below: height - above }
    }

    /// The area that an inline background covers. Vertical text is centred on its baseline.
    pub fn of_glyphs(metrics: &FontMetrics, style: &ComputedStyle) -> Self {
        let height = metrics.ascent + metrics.descent;
        let below =
            if style.writing_mode == WritingMode::HorizontalTb { metrics.descent } else { (height / 2.0).floor() };
        Self { above: height - below, below }
    }

    pub fn height(self) -> f32 {
        self.above + self.below
    }

    /// Grows to hold `other`, whose baseline lies `shift` lower.
    pub fn include(&mut self, other: Self, shift: f32) {
        self.above = self.above.max(other.above - shift);
        self.below = self.below.max(other.below + shift);
    }
}

/// What a baseline is measured from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    Baseline,
    /// The box with this key, and all in it, hangs from the top of the line or stands on its bottom.
    Top(usize),
    Bottom(usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Seat {
    pub anchor: Anchor,
    /// Downwards from the anchor's baseline.
    pub shift: f32,
}

pub(super) struct Span<'a> {
    /// Absent for the block itself, and for `display: contents`: they have no box here.
    pub node: Option<NodeId>,
    pub parent: Option<usize>,
    pub style: &'a ComputedStyle,
    pub stack: StackId,
    pub metrics: FontMetrics,
    pub extent: Extent,
    pub seat: Seat,
    pub mark: Option<Mark>,
    /// Its style asks for small capitals, and its font has none.
    makes_small_caps: bool,
    /// It began before this paragraph, or goes on after it, around a block.
    pub continued: bool,
    pub continues: bool,
    pub edges: Edges,
}

/// Resolved against the width of the paragraph.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Edges {
    pub margin: Sides,
    pub border: Sides,
    pub padding: Sides,
    /// From `position: relative`, here and further out.
    pub offset: Point,
}

impl<'a> Span<'a> {
    pub fn new(
        node: Option<NodeId>,
        parent: Option<usize>,
        style: &'a ComputedStyle,
        spans: &[Self],
        fonts: &mut Fonts,
    ) -> Self {
        let stack = fonts.stack(style);
        let primary = fonts.primary(stack);
        let metrics = fonts.instance(primary).metrics(style.font_size);
        let mark = Mark::of(style, stack, fonts);
        let makes_small_caps = !matches!(style.font_variant_caps, Caps::Normal | Caps::Unicase | Caps::TitlingCaps)
            && !fonts.instance(primary).has_small_caps();
        let mut extent = Extent::of_text(&metrics, style);
        if let Some(Mark { reach, .. }) = mark {
            // A mark under the text may use the free room at the top of the next line.
            let borrowed = (extent.above - em_top(style)).max(0.0).floor();
            extent.include(Extent { above: reach, below: -reach - borrowed }, 0.0);
        }
        let seat = match (parent, node) {
            (Some(parent), Some(_)) => spans[parent].seat_child(style, extent, spans.len()),
            (Some(parent), None) => spans[parent].seat,
            (None, _) => Seat { anchor: Anchor::Baseline, shift: 0.0 },
        };
        Self {
            node,
            parent,
            style,
            stack,
            metrics,
            extent,
            seat,
            mark,
            makes_small_caps,
            continued: false,
            continues: false,
            edges: Edges::default(),
        }
    }

    /// Whether a character is drawn as a shrunken capital.
    pub fn shrinks(&self, character: char) -> bool {
        let shrinks_all = matches!(self.style.font_variant_caps, Caps::AllSmallCaps | Caps::AllPetiteCaps);
        self.makes_small_caps && (character.is_lowercase() || shrinks_all)
    }

    /// Applies a child's `vertical-align`. `key` tells it from all other boxes of the paragraph.
    pub fn seat_child(&self, child: &ComputedStyle, extent: Extent, key: usize) -> Seat {
        let text = Extent::of_glyphs(&self.metrics, self.style);
        let shift = match child.vertical_align {
            VerticalAlign::Top => return Seat { anchor: Anchor::Top(key), shift: 0.0 },
            VerticalAlign::Bottom => return Seat { anchor: Anchor::Bottom(key), shift: 0.0 },
            VerticalAlign::Baseline => 0.0,
            VerticalAlign::Sub => self.style.font_size / 5.0 + 1.0,
            VerticalAlign::Super => -(self.style.font_size / 3.0 + 1.0),
            VerticalAlign::TextTop => extent.above - text.above,
            VerticalAlign::TextBottom => text.below - extent.below,
            VerticalAlign::Middle => (extent.above - extent.below - self.metrics.x_height) / 2.0,
            VerticalAlign::Length(length) => -length.resolve(Extent::of_text(&self.metrics, child).height()),
        };
        Seat { shift: self.seat.shift + snap(shift), ..self.seat }
    }

    pub fn resolve_edges(&mut self, width: f32, outer_offset: Point) {
        self.edges = match self.node {
            Some(_) => Edges::of(self.style, width),
            None => Edges::default(),
        };
        self.edges.offset = self.edges.offset + outer_offset;
    }

    pub fn is_rtl(&self) -> bool {
        self.style.direction == Direction::Rtl
    }

    /// The margin, and the border with the padding, on the side where a line starts at x = 0 or on the other.
    pub fn side(&self, left: bool) -> (f32, f32) {
        let pick = |sides: Sides| match (self.style.writing_mode == WritingMode::HorizontalTb, left) {
            (true, true) => sides.left,
            (true, false) => sides.right,
            (false, true) => sides.top,
            (false, false) => sides.bottom,
        };
        (pick(self.edges.margin), pick(self.edges.border) + pick(self.edges.padding))
    }

    /// The room taken where it opens, or where it closes.
    pub fn edge_width(&self, opening: bool) -> f32 {
        let (margin, inner) = self.side(opening != self.is_rtl());
        if (opening && self.continued) || (!opening && self.continues) { 0.0 } else { margin + inner }
    }
}

impl Edges {
    pub fn of(style: &ComputedStyle, width: f32) -> Self {
        let inset = style.inset();
        let along = |start: Option<f32>, end: Option<f32>| start.or(end.map(|end| -end)).unwrap_or(0.0);
        let x = along(inset.left.map(|left| left.resolve(width)), inset.right.map(|right| right.resolve(width)));
        let y = along(inset.top.map(|top| top.resolve(0.0)), inset.bottom.map(|bottom| bottom.resolve(0.0)));
        Self {
            margin: style.margin().map(|side| side.map_or(0.0, |length| snap(length.resolve(width)))),
            border: style.border_width(),
            padding: style.padding().map(|length| snap(length.resolve(width))),
            offset: if style.position == Position::Relative { Point::new(x, y) } else { Point::default() },
        }
    }
}
