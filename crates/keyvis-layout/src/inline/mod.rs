//! Inline layout: text, inline boxes and atomic boxes, wrapped into lines.
//!
//! A paragraph is collected (`collect`), shaped into pieces (`shape`), wrapped (`wrap`) and stacked (`flow`), and each
//! line is aligned and turned into fragments (`line`, `runs`). Lines are laid out along x and stacked along y; vertical
//! text is turned at the end.

mod clamp;
mod collect;
mod emphasis;
mod floats;
mod flow;
mod line;
mod opportunities;
mod ruby;
mod runs;
mod shape;
mod span;
mod trim;
mod wrap;

use std::ops::Range;

pub(crate) use collect::Collector;
pub use floats::reach_within;
use keyvis_scene::{FontIndex, Glyph};
use keyvis_style::{ComputedStyle, NodeId, WritingMode};
use span::Span;
pub(crate) use span::{Edges, Extent};

use crate::tree::BoxId;

/// The inline content between two blocks, shaped once and wrapped as often as layout asks.
pub(crate) struct Paragraph<'a> {
    /// As shown: white space collapsed and `text-transform` applied.
    text: String,
    /// The inline boxes, parents first. The first stands for the block itself.
    spans: Vec<Span<'a>>,
    /// In reading order.
    pieces: Vec<Piece>,
    glyphs: Vec<Glyph>,
    /// Shaped ahead where they may be needed. Their text lies after the paragraph's own.
    hyphen: Option<Piece>,
    ellipsis: Option<Piece>,
    /// A list marker that hangs beside the first line.
    marker: Option<BoxId>,
    /// It holds the block's first line, so `text-indent` applies.
    is_first: bool,
    /// Boxes without text of their own give a line no height, as in pages without a doctype.
    quirks: bool,
    /// How many lines `line-clamp` leaves it.
    most_lines: Option<u32>,
    /// `line-clamp` has dropped blocks after it.
    hides_later_blocks: bool,
    /// How many lines it had when it was last laid out.
    lines: u32,
    /// What `text-box-trim` takes from its top and its bottom.
    trimmed: [f32; 2],
}

impl<'a> Paragraph<'a> {
    fn style(&self) -> &'a ComputedStyle {
        self.spans[0].style
    }

    fn is_vertical(&self) -> bool {
        self.style().writing_mode != WritingMode::HorizontalTb
    }

    /// The atomic, floating and positioned boxes inside it.
    pub fn boxes(&self) -> impl Iterator<Item = BoxId> {
        let inside = self.pieces.iter().filter_map(|piece| match piece.kind {
            PieceKind::Atomic(id) | PieceKind::Float(id) | PieceKind::OutOfFlow(id) => Some(id),
            PieceKind::Annotation { id, .. } => Some(id),
            _ => None,
        });
        inside.chain(self.marker)
    }

    /// A span and those around it, innermost first.
    fn lineage(&self, span: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(span), |&span| self.spans[span].parent)
    }
}

/// The smallest thing that a line holds.
#[derive(Debug, Clone, PartialEq)]
struct Piece {
    kind: PieceKind,
    /// The span that it lies in, opens or closes.
    span: usize,
    text: Range<usize>,
    width: f32,
    /// Odd for right to left.
    level: u8,
    /// Whether a line may start with it.
    wrap: Wrap,
}

#[derive(Debug, Clone, PartialEq)]
enum PieceKind {
    Cluster(Cluster),
    /// As wide as the margin, border and padding on that side of its span.
    Open,
    Close,
    Atomic(BoxId),
    Float(BoxId),
    OutOfFlow(BoxId),
    /// Ruby text. It takes no room, and stands over the `base` pixels before it.
    Annotation {
        id: BoxId,
        base: f32,
    },
    /// A forced line break.
    Break,
}

/// Characters that are drawn together.
#[derive(Debug, Clone, PartialEq)]
struct Cluster {
    node: NodeId,
    font: FontIndex,
    size: f32,
    /// Placed from the cluster's start on the baseline.
    glyphs: Range<usize>,
    space: Space,
    /// It stands upright in vertical text.
    upright: bool,
    /// For a soft hyphen, the width that it has at the end of a line.
    hyphen_width: f32,
    /// The part of its width that it owes to a space after it, and so loses at the end of a line.
    kerning_before_space: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Space {
    No,
    /// Takes no room at either end of a line.
    Collapsible,
    /// Takes no room where a line wraps.
    Hanging,
    Kept,
}

impl Space {
    fn hangs(self) -> bool {
        matches!(self, Self::Collapsible | Self::Hanging)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wrap {
    Never,
    /// Inside a word that fits no line: `overflow-wrap: break-word`.
    InEmergency,
    /// The same, and the narrowest width counts on it: `overflow-wrap: anywhere`.
    Anywhere,
    Freely,
}

impl Piece {
    fn cluster(&self) -> Option<&Cluster> {
        if let PieceKind::Cluster(cluster) = &self.kind { Some(cluster) } else { None }
    }

    fn space(&self) -> Space {
        self.cluster().map_or(Space::No, |cluster| cluster.space)
    }

    fn hyphen_width(&self) -> f32 {
        self.cluster().map_or(0.0, |cluster| cluster.hyphen_width)
    }

    fn is_content(&self) -> bool {
        matches!(self.kind, PieceKind::Cluster(_) | PieceKind::Atomic(_))
    }
}
