use keyvis_agent::{Caller, TOOLS};
use keyvis_project::Commit;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{Desk, scripted};

fn retitle() -> Value {
    json!({ "edits": [{ "op": "set_text", "id": "title", "text": "Bread by six" }] })
}

#[test]
fn every_tool_answers_and_only_those_that_say_so_change_anything() {
    let mut desk = Desk::with_draft();
    let state =
        |desk: &mut Desk| (desk.data("history", json!({})), desk.workspace.folder().read_dir().unwrap().count());
    for tool in TOOLS.iter().filter(|tool| tool.name != "gate" || keyvis_export::ffmpeg_version().is_ok()) {
        let mut plan = scripted("submit_plan");
        plan["brief"]["goal"] = "Sell more rye".into();
        let arguments = match tool.name {
            "preview_plan" | "accept_plan" => plan,
            "write_brief" => scripted("submit_plan")["brief"].clone(),
            "write_draft" => scripted("finish"),
            "edit" => retitle(),
            "rollback" => json!({ "to": 3 }),
            "name_version" => json!({ "name": "first" }),
            "export" => json!({ "file": "rye.json" }),
            _ => json!({}),
        };
        let before = state(&mut desk);
        let answer = desk.call(tool.name, arguments).unwrap_or_else(|error| panic!("{}: {error}", tool.name));
        assert!((1..8000).contains(&answer.text().len()), "{}: {}", tool.name, answer.text());
        assert_eq!(state(&mut desk) != before, tool.mutating, "{}", tool.name);
    }
}

#[test]
fn errors_say_how_to_repair_the_call() {
    let mut desk = Desk::with_draft();
    let mut plan = scripted("submit_plan");
    plan["elements"][0]["anim"] = "fadeInUpp".into();
    for (tool, arguments, words) in [
        ("pictures", json!({}), "did you mean `picture`?"),
        ("picture", json!({ "at": 3 }), "time?, id?, moments?"),
        ("picture", json!({ "time": "soon" }), "time: invalid type"),
        ("picture", json!({ "id": "titel" }), "did you mean `title`?"),
        ("edit", json!({ "edits": [{ "op": "set_txt" }] }), "did you mean `set_text`?"),
        ("write_brief", json!({ "stance": "kinetic" }), "did you mean `kinetic-poster`?"),
        ("write_draft", json!({ "html": " " }), "either html or file"),
        ("preview_plan", plan, "fadeInUp`"),
        ("export", json!({ "file": "rye" }), ".png"),
    ] {
        let error = desk.call(tool, arguments).unwrap_err().to_string();
        assert!(error.contains(words), "{tool}: {error}");
    }
    assert_eq!(desk.version(), 3);
    assert!(Desk::new().call("picture", Value::Null).unwrap_err().hint.contains("write_draft"));
}

#[test]
fn a_change_against_an_older_version_is_refused() {
    let mut desk = Desk::with_draft();
    for (tool, arguments) in
        [("edit", retitle()), ("write_draft", scripted("finish")), ("rollback", json!({ "to": "undo" }))]
    {
        let mut stale = Caller::new(Commit { author: "studio", base: Some(2) });
        assert_eq!(&*desk.workspace.call(tool, arguments, &mut stale).unwrap_err().code, "stale_version");
    }
}

#[test]
fn a_redraft_from_read_draft_does_not_apply_the_edits_twice() {
    let mut desk = Desk::with_draft();
    desk.data("edit", json!({ "edits": r#"[{"op": "insert", "id": "page", "html": "<p>Until noon</p>"}]"# }));
    let html = desk.data("read_draft", json!({}));
    desk.data("write_draft", json!({ "html": html }));
    assert_eq!(desk.data("inspect", json!({})).to_string().matches("Until noon").count(), 1);
}

#[test]
fn a_close_up_is_the_part_of_the_picture_around_its_element() {
    let mut desk = Desk::with_draft();
    let css = "position: absolute; left: 300px; top: 40px; width: 36px; height: 36px; background: #00ff00";
    desk.data(
        "edit",
        json!({ "edits": [{ "op": "insert", "html": format!(r#"<i data-kv-id="dot" style="{css}"></i>"#) }] }),
    );
    let answer = desk.call("picture", json!({ "id": "dot", "size": 200 })).unwrap();
    let picture = image::load_from_memory(&answer.pictures[0].bytes).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (200, 200));
    assert_eq!([62, 66, 134, 138].map(|at| picture[(at, at)].0 == [0, 255, 0]), [false, true, true, false]);
}

#[cfg(unix)]
#[test]
fn an_export_follows_no_link_out_of_its_folder() {
    let (mut desk, outside) = (Desk::with_draft(), tempfile::tempdir().unwrap());
    let exports = desk.workspace.folder().join("exports");
    std::os::unix::fs::symlink(outside.path(), &exports).unwrap();
    assert_eq!(&*desk.call("export", json!({ "file": "a.png" })).unwrap_err().code, "outside_root");
    std::fs::remove_file(&exports).unwrap();
    std::fs::create_dir(&exports).unwrap();
    std::os::unix::fs::symlink(outside.path().join("new.png"), exports.join("a.png")).unwrap();
    assert_eq!(&*desk.call("export", json!({ "file": "a.png" })).unwrap_err().code, "outside_root");
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_model_is_shown_no_file_that_links_out_of_the_root() {
    let outside = tempfile::NamedTempFile::new().unwrap();
    for (tool, name) in [
        ("read_brief", "conventions.md"),
        ("read_brief", "findings.md"),
        ("search_assets", "protocol/harness/library.json"),
    ] {
        let mut desk = Desk::new();
        let (link, shared) = (desk.workspace.folder().join(name), desk.root.path().join("shared"));
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(outside.path(), &link).unwrap();
        assert_eq!(&*desk.call(tool, json!({})).unwrap_err().code, "outside_root", "{name}");
        std::fs::remove_file(&link).unwrap();
        std::fs::write(&shared, "{}").unwrap();
        std::os::unix::fs::symlink(shared, link).unwrap();
        desk.data(tool, json!({}));
    }
}

#[test]
fn an_export_is_what_its_name_says_or_leaves_nothing() {
    let mut desk = Desk::with_draft();
    let exports = desk.workspace.folder().join("exports");
    assert!(desk.call("export", json!({ "file": "films/rye.avi" })).is_err() && !exports.exists());
    desk.data("export", json!({ "file": "rye.scene.json" }));
    keyvis_scene::Scene::from_json(&std::fs::read_to_string(exports.join("rye.scene.json")).unwrap()).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_export_lands_in_its_folder_or_nowhere(parts in prop::collection::vec(prop::sample::select(vec!["..", ".", "a", "exports"]), 0..3)) {
        let mut desk = Desk::with_draft();
        let file = [parts, vec!["rye.html"]].concat().join("/");
        match desk.call("export", json!({ "file": file })) {
            Ok(answer) => prop_assert!(answer.data["file"].as_str().unwrap().starts_with("design/exports/")),
            Err(error) => prop_assert_eq!(&*error.code, "outside_root"),
        }
        prop_assert_eq!(desk.root.path().read_dir().unwrap().count(), 1);
    }
}
