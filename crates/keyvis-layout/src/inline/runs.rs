//! A line's clusters, gathered into the glyph runs of the scene.

use keyvis_scene::{Glyph, GlyphRun, Point, TextDirection};

use super::span::Seat;
use super::{Paragraph, Piece, shape};
use crate::TextFragment;
use crate::place::Placed;

/// `starts` gives where each of `pieces` begins along the line.
pub(super) fn emit(
    paragraph: &Paragraph,
    pieces: &[Piece],
    starts: &[f32],
    baseline: &impl Fn(Seat) -> f32,
    placed: &mut Vec<Placed>,
) {
    let clusters: Vec<_> =
        pieces.iter().zip(starts).filter_map(|(piece, &x)| Some((piece, piece.cluster()?, x))).collect();
    let continues = |(a, first, _): &(&Piece, &super::Cluster, f32),
                     (b, second, _): &(&Piece, &super::Cluster, f32)| {
        let adjacent = a.text.end == b.text.start || b.text.end == a.text.start;
        adjacent && (first.node, first.font, first.size, a.level) == (second.node, second.font, second.size, b.level)
    };
    for stretch in clusters.chunk_by(continues) {
        let (&(first, cluster, left), &(last, _, right)) = (&stretch[0], &stretch[stretch.len() - 1]);
        let span = &paragraph.spans[first.span];
        let text = first.text.start.min(last.text.start)..first.text.end.max(last.text.end);
        let glyphs = stretch.iter().flat_map(|&(piece, cluster, x)| {
            paragraph.glyphs[cluster.glyphs.clone()].iter().map(move |glyph| {
                let glyph = Glyph { x: glyph.x + x - left, cluster: (piece.text.start - text.start) as u32, ..*glyph };
                // Sideways letters keep their own baseline, which lies off the centre line.
                let sideways = (span.metrics.ascent - span.metrics.descent) / 2.0;
                match (paragraph.is_vertical(), cluster.upright) {
                    (false, _) => glyph,
                    (true, true) => Glyph { x: -glyph.y, y: glyph.x, ..glyph },
                    (true, false) => Glyph { x: -glyph.y - sideways, y: glyph.x, rotate: 90.0, ..glyph },
                }
            })
        });
        // Vertical lines are stacked in whole pixels, but the true middle of a font may lie between two.
        let middle =
            if paragraph.is_vertical() { ((span.metrics.ascent + span.metrics.descent) / 2.0).fract() } else { 0.0 };
        let run = GlyphRun {
            glyphs: glyphs.collect(),
            text: paragraph.text[text.clone()].to_owned(),
            font: cluster.font,
            size: cluster.size,
            origin: Point::new(left, baseline(span.seat) - middle) + span.edges.offset,
            advance: right + last.width - left,
            direction: match first.level % 2 {
                _ if paragraph.is_vertical() => TextDirection::Vertical,
                0 => TextDirection::LeftToRight,
                _ => TextDirection::RightToLeft,
            },
            letter_spacing: span.style.letter_spacing,
            features: shape::features(span.style).into_iter().map(|(tag, value)| (tag.to_string(), value)).collect(),
        };
        let middles = stretch.iter().map(|(piece, _, x)| {
            (&paragraph.text[piece.text.clone()], x - left + (piece.width - run.letter_spacing) / 2.0)
        });
        placed.extend(span.mark.as_ref().map(|mark| Placed::Emphasis(cluster.node, mark.run(&run, middles))));
        let mut around = paragraph.lineage(first.span).map(|span| &paragraph.spans[span]);
        let underlining = around.find(|span| span.style.text_decoration_line.underline).unwrap_or(&paragraph.spans[0]);
        let sunk = baseline(span.seat) - baseline(underlining.seat);
        placed.push(Placed::Text(cluster.node, TextFragment { run, metrics: span.metrics, sunk }));
    }
}
