//! `@keyframes`.

use keyvis_scene::{Easing, FillMode, Moment, PlayDirection, Property, Timing};
use keyvis_style::*;

use crate::support::*;

fn at(moment: Moment, css: &str) -> Page {
    let setup = Setup { conditions: Some(Conditions { moment, ..canvas() }), ..Default::default() };
    let page = setup.run(&html(css, "<p id=x><b id=child></b></p>")).unwrap();
    assert_eq!(page.diagnostics, []);
    page
}

#[test]
fn what_composites_is_listed_and_not_applied() {
    let css = "p { opacity: .2; animation: 2s ease-in .5s 3 alternate both k }
        @keyframes k { 40% { opacity: 1; transform: translate3d(1px, 0, 0); animation-timing-function: steps(2) } }";
    let page = at(Moment::At(1300.0), css);
    let [opacity, transform] = &page.node("x").animations[..] else { panic!() };
    assert_eq!(
        (page.style("x").opacity, &opacity.property, &transform.property),
        (0.2, &Property::Opacity, &Property::Transform)
    );
    let timing = Timing {
        delay: 500.0,
        duration: 2000.0,
        iterations: Some(3.0),
        direction: PlayDirection::Alternate,
        fill: FillMode::Both,
    };
    assert_eq!(opacity.timing, timing);
    let values: Vec<_> =
        opacity.keyframes.iter().map(|key| (key.offset, key.value.as_ref().map(|value| value.0.opacity))).collect();
    assert_eq!(values, [(0.0, None), (0.4, Some(1.0)), (1.0, None)]);
    assert_eq!(
        (&opacity.keyframes[0].easing, &opacity.keyframes[1].easing),
        (&"ease-in".parse::<Easing>().unwrap(), &"steps(2)".parse().unwrap())
    );
}

#[test]
fn other_properties_are_mixed_into_the_style() {
    let cases = [
        ("width: 0", "width: 100%", "width: 50%"),
        ("transform: rotateX(40deg)", "transform: scale(2)", "transform: rotateX(20deg) scale(1.5)"),
        ("top: 10px", "top: 50%", "top: calc(5px + 25%)"),
        ("background: #000", "background: #c8c8c8", "background: #646464"),
        ("box-shadow: none", "box-shadow: 0 4px 8px #ff0000c8", "box-shadow: 0 2px 4px #ff000064"),
        ("clip-path: inset(0 100% 0 0)", "clip-path: inset(0)", "clip-path: inset(0 50% 0 0)"),
        ("clip-path: polygon(0 0, 8px 0)", "clip-path: polygon(4px 0, 0 0)", "clip-path: polygon(2px 0, 4px 0)"),
        ("stroke-dasharray: 0 100", "stroke-dasharray: 100", "stroke-dasharray: 50 100"),
        ("transform: none", "transform: rotateY(90deg)", "transform: rotateY(45deg)"),
        ("visibility: visible", "visibility: hidden", "visibility: visible"),
        ("height: auto", "height: 8px", "height: 8px"),
    ];
    let values = |style: &ComputedStyle| {
        let ComputedStyle {
            width,
            height,
            top,
            background_color,
            box_shadow,
            clip_path,
            stroke_dasharray,
            transform,
            visibility,
            ..
        } = style;
        format!(
            "{:?}",
            (width, height, top, background_color, box_shadow, clip_path, stroke_dasharray, transform, visibility)
        )
    };
    for (from, to, halfway) in cases {
        let page = at(
            Moment::At(500.0),
            &format!("p {{ animation: k 1s linear }} @keyframes k {{ from {{ {from} }} to {{ {to} }} }}"),
        );
        assert_eq!(values(page.style("x")), values(&styled(halfway)), "{from} to {to}");
    }
}

#[test]
fn what_depends_on_an_animated_value_follows_it() {
    let css = "@property --n { syntax: '<integer>'; inherits: false; initial-value: 0 }
        @property --turn { syntax: '<angle>'; inherits: true; initial-value: 0deg }
        p { font-size: 10px; padding: 1em; animation: k 1s linear; counter-reset: n var(--n) } p::after { content: counter(n) }
        b { rotate: var(--turn) } @keyframes k { to { font-size: 30px; --n: 9; --turn: 1turn } }";
    let page = at(Moment::At(250.0), css);
    assert_eq!((page.style("x").padding_top, page.style("child").font_size), (Length::px(15.0), 15.0));
    assert_eq!((page.text().as_str(), page.style("child").rotate.unwrap().degrees), ("2", 90.0));
}

#[test]
fn a_still_shows_finite_animations_ended_and_endless_ones_not_at_all() {
    let order = |declarations| {
        at(Moment::Settled, &format!("p {{ {declarations} }} @keyframes k {{ from, to {{ order: 5 }} }}"))
            .style("x")
            .order
    };
    assert_eq!(order("animation: k 1s forwards"), 5);
    assert_eq!(order("animation: k 1s"), 0);
    assert_eq!(order("animation: k 1s both infinite"), 0);
    assert_eq!(order("animation: k 1s forwards; order: 1 !important"), 1);
}

#[test]
fn a_shape_is_animated_from_and_to_its_attributes() {
    let css = "rect { animation: k 1s linear } @keyframes k { from { height: 0; x: 40px } }";
    let setup = Setup { conditions: Some(Conditions { moment: Moment::At(250.0), ..canvas() }), ..Default::default() };
    let page = setup.run(&html(css, "<svg><rect id=x width=9 height=80 /></svg>")).unwrap();
    let style = page.style("x");
    assert_eq!((style.height, style.x), (Sizing::Length(Length::px(20.0)), Some(Length::px(30.0))));
}
