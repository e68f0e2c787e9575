use serde_json::{Value, json};

use crate::Desk;

fn assets(desk: &mut Desk, arguments: Value) -> Vec<Value> {
    desk.data("search_assets", arguments)["assets"].as_array().unwrap().clone()
}

#[test]
fn the_plainest_match_leads() {
    let mut desk = Desk::new();
    for (kind, query, name) in [
        ("icon", "leaf", "leaf"),
        ("icon", "Home", "house"),
        ("icon", "arrow right", "arrow-right"),
        ("icon", "rockets", "rocket"),
        ("preset", "a number that counts", "countUp"),
        ("font", "condensed poster", "Anton"),
        ("background", "blueprint", "grid"),
        ("text-effect", "neon", "neon-glow"),
    ] {
        assert_eq!(assets(&mut desk, json!({ "type": kind, "query": query, "limit": 1 }))[0]["name"], name);
    }
    assert!(desk.data("search_assets", json!({ "query": "zzzz" }))["hint"].is_string());
}

#[test]
fn whatever_is_found_can_be_used_as_it_says() {
    let mut desk = Desk::with_draft();
    std::fs::create_dir(desk.root.path().join("photos")).unwrap();
    image::RgbImage::new(6, 4).save(desk.root.path().join("photos/rye #1.png")).unwrap();
    let mut html = String::new();
    for (kind, shape) in [
        ("text-effect", r#"<p style="USE">Rye</p>"#),
        ("background", r#"<p style="USE">Rye</p>"#),
        ("font", r#"<p style="USE">Rye</p>"#),
        ("preset", "<p USE>Rye</p>"),
        ("image", "USE"),
        ("icon", "USE"),
    ] {
        let found = assets(&mut desk, json!({ "type": kind, "limit": 40 }));
        assert!(!found.is_empty(), "{kind}");
        let uses =
            found.iter().map(|asset| asset["use"].as_str().unwrap()).filter(|usage| !usage.contains("set_camera"));
        html.extend(uses.map(|usage| shape.replace("USE", usage)));
    }
    assert_eq!(desk.data("write_draft", json!({ "html": html }))["diagnostics"], json!([]));
}

#[test]
fn a_project_extends_the_library() {
    let mut desk = Desk::new();
    let folder = desk.workspace.folder().join("protocol/harness");
    std::fs::create_dir_all(&folder).unwrap();
    let own = json!({ "backgrounds": { "linen": { "about": "Our cloth", "css": "background: linen" }, "grid": null } });
    std::fs::write(folder.join("library.json"), own.to_string()).unwrap();
    let found = Value::from(assets(&mut desk, json!({ "type": "background", "limit": 99 }))).to_string();
    assert!(found.contains("Our cloth") && !found.contains("graph paper"));
}
