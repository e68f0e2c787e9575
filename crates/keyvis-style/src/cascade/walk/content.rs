//! Text, and what CSS adds to it: markers, `::before` and `::after`, first letters and first lines.

use std::sync::{Arc, LazyLock};

use keyvis_scene::Diagnostic;
use unicode_segmentation::UnicodeSegmentation;

use super::{Walk, block};
use crate::cascade::compute::Matched;
use crate::cascade::styler::Matches;
use crate::css::declaration::Block;
use crate::css::rules::Origin;
use crate::dom::{DomId, Element};
use crate::limits::{MAX_INPUT_BYTES, exceeded, mebibytes};
use crate::values::*;
use crate::{NodeId, Pseudo, StyledKind, StyledNode};

impl Walk<'_> {
    pub(super) fn generate(
        &mut self,
        pseudo: Pseudo,
        parent: NodeId,
        element: &Element,
        matches: &Matches,
    ) -> Result<(), Diagnostic> {
        if pseudo != Pseudo::Marker && !matches.declare(pseudo, |declaration| &*declaration.name == "content") {
            return Ok(());
        }
        static HANGING: LazyLock<Block> = LazyLock::new(|| block(&[("white-space", "pre")]));
        let hangs =
            pseudo == Pseudo::Marker && self.nodes[parent].style.list_style_position == ListStylePosition::Outside;
        let default = hangs.then(|| Matched::whole(Origin::Browser, &HANGING));
        let matched: Vec<_> = default.into_iter().chain(matches.of(Some(pseudo))).collect();
        let styled = self.styler.style(&matched, &self.nodes[parent].style)?;
        let list = &self.nodes[parent].style;
        let items = match (&styled.style.content, &list.list_style_image) {
            (Some(items), _) => items.clone(),
            (None, _) if pseudo != Pseudo::Marker => List::default(),
            (None, Some(image)) => [ContentItem::Image(image.clone()), ContentItem::Text(" ".into())].into(),
            (None, None) if list.list_style_type == ListStyleType::None => List::default(),
            (None, None) => [ContentItem::Text(self.counters.marker(&list.list_style_type).into())].into(),
        };
        if items.is_empty() || styled.is_hidden {
            return Ok(());
        }
        let node = self.push(Some(parent), StyledKind::Pseudo(pseudo), &styled, None)?;
        self.styler.spend(self.counters.cost(&styled.style))?;
        self.counters.enter(&styled.style, self.depth + 1, 1);
        let is_apart = styled.style.position.is_out_of_flow() || styled.style.float != Float::None;
        let waiting = self.first_letter.take_if(|_| is_apart);
        self.generated_content(&items, node, element)?;
        self.first_letter = self.first_letter.take().or(waiting);
        self.counters.leave(self.depth + 1);
        Ok(())
    }

    fn generated_content(&mut self, items: &[ContentItem], node: NodeId, element: &Element) -> Result<(), Diagnostic> {
        let style = self.nodes[node].style.clone();
        let mut text = String::new();
        for item in items {
            match item {
                ContentItem::Text(part) => text += part,
                ContentItem::Attribute(name) => text += element.attribute(name).unwrap_or_default(),
                ContentItem::Counter { name, separator, style } => {
                    text += &self.counters.text(name, separator.as_deref(), style)
                }
                ContentItem::Quote { open, shown } => {
                    text += self.counters.quote(*open, &style).filter(|_| *shown).as_deref().unwrap_or_default()
                }
                ContentItem::Image(url) => {
                    self.text(std::mem::take(&mut text).into(), node, None)?;
                    let image = Element {
                        tag: "img".into(),
                        attributes: vec![("src".into(), url.to_string())],
                        ..Element::default()
                    };
                    let styled = self.styler.style(&[], &style)?;
                    self.push(Some(node), StyledKind::Element(Arc::new(image)), &styled, None)?;
                }
            }
            self.check_text(text.len())?;
        }
        self.text(text.into(), node, None)
    }

    /// What an image shows in place of its picture: an empty image for the icon, and its description.
    pub(super) fn alt_text(&mut self, element: &Element, node: NodeId) -> Result<(), Diagnostic> {
        static ICON: LazyLock<Block> =
            LazyLock::new(|| block(&[("float", "left"), ("width", "16px"), ("height", "16px")]));
        self.inner_box(node, "img", &ICON)?;
        let styled = self.styler.style(&[], &self.nodes[node].style)?;
        let words = self.push(Some(node), StyledKind::Pseudo(Pseudo::Before), &styled, None)?;
        self.text(element.attribute("alt").unwrap_or_default().into(), words, None)
    }

    fn check_text(&self, more: usize) -> Result<(), Diagnostic> {
        if self.text_bytes + more > MAX_INPUT_BYTES {
            return Err(exceeded(
                "the page generates too much text",
                mebibytes(MAX_INPUT_BYTES as u64),
                "repeat less in `content` and <use>",
            ));
        }
        Ok(())
    }

    pub(super) fn text(&mut self, mut text: Arc<str>, parent: NodeId, dom: Option<DomId>) -> Result<(), Diagnostic> {
        self.check_text(text.len())?;
        self.text_bytes += text.len();
        if let Some(rules) = self.first_letter.take_if(|_| !text.trim().is_empty()) {
            let (letter, rest) = split_first_letter(text.trim_start());
            let styled = self.styler.style(&rules, &self.nodes[parent].style)?;
            let pseudo = self.push(Some(parent), StyledKind::Pseudo(Pseudo::FirstLetter), &styled, None)?;
            self.plain_text(letter.into(), pseudo, dom);
            text = rest.into();
        }
        let is_page_text = dom.is_some() && !text.trim().is_empty();
        if let Some((rules, room)) = self.first_line.take_if(|_| is_page_text) {
            let letters = || text.char_indices().filter(|(_, c)| !c.is_whitespace());
            let (line, rest) = text.split_at(letters().nth(room).map_or(text.len(), |(at, _)| at));
            let styled = self.styler.style(&rules, &self.nodes[parent].style)?;
            let pseudo = self.push(Some(parent), StyledKind::Pseudo(Pseudo::FirstLine), &styled, None)?;
            self.plain_text(line.into(), pseudo, dom);
            if let Some((_, texts)) = self.first_lines.last_mut() {
                texts.extend(&self.nodes[pseudo].children);
            }
            self.first_line = Some((rules, room.saturating_sub(letters().count()))).filter(|(_, room)| *room > 0);
            text = rest.into();
        }
        self.plain_text(text, parent, dom);
        Ok(())
    }

    fn plain_text(&mut self, text: Arc<str>, parent: NodeId, dom: Option<DomId>) {
        if !text.is_empty() {
            let (style, kind) = (self.nodes[parent].style.clone(), StyledKind::Text(text));
            self.attach(StyledNode {
                parent: Some(parent),
                children: Vec::new(),
                style,
                kind,
                dom,
                animations: Vec::new(),
            });
        }
    }
}

/// The first letter takes the punctuation on both sides of it.
fn split_first_letter(text: &str) -> (&str, &str) {
    let is_punctuation = |c: char| "!\"#%&'()*,./:;?@[\\]{}¡¿«»‹›‘’‚“”„…「」『』（）、。".contains(c);
    let from_letter = text.trim_start_matches(is_punctuation);
    let letter = from_letter.graphemes(true).next().map_or(0, str::len);
    text.split_at(text.len() - from_letter[letter..].trim_start_matches(is_punctuation).len())
}
