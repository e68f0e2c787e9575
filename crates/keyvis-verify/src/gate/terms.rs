//! What a delivery is held to: limits, laws and the rows that it is judged on.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use keyvis_scene::{Diagnostic, Size};
use serde::Deserialize;

use super::Shot;
use crate::protocol;

const SETTINGS: &str = include_str!("../../../../protocol/gate.json");
const ROWS: &str = include_str!("../../../../protocol/judgments.json");
const LAWS: [(&str, &str); 2] = [
    ("taste.md", include_str!("../../../../protocol/laws/taste.md")),
    ("motion.md", include_str!("../../../../protocol/laws/motion.md")),
];

#[derive(Debug, Clone)]
pub struct Terms {
    pub settings: Settings,
    /// The text of each of `settings.laws`.
    laws: Vec<String>,
    pub rows: BTreeMap<String, Row>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The first delivery and its repairs.
    pub max_attempts: u32,
    pub mobile_viewport: Size,
    pub mobile_proof: MobileProof,
    pub max_bytes: MaxBytes,
    /// The codes of the compiler's warnings that stop a run at preflight.
    pub blocking_warnings: Vec<String>,
    /// File names in `protocol/laws`.
    pub laws: Vec<String>,
}

/// What the mobile shot shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MobileProof {
    /// `Scaled` for a design that states its size, and otherwise `Reflowed`.
    Auto,
    /// The same picture at phone width.
    Scaled,
    /// The page laid out again in the phone's viewport.
    Reflowed,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MaxBytes {
    pub result: u64,
    pub artifact: u64,
    pub proof: u64,
}

/// One question that a judge answers from one shot.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub shot: Shot,
    pub question: String,
    /// The rules that bear on it.
    #[serde(default)]
    pub checks: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rows {
    rows: BTreeMap<String, Row>,
}

impl Terms {
    /// The built-in terms, with the changes in a project's `protocol` folder.
    pub fn of_project(project: &Path) -> Result<Self, Diagnostic> {
        let folder = project.join(protocol::FOLDER);
        let settings: Settings = protocol::load(SETTINGS, &[&folder.join("gate.json")])?;
        let Rows { rows } = protocol::load(ROWS, &[&folder.join("judgments.json")])?;
        if rows.is_empty() || settings.laws.is_empty() {
            return Err(super::stopped("there is no law or no row to judge by", "restore them in protocol/"));
        }
        let laws = settings.laws.iter().map(|name| law(&folder.join("laws"), name)).collect::<Result<_, _>>()?;
        Ok(Self { settings, laws, rows })
    }

    /// The laws and the rows, and the form of an answer: the text of a judge's prompt.
    pub fn rubric(&self) -> String {
        let mut text: String = self.laws.iter().flat_map(|law| [law.trim(), "\n\n"]).collect();
        text.push_str("# Rows\n\nJudge each row from its own shot, by the laws above. When in doubt, fail it.\n\n");
        for (name, Row { shot, question, .. }) in &self.rows {
            let _ = writeln!(text, "- `{name}` ({shot} shot): {question}");
        }
        text + "\nAnswer with one JSON object that has every row as a key, each with \
            {\"verdict\": \"pass\" or \"fail\", \"shot\": \"desktop\" or \"mobile\", \"reason\": what the shot shows}."
    }
}

fn law(folder: &Path, name: &str) -> Result<String, Diagnostic> {
    let path = folder.join(name);
    let built_in = || LAWS.iter().find(|(known, _)| *known == name).map(|(_, text)| (*text).to_owned());
    let own = if Path::new(name).file_name() == Some(name.as_ref()) { protocol::read(&path)? } else { None };
    own.or_else(built_in).filter(|text| !text.trim().is_empty()).ok_or_else(|| {
        let hint = format!("write it in {}, or take it out of gate.json", folder.display());
        super::stopped(&format!("the law `{name}` is missing or empty"), &hint)
    })
}
