//! Ruby: a reading set over the characters that it belongs to, or to their right in vertical text.

use taffy::{AvailableSpace, Dimension, Size};

use super::{Paragraph, Piece, PieceKind, Wrap};
use crate::tree::BoxTree;

impl BoxTree<'_> {
    /// Makes each annotation as long as its base, and spreads a base that is too short. A base never wraps.
    pub fn fit_annotations(&mut self, paragraph: &mut Paragraph) {
        let is_vertical = paragraph.is_vertical();
        for index in 0..paragraph.pieces.len() {
            let Piece { kind: PieceKind::Annotation { id, .. }, span, .. } = paragraph.pieces[index] else { continue };
            let is_before_base = |piece: &Piece| {
                matches!(piece.kind, PieceKind::Annotation { .. })
                    || (piece.kind == PieceKind::Open && piece.span == span)
            };
            let start = paragraph.pieces[..index].iter().rposition(is_before_base).map_or(0, |before| before + 1);
            let mut base: Vec<_> = paragraph.pieces[start..index].iter_mut().filter(|it| it.is_content()).collect();
            let size = self.lay_out(id, Size::NONE, Size::NONE, AvailableSpace::MaxContent).size;
            let natural = if is_vertical { size.height } else { size.width };
            // It may hang over the text on either side by half a character.
            let overhang = self.boxes[id].style.font_size;
            let width: f32 = base.iter().map(|piece| piece.width).sum();
            let excess = (natural - overhang - width).max(0.0);
            let share = excess / base.len() as f32;
            for (place, piece) in base.iter_mut().enumerate() {
                piece.width += share;
                piece.wrap = if place == 0 { piece.wrap } else { Wrap::Never };
                let glyphs = piece.cluster().map_or(0..0, |cluster| cluster.glyphs.clone());
                paragraph.glyphs[glyphs].iter_mut().for_each(|glyph| glyph.x += share / 2.0);
            }
            paragraph.pieces[index].kind = PieceKind::Annotation { id, base: width + excess };
            let own = &mut self.boxes[id];
            *(if is_vertical { &mut own.taffy.size.height } else { &mut own.taffy.size.width }) =
                Dimension::length(natural.max(width));
            own.cache.clear();
        }
    }
}
