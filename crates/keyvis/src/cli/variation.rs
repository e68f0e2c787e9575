//! The flags that vary a design for one run, without changing what is stored.

use std::path::{Path, PathBuf};

use clap::Args;
use keyvis_compile::Design;
use keyvis_project::{Input, Overrides, Variant};
use keyvis_scene::{Diagnostic, Edit, Stance};

use super::input::InputFlags;
use super::{Failure, output};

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

/// An input and the rows of `--data` that vary it.
pub struct Table {
    pub rows: Vec<Variant>,
    input: Input,
    overrides: Overrides,
}

impl Table {
    /// Prints a warning for each column that names no element.
    pub fn read(flags: &InputFlags, path: &Path, data: &Path) -> Result<Self, Failure> {
        let overrides = flags.overrides()?;
        let input = Input::read(path, &flags.access.environment(None)).map_err(Failure::in_file(path))?;
        let design = input.compile(&overrides).map_err(Failure::in_file(path))?;
        let as_table = |fault: Diagnostic| match &*fault.code {
            "unreadable" => fault,
            _ => Diagnostic { hint: "in the spreadsheet, save it as \"CSV UTF-8\"".to_owned(), ..fault },
        };
        let table = keyvis_project::read_text(data).map_err(as_table).map_err(Failure::in_file(data))?;
        let variants = keyvis_project::read_variants(&table, design.scene()).map_err(Failure::in_file(data))?;
        output::diagnostics(&output::name_of(data), &variants.warnings);
        flags.accept(&variants.warnings).map_err(Failure::in_file(data))?;
        Ok(Self { rows: variants.rows, input, overrides })
    }

    pub fn compile(&self, row: &Variant) -> Result<Design, Diagnostic> {
        let edits = [self.overrides.edits.as_slice(), &row.edits].concat();
        self.input.compile(&Overrides { edits, ..self.overrides.clone() })
    }
}
