//! Colours follow the tones that they derive from.

use keyvis_compile::Design;
use keyvis_scene::{Binding, Color, Node, Paint, Rgba, Tone};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::edits::edited;
use crate::support::{design, groups};

const PAGE: &str = r##"<body data-kv-tone=background style="background: #f4f4f4; color: #111">
<style>div, a { display: block; height: 18px }</style>
<div data-kv-id=title data-kv-tone=ink>Title</div>
<div data-kv-id=card data-kv-tone=surface style="background: #fff">Card</div>
<a data-kv-id=cta data-kv-tone=accent style="background: #c2410c; color: #fff; box-shadow: 0 2px 6px #c2410c66">Go</a>
<div data-kv-id=tint style="background: linear-gradient(#ffedd5, #7c2d12)"></div>
<div data-kv-id=status style="background: #2563eb; width: 9px"></div>
<svg height=9><rect data-kv-id=shape width=9 height=9 fill="#c2410c"/></svg>"##;

/// What an element draws itself, back to front.
fn colours(design: &Design, id: &str) -> Vec<Color> {
    let mut found = Vec::new();
    for group in groups(design.scene(), id) {
        group.visit(&mut |node| {
            if let Node::Shadow(shadow) = node {
                found.push(shadow.color);
            }
            for paint in node.paints() {
                match paint {
                    Paint::Solid(colour) => found.push(*colour),
                    Paint::Gradient(gradient) => found.extend(gradient.stops.iter().map(|stop| stop.color)),
                    Paint::Pattern(_) => {}
                }
            }
        });
    }
    found
}

fn hexes(design: &Design, id: &str) -> Vec<String> {
    colours(design, id).iter().map(|colour| colour.rgba.to_string()).collect()
}

fn palette(colours: Value) -> Value {
    json!({"op": "set_palette", "palette": colours})
}

#[test]
fn the_palette_is_read_from_toned_elements_and_paints_are_bound_to_it() {
    let design = design(PAGE);
    let expected = json!({"background": "#f4f4f4", "surface": "#ffffff", "ink": "#111111", "accent": "#c2410c"});
    assert_eq!(json!(design.scene().palette), expected);
    let bindings = |id| colours(&design, id).iter().map(|colour| colour.binding).collect::<Vec<_>>();
    let accent = Some(Binding::Tone(Tone::Accent));
    assert_eq!(bindings("cta"), [accent, accent, Some(Binding::On(Tone::Accent))]);
    assert_eq!(bindings("tint"), [Some(Binding::Shade(Tone::Accent)); 2]);
    assert_eq!((bindings("shape"), bindings("status")), (vec![accent], vec![None]));
}

#[test]
fn shades_follow_their_tone_and_other_colours_stay() {
    let design = edited(PAGE, json!([palette(json!({"accent": "#0a7f5a"}))]));
    assert_eq!(hexes(&design, "cta"), ["#0a7f5a66", "#0a7f5a", "#ffffff"]);
    assert_eq!(["shape", "status", "card"].map(|id| hexes(&design, id)[0].clone()), ["#0a7f5a", "#2563eb", "#ffffff"]);
    let [pale, dark] = [0, 1].map(|stop| colours(&design, "tint")[stop].rgba);
    assert!([pale, dark].iter().all(|shade| shade.g > shade.r), "{pale} {dark}");
    assert!(pale.luminance() > 0.75 && dark.luminance() < 0.1, "{pale} {dark}");
}

#[test]
fn white_on_the_accent_is_not_the_surface() {
    let design = edited(PAGE, json!([palette(json!({"surface": "#fde68a"}))]));
    assert_eq!((hexes(&design, "card")[0].as_str(), hexes(&design, "cta")[2].as_str()), ("#fde68a", "#ffffff"));
}

#[test]
fn the_later_of_a_palette_and_a_colour_wins() {
    let (green, red) =
        (palette(json!({"accent": "#0a7f5a"})), json!({"op": "set_style", "id": "cta", "css": "background: #c2410c"}));
    let fill = |edits| hexes(&edited(PAGE, edits), "cta")[1].clone();
    assert_eq!(fill(json!([green, red])), "#c2410c");
    assert_eq!(fill(json!([green, red, palette(json!({"ink": "navy"}))])), "#c2410c");
    assert_eq!(fill(json!([red, green])), "#0a7f5a");
    assert_eq!(fill(json!([green, red, palette(json!({"accent": "#000080"}))])), "#000080");
}

#[test]
fn removing_the_only_toned_element_does_not_undo_a_palette() {
    let design = edited(PAGE, json!([palette(json!({"accent": "#0a7f5a"})), {"op": "remove", "id": "cta"}]));
    assert_eq!(hexes(&design, "shape"), ["#0a7f5a"]);
}

#[test]
fn a_tone_gives_an_element_its_colour_by_an_edit_or_by_name() {
    let toned = json!({"op": "set_tone", "id": "title", "tone": "accent"});
    assert_eq!(hexes(&edited(PAGE, json!([toned])), "title"), ["#c2410c"]);
    assert_eq!(hexes(&edited(PAGE, json!([toned, palette(json!({"accent": "#000080"}))])), "title"), ["#000080"]);
    let named = design(&format!("{PAGE}<b data-kv-id=named data-kv-tone=accent style='color: var(--kv-accent)'>x</b>"));
    assert_eq!(hexes(&named, "named"), ["#c2410c"]);
}

fn toned(id: &str, tone: &str) -> Value {
    json!({"op": "set_tone", "id": id, "tone": tone})
}

#[test]
fn elements_that_were_given_a_tone_do_not_outvote_it_after_a_later_edit() {
    let greys = "<p data-kv-id=a style='background: #333'>a</p><p data-kv-id=b style='background: #333'>b</p>";
    let page = format!(
        "<body style='background: #111'><a data-kv-id=cta data-kv-tone=accent style='color: #fb7185'>Go</a>{greys}"
    );
    let (green, nudge) = (palette(json!({"accent": "#22c55e"})), json!({"op": "move", "id": "a", "dx": 5}));
    assert_eq!(
        hexes(&edited(&page, json!([toned("a", "accent"), toned("b", "accent"), green, nudge])), "cta"),
        ["#22c55e"]
    );
}

#[test]
fn a_toned_card_keeps_its_small_print_readable_and_a_bare_row_passes_its_tone_on() {
    let more = "<div data-kv-id=plan style='background: #ddd'><i data-kv-id=note style='color: #777'>Note</i></div>
        <div data-kv-id=bars><div style='background: #09f'></div></div>";
    let design = edited(&format!("{PAGE}{more}"), json!([toned("plan", "accent"), toned("bars", "accent")]));
    assert!(colours(&design, "note")[0].rgba.contrast(colours(&design, "plan")[0].rgba) >= 4.5);
    assert_eq!(hexes(&design, "bars"), ["#c2410c"]);
}

#[test]
fn a_ring_of_text_does_not_stand_on_what_it_surrounds() {
    let ring = "<svg width=200 height=200><circle cx=100 cy=100 r=50 fill='#c2410c'/>
        <path id=ring d='M20 100a80 80 0 1 1 160 0 80 80 0 1 1-160 0' fill=none />
        <text data-kv-id=words fill=#111 font-size=20><textPath href=#ring textLength=500>ALL THE WAY AROUND</textPath></text></svg>";
    let design = design(&format!("<div style='margin-top: -40px'>{ring}</div>{PAGE}"));
    assert_eq!(colours(&design, "words")[0].binding, Some(Binding::Tone(Tone::Ink)));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn text_stays_readable_on_any_accent_surface_and_background(channels in any::<[[u8; 3]; 3]>()) {
        let [accent, surface, background] = channels.map(|[r, g, b]| Rgba::new(r, g, b, 255));
        let design = edited(PAGE, json!([palette(json!({"accent": accent, "surface": surface, "background": background}))]));
        for (id, ground) in [("cta", accent), ("card", surface), ("title", background)] {
            let text = colours(&design, id).pop().unwrap().rgba;
            prop_assert!(text.contrast(ground) >= 4.5, "{id}: {text} on {ground}");
        }
    }
}
