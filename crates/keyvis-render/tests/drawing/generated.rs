//! Generated scenes, with ordinary numbers and with hostile ones.

use std::sync::Arc;

use keyvis_render::{Player, RenderOptions, render};
use keyvis_scene::{
    Backdrop, BlendMode, BoxShadow, DropShadow, Extend, Filter, Gradient, GradientShape, Group, Image, MaskLayer,
    Moment, Node, Outline, Paint, Path, Pattern, Point, Property, Rect, Rgba, RoundedRect, Scene, Segment, Shape,
    Sides, Size, Stop, Stroke, Text, Transform, Value,
};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRng};

use crate::build::*;

const HOSTILE: [f32; 12] = [f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, 0.0, -1.0, 1e-30, 1e-4, 3e3, 1e5, -1e7, 1e12];

struct Maker {
    rng: TestRng,
    /// The share of numbers that are hostile.
    malice: f64,
}

impl Maker {
    fn one_in(&mut self, count: u32) -> bool {
        self.rng.random_range(0..count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len())]
    }

    fn number(&mut self, low: f32, high: f32) -> f32 {
        if self.rng.random_bool(self.malice) { self.pick(&HOSTILE) } else { self.rng.random_range(low..high) }
    }

    fn point(&mut self, low: f32, high: f32) -> Point {
        Point::new(self.number(low, high), self.number(low, high))
    }

    fn color(&mut self) -> Rgba {
        let [r, g, b, a] = self.rng.random();
        Rgba::new(r, g, b, self.pick(&[255, a]))
    }

    fn rect(&mut self) -> Rect {
        Rect::new(self.number(-20.0, 60.0), self.number(-20.0, 40.0), self.number(1.0, 90.0), self.number(1.0, 70.0))
    }

    fn rounded(&mut self) -> RoundedRect {
        let (rect, radii) = (self.rect(), [(); 4].map(|_| self.point(-10.0, 30.0)));
        if self.malice > 0.0 { RoundedRect { rect, radii } } else { RoundedRect::new(rect, radii) }
    }

    fn outline(&mut self) -> Outline {
        let [a, b, c, d, e] = [(); 5].map(|_| self.point(-20.0, 110.0));
        let path = Path(vec![Segment::Move(a), Segment::Cubic(b, c, d), Segment::Quad(e, b), Segment::Line(c)]);
        if self.one_in(3) { Outline::Path { path, even_odd: self.one_in(2) } } else { self.rounded().into() }
    }

    fn transform(&mut self) -> Transform {
        let [a, b, c, d] = [1.0, 0.0, 0.0, 1.0].map(|value| self.number(value - 0.5, value + 0.5));
        let (shift, depth) = (self.point(-20.0, 20.0), self.point(-0.01, 0.01));
        let perspective = Transform([[a, c, shift.x], [b, d, shift.y], [depth.x, depth.y, 1.0]]);
        let [upright, leaning] = [[0.0; 2], [b, c]].map(|[b, c]| Transform::affine([a, b, c, d, shift.x, shift.y]));
        self.pick(&[Transform::IDENTITY, Transform::IDENTITY, Transform::IDENTITY, upright, leaning, perspective])
    }

    fn paint(&mut self, depth: u32) -> Paint {
        let ([start, end], [from, to]) =
            ([(); 2].map(|_| self.point(0.0, 90.0)), [(); 2].map(|_| self.number(0.0, 90.0)));
        let shape = self.pick(&[
            GradientShape::Linear { start, end },
            GradientShape::Radial { start, start_radius: from, end, end_radius: to },
            GradientShape::Radial { start, start_radius: 0.0, end: start, end_radius: to },
            GradientShape::Conic { center: start, from, start: 0.0, end: to },
        ]);
        let stops = [0.0, 0.3, 0.6].map(|low| Stop { offset: self.number(low, low + 0.3), color: self.color().into() });
        let (extend, transform) = (self.pick(&[Extend::Pad, Extend::Repeat, Extend::Reflect]), self.transform());
        match self.rng.random_range(0..5) {
            0 | 1 => Paint::Gradient(Box::new(Gradient { shape, stops: stops.into(), extend, transform })),
            2 => Paint::Pattern(Box::new(Pattern { tile: self.rect(), content: self.nodes(depth + 2), transform })),
            _ => self.color().into(),
        }
    }

    fn stroke(&mut self, depth: u32) -> Option<Box<Stroke>> {
        let dashes = (0..self.pick(&[0, 1, 2])).map(|_| self.number(1.0, 9.0)).collect();
        let stroke = Stroke {
            dashes,
            dash_offset: self.number(0.0, 9.0),
            ..Stroke::new(self.paint(depth), self.number(0.5, 6.0))
        };
        self.one_in(3).then(|| Box::new(stroke))
    }

    fn drop_shadow(&mut self) -> DropShadow {
        DropShadow { offset: self.point(-9.0, 9.0), sigma: self.number(0.0, 8.0), color: self.color().into() }
    }

    fn filters(&mut self) -> Vec<Filter> {
        let count = self.pick(&[1, 1, 2]);
        let filter = |_| match self.rng.random_range(0..3) {
            0 => Filter::Blur(self.number(0.0, 12.0)),
            1 => Filter::DropShadow(self.drop_shadow()),
            _ => Filter::Saturate(self.number(0.0, 2.0)),
        };
        (0..count).map(filter).collect()
    }

    fn group(&mut self, depth: u32) -> Group {
        let opacity = self.number(0.0, 1.0);
        Group {
            element: self.pick(&[None, None, None, Some(0), Some(1), Some(2), Some(3), Some(4), Some(5)]),
            transform: self.transform(),
            opacity: self.pick(&[1.0, 1.0, opacity]),
            blend: if self.one_in(5) { self.pick(&[BlendMode::Multiply, BlendMode::Hue]) } else { BlendMode::Normal },
            isolate: self.one_in(3),
            filters: if self.one_in(4) { self.filters() } else { Vec::new() },
            backdrop: self.one_in(5).then(|| Backdrop { area: self.rounded(), filters: self.filters() }),
            clip: self.one_in(4).then(|| self.outline()),
            mask: Vec::from_iter(
                self.one_in(6).then(|| MaskLayer { content: self.nodes(depth + 2), ..MaskLayer::default() }),
            ),
            children: self.nodes(depth + 1),
        }
    }

    fn nodes(&mut self, depth: u32) -> Vec<Node> {
        let count = if depth > 4 { 0 } else { self.rng.random_range(1..5) };
        let node = |_| match self.rng.random_range(0..9) {
            0 | 1 => Node::Shape(Shape {
                outline: self.outline(),
                fill: Some(self.paint(depth)),
                stroke: self.stroke(depth),
            }),
            2 => Node::Image(Image { asset: 0, rect: self.rect(), pixelated: self.one_in(2) }),
            3 => {
                let DropShadow { offset, sigma, color } = self.drop_shadow();
                let (frame, spread, inset) = (self.rounded(), self.number(-4.0, 6.0), self.one_in(3));
                Node::Shadow(BoxShadow { frame, offset, sigma, spread, color, inset })
            }
            4 => Node::Text(Text {
                fill: Some(self.paint(depth)),
                stroke: self.stroke(depth),
                shadows: Vec::from_iter(self.one_in(2).then(|| self.drop_shadow())),
                ..words("Ag", self.number(8.0, 50.0), self.point(0.0, 60.0))
            }),
            _ => self.group(depth).into(),
        };
        (0..count).map(node).collect()
    }

    fn scene(&mut self) -> Scene {
        let elements = vec![
            entering(Property::Opacity, Value::Number(self.number(0.0, 1.0))),
            entering(Property::Translate, Value::Pair(self.point(-30.0, 30.0))),
            entering(Property::Scale, Value::Pair(self.point(0.3, 2.0))),
            entering(Property::Rotate, Value::Number(self.number(-90.0, 90.0))),
            entering(Property::Filter, Value::Filters(self.filters())),
            entering(Property::Reveal, Value::Inset(Sides::all(self.number(0.0, 40.0)))),
        ];
        let images = vec![png(37, 21, |x, y| Rgba::new((x * 7) as u8, (y * 12) as u8, 0, 255 - (x * y / 4) as u8))];
        // Wider than a tile, now and then, with the drawing across the seam.
        let (width, shift) = self.pick(&[(93, 0.0), (93, 0.0), (570, 470.0)]);
        let content = Group { transform: Transform::translate(shift, 0.0), ..Group::of(self.nodes(0)) };
        Scene { elements, images, size: Size { width, height: 61 }, ..scene([content.into()]) }
    }
}

/// Printed by its nodes alone.
#[derive(Clone)]
struct Generated(Arc<Scene>);

impl std::fmt::Debug for Generated {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}", self.0.root)
    }
}

fn scenes(malice: f64) -> impl Strategy<Value = Generated> {
    Just(()).prop_perturb(move |(), rng| Generated(Arc::new(Maker { rng, malice }.scene())))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_frame_depends_only_on_its_moment(scene in scenes(0.0), times in proptest::collection::vec(0..12_u8, 6)) {
        let (Generated(scene), options) = (scene, RenderOptions::default());
        let new_player = || Player::new(Arc::new(scene.clone()), options).unwrap();
        let (mut player, alone) = (new_player(), rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap());
        for moment in times.into_iter().map(|time| Moment::At(f32::from(time) * 100.0)) {
            let played = player.rgba(moment).map(|drawn| drawn.picture.clone());
            prop_assert_eq!(played, alone.install(|| render(&scene, moment, &options)));
            prop_assert!(player.yuv(moment).map(|drawn| drawn.picture) == new_player().yuv(moment).map(|drawn| drawn.picture));
        }
        prop_assert_eq!(render(&scene, Moment::At(1000.0), &options), render(&scene, Moment::Settled, &options));
    }

    #[test]
    fn hostile_numbers_give_a_picture_or_a_refusal(scenes in [scenes(0.02), scenes(0.1), scenes(0.4)]) {
        for (Generated(scene), moment) in scenes.iter().flat_map(|scene| [(scene, Moment::Settled), (scene, Moment::At(300.0))]) {
            match render(scene, moment, &RenderOptions::default()) {
                Ok(frame) => prop_assert_eq!(frame.size(), scene.size),
                Err(refusal) => prop_assert_eq!(&*refusal.code, "too_complex"),
            }
        }
    }
}
