//! An independent judge's verdict, and the record of every attempt.

use std::fmt;

use keyvis_scene::Diagnostic;
use serde::{Deserialize, Serialize};

use super::{Delivery, Gate, Judgments, Verdict, Verified};
use crate::protocol;

const FILE: &str = "record.json";
const VERSION: u32 = 1;

/// Who judged the shots, and what they said.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ruling {
    /// A model's name, or a person's.
    pub judge: String,
    pub judgments: Judgments,
    /// Tokens, cost and the like, kept as given.
    #[serde(default)]
    pub usage: serde_json::Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// A judge passed every row, and no signal failed.
    Passed,
    /// It failed, and may be delivered again.
    Repair,
    /// A person must look: there was no judge, or no attempt is left.
    ReviewNeeded,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One attempt, as it is kept.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub outcome: Outcome,
    /// From 1.
    pub attempt: u32,
    /// Why it did not pass: what a repair must mend.
    pub reasons: Vec<String>,
    pub delivery: Delivery,
    pub ruling: Option<Ruling>,
}

#[derive(Serialize, Deserialize)]
struct Records {
    version: u32,
    attempts: Vec<Record>,
}

impl Gate {
    /// Decides attempt number `attempt` and adds it to `delivery/record.json`. The worker's grades do not count.
    /// A ruling that misses a row or cites the wrong shot is a `contract` error, and nothing is recorded.
    pub fn record(&self, verified: &Verified, ruling: Option<Ruling>, attempt: u32) -> Result<Record, Diagnostic> {
        let delivery = verified.delivery.clone();
        let mut reasons = delivery.evidence.signals.failures();
        match &ruling {
            Some(ruling) => reasons.extend(self.objections(ruling, &delivery)?),
            None => reasons.push("no independent judge has seen the shots".to_owned()),
        }
        let outcome = match &ruling {
            Some(_) if reasons.is_empty() => Outcome::Passed,
            Some(_) if attempt < self.terms.settings.max_attempts => Outcome::Repair,
            _ => Outcome::ReviewNeeded,
        };
        let record = Record { outcome, attempt, reasons, delivery, ruling };
        let mut attempts = self.records()?;
        attempts.push(record.clone());
        let json = serde_json::to_string_pretty(&Records { version: VERSION, attempts }).expect("keys are strings");
        self.keep(FILE, (json + "\n").as_bytes())?;
        Ok(record)
    }

    /// Every attempt so far, oldest first.
    pub fn records(&self) -> Result<Vec<Record>, Diagnostic> {
        let path = self.project.join(super::FOLDER).join(FILE);
        let Some(json) = protocol::read(&path)? else { return Ok(Vec::new()) };
        let cause = match serde_json::from_str(&json) {
            Ok(Records { version: VERSION, attempts }) => return Ok(attempts),
            Ok(Records { version, .. }) => format!("its version is {version}, and this keyvis reads {VERSION}"),
            Err(error) => error.to_string(),
        };
        let message = format!("cannot use {}: {cause}", path.display());
        Err(Diagnostic::error("bad_record", message, "move it away to start a new record"))
    }

    /// The number of the attempt that comes next: 1, unless the last one that a judge saw asked for a repair.
    pub fn next_attempt(&self) -> Result<u32, Diagnostic> {
        let last_judged = self.records()?.into_iter().rfind(|record| record.ruling.is_some());
        Ok(last_judged.filter(|record| record.outcome == Outcome::Repair).map_or(1, |record| record.attempt + 1))
    }

    fn objections(&self, ruling: &Ruling, delivery: &Delivery) -> Result<Vec<String>, Diagnostic> {
        let refuse = |cause: &str| {
            let hint = "name the judge, and answer every row of the rubric from its own shot";
            Diagnostic::error("contract", format!("the ruling is refused: {cause}"), hint)
        };
        if ruling.judge.trim().is_empty() {
            return Err(refuse("it names no judge"));
        }
        self.row_fault(&ruling.judgments, &delivery.evidence).map_or(Ok(()), |cause| Err(refuse(&cause)))?;
        let failed = ruling.judgments.iter().filter(|(_, judgment)| judgment.verdict == Verdict::Fail);
        Ok(failed.map(|(row, judgment)| format!("{row}: {}", judgment.reason)).collect())
    }
}
