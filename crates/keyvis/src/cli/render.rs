//! `keyvis render`: one design, a sequence of them, or many at once.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use keyvis_export::{ExportOptions, Format, FrameRate, Progress, Quality, Transition};
use keyvis_scene::{Diagnostic, Moment, Timeline};
use serde::Serialize;

use super::input::InputFlags;
use super::{Failure, Outcome, output, values};

/// In an output's path, stands for each input's name.
const NAME: &str = "{name}";

/// Draw a design as an image, an SVG or a video
#[derive(Args)]
#[command(after_help = "Examples:
  keyvis render hero.html -o hero.mp4
  keyvis render hero.html -o hero.png --time 0.4s --scale 2
  keyvis render logo.html -o logo.webm --transparent
  keyvis render hero.html -o frames/%04d.png
  keyvis render intro.html hero.html -o film.mp4 --transition fade --audio music.mp3
  keyvis render pages/*.html -o 'out/{name}.png'")]
pub struct Render {
    /// HTML files, `-`, .scene.json files or project folders. Several make one video, or one file each if OUT says so
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Ends in .png .svg .mp4 .jpg .webp .gif .webm or .mov. `%04d` numbers frames; `{name}` is each input's name; a
    /// folder gets a PNG for each input
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Print what was written, and the diagnostics, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    picture: PictureFlags,
    #[command(flatten)]
    flags: InputFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
struct PictureFlags {
    /// Pixels for each canvas pixel: 2 makes 1080p into 4K
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::scale)]
    scale: f32,
    /// The moment that a still shows, such as 400 or 0.4s [default: settled]
    #[arg(long, value_name = "MS", value_parser = values::time)]
    time: Option<f32>,
    /// Leave clear what the page does not paint
    #[arg(long)]
    transparent: bool,
    /// For MP4, standard is x264 veryfast at CRF 18
    #[arg(long, default_value = "standard", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Quality::NAMES).try_map(|name| name.parse::<Quality>()))]
    quality: Quality,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "30")]
    fps: FrameRate,
    /// Write only frames A up to but not including B, counted from 0: a segment for `keyvis join`
    #[arg(long, value_name = "A..B", value_parser = values::frames)]
    frames: Option<Range<u32>>,
    /// A sound file to play with the video, cut or padded to its length
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    /// How one input gives way to the next
    #[arg(long, default_value = "cut", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Transition::NAMES).try_map(|name| name.parse::<Transition>()))]
    transition: Transition,
    /// How long two inputs overlap in a fade or a slide
    #[arg(long, value_name = "MS", default_value = "500", value_parser = values::time)]
    transition_duration: f32,
    /// Show N moments, from start to end, in one image
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "12")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=400))]
    contact_sheet: Option<u32>,
    /// In an SVG, draw text as shapes
    #[arg(long)]
    outline_text: bool,
    /// Make an SVG that plays in a browser
    #[arg(long)]
    animated: bool,
}

impl From<PictureFlags> for ExportOptions {
    fn from(flags: PictureFlags) -> Self {
        Self {
            scale: flags.scale,
            transparent: flags.transparent,
            quality: flags.quality,
            moment: flags.time.map_or(Moment::Settled, Moment::At),
            contact_sheet: flags.contact_sheet,
            fps: flags.fps,
            frames: flags.frames,
            audio: flags.audio,
            transition: flags.transition,
            transition_duration: flags.transition_duration,
            outline_text: flags.outline_text,
            animated: flags.animated,
        }
    }
}

/// One file to write.
struct Job {
    inputs: Vec<PathBuf>,
    output: PathBuf,
    /// Its path was made from a pattern, so its folder is made too.
    patterned: bool,
}

/// What came of a job.
#[derive(Serialize)]
struct Report {
    inputs: Vec<String>,
    output: String,
    ok: bool,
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

impl Render {
    pub fn run(self) -> Outcome {
        let options = ExportOptions::from(self.picture);
        let jobs = plan(self.inputs, &self.output, &options)?;
        let reports: Vec<_> = jobs.iter().map(|job| job.run(&self.flags, &options)).collect();
        if self.json {
            output::json(&serde_json::json!({ "outputs": reports }))?;
        }
        let failed: Vec<_> = reports.iter().filter(|report| !report.ok).map(|report| report.output.as_str()).collect();
        if reports.len() > 1 {
            let missing = if failed.is_empty() {
                String::new()
            } else {
                format!("; {} failed: {}", failed.len(), failed.join(", "))
            };
            output::note(format!("{} of {} rendered{missing}", reports.len() - failed.len(), reports.len()));
        }
        if failed.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }
}

/// Decides what to write, and refuses wrong usage before anything is.
fn plan(inputs: Vec<PathBuf>, output: &Path, options: &ExportOptions) -> Result<Vec<Job>, Failure> {
    let names_folder = output.to_string_lossy().ends_with(std::path::is_separator)
        || (output.is_dir() && output.extension().is_none());
    let output = if names_folder { output.join(format!("{NAME}.png")) } else { output.to_owned() };
    let format = Format::of(&output).and_then(|format| options.check(format).map(|()| format));
    let format = format.map_err(|refusal| Failure::Usage(Box::new(refusal)))?;

    let Some(pattern) = output.to_str().filter(|pattern| pattern.contains(NAME)) else {
        if inputs.len() > 1 && !format.plays() {
            let message = format!("{} holds one design, and there are {} inputs", output.display(), inputs.len());
            return Err(Failure::usage(message, "write one file for each, as in -o 'out/{name}.png', or a video"));
        }
        inputs.iter().try_for_each(|input| output::spare_input(input, &output))?;
        return Ok(vec![Job { inputs, output, patterned: false }]);
    };
    let (mut jobs, mut taken) = (Vec::new(), HashMap::new());
    for input in inputs {
        let output = PathBuf::from(pattern.replace(NAME, &name(&input)));
        output::spare_input(&input, &output)?;
        if let Some(other) = taken.insert(output.clone(), input.clone()) {
            let message =
                format!("{} and {} would both be written to {}", other.display(), input.display(), output.display());
            return Err(Failure::usage(message, "rename one, or render them into different folders"));
        }
        jobs.push(Job { inputs: vec![input], output, patterned: true });
    }
    Ok(jobs)
}

/// `hero`, for `pages/hero.html`, `hero.scene.json` or the project `hero/`.
fn name(input: &Path) -> String {
    if output::is_dash(input) {
        return "stdin".to_owned();
    }
    let folder = input.canonicalize().ok().filter(|path| path.is_dir());
    let name = folder.as_deref().map_or(input.file_stem(), Path::file_name).unwrap_or_default().to_string_lossy();
    name.strip_suffix(".scene").unwrap_or(&name).to_owned()
}

impl Job {
    fn run(&self, flags: &InputFlags, options: &ExportOptions) -> Report {
        let inputs = self.inputs.iter().map(|input| output::name_of(input)).collect();
        let mut report =
            Report { inputs, output: self.output.display().to_string(), ok: false, frames: 0, diagnostics: Vec::new() };
        // Every input is compiled even after one fails, so that one run names every fault.
        let timelines: Vec<_> = self.inputs.iter().map(|input| report.open(input, flags)).collect();
        let Some(timelines) = timelines.into_iter().collect::<Option<Vec<_>>>() else { return report };

        let page = if let [only] = &report.inputs[..] { only.clone() } else { String::new() };
        let verdict = self.export(&timelines, options).and_then(|exported| {
            (report.ok, report.frames) = (true, exported.frames);
            report.tell(&page, &exported.diagnostics);
            flags.accept(&exported.diagnostics)
        });
        if let Err(error) = verdict {
            report.ok = false;
            report.tell(&page, &[error]);
        }
        // Freeing a scene takes time that nobody needs to wait for.
        if !self.patterned {
            std::mem::forget(timelines);
        }
        report
    }

    fn export(
        &self,
        timelines: &[Arc<dyn Timeline>],
        options: &ExportOptions,
    ) -> Result<keyvis_export::Exported, Diagnostic> {
        if let Some(folder) = self.output.parent().filter(|_| self.patterned) {
            std::fs::create_dir_all(folder).map_err(|error| keyvis_export::unwritable(folder, &error))?;
        }
        let mut bar = None;
        keyvis_export::export_with(timelines, &self.output, options, &mut |Progress { done, total }| {
            bar.get_or_insert_with(|| progress_bar(&self.output, total)).set_position(done.into());
            ControlFlow::Continue(())
        })
    }
}

impl Report {
    fn open(&mut self, input: &Path, flags: &InputFlags) -> Option<Arc<dyn Timeline>> {
        let page = output::name_of(input);
        let design = flags.compile(input).and_then(|design| {
            self.tell(&page, &design.scene().diagnostics);
            flags.accept(&design.scene().diagnostics).map(|()| design)
        });
        Some(Arc::new(design.map_err(|error| self.tell(&page, &[error])).ok()?))
    }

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
