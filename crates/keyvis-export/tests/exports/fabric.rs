//! What the Fabric.js JSON holds. The browser tests give it to Fabric itself.

use keyvis_export::fabric;
use serde_json::{Value, json};

use crate::pages::{CARD, design};

fn exported(body: &str) -> Value {
    serde_json::from_str(&fabric(design(body).scene()).unwrap().text).unwrap()
}

fn objects(parent: &Value) -> Vec<&Value> {
    let children = parent["objects"].as_array().into_iter().flatten();
    children.flat_map(|child| std::iter::once(child).chain(objects(child))).collect()
}

fn by_id<'a>(document: &'a Value, id: &str) -> &'a Value {
    let found = Vec::from_iter(objects(document).into_iter().filter(|object| object["id"] == id));
    assert_eq!(found.len(), 1, "{id}");
    found[0]
}

#[test]
fn a_headline_is_one_text_with_styled_runs() {
    let document = exported(CARD);
    let title = by_id(&document, "title");
    assert_eq!([&title["type"], &title["text"], &title["role"]], ["IText", "Ship faster now", "headline"]);
    let [range] = title["styles"].as_array().unwrap().as_slice() else { panic!("{title}") };
    assert_eq!([&range["start"], &range["end"]], [5, 11]);
    assert_eq!([&range["style"]["fill"], &range["style"]["fontStyle"]], ["#cc3300", "italic"]);
    assert_eq!(by_id(&document, "stress")["tone"], "accent");
}

#[test]
fn a_wrapped_paragraph_wraps_again() {
    let document = exported(CARD);
    let body = by_id(&document, "body");
    assert_eq!([&body["type"], &body["text"]], ["Textbox", "Several ordinary words wrapping naturally"]);
}

#[test]
fn shapes_shadows_tones_and_keyframes_are_kept() {
    let document = exported(CARD);
    let card = &by_id(&document, "card")["objects"][0];
    assert_eq!([&card["type"], &card["fillTone"]], ["Rect", "surface"]);
    assert_eq!(card["shadow"], json!({"color": "#00000044", "blur": 8.0, "offsetX": 0.0, "offsetY": 4.0}));
    assert_eq!([&by_id(&document, "cta")["text"], &by_id(&document, "spacer")["layer"]], ["Start", "extras"]);
    let moving = objects(&document).into_iter().find(|object| object["motion"].is_object()).unwrap();
    assert_eq!([&moving["element"], &moving["motion"]["tracks"][0]["origin"]["preset"]], ["title", "fadeInUp"]);
    assert_eq!(document["keyvis"]["version"], 1);
    assert_eq!(document["keyvis"]["flattened"], json!([]));
}

#[test]
fn only_the_node_that_fabric_cannot_draw_becomes_an_image() {
    let glass = CARD.replace("background: #eef;", "backdrop-filter: blur(4px);").replace("box-shadow", "--unused");
    let vectors = fabric(design(&glass).scene()).unwrap();
    let document: Value = serde_json::from_str(&vectors.text).unwrap();
    assert_eq!(objects(&document).iter().filter(|object| object["type"] == "Image").count(), 1);
    assert_eq!(document["keyvis"]["flattened"], json!([{"id": "card", "reason": "backdrop filters"}]));
    assert!(vectors.diagnostics[0].message.contains("`card`"));
    assert_eq!(by_id(&document, "title")["type"], "IText");
}

#[test]
fn text_under_a_filter_or_a_mask_stays_text() {
    for effect in ["filter: drop-shadow(0 2px 3px red)", "filter: invert(1)", "mask: linear-gradient(red, #0000)"] {
        let document = exported(&CARD.replace("width: 260px", effect));
        assert_eq!(by_id(&document, "cta")["text"], "Start", "{effect}");
    }
}

#[test]
fn text_under_a_filter_keeps_the_fade_and_the_blur_around_it() {
    let within = |style| exported(&format!(r#"<div style="filter: invert(1)"><p style="{style}">Faint</p></div>"#));
    let is_text = |object: &Value| object["text"] == "Faint";
    let faded = within("opacity: 0.25");
    assert!(objects(&faded).into_iter().any(|it| it["opacity"] == 0.25 && objects(it).into_iter().any(is_text)));
    assert!(!objects(&within("filter: blur(8px)")).into_iter().any(is_text));
}

/// Fabric throws while drawing one.
#[test]
fn no_offset_shadow_lies_under_a_clip_path() {
    let document = exported(&format!(r#"<div style="overflow: hidden; width: 200px">{CARD}</div>"#));
    let clipped = Vec::from_iter(objects(&document).into_iter().filter(|object| object["clipPath"].is_object()));
    assert!(!clipped.is_empty());
    assert!(clipped.into_iter().flat_map(objects).all(|object| object["shadow"].is_null()));
}
