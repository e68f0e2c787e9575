//! `keyvis compile`: a page to a saved scene.

use std::path::PathBuf;

use clap::Args;

use super::input::InputFlags;
use super::{Outcome, output};

/// Save a design as a scene: one JSON file that holds its fonts, images, source and edits
#[derive(Args)]
#[command(after_help = "Example:\n  keyvis compile hero.html -o hero.scene.json")]
pub struct Compile {
    /// An HTML file, `-`, a .scene.json or a project folder
    input: PathBuf,
    /// The .scene.json to write, or `-` for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    flags: InputFlags,
}

impl Compile {
    pub fn run(self) -> Outcome {
        output::spare_input(&self.input, &self.output)?;
        output::file(&self.output, self.flags.open(&self.input)?.scene().to_json().as_bytes())
    }
}
