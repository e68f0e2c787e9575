//! Laid-out text cut into words or letters that move on their own.

use keyvis_layout::TextFragment;
use keyvis_scene::{ElementIndex, Glyph, GlyphRun, Point, Rect, TextDirection};
use keyvis_style::NodeId;

use super::presets::Unit;
use crate::FIRST_IDEOGRAPH;

#[derive(Debug, Clone)]
pub(crate) struct Piece {
    /// The text node that it is cut from.
    pub node: NodeId,
    pub element: ElementIndex,
    /// The cue that reveals it, and its turn among that cue's pieces.
    pub cue: usize,
    pub turn: usize,
    pub fragment: TextFragment,
    pub frame: Rect,
}

impl Piece {
    pub fn new(node: NodeId, element: ElementIndex, cue: usize, turn: usize, fragment: TextFragment) -> Self {
        let TextFragment { run, metrics, .. } = &fragment;
        let height = metrics.ascent + metrics.descent;
        let frame = match run.direction {
            TextDirection::Vertical => Rect::new(run.origin.x - height / 2.0, run.origin.y, height, run.advance),
            _ => Rect::new(run.origin.x, run.origin.y - metrics.ascent, run.advance, height),
        };
        Self { node, element, cue, turn, fragment, frame }
    }
}

/// In reading order. Every glyph stays where layout put it, and a space stays with what it follows.
pub(crate) fn split_text(fragment: &TextFragment, unit: Unit) -> Vec<TextFragment> {
    let run = &fragment.run;
    let starts_piece = |&cluster: &usize| {
        let (before, after) = run.text.split_at(cluster);
        let parts_words = before.ends_with(|c: char| c.is_whitespace() || c >= FIRST_IDEOGRAPH);
        !before.trim_start().is_empty()
            && !after.starts_with(char::is_whitespace)
            && (unit == Unit::Letter || parts_words)
    };
    let mut starts: Vec<_> =
        run.glyphs.iter().map(|glyph| glyph.cluster as usize).filter(starts_piece).chain([0]).collect();
    starts.sort_unstable();
    starts.dedup();
    let piece_of = |glyph: &Glyph| starts.partition_point(|&start| start <= glyph.cluster as usize) - 1;
    let vertical = run.direction == TextDirection::Vertical;
    let along = |glyph: &Glyph| if vertical { glyph.y } else { glyph.x };

    let (mut pieces, mut done, mut from) = (Vec::new(), 0, 0.0);
    for glyphs in run.glyphs.chunk_by(|a, b| piece_of(a) == piece_of(b)) {
        done += glyphs.len();
        let (index, to) = (piece_of(&glyphs[0]), run.glyphs.get(done).map_or(run.advance, along));
        let shift = if vertical { Point::new(0.0, from) } else { Point::new(from, 0.0) };
        let cut = |glyph: &Glyph| Glyph {
            x: glyph.x - shift.x,
            y: glyph.y - shift.y,
            cluster: glyph.cluster - starts[index] as u32,
            ..*glyph
        };
        let run = GlyphRun {
            text: run.text[starts[index]..starts.get(index + 1).copied().unwrap_or(run.text.len())].to_owned(),
            origin: run.origin + shift,
            advance: to - from,
            glyphs: glyphs.iter().map(cut).collect(),
            features: run.features.clone(),
            ..*run
        };
        pieces.push(TextFragment { run, ..*fragment });
        from = to;
    }
    if run.direction == TextDirection::RightToLeft {
        pieces.reverse();
    }
    pieces
}
