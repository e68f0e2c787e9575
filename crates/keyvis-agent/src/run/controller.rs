//! The run from its preflight to its record: which step comes next.

use std::collections::BTreeMap;

use keyvis_project::Version;
use keyvis_scene::Diagnostic;
use keyvis_verify::gate::{Gate, Kind};
use serde_json::json;

use super::conversation::Connection;
use super::desk::Desk;
use super::guardrail::Spend;
use super::journal::{Journal, Progress, State, unfinished};
use super::model::{HOW_TO_CONFIGURE, Model, variable};
use super::settings::Settings;
use super::{Event, Job, LogKind, Mode, Part, Person, Record, Role, RunOptions, Status, Step, StepRecord, Usage};
use crate::{Picture, Workspace};

pub const REFERENCE: &str = "reference";

/// How a run ends, and why.
pub struct End(pub Status, pub Vec<String>);

impl End {
    pub fn because(status: Status, reason: impl Into<String>) -> Self {
        Self(status, vec![reason.into()])
    }
}

impl From<Diagnostic> for End {
    fn from(error: Diagnostic) -> Self {
        Self::because(Status::Failed, error.to_string())
    }
}

pub struct Controller<'a> {
    pub workspace: Workspace,
    pub settings: Settings,
    pub models: BTreeMap<Role, Model>,
    pub connection: Connection,
    /// Opened before any work, so that the worker can change neither its kind nor its rules.
    pub gate: Option<Gate>,
    pub desk: Desk<'a>,
}

impl<'a> Controller<'a> {
    /// Fails closed, before any model is asked.
    pub fn preflight(
        mut workspace: Workspace,
        options: &RunOptions,
        person: &'a mut dyn Person,
    ) -> Result<Self, Diagnostic> {
        let settings = Settings::of(&workspace)?;
        let folder = workspace.folder().to_owned();
        let mut state = match &options.job {
            Some(job) => fresh_state(job, &settings, &mut workspace)?,
            None => unfinished(&folder)?,
        };
        let record = &mut state.record;
        record.limits = record.limits.with(options.limits);
        record.models.extend(options.models.clone());
        let models = seat_models(&record.job, &mut record.models)?;
        let reference = record.job.reference.as_deref().map(Picture::read).transpose()?;

        std::fs::create_dir_all(&folder).map_err(|error| keyvis_export::unwritable(&folder, &error))?;
        let gate = record.job.has(Part::Gate).then(|| open_gate(&mut workspace, record.job.kind)).transpose()?;
        let connection = Connection::open()?;
        let journal = Journal::open(&folder, options.job.is_none().then_some(record.run))?;
        if let Some(picture) = reference {
            keyvis_export::write_file(&journal.path(REFERENCE), &picture.bytes)?;
        }
        (record.run, record.status) = (journal.run, Status::Interrupted);
        record.reasons.clear();
        journal.save(&state)?;
        let desk = Desk::new(state, journal, person, options.unattended);
        Ok(Self { workspace, settings, models, connection, gate, desk })
    }

    pub fn run(mut self) -> Result<Record, Diagnostic> {
        if self.desk.state.record.used.steps > 0 {
            self.desk.log(LogKind::Note, format!("Resuming run {}.", self.desk.journal.run));
        }
        if self.has(Part::Judge) && !self.models.contains_key(&Role::Judge) {
            self.desk.log(
                LogKind::Note,
                "No judge is named (--judge or KEYVIS_JUDGE), so the run will end in review-needed.",
            );
        }
        let End(status, reasons) = loop {
            match self.take_step() {
                Ok(next) => (self.desk.state.next, self.desk.state.progress.last_change) = (next, None),
                Err(end) => break end,
            }
            self.desk.save()?;
        };
        self.note_others_changes();
        let version = self.workspace.project().and_then(|project| project.version()).ok();
        let record = &mut self.desk.state.record;
        (record.status, record.reasons, record.design_version) = (status, reasons, version);
        self.desk.save()?;
        let entry = json!({ "event": "end", "status": status, "reasons": self.desk.state.record.reasons });
        self.desk.trace(&entry);
        Ok(self.desk.state.record)
    }

    /// Takes the step that is due, and gives the next.
    fn take_step(&mut self) -> Result<Step, End> {
        let step = self.desk.state.next;
        if self.steps().contains(&step) {
            self.begin(step)?;
        }
        match step {
            Step::Plan => self.plan(),
            Step::Contract => self.agree_contract(),
            Step::Draft | Step::Revise | Step::Repair => self.make(step),
            Step::Evaluate => self.evaluate(),
            Step::Gate | Step::Judge => self.deliver(),
        }
    }

    /// The steps that this run may go through.
    pub fn steps(&self) -> Vec<Step> {
        let reviews = self.has(Part::Evaluator) || self.has(Part::Checks);
        let steps = [
            (Step::Plan, true),
            (Step::Contract, self.has(Part::Contract)),
            (Step::Draft, true),
            (Step::Evaluate, reviews),
            (Step::Revise, reviews && self.job().mode != Mode::Agent),
            (Step::Gate, self.gate.is_some()),
            (Step::Judge, self.models.contains_key(&Role::Judge)),
            (Step::Repair, self.gate.is_some()),
        ];
        steps.into_iter().filter_map(|(step, taken)| taken.then_some(step)).collect()
    }

    pub fn begin(&mut self, step: Step) -> Result<(), End> {
        self.desk.allow(Spend::Step)?;
        self.note_others_changes();
        let record = &mut self.desk.state.record;
        record.steps.push(StepRecord { step, calls: 0, tokens: 0, seconds: 0.0 });
        record.used.steps += 1;
        record.used.calls_in_step = 0;
        let steps = self.steps();
        self.desk.show(&Event::Step { current: step, steps });
        Ok(self.desk.save()?)
    }

    pub fn job(&self) -> &Job {
        &self.desk.state.record.job
    }

    pub fn has(&self, part: Part) -> bool {
        self.job().has(part)
    }

    pub fn progress(&mut self) -> &mut Progress {
        &mut self.desk.state.progress
    }

    /// Its name in the project's history.
    pub fn author(&self) -> String {
        format!("run-{}", self.desk.journal.run)
    }

    /// The versions made since the run began, by anyone.
    pub fn versions_since_start(&mut self) -> Vec<Version> {
        let mut history = self.workspace.project().and_then(|project| project.history()).unwrap_or_default();
        history.retain(|entry| entry.version > self.desk.state.progress.began_at);
        history
    }

    fn note_others_changes(&mut self) {
        let author = self.author();
        for entry in self.versions_since_start() {
            let State { record, progress, .. } = &mut self.desk.state;
            if entry.version > progress.noted_to && entry.author != author {
                record.by_the_person.push(format!("version {} ({}): {}", entry.version, entry.author, entry.summary));
            }
            progress.noted_to = progress.noted_to.max(entry.version);
        }
    }
}

fn fresh_state(job: &Job, settings: &Settings, workspace: &mut Workspace) -> Result<State, Diagnostic> {
    if job.request.trim().is_empty() {
        return Err(Diagnostic::error("no_request", "the request is empty", "say in a sentence what to design"));
    }
    if job.reference.is_some() && !job.has(Part::Pictures) {
        let message = "a reference is a picture, and pictures are switched off";
        return Err(Diagnostic::error("conflicting_options", message, "leave one of them out"));
    }
    let fallbacks = [Role::Planner, Role::Generator, Role::Evaluator].map(|role| (role, "KEYVIS_MODEL"));
    let fallbacks = fallbacks.into_iter().chain([(Role::Judge, "KEYVIS_JUDGE")]);
    let models = fallbacks.filter_map(|(role, name)| Some((role, variable(name)?))).chain(settings.models.clone());
    let history = if workspace.has_project() { workspace.project()?.history()? } else { Vec::new() };
    let record = Record {
        run: 0,
        status: Status::Interrupted,
        reasons: Vec::new(),
        job: job.clone(),
        models: models.collect(),
        limits: settings.limits,
        used: Usage::default(),
        steps: Vec::new(),
        by_the_person: Vec::new(),
        interventions: Vec::new(),
        score: None,
        has_drafted: false,
        design_version: None,
        artifact: None,
    };
    let progress = Progress { began_at: history.last().map_or(0, |newest| newest.version), ..Progress::default() };
    Ok(State { record, next: Step::Plan, progress })
}

/// A model for each role that the job has. `names` loses those that it has not.
fn seat_models(job: &Job, names: &mut BTreeMap<Role, String>) -> Result<BTreeMap<Role, Model>, Diagnostic> {
    let is_needed = |role: &Role| match role {
        Role::Planner => job.has(Part::Planner),
        Role::Generator => true,
        Role::Evaluator => job.has(Part::Evaluator),
        Role::Judge => job.has(Part::Judge),
    };
    names.retain(|role, _| is_needed(role));
    let mut workers = [Role::Planner, Role::Generator, Role::Evaluator].into_iter().filter(is_needed);
    if let Some(role) = workers.find(|role| !names.contains_key(role)) {
        let message =
            if names.is_empty() { "no model is configured".to_owned() } else { format!("the {role} has no model") };
        return Err(Diagnostic::error("no_model", message, HOW_TO_CONFIGURE));
    }
    if names.get(&Role::Judge) == names.get(&Role::Generator) {
        let message = "the judge would be the model that makes the design";
        return Err(Diagnostic::error("no_model", message, "name another with --judge, or none for review-needed"));
    }
    names.iter().map(|(role, name)| Ok((*role, Model::named(name)?))).collect()
}

fn open_gate(workspace: &mut Workspace, kind: Kind) -> Result<Gate, Diagnostic> {
    let gate = Gate::open(workspace.folder(), kind, None)?;
    // A damaged record would otherwise be found only after the judge has been paid.
    gate.records()?;
    // What a run makes nearly always moves, and that is proved on a video.
    if kind == Kind::DesignOnly {
        keyvis_export::ffmpeg_version()?;
    }
    if workspace.has_project() {
        gate.preflight(workspace.design()?.scene())?;
    }
    Ok(gate)
}
