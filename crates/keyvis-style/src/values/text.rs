//! Fonts, lines, decorations and generated content.

use keyvis_scene::Rgba;

use super::{DecorationStyle, Length, Name};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum FontFamily {
    Named(Name),
    SansSerif,
    Serif,
    Monospace,
    Cursive,
    Fantasy,
}

/// An OpenType feature or variation axis, with its value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FontSetting {
    pub tag: [u8; 4],
    pub value: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LineHeight {
    Normal,
    /// A multiple of the font size.
    Times(f32),
    Px(f32),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum VerticalAlign {
    Baseline,
    Sub,
    Super,
    TextTop,
    TextBottom,
    Middle,
    Top,
    Bottom,
    /// Upwards; a percentage is of the line height.
    Length(Length),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TabSize {
    Spaces(f32),
    Px(f32),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct DecorationLines {
    pub underline: bool,
    pub overline: bool,
    pub line_through: bool,
}

/// The lines that one element draws along all text inside it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Decoration {
    pub lines: DecorationLines,
    pub style: DecorationStyle,
    pub color: Rgba,
    /// `None` leaves it to the font.
    pub thickness: Option<f32>,
    pub underline_offset: Option<f32>,
    /// Of the element that asked for the lines.
    pub font_size: f32,
}

/// A `list-style-type`.
#[derive(Debug, Clone, PartialEq)]
pub enum ListStyleType {
    None,
    /// A counter style such as `disc` or `decimal`.
    Named(Name),
    Text(Name),
}

/// A part of `content`.
#[derive(Debug, Clone, PartialEq)]
pub enum ContentItem {
    Text(Name),
    Attribute(Name),
    /// With a separator, all the nested counters of the name.
    Counter {
        name: Name,
        separator: Option<Name>,
        style: ListStyleType,
    },
    Quote {
        open: bool,
        shown: bool,
    },
    Image(Name),
}
