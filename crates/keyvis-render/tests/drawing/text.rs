//! Glyphs.

use keyvis_render::{Frame, GlyphArt, glyph_art};
use keyvis_scene::{Blob, DropShadow, Font, Node, Paint, Point, Rgba, Scene, Stroke, Text};

use crate::build::*;

fn letter_at(x: f32, y: f32) -> Text {
    words("H", 40.0, Point::new(x, y))
}

#[test]
fn a_still_puts_glyphs_on_quarter_pixels_across_and_whole_ones_down() {
    let frame = |x, y| drawn([Node::Text(letter_at(x, y))]);
    assert_eq!(frame(20.0, 50.0), frame(20.1, 49.6));
    let moved = ink(&frame(20.3, 50.6)).1 - ink(&frame(20.0, 50.0)).1;
    assert!((moved.x - 0.25).abs() < 0.05 && (moved.y - 1.0).abs() < 0.02, "{moved:?}");
}

#[test]
fn synthetic_bold_adds_ink_and_synthetic_italic_leans() {
    let with = |font| ink(&still(&Scene { fonts: vec![font], ..scene([Node::Text(letter_at(20.0, 50.0))]) }));
    let (regular, bold) = (with(inter()), with(Font { synthetic_bold: true, ..inter() }));
    assert!((1.3..1.5).contains(&(bold.0 / regular.0)), "{bold:?} {regular:?}");
    let italic = with(Font { synthetic_italic: true, ..inter() });
    assert!((italic.1.x - regular.1.x - (50.0 - regular.1.y) * Font::SYNTHETIC_SLANT).abs() < 0.1);
}

#[test]
fn clear_letters_still_cast_shadows() {
    let plain = ink(&drawn([Node::Text(letter_at(20.0, 45.0))]));
    for sigma in [0.0, 2.0, 5.0] {
        let shadows = vec![DropShadow { offset: Point::new(12.0, 3.0), sigma, color: Rgba::BLACK.into() }];
        let cast = ink(&drawn([Node::Text(Text { fill: None, shadows, ..letter_at(20.0, 45.0) })]));
        let moved = cast.1 - plain.1;
        assert!((cast.0 / plain.0 - 1.0).abs() < 0.06 && (moved.x - 12.0).abs() < 0.2 && (moved.y - 3.0).abs() < 0.2);
    }
}

#[test]
fn a_stroke_lies_over_or_under_the_fill() {
    let black = |under_fill| {
        let stroke = Some(Box::new(Stroke { under_fill, ..Stroke::new(RED.into(), 6.0) }));
        let frame = drawn([Node::Text(Text { stroke, ..letter_at(20.0, 50.0) })]);
        frame.pixels.iter().filter(|pixel| pixel[0] < 50).count()
    };
    assert!(black(false) < 10 && black(true) > 150, "{} {}", black(false), black(true));
}

#[test]
fn exporters_get_outlines_in_pixels_above_the_baseline() {
    let id = letter_at(0.0, 0.0).runs[0].glyphs[0].id;
    let Some(GlyphArt::Outline(path)) = glyph_art(&inter(), id, 100.0, Rgba::BLACK) else { panic!("no outline") };
    assert!((path.bounds().y + 72.7).abs() < 0.2 && path.bounds().bottom().abs() < 0.01);
    assert!(glyph_art(&inter(), 1 << 20, 100.0, Rgba::BLACK).is_none());
}

/// One glyph of the colour test font, as a square from (20, 10) to (60, 50).
fn color_glyph(id: u32, paint: impl Into<Paint>) -> Frame {
    let mut text = Text { fill: Some(paint.into()), ..letter_at(20.0, 50.0) };
    text.runs[0].glyphs[0].id = id;
    let font = Font { file: Blob::new(include_bytes!("../fonts/color.ttf")), ..inter() };
    still(&Scene { fonts: vec![font], ..scene([Node::Text(text)]) })
}

#[test]
fn color_glyphs_have_layers_gradients_and_composites() {
    let [layers, ramp, cut] = [3, 4, 5].map(|id| color_glyph(id, Rgba::BLACK));
    assert_eq!([30, 50].map(|x| layers.pixel(x, 30)), [Rgba::BLACK, RED]);
    assert_color(ramp.pixel(40, 40), [194, 0, 61], 1);
    assert_eq!([30, 50].map(|x| cut.pixel(x, 30)), [Rgba::WHITE, BLUE]);
}

#[test]
fn a_bitmap_glyph_stands_on_the_baseline_and_stencils_a_gradient() {
    let (green, frame) = (Rgba::new(0, 255, 0, 255), color_glyph(6, Rgba::BLACK));
    assert_eq!([29, 30, 49, 50].map(|y| frame.pixel(59, y)), [Rgba::WHITE, green, green, Rgba::WHITE]);
    let frame = color_glyph(6, across(&[(0.0, RED), (1.0, RED)]));
    assert_eq!([29, 30].map(|y| frame.pixel(40, y)), [Rgba::WHITE, RED]);
}
