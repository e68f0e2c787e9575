//! A run of the design loop, with the page as the person whom it asks.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use keyvis_agent::Answer;
use keyvis_agent::run::{self, Decision, Event, Job, Mode, Person, Question, RunOptions};
use keyvis_scene::Diagnostic;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Studio, lock};

#[derive(Default)]
pub(super) struct Run {
    progress: Mutex<Progress>,
    answered: Condvar,
}

#[derive(Default)]
struct Progress {
    running: bool,
    cancelled: bool,
    /// Of every run since the studio started, so that a count of those seen stays true.
    events: Vec<Value>,
    question: Option<Value>,
    decision: Option<Decision>,
}

#[derive(Deserialize)]
pub(super) struct Request {
    request: String,
    mode: Mode,
    unattended: bool,
}

impl Run {
    pub fn report(&self, seen: usize) -> Value {
        let progress = lock(&self.progress);
        json!({ "running": progress.running, "question": progress.question, "events": progress.events.get(seen..).unwrap_or_default() })
    }

    /// Gives whether a question was waiting.
    pub fn answer(&self, decision: Decision) -> bool {
        let mut progress = lock(&self.progress);
        progress.decision = progress.question.take().and(Some(decision));
        self.answered.notify_all();
        progress.decision.is_some()
    }

    /// Gives whether a run was under way.
    pub fn cancel(&self) -> bool {
        let mut progress = lock(&self.progress);
        progress.cancelled = true;
        self.answered.notify_all();
        progress.running
    }
}

impl Person for &Run {
    fn see(&mut self, event: &Event) {
        lock(&self.progress).events.push(json!(event));
    }

    fn decide(&mut self, question: &Question) -> Option<Decision> {
        let mut progress = lock(&self.progress);
        (progress.question, progress.decision) = (Some(json!(question)), None);
        let waiting = |progress: &mut Progress| progress.decision.is_none() && !progress.cancelled;
        let mut progress = self.answered.wait_while(progress, waiting).unwrap_or_else(PoisonError::into_inner);
        progress.question = None;
        progress.decision.take()
    }

    fn cancelled(&self) -> bool {
        lock(&self.progress).cancelled
    }
}

impl Studio {
    pub(super) fn start_run(&self, Request { request, mode, unattended }: Request) -> Result<Value, Diagnostic> {
        let mut progress = lock(&self.run.progress);
        if std::mem::replace(&mut progress.running, true) {
            return Err(Diagnostic::error("busy", "a run is under way", "wait for it, or stop it"));
        }
        progress.cancelled = false;
        progress.events.push(json!({ "event": "start", "request": request }));
        let job = Job { request, reference: None, mode, kind: Default::default(), without: Default::default() };
        let options = RunOptions { job: Some(job), unattended, ..RunOptions::default() };
        let (folder, environment, shared) = (self.folder.clone(), self.environment.clone(), Arc::clone(&self.run));
        std::thread::spawn(move || {
            let end = match run::run(&folder, &environment, &options, &mut &*shared) {
                Ok(record) => json!({ "event": "end", "status": record.status, "reasons": record.reasons }),
                Err(error) => json!({ "event": "refused", "problem": Answer::from(error).data }),
            };
            let mut progress = lock(&shared.progress);
            progress.events.push(end);
            progress.running = false;
        });
        Ok(json!({ "running": true }))
    }
}
