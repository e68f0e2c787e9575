//! The tools that prove a design and hand it over.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use keyvis_compile::{Design, export_html};
use keyvis_export::{ExportOptions, Format, FrameRate, Quality, export_with, fabric, unwritable, write_file};
use keyvis_scene::{Diagnostic, Moment};
use keyvis_verify::check::{CheckOptions, Rules, annotate, check};
use keyvis_verify::gate::{Gate, Kind};
use keyvis_verify::{ParityOptions, parity};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::look::PICTURE_SIZE;
use crate::registry::Operation;
use crate::workspace::confine;
use crate::{Answer, Caller, Picture, Workspace};

/// Exports have a folder to themselves, so that none can replace a file that a person wrote.
const EXPORTS: &str = "exports";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// Also draws the design with the findings outlined.
    #[serde(default)]
    picture: bool,
}

impl Operation for Check {
    fn run(self, workspace: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        let design = workspace.design()?;
        let report = check(design.clone(), &CheckOptions { rules: Rules::of_project(workspace.home())?, brief: None })?;
        let answer = Answer::new(json!({ "passed": report.passed(), "findings": report.findings }));
        if !self.picture {
            return Ok(answer);
        }
        let canvas = design.scene().size;
        Ok(answer.showing(&annotate(&*design, &report, PICTURE_SIZE as f32 / canvas.width.max(canvas.height) as f32)?))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Parity {
    /// Also encodes an MP4 and compares its frames.
    #[serde(default)]
    video: bool,
}

impl Operation for Parity {
    fn run(self, workspace: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        let found = parity(workspace.design()?, &ParityOptions { times: None, scales: vec![1.0], video: self.video })?;
        let failures: Vec<_> = found.samples.iter().filter(|sample| !sample.passed).collect();
        Ok(Answer::new(json!({
            "passed": found.passed, "compared": found.samples.len(), "failures": failures, "unverified": found.unverified,
        })))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Deliver {}

impl Operation for Deliver {
    /// The caller is the worker, so it chooses neither the kind nor the verdict.
    fn run(self, workspace: &mut Workspace, _: &mut Caller) -> Result<Answer, Diagnostic> {
        let project = workspace.project()?;
        let gate = Gate::open(project.folder(), Kind::DesignOnly, None)?;
        let delivery = gate.prove(project.design()?)?.delivery.to_string();
        let verified = gate.verify(&delivery)?;
        let record = gate.record(&verified, None, gate.next_attempt()?)?;
        let answer = Answer::new(json!({ "outcome": record.outcome, "reasons": record.reasons, "delivery": delivery }));
        Ok(Answer { pictures: vec![Picture::of(verified.mobile)?], ..answer })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// A name whose ending is the format: png, jpg, webp, svg, gif, mp4, webm, mov, html, or json for Fabric.js.
    file: String,
    /// Multiplies the canvas's size.
    scale: Option<f32>,
    /// The moment of a still, in milliseconds. Left out, the settled scene.
    time: Option<f32>,
    fps: Option<f64>,
    #[schemars(extend("enum" = Quality::NAMES))]
    quality: Option<String>,
    #[serde(default)]
    transparent: bool,
    /// Makes an SVG play.
    #[serde(default)]
    animated: bool,
}

impl Operation for Export {
    fn run(self, workspace: &mut Workspace, caller: &mut Caller) -> Result<Answer, Diagnostic> {
        let design = workspace.design()?;
        let path = place_for_export(workspace, &self.file)?;
        let scene = design.scene();
        let (frames, diagnostics) = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html") => {
                write_file(&path, export_html(scene, true)?.as_bytes())?;
                (1, Vec::new())
            }
            Some("json") if self.file.to_ascii_lowercase().ends_with(".scene.json") => {
                write_file(&path, scene.to_json().as_bytes())?;
                (1, Vec::new())
            }
            Some("json") => {
                let objects = fabric(scene)?;
                write_file(&path, objects.text.as_bytes())?;
                (1, objects.diagnostics)
            }
            _ => self.draw(design, &path, caller)?,
        };
        let bytes = path.metadata().map(|file| file.len()).ok();
        Ok(Answer::new(
            json!({ "file": workspace.name_of(&path), "bytes": bytes, "frames": frames, "diagnostics": diagnostics }),
        ))
    }
}

impl Export {
    fn draw(
        &self,
        design: Arc<Design>,
        path: &Path,
        caller: &mut Caller,
    ) -> Result<(u32, Vec<Diagnostic>), Diagnostic> {
        let refuse = |cause: String| Diagnostic::error("bad_arguments", cause, "mend it, or leave it out");
        let options = ExportOptions {
            scale: self.scale.unwrap_or(1.0),
            transparent: self.transparent,
            animated: self.animated,
            moment: self.time.map_or(Moment::Settled, Moment::At),
            fps: self.fps.map(FrameRate::new).transpose().map_err(refuse)?.unwrap_or_default(),
            quality: self.quality.as_deref().map(str::parse).transpose().map_err(refuse)?.unwrap_or_default(),
            ..ExportOptions::default()
        };
        let mut observe =
            |progress| caller.observe.as_mut().map_or(ControlFlow::Continue(()), |observe| observe(progress));
        let exported = export_with(&[design], path, &options, &mut observe)?;
        Ok((exported.frames, exported.diagnostics))
    }
}

fn place_for_export(workspace: &Workspace, name: &str) -> Result<PathBuf, Diagnostic> {
    let path = confine(&workspace.home().join(EXPORTS), name.trim_start_matches("exports/"))?;
    let is_text =
        path.extension().is_some_and(|end| end.eq_ignore_ascii_case("html") || end.eq_ignore_ascii_case("json"));
    if !is_text && Format::of(&path).is_err() {
        return Err(Diagnostic::error(
            "bad_arguments",
            format!("`{name}` names no format"),
            "end it in .png, .jpg, .webp, .svg, .gif, .mp4, .webm, .mov, .html or .json",
        ));
    }
    let folder = keyvis_project::folder_of(&path);
    std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    Ok(path)
}
