//! Where everything lies, before transforms.

use keyvis_scene::{GlyphRun, Rect, Rgba, Sides};
use keyvis_style::{BorderStyle, NodeId};

/// The result of layout, by the styled tree's node ids. Coordinates are on the canvas, and not snapped to pixels.
#[derive(Debug, Default)]
pub struct Layout {
    pub(crate) nodes: Vec<NodeLayout>,
}

impl std::ops::Index<NodeId> for Layout {
    type Output = NodeLayout;

    fn index(&self, node: NodeId) -> &NodeLayout {
        &self.nodes[node]
    }
}

#[derive(Debug, Clone, Default)]
pub struct NodeLayout {
    pub level: Level,
    /// An element's boxes: one, or one for each line or column that it lies in.
    pub boxes: Vec<BoxFragment>,
    /// A text node's glyphs, line by line. An ellipsis is part of the text that it cuts.
    pub text: Vec<TextFragment>,
    /// Of a table with `border-collapse: collapse`, to draw over its cells. The table and its parts then draw no
    /// borders of their own.
    pub collapsed_borders: Vec<Rule>,
    /// Of a box with columns.
    pub column_rules: Vec<Rule>,
    /// The marks of `text-emphasis` beside a text node, to draw in their own colour.
    pub emphasis: Vec<GlyphRun>,
    /// Of a fieldset: where its legend interrupts its border.
    pub border_gap: Option<Rect>,
    /// What else its bounding box holds: captions, a legend, or blocks inside an inline element.
    pub(crate) reach: Vec<Rect>,
}

impl NodeLayout {
    /// The areas that `getBoundingClientRect` unites.
    pub fn areas(&self) -> impl Iterator<Item = Rect> {
        self.boxes.iter().map(|fragment| fragment.border_box).chain(self.reach.iter().copied())
    }
}

/// How a node takes part in its parent's layout, which decides when it is painted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Level {
    /// Text, `display: contents`, or a node inside a replaced element: it has no box of its own.
    #[default]
    NoBox,
    /// A block in normal flow, or a part of a table.
    Block,
    Inline,
    /// An inline block, an inline replaced element, or a flex or grid item: painted as one piece.
    Atomic,
    Float,
    /// `position: absolute` or `fixed`.
    OutOfFlow,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct BoxFragment {
    pub border_box: Rect,
    /// Zero on a side where an inline box is cut by the end of a line.
    pub border: Sides,
    pub padding: Sides,
    /// The box goes on in another line beyond this side, so its corners there are square.
    pub cut_left: bool,
    pub cut_right: bool,
}

impl BoxFragment {
    pub fn padding_box(&self) -> Rect {
        self.border_box.inset(self.border)
    }

    pub fn content_box(&self) -> Rect {
        self.padding_box().inset(self.padding)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct TextFragment {
    /// Its font is a place in [`crate::Fonts::used`].
    pub run: GlyphRun,
    /// Of the style's first font, at its size, whichever font drew the run.
    pub metrics: FontMetrics,
    /// How far `vertical-align` has put it below the box that underlines it.
    pub sunk: f32,
}

/// In pixels. Ascent and descent are whole, as in Chromium.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct FontMetrics {
    pub ascent: f32,
    pub descent: f32,
    pub line_gap: f32,
    pub x_height: f32,
}

impl FontMetrics {
    /// The room that Chromium keeps for a list's disc, circle or square, and the size of the shape in it.
    pub fn bullet(&self) -> (f32, f32) {
        let room = (self.ascent * 2.0 / 3.0).floor();
        (room, ((room + 1.0) / 2.0).floor())
    }
}

/// The side of the square that holds a `<summary>`'s triangle, as a share of the font size.
pub const DISCLOSURE_SIZE: f32 = 0.66;

/// A straight line that fills `rect`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rule {
    pub rect: Rect,
    pub style: BorderStyle,
    pub color: Rgba,
}

/// What an image or an `<svg>` says of its own size.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct NaturalSize {
    pub width: Option<f32>,
    pub height: Option<f32>,
    /// Width over height.
    pub ratio: Option<f32>,
}
