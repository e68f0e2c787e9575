//! `line-clamp` on a box whose lines lie in several blocks.

use harfrust::Buffer;

use super::shape::shape_extra;
use crate::tree::{BoxId, BoxTree, Kind, LayoutBox};

impl BoxTree<'_> {
    /// Shares out the lines by what the first layout showed, and lays out again.
    pub fn clamp_nested_lines(&mut self, root: BoxId) {
        let holds_blocks = |own: &LayoutBox| {
            own.children.len() > 1 || own.children.iter().any(|&child| self.boxes[child].node.is_some())
        };
        let clamps = self.boxes.iter().enumerate().filter(|(_, own)| own.node.is_some() && holds_blocks(own));
        let clamps: Vec<_> = clamps.filter_map(|(id, own)| Some((id, own.style.line_clamp?))).collect();
        clamps.iter().for_each(|&(id, mut lines)| self.keep_lines(id, &mut lines, &mut None));
        if !clamps.is_empty() {
            self.compute_from_scratch(root);
        }
    }

    /// `last` is the latest paragraph that was kept.
    fn keep_lines(&mut self, id: BoxId, left: &mut u32, last: &mut Option<BoxId>) {
        match &mut self.boxes[id].kind {
            Kind::Paragraph(paragraph) => {
                paragraph.ellipsis = shape_extra(paragraph, "…", &mut Buffer::new(), self.fonts);
                paragraph.most_lines = Some(*left);
                *left = left.saturating_sub(paragraph.lines);
                *last = Some(id);
            }
            Kind::Block => {
                for child in std::mem::take(&mut self.boxes[id].children) {
                    let style = &self.boxes[child].taffy;
                    let (is_placed_apart, floats) = (style.position.is_out_of_flow(), style.float.is_floated());
                    if *left > 0 || is_placed_apart {
                        self.boxes[id].children.push(child);
                    } else if let Some(Kind::Paragraph(paragraph)) = last.map(|last| &mut self.boxes[last].kind) {
                        paragraph.hides_later_blocks = true;
                    }
                    if *left > 0 && !is_placed_apart && !floats {
                        self.keep_lines(child, left, last);
                    }
                }
            }
            _ => {}
        }
    }
}
