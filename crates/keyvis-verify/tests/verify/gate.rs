//! The gate refuses whatever breaks the contract, and passes only what a judge passed.

use std::fs;
use std::path::{Path, PathBuf};

use keyvis_scene::Source;
use keyvis_verify::check::Rules;
use keyvis_verify::gate::{Delivery, Gate, Kind, Outcome, Ruling, Terms, Verdict};
use serde_json::{Value, json};

use crate::{compile, design};

const BODY: &str = "<p data-kv-id=title data-kv-role=headline>Harbour lights</p>";

struct Proved {
    /// Holds `project`, so that there is somewhere outside it.
    outer: tempfile::TempDir,
    gate: Gate,
    delivery: Delivery,
}

impl Proved {
    fn new(body: &str) -> Self {
        let outer = tempfile::tempdir().unwrap();
        fs::create_dir(outer.path().join("project")).unwrap();
        let gate = Gate::open(&outer.path().join("project"), Kind::DesignOnly, None).unwrap();
        let delivery = gate.prove(design(body)).unwrap().delivery;
        Self { outer, gate, delivery }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.outer.path().join("project").join(name)
    }

    fn changed(&self, change: impl FnOnce(&mut Value)) -> String {
        let mut evidence = json!(self.delivery.evidence);
        change(&mut evidence);
        format!("ARTIFACT: {}\nDESIGN_EVIDENCE: {evidence}", self.delivery.artifact)
    }

    #[track_caller]
    fn refuses(&self, result: &str, cause: &str) {
        let error = self.gate.verify(result).unwrap_err();
        assert!(&*error.code == "contract" && error.message.contains(cause), "{error}");
    }

    /// A ruling that fails one row, or none.
    fn ruling(&self, failed: Option<&str>) -> Ruling {
        let mut judgments = self.delivery.evidence.judgments.clone();
        for (row, judgment) in &mut judgments {
            judgment.verdict = if failed == Some(row) { Verdict::Fail } else { Verdict::Pass };
        }
        Ruling { judge: "second-model".to_owned(), judgments, usage: json!({"tokens": 12}) }
    }

    fn outcome(&self, ruling: Option<Ruling>) -> Outcome {
        let verified = self.gate.verify(&self.delivery.to_string()).unwrap();
        self.gate.record(&verified, ruling, self.gate.next_attempt().unwrap()).unwrap().outcome
    }
}

fn project_with(file: &str, contents: &str) -> tempfile::TempDir {
    let project = tempfile::tempdir().unwrap();
    let path = project.path().join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
    project
}

#[test]
fn an_honest_delivery_has_exactly_the_agreed_keys_and_verifies() {
    let proved = Proved::new(BODY);
    let keys = Vec::from_iter(json!(proved.delivery.evidence).as_object().unwrap().keys().cloned()).join(" ");
    assert_eq!(keys, "kind artifact_sha256 signals desktop desktop_sha256 mobile mobile_sha256 laws judgments");
    let verified = proved.gate.verify(&format!("{}\n", proved.delivery).replace('\n', "\r\n")).unwrap();
    let widths = [&verified.desktop, &verified.mobile].map(|png| image::load_from_memory(png).unwrap().width());
    assert_eq!(widths, [320, 390]);
    proved.gate.confirm(&verified, design(BODY)).unwrap();
}

#[test]
fn a_page_with_no_size_of_its_own_is_laid_out_again_for_the_phone() {
    let project = tempfile::tempdir().unwrap();
    let html = format!("<style>body{{color:#000}}@media(max-width:400px){{body{{background:#fcc}}}}</style>{BODY}");
    let gate = Gate::open(project.path(), Kind::DesignOnly, None).unwrap();
    gate.prove(compile(Source { html, ..Source::default() })).unwrap();
    let mobile = image::open(project.path().join("delivery/mobile.png")).unwrap().into_rgb8();
    assert_eq!((mobile.dimensions(), mobile[(0, 0)].0), ((390, 844), [255, 204, 204]));
}

#[test]
fn a_record_of_version_1_is_read() {
    let project = project_with("delivery/record.json", include_str!("samples/record.json"));
    let gate = Gate::open(project.path(), Kind::DesignOnly, None).unwrap();
    assert_eq!((gate.records().unwrap()[0].outcome, gate.next_attempt().unwrap()), (Outcome::Repair, 2));
}

#[test]
fn an_extra_or_missing_key_is_refused() {
    let proved = Proved::new(BODY);
    proved.refuses(&proved.changed(|evidence| evidence["note"] = json!("")), "unknown field `note`");
    for key in json!(proved.delivery.evidence).as_object().unwrap().keys() {
        let result = proved.changed(|evidence| drop(evidence.as_object_mut().unwrap().remove(key)));
        proved.refuses(&result, &format!("missing field `{key}`"));
    }
    proved.refuses(&format!("Done!\n{}", proved.delivery), "two lines");
}

#[test]
fn a_changed_byte_is_refused() {
    let proved = Proved::new(BODY);
    for name in ["delivery/design.svg", "delivery/desktop.png", "delivery/mobile.png"] {
        let original = fs::read(proved.path(name)).unwrap();
        let mut changed = original.clone();
        changed[original.len() / 2] ^= 1;
        fs::write(proved.path(name), changed).unwrap();
        proved.refuses(&proved.delivery.to_string(), &format!("{name} does not have the hash"));
        fs::write(proved.path(name), original).unwrap();
    }
}

#[test]
fn a_changed_kind_or_a_wrong_law_is_refused() {
    let proved = Proved::new(BODY);
    proved.refuses(&proved.changed(|evidence| evidence["kind"] = json!("live-ui")), "its kind is live-ui");
    for laws in [json!(["taste.md"]), json!(["taste.md", "mine.md"]), json!(["taste.md", "motion.md", "motion.md"])] {
        proved.refuses(&proved.changed(|evidence| evidence["laws"] = laws), "laws must be exactly");
    }
}

#[test]
fn a_row_that_is_missing_extra_or_bound_to_the_wrong_shot_is_refused() {
    let proved = Proved::new(BODY);
    let rows = |change: fn(&mut Value)| proved.changed(|evidence| change(&mut evidence["judgments"]));
    proved.refuses(&rows(|rows| drop(rows.as_object_mut().unwrap().remove("colour"))), "`colour` is missing");
    proved.refuses(&rows(|rows| rows["vibes"] = rows["colour"].clone()), "no row `vibes`");
    proved.refuses(&rows(|rows| rows["colour"]["shot"] = json!("mobile")), "`colour` must cite the desktop");
    proved.refuses(&rows(|rows| rows["mobile_legibility"]["shot"] = json!("delivery/desktop.png")), "cite the mobile");
    proved.refuses(&rows(|rows| rows["colour"]["reason"] = json!(" ")), "no reason");
    proved.gate.verify(&rows(|rows| rows["colour"]["shot"] = json!("delivery/desktop.png"))).unwrap();
}

#[test]
fn a_path_out_of_the_project_is_refused() {
    let proved = Proved::new(BODY);
    let outside = proved.outer.path().join("copy.png");
    fs::copy(proved.path("delivery/desktop.png"), &outside).unwrap();
    for path in [Path::new("../copy.png"), &outside] {
        proved.refuses(&proved.changed(|evidence| evidence["desktop"] = json!(path)), "leads out of the project");
    }
    proved.refuses(&proved.changed(|evidence| evidence["desktop"] = json!("delivery")), "not a plain file");
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_is_neither_read_nor_written_through() {
    let proved = Proved::new(BODY);
    let outside = proved.outer.path().join("elsewhere");
    fs::rename(proved.path("delivery"), &outside).unwrap();
    std::os::unix::fs::symlink(&outside, proved.path("delivery")).unwrap();
    proved.refuses(&proved.delivery.to_string(), "leads out of the project");
    assert_eq!(&*proved.gate.prove(design(BODY)).unwrap_err().code, "contract");
}

#[test]
fn an_oversized_result_artifact_or_proof_is_refused() {
    let proved = Proved::new(BODY);
    let long = proved.changed(|evidence| evidence["judgments"]["copy"]["reason"] = json!("x".repeat(128_000)));
    proved.refuses(&long, "the result is larger than the limit of 128000");
    for (name, limit) in [("delivery/mobile.png", 50_000_000), ("delivery/design.svg", 10_000_000)] {
        fs::File::options().write(true).open(proved.path(name)).unwrap().set_len(limit + 1).unwrap();
        proved.refuses(&proved.delivery.to_string(), &format!("{name} is larger than the limit of {limit}"));
    }
}

#[test]
fn forged_signals_and_a_stale_artifact_are_not_confirmed() {
    let filler = "<p data-kv-id=title>Lorem ipsum</p>";
    let proved = Proved::new(filler);
    let forged =
        proved.gate.verify(&proved.changed(|evidence| evidence["signals"]["checks"]["errors"] = json!({}))).unwrap();
    assert!(proved.gate.confirm(&forged, design(filler)).unwrap_err().message.contains("signals"));
    assert!(proved.gate.confirm(&forged, design(BODY)).unwrap_err().message.contains("artifact"));
}

#[test]
fn only_a_judge_passes_a_delivery_and_a_failure_gets_one_repair() {
    let proved = Proved::new(BODY);
    let failing = || Some(proved.ruling(Some("originality")));
    let outcomes = [None, failing(), failing(), Some(proved.ruling(None))].map(|ruling| proved.outcome(ruling));
    assert_eq!(outcomes, [Outcome::ReviewNeeded, Outcome::Repair, Outcome::ReviewNeeded, Outcome::Passed]);
    let records = proved.gate.records().unwrap();
    assert_eq!(Vec::from_iter(records.iter().map(|record| record.attempt)), [1, 1, 2, 1]);
    assert_eq!(records[3].ruling, Some(proved.ruling(None)));
}

#[test]
fn a_judge_cannot_pass_a_failed_check_or_skip_a_row() {
    let proved = Proved::new("<p data-kv-id=title>Lorem ipsum</p>");
    assert_eq!(proved.outcome(Some(proved.ruling(None))), Outcome::Repair);
    let mut partial = proved.ruling(None);
    partial.judgments.remove("copy");
    let verified = proved.gate.verify(&proved.delivery.to_string()).unwrap();
    assert_eq!(&*proved.gate.record(&verified, Some(partial), 1).unwrap_err().code, "contract");
}

#[test]
fn the_preflight_stops_at_a_missing_font_browser_or_law() {
    let project = project_with("protocol/gate.json", r#"{"+laws": ["brand.md"]}"#);
    assert!(Gate::open(project.path(), Kind::DesignOnly, None).unwrap_err().message.contains("`brand.md` is missing"));
    let project = tempfile::tempdir().unwrap();
    let no_browser = Gate::open(project.path(), Kind::LiveUi, Some(&project.path().join("chromium")));
    assert_eq!(&*no_browser.unwrap_err().code, "preflight");
    let gate = Gate::open(project.path(), Kind::DesignOnly, None).unwrap();
    let error = gate.prove(design("<p style='font-family:Harbour Grotesk'>Hi</p>")).unwrap_err();
    assert!(&*error.code == "preflight" && !project.path().join("delivery").exists(), "{error}");
}

#[test]
fn the_rubric_has_a_project_s_own_laws_and_rows() {
    let rows = r#"{"rows": {"motion": null, "logo": {"shot": "mobile", "question": "Is the logo whole?"}}}"#;
    let project = project_with("protocol/judgments.json", rows);
    fs::create_dir(project.path().join("protocol/laws")).unwrap();
    fs::write(project.path().join("protocol/laws/taste.md"), "Only green.").unwrap();
    let terms = Terms::of_project(project.path()).unwrap();
    let rubric = terms.rubric();
    assert!(
        rubric.starts_with("Only green.\n\n# Motion") && rubric.contains("`logo` (mobile shot): Is the logo whole?")
    );
    assert!(!rubric.contains("`motion`"));
    let rules = Rules::default();
    assert!(terms.rows.values().flat_map(|row| &row.checks).all(|rule| rules.names().contains(&&**rule)));
}
