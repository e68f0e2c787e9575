//! Grid tracks, areas and placement.

use super::{Length, Name};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Breadth {
    Auto,
    MinContent,
    MaxContent,
    Length(Length),
    /// Only as a maximum.
    Fr(f32),
    /// Only as a maximum.
    FitContent(Length),
}

/// Every track is a `minmax()`: `1fr` is `minmax(auto, 1fr)`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TrackSize {
    pub min: Breadth,
    pub max: Breadth,
}

/// `grid-template-columns` or `-rows`. A `repeat()` with a count is already written out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GridTemplate {
    pub entries: Vec<TrackEntry>,
    /// The names before each entry and after the last; of a subgrid, those of each line.
    pub line_names: Vec<Vec<Name>>,
    pub subgrid: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum TrackEntry {
    Single(TrackSize),
    /// `repeat(auto-fill, …)`, or with `fit`, `repeat(auto-fit, …)`.
    AutoRepeat {
        fit: bool,
        tracks: Vec<TrackSize>,
        line_names: Vec<Vec<Name>>,
    },
}

/// `grid-template-areas`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GridAreas {
    pub rows: u16,
    pub columns: u16,
    pub areas: Vec<GridArea>,
}

/// A named area, between lines counted from 1.
#[derive(Debug, Clone, PartialEq)]
pub struct GridArea {
    pub name: Name,
    pub row_start: u16,
    pub row_end: u16,
    pub column_start: u16,
    pub column_end: u16,
}

#[derive(Debug, Clone, PartialEq)]
pub enum GridLine {
    Auto,
    Line(i16),
    Span(u16),
    /// The nth line of this name; with 0, an area or the first line of the name.
    NamedLine(Name, i16),
    NamedSpan(Name, u16),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct GridAutoFlow {
    pub column: bool,
    pub dense: bool,
}
