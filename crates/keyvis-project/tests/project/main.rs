//! Projects, as the command line, the studio and agents use them.

mod data;
mod editing;
mod formats;
mod history;
mod keeping;

use keyvis_compile::Environment;
use keyvis_project::{Commit, Outcome, Project, parse_edits};
use keyvis_scene::Diagnostic;
use tempfile::TempDir;

const PAGE: &str = r#"<!doctype html><meta name="kv:size" content="400x200">
<body data-kv-id="page" data-kv-tone="background" style="background: #fff; font: 16px Inter">
<h1 data-kv-id="title" data-kv-role="headline" data-kv-tone="ink" style="color: #111">Hello</h1>
<div data-kv-id="row" style="display: flex; gap: 8px">
  <a data-kv-id="cta" data-kv-role="cta" data-kv-tone="accent" style="background: #c22; color: #fff">Start</a>
  <span data-kv-id="badge">New</span>
</div>"#;
const ANYONE: Commit = Commit { author: "test", base: None };

fn start() -> (TempDir, Project) {
    let folder = tempfile::tempdir().unwrap();
    let project = Project::init(folder.path(), Some(PAGE), None, &Environment::default(), "test").unwrap();
    (folder, project)
}

fn edit(project: &Project, edits: serde_json::Value) -> Result<Outcome, Diagnostic> {
    project.edit(&parse_edits(&edits.to_string())?, ANYONE)
}

fn retitle(project: &Project, text: &str) -> Outcome {
    edit(project, serde_json::json!({"op": "set_text", "id": "title", "text": text})).unwrap()
}

fn words(project: &Project, id: &str) -> String {
    project.design().unwrap().scene().element(id).unwrap().text.clone().unwrap()
}
