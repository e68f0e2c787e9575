//! The tools that show a design as it is.

use std::fmt;

use keyvis_compile::export_html;
use keyvis_export::{contact_sheet, spread_moments};
use keyvis_project::Project;
use keyvis_render::{Frame, RenderOptions};
use keyvis_scene::{
    Diagnostic, Element, Moment, Node, Rect, Scene, Size, Timeline, Track, TrackOrigin, Transform, nearest,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::picture::LONGEST_SIDE;
use crate::registry::Operation;
use crate::{Answer, Caller, Workspace};

/// The longer side of a picture for a model: enough to read small text, at about a thousand tokens.
pub const PICTURE_SIZE: u32 = 1152;
const MOST_MOMENTS: u32 = 24;

/// A version's number or name.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a version's number or name")]
pub enum VersionName {
    Number(u32),
    Name(String),
}

impl VersionName {
    pub fn or_current(name: Option<&Self>, project: &Project) -> Result<u32, Diagnostic> {
        name.map_or_else(|| project.version(), |name| project.find_version(&name.to_string()))
    }
}

impl fmt::Display for VersionName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadDraft {}

impl Operation for ReadDraft {
    fn run(self, workspace: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        Ok(Answer::new(export_html(workspace.design()?.scene(), false)?))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Inspect {
    /// Lists this element and everything in it. Left out: whatever in the design is marked, moves or has words.
    id: Option<String>,
}

impl Operation for Inspect {
    fn run(self, workspace: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        let design = workspace.design()?;
        let scene = design.scene();
        let holder = self.id.map(|id| element(scene, &id)).transpose()?;
        let listed = |element: &&Element| match holder {
            Some(holder) => scene.lineage(element).any(|above| above.id == holder.id),
            None if element.tag.starts_with("::") => false,
            None => element.named || element.role.is_some() || element.text.is_some() || element.motion.is_some(),
        };
        let nodes = scene.elements.iter().filter(listed).map(|element| {
            let parent = scene.lineage(element).skip(1).find(listed);
            describe(element, parent)
        });
        Ok(Answer::new(json!({
            "size": scene.size.to_string(), "durationMs": scene.duration, "stance": scene.source.edited_brief().stance,
            "palette": scene.palette, "nodes": nodes.collect::<Vec<_>>(), "diagnostics": scene.diagnostics,
        })))
    }
}

fn element<'a>(scene: &'a Scene, id: &str) -> Result<&'a Element, Diagnostic> {
    scene.element(id).ok_or_else(|| {
        let guess = nearest(id, scene.elements.iter().map(|element| element.id.as_str()));
        let hint = guess.map_or("inspect lists the ids".to_owned(), |id| format!("did you mean `{id}`?"));
        Diagnostic::error("unknown_id", format!("there is no element `{id}`"), hint)
    })
}

fn describe(element: &Element, parent: Option<&Element>) -> Value {
    let Rect { x, y, width, height } = element.bounds;
    let mut motion: Vec<_> = element.motion.iter().flat_map(|motion| &motion.tracks).map(timing).collect();
    motion.dedup();
    json!({
        "id": element.id, "in": parent.map(|parent| &parent.id), "role": element.role, "tone": element.tone,
        "text": element.text, "box": format!("{width:.0}x{height:.0} at {x:.0},{y:.0}"),
        "motion": element.motion.as_ref().map(|_| motion.join("; ")), "locked": element.locked.then_some(true),
    })
}

/// `fadeInUp 200-900 ms`
fn timing(track: &Track) -> String {
    let name = match &track.origin {
        TrackOrigin::Preset(name) | TrackOrigin::Exit(name) | TrackOrigin::Keyframes(name) => name,
        TrackOrigin::Edit => "keyframes",
    };
    match track.timing.end() {
        Some(end) => format!("{name} {:.0}-{end:.0} ms", track.timing.delay),
        None => format!("{name} loops from {:.0} ms", track.timing.delay),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Draw {
    /// Milliseconds from the start. Left out, the settled scene.
    time: Option<f32>,
    /// Comes close to this element.
    id: Option<String>,
    /// Makes a contact sheet of this many moments, from the start to the end.
    #[schemars(range(min = 2, max = MOST_MOMENTS))]
    moments: Option<u32>,
    /// The longer side in pixels; 1152 unless given.
    #[schemars(range(min = 64, max = LONGEST_SIDE))]
    size: Option<u32>,
    /// The current one unless given.
    version: Option<VersionName>,
}

impl Operation for Draw {
    fn run(self, workspace: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        let design = match &self.version {
            Some(name) => {
                workspace.project().and_then(|project| project.design_at(project.find_version(&name.to_string())?))?
            }
            None => workspace.design()?,
        };
        let size = self.size.unwrap_or(PICTURE_SIZE).clamp(64, LONGEST_SIDE);
        let moment = self.time.map_or(Moment::Settled, Moment::At);
        let frame = match (self.moments, self.id) {
            (Some(count), None) if self.time.is_none() => {
                contact_sheet(&*design, &spread_moments(design.scene().duration, count.clamp(2, MOST_MOMENTS)), size)?
            }
            (Some(_), _) => {
                let hint = "give `moments` without `time` and `id`";
                return Err(Diagnostic::error(
                    "bad_arguments",
                    "a contact sheet shows the whole design over time",
                    hint,
                ));
            }
            (None, Some(id)) => fitted(&close_up(&design.scene_at(moment), &id)?, moment, size)?,
            (None, None) => fitted(&design.scene_at(moment), moment, size)?,
        };
        let canvas = design.scene().size.to_string();
        Ok(Answer::new(json!({ "picture": frame.size().to_string(), "canvas": canvas })).showing(&frame))
    }
}

/// Draws `scene` with its longer side at `size`.
pub fn fitted(scene: &Scene, moment: Moment, size: u32) -> Result<Frame, Diagnostic> {
    const CLOSEST: f32 = 4.0;
    let scale = (size as f32 / scene.size.width.max(scene.size.height) as f32).min(CLOSEST);
    keyvis_render::render(scene, moment, &RenderOptions { scale, transparent: false })
}

/// The part of `scene` around one element.
fn close_up(scene: &Scene, id: &str) -> Result<Scene, Diagnostic> {
    const MARGIN: f32 = 32.0;
    let area = element(scene, id)?.bounds.inflate(MARGIN).intersect(&scene.size.rect());
    if area.is_empty() {
        return Err(Diagnostic::error("off_canvas", format!("`{id}` is outside the canvas"), "inspect gives its box"));
    }
    let mut close = scene.clone();
    close.size = Size { width: area.width.ceil() as u32, height: area.height.ceil() as u32 };
    close.root.children = vec![Node::Group(Box::new(std::mem::take(&mut close.root)))];
    close.root.transform = Transform::translate(-area.x.round(), -area.y.round());
    Ok(close)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct History {
    /// Says what has changed since this version, in place of the list.
    from: Option<VersionName>,
    /// With `from`; the current version unless given.
    to: Option<VersionName>,
}

impl Operation for History {
    fn run(self, workspace: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        let project = workspace.project()?;
        let to = VersionName::or_current(self.to.as_ref(), project)?;
        if self.from.is_some() || self.to.is_some() {
            let from =
                self.from.map_or_else(|| project.version_before(to), |from| project.find_version(&from.to_string()))?;
            return Ok(Answer::new(json!({ "from": from, "to": to, "changes": project.diff(from, to)? })));
        }
        let newest_first = project.history()?.into_iter().rev().map(|entry| {
            json!({ "version": entry.version, "name": entry.name, "author": entry.author, "summary": entry.summary })
        });
        Ok(Answer::new(json!({ "current": to, "versions": newest_first.collect::<Vec<_>>() })))
    }
}
