//! `keyvis export`: a design in a form that another editor can go on with.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::input::InputFlags;
use super::{Failure, Outcome, output};

/// Hand a design on, still editable: as Fabric.js JSON, or as HTML with its edits folded in
#[derive(Args)]
#[command(after_help = "Examples:
  keyvis export hero.html --to fabric -o hero.json
  keyvis export my-project --to html -o hero.html")]
pub struct Export {
    /// An HTML file, `-`, a .scene.json or a project folder
    input: PathBuf,
    /// What to write
    #[arg(long, ignore_case = true)]
    to: Target,
    /// The file to write, or `-` for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    flags: InputFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// Fabric.js 7 JSON, with groups, editable text and native shapes
    Fabric,
    /// Marked HTML with the edits folded in, and its images and fonts inside it
    Html,
}

impl Export {
    pub fn run(self) -> Outcome {
        output::spare_input(&self.input, &self.output)?;
        let design = self.flags.open(&self.input)?;
        let text = match self.to {
            Target::Fabric => {
                let fabric = keyvis_export::fabric(design.scene()).map_err(Failure::in_file(&self.input))?;
                output::diagnostics(&output::name_of(&self.input), &fabric.diagnostics);
                self.flags.accept(&fabric.diagnostics).map_err(Failure::in_file(&self.input))?;
                fabric.text
            }
            Target::Html => keyvis_compile::export_html(design.scene(), true).map_err(Failure::in_file(&self.input))?,
        };
        output::file(&self.output, text.as_bytes())
    }
}
