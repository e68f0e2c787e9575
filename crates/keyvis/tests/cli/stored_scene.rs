//! A scene saved in each format version must open whole in every later release. Never rewrite a sample; add one.

use keyvis_verify::compare::Comparison;

use crate::support::Sandbox;

#[test]
fn a_version_1_scene_still_draws_plays_and_takes_edits() {
    let sandbox = Sandbox::new();
    sandbox.write("old.scene.json", include_str!("../../../../tests/formats/scene-v1.scene.json"));
    sandbox.run("render old.scene.json --time 300 -o old.png").succeeds();
    let expected = image::load_from_memory(include_bytes!("../../../../tests/formats/scene-v1@300.png")).unwrap();
    let actual = image::open(sandbox.path("old.png")).unwrap();
    assert!(Comparison::new(&expected.into_rgb8(), &actual.into_rgb8()).unwrap().matches());

    let title = |flags: &str| {
        let report = sandbox.run(&format!("inspect old.scene.json --json {flags}")).succeeds().json();
        let node = report["nodes"].as_array().unwrap().iter().find(|node| node["id"] == "title").unwrap().clone();
        ["text", "role", "tone"].map(|key| node[key].as_str().unwrap().to_owned())
    };
    assert_eq!(title(""), ["Kept", "headline", "ink"]);
    assert_eq!(title("--set title=Changed"), ["Changed", "headline", "ink"]);
}
