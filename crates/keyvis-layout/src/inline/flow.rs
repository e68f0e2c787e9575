//! A paragraph as a box among taffy's: measuring it, and stacking its lines beside floats.

use keyvis_scene::{Point, Rect, Sides};
use keyvis_style::{BoxDecorationBreak, Display, Float, LineHeight, Overflow, TextWrapStyle};
use rustc_hash::FxHashMap;
use taffy::{
    AvailableSpace, AxisStaticEdge, AxisStaticPosition, Baselines, BlockContext, FloatDirection, LayoutInput,
    LayoutOutput, OofCandidate, OofCandidates, OofPositioningArea, RequestedAxis, RunMode, Size,
};

use super::line::{Line, Sheet, Slot};
use super::span::Edges;
use super::wrap::{self, Evenness};
use super::{Extent, Paragraph, PieceKind, Wrap};
use crate::convert::containing_claims;
use crate::tree::{BoxId, BoxTree, Kind};
use crate::{snap, snap_up};

/// A box inside a paragraph, laid out and waiting for its place.
pub(super) struct Inner {
    pub output: LayoutOutput,
    pub edges: Edges,
    /// Of its margin box, along the line.
    pub width: f32,
    pub extent: Extent,
}

pub(super) type Inners = FxHashMap<BoxId, Inner>;

impl<'a> BoxTree<'a> {
    pub fn compute_paragraph(
        &mut self,
        id: BoxId,
        inputs: LayoutInput,
        floats: Option<&mut BlockContext<'_>>,
    ) -> LayoutOutput {
        // Taken out, so that it can be read while the boxes inside it are laid out.
        let Kind::Paragraph(mut paragraph) = std::mem::replace(&mut self.boxes[id].kind, Kind::Block) else {
            return LayoutOutput::HIDDEN;
        };
        let output = if paragraph.is_vertical() {
            let mut turned = inputs.transpose();
            let room =
                turned.available_space.width.into_option().or(turned.parent_size.width).unwrap_or(self.viewport.height);
            turned.available_space.width = AvailableSpace::Definite(room);
            let output = self.flow(id, &mut paragraph, turned, None);
            LayoutOutput { size: output.size.transpose(), baselines: Baselines::NONE, ..output }
        } else {
            self.flow(id, &mut paragraph, inputs, floats)
        };
        self.boxes[id].kind = Kind::Paragraph(paragraph);
        output
    }

    fn flow(
        &mut self,
        id: BoxId,
        paragraph: &mut Paragraph<'a>,
        inputs: LayoutInput,
        floats: Option<&mut BlockContext<'_>>,
    ) -> LayoutOutput {
        let width = inputs.known_dimensions.width.unwrap_or_else(|| {
            crate::fit_content(inputs.available_space.width, |space| {
                self.content_width(paragraph, space, inputs.parent_size.height)
            })
        });
        if inputs.run_mode == RunMode::ComputeSize && inputs.axis == RequestedAxis::Horizontal {
            return LayoutOutput::from_outer_size(Size { width, height: 0.0 });
        }
        let inners = self.lay_out_inners(paragraph, width, inputs.parent_size.height);
        paragraph.set_widths(width, |piece| if let PieceKind::Atomic(id) = piece { inners[id].width } else { 0.0 });
        let mut sheet = Sheet::new(inputs.run_mode == RunMode::PerformLayout);
        sheet.height = -paragraph.trimmed[0];
        let lines = self.stack_lines(paragraph, width, &inners, floats, &mut sheet);
        sheet.height = (sheet.height - paragraph.trimmed[1]).max(0.0);

        let size = Size { width, height: inputs.known_dimensions.height.unwrap_or(sheet.height) };
        let mut output = LayoutOutput::from_outer_size(size);
        output.baselines = sheet.baselines;
        output.margins_can_collapse_through = sheet.baselines.first.is_none();
        if inputs.run_mode == RunMode::PerformLayout {
            paragraph.lines = if sheet.baselines.first.is_some() { lines } else { 0 };
            sheet.turn(paragraph, size.height);
            output.oof_candidates = self.settle_inners(id, paragraph, inners, &sheet);
            self.boxes[id].last_baseline = sheet.baselines.last.filter(|_| !paragraph.is_vertical());
            self.boxes[id].placed = sheet.placed;
        }
        output
    }

    /// The narrowest or the widest that the paragraph would be.
    fn content_width(&mut self, paragraph: &mut Paragraph<'a>, space: AvailableSpace, height: Option<f32>) -> f32 {
        let vertical = paragraph.is_vertical();
        paragraph.set_widths(0.0, |piece| {
            let (PieceKind::Atomic(id) | PieceKind::Float(id)) = *piece else { return 0.0 };
            let margin = Edges::of(self.boxes[id].style, 0.0).margin;
            if vertical {
                self.lay_out(id, Size::NONE, Size::NONE, AvailableSpace::MaxContent).size.height + margin.vertical()
            } else {
                self.measure_width(id, Size { width: None, height }, space) + margin.horizontal()
            }
        });
        let room = if space == AvailableSpace::MinContent { 0.0 } else { f32::INFINITY };
        let indent = |start| paragraph.indent(start, 0.0);
        let widths = wrap::lines(&paragraph.pieces, room, indent, Wrap::Anywhere)
            .map(|line| wrap::line_width(&paragraph.pieces[line.clone()]) + indent(line.start));
        snap_up(widths.fold(0.0, f32::max))
    }

    fn lay_out_inners(&mut self, paragraph: &Paragraph, width: f32, height: Option<f32>) -> Inners {
        let mut inners = Inners::default();
        for id in paragraph.boxes() {
            let style = self.boxes[id].style;
            if style.position.is_out_of_flow() {
                continue;
            }
            let mut edges = Edges::of(style, width);
            edges.margin.top += self.boxes[id].lowered;
            let parent = Size { width: Some(width), height };
            let room =
                if paragraph.marker == Some(id) { f32::MAX } else { (width - edges.margin.horizontal()).max(0.0) };
            let output = self.lay_out(id, Size::NONE, parent, AvailableSpace::Definite(room));
            let outer = Size {
                width: output.size.width + edges.margin.horizontal(),
                height: output.size.height + edges.margin.vertical(),
            };
            let (width, extent) = if paragraph.is_vertical() {
                (outer.height, Extent { above: outer.width / 2.0, below: outer.width / 2.0 })
            } else {
                let above =
                    self.inline_baseline(id, &output).map_or(outer.height, |baseline| edges.margin.top + baseline);
                (outer.width, Extent { above, below: outer.height - above })
            };
            inners.insert(id, Inner { output, edges, width, extent });
        }
        inners
    }

    /// The baseline by which an atomic box sits on a line; without one, its bottom margin does.
    fn inline_baseline(&self, id: BoxId, output: &LayoutOutput) -> Option<f32> {
        let atomic = &self.boxes[id];
        match atomic.kind {
            _ if atomic.is_gauge => Some(output.size.height),
            Kind::Replaced(_) => atomic.is_control.then_some(output.size.height),
            Kind::Block if atomic.style.display == Display::InlineBlock => {
                let scrolls =
                    !matches!(atomic.style.overflow_y, Overflow::Visible | Overflow::Clip) && !atomic.is_control;
                self.last_baseline(id).filter(|_| !scrolls)
            }
            _ => output.baselines.first,
        }
    }

    pub fn last_baseline(&self, id: BoxId) -> Option<f32> {
        let own = &self.boxes[id];
        let in_flow = |child: &&BoxId| {
            !self.boxes[**child].taffy.position.is_out_of_flow() && !self.boxes[**child].taffy.float.is_floated()
        };
        match own.kind {
            _ if own.node.is_some() && own.style.contain.layout => None,
            Kind::Block => own
                .children
                .iter()
                .rev()
                .filter(in_flow)
                .find_map(|&child| Some(self.boxes[child].layout.location.y + self.last_baseline(child)?)),
            _ => own.last_baseline,
        }
    }

    /// Gives how many there are.
    fn stack_lines(
        &mut self,
        paragraph: &Paragraph,
        width: f32,
        inners: &Inners,
        mut floats: Option<&mut BlockContext<'_>>,
        sheet: &mut Sheet,
    ) -> u32 {
        let (style, pieces) = (paragraph.style(), &paragraph.pieces);
        let evenness = match style.text_wrap_style {
            _ if floats.as_ref().is_some_and(|floats| floats.has_active_floats(0.0)) => None,
            TextWrapStyle::Balance => Some(Evenness::Balanced),
            TextWrapStyle::Pretty => Some(Evenness::NoOrphan),
            TextWrapStyle::Auto => None,
        };
        let mut even_ends = evenness.map(|evenness| {
            wrap::even_line_ends(pieces, width, &|start| paragraph.indent(start, width), evenness).into_iter()
        });
        let (mut start, mut floated, mut count) = (0, 0, 0);
        while start < pieces.len() || count == 0 {
            let indent = paragraph.indent(start, width);
            let mut slot = Slot { x: 0.0, y: sheet.height, width };
            let even_end = even_ends.as_mut().and_then(Iterator::next);
            let end_in = |slot: Slot| {
                even_end.unwrap_or_else(|| wrap::line_end(pieces, start, slot.width - indent, Wrap::InEmergency))
            };
            if let Some(floats) = floats.as_deref_mut() {
                // Each float that fits beside what precedes it narrows this very line.
                loop {
                    slot = self.free_slot(paragraph, start, Slot { x: 0.0, y: sheet.height, width }, floats);
                    let Some((index, float)) = paragraph.floats(floated.max(start)..end_in(slot)).next() else { break };
                    let before = wrap::line_width(&pieces[start..index]);
                    if before > 0.0 && before + inners[&float].width > slot.width {
                        break;
                    }
                    self.place_float(float, &inners[&float], slot.y, floats, sheet);
                    floated = index + 1;
                }
            }
            let end = end_in(slot);
            count += 1;
            let clamped = paragraph.most_lines.is_some_and(|most| count >= most)
                && (paragraph.hides_later_blocks || pieces[end..].iter().any(|piece| piece.is_content()));
            let line = Line::new(paragraph, start..end, slot, indent, clamped);
            let styles = |id: BoxId| self.boxes[id].style;
            let extent = line.extent(inners, styles, |font, span| {
                let normal = span.style.line_height == LineHeight::Normal && font != self.fonts.primary(span.stack);
                normal.then(|| Extent::of_text(&self.fonts.instance(font).metrics(span.style.font_size), span.style))
            });
            line.put(&extent, inners, styles, sheet);
            for (_, float) in paragraph.floats(floated.max(start)..end) {
                match floats.as_deref_mut() {
                    Some(floats) => self.place_float(float, &inners[&float], sheet.height, floats, sheet),
                    None => sheet
                        .corners
                        .push((float, Rect::new(0.0, slot.y, inners[&float].width, inners[&float].extent.height()))),
                }
            }
            start = if clamped { pieces.len() } else { end };
        }
        count
    }

    fn place_float(&self, id: BoxId, inner: &Inner, y: f32, floats: &mut BlockContext<'_>, sheet: &mut Sheet) {
        let side = if self.boxes[id].style.float == Float::Left { FloatDirection::Left } else { FloatDirection::Right };
        let size = Size { width: inner.width, height: inner.extent.height() };
        let at = floats.place_floated_box(id as u64, size, y, side, self.boxes[id].taffy.clear, false);
        sheet.corners.push((id, Rect::new(at.x, at.y, size.width, size.height)));
    }

    /// Records where the inner boxes went. Gives the positioned boxes that no inline box here contains.
    fn settle_inners(&mut self, id: BoxId, paragraph: &Paragraph, mut inners: Inners, sheet: &Sheet) -> OofCandidates {
        let holders: FxHashMap<BoxId, usize> = paragraph
            .pieces
            .iter()
            .filter_map(|piece| match piece.kind {
                PieceKind::Atomic(id) | PieceKind::Float(id) | PieceKind::OutOfFlow(id) => Some((id, piece.span)),
                _ => None,
            })
            .collect();
        let mut unclaimed = OofCandidates::new();
        (self.boxes[id].children, self.boxes[id].hoisted) = Default::default();
        for &(child, margin_box) in &sheet.corners {
            let holder = holders.get(&child).copied().unwrap_or(0);
            let corner = margin_box.origin() + paragraph.spans[holder].edges.offset;
            let mut candidates = match inners.remove(&child) {
                Some(Inner { mut output, edges, .. }) => {
                    let at = corner + Point::new(edges.margin.left, edges.margin.top) + edges.offset;
                    self.set_frame(
                        child,
                        Rect::new(snap(at.x), at.y, output.size.width, output.size.height),
                        edges.border,
                        edges.padding,
                    );
                    self.boxes[id].children.push(child);
                    output.oof_candidates.translate(self.boxes[child].layout.location);
                    output.oof_candidates
                }
                None => self.static_position(child, corner, paragraph.spans[0].is_rtl()),
            };
            for span in paragraph.lineage(holder).filter(|&span| paragraph.spans[span].node.is_some()) {
                if let Some(area) = sheet.containing_area(span).filter(|_| !candidates.is_empty()) {
                    let area = OofPositioningArea {
                        size: Size { width: area.width, height: area.height },
                        offset: taffy::Point { x: area.x, y: area.y },
                    };
                    candidates = self.position_within(
                        id,
                        &candidates,
                        area,
                        containing_claims(paragraph.spans[span].style, false),
                    );
                }
            }
            unclaimed.append(&mut candidates);
        }
        unclaimed
    }

    fn static_position(&self, id: BoxId, at: Point, is_rtl: bool) -> OofCandidates {
        let x = AxisStaticPosition::from_edge(at.x, if is_rtl { AxisStaticEdge::End } else { AxisStaticEdge::Start });
        let static_position = taffy::Point { x, y: AxisStaticPosition::from_edge(at.y, AxisStaticEdge::Start) };
        let mut candidates = OofCandidates::new();
        candidates.push(OofCandidate {
            node: id.into(),
            order: 0,
            position: self.boxes[id].taffy.position,
            static_position,
        });
        candidates
    }

    pub fn set_frame(&mut self, id: BoxId, frame: Rect, border: Sides, padding: Sides) {
        let layout = &mut self.boxes[id].layout;
        layout.location = taffy::Point { x: frame.x, y: frame.y };
        layout.size = Size { width: frame.width, height: frame.height };
        (layout.border, layout.padding) = (crate::convert::rect(border), crate::convert::rect(padding));
    }
}

impl Paragraph<'_> {
    /// The room that a line starting at piece `start` loses before it: `text-indent`, or the edges of cloned boxes.
    fn indent(&self, start: usize, width: f32) -> f32 {
        if start == 0 && self.is_first {
            self.style().text_indent.resolve(width)
        } else {
            self.cloned_edges(start, true)
        }
    }

    /// The edges that `box-decoration-break: clone` repeats after, or before, a line break at piece `index`.
    pub(super) fn cloned_edges(&self, index: usize, opening: bool) -> f32 {
        let Some(piece) = self.pieces.get(index) else { return 0.0 };
        let cut =
            self.lineage(piece.span).skip(usize::from(piece.kind == PieceKind::Open)).map(|span| &self.spans[span]);
        cut.filter(|span| span.style.box_decoration_break == BoxDecorationBreak::Clone)
            .map(|span| span.edge_width(opening))
            .sum()
    }

    /// Sets the widths that depend on the room: those of inline boxes' edges, and by `of_box` those of other boxes.
    fn set_widths(&mut self, width: f32, mut of_box: impl FnMut(&PieceKind) -> f32) {
        for index in 1..self.spans.len() {
            let outer_offset = self.spans[self.spans[index].parent.unwrap_or(0)].edges.offset;
            self.spans[index].resolve_edges(width, outer_offset);
        }
        for piece in &mut self.pieces {
            match piece.kind {
                PieceKind::Open | PieceKind::Close => {
                    piece.width = self.spans[piece.span].edge_width(piece.kind == PieceKind::Open)
                }
                PieceKind::Atomic(_) | PieceKind::Float(_) => piece.width = of_box(&piece.kind),
                _ => {}
            }
        }
    }

    fn floats(&self, range: std::ops::Range<usize>) -> impl Iterator<Item = (usize, BoxId)> {
        range.filter_map(
            |index| if let PieceKind::Float(id) = self.pieces[index].kind { Some((index, id)) } else { None },
        )
    }
}
