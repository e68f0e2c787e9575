//! Stances and briefs restyle by meaning, and only through what they state.

use std::sync::Arc;

use keyvis_scene::{Node, Scene, Size, Source, Stance, Tone};
use serde_json::{Value, json};

use crate::support::{element, groups, source, try_design};

const BARE: &str = include_str!("../../../../tests/corpus/bare-markers.html");
const STYLED: &str = r#"<body data-kv-tone=background style="background: #fff; font: 10px Inter">
<h1 data-kv-id=title data-kv-role=headline data-kv-anim=fadeInUp style="font: 30px/1 Anton; margin: 0">Wide awake now</h1>
<div data-kv-layout=row><p data-kv-id=left>Left</p><p data-kv-id=right data-kv-anim=spin>Right</p></div>
<a data-kv-id=cta data-kv-role=cta data-kv-emphasis=true>Go</a>"#;

fn with_brief(source: Source, brief: Value) -> Arc<Scene> {
    try_design(Source { brief: serde_json::from_value(brief).unwrap(), ..source }).unwrap().scene().clone()
}

fn bare(html: &str) -> Source {
    Source { html: html.to_owned(), ..Source::default() }
}

fn family(scene: &Scene, id: &str) -> String {
    let mut family = String::new();
    groups(scene, id)[0].visit(&mut |node| {
        if let Node::Text(text) = node {
            family.clone_from(&scene.fonts[text.runs[0].font].family);
        }
    });
    family
}

#[test]
fn only_a_page_with_no_colour_and_no_font_takes_the_default_stance() {
    let takes_it = |head: &str| {
        family(&with_brief(bare(&format!("{head}{BARE}")), json!({})), "market-title") == "Playfair Display"
    };
    for head in ["", "<style>h1:not(.red) { margin: 0; color: var(--kv-accent); border: 1px solid }</style>"] {
        assert!(takes_it(head), "{head}");
    }
    for head in [
        "<style>p{color:red}</style>",
        "<i style='FONT: 9px Inter'></i>",
        "<svg><path fill='#123'/></svg>",
        "<hr style='border: 1px solid oklch(.5 .1 9)'>",
    ] {
        assert!(!takes_it(head), "{head}");
    }
    let edits = serde_json::from_value(json!([{"op": "set_style", "id": "market-when", "css": "color: red"}])).unwrap();
    assert_eq!(family(&with_brief(Source { edits, ..bare(BARE) }, json!({})), "market-title"), "Playfair Display");
}

#[test]
fn every_stance_fits_bare_markers_on_any_canvas() {
    for stance in Stance::all(&[]) {
        for size in ["1920x1080", "1080x1920", "1080x1080", "1200x630", "320x180"] {
            let size: Size = size.parse().unwrap();
            let scene = with_brief(Source { size: Some(size), ..bare(BARE) }, json!({"stance": stance.id}));
            assert_eq!((&scene.diagnostics, &scene.palette), (&vec![], &stance.palette.tones()), "{}", stance.id);
            assert_eq!(family(&scene, "market-title"), stance.typography.display);
            let outside = scene
                .elements
                .iter()
                .find(|element| element.bounds.union(&size.rect().inflate(1.0)) != size.rect().inflate(1.0));
            assert_eq!(outside, None, "{} at {size}", stance.id);
        }
        let palette = stance.palette.tones();
        for (text, ground) in
            [Tone::Ink, Tone::Muted].into_iter().flat_map(|text| [(text, Tone::Background), (text, Tone::Surface)])
        {
            assert!(palette[&text].contrast(palette[&ground]) >= 4.5, "{}: {text} on {ground}", stance.id);
        }
    }
}

#[test]
fn a_stance_changes_type_and_motion_and_fills_in_what_is_unset() {
    let (own, restyled) =
        (with_brief(source(STYLED), json!({})), with_brief(source(STYLED), json!({"stance": "organic-nature"})));
    let (was, is) = (|id| element(&own, id), |id| element(&restyled, id));
    assert_eq!(family(&restyled, "title"), "Playfair Display");
    assert!(is("title").bounds.height <= was("title").bounds.height, "a wider font must not add a line");
    assert_ne!(is("title").motion.as_ref().unwrap().tracks, was("title").motion.as_ref().unwrap().tracks);
    assert!(was("right").bounds.y > was("left").bounds.y && is("right").bounds.y == is("left").bounds.y);
    assert!(is("cta").bounds.width > was("cta").bounds.width + 20.0);
}

#[test]
fn a_brief_changes_only_what_it_states() {
    let own = with_brief(source(STYLED), json!({}));
    assert_eq!(with_brief(source(STYLED), json!({"goal": "Sell", "constraints": ["Be calm"]})).root, own.root);
    assert_eq!(with_brief(source(STYLED), json!({"palette": {"background": "#fed"}})).elements, own.elements);
    let retyped = with_brief(source(STYLED), json!({"typography": {"body": "Space Grotesk"}}));
    assert_eq!([family(&retyped, "title"), family(&retyped, "left")], ["Anton", "Space Grotesk"]);
    let hurried = with_brief(source(STYLED), json!({"motion": {"maxDurationMs": 300}}));
    assert_eq!(element(&hurried, "title").motion.as_ref().unwrap().tracks[0].timing.end(), Some(300.0));
    let branded = with_brief(source(STYLED), json!({"stance": "kinetic-poster", "palette": {"accent": "#0a7f5a"}}));
    assert_eq!(
        (&json!(branded.palette)["accent"], &json!(branded.palette)["background"]),
        (&json!("#0a7f5a"), &json!("#111010"))
    );
}

#[test]
fn every_word_of_a_brief_has_its_scale() {
    let words =
        ["editorial", "dashboard", "poster", "product-ui"].into_iter().zip(["calm", "springy", "kinetic", "cinematic"]);
    let mut seen = Vec::new();
    for (hierarchy, personality) in words {
        let scene = with_brief(
            bare(BARE),
            json!({"typography": {"hierarchy": hierarchy}, "motion": {"personality": personality}}),
        );
        let title = element(&scene, "market-title");
        let (height, duration) = (title.bounds.height, title.motion.as_ref().unwrap().tracks[0].timing.duration);
        assert!(
            seen.iter().all(|&(other_height, other_duration)| other_height != height && other_duration != duration)
        );
        seen.push((height, duration));
    }
}

#[test]
fn a_page_designed_in_tones_keeps_its_layout_and_mixes_the_briefs_colours() {
    let html = "<style>body { margin: 0; background: var(--kv-background); font-size: 20px }
        p { margin: 0; height: 40px; background: color-mix(in srgb, var(--kv-accent), var(--kv-surface)) }</style>
        <p data-kv-id=card data-kv-role=card></p>";
    let brief = json!({"stance": "glassmorphic-tech", "palette": {"accent": "#c80000", "surface": "#0000c8"}});
    let design = try_design(Source { brief: serde_json::from_value(brief).unwrap(), ..bare(html) }).unwrap();
    let bounds = element(design.scene(), "card").bounds;
    assert_eq!((bounds.x, bounds.y, bounds.height), (0.0, 0.0, 40.0));
    assert_eq!(crate::support::color_at(&design, keyvis_scene::Moment::Settled, 10, 10), "#640064");
}

#[test]
fn an_edit_that_sets_a_size_or_a_place_leaves_the_stance_its_stylesheet() {
    let page = || bare("<body style='color: #111'><h1 data-kv-id=title>Hello there</h1><p data-kv-id=note>More</p>");
    let stance = || json!({"stance": "kinetic-poster"});
    let title = |scene: &Scene| element(scene, "title").bounds.height;
    for edit in [json!({"op": "move", "id": "note", "dx": 9}), json!({"op": "resize", "id": "note", "width": 300})] {
        let edited = with_brief(Source { edits: vec![serde_json::from_value(edit).unwrap()], ..page() }, stance());
        assert_eq!(title(&edited), title(&with_brief(page(), stance())));
        let exported = keyvis_compile::export_html(&edited, false).unwrap();
        assert_eq!(with_brief(bare(&exported), json!({})).diff(&edited), []);
    }
}
