//! The contract that the generator and the evaluator agree, and the review that holds the design to it.

use std::collections::BTreeMap;
use std::fmt::Write;

use keyvis_scene::{Diagnostic, Level, Severity};
use keyvis_verify::check::{CheckOptions, Rules, check};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::controller::{Controller, End};
use super::conversation::{Conversation, Form, material};
use super::{LogKind, Part, Role, Step};
use crate::memory;

const CONTRACT: &str = "contract.json";
const TOOLS: [&str; 3] = ["picture", "inspect", "check"];

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Contract {
    /// Statements about the finished design, each of which a picture shows to be true or false.
    pub terms: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Review {
    /// Every criterion, by name.
    scores: BTreeMap<String, Score>,
    /// Each term of the contract that is not met, with what you saw.
    #[serde(default)]
    unmet_terms: Vec<String>,
    /// One sentence that later runs in this project should know, if there is one.
    lesson: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Score {
    /// What you saw, by id, and what would raise the score.
    reason: String,
    score: Level,
}

impl Controller<'_> {
    pub(super) fn agree_contract(&mut self) -> Result<Step, End> {
        let task = "Propose the contract: three to six terms by which this design will be judged. Make nothing yet.";
        let proposed = self.draw_up(Role::Generator, task)?;
        let task = format!(
            "The generator proposes these terms. Sharpen any that a weak design would meet, add what the request needs, \
             and hand in the contract.\n\n{}",
            material(&proposed.terms.join("\n"))
        );
        let agreed = self.draw_up(Role::Evaluator, &task)?;
        self.desk.journal.write(CONTRACT, &agreed)?;
        self.desk.log(LogKind::Note, format!("The generator and the evaluator agreed: {}", agreed.terms.join(" ")));
        Ok(Step::Draft)
    }

    fn draw_up(&mut self, role: Role, task: &str) -> Result<Contract, End> {
        let form = Form::of::<Contract>("submit_contract", "Hands in the terms.");
        let mut talk = self.converse(role, &self.criteria(), &[], vec![form]);
        talk.say(&format!("{}\n# Now\n\n{task}", self.commission()));
        self.until_accepted(&mut talk, |_, _, contract: Contract| match contract.terms.is_empty() {
            true => Err(Diagnostic::error("bad_arguments", "the contract has no terms", "give at least one")),
            false => Ok(contract),
        })
    }

    /// Read from its file each time, so that a person can amend it while the run holds.
    pub(super) fn contract(&self) -> Result<Contract, Diagnostic> {
        Ok(self.desk.journal.read(CONTRACT)?.unwrap_or_default())
    }

    /// What was asked for and what was agreed.
    pub(super) fn commission(&self) -> String {
        format!("# Request\n\n{}\n\n# The accepted plan\n\n{}", self.request(), self.agreed_plan())
    }

    fn criteria(&self) -> String {
        let mut text =
            "# Criteria\n\nEach is scored from 1 to 5. A score under its threshold fails the design.\n".to_owned();
        for (name, criterion) in &self.settings.criteria {
            let (threshold, weight) = (criterion.threshold, criterion.weight);
            let _ = writeln!(text, "\n## {name} (threshold {threshold}, weight {weight})\n\n{}", criterion.question);
            text.extend(criterion.examples.iter().map(|example| format!("- {example}\n")));
        }
        text
    }

    pub(super) fn evaluate(&mut self) -> Result<Step, End> {
        Ok(if !self.review()?.is_empty() && self.may_revise() { Step::Revise } else { Step::Gate })
    }

    pub(super) fn may_revise(&self) -> bool {
        self.desk.state.progress.failed_reviews <= self.settings.revisions
    }

    /// The design's faults: those that code finds, and those that the evaluator does.
    pub(super) fn review(&mut self) -> Result<Vec<String>, End> {
        let mut faults = self.measured_faults()?;
        if self.has(Part::Evaluator) {
            faults.extend(self.ask_the_evaluator()?);
        }
        let verdict = match faults.len() {
            0 => "The design passed its review.".to_owned(),
            _ => format!("The design failed its review:\n- {}", faults.join("\n- ")),
        };
        self.desk.log(LogKind::Note, verdict);
        self.progress().failed_reviews += u32::from(!faults.is_empty());
        self.progress().passed_version = faults.is_empty().then_some(self.workspace.project()?.version()?);
        self.progress().feedback.clone_from(&faults);
        Ok(faults)
    }

    fn measured_faults(&mut self) -> Result<Vec<String>, Diagnostic> {
        if !self.has(Part::Checks) {
            return Ok(Vec::new());
        }
        let design = self.workspace.design()?;
        let blocker = self.gate.as_ref().and_then(|gate| gate.preflight(design.scene()).err());
        let report = check(design, &CheckOptions { rules: Rules::of_project(self.workspace.folder())?, brief: None })?;
        let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error);
        Ok(errors.map(|finding| finding.to_diagnostic()).chain(blocker).map(|error| error.to_string()).collect())
    }

    fn ask_the_evaluator(&mut self) -> Result<Vec<String>, End> {
        let form = Form::of::<Review>("submit_review", "Hands in the scores.");
        let mut talk = self.converse(Role::Evaluator, &self.criteria(), &TOOLS, vec![form]);
        let terms: String = self.contract()?.terms.iter().map(|term| format!("- {term}\n")).collect();
        talk.say(&format!(
            "{}\n# Contract\n\n{terms}\n# Now\n\nInspect the design, then review it.",
            self.commission()
        ));
        self.show_reference(&mut talk)?;
        let review =
            self.until_accepted(&mut talk, |run, talk, review: Review| run.vet(talk, &review).map(|()| review))?;
        if let Some(lesson) = review.lesson.as_ref().filter(|_| self.has(Part::Memory)) {
            memory::remember(&self.workspace, lesson)?;
        }
        let (mut faults, mut total, mut weights) = (review.unmet_terms, 0.0, 0.0);
        for (name, criterion) in &self.settings.criteria {
            let Score { score: Level(score), reason } = &review.scores[name];
            total += f32::from(*score) * criterion.weight;
            weights += criterion.weight;
            if *score < criterion.threshold {
                faults.push(format!("{name} is {score}, and needs {}: {reason}", criterion.threshold));
            }
        }
        self.desk.state.record.score = (weights > 0.0).then(|| total / weights);
        Ok(faults)
    }

    fn vet(&self, talk: &Conversation, review: &Review) -> Result<(), Diagnostic> {
        if self.has(Part::Pictures) && !talk.has_looked {
            return Err(Diagnostic::error(
                "unseen",
                "you have not seen the design",
                "call picture, then review what it shows",
            ));
        }
        match self.settings.criteria.keys().find(|name| !review.scores.contains_key(*name)) {
            Some(name) => {
                Err(Diagnostic::error("bad_arguments", format!("`{name}` has no score"), "score every criterion"))
            }
            None => Ok(()),
        }
    }
}
