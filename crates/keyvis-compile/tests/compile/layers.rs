use keyvis_scene::{Moment, Node, Outline, Paint, Scene};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

#[test]
fn an_element_is_one_group_though_css_paints_it_in_phases() {
    let card = |id| {
        format!(
            r#"<div id="{id}" style="background:gold;padding:8px">Text <b style="position:relative">bold</b></div>"#
        )
    };
    let scene = scene(&(card("a") + &card("b")));
    for id in ["a", "b"] {
        let [group] = groups(&scene, id)[..] else { panic!("{id} is in several parts") };
        assert!(matches!(group.children[..], [Node::Shape(_), Node::Text(_), Node::Group(_)]));
    }
}

#[test]
fn an_element_is_split_only_where_another_comes_between() {
    let design = design(
        r#"<div id="a" style="background:red;height:40px"><i style="display:inline-block;width:20px;height:40px;background:lime"></i></div>
        <div style="background:blue;height:40px;margin-top:-20px"></div>"#,
    );
    assert_eq!(groups(design.scene(), "a").len(), 2);
    assert_eq!([10, 50].map(|x| color_at(&design, Moment::Settled, x, 30)), ["#00ff00", "#0000ff"]);
}

#[test]
fn only_containing_blocks_clip() {
    for (outer, between, expected) in [
        ("static", "", "#ff0000"),
        ("static", "isolation:isolate", "#ff0000"),
        ("relative", "", "#ffffff"),
        ("static", "scale:1", "#ffffff"),
    ] {
        let design = design(&format!(
            r#"<div style="overflow:hidden;width:20px;height:20px;position:{outer}">
            <div style="height:99px;background:blue;{between}">
            <div style="position:absolute;width:60px;height:60px;background:red"></div></div></div>"#
        ));
        let colors = [(40, 40), (10, 80)].map(|(x, y)| color_at(&design, Moment::Settled, x, y));
        assert_eq!(colors, [expected, "#ffffff"], "{outer} {between}");
    }
}

#[test]
fn groups_isolate_only_where_css_does() {
    let inside = |parent: &str, child: &str| {
        let scene = scene(&format!(r#"<div id="parent" {parent}><p style="{child}">Text</p></div>"#));
        groups(&scene, "parent")[0].isolate
    };
    assert!(inside("style='opacity:.9'", "backdrop-filter:blur(4px)"));
    assert!(inside("style='rotate:1deg'", "mix-blend-mode:multiply"));
    assert!(!inside("style='rotate:1deg'", "backdrop-filter:blur(4px)"));
    assert!(!inside("data-kv-anim=fadeInUp", "backdrop-filter:blur(4px);mix-blend-mode:screen"));
}

#[test]
fn editors_get_native_shapes_and_filled_text() {
    let scene = scene(
        r#"<div id="pill" style="height:30px;border:2px solid red;border-radius:99px;background:gold"></div>
        <p id="words" style="background:linear-gradient(red,blue);background-clip:text;color:transparent">One<br>two</p>"#,
    );
    let [Node::Shape(pill)] = &groups(&scene, "pill")[0].children[..] else { panic!("the pill is not one shape") };
    assert!(matches!(pill.outline, Outline::Rect(_)) && pill.fill.is_some() && pill.stroke.is_some());
    let [Node::Text(words)] = &groups(&scene, "words")[0].children[..] else { panic!("the words are not one text") };
    assert!(matches!(words.fill, Some(Paint::Gradient(_))) && words.runs.len() == 2);
}

#[test]
fn the_bodys_background_covers_the_canvas() {
    let design = design(
        r#"<body style="background:teal;width:10px;height:10px;overflow:hidden"><p style="width:99px;height:99px;margin:0;background:red">"#,
    );
    assert_eq!([(50, 50), (239, 119)].map(|(x, y)| color_at(&design, Moment::Settled, x, y)), ["#ff0000", "#008080"]);
}

/// Declarations with `N` for a number.
const PAINTED: [&str; 20] = [
    "border: Npx dashed red; border-radius: Npx",
    "border: Npx groove; border-left: Npx dotted; border-radius: N% / Npx",
    "border: 9px solid; border-image: linear-gradient(red, blue) N / Npx round",
    "outline: Npx double; outline-offset: Npx",
    "background: repeating-radial-gradient(Npx Npx at N% Npx, red Npx, blue N%)",
    "background: linear-gradient(Ndeg in oklch, red N%, Npx, blue Npx) Npx N% / Npx Npx round space",
    "background: repeating-conic-gradient(from Ndeg, red Ndeg, N%, blue N%); background-clip: text; color: transparent",
    "transform: scale(N) skew(Ndeg) matrix(N, N, N, N, N, N)",
    "transform: perspective(Npx) rotate3d(N, N, N, Ndeg) translateZ(Npx); transform-style: preserve-3d",
    "scale: N; translate: Npx N%; perspective: Npx",
    "clip-path: inset(Npx N% round Npx)",
    "clip-path: ellipse(Npx N% at Npx N%)",
    "mask: radial-gradient(red N%, transparent) 0 0 / Npx",
    "text-decoration: underline overline wavy Npx; text-underline-offset: Npx",
    "text-decoration: underline dotted Npx; -webkit-text-stroke: Npx red",
    "box-shadow: Npx Npx 2px Npx red, inset Npx 0 0 Npx blue",
    "width: Npx; height: Npx; overflow: hidden",
    "font-size: Npx; letter-spacing: Npx",
    "display: inline; position: relative; z-index: N; top: Npx",
    "stroke: red; stroke-width: N; stroke-dasharray: N N; r: Npx",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn odd_numbers_still_give_a_scene_that_can_be_saved(
        styles in prop::array::uniform4(prop::sample::subsequence(&PAINTED[..], 2)),
        numbers in prop::collection::vec(prop::sample::select(&["0", "1", "-1", "0.000001", "37.5", "90", "1e7", "1e30", "-1e30"][..]), 64),
    ) {
        let mut numbers = numbers.into_iter().cycle();
        let [a, b, c, d] = styles.map(|style| style.join(";").split('N').map(String::from).reduce(|all, next| all + numbers.next().unwrap() + &next).unwrap());
        let page = format!(
            r#"<div style="{a}" data-kv-anim="popIn">One <p style="{b}">two<svg style="{c}"><circle data-kv-id="dot" r="5" style="{d}"/></svg>"#
        );
        let saved = Scene::from_json(&scene(&page).to_json());
        prop_assert!(saved.is_ok(), "{page}\n{:?}", saved.err());
    }
}

#[test]
fn planes_that_pass_through_each_other_are_reported() {
    let page = |second: &str| {
        let card = "position: absolute; width: 80px; height: 80px; background: red";
        scene(&format!(
            r#"<div style="transform-style: preserve-3d"><i style="{card}; rotate: y 40deg"></i><i style="{card}; {second}"></i></div>"#
        ))
    };
    assert!(diagnostic(&page("rotate: y -40deg"), "drawn_differently").span.is_some());
    assert_eq!(page("translate: 0 0 60px").diagnostics, []);
}

#[test]
fn reflections_do_not_multiply_without_end() {
    let scene = scene(&format!(
        "<style>div {{ -webkit-box-reflect: below }}</style>{}<b data-kv-id=x>a</b>",
        "<div>".repeat(60)
    ));
    assert_eq!(groups(&scene, "x").len(), 4);
    assert!(diagnostic(&scene, "drawn_differently").message.contains("reflection"));
}

#[test]
fn what_is_folded_away_has_a_box_but_neither_shows_nor_moves() {
    let page =
        |inside: &str| format!("<details style='display: inline-block'><summary>Ask</summary>{inside}</details> on");
    let answer = "<p data-kv-id=x data-kv-anim=fadeIn data-kv-delay=9000 style='visibility: visible'>One two three</p>";
    let (folded, empty) = (design(&page(answer)), design(&page("")));
    assert!(!element(folded.scene(), "x").bounds.is_empty());
    assert_eq!(folded.scene().duration, empty.scene().duration);
    assert!(frame(&folded, Moment::Settled) == frame(&empty, Moment::Settled));
}
