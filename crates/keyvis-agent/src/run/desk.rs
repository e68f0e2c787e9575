//! What a run has spent, what it may still spend, and what it tells and asks the person.

use std::time::Instant;

use keyvis_scene::Diagnostic;

use super::controller::End;
use super::guardrail::Spend;
use super::journal::{Journal, State};
use super::{Decision, Event, Limits, LogKind, Part, Person, Question, Record, Status};

/// The run's accounts and its person: all that a tool call in progress can still reach.
pub struct Desk<'a> {
    pub state: State,
    pub journal: Journal,
    person: &'a mut dyn Person,
    unattended: bool,
    /// When the time used was last brought up to date.
    clock: Instant,
}

impl<'a> Desk<'a> {
    pub fn new(state: State, journal: Journal, person: &'a mut dyn Person, unattended: bool) -> Self {
        Self { state, journal, person, unattended, clock: Instant::now() }
    }

    pub fn limits(&self) -> Limits {
        if self.state.record.job.has(Part::Guardrail) { self.state.record.limits } else { Limits::NONE }
    }

    /// The guardrail. Whatever spends anything comes here first.
    pub fn allow(&mut self, next: Spend) -> Result<(), End> {
        self.account(0, 0);
        if self.person.cancelled() {
            return Err(End::because(Status::Cancelled, "the person cancelled it"));
        }
        let Some(limit) = self.limits().forbidding(next, &self.state.record.used) else { return Ok(()) };
        self.intervene(format!("The guardrail stopped the run at its limit of {limit}."));
        Err(End::because(Status::Stopped, format!("it reached its limit of {limit}")))
    }

    /// Adds calls, tokens and the time that has passed to the run and to its current step.
    pub fn account(&mut self, calls: u32, tokens: u64) {
        let seconds = std::mem::replace(&mut self.clock, Instant::now()).elapsed().as_secs_f64();
        let Record { used, steps, .. } = &mut self.state.record;
        used.calls += calls;
        used.calls_in_step += calls;
        used.tokens = used.tokens.saturating_add(tokens);
        used.seconds += seconds;
        if let Some(step) = steps.last_mut() {
            step.calls += calls;
            step.tokens = step.tokens.saturating_add(tokens);
            step.seconds += seconds;
        }
    }

    pub fn save(&mut self) -> Result<(), Diagnostic> {
        self.account(0, 0);
        self.person.see(&Event::Budget { used: self.state.record.used, limits: self.state.record.limits });
        self.journal.save(&self.state)
    }

    pub fn trace(&mut self, entry: &impl serde::Serialize) {
        self.journal.trace(self.state.record.used.seconds, entry);
    }

    pub fn show(&mut self, event: &Event) {
        self.trace(event);
        self.person.see(event);
    }

    pub fn log(&mut self, kind: LogKind, text: impl Into<String>) {
        self.show(&Event::Log { kind, text: text.into() });
    }

    pub fn intervene(&mut self, text: String) {
        self.state.record.interventions.push(text.clone());
        self.log(LogKind::Guardrail, text);
    }

    /// Asks the person about `subject`, with the clock stopped, unless the run is unattended.
    pub fn ask(&mut self, question: &Question, subject: &str) -> Result<Decision, End> {
        self.save()?;
        if self.unattended {
            if let Question::Plan { plan } = question {
                self.log(LogKind::Note, plan.to_string().trim_end());
            }
            self.log(LogKind::Note, format!("Unattended, so yes to {subject}."));
            return Ok(Decision::Yes);
        }
        let decision = self.person.decide(question);
        self.clock = Instant::now();
        self.allow(Spend::Time)?;
        let decision =
            decision.ok_or_else(|| End::because(Status::Held, format!("it waits for an answer on {subject}")))?;
        let answer = match &decision {
            Decision::Yes => format!("yes to {subject}"),
            Decision::No => format!("no to {subject}"),
            Decision::Amend { words } => format!("\"{words}\" to {subject}"),
        };
        self.log(LogKind::Note, format!("You said {answer}."));
        self.state.record.by_the_person.push(answer);
        Ok(decision)
    }
}
