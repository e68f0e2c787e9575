//! Underlines, overlines and lines through text, placed as Chromium places them.

use keyvis_layout::TextFragment;
use keyvis_scene::{
    Filter, Font, Group, Node, Paint, Path, Point, Rect, Rgba, Segment, Shape, Stroke, TextDirection, Transform,
};
use keyvis_style::{ComputedStyle, Decoration, DecorationStyle, Shadow, SkipInk, UnderlinePosition};

use super::dashes;
use super::ink::crossings;

/// The lines to draw under the glyphs of a fragment, and those to draw over them.
pub(super) fn decorations(style: &ComputedStyle, fragment: &TextFragment, font: &Font) -> [Vec<Node>; 2] {
    let TextFragment { run, metrics, sunk } = fragment;
    let vertical = run.direction == TextDirection::Vertical;
    // Vertical text is decorated as if it lay flat, and then turned.
    let baseline = run.origin.y.round() + if vertical { (metrics.ascent - metrics.descent) / 2.0 } else { 0.0 };
    let (mut under, mut over) = (Vec::new(), Vec::new());
    for decoration in style.decorations.iter() {
        let thickness = decoration.thickness.map_or(decoration.font_size / 10.0, f32::round).max(1.0);
        let line = |top: f32, skips_ink: bool| {
            let band = Rect::new(run.origin.x, (top + 0.5).floor(), run.advance, thickness.floor());
            let skips = skips_ink && !vertical && style.text_decoration_skip_ink == SkipInk::Auto;
            let gaps = if skips { crossings(run, font, band.inflate(-0.49)) } else { Vec::new() };
            draw(decoration, band, &between(band, gaps, thickness.min(13.0)))
        };
        if decoration.lines.underline {
            let gap = match style.text_underline_position {
                _ if vertical => metrics.descent + decoration.underline_offset.unwrap_or(0.0).round(),
                UnderlinePosition::Under => metrics.descent + decoration.underline_offset.unwrap_or(0.0).round() + 1.0,
                UnderlinePosition::Auto => decoration.underline_offset.map_or((thickness / 2.0).ceil(), f32::round),
            };
            under.extend(line(baseline + gap - if vertical { 0.0 } else { *sunk }, true));
        }
        if decoration.lines.overline {
            let second = if decoration.style == DecorationStyle::Double { thickness.floor() + 1.0 } else { 0.0 };
            under.extend(line(baseline - metrics.ascent - thickness.floor() - second, true));
        }
        if decoration.lines.line_through {
            over.extend(line(baseline - metrics.ascent / 3.0 - thickness / 2.0, false));
        }
    }
    [under, over].map(|nodes| match vertical && !nodes.is_empty() {
        true => vec![Group { transform: Transform::rotate(90.0).about(run.origin), ..Group::of(nodes) }.into()],
        false => nodes,
    })
}

/// Gives another paint to the lines whose colour is `chosen`.
pub(super) fn repaint(lines: &mut [Node], paint: &Paint, chosen: fn(Rgba) -> bool) {
    for line in lines {
        match line {
            Node::Group(group) => repaint(&mut group.children, paint, chosen),
            Node::Shape(Shape { fill, stroke, .. }) => {
                let paints = fill.iter_mut().chain(stroke.as_mut().map(|stroke| &mut stroke.paint));
                paints
                    .filter(|old| matches!(old, Paint::Solid(color) if chosen(color.rgba)))
                    .for_each(|old| *old = paint.clone());
            }
            Node::Shadow(_) | Node::Text(_) | Node::Image(_) => {}
        }
    }
}

/// The shadows that `text-shadow` gives to the lines, back to front.
pub(super) fn line_shadows(style: &ComputedStyle, lines: &[Node]) -> Vec<Node> {
    let cast = |shadow: &Shadow| {
        let mut copy =
            Group { transform: Transform::translate(shadow.offset.x, shadow.offset.y), ..Group::of(lines.to_vec()) };
        repaint(&mut copy.children, &shadow.color.into(), |_| true);
        copy.filters.extend((shadow.blur > 0.0).then_some(Filter::Blur(shadow.blur / 2.0)));
        copy.into()
    };
    style.text_shadow.iter().rev().filter(|_| !lines.is_empty()).map(cast).collect()
}

/// The stretches of `band` that keep `margin` away from every gap.
fn between(band: Rect, gaps: Vec<(f32, f32)>, margin: f32) -> Vec<Rect> {
    let mut start = band.x;
    let mut stretches = Vec::new();
    for (left, right) in gaps.into_iter().chain([(f32::INFINITY, 0.0)]) {
        stretches.push(Rect::from_edges(start, band.y, (left - margin).min(band.right()), band.bottom()));
        start = start.max(right + margin);
    }
    stretches.retain(|stretch| !stretch.is_empty());
    stretches
}

fn draw(decoration: &Decoration, band: Rect, stretches: &[Rect]) -> Vec<Node> {
    let filled = |rect: Rect| Node::Shape(Shape::filled(rect, decoration.color));
    let whole = match decoration.style {
        DecorationStyle::Solid => return stretches.iter().copied().map(filled).collect(),
        DecorationStyle::Double => {
            let both = |rect: &Rect| [*rect, rect.translate(Point::new(0.0, band.height + 1.0))];
            return stretches.iter().flat_map(both).map(filled).collect();
        }
        DecorationStyle::Dotted => dashes::straight(band, true, true, decoration.color),
        DecorationStyle::Dashed => dashes::straight(band, true, false, decoration.color),
        DecorationStyle::Wavy => {
            Node::Shape(Shape::stroked(wave(band), Stroke::new(decoration.color.into(), band.height)))
        }
    };
    let tall = |rect: &Rect| Rect { y: rect.y - 4.0 * band.height, height: 10.0 * band.height, ..*rect };
    let clip = Path(stretches.iter().flat_map(|rect| Path::polygon(tall(rect).corners()).0).collect());
    vec![Group::clipped(clip, vec![whole]).into()]
}

fn wave(band: Rect) -> Path {
    const MOST_WAVES: f32 = 4096.0;
    let (length, swing) = (1.0 + 2.0 * (2.0 * band.height + 0.5).round(), 0.5 + (3.0 * band.height + 0.5).round());
    let point = |waves: f32, rise: f32| Point::new(band.x + waves * length, band.y + band.height + 1.5 + rise);
    let waves = (0..(band.width / length).ceil().min(MOST_WAVES) as u16).map(f32::from);
    let curves =
        waves.map(|wave| Segment::Cubic(point(wave + 0.5, swing), point(wave + 0.5, -swing), point(wave + 1.0, 0.0)));
    Path([Segment::Move(point(0.0, 0.0))].into_iter().chain(curves).collect())
}
