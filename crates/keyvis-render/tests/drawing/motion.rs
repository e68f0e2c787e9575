//! Frames of a video.

use std::sync::Arc;

use keyvis_render::{Frame, Player, RenderOptions, render};
use keyvis_scene::{Group, Moment, Node, Point, Property, Rect, Rgba, Scene, Size, Timeline, Transform, Value};

use crate::build::*;

fn animated(property: Property, from: Value, node: Node) -> Scene {
    let group = Group { element: Some(0), ..Group::of(vec![node]) };
    Scene { elements: vec![entering(property, from)], ..scene([group.into()]) }
}

fn player(scene: Scene) -> Player {
    Player::new(Arc::new(Arc::new(scene)), RenderOptions::default()).unwrap()
}

fn sharpness(frame: &Frame) -> f32 {
    let steps = |by: usize| frame.pixels.iter().zip(&frame.pixels[by..]).map(|(a, b)| f32::from(a[1].abs_diff(b[1])));
    steps(1).chain(steps(frame.width as usize)).map(|step| step * step).sum()
}

#[test]
fn slow_text_neither_steps_nor_blurs_and_lands_on_the_still() {
    let text = Node::Text(words("Glides", 18.0, Point::new(8.1, 40.4)));
    for (property, from) in [(Property::Translate, Point::new(1.0, 1.0)), (Property::Scale, Point::new(1.04, 1.04))] {
        let scene = animated(property, Value::Pair(from), text.clone());
        let frames: Vec<_> = (0..=20).map(|index| at(&scene, Moment::At(index as f32 * 50.0))).collect();
        let travel = ink(&frames[20]).1 - ink(&frames[0]).1;
        for [before, after] in frames.array_windows() {
            let step = ink(after).1 - ink(before).1;
            assert!(
                before != after && (step.x - travel.x / 20.0).abs() < 0.04 && (step.y - travel.y / 20.0).abs() < 0.02
            );
            assert!(sharpness(before) > 0.88 * sharpness(&frames[20]));
        }
        assert_eq!(frames[20], drawn([text.clone()]));
    }
}

#[test]
fn a_frame_like_the_last_is_reported_unchanged() {
    let mut player = player(animated(Property::Opacity, Value::Number(0.0), fill(CANVAS, RED)));
    let changes = [500.0, 500.0, 1000.0, 2000.0].map(|time| player.yuv(Moment::At(time)).unwrap().changed);
    assert_eq!(changes, [true, false, true, false]);
}

#[test]
fn odd_sides_are_padded_with_their_last_pixels() {
    let size = Size { width: 13, height: 7 };
    let mut player = player(Scene { size, ..scene([fill(size.rect(), Rgba::new(0, 200, 80, 255))]) });
    let picture = player.yuv(Moment::Settled).unwrap().picture;
    assert_eq!((picture.width, picture.height), (14, 8));
    let last = |plane: usize, x: usize, y: usize| picture.planes[plane][y * picture.strides[plane] + x];
    assert_eq!([last(0, 13, 7), last(1, 6, 3), last(2, 6, 3)], [144, 95, 45]);
}

/// Two boxes that swap places in the paint order after a second.
struct Swapping;

impl Timeline for Swapping {
    fn scene_at(&self, moment: Moment) -> Arc<Scene> {
        let mut boxes = [fill(Rect::new(0.0, 0.0, 60.0, 60.0), RED), fill(Rect::new(30.0, 0.0, 60.0, 60.0), BLUE)];
        if matches!(moment, Moment::At(1000.0..)) {
            boxes.reverse();
        }
        Arc::new(scene(boxes))
    }
}

#[test]
fn new_scenes_are_compared_by_what_they_draw() {
    let mut player = Player::new(Arc::new(Swapping), RenderOptions::default()).unwrap();
    let seen = [0.0, 500.0, 1000.0].map(|time| {
        let drawn = player.rgba(Moment::At(time)).unwrap();
        (drawn.changed, drawn.picture.pixel(45, 30))
    });
    assert_eq!(seen, [(true, BLUE), (false, BLUE), (true, RED)]);
}

#[test]
fn a_background_kept_as_pixels_changes_no_byte() {
    let mut scene = animated(Property::Translate, Value::Pair(Point::new(40.0, 9.0)), fill(CANVAS.inflate(-20.0), RED));
    scene.root.children.insert(0, fill(CANVAS, across(&[(0.0, BLUE), (1.0, RED.with_alpha(40))])));
    for transparent in [false, true] {
        let options = RenderOptions { transparent, ..RenderOptions::default() };
        let mut player = Player::new(Arc::new(Arc::new(scene.clone())), options).unwrap();
        for moment in (0..=10).map(|index| Moment::At(index as f32 * 100.0)) {
            assert_eq!(*player.rgba(moment).unwrap().picture, render(&scene, moment, &options).unwrap());
        }
    }
}

#[test]
fn a_drawing_that_moves_as_a_layer_looks_as_if_drawn_in_place() {
    let dot = |index: u32| Rect::new((index % 8) as f32 * 9.3 + 8.0, (index / 8 % 5) as f32 * 9.3 + 8.0, 5.0, 5.0);
    let dots =
        Group::of((0..1600).map(|index| fill(dot(index).inflate((index / 40) as f32 * -0.06), Rgba::BLACK)).collect());
    let scene = animated(Property::Rotate, Value::Number(20.0), dots.clone().into());
    let moving = at(&scene, Moment::At(500.0));
    let standing = drawn([Group { transform: Transform::rotate(10.0).about(CANVAS.center()), ..dots }.into()]);
    let apart = ink(&moving).1 - ink(&standing).1;
    assert!(moving != standing && apart.x.abs() < 0.1 && apart.y.abs() < 0.1, "{apart:?}");
    assert!(sharpness(&moving) > 0.8 * sharpness(&standing), "{} {}", sharpness(&moving), sharpness(&standing));
}
