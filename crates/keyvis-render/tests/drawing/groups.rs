//! Opacity, clips, masks, blending, filters, backdrops and perspective.

use keyvis_scene::{
    Backdrop, BlendMode, DropShadow, Filter, FilterPrimitive, Group, MaskLayer, Node, Point, Rect, Rgba, RoundedRect,
    SvgFilter, Transform,
};

use crate::build::*;

const LEFT: Rect = Rect::new(0.0, 0.0, 48.0, 64.0);
const MIDDLE: Rect = Rect::new(24.0, 16.0, 48.0, 32.0);

fn filtered(filters: impl Into<Vec<Filter>>, node: Node) -> Node {
    Group { filters: filters.into(), ..Group::of(vec![node]) }.into()
}

#[test]
fn a_group_fades_as_one() {
    let frame = drawn([Group { opacity: 0.5, ..Group::of(vec![fill(LEFT, RED), fill(MIDDLE, BLUE)]) }.into()]);
    assert_color(frame.pixel(30, 30), [127, 127, 255], 0);
}

#[test]
fn clips_and_masks_multiply() {
    let mask = vec![MaskLayer { content: vec![fill(LEFT, Rgba::BLACK.with_alpha(51))], ..MaskLayer::default() }];
    let frame =
        drawn([Group { mask, ..Group::clipped(RoundedRect::ellipse(MIDDLE), vec![fill(CANVAS, BLUE)]) }.into()]);
    assert_eq!([(40, 32), (56, 32), (25, 17)].map(|(x, y)| frame.pixel(x, y).r), [204, 255, 255]);
}

#[test]
fn blending_sees_through_a_group_unless_it_is_isolated() {
    for (isolate, want) in [(false, [255, 0, 128]), (true, [127, 0, 128])] {
        let blended = Group { blend: BlendMode::Screen, ..Group::of(vec![fill(MIDDLE, BLUE)]) };
        let frame =
            drawn([fill(CANVAS, RED), Group { isolate, opacity: 0.5, ..Group::of(vec![blended.into()]) }.into()]);
        assert_color(frame.pixel(48, 32), want, 0);
    }
}

#[test]
fn blurs_of_every_width_follow_the_error_function() {
    for sigma in [1.0, 4.0, 9.0, 40.0] {
        let half_plane = fill(Rect::from_edges(-1e4, -1e4, 48.0, 1e4), Rgba::BLACK);
        let frame = drawn([filtered([Filter::Blur(sigma)], half_plane)]);
        for x in 0..96 {
            let want = 127.5 * (1.0 + libm::erff((x as f32 - 47.5) / sigma / std::f32::consts::SQRT_2));
            assert_color(frame.pixel(x, x % 64), [want.round() as u8; 3], 3);
        }
    }
}

#[test]
fn filters_apply_in_order() {
    let shadow = Filter::DropShadow(DropShadow { offset: Point::new(10.0, 0.0), sigma: 0.0, color: RED.into() });
    let frame = drawn([filtered([shadow.clone(), Filter::Invert(1.0)], fill(MIDDLE, BLUE))]);
    assert_eq!([70, 80, 82].map(|x| frame.pixel(x, 30).to_string()), ["#ffff00", "#00ffff", "#ffffff"]);
    assert_eq!(drawn([filtered([Filter::Invert(1.0), shadow], fill(MIDDLE, BLUE))]).pixel(80, 30), RED);
}

fn frosted(filters: impl Into<Vec<Filter>>) -> Node {
    Group { backdrop: Some(Backdrop { area: MIDDLE.into(), filters: filters.into() }), ..Group::default() }.into()
}

#[test]
fn a_backdrop_blurs_only_what_is_inside_its_area() {
    let above = fill(Rect::new(0.0, 0.0, 96.0, 16.0), RED);
    let frame = drawn([fill(LEFT, Rgba::BLACK), above, frosted([Filter::Blur(6.0)])]);
    assert_color(frame.pixel(48, 16), [136; 3], 3);
    assert_eq!([frame.pixel(24, 16), frame.pixel(47, 48)], [Rgba::BLACK; 2]);
}

#[test]
fn a_backdrop_is_mirrored_alike_at_both_edges() {
    let area = Rect::new(10.0, 0.0, 77.0, 64.0);
    let lines = [10.0, 85.0].map(|x| fill(Rect::new(x, 0.0, 2.0, 64.0), Rgba::BLACK));
    let backdrop = Some(Backdrop { area: area.into(), filters: vec![Filter::Blur(14.0)] });
    let frame = drawn(lines.into_iter().chain([Group { backdrop, ..Group::default() }.into()]));
    [10, 86].into_iter().for_each(|x| assert_color(frame.pixel(x, 30), [226; 3], 2));
}

#[test]
fn a_backdrop_sees_through_a_group_that_fades_or_blurs_unless_it_is_isolated() {
    let around = || Group::of(vec![frosted([Filter::Invert(1.0)])]);
    let seen = |group: Group| drawn([fill(CANVAS, Rgba::BLACK), group.into()]).pixel(48, 32).r;
    assert_eq!(seen(Group { opacity: 0.2, ..around() }), 51);
    assert_eq!(seen(Group { filters: vec![Filter::Blur(2.0)], ..around() }), 255);
    assert_eq!(seen(Group { isolate: true, ..around() }), 0);
}

#[test]
fn perspective_projects_and_hides_what_is_behind_the_viewer() {
    let tilted = |depth| Transform([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, depth, 1.0]]).about(CANVAS.center());
    let frame = drawn([Group { transform: tilted(-0.02), ..Group::of(vec![fill(MIDDLE, Rgba::BLACK)]) }.into()]);
    let [a, b, c, d] = MIDDLE.corners().map(|corner| tilted(-0.02).apply(corner));
    assert!((ink(&frame).0 / ((b.x - a.x + c.x - d.x) / 2.0 * (d.y - a.y)) - 1.0).abs() < 0.01);
    let floor = fill(CANVAS.inflate(500.0), Rgba::BLACK);
    let frame = drawn([Group { transform: tilted(-0.1), ..Group::of(vec![floor]) }.into()]);
    assert_eq!([10, 60].map(|y| frame.pixel(48, y).r), [255, 0]);
}

fn svg(name: &str, attributes: &[(&str, &str)]) -> Filter {
    let attributes = attributes.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let primitives = vec![FilterPrimitive { name: name.into(), attributes, children: Vec::new() }];
    Filter::Svg(Box::new(SvgFilter { region: CANVAS, primitives, transform: Transform::IDENTITY }))
}

#[test]
fn svg_filters_run_in_their_own_space() {
    let moved = filtered([svg("feOffset", &[("dx", "10")])], fill(MIDDLE, Rgba::BLACK));
    let transform = Transform::rotate(180.0).about(CANVAS.center());
    assert!((ink(&drawn([moved.clone()])).1.x - 58.0).abs() < 0.01);
    assert!((ink(&drawn([Group { transform, ..Group::of(vec![moved]) }.into()])).1.x - 38.0).abs() < 0.01);
}

#[test]
fn noise_drawn_in_bands_is_the_noise_drawn_whole() {
    for stitch in ["stitch", "noStitch"] {
        let noise =
            svg("feTurbulence", &[("baseFrequency", "0.13"), ("numOctaves", "1000000"), ("stitchTiles", stitch)]);
        let Filter::Svg(mut whole) = noise.clone() else { unreachable!() };
        whole.primitives.push(FilterPrimitive { name: "feOffset".into(), attributes: [].into(), children: vec![] });
        let [bands, whole] = [noise, Filter::Svg(whole)].map(|filter| drawn([filtered([filter], fill(LEFT, RED))]));
        assert!(bands == whole && ink(&bands).0 > 100.0);
    }
}
