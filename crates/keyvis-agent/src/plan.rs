//! The plan that a person accepts before anything changes, and what counts as leaving it.

use std::fmt;

use keyvis_compile::Design;
use keyvis_scene::{Brief, Diagnostic, Edit, Scene, Size, Source, Stance};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Workspace;

/// What will be made.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Plan {
    /// The goal, the stance and the palette, among the rest.
    pub brief: Brief,
    pub size: Option<Size>,
    /// The length of the video.
    pub duration_ms: Option<u32>,
    /// In words.
    #[serde(default)]
    pub background: String,
    /// A camera preset. Left out, the camera is still.
    pub camera: Option<String>,
    /// The main elements, in their order of entry.
    pub elements: Vec<PlannedElement>,
    /// What the request leaves open, each with what will be assumed.
    #[serde(default)]
    pub open_questions: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlannedElement {
    /// Its `data-kv-id`.
    pub id: String,
    pub role: String,
    /// Its words, or what it shows.
    #[serde(default)]
    pub text: String,
    /// Its entrance preset.
    pub anim: Option<String>,
}

impl Plan {
    /// The planned words, set by the stance alone. Fails if the plan cannot be carried out.
    pub(crate) fn sketch(&self, workspace: &Workspace) -> Result<Design, Diagnostic> {
        validate_brief(&self.brief, workspace)?;
        let html = r#"<main data-kv-id="kv-sketch" data-kv-layout="stack" data-kv-tone="background"></main>"#;
        let mut edits = Vec::new();
        for (index, element) in self.elements.iter().enumerate() {
            if element.id.is_empty() || self.elements[..index].iter().any(|other| other.id == element.id) {
                let message = format!("the id `{}` does not name one element", element.id);
                return Err(Diagnostic::error("bad_plan", message, "give each element an id of its own"));
            }
            edits.extend(element.sketch(format!("kv-sketch-{index}")));
        }
        edits.extend(self.camera().map(|preset| Edit::SetCamera {
            preset: preset.into(),
            delay: None,
            duration: None,
        }));
        let (brief, size, duration) = (self.brief.clone(), self.size, self.duration_ms.map(|length| length as f32));
        let design =
            workspace.sketch(Source { html: html.into(), brief, size, duration, edits, ..Source::default() })?;
        match design.skipped_edits().first() {
            Some(skipped) => Err(skipped.reason.clone()),
            None => Ok(design),
        }
    }

    /// The plan with the stance's choices written in, for a person to read.
    pub(crate) fn resolved(&self, stances: &[Stance]) -> Result<Self, Diagnostic> {
        Ok(Self { brief: self.brief.resolved(stances)?, ..self.clone() })
    }

    fn camera(&self) -> Option<&str> {
        self.camera.as_deref().filter(|preset| is_movement(preset))
    }

    /// The ways in which `scene` is not what was planned, in words.
    pub(crate) fn departures(&self, scene: &Scene) -> Vec<String> {
        let stances = &scene.source.stances;
        let [planned, made] =
            [self.brief.clone(), scene.source.edited_brief()].map(|brief| brief.resolved(stances).unwrap_or(brief));
        // Another stance brings its own colours and type, and that is one departure, not seven.
        let planned = if planned.stance == made.stance { planned } else { self.brief.clone() };
        let camera = scene.source.edits.iter().rev().find_map(|edit| match edit {
            Edit::SetCamera { preset, .. } => Some(preset.as_str()),
            _ => None,
        });
        let colours = made.palette.tones();
        let mut compared = vec![
            differs("the stance", planned.stance.as_ref(), made.stance.as_ref()),
            differs("the display font", planned.typography.display.as_ref(), made.typography.display.as_ref()),
            differs("the canvas", self.size, Some(scene.size)),
            differs("the length in ms", self.duration_ms, Some(scene.duration.round() as u32)),
            camera
                .filter(|preset| is_movement(preset))
                .and_then(|preset| differs("the camera", self.camera().or(Some("still")), Some(preset))),
        ];
        compared.extend(
            planned
                .palette
                .tones()
                .iter()
                .map(|(tone, colour)| differs(&format!("the {} colour", tone.name()), Some(colour), colours.get(tone))),
        );
        let lifted = planned.constraints.iter().filter(|rule| !made.constraints.contains(rule));
        let missing = self.elements.iter().filter(|element| scene.element(&element.id).is_none());
        (compared.into_iter().flatten())
            .chain(lifted.map(|rule| format!("the constraint \"{rule}\" is dropped")))
            .chain(missing.map(|element| format!("the planned {} `{}` is left out", element.role, element.id)))
            .collect()
    }
}

/// Holds a brief that came as arguments to the rules of one that comes as a file.
pub(crate) fn validate_brief(brief: &Brief, workspace: &Workspace) -> Result<(), Diagnostic> {
    keyvis_project::parse_brief(&serde_json::json!(brief).to_string())?.resolved(&workspace.stances()?).map(drop)
}

fn is_movement(preset: &str) -> bool {
    !matches!(preset.trim(), "" | "none")
}

fn differs<T: PartialEq + fmt::Display>(what: &str, planned: Option<T>, made: Option<T>) -> Option<String> {
    let planned = planned.filter(|planned| Some(planned) != made.as_ref())?;
    Some(format!("{what} becomes {}, not {planned}", made.map_or("unset".to_owned(), |made| made.to_string())))
}

impl PlannedElement {
    /// As edits, so that its words stay text and the compiler vouches for its preset.
    fn sketch(&self, id: String) -> Vec<Edit> {
        let html = format!(r#"<div data-kv-id="{id}"></div>"#);
        let mut edits = vec![Edit::Insert { id: Some("kv-sketch".into()), position: Default::default(), html }];
        if !matches!(self.role.as_str(), "decoration" | "image" | "icon") {
            edits.push(Edit::SetRole { id: id.clone(), role: self.role.clone() });
            edits.push(Edit::SetText { id: id.clone(), text: self.text.clone() });
        }
        edits.extend(self.anim.clone().map(|preset| Edit::SetAnim {
            id,
            preset: Some(preset),
            delay: None,
            duration: None,
        }));
        edits
    }
}

/// The plan in a few lines, for a terminal or a prompt.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tones = self.brief.palette.tones();
        let palette: Vec<_> = tones.iter().map(|(tone, colour)| format!("{} {colour}", tone.name())).collect();
        let facts = [
            ("Goal", self.brief.goal.clone()),
            ("Stance", self.brief.stance.clone().unwrap_or_default()),
            ("Palette", palette.join(", ")),
            ("Canvas", self.size.map(|size| size.to_string()).unwrap_or_default()),
            ("Length", self.duration_ms.map(|length| format!("{length} ms")).unwrap_or_default()),
            ("Background", self.background.clone()),
            ("Camera", self.camera().unwrap_or("still").to_owned()),
        ];
        for (name, fact) in facts.iter().filter(|(_, fact)| !fact.is_empty()) {
            writeln!(f, "{name:<11}{fact}")?;
        }
        for (place, PlannedElement { id, role, text, anim }) in (1..).zip(&self.elements) {
            let entrance = anim.as_ref().map_or(String::new(), |preset| format!(", {preset}"));
            writeln!(f, "{place:>9}. {id} ({role}{entrance}) {text}")?;
        }
        self.open_questions.iter().try_for_each(|question| writeln!(f, "{:<11}{question}", "Question"))
    }
}

/// Holds changes to an accepted plan.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Agreement {
    pub plan: Plan,
    /// Departures that a person has allowed.
    pub allowed: Vec<String>,
}

impl Agreement {
    /// The departures that a change from `before` to `after` needs leave for. An edit answers only for those that it
    /// brings about; a whole draft, which has no `before`, answers for all.
    pub fn breaches(&self, before: Option<&Scene>, after: &Scene) -> Vec<String> {
        let known = before.map_or(Vec::new(), |before| self.plan.departures(before));
        let mut departures = self.plan.departures(after);
        let locked = before.iter().flat_map(|before| &before.elements).filter(|element| element.locked);
        let unlocked = locked.filter(|element| after.element(&element.id).is_some_and(|element| !element.locked));
        departures.extend(unlocked.map(|element| format!("`{}` is unlocked", element.id)));
        departures.retain(|departure| !known.contains(departure) && !self.allowed.contains(departure));
        departures
    }
}
