//! One block of lines as a Fabric text object.

use keyvis_render::{GlyphArt, glyph_art};
use keyvis_scene::{GlyphRun, Paint, Point, Rect, Rgba, Scene, TextAlign};
use serde_json::{Map, Value, json};
use unicode_segmentation::UnicodeSegmentation;

use super::lines::{Block, Line, Span};
use super::object::Object;
use crate::vector::fonts::{quoted, requested_style};
use crate::vector::shaping::Shaper;
use crate::vector::words::{broke_at_space, shown};
use crate::vector::{Place, keyword, rounded, tone_of, union};

/// Fabric ignores a font's metrics: a line is this many times as high as its largest size,
const LINE_BOX: f32 = 1.13;
/// and its baseline lies this share of that height from its top.
const BASELINE: f32 = 1.0 - 0.222;

/// The least shift, in pixels, that is worth a style to correct.
const VISIBLE: f32 = 0.6;

/// One grapheme, which is what Fabric's style ranges count.
struct Letter<'a> {
    text: String,
    span: Span<'a>,
    size: f32,
    /// Where it starts, if it is read from the left.
    x: f32,
}

/// The object without its paint, and the fill that it should get.
pub fn typeset<'a>(scene: &Scene, shaper: &mut Shaper, block: &Block<'a>, place: Place) -> (Object, Option<&'a Paint>) {
    // The object's own style is the element's, so that retyped text takes that.
    let rank = |span: &Span| (span.element == place.element && !span.is_blank(), span.run.advance);
    let main = block.spans().fold(block.lines[0].0[0], |a, b| if rank(b) > rank(&a) { *b } else { a });
    let fill = block.spans().find_map(Span::rich_paint).or(main.text.fill.as_ref());
    let mut letters = Vec::from_iter(block.lines.iter().map(letters));
    let words = Vec::from_iter(letters.iter().map(|line| line.iter().map(|it| it.text.as_str()).collect::<String>()));
    if !block.lines[0].has_leftwards() && block.align() != TextAlign::Justify {
        letters.iter_mut().for_each(|line| _ = fit_spaces(scene, shaper, line, main.run.letter_spacing));
    }
    let grid = Grid::new(block, &letters);
    let wrap = wrap_width(scene, block, &words);

    let object = placed(scene, block, &grid, wrap, main.text.stroke.as_ref().map_or(0.0, |stroke| stroke.width));

    let mut base = font_style(scene, main.run, main.run.size);
    let styles = if block.lines[0].has_leftwards() {
        base.insert("fontFamily".into(), family_list(scene, block).into());
        Vec::new()
    } else {
        if wrap.is_some() {
            let last = letters.len() - 1;
            for line in &mut letters[..last] {
                line.extend(line.last().map(|end| Letter { text: " ".into(), ..*end }));
            }
        }
        ranges(&letters, |line, letter| style(scene, letter, grid.baselines[line], &base, fill, place))
    };
    let spacing = if block.lines[0].has_leftwards() { 0.0 } else { main.run.letter_spacing / main.run.size * 1000.0 };
    let object = base.into_iter().fold(object, |object, (name, value)| object.set(&name, value));
    let object = object
        .set("text", words.join(if wrap.is_some() { " " } else { "\n" }))
        .set("originX", origin(block.align()).0)
        .set("originY", "top")
        .set("textAlign", text_align(block, wrap.is_some()))
        .set("direction", if block.lines[0].reads_leftwards() { "rtl" } else { "ltr" })
        .set("lineHeight", rounded(grid.line_height, 5))
        .number("charSpacing", spacing)
        .set("styles", styles);
    (object, fill)
}

/// A text object that lies where `block` does. With `wrap` it is a box of that width. Fabric counts the width of the
/// `stroke` as part of an object.
fn placed(scene: &Scene, block: &Block, grid: &Grid, wrap: Option<f32>, stroke: f32) -> Object {
    let width = wrap.unwrap_or(block.width());
    let (_, share) = origin(block.align());
    let frame = Rect::new(block.left() - (width - block.width()) * share, grid.top, width, grid.height);
    let mut object = Object::new(if wrap.is_some() { "Textbox" } else { "IText" }, frame);
    object.anchor = Point::new(frame.x + width * share + stroke * (share - 0.5), frame.y - stroke / 2.0);
    object.ink = ink(scene, block.spans().map(|span| span.run)).inflate(stroke);
    object
}

/// Fabric's name for the edge that a text is placed by, and how far across the text that edge lies.
fn origin(align: TextAlign) -> (&'static str, f32) {
    match align {
        TextAlign::Left | TextAlign::Justify => ("left", 0.0),
        TextAlign::Center => ("center", 0.5),
        TextAlign::Right => ("right", 1.0),
    }
}

fn text_align(block: &Block, wraps: bool) -> String {
    let is_short = |line: &Line| line.right() < block.left() + block.width() - 1.0;
    match block.align() {
        TextAlign::Justify if !wraps => "left".to_owned(),
        TextAlign::Justify if block.lines.last().is_some_and(is_short) => "justify-left".to_owned(),
        align => keyword(align),
    }
}

/// The box around the glyphs' outlines.
pub fn ink<'a>(scene: &Scene, runs: impl IntoIterator<Item = &'a GlyphRun>) -> Rect {
    let boxes = runs.into_iter().flat_map(|run| {
        run.glyphs.iter().map(move |glyph| {
            let own = match glyph_art(&scene.fonts[run.font], glyph.id, run.size, Rgba::BLACK) {
                Some(GlyphArt::Outline(path)) => path.bounds(),
                _ => Rect::new(0.0, -run.size, 1.3 * run.size, 1.3 * run.size),
            };
            run.place(glyph).apply_rect(&own)
        })
    });
    union(boxes)
}

/// In reading order, without trailing spaces.
fn letters<'a>(line: &Line<'a>) -> Vec<Letter<'a>> {
    let mut spans = line.0.clone();
    let leftwards = line.reads_leftwards();
    if leftwards {
        spans.reverse();
    }
    let against = |span: &Span| span.is_leftwards() != leftwards;
    spans.chunk_by_mut(|a, b| against(a) && against(b)).for_each(<[Span]>::reverse);
    let mut letters = Vec::new();
    for span in spans {
        letters.extend(span.run.text.grapheme_indices(true).filter_map(|(at, grapheme)| {
            let x = span.run.origin.x + span.offset_of(at);
            Some(Letter { text: shown(grapheme), span, size: span.run.size, x }).filter(|it| !it.text.is_empty())
        }));
    }
    letters.truncate(letters.iter().rposition(|letter| letter.text != " ").map_or(0, |last| last + 1));
    letters
}

/// Fabric has no word spacing or padding, and does not kern a space. Where that would visibly move a word, the space
/// before it gets the size that puts it back.
fn fit_spaces(scene: &Scene, shaper: &mut Shaper, line: &mut [Letter], letter_spacing: f32) -> Option<()> {
    let is_space = |letter: &Letter| letter.text == " ";
    let same_font = |a: &Letter, b: &Letter| (a.span.run.font, a.size) == (b.span.run.font, b.size);
    let mut pen = line.first()?.x;
    let mut pieces = line.chunk_by_mut(|a, b| !is_space(a) && !is_space(b) && same_font(a, b)).peekable();
    while let Some(piece) = pieces.next() {
        let text = String::from_iter(piece.iter().map(|letter| letter.text.as_str()));
        let (_, width) = shaper.alone(scene, piece[0].span.run, &text)?;
        pen += width + letter_spacing * piece.len() as f32;
        let short = pieces.peek()?[0].x - pen;
        if is_space(&piece[0]) && short.abs() > VISIBLE && width > 0.0 {
            let factor = (1.0 + short / width).clamp(0.1, 4.0);
            piece[0].size *= factor;
            pen += width * (factor - 1.0);
        }
    }
    Some(())
}

/// Where Fabric will put the lines, given the `lineHeight` that lands the first and the last.
struct Grid {
    top: f32,
    height: f32,
    line_height: f32,
    baselines: Vec<f32>,
}

impl Grid {
    fn new(block: &Block, letters: &[Vec<Letter>]) -> Self {
        let heights =
            Vec::from_iter(letters.iter().map(|line| line.iter().map(|it| it.size).fold(0.0, f32::max) * LINE_BOX));
        let last = heights.len() - 1;
        let top = block.lines[0].largest().origin.y - heights[0] * BASELINE;
        let last_top = block.lines[last].largest().origin.y - heights[last] * BASELINE;
        let line_height = if last == 0 { 1.0 } else { (last_top - top) / heights[..last].iter().sum::<f32>() };
        let baselines = heights
            .iter()
            .scan(top, |next, height| Some(std::mem::replace(next, *next + height * line_height) + height * BASELINE));
        Self { top, height: last_top + heights[last] - top, line_height, baselines: baselines.collect() }
    }
}

/// A width at which Fabric is sure to wrap the words into these very lines, if there is one.
fn wrap_width(scene: &Scene, block: &Block, words: &[String]) -> Option<f32> {
    let element = block.lines[0].0[0].element.map(|index| &scene.elements[index]);
    let wraps = |pair: &[String]| broke_at_space(element, &pair[0], &pair[1]) && !pair[1].starts_with(' ');
    if words.len() < 2 || block.lines[0].has_leftwards() || !words.windows(2).all(wraps) {
        return None;
    }
    let widest = block.width();
    let size = block.lines[0].largest().size;
    if block.align() == TextAlign::Justify {
        return Some(widest + 0.5);
    }
    // The narrowest of all spaces is about a fifth of the size.
    let with_next_word = |pair: &[Line]| pair[0].right() - pair[0].left() + size / 5.0 + first_word_width(&pair[1]);
    let slack = (block.lines.windows(2).map(with_next_word).fold(f32::MAX, f32::min) - widest) / 2.0;
    (slack >= 2.0 + widest / 200.0).then(|| widest + slack.min(size))
}

fn first_word_width(line: &Line) -> f32 {
    let space = line.0.iter().find_map(|span| Some(span.run.origin.x + span.offset_of(span.run.text.find(' ')?)));
    space.unwrap_or(line.right()) - line.left()
}

fn font_style(scene: &Scene, run: &GlyphRun, size: f32) -> Map<String, Value> {
    let font = &scene.fonts[run.font];
    let (weight, slant) = requested_style(font);
    // Fabric quotes a name itself, unless it looks like a list.
    let family = if font.family.contains([',', '\'', '"', '\\']) { quoted(&font.family) } else { font.family.clone() };
    let values = [family.into(), rounded(size, 3).into(), weight.into(), slant.into()];
    ["fontFamily", "fontSize", "fontWeight", "fontStyle"].map(String::from).into_iter().zip(values).collect()
}

/// For lines that can have no styles: the browser falls from one family to the next, as layout did.
fn family_list(scene: &Scene, block: &Block) -> String {
    let mut fonts = Vec::from_iter(block.spans().map(|span| &scene.fonts[span.run.font]));
    fonts.sort_by_key(|font| (!font.file.is_builtin(), &font.family));
    fonts.dedup_by_key(|font| &font.family);
    Vec::from_iter(fonts.iter().map(|font| quoted(&font.family))).join(", ")
}

/// How `letter` differs from its object.
fn style(
    scene: &Scene,
    letter: &Letter,
    baseline: f32,
    base: &Map<String, Value>,
    fill: Option<&Paint>,
    place: Place,
) -> Map<String, Value> {
    let span = letter.span;
    let mut style = font_style(scene, span.run, letter.size);
    style.retain(|name, value| base.get(name) != Some(value));
    if span.text.fill.as_ref() != fill {
        let color = if let Some(Paint::Solid(color)) = span.text.fill { color } else { Rgba::TRANSPARENT.into() };
        style.insert("fill".into(), color.rgba.to_string().into());
        style.extend(tone_of(color).map(|tone| ("fillTone".into(), tone.into())));
    }
    if (span.run.origin.y - baseline).abs() > VISIBLE {
        style.insert("deltaY".into(), rounded(span.run.origin.y - baseline, 3).into());
    }
    let inner = span.element.filter(|_| !style.is_empty() && span.element != place.element);
    style.extend(inner.map(|index| ("element".into(), scene.elements[index].id.as_str().into())));
    style
}

/// Line breaks are not counted.
fn ranges(letters: &[Vec<Letter>], style: impl Fn(usize, &Letter) -> Map<String, Value>) -> Vec<Value> {
    let all = letters.iter().enumerate().flat_map(|(line, letters)| letters.iter().map(move |letter| (line, letter)));
    let styles = Vec::from_iter(all.map(|(line, letter)| style(line, letter)).enumerate());
    let same = styles.chunk_by(|a, b| a.1 == b.1).filter(|range| !range[0].1.is_empty());
    same.map(|range| json!({"start": range[0].0, "end": range[0].0 + range.len(), "style": range[0].1})).collect()
}
