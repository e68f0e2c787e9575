//! The delivery: proved and verified by the gate, then judged by a model that had no part in the work.

use keyvis_scene::Diagnostic;
use keyvis_verify::gate::{self, Gate, Judgments, Outcome, Ruling, Verified};
use serde_json::json;

use super::controller::{Controller, End};
use super::conversation::Form;
use super::{LogKind, Part, Role, Status, Step};
use crate::{Picture, memory};

impl Controller<'_> {
    pub(super) fn deliver(&mut self) -> Result<Step, End> {
        let gate = self.gate.clone().ok_or_else(|| End::because(Status::ReviewNeeded, "the gate is switched off"))?;
        let attempt = self.progress().repairs + 1;
        let design = self.workspace.design()?;
        let verified = match gate.prove(design).and_then(|proofs| gate.verify(&proofs.delivery.to_string())) {
            Ok(verified) => verified,
            Err(refusal) if attempt < gate.terms().settings.max_attempts => {
                return Ok(self.send_back(vec![refusal.to_string()]));
            }
            Err(refusal) => return Err(End::because(Status::ReviewNeeded, refusal.to_string())),
        };
        self.desk.state.record.artifact = Some(verified.delivery().artifact.clone());
        self.desk.log(LogKind::Note, "The gate made the proofs and verified them.");
        let record = match self.models.contains_key(&Role::Judge) {
            true => self.judge(&gate, &verified, attempt)?,
            false => gate.record(&verified, None, attempt)?,
        };
        if record.ruling.is_some() && self.has(Part::Memory) {
            record
                .reasons
                .iter()
                .try_for_each(|reason| memory::remember(&self.workspace, &format!("A judge failed {reason}")))?;
        }
        match record.outcome {
            Outcome::Passed => Err(End::because(Status::Passed, "the judge passed every row")),
            Outcome::ReviewNeeded => Err(End(Status::ReviewNeeded, record.reasons)),
            Outcome::Repair => Ok(self.send_back(record.reasons)),
        }
    }

    fn send_back(&mut self, reasons: Vec<String>) -> Step {
        self.desk
            .log(LogKind::Note, format!("The delivery failed, and goes back for repair:\n- {}", reasons.join("\n- ")));
        self.progress().repairs += 1;
        self.progress().feedback = reasons;
        Step::Repair
    }

    /// The judge sees the shots and the measurements, and nothing that the worker said of them.
    fn judge(&mut self, gate: &Gate, verified: &Verified, attempt: u32) -> Result<gate::Record, End> {
        self.begin(Step::Judge)?;
        let form = Form::of::<Judgments>("submit_judgments", "Hands in the object that answers every row.");
        let mut talk = self.converse(Role::Judge, &gate.terms().rubric(), &[], vec![form]);
        talk.say(&format!(
            "# Request\n\n{}\n\n# Signals\n\n{}",
            self.request(),
            json!(verified.delivery().evidence.signals)
        ));
        talk.show("The desktop shot:", &Picture::of(verified.desktop.clone())?);
        talk.show("The mobile shot:", &Picture::of(verified.mobile.clone())?);
        self.until_accepted(&mut talk, |run, _, judgments| -> Result<_, Diagnostic> {
            let usage = json!(run.desk.state.record.steps.last());
            gate.record(
                verified,
                Some(Ruling { judge: run.models[&Role::Judge].name.clone(), judgments, usage }),
                attempt,
            )
        })
    }
}
