//! `check`, `golden` and `gate`.

use std::path::Path;

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::support::Sandbox;

fn page(colour: &str, words: &str) -> String {
    format!(
        "<meta name=kv:size content=320x180>\n\
        <h1 data-kv-id=title data-kv-role=headline style='font:30px Inter;color:{colour}'>{words}</h1>"
    )
}

fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

#[test]
fn an_error_means_status_1_and_a_warning_does_not() {
    let sandbox = Sandbox::with_page(&page("#111", "Lorem ipsum"));
    let found = sandbox.run("check page.html --json").exits(1).json()["findings"][0].clone();
    assert_eq!(
        json!([found["rule"], found["severity"], found["id"]]),
        json!(["no_placeholder_copy", "error", "title"])
    );
    let listing = sandbox.run("check page.html --annotate marked.png").exits(1).stdout;
    assert!(listing.starts_with("1. page.html:2:1: error: title: \"Lorem ipsum\" is placeholder"), "{listing}");
    assert_eq!(sandbox.picture("marked.png").dimensions(), (320, 180));

    sandbox.write("page.html", page("#6366f1", "Harbour lights"));
    assert!(sandbox.run("check page.html").succeeds().stdout.ends_with("0 errors, 1 warning\n"));
    sandbox.run("check page.html --strict").exits(1);
    sandbox.write("rules.json", r#"{"rules": {"no_default_ai_indigo": {"severity": "error"}}}"#);
    sandbox.run("check page.html --rules rules.json").exits(1);
    sandbox.run("check page.html --rules gone.json").exits(1).says("gone.json");
}

#[test]
fn a_brief_is_judged_against_and_not_applied() {
    let sandbox = Sandbox::with_page(&page("#111", "Harbour lights"));
    sandbox.write("brief.json", r#"{"goal": "A poster", "stance": "kinetic-poster"}"#);
    let findings = sandbox.run("check page.html --brief brief.json --json").exits(1).json();
    assert_eq!(findings["findings"][0]["rule"], "headline_uses_stance_display_font");
}

#[test]
fn fixes_become_one_version_of_a_project_or_a_new_page() {
    let sandbox = Sandbox::with_page(&page("#ddd", "Harbour lights"));
    sandbox.run("init launch --from page.html").succeeds();
    sandbox.run("check launch --fix --stance kinetic-poster").exits(2).says("does not keep");
    sandbox.run("check launch --fix").succeeds().says("fixed: set_style title");
    sandbox.run("check launch").succeeds();
    sandbox.run("undo launch").succeeds();
    sandbox.run("check launch").exits(1);
    sandbox.write("launch/brief.json", r#"{"editableFields": ["text"]}"#);
    let printed = sandbox.run("check launch --fix").exits(1).says("not fixed, as the brief's editableFields");
    assert!(printed.stdout.contains("text_contrast"), "{}", printed.stdout);

    sandbox.run("check page.html --fix").exits(2);
    sandbox.run("check page.html --fix -o fixed.html").succeeds();
    sandbox.run("check fixed.html").succeeds();
}

#[test]
fn the_corpus_scenes_have_no_errors() {
    let files = ["scenes", "bench"].map(|folder| repository().join("tests/corpus").join(folder).read_dir().unwrap());
    let pages: Vec<_> =
        files.into_iter().flatten().map(|file| file.unwrap().path()).filter(|path| path.is_file()).collect();
    assert!(pages.len() > 30);
    pages.par_iter().for_each(|page| drop(Sandbox::new().run_args(&["check", page.to_str().unwrap()]).succeeds()));
}

#[test]
fn goldens_fail_until_approved_and_say_what_changed() {
    let sandbox = Sandbox::with_page(&page("#111", "Harbour lights"));
    sandbox.run("init launch --from page.html").succeeds();
    assert!(sandbox.run("golden test .").exits(1).stdout.contains("missing  launch"));
    sandbox.run("golden approve .").succeeds();
    assert_eq!(sandbox.run("golden test .").succeeds().stdout, "passed   launch\npassed   page\n2 passed, 0 failed\n");
    sandbox.pipe(r#"[{"op": "move", "id": "title", "dy": 6}]"#, "edit launch --ops -").succeeds();
    let results = sandbox.run("golden test . --json --report out").exits(1).json();
    assert_eq!(results["cases"][0]["summary"], "title moved 6 px down");
    assert_eq!(sandbox.list("out"), ["index.html", "junit.xml"]);
}

#[test]
fn the_project_s_own_goldens_hold() {
    let folder = repository().join("golden");
    Sandbox::new().run_args(&["golden", "test", folder.to_str().unwrap(), "--report", "report"]).succeeds();
}

#[test]
fn a_delivery_needs_review_until_a_judge_passes_it() {
    let sandbox = Sandbox::with_page(&page("#111", "Harbour lights"));
    sandbox.run("init launch --from page.html").succeeds();
    sandbox.run("gate preflight launch --kind live-ui --browser ./none").exits(1).says("preflight failed");
    let result = sandbox.run("gate prove launch").succeeds().stdout;
    sandbox.write("result.txt", &result);
    sandbox.pipe(&result, "gate verify launch -").succeeds();
    assert!(sandbox.run("gate record launch result.txt").exits(1).stdout.starts_with("review-needed\n"));

    let evidence: Value = serde_json::from_str(result.split_once("DESIGN_EVIDENCE:").unwrap().1).unwrap();
    sandbox.write("ruling.json", json!({"judge": "second-model", "judgments": evidence["judgments"]}).to_string());
    assert_eq!(sandbox.run("gate record launch result.txt --ruling ruling.json").succeeds().stdout, "passed\n");

    sandbox.pipe(r#"[{"op": "set_text", "id": "title", "text": "Later"}]"#, "edit launch --ops -").succeeds();
    sandbox.run("gate verify launch result.txt").exits(1).says("not the design as it is now");
}
