//! What a run keeps in `runs/N`: its state for resuming, its trace, and its closing record.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use keyvis_export::{unwritable, write_file};
use keyvis_scene::Diagnostic;
use keyvis_verify::protocol;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Job, Limits, Role, Step, Usage, named};
use crate::Plan;
use crate::plan::Agreement;

const FOLDER: &str = "runs";
const STATE: &str = "state.json";
const VERSION: u32 = 1;

named! {
    /// How a run ended.
    Status {
        /// The judge passed the delivery.
        Passed = "passed",
        /// A person must look: the judge still failed it after the repair, or there was no judge.
        ReviewNeeded = "review-needed",
        /// The person did not want the plan.
        Declined = "declined",
        /// By the guardrail.
        Stopped = "stopped",
        /// A model was unavailable, or a question went unanswered.
        Held = "held",
        Cancelled = "cancelled",
        Failed = "failed",
        /// What the record says until the run ends, and so after a kill.
        Interrupted = "interrupted",
    }
}

impl Status {
    pub fn can_resume(self) -> bool {
        !matches!(self, Self::Passed | Self::ReviewNeeded | Self::Declined)
    }
}

/// The closing record.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub run: u32,
    pub status: Status,
    /// Why, in words.
    pub reasons: Vec<String>,
    #[serde(flatten)]
    pub job: Job,
    pub models: BTreeMap<Role, String>,
    pub limits: Limits,
    pub used: Usage,
    pub steps: Vec<StepRecord>,
    /// The person's answers, and the versions that others made while it ran.
    pub by_the_person: Vec<String>,
    /// Each time that the guardrail stepped in.
    pub interventions: Vec<String>,
    /// The evaluator's last weighted score, from 1 to 5.
    pub score: Option<f32>,
    /// The generator made something.
    pub has_drafted: bool,
    /// The version of the design that it left.
    pub design_version: Option<u32>,
    /// The gate's artifact, from the project's folder.
    pub artifact: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StepRecord {
    pub step: Step,
    pub calls: u32,
    pub tokens: u64,
    pub seconds: f64,
}

/// All that a run needs in order to go on. Conversations are not kept: it resumes from the hand-off.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub record: Record,
    pub next: Step,
    #[serde(flatten)]
    pub progress: Progress,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Progress {
    /// The project's newest version when the run began.
    pub began_at: u32,
    /// Its newest when the person's changes were last noted.
    pub noted_to: u32,
    /// A plan that waits for the person.
    pub proposal: Option<Plan>,
    pub amendments: Vec<String>,
    pub agreement: Option<Agreement>,
    pub refused: Vec<String>,
    /// What the generator is to mend next.
    pub feedback: Vec<String>,
    pub failed_reviews: u32,
    /// The version that the last review found no fault in.
    pub passed_version: Option<u32>,
    pub repairs: u32,
    /// Of the current step. Saved before each change is made, so that a resumed run knows whether it was.
    pub last_change: Option<Intent>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub tool: String,
    pub arguments: Value,
    /// The current version before it.
    pub on: u32,
    /// The newest version before it.
    pub newest: u32,
}

/// A run's folder. While it is open, no other run can start in the project.
pub struct Journal {
    pub run: u32,
    folder: PathBuf,
    trace: File,
    _lock: File,
}

/// Whether the folder's last run has yet to finish.
pub fn can_resume(project: &Path) -> bool {
    unfinished(project).is_ok()
}

fn last_run(project: &Path) -> Option<u32> {
    let entries = fs::read_dir(project.join(FOLDER)).ok()?.flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).max()
}

/// The state of the folder's last run, if that can go on.
pub fn unfinished(project: &Path) -> Result<State, Diagnostic> {
    let refuse = |message: String| Diagnostic::error("nothing_to_resume", message, "start a run with a request");
    let path = last_run(project).map(|run| project.join(FOLDER).join(run.to_string()).join(STATE));
    let state = path.map(|path| read::<State>(&path)).transpose()?.flatten();
    match state.ok_or_else(|| refuse(format!("there is no run in {}", project.display())))? {
        state if state.record.status.can_resume() => Ok(state),
        State { record, .. } => Err(refuse(format!("run {} has ended as {}", record.run, record.status))),
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Diagnostic> {
    let refuse = |cause: String| {
        Diagnostic::error("bad_run", format!("cannot use {}: {cause}", path.display()), "mend it, or start a new run")
    };
    let Some(text) = protocol::read(path)? else { return Ok(None) };
    let stored: Value = serde_json::from_str(&text).map_err(|error| refuse(error.to_string()))?;
    if stored["version"] != VERSION {
        return Err(refuse(format!("its version is {}, and this keyvis reads {VERSION}", stored["version"])));
    }
    serde_json::from_value(stored).map_err(|error| refuse(error.to_string()))
}

impl Journal {
    /// Opens the folder of `run`, or else of a new one.
    pub fn open(project: &Path, run: Option<u32>) -> Result<Self, Diagnostic> {
        let append = |folder: &Path, name: &str| {
            let opened = fs::create_dir_all(folder)
                .and_then(|()| File::options().create(true).append(true).open(folder.join(name)));
            opened.map_err(|error| unwritable(folder, &error))
        };
        let lock = append(&project.join(FOLDER), "lock")?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            let message = format!("another run is at work in {}", project.display());
            return Err(Diagnostic::error("run_in_progress", message, "wait for it, or cancel it"));
        }
        let run = run.unwrap_or_else(|| last_run(project).unwrap_or(0).saturating_add(1));
        let folder = project.join(FOLDER).join(run.to_string());
        Ok(Self { run, trace: append(&folder, "trace.jsonl")?, folder, _lock: lock })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn save(&self, state: &State) -> Result<(), Diagnostic> {
        self.write(STATE, state)?;
        self.write("record.json", &state.record)
    }

    /// Writes an object, with the version of the format.
    pub fn write(&self, name: &str, object: &impl Serialize) -> Result<(), Diagnostic> {
        write_file(&self.path(name), format!("{:#}\n", versioned(object)).as_bytes())
    }

    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Diagnostic> {
        read(&self.path(name))
    }

    /// Adds a line to the trace. A trace that cannot be written is no reason to end a run: its state tells that.
    pub fn trace(&mut self, seconds: f64, entry: &impl Serialize) {
        let mut line = versioned(entry);
        line["seconds"] = json!((seconds * 1000.0).round() / 1000.0);
        let _ = self.trace.write_all(format!("{line}\n").as_bytes());
    }
}

fn versioned(object: &impl Serialize) -> Value {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        #[serde(flatten)]
        object: T,
    }
    json!(Versioned { version: VERSION, object })
}
