//! Gathering a paragraph from the tree: white space is collapsed and text transformed on the way.

use std::ops::Range;

use keyvis_style::{ComputedStyle, Direction, NodeId, TextTransform, UnicodeBidi, WhiteSpaceCollapse};

use super::{Paragraph, PieceKind, Span, shape};
use crate::Fonts;
use crate::tree::BoxId;

/// Stands in the text for an atomic box, so that wrapping and direction see it.
const OBJECT: &str = "\u{fffc}";

/// Chromium's size for small capitals that it makes from capitals.
const SMALL_CAPS_SCALE: f32 = 0.7;

/// Text of one node and size, or something between texts.
pub(super) struct Item {
    pub kind: ItemKind,
    pub span: usize,
    pub text: Range<usize>,
}

#[derive(PartialEq)]
pub(super) enum ItemKind {
    Text { node: NodeId, size: f32 },
    Other(PieceKind),
}

pub(crate) struct Collector<'a> {
    text: String,
    items: Vec<Item>,
    spans: Vec<Span<'a>>,
    current: usize,
    /// A collapsible space here would be dropped.
    after_space: bool,
    has_content: bool,
}

impl<'a> Collector<'a> {
    pub fn new(block: &'a ComputedStyle, fonts: &mut Fonts) -> Self {
        let spans = vec![Span::new(None, None, block, &[], fonts)];
        Self { text: String::new(), items: Vec::new(), spans, current: 0, after_space: true, has_content: false }
    }

    /// Whether it would make a line: it holds text, an atomic box or a line break.
    pub fn has_content(&self) -> bool {
        self.has_content
    }

    pub fn has_inline_boxes(&self) -> bool {
        self.spans.iter().any(|span| span.node.is_some())
    }

    /// The floating and positioned boxes gathered so far.
    pub fn loose_boxes(&self) -> impl Iterator<Item = BoxId> {
        self.items.iter().filter_map(|item| match item.kind {
            ItemKind::Other(PieceKind::Float(id) | PieceKind::OutOfFlow(id)) => Some(id),
            _ => None,
        })
    }

    /// The inline elements that are open, innermost first.
    pub fn open_elements(&self) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(self.current), |&span| self.spans[span].parent)
            .filter_map(|span| self.spans[span].node)
    }

    /// `node` is absent for an element that styles its text but has no box.
    pub fn open(&mut self, node: Option<NodeId>, style: &'a ComputedStyle, fonts: &mut Fonts) {
        self.spans.push(Span::new(node, Some(self.current), style, &self.spans, fonts));
        self.current = self.spans.len() - 1;
        self.push(PieceKind::Open, bidi_controls(style).0);
    }

    pub fn close(&mut self) {
        self.push(PieceKind::Close, bidi_controls(self.spans[self.current].style).1);
        self.current = self.spans[self.current].parent.unwrap_or(0);
    }

    pub fn atomic(&mut self, id: BoxId) {
        self.push(PieceKind::Atomic(id), OBJECT);
        (self.after_space, self.has_content) = (false, true);
    }

    pub fn float(&mut self, id: BoxId) {
        self.push(PieceKind::Float(id), "");
    }

    pub fn annotation(&mut self, id: BoxId) {
        self.push(PieceKind::Annotation { id, base: 0.0 }, "");
        self.has_content = true;
    }

    pub fn out_of_flow(&mut self, id: BoxId) {
        self.push(PieceKind::OutOfFlow(id), "");
    }

    pub fn line_break(&mut self) {
        self.push(PieceKind::Break, "\n");
        (self.after_space, self.has_content) = (true, true);
    }

    /// `<wbr>`.
    pub fn wrap_point(&mut self) {
        self.text.push('\u{200b}');
    }

    pub fn text(&mut self, node: NodeId, text: &str) {
        let style = self.spans[self.current].style;
        if style.white_space_collapse == WhiteSpaceCollapse::Collapse {
            return self.text_line(node, text, style);
        }
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.line_break();
            }
            self.text_line(node, line, style);
        }
    }

    fn text_line(&mut self, node: NodeId, text: &str, style: &ComputedStyle) {
        let collapses =
            matches!(style.white_space_collapse, WhiteSpaceCollapse::Collapse | WhiteSpaceCollapse::PreserveBreaks);
        for character in text.chars() {
            let (start, is_space) = (self.text.len(), collapses && character.is_ascii_whitespace());
            match style.text_transform {
                _ if is_space => self.text.extend((!self.after_space).then_some(' ')),
                TextTransform::Uppercase => self.text.extend(character.to_uppercase()),
                TextTransform::Lowercase => self.text.extend(character.to_lowercase()),
                TextTransform::Capitalize if !self.text.ends_with(continues_word) => {
                    self.text.extend(character.to_uppercase())
                }
                TextTransform::Capitalize | TextTransform::None => self.text.push(character),
            }
            self.after_space = is_space;
            self.has_content |= !is_space;
            self.keep_text(node, start);
        }
    }

    /// Adds the text from `start` on to the items, as a small capital where that is how it is drawn.
    fn keep_text(&mut self, node: NodeId, start: usize) {
        let Some(character) = self.text[start..].chars().next() else { return };
        let span = &self.spans[self.current];
        let mut size = span.style.font_size;
        if span.shrinks(character) {
            self.text.replace_range(start.., &self.text[start..].to_uppercase());
            size = (size * SMALL_CAPS_SCALE).round();
        }
        let kind = ItemKind::Text { node, size };
        match self.items.last_mut() {
            Some(last) if last.kind == kind && last.text.end == start => last.text.end = self.text.len(),
            _ => self.items.push(Item { kind, span: self.current, text: start..self.text.len() }),
        }
    }

    fn push(&mut self, kind: PieceKind, stand_in: &str) {
        let start = self.text.len();
        self.text.push_str(stand_in);
        self.items.push(Item { kind: ItemKind::Other(kind), span: self.current, text: start..self.text.len() });
    }

    /// Ends the paragraph at a block. Gives what was gathered, and goes on inside the same inline boxes.
    pub fn interrupt(&mut self, fonts: &mut Fonts) -> Self {
        let mut open = Vec::new();
        while self.current != 0 {
            self.spans[self.current].continues = true;
            open.push((self.spans[self.current].node, self.spans[self.current].style));
            self.close();
        }
        let finished = std::mem::replace(self, Self::new(self.spans[0].style, fonts));
        for (node, style) in open.into_iter().rev() {
            self.open(node, style, fonts);
            self.spans[self.current].continued = true;
        }
        finished
    }

    pub fn finish(self, marker: Option<BoxId>, is_first: bool, quirks: bool, fonts: &mut Fonts) -> Paragraph<'a> {
        let Self { text, items, spans, .. } = self;
        let (pieces, glyphs, hyphen, ellipsis, lines, trimmed) = Default::default();
        let most_lines = spans[0].style.line_clamp;
        let mut paragraph = Paragraph {
            text,
            spans,
            pieces,
            glyphs,
            hyphen,
            ellipsis,
            marker,
            is_first,
            quirks,
            most_lines,
            hides_later_blocks: false,
            lines,
            trimmed,
        };
        shape::make_pieces(&mut paragraph, items, fonts);
        paragraph
    }
}

fn continues_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '\'' | '’' | '_')
}

/// The characters that tell the bidirectional algorithm what `unicode-bidi` means.
fn bidi_controls(style: &ComputedStyle) -> (&'static str, &'static str) {
    let by_direction = |ltr, rtl| if style.direction == Direction::Ltr { ltr } else { rtl };
    match style.unicode_bidi {
        UnicodeBidi::Normal => ("", ""),
        UnicodeBidi::Embed => (by_direction("\u{202a}", "\u{202b}"), "\u{202c}"),
        UnicodeBidi::Isolate => (by_direction("\u{2066}", "\u{2067}"), "\u{2069}"),
        UnicodeBidi::BidiOverride => (by_direction("\u{202d}", "\u{202e}"), "\u{202c}"),
        UnicodeBidi::IsolateOverride => (by_direction("\u{2068}\u{202d}", "\u{2068}\u{202e}"), "\u{202c}\u{2069}"),
        UnicodeBidi::Plaintext => ("\u{2068}", "\u{2069}"),
    }
}
