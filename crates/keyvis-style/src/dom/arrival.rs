//! Finds the page in what a model or an editor saved.

use std::ops::Range;

use keyvis_scene::{Diagnostic, Span};

use crate::limits::{MAX_INPUT_BYTES, exceeded, mebibytes};

/// Reads UTF-8, or whichever Unicode encoding a byte order mark names.
pub fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    check_size(bytes.len())?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        let hint = "give an HTML page saved as UTF-8, or as UTF-16 with a byte order mark";
        return Err(Diagnostic::error("binary_input", "the file holds binary data, not text", hint));
    }
    // Output that was cut off may end in half a character.
    let whole = if malformed { text.strip_suffix(char::REPLACEMENT_CHARACTER).unwrap_or(&text) } else { &text };
    match whole.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed) {
        Some(offset) => Err(Diagnostic::error("bad_encoding", "the text is not valid UTF-8", "save the file as UTF-8")
            .at(Cursor::new(whole).span_at(offset))),
        None => Ok(whole.to_owned()),
    }
}

pub(super) fn check_size(bytes: usize) -> Result<(), Diagnostic> {
    if bytes > MAX_INPUT_BYTES {
        let hint = "link large images as files instead of embedding them";
        return Err(exceeded("the file is too large", mebibytes(MAX_INPUT_BYTES as u64), hint));
    }
    Ok(())
}

/// Turns byte offsets into lines and columns, in linear time when they are asked for in rising order.
pub(super) struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
    column: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, column: 1 }
    }

    pub fn span_at(&mut self, offset: usize) -> Span {
        let bytes = self.text.as_bytes();
        for at in self.offset..offset {
            match bytes[at] {
                b'\r' if bytes.get(at + 1) == Some(&b'\n') => {}
                b'\n' | b'\r' => (self.line, self.column) = (self.line + 1, 1),
                _ => self.column += u32::from(self.text.is_char_boundary(at)),
            }
        }
        self.offset = self.offset.max(offset);
        Span { file: None, line: self.line, column: self.column }
    }
}

/// The parts of a reply that make the page.
pub(super) struct Parts {
    pub html: Range<usize>,
    /// Code blocks of CSS that came beside it.
    pub css: Vec<Range<usize>>,
}

/// Leaves out the chat and the Markdown code fences around a page.
pub(super) fn find_page(text: &str) -> Parts {
    let start = text.find("</think>").filter(|_| text.trim_start().starts_with("<think>")).map_or(0, |at| at + 8);
    let is_chat = !text[start..].trim_start().starts_with('<');
    let blocks = if is_chat { code_blocks(text, start) } else { Vec::new() };
    let markup = blocks.iter().map(|(_, code)| code).filter(|&code| text[code.clone()].trim_start().starts_with('<'));
    if let Some(html) = markup.max_by_key(|code| code.len()) {
        let css = blocks.iter().filter(|(language, _)| language.eq_ignore_ascii_case("css"));
        return Parts { html: html.clone(), css: css.map(|(_, code)| code.clone()).collect() };
    }
    let lower = text.to_ascii_lowercase();
    let first_tag = lower[start..].find('<').map_or(start, |at| start + at);
    let is_whole = ["<!doctype", "<html"].iter().any(|opening| lower[first_tag..].starts_with(opening));
    let end = lower.rfind("</html>").map(|at| at + "</html>".len()).filter(|&end| end > first_tag);
    let end = end.filter(|&end| (is_chat && is_whole) || text[end..].trim_start().starts_with("```"));
    Parts { html: if is_whole { first_tag } else { start }..end.unwrap_or(text.len()), css: Vec::new() }
}

/// The language and contents of each fenced block. The last may lack its closing fence.
fn code_blocks(text: &str, start: usize) -> Vec<(&str, Range<usize>)> {
    let mut blocks: Vec<(&str, Range<usize>)> = Vec::new();
    let mut open_fence = None;
    let mut offset = start;
    for line in text[start..].split_inclusive('\n') {
        let trimmed = line.trim();
        let (fence, rest) = trimmed.split_at(trimmed.len() - trimmed.trim_start_matches(['`', '~']).len());
        match (open_fence, blocks.last_mut()) {
            (Some(open), Some((_, code))) if rest.is_empty() && fence.starts_with(open) => {
                code.end = offset;
                open_fence = None;
            }
            (None, _) if fence.len() >= 3 => {
                blocks.push((rest.trim(), offset + line.len()..text.len()));
                open_fence = Some(fence);
            }
            _ => {}
        }
        offset += line.len();
    }
    blocks
}
