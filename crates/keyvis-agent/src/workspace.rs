//! The design that the tools work on, and the folder that they may not leave.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use keyvis_compile::{Design, Environment};
use keyvis_project::{Input, Project};
use keyvis_scene::{Diagnostic, Source, Stance};
use serde_json::Value;

use crate::{Answer, Caller, Tool};

/// A project, or the place where the first change will start one. It may also be a page, which can only be looked at.
pub struct Workspace {
    root: PathBuf,
    path: PathBuf,
    environment: Environment,
    project: Option<Project>,
}

impl Workspace {
    /// Works on `folder`, confined to the root of `environment`, or else to the folder itself.
    pub fn new(folder: &Path, environment: &Environment) -> Result<Self, Diagnostic> {
        let path = real_path(folder)?;
        let root = environment.root.as_deref().map_or_else(|| Ok(path.clone()), real_path)?;
        Ok(Self { root, path, environment: environment.clone(), project: None })
    }

    /// Works on `name`, which must lie within `root`.
    pub(crate) fn within(root: &Path, name: &str, environment: &Environment) -> Result<Self, Diagnostic> {
        let root = real_path(root)?;
        Self::new(&confine(&root, name)?, &Environment { root: Some(root), ..environment.clone() })
    }

    /// Calls the tool of that name.
    pub fn call(&mut self, tool: &str, arguments: Value, caller: &mut Caller) -> Result<Answer, Diagnostic> {
        Tool::find(tool)?.call(arguments, self, caller)
    }

    pub fn folder(&self) -> &Path {
        &self.path
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn has_project(&self) -> bool {
        Project::exists(&self.path)
    }

    pub fn project(&mut self) -> Result<&Project, Diagnostic> {
        let project = match self.project.take() {
            Some(project) => project,
            None if self.has_project() => Project::open(&self.path, &self.environment)?,
            None => return Err(self.no_project()),
        };
        Ok(self.project.insert(project))
    }

    /// The project, started from the starter page if there is none yet.
    pub(crate) fn started_project(&mut self, author: &str) -> Result<&Project, Diagnostic> {
        if !self.has_project() && !self.path.is_file() {
            self.project = Some(Project::init(&self.path, None, None, &self.environment, author)?);
        }
        self.project()
    }

    /// The current design.
    pub(crate) fn design(&mut self) -> Result<Arc<Design>, Diagnostic> {
        if self.path.is_file() {
            return Ok(Arc::new(Input::read(&self.path, &self.environment)?.compile(&Default::default())?));
        }
        self.project()?.design()
    }

    /// The folder's own stances, whether or not it is a project yet.
    pub(crate) fn stances(&self) -> Result<Vec<Stance>, Diagnostic> {
        keyvis_project::read_stances(&self.path.join("stances"))
    }

    /// Where the folder keeps its changes to a file of `protocol/harness`.
    pub(crate) fn harness_file(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        self.own_file(&format!("{}/harness/{name}", keyvis_verify::protocol::FOLDER))
    }

    /// A file of the folder whose text a model is shown, unless a link leads out of both the folder and the root.
    pub(crate) fn own_file(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        let path = real_path(&self.home().join(name))?;
        if path.starts_with(self.home()) || path.starts_with(&self.root) {
            return Ok(path);
        }
        let message = format!("{name} is reached through a link that leads outside the folder that may be used");
        Err(Diagnostic::error("outside_root", message, "copy the file in, or give a --root that holds it"))
    }

    /// The project's folder, or the one that a page is in.
    pub(crate) fn home(&self) -> &Path {
        if self.path.is_file() { keyvis_project::folder_of(&self.path) } else { &self.path }
    }

    /// Compiles a page that is no part of the project, with the folder's stances and fonts.
    pub(crate) fn sketch(&self, source: Source) -> Result<Design, Diagnostic> {
        keyvis_compile::compile(Source { stances: self.stances()?, ..source }, &self.environment)
    }

    /// A file that a caller names, from the root.
    pub(crate) fn file(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        confine(&self.root, name)
    }

    /// What a caller calls `path`.
    pub(crate) fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).display().to_string()
    }

    fn no_project(&self) -> Diagnostic {
        let name = self.path.file_name().unwrap_or_default().display();
        let (message, hint) = match self.path.is_file() {
            true => (format!("{name} is a page, not a project"), "start a project from it with write_draft's `file`"),
            false => (format!("there is no design in `{name}` yet"), "start one with write_brief or write_draft"),
        };
        Diagnostic::error("no_project", message, hint)
    }
}

/// The place that `name` leads to from `folder`, which must be a real path, unless that is outside it.
pub(crate) fn confine(folder: &Path, name: &str) -> Result<PathBuf, Diagnostic> {
    real_path(&folder.join(name)).ok().filter(|path| path.starts_with(folder)).ok_or_else(|| {
        let hint = "give a relative path with no `..`, and no link that leads out";
        Diagnostic::error("outside_root", format!("`{name}` is outside the folder that may be used"), hint)
    })
}

/// An absolute path with every link followed. Its end need not exist yet.
fn real_path(path: &Path) -> Result<PathBuf, Diagnostic> {
    let follow = || {
        let path = std::path::absolute(path)?;
        // A link counts as existing even if it dangles, so that it fails here and is not written through.
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(&path);
        let mut real = existing.canonicalize()?;
        for part in path.components().skip(existing.components().count()) {
            match part {
                Component::Normal(name) => real.push(name),
                _ => return Err(std::io::ErrorKind::NotFound.into()),
            }
        }
        Ok(real)
    };
    follow().map_err(|error: std::io::Error| {
        Diagnostic::error("unreadable", format!("cannot reach {}: {error}", path.display()), "check the path")
    })
}
