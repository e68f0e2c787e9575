//! Runs a set of prompts unattended, and measures what each run left behind.

use std::collections::BTreeSet;
use std::path::Path;

use keyvis_compile::Environment;
use keyvis_project::{Commit, Project};
use keyvis_scene::{Diagnostic, Edit, Element, Moment, Rgba, Scene, Severity, Tone};
use keyvis_verify::check::{CheckOptions, Rules, check};
use keyvis_verify::{ParityOptions, parity};
use serde::Serialize;

use crate::run::{Job, Part, Person, RunOptions, Status, Usage, run};

const AUTHOR: &str = "eval";

/// Reads a JSON array of strings, or one prompt on each line. With no file, the built-in set.
pub fn read_prompts(file: Option<&Path>) -> Result<Vec<String>, Diagnostic> {
    let built_in = || Ok(include_str!("../../../protocol/harness/prompts.json").to_owned());
    let text = file.map_or_else(built_in, keyvis_project::read_text)?;
    let refuse = |cause: String| {
        let hint = "write one prompt on each line, or a JSON array of strings";
        Diagnostic::error("bad_prompts", format!("cannot use the prompts: {cause}"), hint)
    };
    let mut prompts: Vec<String> = match text.trim_start().starts_with(['[', '{']) {
        true => serde_json::from_str(&text).map_err(|error| refuse(error.to_string()))?,
        false => text.lines().map(|line| line.trim().to_owned()).collect(),
    };
    prompts.retain(|prompt| !prompt.trim().is_empty());
    if prompts.is_empty() { Err(refuse("there are none".to_owned())) } else { Ok(prompts) }
}

/// So many of so many.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub passed: usize,
    pub of: usize,
}

impl FromIterator<bool> for Tally {
    fn from_iter<I: IntoIterator<Item = bool>>(results: I) -> Self {
        results.into_iter().map(|passed| Self { passed: passed.into(), of: 1 }).sum()
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |all, one| Self { passed: all.passed + one.passed, of: all.of + one.of })
    }
}

/// What is measured on a design. All are 0 of 0 if the run made none.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Measures {
    /// Rules with no error and no warning.
    pub checks: Tally,
    /// Texts that have an id and a role and take new words, and whether a new accent shows.
    pub editability: Tally,
    /// Whether rolling those edits back gives the same pixels.
    pub rollback: Tally,
    /// Moments at which the SVG export matches the picture.
    pub parity: Tally,
}

/// One prompt's run.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    pub prompt: String,
    pub without: BTreeSet<Part>,
    pub status: Status,
    pub reasons: Vec<String>,
    #[serde(flatten)]
    pub measures: Measures,
    pub tool_calls: Tally,
    pub used: Usage,
}

/// Runs `job` in `folder`, which must be new, with the models and limits of `options`.
pub fn trial(
    folder: &Path,
    environment: &Environment,
    job: Job,
    options: &RunOptions,
    person: &mut dyn Person,
) -> Result<Trial, Diagnostic> {
    if Project::exists(folder) {
        let message = format!("{} already holds a design", folder.display());
        return Err(Diagnostic::error("project_exists", message, "choose a new folder for the results"));
    }
    let options = RunOptions { job: Some(job), unattended: true, ..options.clone() };
    let record = run(folder, environment, &options, person)?;
    let measures =
        if record.has_drafted { measure(&Project::open(folder, environment)?)? } else { Measures::default() };
    let Usage { calls, failed_calls, .. } = record.used;
    Ok(Trial {
        prompt: record.job.request,
        without: record.job.without,
        status: record.status,
        reasons: record.reasons,
        measures,
        tool_calls: Tally { passed: calls.saturating_sub(failed_calls) as usize, of: calls as usize },
        used: record.used,
    })
}

/// Edits the design as a person would, and leaves it as it was.
fn measure(project: &Project) -> Result<Measures, Diagnostic> {
    let (version, design) = (project.version()?, project.design()?);
    let options = CheckOptions { rules: Rules::of_project(project.folder())?, brief: None };
    let mut findings = check(design.clone(), &options)?.findings;
    findings.retain(|finding| finding.severity >= Severity::Warning);
    let checks =
        options.rules.names().into_iter().map(|rule| findings.iter().all(|found| found.rule != rule)).collect();
    let samples = parity(design.clone(), &ParityOptions { times: None, scales: vec![1.0], video: false })?.samples;

    let picture = || {
        keyvis_render::render(project.design()?.scene(), Moment::Settled, &Default::default()).map(|frame| frame.pixels)
    };
    let (scene, first) = (design.scene(), picture()?);
    let accent = scene.palette.get(&Tone::Accent).copied().unwrap_or(Rgba::BLACK);
    let opposite = Rgba::new(accent.r ^ 0x80, accent.g ^ 0x80, accent.b ^ 0x80, u8::MAX);
    let recolour = Edit::SetPalette { palette: [(Tone::Accent, opposite)].into() };
    let recolours = project.edit(&[recolour], Commit::by(AUTHOR)).is_ok() && picture()? != first;
    let editability = texts(scene).map(|text| takes_new_words(project, scene, text)).chain([recolours]).collect();

    project.rollback(version, Commit::by(AUTHOR))?;
    let rollback = Tally::from_iter([picture()? == first]);
    Ok(Measures { checks, editability, rollback, parity: samples.iter().map(|sample| sample.passed).collect() })
}

/// The elements with words, without the styled runs inside them.
fn texts(scene: &Scene) -> impl Iterator<Item = &Element> {
    let has_words = |element: &Element| element.text.as_ref().is_some_and(|text| !text.is_empty());
    scene.elements.iter().filter(move |element| has_words(element) && !scene.lineage(element).skip(1).any(has_words))
}

fn takes_new_words(project: &Project, scene: &Scene, element: &Element) -> bool {
    let text = format!("{} again", element.text.as_deref().unwrap_or_default());
    let edit = Edit::SetText { id: element.id.clone(), text };
    let has_role = scene.lineage(element).any(|holder| holder.role.is_some());
    element.named
        && has_role
        && project.edit(&[edit], Commit::by(AUTHOR)).is_ok_and(|outcome| !outcome.changes.is_empty())
}
