//! The tools that make a version.

use keyvis_project::{Commit, Outcome, Project, folder_of, parse_edits, read_text};
use keyvis_scene::{Brief, Change, Diagnostic, Edit, Scene, Source};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::look::VersionName;
use crate::plan::validate_brief;
use crate::registry::Operation;
use crate::{Answer, Caller, Plan, Workspace};

/// The new version, with its first changes in words.
fn report(Outcome { version, changes, diagnostics }: Outcome) -> Answer {
    const SPELLED_OUT: usize = 12;
    Answer::new(
        json!({ "version": version, "changes": Change::summary(&changes, SPELLED_OUT), "diagnostics": diagnostics }),
    )
}

impl<'a> Caller<'a> {
    /// Shows the guard, if there is one, what `change` would make of the source. The commit that it gives is tied to
    /// the version that the guard saw.
    fn cleared(&mut self, project: &Project, change: impl FnOnce(&mut Source)) -> Result<Commit<'a>, Diagnostic> {
        if self.guard.is_none() {
            return Ok(self.commit);
        }
        let (version, before) = (project.version()?, project.design().ok());
        let (mut source, environment) = project.current_source()?;
        change(&mut source);
        let before = before.as_ref().map(|design| &**design.scene()).filter(|scene| scene.source.html == source.html);
        // A change that does not compile is refused by the project, in its own words.
        let Ok(after) = keyvis_compile::compile(source, &environment) else { return Ok(self.commit) };
        self.cleared_scene(version, before, after.scene())
    }

    fn cleared_scene(&mut self, version: u32, before: Option<&Scene>, after: &Scene) -> Result<Commit<'a>, Diagnostic> {
        let Some(guard) = &mut self.guard else { return Ok(self.commit) };
        guard(before, after)?;
        Ok(Commit { base: self.commit.base.or(Some(version)), ..self.commit })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct AcceptPlan(Plan);

impl Operation for AcceptPlan {
    fn run(self, workspace: &mut Workspace, caller: &mut Caller) -> Result<Answer, Diagnostic> {
        self.0.sketch(workspace)?;
        WriteBrief(self.0.brief).run(workspace, &mut Caller::new(caller.commit))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct WriteBrief(Brief);

impl Operation for WriteBrief {
    fn run(self, workspace: &mut Workspace, caller: &mut Caller) -> Result<Answer, Diagnostic> {
        let Self(brief) = self;
        validate_brief(&brief, workspace)?;
        let is_new = !workspace.has_project();
        let project = workspace.started_project(caller.commit.author)?;
        if project.brief().is_ok_and(|current| current == brief) {
            return Ok(report(Outcome { version: project.version()?, changes: Vec::new(), diagnostics: Vec::new() }));
        }
        let commit = caller.cleared(project, |source| source.brief = brief.clone())?;
        let outcome = project.write_brief(&brief, commit)?;
        // Nobody needs to hear how the starter page changed.
        let started = json!({ "version": outcome.version, "changes": "started the project" });
        Ok(if is_new { Answer::new(started) } else { report(outcome) })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WriteDraft {
    /// The whole page.
    html: Option<String>,
    /// In place of `html`: the path of a page, from the root folder.
    file: Option<String>,
}

impl Operation for WriteDraft {
    fn run(self, workspace: &mut Workspace, caller: &mut Caller) -> Result<Answer, Diagnostic> {
        let (html, file) = match (self.html, self.file) {
            (Some(html), None) if !html.trim().is_empty() => (html, None),
            (None, Some(name)) => workspace.file(&name).and_then(|file| Ok((read_text(&file)?, Some(file))))?,
            _ => return Err(Diagnostic::error("bad_arguments", "a draft needs one page", "give either html or file")),
        };
        let project = workspace.started_project(caller.commit.author)?;
        let commit = caller.cleared(project, |source| source.html.clone_from(&html))?;
        let outcome = project.import(&html, file.as_deref().map(folder_of), commit)?;
        // A new page changes nearly everything, and its author knows how. `history` can list it.
        let scene = project.design()?.scene().clone();
        Ok(Answer::new(json!({
            "version": outcome.version, "size": scene.size.to_string(), "durationMs": scene.duration,
            "diagnostics": outcome.diagnostics,
        })))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditDesign {
    #[schemars(with = "Vec<Edit>")]
    edits: Value,
}

impl Operation for EditDesign {
    fn run(self, workspace: &mut Workspace, caller: &mut Caller) -> Result<Answer, Diagnostic> {
        // Models often send a long array as a string of JSON.
        let edits = parse_edits(&self.edits.as_str().map_or_else(|| self.edits.to_string(), str::to_owned))?;
        let project = workspace.project()?;
        let commit = caller.cleared(project, |source| source.edits.extend_from_slice(&edits))?;
        Ok(report(project.edit(&edits, commit)?))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rollback {
    /// A version's number or name, or `undo` or `redo`.
    to: VersionName,
}

impl Operation for Rollback {
    fn run(self, workspace: &mut Workspace, caller: &mut Caller) -> Result<Answer, Diagnostic> {
        type Step = fn(&Project, u32, Commit) -> Result<Outcome, Diagnostic>;
        let project = workspace.project()?;
        let current = project.version()?;
        let (target, step): (_, Step) = match self.to.to_string().as_str() {
            "undo" => (project.version_before(current)?, |project, _, commit| project.undo(commit)),
            "redo" => {
                let newest = project.history()?.into_iter().rfind(|version| version.parent == Some(current));
                (newest.map_or(current, |child| child.version), |project, _, commit| project.redo(commit))
            }
            name => (project.find_version(name)?, Project::rollback),
        };
        let commit = match caller.guard {
            Some(_) => {
                caller.cleared_scene(current, Some(project.design()?.scene()), project.design_at(target)?.scene())?
            }
            None => caller.commit,
        };
        Ok(report(step(project, target, commit)?))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NameVersion {
    name: String,
    /// The current one unless given.
    version: Option<VersionName>,
}

impl Operation for NameVersion {
    fn run(self, workspace: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        let project = workspace.project()?;
        let version = VersionName::or_current(self.version.as_ref(), project)?;
        project.name_version(version, &self.name)?;
        Ok(Answer::new(json!({ "version": version, "name": self.name })))
    }
}
