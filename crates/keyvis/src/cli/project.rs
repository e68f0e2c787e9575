//! `keyvis init`, `edit`, `import` and `stances`: starting a project and changing its design.

use std::path::{Path, PathBuf};

use clap::Args;
use keyvis_project::{Commit, Project, folder_of, parse_edits, read_bytes, read_text};
use keyvis_scene::{Diagnostic, Edit, Stance};

use super::input::Access;
use super::{Failure, Outcome, output, shorthand, variation};

const AUTHOR: &str = "cli";

/// The project that a command works on.
#[derive(Args)]
pub struct ProjectFlags {
    /// The project's folder
    dir: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    access: Access,
}

impl ProjectFlags {
    pub fn open(&self) -> Result<Project, Diagnostic> {
        Project::open(&self.dir, &self.access.environment(None))
    }
}

/// The project that a command changes.
#[derive(Args)]
pub struct ChangeFlags {
    /// Refuse if the project is no longer at this version
    #[arg(long, value_name = "VERSION")]
    base: Option<u32>,
    #[command(flatten)]
    project: ProjectFlags,
}

impl ChangeFlags {
    /// Makes a change, and prints the version that it led to and what differs there. Warnings point into `page`.
    pub fn apply(
        &self,
        page: &Path,
        change: impl FnOnce(&Project, Commit) -> Result<keyvis_project::Outcome, Diagnostic>,
    ) -> Outcome {
        let commit = Commit { author: AUTHOR, base: self.base };
        let outcome = change(&self.project.open()?, commit).map_err(Failure::in_file(page))?;
        output::diagnostics(&output::name_of(page), &outcome.diagnostics);
        if self.project.json {
            return output::json(&outcome);
        }
        let changes: String = outcome.changes.iter().map(|change| format!("\n  {change}")).collect();
        output::line(output::printable(&format!("version {}{changes}", outcome.version)))
    }

    pub fn dir(&self) -> &Path {
        &self.project.dir
    }
}

/// Start a project: a folder that keeps a design's drafts, edits and versions
#[derive(Args)]
#[command(after_help = "Example:\n  keyvis init launch --from hero.html")]
pub struct Init {
    /// The folder to make
    dir: PathBuf,
    /// The first draft, or `-` [default: a starter page]
    #[arg(long, value_name = "FILE.html")]
    from: Option<PathBuf>,
    /// The stance that the brief names: one that `keyvis stances` lists, or a .json file
    #[arg(long, value_name = "ID")]
    stance: Option<String>,
    #[command(flatten)]
    access: Access,
}

impl Init {
    pub fn run(self) -> Outcome {
        let page = self.from.as_deref().unwrap_or(&self.dir);
        let html = self.from.as_deref().map(read_text).transpose().map_err(Failure::in_file(page))?;
        // A folder that is already a project is about to be refused, and must keep its stances as they are.
        let stance = self.stance.filter(|_| !Project::exists(&self.dir));
        let own = stance.as_deref().map(variation::stance_file).transpose()?.flatten();
        if let Some(own) = &own {
            Project::add_stance(&self.dir, own)?;
        }
        let stance = own.map(|own| own.id).or(stance);
        let environment = self.access.environment(self.from.as_deref().map(folder_of));
        let project = Project::init(&self.dir, html.as_deref(), stance.as_deref(), &environment, AUTHOR)
            .map_err(Failure::in_file(page))?;
        output::diagnostics(&output::name_of(page), &project.design()?.scene().diagnostics);
        output::line("version 1")
    }
}

/// Change a project's design. All of the edits apply, as one new version, or none do
#[derive(Args)]
#[command(after_help = shorthand::HELP)]
pub struct EditCommand {
    #[command(flatten)]
    flags: ChangeFlags,
    /// Edits in the short form
    #[arg(value_name = "EDIT", value_parser = shorthand::parse, required_unless_present = "ops", help_heading = "Edits")]
    edits: Vec<Edit>,
    /// A JSON array of edits, or `-` for standard input
    #[arg(long, value_name = "FILE", help_heading = "Edits")]
    ops: Option<PathBuf>,
}

impl EditCommand {
    pub fn run(self) -> Outcome {
        let read = |path| read_text(path).and_then(|json| parse_edits(&json)).map_err(Failure::in_file(path));
        let mut edits = self.ops.as_deref().map(read).transpose()?.unwrap_or_default();
        edits.extend(self.edits);
        self.flags.apply(self.flags.dir(), |project, commit| {
            let folders = [self.ops.as_deref().map_or(Path::new("."), folder_of), Path::new(".")];
            edits.iter_mut().try_for_each(|edit| bring_in_image(edit, &folders, project))?;
            project.edit(&edits, commit)
        })
    }
}

/// Copies a picture that the person names by its path into the project.
fn bring_in_image(edit: &mut Edit, folders: &[&Path], project: &Project) -> Result<(), Diagnostic> {
    if let Edit::SetImage { src, .. } = edit
        && let Some(path) = folders.iter().map(|folder| folder.join(&*src)).find(|path| path.is_file())
    {
        *src = project.add_image(read_bytes(&path)?)?;
    }
    Ok(())
}

/// Lay a new draft under the edits already made. Those that no longer apply are listed and kept
#[derive(Args)]
#[command(after_help = "Example:\n  keyvis import launch hero-second-draft.html")]
pub struct Import {
    #[command(flatten)]
    flags: ChangeFlags,
    /// The new draft, or `-`
    #[arg(value_name = "FILE.html", help_heading = "Arguments")]
    file: PathBuf,
}

impl Import {
    pub fn run(self) -> Outcome {
        let html = read_text(&self.file).map_err(Failure::in_file(&self.file))?;
        self.flags.apply(&self.file, |project, commit| project.import(&html, Some(folder_of(&self.file)), commit))
    }
}

/// List the stances, and when to use each
#[derive(Args)]
#[command(after_help = "Example:\n  keyvis stances")]
pub struct Stances {
    /// A project, to list its own stances too
    dir: Option<PathBuf>,
    /// Print every field, as JSON
    #[arg(long)]
    json: bool,
}

impl Stances {
    pub fn run(self) -> Outcome {
        let own = self.dir.map(|dir| Project::open(&dir, &Default::default())?.stances()).transpose()?;
        let stances: Vec<_> = Stance::all(own.as_deref().unwrap_or_default()).collect();
        if self.json {
            return output::json(&serde_json::json!({ "stances": stances }));
        }
        stances.iter().try_for_each(|Stance { id, use_when, avoid_when, .. }| {
            output::line(output::printable(&format!("{id}\n  use when:   {use_when}\n  avoid when: {avoid_when}")))
        })
    }
}
