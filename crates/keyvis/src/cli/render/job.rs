//! Writes one output, and records what came of it. A job that fails stops no other.

use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use keyvis_export::{ExportOptions, Format, Progress};
use keyvis_project::Variant;
use keyvis_scene::{Diagnostic, Timeline};
use serde::Serialize;

use super::table::Table;
use crate::cli::input::InputFlags;
use crate::cli::output;

pub struct Job<'a> {
    pub subject: Subject<'a>,
    pub output: PathBuf,
    /// Its path was made from a pattern, so its folder is made too.
    pub one_of_many: bool,
}

/// What an output shows.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// One, or several in a row.
    Inputs(&'a [PathBuf]),
    Row {
        input: &'a PathBuf,
        table: &'a Table,
        row: &'a Variant,
    },
}

impl Subject<'_> {
    pub fn inputs(&self) -> &[PathBuf] {
        match self {
            Self::Inputs(inputs) => inputs,
            Self::Row { input, .. } => std::slice::from_ref(input),
        }
    }
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Inputs(inputs) => {
                f.write_str(&inputs.iter().map(|input| output::name_of(input)).collect::<Vec<_>>().join(" + "))
            }
            Self::Row { row, .. } => write!(f, "row {}", row.name),
        }
    }
}

#[derive(Serialize)]
pub struct Report {
    #[serde(skip)]
    pub subject: String,
    output: String,
    pub ok: bool,
    frames: u32,
    diagnostics: Vec<Located>,
}

#[derive(Serialize)]
struct Located {
    /// The page that the span points into.
    input: String,
    #[serde(flatten)]
    diagnostic: Diagnostic,
}

impl Job<'_> {
    pub fn run(&self, flags: &InputFlags, options: &ExportOptions) -> Report {
        let (subject, output) = (self.subject.to_string(), self.output.display().to_string());
        let mut report = Report { subject, output, ok: false, frames: 0, diagnostics: Vec::new() };
        // Every input is compiled even after one fails, so that one run names every fault.
        let timelines: Vec<_> =
            self.subject.inputs().iter().map(|input| self.open(input, flags, &mut report)).collect();
        let Some(timelines) = timelines.into_iter().collect::<Option<Vec<_>>>() else { return report };

        let page = if let [only] = self.subject.inputs() { output::name_of(only) } else { String::new() };
        let written = self.export(&timelines, options, |warnings| {
            report.tell(&page, warnings);
            flags.accept(warnings)
        });
        match written {
            Ok(frames) => (report.ok, report.frames) = (true, frames),
            Err(error) => report.tell(&page, &[error]),
        }
        if !self.one_of_many {
            // The process is about to end, and freeing a design takes time.
            std::mem::forget(timelines);
        }
        report
    }

    fn open(&self, input: &Path, flags: &InputFlags, report: &mut Report) -> Option<Arc<dyn Timeline>> {
        let page = output::name_of(input);
        let design = match self.subject {
            Subject::Inputs(_) => flags.compile(input),
            Subject::Row { table, row, .. } => table.compile(row),
        };
        let design = design.and_then(|design| {
            report.tell(&page, &design.scene().diagnostics);
            flags.accept(&design.scene().diagnostics).map(|()| design)
        });
        Some(Arc::new(design.map_err(|error| report.tell(&page, &[error])).ok()?))
    }

    /// Gives the number of frames. An SVG can leave things out, so it is written only if `accept` takes its warnings.
    fn export(
        &self,
        timelines: &[Arc<dyn Timeline>],
        options: &ExportOptions,
        accept: impl FnOnce(&[Diagnostic]) -> Result<(), Diagnostic>,
    ) -> Result<u32, Diagnostic> {
        if let Some(folder) = self.output.parent().filter(|_| self.one_of_many) {
            std::fs::create_dir_all(folder).map_err(|error| keyvis_export::unwritable(folder, &error))?;
        }
        if let (Format::Svg, [timeline]) = (Format::of(&self.output)?, timelines) {
            let svg = keyvis_export::svg_of(&**timeline, options)?;
            accept(&svg.diagnostics)?;
            return keyvis_export::write_file(&self.output, svg.text.as_bytes()).map(|()| 1);
        }
        let mut bar = None;
        let exported =
            keyvis_export::export_with(timelines, &self.output, options, &mut |Progress { done, total }| {
                bar.get_or_insert_with(|| progress_bar(&self.output, total)).set_position(done.into());
                ControlFlow::Continue(())
            })?;
        // Wipes the bar before any warning is printed.
        drop(bar);
        accept(&exported.diagnostics).map(|()| exported.frames)
    }
}

impl Report {
    fn tell(&mut self, page: &str, diagnostics: &[Diagnostic]) {
        output::diagnostics(page, diagnostics);
        let located =
            diagnostics.iter().map(|diagnostic| Located { input: page.to_owned(), diagnostic: diagnostic.clone() });
        self.diagnostics.extend(located);
    }
}

/// Drawn only on a terminal, and wiped when dropped.
fn progress_bar(output: &Path, frames: u32) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} frames, {eta} left").expect("a valid template");
    ProgressBar::new(frames.into()).with_style(style).with_message(output.display().to_string())
}
