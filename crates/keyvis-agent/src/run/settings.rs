//! `protocol/harness`: limits, models, criteria and prompts, as the project extends them.

use std::collections::BTreeMap;

use keyvis_scene::Diagnostic;
use keyvis_verify::protocol;
use serde::Deserialize;

use super::{Limits, Role};
use crate::Workspace;

const SETTINGS: &str = include_str!("../../../../protocol/harness/settings.json");
const PROMPTS: [(Role, &str); 4] = [
    (Role::Planner, include_str!("../../../../protocol/harness/planner.md")),
    (Role::Generator, include_str!("../../../../protocol/harness/generator.md")),
    (Role::Evaluator, include_str!("../../../../protocol/harness/evaluator.md")),
    (Role::Judge, include_str!("../../../../protocol/harness/judge.md")),
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    pub limits: Limits,
    /// How often a design that fails its review is revised before it goes to the gate as it is.
    pub revisions: u32,
    /// A generator whose context outgrows this starts afresh from the hand-off.
    pub context_tokens: u64,
    pub reply_tokens: u32,
    pub reply_seconds: u64,
    /// Of one request, after a rate limit, a time-out or a server's error.
    pub retries: u32,
    pub models: BTreeMap<Role, String>,
    /// By model.
    pub prices: BTreeMap<String, Price>,
    pub criteria: BTreeMap<String, Criterion>,
    #[serde(skip)]
    pub prompts: BTreeMap<Role, String>,
}

/// Of a million tokens, in any one currency.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub sent: f64,
    pub received: f64,
}

/// One thing that the evaluator scores from 1 to 5.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Criterion {
    pub question: String,
    /// A lower score fails the review, whatever the others are.
    pub threshold: u8,
    pub weight: f32,
    /// Worked examples.
    pub examples: Vec<String>,
}

impl Settings {
    pub fn of(workspace: &Workspace) -> Result<Self, Diagnostic> {
        let mut settings: Self = protocol::load(SETTINGS, &[&workspace.harness_file("settings.json")?])?;
        for (role, built_in) in PROMPTS {
            let own = protocol::read(&workspace.harness_file(&format!("{role}.md"))?)?;
            settings.prompts.insert(role, own.unwrap_or_else(|| built_in.to_owned()));
        }
        Ok(settings)
    }
}
