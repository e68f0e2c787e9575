//! Choosing where the lines of a paragraph end.

use std::ops::Range;

use super::{Piece, PieceKind, Space, Wrap};

/// Browsers measure in 64ths of a pixel, and let that much overflow.
const TOLERANCE: f32 = 1.0 / 64.0 + 1e-3;

/// Where the line that starts at `start` ends, if it takes all that fits in `room`.
pub(super) fn line_end(pieces: &[Piece], start: usize, room: f32, in_words: Wrap) -> usize {
    let (mut width, mut has_content) = (0.0, false);
    let (mut between_words, mut inside_word) = (None, None);
    for (index, piece) in pieces.iter().enumerate().skip(start) {
        match piece.wrap {
            _ if !has_content => {}
            Wrap::Freely if hyphen_before(pieces, index) == 0.0 || between_words.is_none() => {
                between_words = Some(index)
            }
            Wrap::Freely if width + hyphen_before(pieces, index) <= room => between_words = Some(index),
            Wrap::Freely | Wrap::Never => {}
            wrap if wrap >= in_words => inside_word = Some(index),
            _ => {}
        }
        if piece.kind == PieceKind::Break {
            let closing = pieces[index + 1..].iter().take_while(|piece| piece.kind == PieceKind::Close).count();
            return index + 1 + closing;
        }
        if has_content || piece.space() != Space::Collapsible {
            width += piece.width;
        }
        has_content |= piece.is_content() && piece.space() != Space::Collapsible;
        let hangs = piece.space().hangs() || piece.width == 0.0 || closes_after_space(pieces, index, width - room);
        if let Some(end) = between_words.or(inside_word).filter(|_| !hangs && width > room + TOLERANCE) {
            return end;
        }
    }
    pieces.len()
}

/// The end of an inline box fits if it does once the space before it has collapsed.
fn closes_after_space(pieces: &[Piece], index: usize, excess: f32) -> bool {
    pieces[index].kind == PieceKind::Close
        && pieces[..index].last().is_some_and(|last| last.space().hangs() && last.width >= excess)
}

/// The width of the hyphen that a line ending before `index` shows.
fn hyphen_before(pieces: &[Piece], index: usize) -> f32 {
    pieces[..index].last().map_or(0.0, Piece::hyphen_width)
}

/// The pieces of a line that take no room: spaces at its start that collapse, and those at its end that hang.
pub(super) fn is_trimmed(line: &[Piece]) -> impl Fn(usize) -> bool {
    let start =
        line.iter().position(|piece| piece.is_content() && piece.space() != Space::Collapsible).unwrap_or(line.len());
    let forced = line.iter().any(|piece| piece.kind == PieceKind::Break);
    let stays = |piece: &Piece| !piece.space().hangs() || (forced && piece.space() == Space::Hanging);
    let end = line.iter().rposition(|piece| piece.is_content() && stays(piece)).map_or(0, |last| last + 1);
    move |index| line[index].space().hangs() && !(start..end).contains(&index)
}

pub(super) fn line_width(line: &[Piece]) -> f32 {
    let trimmed = is_trimmed(line);
    let kept = line.iter().enumerate().filter(|(index, _)| !trimmed(*index));
    kept.map(|(_, piece)| piece.width).sum::<f32>() + hyphen_before(line, line.len())
}

/// The lines of a paragraph that is `room` wide throughout, each shorter by the `indent` of its first piece.
pub(super) fn lines(
    pieces: &[Piece],
    room: f32,
    indent: impl Fn(usize) -> f32,
    in_words: Wrap,
) -> impl Iterator<Item = Range<usize>> {
    let line = move |start: usize| {
        (start < pieces.len()).then(|| start..line_end(pieces, start, room - indent(start), in_words))
    };
    std::iter::successors(line(0), move |previous| line(previous.end))
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Evenness {
    /// `text-wrap: balance`.
    Balanced,
    /// `text-wrap: pretty`: no short word alone on the last line.
    NoOrphan,
}

/// Moves the ends of the greedy lines so that they look better, keeping their number, as Chromium does.
pub(super) fn even_line_ends(
    pieces: &[Piece],
    room: f32,
    indent: &impl Fn(usize) -> f32,
    evenness: Evenness,
) -> Vec<usize> {
    const MOST_BALANCED: usize = 6;
    const MOST_REWRAPPED: usize = 4;
    let greedy: Vec<_> = lines(pieces, room, indent, Wrap::InEmergency).collect();
    let is_forced = |line: &Range<usize>| pieces[line.clone()].iter().any(|piece| piece.kind == PieceKind::Break);
    let mut ends = Vec::new();
    for stanza in greedy.split_inclusive(is_forced) {
        let last = &pieces[stanza[stanza.len() - 1].clone()];
        let is_orphan = line_width(last) < room / 3.0 && last.iter().skip(1).all(|piece| piece.wrap != Wrap::Freely);
        let movable = match evenness {
            Evenness::Balanced if stanza.len() <= MOST_BALANCED => stanza.len(),
            Evenness::NoOrphan if is_orphan => stanza.len().min(MOST_REWRAPPED),
            _ => 0,
        };
        let (fixed, moved) = stanza.split_at(stanza.len() - movable);
        ends.extend(fixed.iter().map(|line| line.end));
        ends.extend(
            best_ends(pieces, moved, room, indent, evenness)
                .unwrap_or_else(|| moved.iter().map(|line| line.end).collect()),
        );
    }
    ends
}

/// The ends that leave the least squared slack. `None` if the words do not fit in that many lines.
fn best_ends(
    pieces: &[Piece],
    greedy: &[Range<usize>],
    room: f32,
    indent: &impl Fn(usize) -> f32,
    evenness: Evenness,
) -> Option<Vec<usize>> {
    const ORPHAN_COST: f32 = 50_000.0;
    const MOST_STOPS: usize = 400;
    let (start, end) = (greedy.first()?.start, greedy.last()?.end);
    let stops: Vec<usize> =
        (start..=end).filter(|&i| i == start || i == end || pieces[i].wrap == Wrap::Freely).collect();
    if greedy.len() < 2 || stops.len() > MOST_STOPS {
        return None;
    }
    let mut reached = vec![0.0];
    reached.extend(pieces[start..end].iter().scan(0.0, |sum, piece| {
        *sum += piece.width;
        Some(*sum)
    }));
    let ink_end: Vec<f32> = stops.iter().map(|&stop| line_width(&pieces[start..stop])).collect();
    let cost = |from: usize, to: usize| {
        let slack = room - ink_end[to] + reached[stops[from] - start] - indent(stops[from]);
        match evenness {
            _ if slack < -TOLERANCE => f32::INFINITY,
            Evenness::NoOrphan if stops[to] == end => f32::from(to == from + 1) * ORPHAN_COST,
            _ => slack * slack,
        }
    };
    // For each stop, the cheapest way to end the latest line there.
    let mut best: Vec<(f32, Vec<usize>)> =
        (0..stops.len()).map(|i| (if i == 0 { 0.0 } else { f32::INFINITY }, Vec::new())).collect();
    for _ in greedy {
        let extend = |to: usize| {
            let totals = (0..to).rev().map(|from| (best[from].0 + cost(from, to), from));
            let (total, from) = totals.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::INFINITY, 0));
            (total, [&best[from].1[..], &[stops[to]]].concat())
        };
        best = (0..stops.len()).map(extend).collect();
    }
    best.pop().filter(|(total, _)| total.is_finite()).map(|(_, ends)| ends)
}
