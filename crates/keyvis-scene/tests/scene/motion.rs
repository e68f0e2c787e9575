use keyvis_scene::*;
use proptest::prelude::*;

fn track(property: Property, from: Option<Value>, to: Option<Value>, timing: Timing) -> Track {
    let keyframes = [(0.0, from), (1.0, to)].map(|(offset, value)| Keyframe { offset, value, easing: Easing::Linear });
    Track { property, origin: TrackOrigin::Edit, timing, keyframes: keyframes.into() }
}

const ENTRANCE: Timing = Timing {
    delay: 100.0,
    duration: 200.0,
    iterations: Some(1.0),
    direction: PlayDirection::Normal,
    fill: FillMode::Backwards,
};

fn pose(tracks: Vec<Track>, moment: Moment) -> Pose {
    let rest = Pose { transform: Transform::IDENTITY, opacity: 0.8, filters: Vec::new(), reveal: None };
    Motion { tracks, ..Motion::default() }.apply(rest, moment)
}

#[test]
fn an_entrance_waits_plays_and_ends_on_the_still() {
    let opacity =
        |moment| pose(vec![track(Property::Opacity, Some(Value::Number(0.0)), None, ENTRANCE)], moment).opacity;
    assert_eq!([0.0, 200.0, 300.0].map(Moment::At).map(opacity), [0.0, 0.4, 0.8]);
    assert_eq!(opacity(Moment::Settled), 0.8);
}

#[test]
fn a_loop_builds_on_an_entrance_and_is_left_out_of_the_still() {
    let rise = track(Property::Translate, Some(Value::Pair(Point::new(0.0, 40.0))), None, ENTRANCE);
    let endless =
        Timing { delay: 0.0, duration: 400.0, iterations: None, direction: PlayDirection::Alternate, ..ENTRANCE };
    let float = track(Property::Translate, None, Some(Value::Pair(Point::new(0.0, -10.0))), endless);
    let y = |moment| pose(vec![rise.clone(), float.clone()], moment).transform.apply(Point::default()).y;
    assert_eq!([Moment::At(200.0), Moment::At(700.0), Moment::Settled].map(y), [5.0, -2.5, 0.0]);
}

#[test]
fn an_exit_hides_the_element_in_time_but_not_in_the_still() {
    let fade =
        track(Property::Opacity, None, Some(Value::Number(0.0)), Timing { fill: FillMode::Forwards, ..ENTRANCE });
    let exit = Track { origin: TrackOrigin::Exit("fadeOut".into()), ..fade };
    assert_eq!([Moment::At(900.0), Moment::Settled].map(|moment| pose(vec![exit.clone()], moment).opacity), [0.0, 0.8]);
}

#[test]
fn easings_give_the_values_that_css_defines() {
    let at = |css: &str, progress| css.parse::<Easing>().unwrap().apply(progress, false);
    assert!((at("ease", 0.5) - 0.8024).abs() < 1e-3);
    assert_eq!([at("steps(4)", 0.3), at("steps(4, start)", 0.3), at("steps(5, jump-none)", 0.5)], [0.25, 0.5, 0.5]);
    assert_eq!([at("linear(0, 0.8, 1)", 0.25), at("linear(0, 1 20%, 1)", 0.1)], [0.4, 0.5]);
    assert!("cubic-bezier(2, 0, 0, 1)".parse::<Easing>().is_err());
}

#[test]
fn a_long_linear_easing_is_spread_evenly() {
    let easing: Easing = format!("linear(0, {}1)", "0.5, ".repeat(200_000)).parse().unwrap();
    assert_eq!([0.0, 0.5, 1.0].map(|progress| easing.apply(progress, false)), [0.0, 0.5, 1.0]);
}

#[test]
fn a_missing_filter_mixes_as_one_that_does_nothing() {
    let mixed = Filter::mix_lists(&[Filter::Blur(8.0), Filter::Brightness(3.0)], &[], 0.5);
    assert_eq!(mixed, Some(vec![Filter::Blur(4.0), Filter::Brightness(2.0)]));
    assert_eq!(Filter::mix_lists(&[Filter::Blur(8.0)], &[Filter::Sepia(1.0)], 0.5), None);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_decomposed_matrix_multiplies_back(matrix in prop::array::uniform6(-4.0..4.0_f32)) {
        prop_assume!((matrix[0] * matrix[3] - matrix[1] * matrix[2]).abs() > 0.5);
        let again = TransformStep::product(&TransformStep::decompose(Transform::affine(matrix))).as_affine().unwrap();
        prop_assert!(again.iter().zip(matrix).all(|(a, b)| (a - b).abs() < 1e-3), "{again:?}");
    }

    #[test]
    fn progress_stays_within_a_play(time in -1e4..1e4_f32, duration in 0.0..900.0_f32, iterations in prop::option::of(0.0..5.0_f32)) {
        let timing = Timing { duration, iterations, direction: PlayDirection::Alternate, fill: FillMode::Both, ..ENTRANCE };
        prop_assert!((0.0..=1.0).contains(&timing.phase(Moment::At(time)).unwrap().progress));
    }
}
