use keyvis_scene::*;

fn scene_with_image() -> Scene {
    let image = Node::Image(Image { asset: 0, rect: Rect::new(0.0, 0.0, 4.0, 4.0), pixelated: false });
    Scene { root: Group::of(vec![image]), images: vec![Blob::new(b"bytes")], ..Scene::default() }
}

fn refusal(json: &str) -> String {
    Scene::from_json(json).unwrap_err().message
}

#[test]
fn a_scene_comes_back_with_its_files() {
    assert_eq!(Scene::from_json(&scene_with_image().to_json()).unwrap(), scene_with_image());
}

#[test]
fn a_deep_scene_comes_back() {
    let root = (0..80).fold(Group::default(), |inner, _| Group::of(vec![inner.into()]));
    let scene = Scene { root, ..Scene::default() };
    assert_eq!(Scene::from_json(&scene.to_json()).unwrap(), scene);
}

#[test]
fn damage_and_newer_versions_are_named() {
    let json = scene_with_image().to_json();
    assert!(refusal(&json.replace("\"version\":1", "\"version\":99")).contains("version 99"));
    assert!(refusal(&json.replace("\"asset\":0", "\"asset\":1")).contains("does not hold"));
    assert!(refusal(&json.replacen(Blob::new(b"bytes").key(), "other", 1)).contains("asset other is missing"));
    assert!(refusal(&json[..json.len() / 2]).contains("EOF"));
    assert!(refusal("{}").contains("format"));
}

#[test]
fn the_published_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../protocol/scene.schema.json");
    let (published, current) =
        (std::fs::read_to_string(path).unwrap_or_default(), format!("{:#}\n", Scene::schema().as_value()));
    if std::env::var_os("KEYVIS_UPDATE").is_some() {
        std::fs::write(path, &current).unwrap();
    }
    assert!(published == current, "run this test with KEYVIS_UPDATE=1");
}
