//! Where text may wrap.

use icu_segmenter::LineSegmenter;
use icu_segmenter::options::{LineBreakOptions, LineBreakWordOption};
use keyvis_style::{Hyphens, LineBreak, OverflowWrap, TextWrapMode, WhiteSpaceCollapse, WordBreak};

use super::{Paragraph, Piece, PieceKind, Space, Wrap};

/// Sets the `wrap` of each piece.
pub(super) fn mark(paragraph: &mut Paragraph) {
    // Worked out once for each kind of `word-break` that the paragraph has.
    let mut points: [Option<Vec<bool>>; 3] = Default::default();
    let mut previous: Option<Piece> = None;
    for index in 0..paragraph.pieces.len() {
        let piece = paragraph.pieces[index].clone();
        if !piece.is_content() {
            continue;
        }
        let Some(before) = previous.replace(piece.clone()) else { continue };
        // A space decides for itself; otherwise the box around both pieces does.
        let around =
            || paragraph.lineage(before.span).find(|span| paragraph.lineage(piece.span).any(|other| other == *span));
        let deciding =
            if before.space() != Space::No || before.span == piece.span { before.span } else { around().unwrap_or(0) };
        let style = paragraph.spans[deciding].style;
        let (kind, words) = match style.word_break {
            WordBreak::BreakAll => (0, LineBreakWordOption::BreakAll),
            WordBreak::KeepAll => (1, LineBreakWordOption::KeepAll),
            WordBreak::Normal | WordBreak::BreakWord => (2, LineBreakWordOption::Normal),
        };
        let points = points[kind].get_or_insert_with(|| wrap_points(&paragraph.text, words));
        let beside_box = [&before, &piece].iter().any(|piece| piece.cluster().is_none()) && piece.space() == Space::No;
        let after_kept_space =
            before.space() == Space::Kept && style.white_space_collapse == WhiteSpaceCollapse::BreakSpaces;
        let allowed = beside_box || after_kept_space || points[before.text.end..=piece.text.start].contains(&true);
        let unhyphenated = style.hyphens == Hyphens::None && paragraph.text[before.text].ends_with('\u{ad}');
        let wrap = match (style.overflow_wrap, style.word_break) {
            _ if style.text_wrap_mode == TextWrapMode::NoWrap => Wrap::Never,
            _ if (allowed && !unhyphenated) || style.line_break == LineBreak::Anywhere => Wrap::Freely,
            (OverflowWrap::Anywhere, _) | (_, WordBreak::BreakWord) => Wrap::Anywhere,
            (OverflowWrap::BreakWord, _) => Wrap::InEmergency,
            (OverflowWrap::Normal, _) => Wrap::Never,
        };
        // The boxes that open here move to the next line too.
        let opening = paragraph.pieces[..index]
            .iter()
            .rev()
            .take_while(|piece| !piece.is_content() && piece.kind != PieceKind::Close);
        let first = opening
            .take_while(|piece| piece.kind != PieceKind::Break)
            .enumerate()
            .filter(|(_, piece)| piece.kind == PieceKind::Open)
            .last();
        let first = first.map_or(index, |(distance, _)| index - distance - 1);
        paragraph.pieces[first].wrap = wrap;
    }
}

/// For each byte offset, whether a line may start there.
fn wrap_points(text: &str, words: LineBreakWordOption) -> Vec<bool> {
    let mut points = vec![false; text.len() + 1];
    if !text.is_ascii() || words == LineBreakWordOption::BreakAll {
        let mut options = LineBreakOptions::default();
        options.word_option = Some(words);
        LineSegmenter::new_lstm(options).segment_str(text).for_each(|offset| points[offset] = true);
    }
    let bytes = text.as_bytes();
    for offset in 1..bytes.len() {
        let (before, after) = (bytes[offset - 1], bytes[offset]);
        if matches!(before, b' ' | b'\t') || after == b' ' {
            points[offset] = !matches!(after, b' ' | b'\t');
        } else if before.is_ascii() && after.is_ascii() && words != LineBreakWordOption::BreakAll {
            points[offset] = ascii_pair_wraps(offset.checked_sub(2).map_or(b' ', |i| bytes[i]), before, after);
        }
    }
    points
}

/// Browsers wrap ASCII more sparingly than UAX 14 does: not after a slash, for one.
fn ascii_pair_wraps(earlier: u8, before: u8, after: u8) -> bool {
    match (before, after) {
        // A minus sign stays with its number, but a range or a date may wrap.
        (b'-', b'0'..=b'9') => earlier.is_ascii_alphanumeric(),
        (b'-' | b'?', _) => !b"!$),./:;?]}".contains(&after) && (before == b'-' || !b"\"'".contains(&after)),
        (_, b'(' | b'<' | b'[' | b'{') => b"!\"#%&)*+,.:;=>\\]|}~".contains(&before),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<&str> {
        let points = wrap_points(text, LineBreakWordOption::Normal);
        let cuts: Vec<usize> = (0..=text.len()).filter(|&i| i == 0 || i == text.len() || points[i]).collect();
        cuts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
    }

    #[test]
    fn ascii_wraps_after_spaces_and_hyphens_only() {
        assert_eq!(words("well-made and/or -5 9-10"), ["well-", "made ", "and/or ", "-5 ", "9-", "10"]);
    }

    #[test]
    fn japanese_wraps_between_characters_but_not_before_a_stop() {
        assert_eq!(words("朝の市。次"), ["朝", "の", "市。", "次"]);
    }
}
