//! `--data`: one input, varied by each row of a table.

use std::path::Path;

use keyvis_compile::Design;
use keyvis_project::{Input, Overrides, Variant};
use keyvis_scene::Diagnostic;

use crate::cli::input::InputFlags;
use crate::cli::{Failure, output};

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
