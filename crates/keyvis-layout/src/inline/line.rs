//! One line: trimmed, aligned, ordered for display, and given its height.

use std::ops::Range;

use keyvis_scene::{FontIndex, Point, Rect, Sides};
use keyvis_style::{BoxDecorationBreak, ComputedStyle, NodeId, Overflow, TextAlign, TextOverflow, WritingMode};
use rustc_hash::FxHashMap;
use taffy::Baselines;
use unicode_bidi::{BidiInfo, Level};

use super::emphasis::em_top;
use super::flow::Inners;
use super::span::{Anchor, Seat};
use super::{Extent, Paragraph, Piece, PieceKind, Space, Span, runs, wrap};
use crate::place::Placed;
use crate::tree::BoxId;
use crate::{BoxFragment, TextFragment};

/// The room for a line.
#[derive(Debug, Clone, Copy)]
pub(super) struct Slot {
    pub x: f32,
    pub y: f32,
    pub width: f32,
}

/// What the lines of a paragraph have produced so far.
pub(super) struct Sheet {
    /// When only measuring, no fragments are made.
    keeps_fragments: bool,
    pub height: f32,
    pub baselines: Baselines,
    pub placed: Vec<Placed>,
    /// The margin box of each atomic or floating box, and where each positioned one would have been.
    pub corners: Vec<(BoxId, Rect)>,
    /// The first and last of `placed` for each span.
    span_boxes: FxHashMap<usize, (usize, usize)>,
}

impl Sheet {
    pub fn new(keeps_fragments: bool) -> Self {
        let (placed, corners, span_boxes) = Default::default();
        Self { keeps_fragments, height: 0.0, baselines: Baselines::NONE, placed, corners, span_boxes }
    }

    /// The box that a positioned span is for the positioned boxes inside it.
    pub fn containing_area(&self, span: usize) -> Option<Rect> {
        let (first, last) = *self.span_boxes.get(&span)?;
        let (Placed::Box(_, first), Placed::Box(_, last)) = (&self.placed[first], &self.placed[last]) else {
            return None;
        };
        let (first, last) = (first.padding_box(), last.padding_box());
        Some(Rect::from_edges(first.x, first.y, last.right(), last.bottom()))
    }

    /// Stands the lines of a vertical paragraph on end. `breadth` is the room across them.
    pub fn turn(&mut self, paragraph: &Paragraph, breadth: f32) {
        let turn = |rect: Rect| match paragraph.style().writing_mode {
            WritingMode::HorizontalTb => rect,
            WritingMode::VerticalRl => Rect::new(breadth - rect.bottom(), rect.x, rect.height, rect.width),
            WritingMode::VerticalLr => Rect::new(rect.y, rect.x, rect.height, rect.width),
        };
        self.corners.iter_mut().for_each(|(_, rect)| *rect = turn(*rect));
        for placed in &mut self.placed {
            match placed {
                Placed::Box(_, BoxFragment { border_box: rect, .. }) | Placed::Unbroken(rect) => *rect = turn(*rect),
                Placed::Text(_, TextFragment { run, .. }) | Placed::Emphasis(_, run) => {
                    run.origin = turn(Rect::new(run.origin.x, run.origin.y, 0.0, 0.0)).origin()
                }
                _ => {}
            }
        }
    }
}

pub(super) struct Line<'p, 'a> {
    paragraph: &'p Paragraph<'a>,
    /// From left to right, with their final widths.
    pieces: Vec<Piece>,
    /// Where the first piece starts, and where the line would if it were not aligned.
    x: f32,
    slot: Slot,
    is_first: bool,
    /// It holds preserved spaces, which give it a height even where they hang.
    has_spaces: bool,
}

/// How far a line reaches from each baseline that it has.
pub(super) struct LineExtent {
    own: Extent,
    anchored: Vec<(Anchor, Extent)>,
}

impl LineExtent {
    fn include(&mut self, extent: Extent, seat: Seat) {
        match self.anchored.iter_mut().find(|(anchor, _)| *anchor == seat.anchor) {
            _ if seat.anchor == Anchor::Baseline => self.own.include(extent, seat.shift),
            Some((_, known)) => known.include(extent, seat.shift),
            None => self
                .anchored
                .push((seat.anchor, Extent { above: extent.above - seat.shift, below: extent.below + seat.shift })),
        }
    }

    /// From the top of the line.
    fn baseline(&self, seat: Seat) -> f32 {
        let found = self.anchored.iter().find(|(anchor, _)| *anchor == seat.anchor);
        seat.shift
            + match found {
                Some((Anchor::Top(_), extent)) => extent.above,
                Some((_, extent)) => self.own.height() - extent.below,
                None => self.own.above,
            }
    }
}

impl<'p, 'a> Line<'p, 'a> {
    /// `clamped` says that more text follows, which will not be shown.
    pub fn new(paragraph: &'p Paragraph<'a>, range: Range<usize>, slot: Slot, indent: f32, clamped: bool) -> Self {
        let (style, is_rtl) = (paragraph.style(), paragraph.spans[0].is_rtl());
        let all = &paragraph.pieces[range.clone()];
        let trimmed = wrap::is_trimmed(all);
        let mut pieces: Vec<Piece> =
            all.iter().enumerate().filter(|(index, _)| !trimmed(*index)).map(|(_, piece)| piece.clone()).collect();
        let is_last = range.end == paragraph.pieces.len() || all.iter().any(|piece| piece.kind == PieceKind::Break);
        if !is_last && all.last().is_some_and(|piece| piece.hyphen_width() > 0.0) {
            append(&mut pieces, paragraph.hyphen.as_ref(), None);
        }
        if let Some(last) = pieces.iter_mut().rfind(|piece| piece.is_content()) {
            last.width -= last.cluster().map_or(0.0, |cluster| cluster.kerning_before_space);
        }
        let room = slot.width - indent - paragraph.cloned_edges(range.end, false);
        let align = match style.text_align {
            TextAlign::Justify if is_last => style.text_align_last.unwrap_or(TextAlign::Start),
            align => style.text_align_last.filter(|_| is_last).unwrap_or(align),
        };
        if align == TextAlign::Justify && !clamped {
            justify(&mut pieces, &paragraph.text, room);
        } else if align == TextAlign::Spread {
            let share = (room - width(&pieces)) / pieces.iter().filter(|piece| piece.is_content()).count() as f32;
            justify(&mut pieces, &paragraph.text, room - share);
        }
        if pieces.iter().any(|piece| piece.level > 0) {
            let levels: Vec<Level> = pieces.iter().map(|piece| piece.level.into()).collect();
            pieces = BidiInfo::reorder_visual(&levels).into_iter().map(|index| pieces[index].clone()).collect();
        }
        let free = room - width(&pieces);
        let overflows = style.text_overflow == TextOverflow::Ellipsis && style.overflow_x != Overflow::Visible;
        let ellipsis = paragraph.ellipsis.as_ref().filter(|_| clamped || (overflows && free < -0.02));
        let gained = ellipsis.map_or(0.0, |ellipsis| end_with(ellipsis, &mut pieces, room, is_rtl));
        // A line is aligned as it was before the cut, which moves only its end.
        let shift = if is_rtl { -gained } else { 0.0 };
        let (at_start, at_end) = if is_rtl { (free, 0.0) } else { (0.0, free) };
        let offset = match align {
            _ if free < 0.0 => at_start,
            TextAlign::Center | TextAlign::CenterBlocks | TextAlign::Spread => free / 2.0,
            TextAlign::Left => 0.0,
            TextAlign::Right => free,
            TextAlign::End => at_end,
            TextAlign::Start | TextAlign::Justify => at_start,
        };
        Self {
            paragraph,
            pieces,
            x: slot.x + offset + shift + if is_rtl || range.start > 0 { 0.0 } else { indent },
            slot,
            is_first: range.start == 0,
            has_spaces: all.iter().any(|piece| piece.space() == Space::Hanging),
        }
    }

    /// `of_fallback` gives the extent of text in a font that the style did not put first, where that counts.
    pub fn extent(
        &self,
        inners: &Inners,
        styles: impl Fn(BoxId) -> &'a ComputedStyle,
        mut of_fallback: impl FnMut(FontIndex, &Span) -> Option<Extent>,
    ) -> LineExtent {
        let Paragraph { spans, quirks, .. } = self.paragraph;
        let mut line = LineExtent { own: Extent::NOTHING, anchored: Vec::new() };
        let marker = self.paragraph.marker.filter(|_| self.is_first);
        let shows = |piece: &Piece| piece.is_content() || piece.kind == PieceKind::Break || piece.width != 0.0;
        let has_height =
            self.has_spaces || self.pieces.iter().any(shows) || self.paragraph.pieces.is_empty() || marker.is_some();
        if has_height && (!quirks || !self.pieces.iter().any(Piece::is_content)) {
            line.include(spans[0].extent, spans[0].seat);
        }
        // A marker can push the line down, but hangs free below it.
        marker
            .into_iter()
            .for_each(|marker| line.include(Extent { below: 0.0, ..inners[&marker].extent }, spans[0].seat));
        let mut previous = None;
        for piece in self.pieces.iter().filter(|_| has_height) {
            let (span, font) = (&spans[piece.span], piece.cluster().map(|cluster| cluster.font));
            if let PieceKind::Atomic(id) = piece.kind {
                line.include(inners[&id].extent, self.seat_atomic(piece, id, inners, &styles));
            }
            if let PieceKind::Annotation { id, .. } = piece.kind {
                let above = (em_top(span.style) + styles(id).font_size).ceil();
                line.include(Extent { above, below: 0.0 }, span.seat);
            }
            if previous.replace((piece.span, font)) != Some((piece.span, font)) {
                let struts = if *quirks { usize::from(font.is_some()) } else { usize::MAX };
                self.paragraph
                    .lineage(piece.span)
                    .take(struts)
                    .for_each(|span| line.include(spans[span].extent, spans[span].seat));
                font.and_then(|font| of_fallback(font, span))
                    .into_iter()
                    .for_each(|extent| line.include(extent, span.seat));
            }
        }
        if line.own == Extent::NOTHING {
            line.own = Extent::default();
        }
        for (anchor, extent) in &line.anchored {
            let excess = (extent.height() - line.own.height()).max(0.0);
            *(if matches!(anchor, Anchor::Top(_)) { &mut line.own.below } else { &mut line.own.above }) += excess;
        }
        line
    }

    fn seat_atomic(
        &self,
        piece: &Piece,
        id: BoxId,
        inners: &Inners,
        styles: &impl Fn(BoxId) -> &'a ComputedStyle,
    ) -> Seat {
        self.paragraph.spans[piece.span].seat_child(styles(id), inners[&id].extent, self.paragraph.spans.len() + id)
    }

    /// Adds the line to the bottom of the sheet.
    pub fn put(
        &self,
        extent: &LineExtent,
        inners: &Inners,
        styles: impl Fn(BoxId) -> &'a ComputedStyle,
        sheet: &mut Sheet,
    ) {
        let (Slot { y: top, .. }, height) = (self.slot, extent.own.height());
        if height > 0.0 || self.pieces.iter().any(Piece::is_content) {
            sheet.height = top + height;
            sheet.baselines.last = Some(top + extent.own.above);
            sheet.baselines.first = sheet.baselines.first.or(sheet.baselines.last);
        }
        if !sheet.keeps_fragments {
            return;
        }
        sheet.placed.push(Placed::Unbroken(Rect::new(self.slot.x, top, self.slot.width, height)));
        let baseline = |seat: Seat| top + extent.baseline(seat);
        let starts = self.place_spans(&baseline, sheet);
        let is_rtl = self.paragraph.spans[0].is_rtl();
        let leading_edge = self.slot.x + if is_rtl { self.slot.width } else { 0.0 };
        let on_baseline = |id: BoxId, x: f32, y: f32| {
            (id, Rect::new(x, y - inners[&id].extent.above, inners[&id].width, inners[&id].extent.height()))
        };
        if let Some(marker) = self.paragraph.marker.filter(|_| self.is_first) {
            let x = leading_edge - if is_rtl { 0.0 } else { inners[&marker].width };
            sheet.corners.push(on_baseline(marker, x, top + extent.own.above));
        }
        for (piece, &x) in self.pieces.iter().zip(&starts) {
            match piece.kind {
                PieceKind::Atomic(id) => {
                    sheet.corners.push(on_baseline(id, x, baseline(self.seat_atomic(piece, id, inners, &styles))))
                }
                PieceKind::Annotation { id, base } => {
                    let span = &self.paragraph.spans[piece.span];
                    let lift = em_top(span.style) + styles(id).font_size - em_top(styles(id));
                    sheet.corners.push(on_baseline(
                        id,
                        x - (base + inners[&id].width) / 2.0,
                        baseline(span.seat) - lift,
                    ));
                }
                PieceKind::OutOfFlow(id) if styles(id).was_inline => {
                    sheet.corners.push((id, Rect::new(x, top, 0.0, 0.0)))
                }
                PieceKind::OutOfFlow(id) => {
                    let follows_content =
                        self.pieces.iter().any(|other| other.is_content() && other.text.start < piece.text.start);
                    sheet.corners.push((
                        id,
                        Rect::new(leading_edge, top + if follows_content { height } else { 0.0 }, 0.0, 0.0),
                    ));
                }
                _ => {}
            }
        }
        runs::emit(self.paragraph, &self.pieces, &starts, &baseline, &mut sheet.placed);
    }

    /// Walks the line from the left, making a fragment of each inline box. Gives where each piece starts.
    fn place_spans(&self, baseline: &impl Fn(Seat) -> f32, sheet: &mut Sheet) -> Vec<f32> {
        let spans = &self.paragraph.spans;
        // Reordering can part a span, so its edges go on its outermost pieces rather than where it opens and closes.
        let mut reach: FxHashMap<usize, Reach> = FxHashMap::default();
        for (index, piece) in self.pieces.iter().enumerate() {
            for span in self.paragraph.lineage(piece.span).take_while(|&span| span != 0) {
                let reach = reach.entry(span).or_insert(Reach { first: index, last: index, edges: [false; 2] });
                reach.last = index;
                let (is_own, opens) = (span == piece.span, piece.kind == PieceKind::Open);
                let is_edge = if opens {
                    !spans[span].continued
                } else {
                    piece.kind == PieceKind::Close && !spans[span].continues
                };
                reach.edges[usize::from(opens == spans[span].is_rtl())] |= is_own && is_edge;
                if spans[span].style.box_decoration_break == BoxDecorationBreak::Clone {
                    reach.edges = [true; 2];
                }
            }
        }
        let (mut x, mut starts) = (self.x, Vec::new());
        let mut open: Vec<(usize, f32, bool)> = Vec::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            let innermost = open.last().map_or(0, |(span, ..)| *span);
            let entered: Vec<usize> =
                self.paragraph.lineage(piece.span).take_while(|&span| span != innermost).collect();
            for span in entered.into_iter().rev() {
                let has_edge = reach[&span].edges[0] && reach[&span].first == index;
                let (margin, inner) = if has_edge { spans[span].side(true) } else { (0.0, 0.0) };
                open.push((span, x + margin, has_edge));
                x += margin + inner;
            }
            starts.push(x);
            x += if piece.is_content() { piece.width } else { 0.0 };
            let next = self.pieces.get(index + 1).map_or(0, |next| next.span);
            while let Some((span, left, has_left)) =
                open.pop_if(|(span, ..)| !self.paragraph.lineage(next).any(|outer| outer == *span))
            {
                let has_right = reach[&span].edges[1] && reach[&span].last == index;
                let (margin, inner) = if has_right { spans[span].side(false) } else { (0.0, 0.0) };
                // Where a block is all that an element holds, it has no line of its own.
                let is_stub = (spans[span].continued || spans[span].continues) && x + inner == left;
                if let Some(node) = spans[span].node.filter(|_| !is_stub) {
                    let fragment = span_fragment(
                        &spans[span],
                        left..x + inner,
                        baseline(spans[span].seat),
                        [!has_left, !has_right],
                    );
                    sheet.span_boxes.entry(span).or_insert((sheet.placed.len(), 0)).1 = sheet.placed.len();
                    sheet.placed.push(Placed::Box(node, fragment));
                }
                x += inner + margin;
            }
        }
        starts
    }
}

/// The pieces that a span covers on a line, and whether its left and right edges are there.
struct Reach {
    first: usize,
    last: usize,
    edges: [bool; 2],
}

fn span_fragment(span: &Span, along: Range<f32>, baseline: f32, [cut_left, cut_right]: [bool; 2]) -> BoxFragment {
    let horizontal = span.style.writing_mode == WritingMode::HorizontalTb;
    let cut = |sides: Sides| {
        let keep = |side: f32, cut: bool| if cut && horizontal { 0.0 } else { side };
        Sides { left: keep(sides.left, cut_left), right: keep(sides.right, cut_right), ..sides }
    };
    let (border, padding) = (cut(span.edges.border), cut(span.edges.padding));
    let (over, under) = if horizontal {
        (border.top + padding.top, border.bottom + padding.bottom)
    } else {
        (border.right + padding.right, border.left + padding.left)
    };
    let glyphs = Extent::of_glyphs(&span.metrics, span.style);
    let border_box =
        Rect::from_edges(along.start, baseline - glyphs.above - over, along.end, baseline + glyphs.below + under);
    let offset = if horizontal { span.edges.offset } else { Point::default() };
    BoxFragment { border_box: border_box.translate(offset), border, padding, cut_left, cut_right }
}

fn width(pieces: &[Piece]) -> f32 {
    pieces.iter().map(|piece| piece.width).sum()
}

/// Adds a hyphen or an ellipsis to the text of `node`, or else to the last text of the line.
fn append(pieces: &mut Vec<Piece>, extra: Option<&Piece>, node: Option<NodeId>) {
    let node = node.or_else(|| pieces.iter().rev().find_map(Piece::cluster).map(|cluster| cluster.node));
    if let (Some(node), Some(Piece { kind: PieceKind::Cluster(cluster), .. })) = (node, extra) {
        let kind = PieceKind::Cluster(super::Cluster { node, ..cluster.clone() });
        pieces.extend(extra.map(|extra| Piece { kind, ..extra.clone() }));
    }
}

/// Cuts a line, in the order of display, until it fits in `room` with an ellipsis. Gives how much longer it became.
fn end_with(ellipsis: &Piece, pieces: &mut Vec<Piece>, room: f32, is_rtl: bool) -> f32 {
    let before = width(pieces);
    let from_start = |pieces: &mut Vec<Piece>| is_rtl.then(|| pieces.reverse());
    from_start(pieces);
    truncate(pieces, room - ellipsis.width);
    // It has the block's own colour, so it joins the block's own text if the line has any.
    let own = pieces.iter().filter(|piece| piece.span == 0).filter_map(Piece::cluster).next_back().map(|it| it.node);
    append(pieces, Some(ellipsis), own);
    from_start(pieces);
    width(pieces) - before
}

/// Drops what does not fit, though never the first character.
fn truncate(pieces: &mut Vec<Piece>, room: f32) {
    let (mut used, mut kept_content) = (0.0, false);
    pieces.retain(|piece| {
        used += piece.width;
        let keep = used <= room || !kept_content || matches!(piece.kind, PieceKind::OutOfFlow(_));
        kept_content |= piece.is_content();
        keep
    });
}

/// Widens the spaces, and the gaps between ideographs, until the line fills `room`.
fn justify(pieces: &mut [Piece], text: &str, room: f32) {
    let free = room - width(pieces);
    let last = pieces.iter().rposition(Piece::is_content).unwrap_or(0);
    let is_ideographic = |c: char| matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    let stretches = |piece: &Piece| {
        piece.space() != Space::No
            || (piece.cluster().is_some() && text[piece.text.clone()].starts_with(is_ideographic))
    };
    let count = pieces[..last].iter().filter(|piece| stretches(piece)).count();
    for piece in pieces[..last].iter_mut().filter(|piece| free > 0.0 && stretches(piece)) {
        piece.width += free / count as f32;
    }
}
