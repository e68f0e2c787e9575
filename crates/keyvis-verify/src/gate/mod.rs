//! The gate: the one strict step, at delivery. Whatever cannot be shown to be right is refused.
//!
//! A controller calls [`Gate::open`] before any work, then for each attempt [`Gate::prove`], [`Gate::verify`] and,
//! with what a judge made of [`Terms::rubric`] and the shots, [`Gate::record`].

mod browser;
mod delivery;
mod proof;
mod record;
mod shots;
mod terms;
mod verify;

use std::path::{Path, PathBuf};

use keyvis_scene::{Diagnostic, Scene};

use self::browser::Browser;
pub use self::delivery::*;
pub use self::proof::Proofs;
pub use self::record::{Outcome, Record, Ruling};
pub use self::terms::{MaxBytes, MobileProof, Row, Settings, Terms};
pub use self::verify::Verified;
use crate::check::Rules;
use crate::protocol;

/// Where in a project the proofs and the record are kept.
const FOLDER: &str = "delivery";
const TAILWIND_SCRIPTS: [&str; 2] = ["//cdn.tailwindcss.com", "/@tailwindcss/browser"];

/// The gate of one project, for one kind. It reads the rules once, so a worker cannot loosen them afterwards.
#[derive(Debug, Clone)]
pub struct Gate {
    /// With no links in it.
    project: PathBuf,
    kind: Kind,
    terms: Terms,
    rules: Rules,
    /// Only for `live-ui`.
    browser: Option<Browser>,
}

impl Gate {
    /// The part of the preflight that needs no design: fails on a missing law, or for `live-ui` a missing browser.
    /// With no `browser` named, it is the one in `KEYVIS_BROWSER`, or else a Chromium on the path.
    pub fn open(project: &Path, kind: Kind, browser: Option<&Path>) -> Result<Self, Diagnostic> {
        Ok(Self {
            project: project.canonicalize().map_err(|error| protocol::unreadable(project, &error))?,
            kind,
            terms: Terms::of_project(project)?,
            rules: Rules::of_project(project)?,
            browser: (kind == Kind::LiveUi).then(|| Browser::find(browser)).transpose()?,
        })
    }

    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// The rest of the preflight: fails on a missing font, a missing encoder, or a page that a browser cannot show.
    pub fn preflight(&self, scene: &Scene) -> Result<(), Diagnostic> {
        let blocking = &self.terms.settings.blocking_warnings;
        if let Some(warning) =
            scene.diagnostics.iter().find(|warning| blocking.iter().any(|code| **code == *warning.code))
        {
            return Err(stopped(&warning.message, &warning.hint).at(warning.span.clone()));
        }
        if self.needs_video(scene) {
            keyvis_export::ffmpeg_version().map_err(|missing| stopped(&missing.message, &missing.hint))?;
        }
        if self.kind == Kind::LiveUi && TAILWIND_SCRIPTS.iter().any(|script| scene.source.html.contains(script)) {
            let cause = "the page is styled by Tailwind's script, which the browser would neither fetch nor run";
            return Err(stopped(cause, "link a built style sheet in its place"));
        }
        Ok(())
    }

    fn needs_video(&self, scene: &Scene) -> bool {
        self.kind == Kind::DesignOnly && scene.elements.iter().any(|element| element.motion.is_some())
    }

    /// Writes a file in the delivery folder, and gives its path from the project's.
    fn keep(&self, name: &str, contents: &[u8]) -> Result<String, Diagnostic> {
        let folder = self.project.join(FOLDER);
        let path = folder.join(name);
        if folder.is_symlink() || path.is_symlink() {
            let message = format!("{} is reached through a link, which could lead out of the project", path.display());
            return Err(Diagnostic::error("contract", message, "remove the link"));
        }
        std::fs::create_dir_all(&folder).map_err(|error| keyvis_export::unwritable(&folder, &error))?;
        keyvis_export::write_file(&path, contents)?;
        Ok(format!("{FOLDER}/{name}"))
    }
}

fn stopped(cause: &str, hint: &str) -> Diagnostic {
    Diagnostic::error("preflight", format!("preflight failed: {cause}"), hint)
}

fn breach(cause: &str) -> Diagnostic {
    let hint = "make the proofs again, and hand in their two lines with only the judgments changed";
    Diagnostic::error("contract", format!("the delivery breaks the contract: {cause}"), hint)
}
