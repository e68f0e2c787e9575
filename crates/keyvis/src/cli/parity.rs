//! `keyvis parity`: whether the exports agree.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use keyvis_verify::{ParityOptions, Sample, Witness};

use super::input::InputFlags;
use super::{Failure, Outcome, output, values};

/// Prove that the exports agree: compare the PNG with resvg's drawing of the SVG and with frames decoded from the MP4
#[derive(Args)]
#[command(after_help = "Examples:
  keyvis parity hero.html
  keyvis parity my-project --time 400 --time 1.2s --scale 1 --json")]
pub struct Parity {
    /// An HTML file, `-`, a .scene.json or a project folder
    input: PathBuf,
    /// A moment to compare besides the settled scene; may be repeated [default: three, while things move]
    #[arg(long, value_name = "MS", value_parser = values::time)]
    time: Vec<f32>,
    /// A scale to compare at; may be repeated
    #[arg(long, value_name = "N", value_parser = values::scale, default_values = ["1", "2"])]
    scale: Vec<f32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: InputFlags,
}

impl Parity {
    pub fn run(self) -> Outcome {
        let design = Arc::new(self.flags.open(&self.input)?);
        let times = (!self.time.is_empty()).then_some(self.time);
        let options = ParityOptions { times, scales: self.scale, video: true };
        let report = keyvis_verify::parity(design, &options).map_err(Failure::in_file(&self.input))?;
        if self.json {
            output::json(&report)?;
        } else {
            report.samples.iter().try_for_each(|sample| output::line(output::printable(&describe(sample))))?;
            for skipped in &report.unverified {
                let what = skipped.id.as_deref().unwrap_or(name(skipped.against));
                output::line(output::printable(&format!("unverified: {what}: {}", skipped.reason)))?;
            }
            let agreed = report.samples.iter().filter(|sample| sample.passed).count();
            output::line(format!("{agreed} of {} comparisons agree", report.samples.len()))?;
        }
        if report.passed { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn name(witness: Witness) -> &'static str {
    match witness {
        Witness::Svg => "svg",
        Witness::Mp4 => "mp4",
    }
}

fn describe(sample: &Sample) -> String {
    let verdict = if sample.passed { "pass" } else { "FAIL" };
    let moment = sample.time.map_or("settled".to_owned(), |time| format!("{time:.0} ms"));
    let (against, scale, pixels, spot) =
        (name(sample.against), sample.scale, sample.pixels * 100.0, sample.spot * 100.0);
    let figures = format!("{verdict}  {against}  {moment:>8}  {scale}x  pixels {pixels:5.2}%  spot {spot:3.0}%");
    let findings = [
        sample.id.as_ref().map(|id| format!("`{id}` differs")),
        sample.area.map(|area| format!("worst near {:.0},{:.0}", area.center().x, area.center().y)),
        sample.shift.map(|shift| format!("the video is a frame {}", if shift > 0 { "late" } else { "early" })),
    ];
    findings.into_iter().flatten().fold(figures, |line, finding| format!("{line}  {finding}"))
}
