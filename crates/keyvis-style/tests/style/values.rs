//! Values, units and shorthands.

use keyvis_scene::{Filter, Point, Rgba};
use keyvis_style::*;
use proptest::prelude::*;

use crate::support::*;

/// Asserts that two ways of writing a style compute to the same values.
fn assert_same(short: &str, long: &str) {
    let values = |declarations| format!("{:?}", styled(declarations)).split("origins").next().unwrap().to_owned();
    assert!(values(short) == values(long), "`{short}` differs from `{long}`");
    assert!(values(short) != values(""), "`{short}` does nothing");
}

#[test]
fn units_and_functions_become_pixels() {
    let cases = [
        ("2em", 40.0),
        ("2rem", 32.0),
        ("10vw", 100.0),
        ("10dvh", 50.0),
        ("10vmax", 100.0),
        ("72pt", 96.0),
        ("4ch", 40.0),
        ("1lh", 30.0),
        ("calc(100% - (2em + 10px) / 2)", 175.0),
        ("clamp(1rem, 5vw, 45px)", 45.0),
        ("min(100% - 2rem, 120px)", 120.0),
        ("calc(max(10%, 50px) * -2 + 50%)", 0.0),
        ("clamp(10%, 500px, 80%)", 160.0),
        ("min(80px, max(10px, 50%))", 80.0),
        ("max(90px, min(80px, max(50%, 10px)))", 90.0),
        ("calc(-1 * clamp(150px, 100%, 50%))", -150.0),
        ("calc(sin(30deg) * 8px + pow(2, 3) * 1px)", 12.0),
        ("round(down, 47px, 10px)", 40.0),
    ];
    for (css, expected) in cases {
        let pixels = styled(&format!("font: 20px/1.5 a; top: {css}")).top.unwrap().resolve(200.0);
        assert!((pixels - expected).abs() < 1e-3, "{css} is {pixels}");
    }
}

#[test]
fn shorthands_are_their_longhands() {
    let cases = [
        ("margin: 1px auto 3px", "margin-top: 1px; margin-right: auto; margin-bottom: 3px; margin-left: auto"),
        ("border: red 2.6px dashed", "border-width: 2px; border-style: dashed; border-color: red"),
        ("border-radius: 1px 2px / 3px", "border-radius: 2px / 3px; border-top-left-radius: 1px 3px; border-end-end-radius: 1px 3px"),
        ("flex: 2", "flex-grow: 2; flex-basis: 0%"),
        ("flex: 0 0 auto", "flex: none"),
        ("flex: 10px", "flex-grow: 1; flex-basis: 10px"),
        ("place-items: safe center end", "align-items: center; justify-items: end"),
        ("grid-area: a", "grid-row: a / a; grid-column: a / a"),
        ("grid-area: 1 / 2 / span 3", "grid-row: 1 / span 3; grid-column-start: 2"),
        ("grid-template: 'a b' 9px / 1fr auto", "grid-template-areas: 'a b'; grid-template-rows: 9px; grid-template-columns: 1fr auto"),
        ("grid: auto-flow 9px / repeat(2, 1fr)", "grid-auto-rows: 9px; grid-template-columns: 1fr 1fr"),
        ("font: italic normal 700 9px/2 Big Caslon, serif", "font-style: italic; font-weight: bold; font-size: 9px; line-height: 2; font-family: 'Big Caslon', serif"),
        ("white-space: pre", "white-space-collapse: preserve; text-wrap: nowrap"),
        ("list-style: none inside", "list-style-type: none; list-style-position: inside"),
        ("columns: auto 3", "column-count: 3"),
        (
            "background: url(a.png) right 5px top / 9px no-repeat, red content-box",
            "background-image: url('a.png'), none; background-position: calc(100% - 5px) 0%, 0% 0%; background-size: 9px auto, auto;
             background-repeat: no-repeat, repeat; background-origin: padding-box, content-box; background-clip: border-box, content-box;
             background-attachment: scroll, scroll; background-color: red",
        ),
        (
            "-webkit-mask: linear-gradient(red, red) content-box xor",
            "mask-image: linear-gradient(to bottom, red, red); mask-origin: content-box; mask-clip: content-box; mask-composite: exclude",
        ),
        ("border-image: url(a) 30 fill / 9px round", "border-image-source: url(a); border-image-slice: 30 fill; border-image-width: 9px; border-image-repeat: round"),
        ("--b: 1px solid; border-top: var(--b) red", "border-top: 1px solid red"),
        ("background: -webkit-linear-gradient(left, red, blue)", "background: linear-gradient(90deg, red, blue)"),
        ("clip-path: xywh(0 0 50% 100%)", "clip-path: inset(0 50% 0% 0)"),
    ];
    for (short, long) in cases {
        assert_same(short, long);
    }
}

#[test]
fn border_resets_its_image() {
    assert_eq!(styled("border-image: url(a) 1; border: 2px solid").border_image_source, CssImage::None);
}

#[test]
fn what_a_browser_refuses_is_refused() {
    let cases = [
        "font: 600 14px inherit",
        "font-family: Inter, inherit",
        "align-items: left",
        "align-self: space-between",
        "text-shadow: 0 0 4px 0 red",
        "filter: drop-shadow(0 0 4px 0 red)",
    ];
    for css in cases {
        assert_eq!(check_declarations(css).len(), 1, "{css}");
    }
    assert!(!check_declarations("align-items: top")[0].hint.contains("left"));
}

#[test]
fn colours_of_every_notation() {
    let cases = [
        ("#f008", "#ff000088"),
        ("rgb(255 0 0 / 50%)", "#ff000080"),
        ("HSL(120deg, 100%, 25%)", "#008000"),
        ("oklch(62.8% 0.2577 29.23)", "#ff0000"),
        ("color(display-p3 0 1 0)", "#00ff00"),
        ("color-mix(in srgb, currentcolor 25%, white)", "#bfbfff"),
        ("color-mix(in oklab, red 50%, transparent)", "#ff000080"),
        ("rgb(from currentcolor b g r / calc(alpha / 2))", "#ff000080"),
        ("hsl(from red calc(h + 120) s l)", "#00ff00"),
        ("oklch(from #3186e9 l c calc(h - 360))", "#3186e9"),
        ("lab(from #3186e9 l a b)", "#3186e9"),
        ("rgb(calc(100 + 155) 0 0)", "#ff0000"),
        ("light-dark(red, blue)", "#ff0000"),
    ];
    for (css, expected) in cases {
        assert_eq!(styled(&format!("color: blue; background: {css}")).background_color.rgba, color(expected), "{css}");
    }
}

fn gradient(css: &str) -> CssGradient {
    let CssImage::Gradient(gradient) = &styled(&format!("background: {css}")).background_image[0] else {
        panic!("{css}")
    };
    (**gradient).clone()
}

#[test]
fn gradients_keep_their_hints_and_space() {
    let linear = gradient("linear-gradient(to top right in oklch longer hue, red 0 10%, 30%, blue)");
    assert_eq!(linear.kind, GradientKind::LinearToCorner { right: true, bottom: false });
    assert_eq!(linear.interpolation, Interpolation { space: ColorSpace::Oklch, hue: HueMethod::Longer });
    assert_eq!((linear.stops.len(), linear.stops[2].hint), (3, Some(Length::share(0.3))));
    assert_eq!(gradient("conic-gradient(from 1turn, red 90deg, blue)").stops[0].position, Some(Length::share(0.25)));
    assert_eq!(gradient("radial-gradient(9px at top, oklab(0 0 0), red)").interpolation.space, ColorSpace::Oklab);
}

#[test]
fn gradients_are_mixed_in_their_space_and_only_then_clipped() {
    let mixed = |css, progress| {
        let CssGradient { stops, interpolation, .. } = gradient(css);
        interpolation.mix(&stops[0], &stops[1], progress)
    };
    assert_eq!(mixed("linear-gradient(in hsl, red, blue)", 0.5), color("#f0f"));
    assert_eq!(mixed("linear-gradient(oklch(60% 0.3 27), white)", 0.05).g, 0);
}

#[test]
fn grids_write_out_their_repeats() {
    let style = styled(
        "grid-template-columns: [a] repeat(2, [b] 1fr) repeat(auto-fit, minmax(9px, 1fr)); grid-template-areas: 'x x .' 'x x y'",
    );
    let columns = style.grid_template_columns.as_ref().unwrap();
    assert!(matches!(
        columns.entries[..],
        [TrackEntry::Single(_), TrackEntry::Single(_), TrackEntry::AutoRepeat { fit: true, .. }]
    ));
    assert_eq!(columns.line_names.iter().map(|names| names.join(" ")).collect::<Vec<_>>(), ["a b", "b", "", ""]);
    let first = &style.grid_template_areas.as_ref().unwrap().areas[0];
    assert_eq!((first.row_end, first.column_end), (3, 3));
    assert_eq!(check_declarations("grid-template-areas: 'x x' 'x y'").len(), 1);
}

#[test]
fn effects() {
    let style = styled(
        "color: red; box-shadow: inset 1px 2px 3px; filter: blur(2px) url(#f); transform: translateX(50%) rotateY(9deg)",
    );
    assert_eq!(
        style.box_shadow[0],
        Shadow { offset: Point::new(1.0, 2.0), blur: 3.0, spread: 0.0, color: color("red"), inset: true }
    );
    assert_eq!(*style.filter, [CssFilter::Function(Filter::Blur(2.0)), CssFilter::Reference("f".into())]);
    assert_eq!(style.transform_functions().map(|function| function.is_flat()).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn text_properties() {
    let clamped = styled(
        "display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; font-variant: small-caps tabular-nums",
    );
    assert_eq!(
        (clamped.display, clamped.line_clamp, styled("-webkit-line-clamp: 2").line_clamp),
        (Display::FlowRoot, Some(2), None)
    );
    assert_eq!(clamped.font_features().map(|feature| feature.tag).collect::<Vec<_>>(), [*b"smcp", *b"tnum"]);
    let page = page("u { color: red }", "<u><s id=both>a</s><b id=apart style='display: inline-block'>b</b></u>");
    assert_eq!((page.style("both").decorations.len(), page.style("apart").decorations.len()), (2, 0));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn clamp_of_pixels_and_percentages_is_exact(terms in prop::array::uniform3((-50i8..50, 0u8..100)), basis in 0u16..2000) {
        let [low, value, high] = terms.map(|(px, percent)| format!("{percent}% + {px}px"));
        let length = styled(&format!("top: clamp({low}, {value}, {high})")).top.unwrap();
        let [low, value, high] = terms.map(|(px, percent)| f32::from(px) + f32::from(percent) * f32::from(basis) / 100.0);
        prop_assert!((length.resolve(basis.into()) - value.min(high).max(low)).abs() < 0.01);
    }

    #[test]
    fn a_colour_survives_being_written_as_css(channels: [u8; 4]) {
        let rgba = Rgba::new(channels[0], channels[1], channels[2], channels[3]);
        prop_assert_eq!(parse_color(&rgba.to_string()), Some(rgba));
    }
}
