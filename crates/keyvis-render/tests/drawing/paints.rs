//! Shapes, gradients, patterns, images and shadows.

use std::f32::consts::PI;

use keyvis_render::{RenderOptions, Still, render, render_nodes};
use keyvis_scene::{
    Blob, BoxShadow, Group, Image, Moment, Node, Outline, Paint, Path, Pattern, Point, Rect, Rgba, RoundedRect, Scene,
    Shape, Size, Stroke, Transform,
};

use crate::build::*;

#[test]
fn a_box_covers_exactly_its_area() {
    let frame = drawn([fill(Rect::new(10.0, 10.0, 20.5, 7.0), Rgba::BLACK)]);
    assert_eq!([9, 10, 29, 30, 31].map(|x| frame.pixel(x, 12).r), [255, 0, 0, 127, 255]);
    assert_eq!([9, 10, 16, 17].map(|y| frame.pixel(20, y).r), [255, 0, 0, 255]);
}

#[test]
fn a_circle_and_its_stroke_have_their_areas() {
    let circle = RoundedRect::ellipse(Rect::new(20.3, 10.6, 40.0, 40.0));
    let (area, center) = ink(&drawn([Node::Shape(Shape::filled(circle, Rgba::BLACK))]));
    assert!((area / (PI * 400.0) - 1.0).abs() < 0.004 && (center.x - 40.3).abs() < 0.01, "{area} {center:?}");
    let dashed = Stroke { dashes: vec![PI * 2.0], ..Stroke::new(Rgba::BLACK.into(), 4.0) };
    let (area, _) = ink(&drawn([Node::Shape(Shape::stroked(circle, dashed))]));
    assert!((area / (PI * 80.0) - 1.0).abs() < 0.01, "{area}");
}

#[test]
fn the_fill_rule_decides_whether_an_inner_outline_is_a_hole() {
    let path = Path::try_from("M0 0H90V60H0Z M20 10H70V50H20Z".to_string()).unwrap();
    for (even_odd, middle) in [(false, Rgba::BLACK), (true, Rgba::WHITE)] {
        let outline = Outline::Path { path: path.clone(), even_odd };
        assert_eq!(drawn([Node::Shape(Shape::filled(outline, Rgba::BLACK))]).pixel(45, 30), middle);
    }
}

#[test]
fn hard_stops_are_exact_and_fading_adds_no_grey() {
    let frame = drawn([fill(CANVAS, across(&[(0.0, RED), (0.3, RED), (0.3, BLUE), (1.0, BLUE)]))]);
    assert!((0..96).all(|x| frame.pixel(x, x % 8) == if x < 29 { RED } else { BLUE }));
    let frame = drawn([fill(CANVAS, across(&[(0.0, RED), (1.0, Rgba::TRANSPARENT)]))]);
    assert_color(frame.pixel(48, 0), [255, 129, 129], 1);
}

#[test]
fn dither_carries_a_dark_gradient_between_two_levels() {
    let frame = drawn([fill(CANVAS, across(&[(0.0, Rgba::new(8, 8, 8, 255)), (1.0, Rgba::new(9, 9, 9, 255))]))]);
    for block in 0..12 {
        let mean = (0..64).map(|index| f32::from(frame.pixel(block * 8 + index % 8, index / 8).r)).sum::<f32>() / 64.0;
        assert!((mean - 8.0 - (block as f32 + 0.5) / 12.0).abs() < 0.04, "block {block}: {mean}");
    }
}

#[test]
fn a_pattern_repeats_its_tile_in_every_direction() {
    let content = vec![fill(Rect::new(33.0, 23.0, 50.0, 2.0), RED)];
    let pattern = Pattern { tile: Rect::new(30.0, 20.0, 7.0, 9.0), content, transform: Transform::IDENTITY };
    let frame = drawn([fill(CANVAS, Paint::Pattern(Box::new(pattern)))]);
    for (x, y) in (0..96).flat_map(|x| (0..64).map(move |y| (x, y))) {
        let painted = (x + 5) % 7 >= 3 && (3..5).contains(&((y + 7) % 9));
        assert_eq!(frame.pixel(x, y), if painted { RED } else { Rgba::WHITE }, "at {x}, {y}");
    }
}

fn showing(file: Blob, rect: Rect, pixelated: bool) -> Scene {
    Scene { images: vec![file], ..scene([Node::Image(Image { asset: 0, rect, pixelated })]) }
}

#[test]
fn images_are_averaged_when_shrunk_and_may_be_enlarged_as_squares() {
    let checks = |side| png(side, side, |x, y| if (x + y) % 2 == 0 { Rgba::BLACK } else { Rgba::WHITE });
    let shrunk = still(&showing(checks(301), Rect::new(0.0, 0.0, 57.0, 23.0), false));
    (0..56).for_each(|x| assert_color(shrunk.pixel(x, x % 22), [128; 3], 1));
    let squares = still(&showing(checks(2), Rect::new(0.0, 0.0, 40.0, 40.0), true));
    assert_eq!([0, 19, 20, 39].map(|x| squares.pixel(x, 19).r), [0, 0, 255, 255]);
}

#[test]
fn a_broken_image_is_named() {
    let file = Blob::new(png(40, 40, |_, _| RED)[..60].to_vec());
    let error = render(&showing(file, CANVAS, false), Moment::Settled, &RenderOptions::default()).unwrap_err();
    assert_eq!(&*error.code, "bad_image");
}

#[test]
fn shadows_keep_to_their_side_of_the_box_and_look_the_same_turned() {
    for (inset, sigma) in [(false, 3.0), (true, 3.0), (false, 7.0), (false, 0.0), (true, 0.0)] {
        let frame = RoundedRect::new(Rect::new(32.0, 16.0, 32.0, 32.0), [Point::new(9.0, 9.0); 4]);
        let shadow =
            BoxShadow { frame, offset: Point::default(), sigma, spread: 2.0, color: Rgba::BLACK.into(), inset };
        let upright = drawn([Node::Shadow(shadow)]);
        let (outside, inside) = (upright.pixel(31, 32).r, upright.pixel(32, 32).r);
        assert!(if inset { outside == 255 && inside < 128 } else { outside < 128 && inside == 255 });
        let transform = Transform::rotate(90.0).about(CANVAS.center());
        let turned = drawn([Group { transform, ..Group::of(vec![Node::Shadow(shadow)]) }.into()]);
        let worst = upright.bytes().iter().zip(turned.bytes()).map(|(a, b)| a.abs_diff(*b)).max();
        assert!(worst < Some(9), "inset {inset}, sigma {sigma}: {worst:?}");
    }
}

#[test]
fn scale_transparency_and_odd_sizes() {
    let scene = Scene { size: Size { width: 13, height: 7 }, ..scene([fill(Rect::new(5.0, 0.0, 8.0, 7.0), RED)]) };
    let frame = render(&scene, Moment::Settled, &RenderOptions { scale: 3.0, transparent: true }).unwrap();
    assert_eq!((frame.width, frame.height), (39, 21));
    assert_eq!([14, 15, 38].map(|x| frame.pixel(x, 20)), [Rgba::TRANSPARENT, RED, RED]);
    for (scale, code) in [(0.0, "bad_scale"), (f32::NAN, "bad_scale"), (1e5, "picture_too_large")] {
        let error = render(&scene, Moment::Settled, &RenderOptions { scale, transparent: false }).unwrap_err();
        assert_eq!(&*error.code, code);
    }
}

#[test]
fn rows_and_parts_match_the_whole() {
    let scene = scene([fill(CANVAS, across(&[(0.0, RED), (1.0, BLUE)]))]);
    let (whole, mut rows) = (still(&scene), vec![[0; 4]; 96 * 11]);
    Still::new(&scene, Moment::Settled, &RenderOptions::default()).unwrap().draw_rows(5, &mut rows);
    assert_eq!(rows, whole.pixels[96 * 5..96 * 16]);
    let part =
        render_nodes(&scene, &scene.root.children, Rect::new(88.0, 8.0, 16.0, 8.0), 1.0, Moment::Settled).unwrap();
    assert_eq!([3, 12].map(|x| part.pixel(x, 2)), [whole.pixel(91, 10), Rgba::TRANSPARENT]);
}
