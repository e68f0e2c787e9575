//! The design as the page's panels need it. `web/types.d.ts` has the same shapes.

use keyvis_compile::{Preset, PresetKind};
use keyvis_scene::{BUILTIN_FONTS, Diagnostic, Edit, Filter, Group, Node, Paint, Rgba, Scene, Stance};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Studio, lock};

/// How many of the run's events the page has.
#[derive(Deserialize)]
pub(super) struct Seen {
    events: usize,
}

/// What an element's own nodes look like, for the inspector's fields to start from.
#[derive(Debug, Clone, Default, Serialize)]
struct Look {
    opacity: Option<f32>,
    blur: f32,
    fill: Option<Rgba>,
    ink: Option<Rgba>,
    font: Option<(String, f32, u16)>,
    hidden: bool,
}

impl Studio {
    pub(super) fn state(&self) -> Result<Value, Diagnostic> {
        self.with_project(|project| {
            let (version, own_stances) = (project.version()?, project.stances()?);
            let design = project.design_at(version)?;
            let scene = design.scene();
            let stances =
                Stance::all(&own_stances).map(|stance| json!({ "id": stance.id, "useWhen": stance.use_when }));
            let presets = Preset::all()
                .iter()
                .map(|preset| json!({ "name": preset.name, "isCamera": preset.kind == PresetKind::Camera }));
            let mut families: Vec<_> = BUILTIN_FONTS.iter().map(|font| font.family).collect();
            families.dedup();
            Ok(json!({
                "version": version, "name": project.folder().file_stem().map(|name| name.to_string_lossy()),
                "size": scene.size, "duration": scene.duration, "palette": scene.palette,
                "stance": scene.source.edited_brief().stance, "brief": project.brief()?,
                "elements": scene.elements, "looks": looks(scene), "diagnostics": scene.diagnostics,
                "history": project.history()?,
                "stances": stances.collect::<Vec<_>>(), "presets": presets.collect::<Vec<_>>(), "families": families,
            }))
        })
    }

    /// What may have changed behind the page's back. It asks several times a second.
    pub(super) fn pulse(&self, seen: Seen) -> Result<Value, Diagnostic> {
        let (version, problem) = self.with_project(|project| {
            let problem = self.page.as_ref().map(lock).and_then(|mut page| {
                page.follow(project);
                page.problem.take()
            });
            Ok((project.version()?, problem))
        })?;
        let export = *lock(&self.export.progress);
        Ok(json!({ "version": version, "problem": problem, "export": export, "run": self.run.report(seen.events) }))
    }
}

/// One for each element.
fn looks(scene: &Scene) -> Vec<Look> {
    let mut looks = vec![Look::default(); scene.elements.len()];
    scene.root.visit(&mut |node| {
        if let Node::Group(group) = node
            && let Some(element) = group.element
        {
            let look = &mut looks[element];
            look.opacity = Some(group.opacity);
            look.blur =
                group.filters.iter().map(|filter| if let Filter::Blur(sigma) = filter { *sigma } else { 0.0 }).sum();
            look.read(scene, group, true);
        }
    });
    for edit in &scene.source.edits {
        if let Edit::Hide { id, hidden } = edit
            && let Some(element) = scene.elements.iter().position(|element| element.id == *id)
        {
            looks[element].hidden = *hidden;
        }
    }
    looks
}

impl Look {
    /// Takes the first text at any depth, and the first shape that is the element's own.
    fn read(&mut self, scene: &Scene, group: &Group, own: bool) {
        for node in &group.children {
            let colour = || node.paints().find_map(main_colour);
            match node {
                Node::Group(inner) if self.font.is_none() => self.read(scene, inner, own && inner.element.is_none()),
                Node::Shape(shape) if own && shape.fill.is_some() && self.font.is_none() => {
                    self.fill = self.fill.or_else(colour)
                }
                Node::Text(text) if self.font.is_none() => {
                    self.font = text
                        .runs
                        .first()
                        .map(|run| (scene.fonts[run.font].family.clone(), run.size, scene.fonts[run.font].weight));
                    self.ink = colour();
                }
                _ => {}
            }
        }
    }
}

fn main_colour(paint: &Paint) -> Option<Rgba> {
    match paint {
        Paint::Solid(color) => Some(color.rgba),
        Paint::Gradient(gradient) => gradient.stops.first().map(|stop| stop.color.rgba),
        Paint::Pattern(_) => None,
    }
}
