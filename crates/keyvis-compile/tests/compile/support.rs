use std::sync::Arc;

use keyvis_compile::{Design, Environment, compile};
use keyvis_render::{Frame, RenderOptions, render};
use keyvis_scene::{Diagnostic, Element, Group, Moment, Node, Scene, Size, Source, Timeline};

/// A small page with a colour of its own, so that it takes no stance.
pub fn source(body: &str) -> Source {
    let html = format!("<!doctype html><style>body {{ margin: 0; color: black }}</style>\n{body}");
    Source { html, size: Some(Size { width: 240, height: 120 }), ..Source::default() }
}

pub fn try_design(source: Source) -> Result<Design, Diagnostic> {
    compile(source, &Environment::default())
}

pub fn design(body: &str) -> Design {
    try_design(source(body)).unwrap()
}

pub fn scene(body: &str) -> Arc<Scene> {
    design(body).scene().clone()
}

pub fn element<'a>(scene: &'a Scene, id: &str) -> &'a Element {
    scene.element(id).unwrap_or_else(|| panic!("no `{id}` among {:?}", ids(scene)))
}

pub fn ids(scene: &Scene) -> Vec<&str> {
    scene.elements.iter().map(|element| element.id.as_str()).collect()
}

pub fn groups<'a>(scene: &'a Scene, id: &str) -> Vec<&'a Group> {
    let mut found = Vec::new();
    scene.root.visit(&mut |node| match node {
        Node::Group(group) if group.element.is_some_and(|index| scene.elements[index].id == id) => found.push(&**group),
        _ => {}
    });
    found
}

pub fn diagnostic<'a>(scene: &'a Scene, code: &str) -> &'a Diagnostic {
    let found = scene.diagnostics.iter().find(|diagnostic| &*diagnostic.code == code);
    found.unwrap_or_else(|| panic!("no `{code}` among {:?}", scene.diagnostics))
}

pub fn frame(design: &Design, moment: Moment) -> Frame {
    render(&design.scene_at(moment), moment, &RenderOptions::default()).unwrap()
}

/// The colour of one pixel, as `#rrggbb`.
pub fn color_at(design: &Design, moment: Moment, x: u32, y: u32) -> String {
    frame(design, moment).pixel(x, y).to_string()
}
