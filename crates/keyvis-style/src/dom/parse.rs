//! Runs html5ever under the limits, and notes where each element was written.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;

use html5ever::buffer_queue::BufferQueue;
use html5ever::tokenizer::{TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts};
use html5ever::tree_builder::{QuirksMode, Tracer, TreeBuilder, create_element};
use html5ever::{Attribute, QualName, TokenizerResult, local_name, ns};
use keyvis_scene::{Diagnostic, Diagnostics, Span};
use markup5ever_rcdom::{Handle, NodeData, RcDom};

use super::arrival::{Cursor, check_size, find_page};
use super::{Content, Document, DomId, Element};
use crate::limits::{MAX_ATTRIBUTES, MAX_ELEMENTS, MAX_HTML_DEPTH, exceeded, nested_too_deep, too_many_elements};

impl Document {
    /// Reads a page, a fragment, or a chat reply that holds one.
    pub fn parse(html: &str, diagnostics: &mut Diagnostics) -> Result<Self, Diagnostic> {
        check_size(html.len())?;
        let text = html.trim_start_matches('\u{feff}');
        let parts = find_page(text);
        if text[parts.html.clone()].trim().is_empty() {
            let hint = "write some HTML, such as <h1>Hello</h1>";
            return Err(Diagnostic::error("empty_input", "the page is empty", hint));
        }
        let builder = TreeBuilder::new(RcDom::default(), Default::default());
        let recorder = Recorder::read(builder, TokenizerOpts::default(), text, parts.html)?;
        diagnostics.extend(recorder.cut_off.take());
        let mut document =
            Self { nodes: Vec::new(), quirks: recorder.builder.sink.quirks_mode.get() == QuirksMode::Quirks };
        document.copy_children(&recorder.builder.sink.document, None, &recorder.places.borrow());
        let mut cursor = Cursor::new(text);
        for css in parts.css {
            let style =
                Element { tag: "style".into(), css_span: Some(cursor.span_at(css.start)), ..Element::default() };
            let head = document.children(document.root()).first().copied();
            let style = document.add(head, Content::Element(Arc::new(style)));
            document.set_text(style, &text[css]);
        }
        Ok(document)
    }

    /// Reads markup as the contents of `context`. The nodes are nowhere until they are inserted, and have no spans.
    pub fn parse_fragment(&mut self, context: DomId, html: &str) -> Result<Vec<DomId>, Diagnostic> {
        check_size(html.len())?;
        let sink = RcDom::default();
        let name = self.element(context).map_or(QualName::new(None, ns!(html), local_name!("body")), Element::name);
        let context = create_element(&sink, name, Vec::new());
        let builder = TreeBuilder::new_for_fragment(sink, context, None, Default::default());
        let initial_state = Some(builder.tokenizer_state_for_context_elem(true));
        let recorder =
            Recorder::read(builder, TokenizerOpts { initial_state, ..Default::default() }, html, 0..html.len())?;
        let roots = recorder.builder.sink.document.children.borrow();
        Ok(roots.iter().flat_map(|root| self.copy_children(root, None, &[])).collect())
    }

    fn copy_children(&mut self, from: &Handle, parent: Option<DomId>, places: &[Place]) -> Vec<DomId> {
        let mut copies = Vec::new();
        for child in from.children.borrow().iter() {
            let content = match &child.data {
                NodeData::Text { contents } => Content::Text(Arc::from(&**contents.borrow())),
                NodeData::Element { name, attrs, .. } => {
                    Content::Element(Arc::new(element(name, &attrs.borrow(), places)))
                }
                _ => continue,
            };
            let copy = self.add(parent, content);
            self.copy_children(child, Some(copy), places);
            copies.push(copy);
        }
        copies
    }
}

impl Element {
    pub(super) fn name(&self) -> QualName {
        QualName::new(None, if self.is_svg { ns!(svg) } else { ns!(html) }, self.tag.as_str().into())
    }
}

fn element(name: &QualName, attributes: &[Attribute], places: &[Place]) -> Element {
    let mut element = Element { tag: name.local.to_string(), is_svg: name.ns == ns!(svg), ..Element::default() };
    for Attribute { name, value } in attributes {
        match &name.prefix {
            _ if name.local.is_empty() => {
                if let Some(place) = value.parse().ok().and_then(|index: usize| places.get(index)) {
                    (element.span, element.css_span) = (Some(place.tag.clone()), place.css.clone());
                }
            }
            Some(prefix) if !prefix.is_empty() => {
                element.attributes.push((format!("{prefix}:{}", name.local), value.into()))
            }
            _ => element.attributes.push((name.local.to_string(), value.into())),
        }
    }
    element
}

struct Place {
    tag: Span,
    css: Option<Span>,
}

/// Stands between the tokenizer and the tree builder, which know nothing of columns. The text is fed from one `<` to
/// the next, so the piece being read tells where a tag is. An attribute without a name carries that into the tree.
struct Recorder<'a> {
    builder: TreeBuilder<Handle, RcDom>,
    text: &'a str,
    cursor: RefCell<Cursor<'a>>,
    piece: Cell<(usize, usize)>,
    /// Where the token that is still being read began.
    unfinished: Cell<Option<usize>>,
    places: RefCell<Vec<Place>>,
    /// The words and quoted values of the tag being read, and the quote that is open.
    attributes: Cell<(usize, Option<u8>)>,
    in_raw_text: Cell<bool>,
    tags: Cell<usize>,
    body_closed: Cell<bool>,
    cut_off: Cell<Option<Diagnostic>>,
}

impl<'a> Recorder<'a> {
    /// The tree is measured this often, since mending bad markup makes elements that have no tags.
    const TAGS_BETWEEN_CHECKS: usize = 1024;

    /// Leaves room for comments, and for each `<` in scripts.
    const MAX_PIECES: usize = 40 * MAX_ELEMENTS;

    fn read(
        builder: TreeBuilder<Handle, RcDom>,
        options: TokenizerOpts,
        text: &'a str,
        range: Range<usize>,
    ) -> Result<Self, Diagnostic> {
        let recorder = Self {
            builder,
            text,
            cursor: RefCell::new(Cursor::new(text)),
            piece: Cell::default(),
            unfinished: Cell::default(),
            places: RefCell::default(),
            attributes: Cell::default(),
            in_raw_text: Cell::default(),
            tags: Cell::default(),
            body_closed: Cell::default(),
            cut_off: Cell::default(),
        };
        let tokenizer = Tokenizer::new(recorder, TokenizerOpts { discard_bom: false, ..options });
        let (recorder, queue) = (&tokenizer.sink, BufferQueue::default());
        let (mut start, mut checked) = (range.start, 0);
        let openings = text[range.clone()].match_indices('<').map(|(at, _)| range.start + at);
        if openings.clone().nth(Self::MAX_PIECES).is_some() {
            return Err(too_many_elements());
        }
        for end in openings.chain([range.end]).filter(|&end| end > range.start) {
            recorder.piece.set((start, end));
            recorder.unfinished.set(recorder.unfinished.get().or(Some(start)));
            recorder.count_attributes()?;
            queue.push_back(text[start..end].into());
            while !matches!(tokenizer.feed(&queue), TokenizerResult::Done) {}
            if recorder.tags.get() >= checked + Self::TAGS_BETWEEN_CHECKS {
                checked = recorder.tags.get();
                recorder.check_limits()?;
            }
            start = end;
        }
        recorder.note_cut_off(range.end);
        tokenizer.end();
        recorder.check_limits()?;
        Ok(tokenizer.sink)
    }

    fn is_inside_tag(&self) -> bool {
        let opening = self.unfinished.get().map(|start| &self.text.as_bytes()[start..]);
        !self.in_raw_text.get()
            && matches!(
                opening,
                Some([b'<', b'a'..=b'z' | b'A'..=b'Z', ..] | [b'<', b'/', b'a'..=b'z' | b'A'..=b'Z', ..])
            )
    }

    /// The tokenizer compares each attribute with all before it, so they are counted before it sees them.
    fn count_attributes(&self) -> Result<(), Diagnostic> {
        let (start, end) = self.piece.get();
        let (mut words, mut quote) =
            if self.unfinished.get() == Some(start) { (0, None) } else { self.attributes.get() };
        let bytes = &self.text.as_bytes()[start..end];

        let is_tag = self.is_inside_tag();
        for pair in bytes.windows(2).take_while(|_| is_tag) {
            match (quote, pair[0], pair[1]) {
                (Some(open), _, byte) => quote = quote.filter(|_| byte != open),
                (None, _, b'>') => break,
                (None, b'=', byte @ (b'"' | b'\'')) => (words, quote) = (words + 1, Some(byte)),
                (None, before, byte) => {
                    words += usize::from(b" \t\n\r/".contains(&before) && !byte.is_ascii_whitespace())
                }
            }
        }
        self.attributes.set((words, quote));
        if words > 2 * MAX_ATTRIBUTES {
            let error =
                exceeded("an element has too many attributes", MAX_ATTRIBUTES, "look for a missing quote or `>`");
            return Err(error.at(self.cursor.borrow_mut().span_at(start)));
        }
        Ok(())
    }

    fn check_limits(&self) -> Result<(), Diagnostic> {
        let mut waiting = vec![(self.builder.sink.document.clone(), 0)];
        let mut elements = 0;
        while let Some((node, depth)) = waiting.pop() {
            if let NodeData::Element { name, attrs, template_contents, .. } = &node.data {
                elements += 1;
                if depth > MAX_HTML_DEPTH {
                    return Err(nested_too_deep().at(element(name, &attrs.borrow(), &self.places.borrow()).span));
                }
                waiting.extend(template_contents.borrow().clone().map(|contents| (contents, depth)));
            }
            waiting.extend(node.children.borrow().iter().map(|child| (child.clone(), depth + 1)));
        }
        if elements.max(self.tags.get() / 3) > MAX_ELEMENTS { Err(too_many_elements()) } else { Ok(()) }
    }

    fn note_cut_off(&self, end: usize) {
        let open = InnermostOpen::default();
        self.builder.trace_handles(&open);
        let inside = match (open.0.into_inner(), self.unfinished.get()) {
            _ if self.body_closed.get() => return,
            (Some(tag), _) => format!("<{tag}>"),
            (None, Some(_)) => "a tag".to_owned(),
            (None, None) => return,
        };
        let message = format!("the page ends inside {inside}, so it seems to be cut off");
        let hint = "what came before is drawn; write the rest and close every tag";
        self.cut_off
            .set(Some(Diagnostic::warning("truncated_input", message, hint).at(self.cursor.borrow_mut().span_at(end))));
    }

    fn record(&self, start: usize, is_style: bool) -> Attribute {
        let source = &self.text[start..self.piece.get().1];
        let css = if is_style { source.find('>').map(|at| at + 1) } else { source.find("style=").map(|at| at + 7) };
        let (mut cursor, mut places) = (self.cursor.borrow_mut(), self.places.borrow_mut());
        let tag = cursor.span_at(start);
        places.push(Place { tag, css: css.map(|at| cursor.span_at(start + at.min(source.len()))) });
        Attribute { name: QualName::new(None, ns!(), local_name!("")), value: (places.len() - 1).to_string().into() }
    }
}

impl TokenSink for Recorder<'_> {
    type Handle = Handle;

    fn process_token(&self, mut token: Token, line: u64) -> TokenSinkResult<Handle> {
        if matches!(token, Token::ParseError(_)) {
            return TokenSinkResult::Continue;
        }
        // A reference such as `&amp` ends only once the next tag has begun.
        if matches!(token, Token::CharacterTokens(_)) && self.is_inside_tag() {
            return self.builder.process_token(token, line);
        }
        let start = self.unfinished.take().unwrap_or(self.piece.get().0);
        match &mut token {
            Token::CommentToken(_) => return TokenSinkResult::Continue,
            Token::TagToken(tag) => {
                self.tags.set(self.tags.get() + 1);
                match (tag.kind, &*tag.name) {
                    (TagKind::StartTag, name) => tag.attrs.push(self.record(start, name == "style")),
                    (TagKind::EndTag, "body" | "html") => self.body_closed.set(true),
                    (TagKind::EndTag, _) => {}
                }
            }
            _ => {}
        }
        let is_tag = matches!(token, Token::TagToken(_));
        let outcome = self.builder.process_token(token, line);
        if is_tag {
            self.in_raw_text.set(matches!(outcome, TokenSinkResult::RawData(_) | TokenSinkResult::Plaintext));
        }
        outcome
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

/// Finds the last open element whose end tag may not be left out.
#[derive(Default)]
struct InnermostOpen(RefCell<Option<String>>);

impl Tracer for InnermostOpen {
    type Handle = Handle;

    fn trace_handle(&self, node: &Handle) {
        if let NodeData::Element { name, .. } = &node.data
            && !matches!(&*name.local, "html" | "head" | "body" | "p")
        {
            self.0.replace(Some(name.local.to_string()));
        }
    }
}
