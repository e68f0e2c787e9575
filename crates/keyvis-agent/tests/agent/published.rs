//! What is written about the tools stays true.

use std::fs;
use std::path::{Path, PathBuf};

use keyvis_agent::{TOOLS, guide, tool_table};
use keyvis_compile::Preset;
use serde_json::{Value, json};

use crate::Desk;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

#[track_caller]
fn assert_generated(path: &str, expected: &str) {
    let found = fs::read_to_string(in_repository(path)).unwrap_or_default();
    if found != expected && std::env::var_os("KEYVIS_UPDATE").is_some() {
        fs::write(in_repository(path), expected).unwrap();
    }
    assert!(found == expected, "{path} is out of date; KEYVIS_UPDATE=1 rewrites it");
}

#[test]
fn the_docs_table_and_the_published_list_come_from_the_registry() {
    let page = fs::read_to_string(in_repository("docs/agents.md")).unwrap();
    let (before, table) = page.split_at(page.find("| Tool |").unwrap());
    let after = &table[table.find("\n\n").unwrap() + 1..];
    assert_generated("docs/agents.md", &format!("{before}{}{after}", tool_table()));
    assert_generated("protocol/tools.json", &format!("{:#}\n", json!({ "version": 1, "tools": TOOLS })));
}

#[test]
fn schemas_are_plain_objects_that_fit_a_context() {
    for tool in TOOLS {
        let schema = Value::from(tool.schema());
        assert!(schema["type"] == "object" && !schema.to_string().contains("$ref"), "{}", tool.name);
        assert!([tool.description, tool.use_when, tool.do_not_use_when].iter().all(|text| !text.is_empty()));
    }
    assert!(json!(TOOLS).to_string().len() < 32_000);
}

#[test]
fn the_guides_page_and_edit_work_and_its_presets_exist() {
    let between = |start: &str, end: &str| guide().split_once(start).unwrap().1.split_once(end).unwrap().0;
    let mut desk = Desk::new();
    desk.data("write_brief", json!({ "stance": "minimalist-editorial" }));
    assert_eq!(desk.data("write_draft", json!({ "html": between("```html", "```") }))["diagnostics"], json!([]));
    assert_eq!(desk.data("check", json!({}))["findings"], json!([]));
    desk.data("edit", serde_json::from_str(between("a list such as `", "`")).unwrap());
    let presets = between("Entrances:", "CSS").replace("Loops:", "");
    for name in presets.split([',', '.']).map(str::trim).filter(|name| !name.is_empty()) {
        assert_eq!(Preset::find(name).unwrap().name, name);
    }
}

#[test]
fn the_examples_compile_without_warnings_and_pass_the_checks() {
    for name in ["night-train", "jazz-weekend", "seed-swap"] {
        let read = |file: &str| fs::read_to_string(in_repository(&format!("examples/{name}/{file}"))).unwrap();
        let mut desk = Desk::new();
        desk.data("write_brief", serde_json::from_str(&read("brief.json")).unwrap());
        assert_eq!(desk.data("write_draft", json!({ "html": read("page.html") }))["diagnostics"], json!([]), "{name}");
        let report = desk.data("check", json!({}));
        assert_eq!(report["passed"], true, "{name}: {report}");
    }
}
