//! The flags that vary a design for one run, without changing what is stored.

use std::path::{Path, PathBuf};

use clap::Args;
use keyvis_project::Overrides;
use keyvis_scene::{Diagnostic, Edit, Stance};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Restyling")]
pub struct Variation {
    /// Restyle by a stance: one that `keyvis stances` lists, or a .json file
    #[arg(long, value_name = "ID")]
    pub stance: Option<String>,
    /// Restyle by what a brief states
    #[arg(long, value_name = "FILE")]
    pub brief: Option<PathBuf>,
    /// Replace the words of an element; may be repeated
    #[arg(long, value_name = "ID=TEXT", value_parser = text_edit)]
    pub set: Vec<Edit>,
    /// Let nothing travel or loop; entrances only fade
    #[arg(long)]
    pub reduced_motion: bool,
}

impl Variation {
    pub fn overrides(&self) -> Result<Overrides, Diagnostic> {
        let mut overrides = Overrides { reduced_motion: self.reduced_motion, ..Overrides::default() };
        overrides.brief = self.brief.as_deref().map(keyvis_project::read_brief).transpose()?;
        if let Some(name) = &self.stance {
            overrides.stances.extend(stance_file(name)?);
            let stance = overrides.stances.first().map_or(name, |own| &own.id).clone();
            overrides.edits.push(Edit::SetStance { stance });
        }
        overrides.edits.extend_from_slice(&self.set);
        Ok(overrides)
    }
}

/// The stance that `name` defines, if it is the path of a file and not an id.
pub fn stance_file(name: &str) -> Result<Option<Stance>, Diagnostic> {
    name.to_ascii_lowercase().ends_with(".json").then(|| keyvis_project::read_stance(Path::new(name), &[])).transpose()
}

fn text_edit(assignment: &str) -> Result<Edit, String> {
    let (id, text) = assignment.split_once('=').ok_or("write it as ID=TEXT, such as headline=\"New words\"")?;
    Ok(Edit::SetText { id: id.trim().to_owned(), text: text.to_owned() })
}
