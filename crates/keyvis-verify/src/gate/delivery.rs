//! The two lines that a worker hands in.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use keyvis_scene::{Diagnostic, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::breach;
use crate::Parity;
use crate::check::Report;

const ARTIFACT: &str = "ARTIFACT:";
const EVIDENCE: &str = "DESIGN_EVIDENCE:";

/// How a delivery is proved. The controller chooses it before the work starts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// By exported pictures.
    #[default]
    DesignOnly,
    /// By the exported page, served and captured in a real browser.
    LiveUi,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        serde_json::from_value(text.into()).map_err(|_| "the kinds are design-only and live-ui".to_owned())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shot {
    Desktop,
    Mobile,
}

impl fmt::Display for Shot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Fail,
}

/// The answer to one row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Judgment {
    pub verdict: Verdict,
    /// `desktop` or `mobile`, or that shot's path.
    pub shot: String,
    pub reason: String,
}

/// By the name of the row.
pub type Judgments = BTreeMap<String, Judgment>;

/// The measured results of the checks and of parity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Signals {
    pub checks: CheckSignals,
    pub parity: ParitySignals,
}

/// The number of findings, by rule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckSignals {
    pub errors: BTreeMap<String, usize>,
    pub warnings: BTreeMap<String, usize>,
}

/// Numbers of comparisons, and of nodes that none could vouch for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ParitySignals {
    pub samples: usize,
    pub failed: usize,
    pub unverified: usize,
}

impl Signals {
    pub(super) fn new(report: &Report, parity: &Parity) -> Self {
        let failed = parity.samples.iter().filter(|sample| !sample.passed).count();
        Self {
            checks: CheckSignals { errors: report.tally(Severity::Error), warnings: report.tally(Severity::Warning) },
            parity: ParitySignals { samples: parity.samples.len(), failed, unverified: parity.unverified.len() },
        }
    }

    /// What fails a delivery whatever a judge says, in words.
    pub fn failures(&self) -> Vec<String> {
        let checks = self.checks.errors.iter().map(|(rule, count)| format!("{rule}: {count} at the level of error"));
        let ParitySignals { samples, failed, .. } = self.parity;
        checks.chain((failed > 0).then(|| format!("parity: {failed} of {samples} comparisons differ"))).collect()
    }
}

/// Paths are from the project's folder, and hashes are SHA-256 in lower-case hex.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Evidence {
    pub kind: Kind,
    pub artifact_sha256: String,
    pub signals: Signals,
    pub desktop: String,
    pub desktop_sha256: String,
    pub mobile: String,
    pub mobile_sha256: String,
    pub laws: Vec<String>,
    /// The worker's own grades, which are only notes.
    pub judgments: Judgments,
}

impl Evidence {
    pub fn path_of(&self, shot: Shot) -> &str {
        match shot {
            Shot::Desktop => &self.desktop,
            Shot::Mobile => &self.mobile,
        }
    }
}

/// Displayed as its two lines.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    /// From the project's folder.
    pub artifact: String,
    pub evidence: Evidence,
}

impl fmt::Display for Delivery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let evidence = serde_json::to_string(&self.evidence).map_err(|_| fmt::Error)?;
        write!(f, "{ARTIFACT} {}\n{EVIDENCE} {evidence}", self.artifact)
    }
}

impl FromStr for Delivery {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let values = match lines[..] {
            [first, second] => first.strip_prefix(ARTIFACT).zip(second.strip_prefix(EVIDENCE)),
            _ => None,
        };
        let (artifact, evidence) = values
            .ok_or_else(|| breach(&format!("it is not the two lines `{ARTIFACT} <path>` and `{EVIDENCE} <json>`")))?;
        // Serde would also take a list of the values in order, which has no keys to be exact about.
        if !evidence.trim_start().starts_with('{') {
            return Err(breach("the evidence is not a JSON object"));
        }
        let evidence = serde_json::from_str(evidence).map_err(|error| breach(&format!("in the evidence, {error}")))?;
        Ok(Self { artifact: artifact.trim().to_owned(), evidence })
    }
}
