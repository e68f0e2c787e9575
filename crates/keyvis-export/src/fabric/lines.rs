//! Fabric lays text out again by simple rules. This finds the largest blocks that those rules put where they were.

use keyvis_scene::{ElementIndex, GlyphRun, Paint, Text, TextAlign, TextDirection};

/// How far from its place a word may land, in pixels.
const TOLERANCE: f32 = 1.2;

/// A horizontal run, with its paint.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub run: &'a GlyphRun,
    pub text: &'a Text,
    pub element: Option<ElementIndex>,
}

impl<'a> Span<'a> {
    pub fn all(text: &'a Text, element: Option<ElementIndex>) -> impl Iterator<Item = Self> {
        let runs = text.runs.iter().filter(|run| !run.glyphs.is_empty());
        runs.map(move |run| Self { run, text, element })
    }

    pub fn is_leftwards(&self) -> bool {
        self.run.direction == TextDirection::RightToLeft
    }

    /// How far from the run's origin the glyph for the characters from byte `at` lies.
    pub fn offset_of(&self, at: usize) -> f32 {
        self.run.glyphs.iter().find(|glyph| glyph.cluster as usize >= at).map_or(self.run.advance, |glyph| glyph.x)
    }

    pub fn is_blank(&self) -> bool {
        self.run.text.trim().is_empty()
    }

    /// Only one such paint fits in a text object: those of its characters are plain colours.
    pub fn rich_paint(&self) -> Option<&'a Paint> {
        self.text.fill.as_ref().filter(|paint| !matches!(paint, Paint::Solid(_)))
    }

    /// Whether what Fabric keeps for a whole object suits both.
    fn agrees_with(&self, other: &Self) -> bool {
        let letters = self.run.glyphs.len().min(other.run.glyphs.len()) as f32;
        (&self.text.shadows, &self.text.stroke) == (&other.text.shadows, &other.text.stroke)
            && self.rich_paint().zip(other.rich_paint()).is_none_or(|(a, b)| a == b)
            && (self.run.letter_spacing - other.run.letter_spacing).abs() * letters <= 3.0 * TOLERANCE
    }

    /// Fabric keeps leftward letters joined and in order only where a line has no styles.
    fn looks_like(&self, other: &Self) -> bool {
        (self.run.size, &self.text.fill) == (other.run.size, &other.text.fill)
    }
}

/// Spans that follow each other without a gap, from left to right.
pub struct Line<'a>(pub Vec<Span<'a>>);

impl<'a> Line<'a> {
    pub fn left(&self) -> f32 {
        self.0[0].run.origin.x
    }

    /// Without trailing spaces or letter spacing, as Fabric measures.
    pub fn right(&self) -> f32 {
        let last = self.0.iter().rfind(|span| !span.is_blank()).unwrap_or(&self.0[0]);
        let end = if last.is_leftwards() { last.run.advance } else { last.offset_of(last.run.text.trim_end().len()) };
        last.run.origin.x + end - last.run.letter_spacing
    }

    pub fn edge(&self, align: TextAlign) -> f32 {
        match align {
            TextAlign::Left | TextAlign::Justify => self.left(),
            TextAlign::Center => (self.left() + self.right()) / 2.0,
            TextAlign::Right => self.right(),
        }
    }

    pub fn largest(&self) -> &'a GlyphRun {
        self.0.iter().map(|span| span.run).fold(self.0[0].run, |a, b| if b.size > a.size { b } else { a })
    }

    pub fn has_leftwards(&self) -> bool {
        self.0.iter().any(Span::is_leftwards)
    }

    /// Whether most of it is read from the right.
    pub fn reads_leftwards(&self) -> bool {
        self.0.iter().map(|span| if span.is_leftwards() { span.run.advance } else { -span.run.advance }).sum::<f32>()
            > 0.0
    }

    /// Adds `span` at the right end, if Fabric would put it where it is.
    fn extend(&mut self, span: Span<'a>) -> bool {
        let mixed = self.has_leftwards() || span.is_leftwards();
        if !self.0.iter().all(|other| other.agrees_with(&span) && (!mixed || other.looks_like(&span))) {
            return false;
        }
        let last = self.0[self.0.len() - 1].run;
        let gap = span.run.origin.x - last.origin.x - last.advance;
        // A space can be set larger or smaller, to stand in for padding or a margin.
        let spaced = !mixed && (last.text.ends_with(' ') || span.run.text.starts_with(' '));
        if gap.abs() > TOLERANCE && !(spaced && (-0.15..0.5).contains(&(gap / last.size))) {
            return false;
        }
        self.0.push(span);
        true
    }
}

/// The lines of one text object, from the top.
pub struct Block<'a> {
    pub lines: Vec<Line<'a>>,
    /// The alignments that would put every line in its place, best first.
    aligns: Vec<TextAlign>,
}

impl<'a> Block<'a> {
    fn new(line: Line<'a>) -> Self {
        let aligns = match (line.has_leftwards(), line.reads_leftwards()) {
            // Fabric measures joined letters one by one, so only the edge that it starts from is certain.
            (true, true) => vec![TextAlign::Right],
            (true, false) => vec![TextAlign::Left],
            _ => vec![line.0[0].text.align, TextAlign::Left, TextAlign::Center, TextAlign::Right],
        };
        Self { lines: vec![line], aligns }
    }

    pub fn align(&self) -> TextAlign {
        self.aligns[0]
    }

    pub fn left(&self) -> f32 {
        self.lines.iter().map(Line::left).fold(f32::MAX, f32::min)
    }

    /// That of the widest line.
    pub fn width(&self) -> f32 {
        self.lines.iter().map(|line| line.right() - line.left()).fold(0.0, f32::max)
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span<'a>> {
        self.lines.iter().flat_map(|line| &line.0)
    }

    /// The alignments that would be left with `line` below the last.
    fn aligns_with(&self, line: &Line) -> Vec<TextAlign> {
        let (first, last) = (&self.lines[0], &self.lines[self.lines.len() - 1]);
        let (above, below) = (last.largest(), line.largest());
        let pitch = below.origin.y - above.origin.y;
        let even = match self.lines.get(1).map(Line::largest) {
            Some(second) if [first.largest().size, second.size, above.size] == [below.size; 3] => {
                (pitch - (second.origin.y - first.largest().origin.y)).abs() <= TOLERANCE
            }
            _ => (0.5 * below.size..3.0 * above.size.max(below.size)).contains(&pitch),
        };
        let mixed = first.has_leftwards() || line.has_leftwards();
        let suits =
            |span: &Span| self.spans().all(|other| other.agrees_with(span) && (!mixed || other.looks_like(span)));
        if !even || first.has_leftwards() != line.has_leftwards() || !line.0.iter().all(suits) {
            return Vec::new();
        }
        let lines_up = |align: &TextAlign| (first.edge(*align) - line.edge(*align)).abs() <= TOLERANCE;
        self.aligns.iter().copied().filter(lines_up).collect()
    }
}

pub fn blocks<'a>(spans: impl IntoIterator<Item = Span<'a>>) -> Vec<Block<'a>> {
    /// A line can continue only one of the latest blocks: its own column's.
    const COLUMNS: usize = 8;
    let mut blocks: Vec<Block> = Vec::new();
    for line in lines(spans.into_iter().collect()) {
        let mut open = blocks.iter_mut().rev().take(COLUMNS).map(|block| (block.aligns_with(&line), block));
        match open.find(|(aligns, _)| !aligns.is_empty()) {
            Some((aligns, block)) => {
                block.aligns = aligns;
                block.lines.push(line);
            }
            None => blocks.push(Block::new(line)),
        }
    }
    blocks
}

/// Spans come in paint order, so their places decide the reading order.
fn lines(mut spans: Vec<Span>) -> Vec<Line> {
    spans.sort_by(|a, b| a.run.origin.y.total_cmp(&b.run.origin.y));
    let mut lines: Vec<Line> = Vec::new();
    for row in spans.chunk_by_mut(|a, b| b.run.origin.y - a.run.origin.y < 0.5 * a.run.size.max(b.run.size)) {
        row.sort_by(|a, b| a.run.origin.x.total_cmp(&b.run.origin.x));
        let start = lines.len();
        for span in row {
            if !lines[start..].last_mut().is_some_and(|line| line.extend(*span)) {
                lines.push(Line(vec![*span]));
            }
        }
    }
    lines.retain(|line| !line.0.iter().all(Span::is_blank));
    lines
}
