//! A project's changes to the rules, and the annotated picture.

use std::fs;

use keyvis_scene::{Diagnostic, Severity};
use keyvis_verify::check::{CheckOptions, Rules, annotate, check};

use crate::design;

fn rules(changes: &str) -> Result<Rules, Diagnostic> {
    let project = tempfile::tempdir().unwrap();
    fs::create_dir(project.path().join("protocol")).unwrap();
    fs::write(project.path().join("protocol/rules.json"), changes).unwrap();
    Rules::of_project(project.path())
}

fn found(changes: &str, body: &str) -> Vec<(String, Severity)> {
    let report = check(design(body), &CheckOptions { rules: rules(changes).unwrap(), brief: None }).unwrap();
    report.findings.into_iter().map(|finding| (finding.rule, finding.severity)).collect()
}

#[test]
fn a_project_changes_severities_and_thresholds() {
    let small = "<p data-kv-id=t style='font-size:10px'>Morning light</p>";
    let with = |rule: &str| found(&format!("\u{feff}{{\"rules\": {{\"text_large_enough\": {rule}}}}}"), small);
    assert_eq!(with("{}"), [("text_large_enough".to_owned(), Severity::Warning)]);
    assert_eq!(with(r#"{"mild": "error"}"#)[0].1, Severity::Error);
    assert_eq!(with(r#"{"severity": "off"}"#), []);
    assert_eq!(with(r#"{"limits": {"px": {"mild": 9}}}"#), []);
}

#[test]
fn a_project_extends_a_list_and_keeps_what_was_in_it() {
    let changes = r#"{"rules": {"no_placeholder_copy": {"limits": {"+phrases": ["copy to come"]}}}}"#;
    for words in ["Copy to come", "Lorem ipsum"] {
        assert_eq!(found(changes, &format!("<p data-kv-id=t>{words}</p>"))[0].0, "no_placeholder_copy");
    }
}

#[test]
fn a_project_adds_rules_of_its_own() {
    let changes = r##"{"bans": {"old_brand": {"severity": "error",
        "limits": {"phrases": ["Acme Cloud"], "colours": ["#b00020"], "fonts": ["anton"], "hint": "we renamed"}}}}"##;
    for content in [">Try Acme cloud", "style='color:#b00020'>Try it", "style='font-family:Anton'>Try it"] {
        assert_eq!(
            found(changes, &format!("<p data-kv-id=t {content}</p>")),
            [("old_brand".to_owned(), Severity::Error)]
        );
    }
    assert_eq!(found(changes, "<p data-kv-id=t>Acme Cloudberry</p>"), []);
}

#[test]
fn a_mistake_in_the_rules_is_named() {
    let mistakes = [
        (r#"{"rules": {"text_contrst": {}}}"#, "text_contrst"),
        (r#"{"rules": {"text_contrast": {"severity": "fatal"}}}"#, "fatal"),
        (r#"{"version": 2}"#, "version is 2"),
        ("{", "line 1"),
    ];
    for (changes, cause) in mistakes {
        let message = rules(changes).unwrap_err().message;
        assert!(message.contains("rules.json") && message.contains(cause), "{message}");
    }
}

#[test]
fn the_annotated_picture_boxes_each_finding() {
    let design = design("<p data-kv-id=t style='top:80px;color:#ddd'>Morning light</p>");
    let report = check(design.clone(), &CheckOptions::default()).unwrap();
    let (area, picture) = (report.findings[0].area.unwrap(), annotate(&*design, &report, 1.0).unwrap());
    let is_red = |x: f32, y: f32| {
        let colour = picture.pixel(x as u32, y as u32);
        colour.r > 180 && colour.g < 80
    };
    assert!((0..5).any(|below| is_red(area.center().x, area.bottom() + below as f32)));
    assert!(!is_red(300.0, 170.0));
}
