//! From a paragraph's characters to measured pieces.

use std::ops::Range;

use harfrust::{Buffer, Language, Tag};
use icu_properties::CodePointMapData;
use icu_properties::props::{Script, VerticalOrientation};
use keyvis_scene::{FontIndex, Glyph};
use keyvis_style::{
    ComputedStyle, Direction, Hyphens, NodeId, TabSize, TextOrientation, TextOverflow, TextWrapMode, UnicodeBidi,
    VerticalAlign, WhiteSpaceCollapse,
};
use unicode_bidi::{BidiInfo, Level};
use unicode_segmentation::UnicodeSegmentation;

use super::collect::{Item, ItemKind};
use super::span::{Edges, Span};
use super::{Cluster, Paragraph, Piece, PieceKind, Space, Wrap, opportunities};
use crate::Fonts;
use crate::font::is_invisible;

/// Characters that one call shapes. They may lie in several elements, so that kerning and joining cross a change of colour.
#[derive(Debug, Clone, PartialEq)]
struct Run {
    text: Range<usize>,
    span: usize,
    font: FontIndex,
    size: f32,
    level: u8,
    script: Script,
    upright: bool,
}

pub(super) fn make_pieces(paragraph: &mut Paragraph, items: Vec<Item>, fonts: &mut Fonts) {
    let levels = bidi_levels(paragraph);
    let mut buffer = Buffer::new();
    let runs = split_runs(paragraph, &items, &levels, fonts);
    let clusters: Vec<Piece> = runs.iter().flat_map(|run| shape(paragraph, run, &mut buffer, fonts)).collect();
    let mut clusters = clusters.into_iter().peekable();
    for Item { kind, span, text } in items {
        match kind {
            ItemKind::Text { node, .. } => {
                while let Some(cluster) = clusters.next_if(|cluster| cluster.text.start < text.end) {
                    paragraph.pieces.push(adopt(cluster, paragraph, node, span));
                }
            }
            ItemKind::Other(kind) => {
                // The edges of a box go where its content goes.
                let beside = if kind == PieceKind::Close { text.start.saturating_sub(1) } else { text.start };
                let beside = if kind == PieceKind::Open { text.end } else { beside };
                let level = levels.get(beside).or(levels.last()).copied().unwrap_or(0);
                paragraph.pieces.push(Piece { kind, span, text, width: 0.0, level, wrap: Wrap::Never });
            }
        }
    }
    opportunities::mark(paragraph);
    trim_punctuation(paragraph);
    set_tab_stops(paragraph, &mut buffer, fonts);
    add_hyphen_and_ellipsis(paragraph, &mut buffer, fonts);
}

/// One for each byte; empty if all runs from left to right.
fn bidi_levels(paragraph: &Paragraph) -> Vec<u8> {
    let style = paragraph.style();
    let base = if style.direction == Direction::Rtl { Level::rtl() } else { Level::ltr() };
    if base.is_ltr() && paragraph.text.is_ascii() {
        return Vec::new();
    }
    if matches!(style.unicode_bidi, UnicodeBidi::BidiOverride | UnicodeBidi::IsolateOverride) {
        return vec![base.number(); paragraph.text.len()];
    }
    let base = Some(base).filter(|_| style.unicode_bidi != UnicodeBidi::Plaintext);
    BidiInfo::new(&paragraph.text, base).levels.iter().map(Level::number).collect()
}

fn split_runs(paragraph: &Paragraph, items: &[Item], levels: &[u8], fonts: &mut Fonts) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let mut separated = false;
    for item in items {
        let span = &paragraph.spans[item.span];
        let ItemKind::Text { size, .. } = item.kind else {
            let is_edge = matches!(item.kind, ItemKind::Other(PieceKind::Open | PieceKind::Close));
            separated |= is_edge && span.node.is_some() && has_edges(span.style);
            continue;
        };
        separated |= runs.last().is_some_and(|last| !shapes_alike(&paragraph.spans[last.span], span));
        for (offset, cluster) in paragraph.text[item.text.clone()].grapheme_indices(true) {
            let start = item.text.start + offset;
            let first = cluster.chars().next().unwrap_or(' ');
            // A space before a forced break or the paragraph's end is gone before Chromium shapes the text.
            separated |= cluster == " " && matches!(paragraph.text.as_bytes().get(start + 1), None | Some(b'\n'));
            let next = Run {
                text: start..start + cluster.len(),
                span: item.span,
                font: fonts.pick(span.stack, cluster),
                size,
                level: levels.get(start).copied().unwrap_or(0),
                script: CodePointMapData::<Script>::new().get(first),
                upright: paragraph.is_vertical() && stands_upright(first, span.style),
            };
            if std::mem::take(&mut separated) || !runs.last_mut().is_some_and(|last| last.absorb(&next)) {
                runs.push(next);
            }
        }
    }
    runs
}

impl Run {
    fn absorb(&mut self, next: &Self) -> bool {
        let is_neutral = |script| script == Script::Common || script == Script::Inherited;
        let same_script = self.script == next.script || is_neutral(self.script) || is_neutral(next.script);
        let fits = same_script
            && (self.text.end, self.font, self.size, self.level, self.upright)
                == (next.text.start, next.font, next.size, next.level, next.upright);
        if fits {
            self.text.end = next.text.end;
            self.script = if is_neutral(self.script) { next.script } else { self.script };
        }
        fits
    }
}

fn has_edges(style: &ComputedStyle) -> bool {
    let edges = Edges::of(style, 1.0);
    let sides = [edges.margin, edges.border, edges.padding];
    style.vertical_align != VerticalAlign::Baseline || sides.iter().any(|side| side.left != 0.0 || side.right != 0.0)
}

/// Chromium goes by what the styles ask for, so it does not kern between two weights even if one face serves both.
fn shapes_alike(first: &Span, second: &Span) -> bool {
    let (a, b) = (first.style, second.style);
    let measures = |style: &ComputedStyle| (style.font_size, style.letter_spacing, style.word_spacing);
    let is_same_font = || first.stack == second.stack && a.lang == b.lang && a.font_features().eq(b.font_features());
    std::ptr::eq(a, b) || (measures(a) == measures(b) && is_same_font())
}

fn stands_upright(character: char, style: &ComputedStyle) -> bool {
    match style.text_orientation {
        TextOrientation::Mixed => {
            CodePointMapData::<VerticalOrientation>::new().get(character) != VerticalOrientation::Rotated
        }
        orientation => orientation == TextOrientation::Upright,
    }
}

/// The OpenType features that a style switches on or off. Spaced letters form no optional ligatures.
pub(super) fn features(style: &ComputedStyle) -> Vec<(Tag, u32)> {
    let unligated =
        [b"liga", b"clig", b"calt"].into_iter().filter(|_| style.letter_spacing != 0.0).map(|tag| (Tag::new(tag), 0));
    unligated.chain(style.font_features().map(|feature| (Tag::new(&feature.tag), feature.value as u32))).collect()
}

/// The run's clusters in reading order, not yet tied to their nodes.
fn shape(paragraph: &mut Paragraph, run: &Run, buffer: &mut Buffer, fonts: &mut Fonts) -> Vec<Piece> {
    let style = paragraph.spans[run.span].style;
    let is_rtl = run.level % 2 == 1 && !run.upright;
    buffer.clear();
    buffer.push_str(&paragraph.text[run.text.clone()].replace(|c: char| c.is_ascii_control(), " "));
    buffer.set_pre_context(&paragraph.text[..run.text.start]);
    buffer.set_post_context(&paragraph.text[run.text.end..]);
    buffer.set_language(style.lang.as_deref().and_then(Language::new));
    buffer.set_direction(match (run.upright, is_rtl) {
        (true, _) => harfrust::Direction::TopToBottom,
        (_, true) => harfrust::Direction::RightToLeft,
        _ => harfrust::Direction::LeftToRight,
    });
    let unit = fonts.instance(run.font).shape(buffer, &features(style), run.size);

    // A font without vertical metrics advances by its height, in whole pixels.
    let metrics = fonts.instance(run.font).metrics(style.font_size);
    let height = metrics.ascent + metrics.descent;
    let upright_advance =
        |advance: f32| if (advance - height).abs() < 1.0 && advance != style.font_size { height } else { advance };

    // Upright glyphs share the first font's alphabetic baseline, and are centred by their own font's metrics.
    let first = paragraph.spans[run.span].metrics;
    let off_centre = (metrics.ascent - metrics.descent - first.ascent + first.descent) / 2.0;

    let shaped: Vec<_> = buffer.glyph_infos().iter().zip(buffer.glyph_positions()).collect();
    let mut pieces = Vec::new();
    for glyphs in shaped.chunk_by(|a, b| a.0.cluster == b.0.cluster) {
        let (first, mut width) = (paragraph.glyphs.len(), 0.0);
        for (info, place) in glyphs {
            let [x, y, x_advance, y_advance] =
                [place.x_offset, place.y_offset, place.x_advance, place.y_advance].map(|v| v as f32 * unit);
            let (along, across, advance) =
                if run.upright { (-y, -x - off_centre, upright_advance(-y_advance)) } else { (x, -y, x_advance) };
            paragraph.glyphs.push(Glyph { id: info.glyph_id, x: width + along, y: across, ..Glyph::default() });
            width += advance;
        }
        let glyph_range = first..paragraph.glyphs.len();
        let cluster = Cluster {
            node: 0,
            font: run.font,
            size: run.size,
            glyphs: glyph_range,
            space: Space::No,
            upright: run.upright,
            hyphen_width: 0.0,
            kerning_before_space: 0.0,
        };
        let text = run.text.start + glyphs[0].0.cluster as usize..run.text.end;
        pieces.push(Piece {
            kind: PieceKind::Cluster(cluster),
            span: run.span,
            text,
            width,
            level: run.level,
            wrap: Wrap::Never,
        });
    }
    if is_rtl {
        pieces.reverse();
    }
    for index in 0..pieces.len() {
        pieces[index].text.end = pieces.get(index + 1).map_or(run.text.end, |next| next.text.start);
        if !is_rtl && !run.upright && paragraph.text[pieces[index].text.end..run.text.end].starts_with(' ') {
            note_kerning(&mut pieces[index], &paragraph.glyphs, fonts);
        }
        pieces[index].width += spacing(&paragraph.text[pieces[index].text.clone()], run.script, style);
    }
    pieces
}

fn note_kerning(piece: &mut Piece, glyphs: &[Glyph], fonts: &mut Fonts) {
    if let PieceKind::Cluster(cluster) = &mut piece.kind
        && let [glyph] = glyphs[cluster.glyphs.clone()]
    {
        cluster.kerning_before_space = piece.width - fonts.instance(cluster.font).advance(glyph.id) * cluster.size;
    }
}

fn spacing(cluster: &str, script: Script, style: &ComputedStyle) -> f32 {
    match cluster {
        " " | "\u{a0}" => style.letter_spacing + style.word_spacing,
        // Gaps would tear joined letters apart.
        _ if script == Script::Arabic || cluster.chars().all(is_invisible) => 0.0,
        _ => style.letter_spacing,
    }
}

fn adopt(mut piece: Piece, paragraph: &Paragraph, node: NodeId, span: usize) -> Piece {
    let style = paragraph.spans[span].style;
    if let PieceKind::Cluster(cluster) = &mut piece.kind {
        cluster.node = node;
        cluster.space = match (&paragraph.text[piece.text.clone()], style.white_space_collapse) {
            (" ", WhiteSpaceCollapse::Collapse | WhiteSpaceCollapse::PreserveBreaks) => Space::Collapsible,
            (" " | "\t", WhiteSpaceCollapse::Preserve) if style.text_wrap_mode == TextWrapMode::Wrap => Space::Hanging,
            (" " | "\t" | "\u{a0}", _) => Space::Kept,
            _ => Space::No,
        };
    }
    Piece { span, ..piece }
}

/// Full-width punctuation gives up its blank half beside more of it (`text-spacing-trim: normal`).
fn trim_punctuation(paragraph: &mut Paragraph) {
    const OPENING: &str = "（［｛〈《「『【〔〖“‘";
    const CLOSING: &str = "）］｝〉》」』】〕〗”’、。，．：；";
    if paragraph.text.is_ascii() {
        return;
    }
    let is = |class: &str, piece: &Piece| {
        let style = paragraph.spans[piece.span].style;
        let full_width = (piece.width - style.letter_spacing - style.font_size).abs() < 0.1 * style.font_size;
        full_width && paragraph.text[piece.text.clone()].starts_with(|c| class.contains(c))
    };
    let is_neighbour = |piece: &Piece| piece.is_content() || piece.kind == PieceKind::Break;
    let content: Vec<usize> =
        (0..paragraph.pieces.len()).filter(|&index| is_neighbour(&paragraph.pieces[index])).collect();
    let trimmed =
        content.windows(2).filter_map(|pair| match (&paragraph.pieces[pair[0]], &paragraph.pieces[pair[1]]) {
            (before, after) if is(OPENING, after) && (is(OPENING, before) || is(CLOSING, before)) => {
                Some((pair[1], true))
            }
            (before, after) if is(CLOSING, before) && is(CLOSING, after) => Some((pair[0], false)),
            _ => None,
        });
    for (index, at_start) in trimmed.collect::<Vec<_>>() {
        let piece = &mut paragraph.pieces[index];
        let half = paragraph.spans[piece.span].style.font_size / 2.0;
        piece.width -= half;
        if let Some(cluster) = piece.cluster().filter(|_| at_start) {
            paragraph.glyphs[cluster.glyphs.clone()].iter_mut().for_each(|glyph| glyph.x -= half);
        }
    }
}

/// Stops are counted from the last forced break, which is exact unless the line has wrapped.
fn set_tab_stops(paragraph: &mut Paragraph, buffer: &mut Buffer, fonts: &mut Fonts) {
    if !paragraph.text.contains('\t') {
        return;
    }
    let space = shape_extra(paragraph, " ", buffer, fonts).map_or(0.0, |space| space.width);
    let mut x = 0.0;
    for piece in &mut paragraph.pieces {
        if &paragraph.text[piece.text.clone()] == "\t" {
            let interval = match paragraph.spans[piece.span].style.tab_size {
                TabSize::Spaces(count) => count * space,
                TabSize::Px(width) => width,
            };
            piece.width =
                if interval > 0.0 { ((x + space / 2.0) / interval).floor() * interval + interval - x } else { 0.0 };
        }
        x = if piece.kind == PieceKind::Break { 0.0 } else { x + piece.width };
    }
}

fn add_hyphen_and_ellipsis(paragraph: &mut Paragraph, buffer: &mut Buffer, fonts: &mut Fonts) {
    let style = paragraph.style();
    if style.line_clamp.is_some() || style.text_overflow == TextOverflow::Ellipsis {
        paragraph.ellipsis = shape_extra(paragraph, "…", buffer, fonts);
    }
    if style.hyphens != Hyphens::None && paragraph.text.contains('\u{ad}') {
        paragraph.hyphen = shape_extra(paragraph, "-", buffer, fonts);
        let width = paragraph.hyphen.as_ref().map_or(0.0, |hyphen| hyphen.width);
        for piece in paragraph.pieces.iter_mut().filter(|piece| paragraph.text[piece.text.clone()].ends_with('\u{ad}'))
        {
            if let PieceKind::Cluster(cluster) = &mut piece.kind {
                cluster.hyphen_width = width;
            }
        }
    }
}

/// One character in the block's own font.
pub(super) fn shape_extra(
    paragraph: &mut Paragraph,
    character: &str,
    buffer: &mut Buffer,
    fonts: &mut Fonts,
) -> Option<Piece> {
    // The line feed keeps it from joining the run before.
    paragraph.text.push('\n');
    let start = paragraph.text.len();
    paragraph.text.push_str(character);
    let (font, level) = (fonts.pick(paragraph.spans[0].stack, character), paragraph.spans[0].is_rtl().into());
    let (text, size) = (start..paragraph.text.len(), paragraph.style().font_size);
    let run = Run { text, span: 0, font, size, level, script: Script::Common, upright: false };
    shape(paragraph, &run, buffer, fonts).pop()
}
