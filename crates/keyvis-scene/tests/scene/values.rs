use keyvis_scene::*;
use proptest::prelude::*;

#[test]
fn a_filter_primitive_cannot_run_or_load_anything() {
    let attributes = [("stdDeviation", "2 3"), ("onload", "go()"), ("href", "x"), ("result", "\"><script>")];
    let attributes = attributes.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
    let script = FilterPrimitive { name: "script".into(), attributes: Default::default(), children: Vec::new() };
    let blur = FilterPrimitive { name: "feGaussianBlur".into(), attributes, children: vec![script] };
    assert_eq!(blur.to_string(), r#"<feGaussianBlur stdDeviation="2 3"></feGaussianBlur>"#);
}

#[test]
fn mixing_towards_transparent_keeps_the_hue() {
    assert_eq!(Rgba::new(255, 128, 0, 255).mix(Rgba::TRANSPARENT, 0.5), Rgba::new(255, 128, 0, 128));
}

#[test]
fn a_typo_finds_the_name_that_was_meant() {
    assert_eq!(nearest("fadeinup", ["fadeIn", "fadeInUp", "spin"]), Some("fadeInUp"));
    assert_eq!(nearest("zzz", ["fadeIn"]), None);
}

#[test]
fn a_diff_notices_strokes_clips_and_blending() {
    let square = Rect::new(0.0, 0.0, 9.0, 9.0);
    let scene = |width, clip, blend| {
        let children = vec![Node::Shape(Shape::stroked(square, Stroke::new(Rgba::BLACK.into(), width)))];
        let root = Group { element: Some(0), clip, blend, ..Group::of(children) };
        Scene { root, elements: vec![Element { id: "a".into(), ..Element::default() }], ..Scene::default() }
    };
    let plain = scene(1.0, None, BlendMode::Normal);
    let changed = [
        scene(2.0, None, BlendMode::Normal),
        scene(1.0, Some(square.into()), BlendMode::Normal),
        scene(1.0, None, BlendMode::Screen),
    ];
    for after in changed {
        assert_eq!(Change::summary(&plain.diff(&after), 9), "a looks different");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_colour_survives_text_and_oklab([r, g, b, a] in any::<[u8; 4]>()) {
        let color = Rgba::new(r, g, b, a);
        prop_assert_eq!(color.to_string().parse(), Ok(color));
        prop_assert_eq!(Rgba::from_oklab(color.to_oklab(), f32::from(a) / 255.0), color);
    }

    #[test]
    fn a_path_survives_text_exactly([x, y, width, height, radius] in prop::array::uniform5(0.01..3000.0_f32)) {
        let path = Path::from(&RoundedRect::new(Rect::new(x, y, width, height), [Point::new(radius, radius); 4]));
        prop_assert_eq!(Path::try_from(path.to_string()).unwrap(), path);
    }

    #[test]
    fn an_inverse_undoes_a_transform(turn in -360.0..360.0_f32, scale in 0.2..5.0_f32, tilt in -1e-3..1e-3_f32) {
        let mut transform = Transform::translate(30.0, -7.0) * Transform::rotate(turn) * Transform::scale(scale, 1.0);
        transform.0[2][0] = tilt;
        let back = transform.invert().unwrap().apply(transform.apply(Point::new(100.0, 50.0)));
        prop_assert!((back.x - 100.0).abs() < 0.01 && (back.y - 50.0).abs() < 0.01);
    }
}
