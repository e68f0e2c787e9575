//! A project holds all that it needs, and says when it cannot be used.

use std::fs;

use keyvis_compile::Environment;
use keyvis_project::Project;
use keyvis_scene::BUILTIN_FONTS;
use serde_json::json;

use crate::{ANYONE, PAGE, edit, retitle, start};

fn swatch(colour: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9" fill="{colour}"/></svg>"#
    )
}

/// Anton, renamed so that only a font folder can supply it.
fn outside_font() -> Vec<u8> {
    let mut font = BUILTIN_FONTS[0].file.to_vec();
    for (old, new) in [(&b"Anton"[..], &b"Bosko"[..]), (b"\0A\0n\0t\0o\0n", b"\0B\0o\0s\0k\0o")] {
        while let Some(at) = font.windows(old.len()).position(|window| window == old) {
            font[at..at + old.len()].copy_from_slice(new);
        }
    }
    font
}

#[test]
fn it_opens_after_moving_with_the_original_files_gone() {
    let scratch = tempfile::tempdir().unwrap();
    let [draft, first, moved] = ["draft", "first", "moved to é"].map(|name| scratch.path().join(name));
    fs::create_dir_all(draft.join("css")).unwrap();
    fs::write(draft.join("a picture.svg"), swatch("red")).unwrap();
    fs::write(draft.join("css/page.css"), "h1 { font-family: Bosko; background: url('../a picture.svg') }").unwrap();
    fs::write(draft.join("bosko.ttf"), outside_font()).unwrap();
    let html =
        format!(r#"{PAGE}<link rel="stylesheet" href="css/page.css"><img data-kv-id="photo" src="a%20picture.svg">"#);
    let environment = Environment { base: Some(draft.clone()), font_dirs: vec![draft.clone()], ..Default::default() };
    let project = Project::init(&first, Some(&html), None, &environment, "test").unwrap();
    let src = project.add_image(swatch("blue").into()).unwrap();
    edit(&project, json!({"op": "set_image", "id": "photo", "src": src})).unwrap();
    let scenes = [1, 2].map(|version| project.design_at(version).unwrap().scene().clone());
    assert!(scenes[0].fonts.iter().any(|font| font.family == "Bosko") && scenes[0].root != scenes[1].root);
    drop(project);

    fs::remove_dir_all(draft).unwrap();
    fs::rename(first, &moved).unwrap();
    let project = Project::open(&moved, &Environment::default()).unwrap();
    for (scene, version) in scenes.iter().zip(1..) {
        let kept = project.design_at(version).unwrap();
        let html = keyvis_compile::export_html(kept.scene(), true).unwrap();
        let exported =
            keyvis_compile::compile(keyvis_scene::Source { html, ..Default::default() }, &Environment::default())
                .unwrap();
        for again in [kept.scene(), exported.scene()] {
            assert!(again.root == scene.root && again.diagnostics.is_empty(), "{:?}", again.diagnostics);
        }
    }
}

#[test]
fn a_new_draft_brings_its_own_files_and_leaves_the_old_versions_theirs() {
    let (draft, (_folder, project)) = (tempfile::tempdir().unwrap(), start());
    let html = format!(r#"{PAGE}<img src="swatch.svg">"#);
    for colour in ["red", "blue"] {
        fs::write(draft.path().join("swatch.svg"), swatch(colour)).unwrap();
        project.import(&html, Some(draft.path()), ANYONE).unwrap();
    }
    let file = |version| project.design_at(version).unwrap().scene().source.files["swatch.svg"].to_vec();
    assert_eq!([file(2), file(3)], ["red", "blue"].map(|colour| swatch(colour).into_bytes()));
}

#[test]
fn starting_twice_is_refused_and_harms_nothing() {
    let (folder, project) = start();
    retitle(&project, "Kept");
    let again = Project::init(folder.path(), None, Some("kinetic-poster"), &Environment::default(), "test");
    assert_eq!(again.err().map(|refusal| refusal.code).as_deref(), Some("project_exists"));
    assert_eq!((project.version().unwrap(), project.brief().unwrap().stance), (2, None));
}

#[test]
fn what_cannot_be_opened_says_why() {
    let (folder, project) = start();
    drop(project);
    let (file, refusal) =
        (folder.path().join("project.sqlite"), || Project::open(folder.path(), &Environment::default()).err().unwrap());
    rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", 2).unwrap();
    assert_eq!(refusal().message, "the project has format version 2, and this keyvis reads up to 1");
    fs::write(&file, "not a database, but long enough to be taken for one's header").unwrap();
    assert_eq!(&*refusal().code, "damaged_project");
    fs::remove_file(&file).unwrap();
    assert_eq!(&*refusal().code, "not_a_project");
}

#[test]
fn a_project_has_stances_of_its_own_that_extend_others() {
    let (folder, project) = start();
    fs::create_dir(folder.path().join("stances")).unwrap();
    fs::write(folder.path().join("stances/a-sale.json"), r##"{"extends": "brand", "palette": {"ink": "#ffffee"}}"##)
        .unwrap();
    fs::write(
        folder.path().join("stances/brand.json"),
        r##"{"extends": "kinetic-poster", "palette": {"accent": "#00aaff"}}"##,
    )
    .unwrap();
    edit(&project, json!({"op": "set_stance", "stance": "a-sale"})).unwrap();
    fs::remove_dir_all(folder.path().join("stances")).unwrap();

    let scene = Project::open(folder.path(), &Environment::default()).unwrap().design().unwrap().scene().clone();
    assert_eq!(json!(scene.palette)["accent"], "#00aaff");
    assert_eq!(json!(scene.palette)["ink"], "#ffffee");
    assert!(scene.fonts.iter().any(|font| font.family == "Anton"));
}
