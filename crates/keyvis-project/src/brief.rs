//! The project's brief, which is both a file that people write and a part of each version.

use std::path::Path;

use keyvis_scene::{Brief, Diagnostic};

use crate::files::write_json;
use crate::project::Step;
use crate::store::NewVersion;
use crate::{Commit, Outcome, Project};

const BRIEF: &str = "brief.json";

impl Project {
    /// The brief as its file states it.
    pub fn brief(&self) -> Result<Brief, Diagnostic> {
        Ok(self.live(self.version()?)?.source.brief)
    }

    /// Replaces the brief, as a new version.
    pub fn write_brief(&self, brief: &Brief, commit: Commit) -> Result<Outcome, Diagnostic> {
        self.change(commit, |mut head| {
            let before = self.design_at(head).ok();
            // What a person wrote in the file becomes a version too, so that undo brings it back.
            if let Ok(Some(brief)) = self.brief_changed_by_hand() {
                let mut snapshot = self.store.snapshot(head)?;
                snapshot.source.brief = brief;
                let (author, summary) = (BRIEF, "changed the brief");
                head = self.store.append(&NewVersion {
                    snapshot: &snapshot,
                    extends: Some(head),
                    edits: &[],
                    author,
                    summary,
                })?;
            }
            let mut snapshot = self.stored(head)?;
            snapshot.source.brief = brief.clone();
            let after = keyvis_compile::compile(snapshot.source, &self.environment_with(snapshot.fonts))?;
            let step =
                Step { extends: head, edits: &[], action: "changed the brief", before: before.as_deref(), after };
            let outcome = self.record_with_brief(step, brief.clone(), commit)?;
            self.save_brief(brief)?;
            Ok(outcome)
        })
    }

    /// The file's brief, if it is not the current version's. It then holds for every version, and history leaves it be.
    pub(crate) fn brief_changed_by_hand(&self) -> Result<Option<Brief>, Diagnostic> {
        let stored = self.store.settings(self.version()?)?.source.brief;
        Ok(read(self.folder())?.filter(|brief| *brief != stored))
    }

    pub(crate) fn save_brief(&self, brief: &Brief) -> Result<(), Diagnostic> {
        if read(self.folder()).is_ok_and(|saved| saved.as_ref() == Some(brief)) {
            return Ok(());
        }
        write_json(&self.folder().join(BRIEF), brief)
    }

    /// Runs `arrive`, then brings the brief's file in line with `version` unless a person has changed it.
    pub(crate) fn with_brief_of<T>(
        &self,
        version: u32,
        arrive: impl FnOnce() -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let follows_history = self.brief_changed_by_hand()?.is_none();
        let arrived = arrive()?;
        if follows_history {
            self.save_brief(&self.store.settings(version)?.source.brief)?;
        }
        Ok(arrived)
    }
}

/// The brief in a project's folder, if the file is there.
pub fn read(folder: &Path) -> Result<Option<Brief>, Diagnostic> {
    let path = folder.join(BRIEF);
    path.is_file().then(|| crate::read_brief(&path)).transpose()
}
