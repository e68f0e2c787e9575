//! The HTML file that a project was started from, imported again whenever it is saved.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use keyvis_compile::Environment;
use keyvis_project::{Commit, Project, folder_of, read_text};
use keyvis_scene::Diagnostic;

const AUTHOR: &str = "file";

pub(super) struct Page {
    path: PathBuf,
    /// Saves up to this time are in the project already.
    seen: Option<SystemTime>,
    /// Why the latest save could not be imported.
    pub problem: Option<Diagnostic>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

impl Page {
    /// Starts the project in `folder`, unless it is there.
    pub fn start(path: &Path, folder: &Path, environment: &Environment) -> Result<Self, Diagnostic> {
        let html = read_text(path)?;
        if !Project::exists(folder) {
            let beside_page = Environment { base: Some(folder_of(path).to_owned()), ..environment.clone() };
            Project::init(folder, Some(&html), None, &beside_page, AUTHOR)?;
        }
        // A page saved since the project last changed is a new draft; an older one must not undo later work.
        let seen = folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| modified(&entry.path())).max();
        Ok(Self { path: path.to_owned(), seen, problem: None })
    }

    pub fn follow(&mut self, project: &Project) {
        let saved = modified(&self.path);
        if saved > self.seen {
            self.seen = saved;
            self.problem = self.import(project).err();
        }
    }

    fn import(&self, project: &Project) -> Result<(), Diagnostic> {
        let html = read_text(&self.path)?;
        if html != project.current_source()?.0.html {
            project.import(&html, Some(folder_of(&self.path)), Commit::by(AUTHOR))?;
        }
        Ok(())
    }
}
