//! Laying a new draft under the edits already made.

use std::path::Path;

use keyvis_compile::{FOLDED, fingerprint};
use keyvis_scene::{Diagnostic, Edit};

use crate::project::Step;
use crate::store::Snapshot;
use crate::{Commit, Outcome, Project};

impl Project {
    /// Lays a new draft under the edits. `base` is where its files are; those not found there stay as they were kept.
    pub fn import(&self, html: &str, base: Option<&Path>, commit: Commit) -> Result<Outcome, Diagnostic> {
        self.change(commit, |head| {
            let Snapshot { mut source, fonts } = self.live(head)?;
            let mut environment = self.environment_with(fonts);
            if let Some(base) = base {
                source.files.retain(|path, _| !base.join(path).is_file());
                environment.base = Some(base.to_owned());
                environment.root.clone_from(&self.environment.root);
            }
            let holds_edits = html.contains(FOLDED);
            let export = if holds_edits { self.as_export(html, &source.edits)? } else { None };
            let warning = (holds_edits && export.is_none() && !source.edits.is_empty()).then(foreign_export);
            source.html = export.unwrap_or_else(|| html.to_owned());
            let after = keyvis_compile::compile(source, &environment)?;
            let diagnostics = after.scene().diagnostics.iter().cloned().chain(warning).collect();
            let before = self.design_at(head).ok();
            let step = Step { extends: head, edits: &[], action: "imported a draft", before: before.as_deref(), after };
            Ok(Outcome { diagnostics, ..self.record(step, commit)? })
        })
    }

    /// An export of any version, marked as holding those of `edits` that it does hold. They are only the first few if
    /// that version has since been undone. `None` for any other page.
    fn as_export(&self, html: &str, edits: &[Edit]) -> Result<Option<String>, Diagnostic> {
        for version in self.history()?.iter().rev() {
            let exported = self.store.edits(version.version)?;
            let mark = fingerprint(&exported);
            if html.contains(&mark) {
                let shared = exported.iter().zip(edits).take_while(|(then, now)| then == now).count();
                return Ok(Some(html.replace(&mark, &fingerprint(&edits[..shared]))));
            }
        }
        Ok(None)
    }
}

fn foreign_export() -> Diagnostic {
    let message =
        "the page was exported with other edits than this project's, so all of the project's are applied to it again";
    let hint = "look for doubled moves and copies; export from the project with no --set or --stance to avoid them";
    Diagnostic::warning("foreign_export", message, hint)
}
