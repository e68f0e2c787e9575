//! Decides which files to write, and refuses wrong usage before any is.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use keyvis_export::{ExportOptions, Format};

use super::job::{Job, Subject};
use super::table::Table;
use crate::cli::{Failure, output};

/// In an output's path, stands for the name of each input or row.
const NAME: &str = "{name}";

/// What `-o` says.
pub struct Destination {
    path: PathBuf,
    format: Format,
}

impl Destination {
    pub fn new(path: &Path, options: &ExportOptions) -> Result<Self, Failure> {
        let is_folder =
            path.to_string_lossy().ends_with(std::path::is_separator) || (path.is_dir() && path.extension().is_none());
        let path = if is_folder { path.join(format!("{NAME}.png")) } else { path.to_owned() };
        let format = Format::of(&path).and_then(|format| options.check(format).map(|()| format));
        Ok(Self { path, format: format.map_err(|refusal| Failure::Usage(Box::new(refusal)))? })
    }

    /// One job for each input if the path holds `{name}`; else one for them all.
    pub fn jobs_for_inputs<'a>(&self, inputs: &'a [PathBuf]) -> Result<Vec<Job<'a>>, Failure> {
        if let Some(pattern) = self.pattern() {
            return fill(
                pattern,
                inputs.iter().map(|input| (name(input), Subject::Inputs(std::slice::from_ref(input)))),
            );
        }
        if inputs.len() > 1 && !self.format.plays() {
            let message = format!("{} holds one design, and there are {} inputs", self.path.display(), inputs.len());
            return Err(Failure::usage(message, "write one file for each, as in -o 'out/{name}.png', or a video"));
        }
        inputs.iter().try_for_each(|input| output::spare_input(input, &self.path))?;
        Ok(vec![Job { subject: Subject::Inputs(inputs), output: self.path.clone(), one_of_many: false }])
    }

    /// Without `{name}` in the path, each row's name goes before the extension.
    pub fn jobs_for_rows<'a>(&self, input: &'a PathBuf, table: &'a Table) -> Result<Vec<Job<'a>>, Failure> {
        let (stem, extension) = (self.path.with_extension(""), self.path.extension().unwrap_or_default());
        let implied = format!("{}-{NAME}.{}", stem.display(), extension.display());
        let rows = table.rows.iter().map(|row| (row.name.clone(), Subject::Row { input, table, row }));
        fill(self.pattern().unwrap_or(&implied), rows)
    }

    fn pattern(&self) -> Option<&str> {
        self.path.to_str().filter(|path| path.contains(NAME))
    }
}

fn fill<'a>(pattern: &str, subjects: impl Iterator<Item = (String, Subject<'a>)>) -> Result<Vec<Job<'a>>, Failure> {
    let (mut jobs, mut taken) = (Vec::new(), HashMap::new());
    for (name, subject) in subjects {
        let output = PathBuf::from(pattern.replace(NAME, &name));
        subject.inputs().iter().try_for_each(|input| output::spare_input(input, &output))?;
        if let Some(other) = taken.insert(output.clone(), subject) {
            let message = format!("{other} and {subject} would both be written to {}", output.display());
            return Err(Failure::usage(message, "rename one, or render them into different folders"));
        }
        jobs.push(Job { subject, output, one_of_many: true });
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
