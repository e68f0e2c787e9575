//! `text-box-trim`: the room over a block's first line, and under its last, is taken away.

use keyvis_style::{TextBoxTrim, TextEdge};

use crate::tree::{BoxId, BoxTree, Kind};

impl BoxTree<'_> {
    /// `blocks` are the children of the box that asks for it.
    pub fn trim_text_box(&mut self, trim: TextBoxTrim, blocks: &[BoxId]) {
        for (end, side) in [TextBoxTrim::Start, TextBoxTrim::End].into_iter().enumerate() {
            if trim == side || trim == TextBoxTrim::Both {
                self.trim_outermost_line(blocks, end);
            }
        }
    }

    /// `end` is 0 for the top and 1 for the bottom.
    fn trim_outermost_line(&mut self, blocks: &[BoxId], end: usize) {
        let Some(&id) = [blocks.first(), blocks.last()][end] else { return };
        let Kind::Paragraph(paragraph) = &mut self.boxes[id].kind else {
            let is_block = matches!(self.boxes[id].kind, Kind::Block);
            let children = if is_block { self.boxes[id].children.clone() } else { Vec::new() };
            return self.trim_outermost_line(&children, end);
        };
        let (span, style) = (&paragraph.spans[0], paragraph.style());
        let kept = match [style.text_box_edge.0, style.text_box_edge.1][end] {
            TextEdge::Text => [span.metrics.ascent, span.metrics.descent][end],
            TextEdge::Cap => self.fonts.units(style).cap * style.font_size,
            TextEdge::Ex => span.metrics.x_height,
            TextEdge::Alphabetic => 0.0,
        };
        paragraph.trimmed[end] = [span.extent.above, span.extent.below][end] - kept;
    }
}
