//! `keyvis render`: one design, a sequence of them, or many at once.

mod job;
mod plan;
mod table;

use std::ops::Range;
use std::path::PathBuf;

use clap::Args;
use keyvis_export::{ExportOptions, FrameRate, Quality, Transition};
use keyvis_scene::Moment;

use self::plan::Destination;
use self::table::Table;
use super::input::InputFlags;
use super::{Failure, Outcome, output, values};

/// Draw a design as an image, an SVG or a video
#[derive(Args)]
#[command(after_help = "Examples:
  keyvis render hero.html -o hero.mp4
  keyvis render hero.html -o hero.png --time 0.4s --scale 2
  keyvis render logo.html -o logo.webm --transparent
  keyvis render hero.html -o frames/%04d.png
  keyvis render intro.html hero.html -o film.mp4 --transition fade --audio music.mp3
  keyvis render pages/*.html -o 'out/{name}.png'
  keyvis render card.html --data rows.csv -o 'cards/{name}.png'")]
pub struct Render {
    /// HTML files, `-`, .scene.json files or project folders. Several make one video, or one file each if OUT says so
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Ends in .png .svg .mp4 .jpg .webp .gif .webm or .mov. `%04d` numbers frames; `{name}` is each input's or row's name; a
    /// folder gets a PNG for each input
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write one output for each row of a CSV or JSON table whose columns are named by element id
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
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
    #[arg(value_parser = values::one_of::<Quality>(&Quality::NAMES))]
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
    #[arg(value_parser = values::one_of::<Transition>(&Transition::NAMES))]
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

impl Render {
    pub fn run(self) -> Outcome {
        let options = ExportOptions::from(self.picture);
        let destination = Destination::new(&self.output, &options)?;
        let table = match (&self.data, &self.inputs[..]) {
            (None, _) => None,
            (Some(data), [input]) => Some(Table::read(&self.flags, input, data)?),
            (Some(_), _) => return Err(Failure::usage("--data varies one input", "render each input by itself")),
        };
        let jobs = match &table {
            Some(table) => destination.jobs_for_rows(&self.inputs[0], table)?,
            None => destination.jobs_for_inputs(&self.inputs)?,
        };
        let reports: Vec<_> = jobs.iter().map(|job| job.run(&self.flags, &options)).collect();
        if self.json {
            output::json(&serde_json::json!({ "outputs": reports }))?;
        }
        let failed: Vec<_> = reports.iter().filter(|report| !report.ok).map(|report| report.subject.as_str()).collect();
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
