//! What an edit says, and when it is refused.

use keyvis_project::{Commit, parse_brief, parse_edits};
use keyvis_scene::ChangeKind;
use serde_json::json;

use crate::{ANYONE, PAGE, edit, retitle, start, words};

#[test]
fn an_edit_says_what_changed() {
    let (_folder, project) = start();
    let edits = json!([{"op": "move", "id": "row", "dy": 6}, {"op": "set_palette", "palette": {"accent": "#0a7f5a"}}]);
    let outcome = edit(&project, edits).unwrap();
    let said: Vec<_> = outcome.changes.iter().map(|change| change.message.as_str()).collect();
    assert_eq!((outcome.version, said), (2, vec!["accent changed from #cc2222 to #0a7f5a", "row moved 6 px down"]));
}

#[test]
fn one_bad_edit_refuses_them_all_and_says_why() {
    let (_folder, project) = start();
    let cases = [
        (json!({"op": "remove", "id": "bagde"}), "did you mean `badge`?"),
        (json!({"op": "set_txt", "id": "cta", "text": ""}), "did you mean `set_text`?"),
        (json!({"op": "set_text", "id": "cta"}), "missing field `text`"),
        (json!({"op": "set_style", "id": "cta", "css": "font-size: huge"}), "huge"),
        (json!({"op": "set_style", "id": "cta", "css": "color: red} body{display: none"}), "not a list of CSS"),
        (json!({"op": "set_style", "id": "cta", "css": "width: calc(1px"}), "not a list of CSS"),
        (json!({"op": "set_tone", "id": "cta", "tone": "loud"}), "loud"),
        (json!({"op": "set_anim", "id": "cta", "preset": "fadeInUpp"}), "did you mean `fadeInUp`?"),
        (json!({"op": "set_anim", "id": "cta", "duration": -1}), "above 0"),
        (json!({"op": "set_palette", "palette": {"accent": "#12"}}), "not a colour"),
        (json!({"op": "set_stance", "stance": "kinetic"}), "did you mean `kinetic-poster`?"),
        (json!({"op": "set_keyframe", "id": "cta", "property": "opacity", "time": 0, "value": "7"}), "not a value"),
        (json!({"op": "set_image", "id": "cta", "src": "gone.png"}), "gone.png"),
        (json!({"op": "set_icon", "id": "cta", "icon": "arow-right"}), "arrow-right"),
        (json!({"op": "insert", "html": "<p data-kv-id=cta>"}), "already in use"),
        (json!({"op": "reorder", "id": "cta", "index": 2}), "from 0 to 1"),
        (json!({"op": "remove", "id": "page"}), "the whole page"),
        (json!({"op": "set_camera", "preset": "fadeIn"}), "not a camera move"),
        (json!({"op": "set_size", "width": 0, "height": 10}), "above 0"),
    ];
    for (bad, cause) in cases {
        let refusal = edit(&project, json!([{"op": "set_text", "id": "title", "text": "Lost"}, bad])).unwrap_err();
        assert!(refusal.message.starts_with("edit 2") && refusal.to_string().contains(cause), "{bad}: {refusal}");
    }
    assert!(edit(&project, json!({"op": "set_size", "width": 900_000, "height": 900_000})).is_err());
    assert_eq!((project.history().unwrap().len(), words(&project, "title").as_str()), (1, "Hello"));
}

#[test]
fn a_stale_edit_is_refused() {
    let (_folder, project) = start();
    retitle(&project, "Newer");
    let late = parse_edits(r#"{"op": "set_text", "id": "title", "text": "Older"}"#).unwrap();
    let refusal = project.edit(&late, Commit { author: "studio", base: Some(1) }).unwrap_err();
    assert_eq!((&*refusal.code, words(&project, "title").as_str()), ("stale_version", "Newer"));
    project.edit(&late, Commit { author: "studio", base: Some(2) }).unwrap();
    assert_eq!(project.history().unwrap()[2].author, "studio");
}

#[test]
fn a_lock_guards_an_element_and_what_it_holds() {
    let (_folder, project) = start();
    edit(&project, json!({"op": "lock", "id": "badge"})).unwrap();
    for refused in [
        json!({"op": "hide", "id": "badge"}),
        json!({"op": "remove", "id": "row"}),
        json!({"op": "set_text", "id": "row", "text": ""}),
    ] {
        assert_eq!(&*edit(&project, refused).unwrap_err().code, "locked");
    }
    edit(&project, json!([{"op": "lock", "id": "badge", "locked": false}, {"op": "lock", "id": "row"}])).unwrap();
    assert_eq!(&*edit(&project, json!({"op": "move", "id": "cta", "dx": 1})).unwrap_err().code, "locked");
    retitle(&project, "Free");
}

#[test]
fn editable_fields_limit_what_may_change() {
    let (folder, project) = start();
    edit(&project, json!({"op": "group", "ids": ["cta", "badge"], "new_id": "pair"})).unwrap();
    std::fs::write(
        folder.path().join("brief.json"),
        r#"{"editableFields": ["headline.text", "cta", "palette.accent", "html"]}"#,
    )
    .unwrap();
    let cases = [
        (json!({"op": "set_text", "id": "title", "text": "Yes"}), true),
        (json!({"op": "set_style", "id": "title", "css": "color: red"}), false),
        (json!({"op": "set_style", "id": "cta", "css": "color: red"}), true),
        (json!({"op": "remove", "id": "badge"}), false),
        (json!({"op": "hide", "id": "pair"}), false),
        (json!({"op": "set_palette", "palette": {"accent": "green"}}), true),
        (json!({"op": "set_palette", "palette": {"ink": "green"}}), false),
        (json!({"op": "set_stance", "stance": "kinetic-poster"}), false),
    ];
    for (tried, allowed) in cases {
        let refusal = edit(&project, tried.clone()).err().map(|refusal| refusal.code);
        assert_eq!(refusal.as_deref(), (!allowed).then_some("not_editable"), "{tried}");
    }
}

#[test]
fn a_new_draft_keeps_the_edits_even_those_that_do_not_apply() {
    let (_folder, project) = start();
    retitle(&project, "Mine");
    edit(&project, json!({"op": "set_text", "id": "badge", "text": "Sale"})).unwrap();

    let outcome = project.import(&PAGE.replace("badge", "tag").replace("Start", "Go"), None, ANYONE).unwrap();
    let skipped: Vec<_> = outcome.diagnostics.iter().filter(|found| &*found.code == "edit_skipped").collect();
    assert!(matches!(skipped[..], [only] if only.message.contains("set_text badge")), "{skipped:?}");
    assert_eq!(["title", "cta", "tag"].map(|id| words(&project, id)), ["Mine", "Go", "New"]);

    retitle(&project, "Still mine");
    assert_eq!(project.import(PAGE, None, ANYONE).unwrap().diagnostics, []);
    assert_eq!(words(&project, "badge"), "Sale");
}

#[test]
fn importing_an_export_does_not_repeat_its_edits() {
    let (_folder, project) = start();
    let edits = json!([
        {"op": "move", "id": "title", "dx": 20}, {"op": "duplicate", "id": "cta"}, {"op": "remove", "id": "badge"},
        {"op": "insert", "html": "<p>More</p>"}, {"op": "set_palette", "palette": {"accent": "teal"}},
        {"op": "set_style", "id": "title", "css": "left: 5px; position: relative"}, {"op": "move", "id": "title", "dx": 20},
        {"op": "set_text", "id": "cta", "text": "Go"}, {"op": "lock", "id": "cta"},
    ]);
    edit(&project, edits).unwrap();
    let html = keyvis_compile::export_html(project.design().unwrap().scene(), false).unwrap();
    let outcome = project.import(&html, None, ANYONE).unwrap();
    assert_eq!((outcome.changes, outcome.diagnostics), (vec![], vec![]));
}

#[test]
fn writing_the_brief_is_a_version_and_loses_nothing_written_by_hand() {
    let (folder, project) = start();
    std::fs::write(folder.path().join("brief.json"), r#"{"goal": "By hand"}"#).unwrap();
    retitle(&project, "Edited");
    project.undo(ANYONE).unwrap();
    assert_eq!(project.brief().unwrap().goal, "By hand");

    let brief = parse_brief(r##"{"palette": {"accent": "#0a7f5a"}}"##).unwrap();
    assert_eq!(project.write_brief(&brief, ANYONE).unwrap().changes[0].kind, ChangeKind::Palette);
    assert_eq!(keyvis_project::read_brief(&folder.path().join("brief.json")).unwrap(), brief);
    project.undo(ANYONE).unwrap();
    assert_eq!(keyvis_project::read_brief(&folder.path().join("brief.json")).unwrap().goal, "By hand");
}

#[test]
fn an_export_of_an_undone_version_does_not_repeat_the_edits_that_remain() {
    let (_folder, project) = start();
    edit(&project, json!({"op": "move", "id": "title", "dx": 20})).unwrap();
    retitle(&project, "Undone");
    let html = keyvis_compile::export_html(project.design().unwrap().scene(), false).unwrap();
    project.undo(ANYONE).unwrap();
    let imported = project.import(&html, None, ANYONE).unwrap();
    assert_eq!((project.diff(3, imported.version).unwrap(), imported.diagnostics), (vec![], vec![]));

    let (_folder, other) = start();
    retitle(&other, "Unrelated");
    assert_eq!(&*other.import(&html, None, ANYONE).unwrap().diagnostics[0].code, "foreign_export");
}

#[test]
fn an_edit_that_does_nothing_or_hides_the_ink_gets_a_warning() {
    let (_folder, project) = start();
    let codes = |edits| Vec::from_iter(edit(&project, edits).unwrap().diagnostics.iter().map(|it| it.code.to_string()));
    assert_eq!(codes(json!({"op": "set_anim", "id": "row", "delay": 200})), ["no_effect"]);
    assert!(codes(json!({"op": "set_style", "id": "cta", "css": "box-shadow: 0 0 4px"})).is_empty());
    assert_eq!(codes(json!({"op": "set_background", "background": "#000"})), ["ink_unreadable"]);
}
