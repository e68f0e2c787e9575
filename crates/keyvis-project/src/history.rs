//! Moving through a project's versions.

use keyvis_scene::{Change, Diagnostic};

use crate::project::Step;
use crate::store::{Snapshot, unknown_version};
use crate::{Commit, Outcome, Project, Version};

impl Project {
    /// Every version ever made, oldest first, including those that were undone.
    pub fn history(&self) -> Result<Vec<Version>, Diagnostic> {
        self.store.history()
    }

    /// The number of the version that a person calls `3`, `v3` or by its name.
    pub fn find_version(&self, text: &str) -> Result<u32, Diagnostic> {
        match as_number(text) {
            Some(version) => self.store.settings(version).map(|_| version),
            None => self.store.named(text.trim())?.ok_or_else(|| unknown_version(text)),
        }
    }

    /// The version that `version` was made from; the first is its own.
    pub fn version_before(&self, version: u32) -> Result<u32, Diagnostic> {
        Ok(self.store.parent_of(version)?.unwrap_or(version))
    }

    /// Names a version. An empty name takes its name away.
    pub fn name_version(&self, version: u32, name: &str) -> Result<(), Diagnostic> {
        let name = name.trim();
        let refuse = |cause: String| Diagnostic::error("bad_name", cause, "choose another name");
        if as_number(name).is_some() {
            return Err(refuse(format!("`{name}` would be taken for a version's number")));
        }
        self.store.write(|| match self.store.named(name)? {
            Some(other) if other != version => Err(refuse(format!("version {other} is already named `{name}`"))),
            _ => self.store.set_name(version, Some(name).filter(|name| !name.is_empty())),
        })
    }

    /// Goes back to the version that the current one was made from.
    pub fn undo(&self, commit: Commit) -> Result<Outcome, Diagnostic> {
        let nothing = || Diagnostic::error("nothing_to_undo", "there is nothing to undo", "this is the first version");
        self.change(commit, |head| self.go(head, self.store.parent_of(head)?.ok_or_else(nothing)?))
    }

    /// Goes forward to the version last made from the current one.
    pub fn redo(&self, commit: Commit) -> Result<Outcome, Diagnostic> {
        let hint = "`keyvis rollback` reaches any version in the history";
        let nothing = || Diagnostic::error("nothing_to_redo", "there is nothing to redo", hint);
        self.change(commit, |head| self.go(head, self.store.newest_child_of(head)?.ok_or_else(nothing)?))
    }

    /// Makes a new version that equals an earlier one.
    pub fn rollback(&self, version: u32, commit: Commit) -> Result<Outcome, Diagnostic> {
        self.change(commit, |head| {
            let before = self.design_at(head).ok();
            let Snapshot { source, fonts } = self.live(version)?;
            let after = keyvis_compile::compile(source, &self.environment_with(fonts))?;
            let action = &format!("rolled back to version {version}");
            let step = Step { extends: version, edits: &[], action, before: before.as_deref(), after };
            self.with_brief_of(version, || self.record(step, commit))
        })
    }

    /// What differs in version `to` from version `from`.
    pub fn diff(&self, from: u32, to: u32) -> Result<Vec<Change>, Diagnostic> {
        Ok(self.design_at(from)?.scene().diff(self.design_at(to)?.scene()))
    }

    fn go(&self, from: u32, to: u32) -> Result<Outcome, Diagnostic> {
        let before = self.design_at(from).ok();
        let outcome = Outcome::between(before.as_deref(), &*self.design_at(to)?, to);
        self.with_brief_of(to, || self.store.set_head(to).map(|()| outcome))
    }
}

fn as_number(text: &str) -> Option<u32> {
    text.trim().trim_start_matches(['v', 'V']).parse().ok()
}
