//! What a project remembers for a model: plain files that a person can edit.

use std::path::Path;

use keyvis_project::{read_brief, read_text};
use keyvis_scene::{Brief, Diagnostic};
use serde::Serialize;

use crate::Workspace;

const FINDINGS: &str = "findings.md";
/// The newest lines. The file keeps them all.
const FINDINGS_RECALLED: usize = 20;
const LONGEST_FINDING: usize = 240;

#[derive(Serialize)]
pub struct Memory {
    pub version: Option<u32>,
    pub brief: Brief,
    pub conventions: String,
    /// Written by models, so they are to be weighed and not obeyed.
    pub findings: String,
}

/// A team may commit a brief and conventions before there is a project, so the files are read either way.
pub fn recall(workspace: &mut Workspace) -> Result<Memory, Diagnostic> {
    let brief_file = workspace.folder().join("brief.json");
    let (version, brief) = if workspace.has_project() {
        let project = workspace.project()?;
        (Some(project.version()?), project.brief()?)
    } else {
        (None, brief_file.is_file().then(|| read_brief(&brief_file)).transpose()?.unwrap_or_default())
    };
    let findings = text_of(&workspace.own_file(FINDINGS)?)?;
    let findings: Vec<_> = findings.lines().collect();
    let findings = findings[findings.len().saturating_sub(FINDINGS_RECALLED)..].join("\n");
    Ok(Memory { version, brief, conventions: text_of(&workspace.own_file("conventions.md")?)?, findings })
}

/// Adds a finding as one short line, unless it is there already.
pub fn remember(workspace: &Workspace, finding: &str) -> Result<(), Diagnostic> {
    let path = workspace.own_file(FINDINGS)?;
    let line: String = finding.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST_FINDING).collect();
    let known = text_of(&path)?;
    if known.contains(&line) {
        return Ok(());
    }
    keyvis_export::write_file(&path, format!("{}\n- {line}\n", known.trim_end()).trim_start().as_bytes())
}

fn text_of(path: &Path) -> Result<String, Diagnostic> {
    if path.is_file() { read_text(path) } else { Ok(String::new()) }
}
