//! The result of the cascade.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use keyvis_scene::{Easing, GlyphRun, Property, Span, Timing};

use crate::dom::{DomId, Element};
use crate::{ComputedStyle, FontStyle, Name};

/// A place in [`StyledTree::nodes`].
pub type NodeId = usize;

/// All that may be drawn, in document order, from `<html>` at 0.
///
/// What has `display: none` is left out, except inside an `<svg>`. An `<svg>` with `display: none` stays too, since
/// other drawings may refer into it, so layout must skip that value. The `<use>` of an SVG has a styled copy of its
/// target as its child.
#[derive(Debug, Clone, Default)]
pub struct StyledTree {
    pub nodes: Vec<StyledNode>,
    /// Container units or queries were met: lay out, and style again with the sizes of the containers.
    pub depends_on_containers: bool,
    /// Each block with a `::first-line`, and the text nodes that have its style.
    pub(crate) first_lines: Vec<(DomId, Vec<NodeId>)>,
    /// The page has no modern doctype.
    pub quirks: bool,
}

#[derive(Debug, Clone)]
pub struct StyledNode {
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    /// Text shares its parent's.
    pub style: Arc<ComputedStyle>,
    pub kind: StyledKind,
    /// Absent for what CSS or a form control generated.
    pub dom: Option<DomId>,
    /// One for each property of each CSS animation. A later one wins.
    pub animations: Vec<Animation>,
}

#[derive(Debug, Clone)]
pub enum StyledKind {
    /// With no [`StyledNode::dom`]: the `<img>` of `content` or `list-style-image`, or a box that the browser adds.
    Element(Arc<Element>),
    /// Its content is its children.
    Pseudo(Pseudo),
    /// As written: white space is not collapsed, nor `text-transform` applied.
    Text(Arc<str>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pseudo {
    Before,
    After,
    /// The first child of a list item. Its text ends in a space; `list_style_position` says where it goes.
    Marker,
    /// Holds the letter, which is taken out of the text that follows.
    FirstLetter,
    /// Holds one piece of the text on a block's first line. See [`StyledTree::measure_first_lines`].
    FirstLine,
    Placeholder,
    SliderTrack,
    /// Inside the track.
    SliderThumb,
    ProgressBar,
    /// Inside the bar.
    ProgressValue,
    FileButton,
}

impl Pseudo {
    pub fn name(self) -> &'static str {
        match self {
            Self::Before => "::before",
            Self::After => "::after",
            Self::Marker => "::marker",
            Self::FirstLetter => "::first-letter",
            Self::FirstLine => "::first-line",
            Self::Placeholder => "::placeholder",
            Self::SliderTrack => "::-webkit-slider-runnable-track",
            Self::SliderThumb => "::-webkit-slider-thumb",
            Self::ProgressBar => "::-webkit-progress-bar",
            Self::ProgressValue => "::-webkit-progress-value",
            Self::FileButton => "::file-selector-button",
        }
    }
}

impl std::ops::Index<NodeId> for StyledTree {
    type Output = StyledNode;

    fn index(&self, id: NodeId) -> &StyledNode {
        &self.nodes[id]
    }
}

impl StyledTree {
    /// The node itself, then its parent, and so on.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// The value for [`crate::Conditions::first_lines`], given the runs that layout made of each text node.
    pub fn measure_first_lines<'a, Runs>(&self, runs: impl Fn(NodeId) -> Runs) -> HashMap<DomId, usize>
    where
        Runs: Iterator<Item = &'a GlyphRun>,
    {
        let measure = |texts: &[NodeId]| {
            let mut runs = texts.iter().flat_map(|&text| runs(text)).peekable();
            let next_line = runs.peek().map_or(0.0, |first| first.origin.y + first.size / 2.0);
            runs.take_while(|run| run.origin.y < next_line)
                .map(|run| run.text.split_whitespace().flat_map(str::chars).count())
                .sum()
        };
        self.first_lines.iter().map(|(block, texts)| (*block, measure(texts))).collect()
    }

    /// Where the nearest element at or above the node was written.
    pub fn span(&self, id: NodeId) -> Option<Span> {
        self.ancestors(id).find_map(|id| self[id].element()?.span.clone())
    }
}

impl StyledNode {
    pub fn element(&self) -> Option<&Element> {
        if let StyledKind::Element(element) = &self.kind { Some(element) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let StyledKind::Text(text) = &self.kind { Some(text) } else { None }
    }

    pub fn pseudo(&self) -> Option<Pseudo> {
        if let StyledKind::Pseudo(pseudo) = self.kind { Some(pseudo) } else { None }
    }

    /// Empty unless it is an element.
    pub fn tag(&self) -> &str {
        self.element().map_or("", |element| &element.tag)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.element()?.attribute(name)
    }
}

/// What one CSS animation does to one property.
#[derive(Debug, Clone)]
pub struct Animation {
    /// Of the `@keyframes` rule.
    pub name: Name,
    /// One that composites is left out of the node's style. A [`Property::Style`] is already applied to it.
    pub property: Property,
    pub timing: Timing,
    /// By rising offset, from 0 to 1.
    pub keyframes: Vec<StyleKeyframe>,
}

#[derive(Debug, Clone)]
pub struct StyleKeyframe {
    pub offset: f32,
    /// On the way to the next keyframe.
    pub easing: Easing,
    /// The node's style with this keyframe applied, and the property's value as CSS.
    /// Absent where the rule leaves an end to the value that the node has anyway.
    pub value: Option<(Arc<ComputedStyle>, String)>,
}

/// An `@font-face` rule.
#[derive(Debug, Clone, PartialEq)]
pub struct FontFace {
    pub family: String,
    /// In order of preference.
    pub sources: Vec<FontSource>,
    /// `None` leaves it to the file.
    pub weight: Option<RangeInclusive<f32>>,
    pub style: FontStyle,
    /// Empty for all characters.
    pub unicode_range: Vec<RangeInclusive<u32>>,
    pub span: Option<Span>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum FontSource {
    /// Ready for [`crate::Resources::load`].
    Url(String),
    Local(String),
}

/// The measures of a style's first available font, as multiples of the font size.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FontUnits {
    /// The advance of `0`.
    pub ch: f32,
    pub ex: f32,
    pub cap: f32,
    /// The height of `line-height: normal`.
    pub line: f32,
}

impl Default for FontUnits {
    /// What CSS assumes of a font that cannot be measured.
    fn default() -> Self {
        Self { ch: 0.5, ex: 0.5, cap: 0.7, line: 1.2 }
    }
}
