//! `keyvis join`: segments into one video.

use std::path::PathBuf;

use clap::Args;

use super::{Outcome, output, values};

/// Join segments made by `render --frames` into one video, without encoding them again
#[derive(Args)]
#[command(after_help = "Example:
  keyvis render hero.html -o a.mp4 --frames 0..90
  keyvis render hero.html -o b.mp4 --frames 90..
  keyvis join a.mp4 b.mp4 -o hero.mp4")]
pub struct Join {
    /// Segments of one video in any order, or whole videos in the order to play them
    #[arg(required = true, value_name = "SEGMENT")]
    segments: Vec<PathBuf>,
    /// The video to write, in the segments' format
    #[arg(short, long, value_name = "OUT", value_parser = values::ending_in(&["mp4", "webm", "mov"]))]
    output: PathBuf,
    /// A sound file to play with the video, cut or padded to its length
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
}

impl Join {
    pub fn run(self) -> Outcome {
        self.segments.iter().try_for_each(|segment| output::spare_input(segment, &self.output))?;
        let joined = keyvis_export::join(&self.segments, &self.output, self.audio.as_deref())?;
        output::diagnostics("", &joined.diagnostics);
        Ok(())
    }
}
