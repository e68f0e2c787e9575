//! Short ways to write scenes, and to read their pictures.

use keyvis_render::{Frame, RenderOptions, render};
use keyvis_scene::{
    BUILTIN_FONTS, Blob, Easing, Element, Extend, FillMode, Font, Glyph, GlyphRun, Gradient, GradientShape, Group,
    Keyframe, Moment, Motion, Node, Paint, Point, Property, Rect, Rgba, Scene, Shape, Size, Stop, Text, Timing, Track,
    TrackOrigin, Transform, Value,
};
use skrifa::MetadataProvider;

pub const RED: Rgba = Rgba::new(255, 0, 0, 255);
pub const BLUE: Rgba = Rgba::new(0, 0, 255, 255);
pub const CANVAS: Rect = Rect::new(0.0, 0.0, 96.0, 64.0);

pub fn inter() -> Font {
    Font {
        family: "Inter".into(),
        weight: 400,
        italic: false,
        file: BUILTIN_FONTS.iter().find(|font| font.name == "Inter_400Regular").unwrap().file.clone(),
        index: 0,
        variations: Vec::new(),
        synthetic_bold: false,
        synthetic_italic: false,
        ascent: 0.97,
        descent: 0.24,
    }
}

pub fn scene(children: impl IntoIterator<Item = Node>) -> Scene {
    let (size, root) = (Size { width: 96, height: 64 }, Group::of(children.into_iter().collect()));
    Scene { size, root, matte: Rgba::WHITE, fonts: vec![inter()], ..Scene::default() }
}

pub fn still(scene: &Scene) -> Frame {
    at(scene, Moment::Settled)
}

pub fn at(scene: &Scene, moment: Moment) -> Frame {
    render(scene, moment, &RenderOptions::default()).unwrap()
}

pub fn drawn(children: impl IntoIterator<Item = Node>) -> Frame {
    still(&scene(children))
}

pub fn fill(rect: Rect, paint: impl Into<Paint>) -> Node {
    Node::Shape(Shape::filled(rect, paint))
}

/// From the canvas's left edge to its right.
pub fn across(stops: &[(f32, Rgba)]) -> Paint {
    let shape = GradientShape::Linear { start: Point::default(), end: Point::new(CANVAS.width, 0.0) };
    let stops = stops.iter().map(|&(offset, color)| Stop { offset, color: color.into() }).collect();
    Paint::Gradient(Box::new(Gradient { shape, stops, extend: Extend::Pad, transform: Transform::IDENTITY }))
}

/// Black letters, each 0.7 of the size after the last.
pub fn words(text: &str, size: f32, origin: Point) -> Text {
    let font = inter();
    let charmap = skrifa::FontRef::new(&font.file).unwrap().charmap();
    let glyph = |(index, letter): (usize, char)| Glyph {
        id: charmap.map(letter).unwrap().to_u32(),
        x: index as f32 * size * 0.7,
        cluster: index as u32,
        ..Glyph::default()
    };
    let run = GlyphRun {
        text: text.into(),
        font: 0,
        size,
        origin,
        advance: text.len() as f32 * size * 0.7,
        glyphs: text.char_indices().map(glyph).collect(),
        direction: Default::default(),
        letter_spacing: 0.0,
        features: Vec::new(),
    };
    Text { runs: vec![run], fill: Some(Rgba::BLACK.into()), stroke: None, shadows: vec![], align: Default::default() }
}

/// An element that takes a second to go evenly from `from` to its own value.
pub fn entering(property: Property, from: Value) -> Element {
    let keyframe = |offset, value| Keyframe { offset, value, easing: Easing::Linear };
    let timing = Timing {
        delay: 0.0,
        duration: 1000.0,
        iterations: Some(1.0),
        direction: Default::default(),
        fill: FillMode::Both,
    };
    let keyframes = vec![keyframe(0.0, Some(from)), keyframe(1.0, None)];
    let tracks = vec![Track { property, origin: TrackOrigin::Edit, timing, keyframes }];
    let motion = Motion { frame: CANVAS, origin: CANVAS.center(), tracks, ..Motion::default() };
    Element { motion: Some(Box::new(motion)), ..Element::default() }
}

pub fn png(width: u32, height: u32, color: impl Fn(u32, u32) -> Rgba) -> Blob {
    let pixel = |x, y| image::Rgba([color(x, y).r, color(x, y).g, color(x, y).b, color(x, y).a]);
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_fn(width, height, pixel).write_to(&mut file, image::ImageFormat::Png).unwrap();
    Blob::new(file.into_inner())
}

#[track_caller]
pub fn assert_color(got: Rgba, want: [u8; 3], levels: u8) {
    let near = [got.r, got.g, got.b].iter().zip(want).all(|(got, want)| got.abs_diff(want) <= levels);
    assert!(near, "{got:?} is not within {levels} of {want:?}");
}

/// How many pixels' worth of black there is on white, and where its centre lies.
pub fn ink(frame: &Frame) -> (f32, Point) {
    let (mut total, mut sum) = (0.0, Point::default());
    for (index, pixel) in (0..).zip(&frame.pixels) {
        let dark = f32::from(255 - pixel[1]) / 255.0;
        total += dark;
        sum =
            sum + Point::new(((index % frame.width) as f32 + 0.5) * dark, ((index / frame.width) as f32 + 0.5) * dark);
    }
    (total, Point::new(sum.x / total, sum.y / total))
}
