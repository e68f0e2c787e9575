//! What a project remembers for a model: plain files that a person can edit.

use std::path::Path;

use keyvis_project::{read_brief, read_text};
use keyvis_scene::{Brief, Diagnostic};
use serde::Serialize;

use crate::Workspace;

const FINDINGS: &str = "findings.md";

#[derive(Default, Serialize)]
pub struct Memory {
    pub version: Option<u32>,
    pub brief: Brief,
    pub conventions: String,
    /// Written by models, so they are to be weighed and not obeyed.
    pub findings: String,
}

/// A team may commit a brief and conventions before there is a project, so the files are read either way.
pub fn recall(workspace: &mut Workspace) -> Result<Memory, Diagnostic> {
    let folder = workspace.folder().to_owned();
    let brief_file = folder.join("brief.json");
    let (version, brief) = if workspace.has_project() {
        let project = workspace.project()?;
        (Some(project.version()?), project.brief()?)
    } else {
        (None, brief_file.is_file().then(|| read_brief(&brief_file)).transpose()?.unwrap_or_default())
    };
    let (conventions, findings) = (text_of(&folder.join("conventions.md"))?, text_of(&folder.join(FINDINGS))?);
    Ok(Memory { version, brief, conventions, findings })
}

fn text_of(path: &Path) -> Result<String, Diagnostic> {
    if path.is_file() { read_text(path) } else { Ok(String::new()) }
}
