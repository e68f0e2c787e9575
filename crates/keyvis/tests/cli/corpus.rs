//! Every page of `tests/corpus` against what Chromium made of it. No browser runs here.

use std::path::{Path, PathBuf};

use keyvis_verify::compare::{Comparison, sharpness};
use serde_json::Value;

use crate::support::Sandbox;

fn pages(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/corpus").join(folder);
    let mut pages: Vec<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    pages.sort();
    assert!(!pages.is_empty());
    pages
}

fn name(page: &Path) -> &str {
    page.file_stem().unwrap().to_str().unwrap()
}

fn record(page: &Path, ending: &str) -> PathBuf {
    page.with_file_name("reference").join(format!("{}{ending}", name(page)))
}

/// The ids whose boxes are more than 2 px off on some edge.
fn misplaced(expected: &Value, found: &Value) -> Vec<String> {
    let edges = |[x, y, width, height]: [f64; 4]| [x, y, x + width, y + height];
    let is_close = |id: &str, wanted: &Value| {
        let node = found["nodes"].as_array().unwrap().iter().find(|node| node["id"] == id);
        let own = node.map(|node| edges(["x", "y", "width", "height"].map(|key| node["box"][key].as_f64().unwrap())));
        let wanted = edges([0, 1, 2, 3].map(|index| wanted[index].as_f64().unwrap()));
        own.is_some_and(|own| own.iter().zip(wanted).all(|(own, wanted)| (own - wanted).abs() <= 2.0))
    };
    expected
        .as_object()
        .unwrap()
        .iter()
        .filter(|(id, wanted)| !is_close(id, wanted))
        .map(|(id, _)| id.clone())
        .collect()
}

fn picture_fault(page: &Path, ending: &str, flags: &[&str]) -> Option<String> {
    let sandbox = Sandbox::new();
    sandbox.run_args(&[&["render", page.to_str().unwrap(), "-o", "page.png"], flags].concat()).succeeds();
    let [expected, actual] =
        [record(page, ending), sandbox.path("page.png")].map(|path| image::open(path).unwrap().into_rgb8());
    let (comparison, sharp) =
        (Comparison::new(&expected, &actual).expect("equal sizes"), sharpness(&expected, &actual));
    let Comparison { pixels, spot, worst_window, .. } = comparison;
    (!comparison.matches() || sharp < 0.75)
        .then(|| format!("pixels {pixels:.4}, spot {spot:.2} at {worst_window:?}, sharpness {sharp:.2}"))
}

fn fault(page: &Path) -> Option<String> {
    let expected: Value = serde_json::from_slice(&std::fs::read(record(page, ".json")).unwrap()).unwrap();
    let size = format!("{}x{}", expected["width"], expected["height"]);
    let found =
        Sandbox::new().run_args(&["inspect", page.to_str().unwrap(), "--json", "--size", &size]).succeeds().json();
    let misplaced = misplaced(&expected["boxes"], &found);
    if misplaced.len() * 20 > expected["boxes"].as_object().unwrap().len() {
        return Some(format!("misplaced: {}", misplaced.join(", ")));
    }
    picture_fault(page, ".png", &["--size", &size])
}

fn assert_folder_matches(folder: &str) {
    let named_fault = |page: &PathBuf| Some(format!("{}: {}", name(page), fault(page)?));
    let faults: Vec<_> = pages(folder).iter().filter_map(named_fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn scenes_match_chromium() {
    assert_folder_matches("scenes");
}

#[test]
fn cases_match_chromium() {
    assert_folder_matches("cases");
}

#[test]
fn layout_pages_match_chromium() {
    assert_folder_matches("layout");
}

#[test]
fn paint_pages_match_chromium() {
    assert_folder_matches("paint");
}

#[test]
fn pages_in_other_styles_match_chromium() {
    assert_folder_matches("styles");
}

#[test]
fn bench_scenes_match_chromium_settled_and_in_motion() {
    assert_folder_matches("bench");
    for page in pages("bench") {
        for time in ["400", "1333", "2767", "4533"] {
            assert_eq!(
                picture_fault(&page, &format!("@{time}.png"), &["--time", time]),
                None,
                "{} at {time}",
                name(&page)
            );
        }
    }
}

#[test]
fn a_saved_scene_draws_the_same_bytes_as_its_page() {
    let sandbox = Sandbox::new();
    for page in pages("bench") {
        let page = page.to_str().unwrap();
        sandbox.run_args(&["compile", page, "-o", "saved.scene.json"]).succeeds();
        sandbox.run_args(&["render", page, "-o", "page.png"]).succeeds();
        sandbox.run("render saved.scene.json -o saved.png").succeeds();
        assert!(sandbox.read("page.png") == sandbox.read("saved.png"), "{page}");
    }
}
