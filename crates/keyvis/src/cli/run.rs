//! `keyvis run`: one sentence to a checked design, with the person at the terminal.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use keyvis_agent::run::{self, Job, LimitChanges, Mode, Part, Record, Role, RunOptions, Status};
use keyvis_verify::gate::Kind;

use super::input::Access;
use super::terminal::Terminal;
use super::values::one_of;
use super::{Failure, Outcome, output};

/// Have models plan, draft, check and judge a design. Nothing changes until you accept the plan
#[derive(Args)]
#[command(after_help = "Examples:
  keyvis run \"a launch hero for a night-train app\" --model anthropic:NAME --judge openai:NAME
  keyvis run --resume

Keys come from ANTHROPIC_API_KEY and OPENAI_API_KEY; local:NAME is an OpenAI-compatible server at KEYVIS_LOCAL_URL.
The exit status is 0 only if the judge passed the design.")]
pub struct Run {
    /// What to design, or to change
    #[arg(required_unless_present = "resume")]
    request: Option<String>,
    /// The project's folder, which need not exist yet
    #[arg(short, long, value_name = "DIR", default_value = "design")]
    project: PathBuf,
    /// A picture to follow
    #[arg(long, value_name = "PICTURE")]
    reference: Option<PathBuf>,
    /// Go on with the project's last run
    #[arg(long, conflicts_with_all = ["request", "reference", "mode", "kind", "without"])]
    resume: bool,
    /// Accept the plan, and allow departures from it, without asking
    #[arg(long)]
    unattended: bool,
    /// Print the closing record as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    harness: Harness,
}

/// How the loop is run. `eval` takes the same flags.
#[derive(Args)]
#[command(next_help_heading = "Models and limits")]
pub struct Harness {
    /// PROVIDER:NAME for planner, generator and evaluator, or ROLE=PROVIDER:NAME for one [default: $KEYVIS_MODEL]
    #[arg(long, value_name = "MODEL", value_parser = role_and_model)]
    model: Vec<(Option<Role>, String)>,
    /// Another model, which owns the verdict. With none, a run ends in review-needed [default: $KEYVIS_JUDGE]
    #[arg(long, value_name = "MODEL")]
    judge: Option<String>,
    /// Fixed steps of one change each, fixed steps that are free within, or the model leads
    #[arg(long, default_value_t, value_parser = one_of::<Mode>(Mode::NAMES))]
    mode: Mode,
    /// How the delivery is proved: design-only or live-ui
    #[arg(long, default_value_t)]
    kind: Kind,
    /// Switch parts of the harness off
    #[arg(long, value_name = "PARTS", value_delimiter = ',', value_parser = one_of::<Part>(Part::NAMES))]
    without: Vec<Part>,
    /// The most steps [default: 20]
    #[arg(long, value_name = "N")]
    max_steps: Option<u32>,
    /// The most tool calls in one step [default: 30]
    #[arg(long, value_name = "N")]
    max_calls: Option<u32>,
    /// The most tokens, sent and received [default: 1500000]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u64>,
    /// The most time, not counting waits for you [default: 1800]
    #[arg(long, value_name = "N")]
    max_seconds: Option<u32>,
    #[command(flatten)]
    pub access: Access,
}

fn role_and_model(text: &str) -> Result<(Option<Role>, String), String> {
    match text.split_once('=').filter(|(role, _)| !role.contains(':')) {
        Some((role, model)) => Ok((Some(role.parse()?), model.to_owned())),
        None => Ok((None, text.to_owned())),
    }
}

impl Harness {
    pub fn job(&self, request: String) -> Job {
        Job {
            request,
            reference: None,
            mode: self.mode,
            kind: self.kind,
            without: self.without.iter().copied().collect(),
        }
    }

    pub fn options(&self) -> RunOptions {
        let mut models = BTreeMap::new();
        if let Some((_, model)) = self.model.iter().rfind(|(role, _)| role.is_none()) {
            models.extend([Role::Planner, Role::Generator, Role::Evaluator].map(|role| (role, model.clone())));
        }
        models.extend(self.model.iter().filter_map(|(role, model)| Some(((*role)?, model.clone()))));
        models.extend(self.judge.clone().map(|model| (Role::Judge, model)));
        let (steps, calls_per_step) = (self.max_steps, self.max_calls);
        let limits = LimitChanges { steps, calls_per_step, tokens: self.max_tokens, seconds: self.max_seconds };
        RunOptions { models, limits, ..RunOptions::default() }
    }
}

impl Run {
    pub fn run(self) -> Outcome {
        let job =
            self.request.clone().map(|request| Job { reference: self.reference.clone(), ..self.harness.job(request) });
        let options = RunOptions { job, unattended: self.unattended, ..self.harness.options() };
        let record =
            run::run(&self.project, &self.harness.access.environment(None), &options, &mut Terminal::default())?;
        if self.json {
            output::json(&record)?
        } else {
            output::line(output::printable(&self.summary(&record)))?
        }
        if record.status == Status::Passed { Ok(()) } else { Err(Failure::Reported) }
    }

    fn summary(&self, record: &Record) -> String {
        let (folder, used) = (self.project.display(), record.used);
        let mut lines = vec![format!("{}: {}", record.status, record.reasons.join("; "))];
        lines
            .push(format!("{} steps, {} calls, {} tokens, {:.0} s", used.steps, used.calls, used.tokens, used.seconds));
        lines.push(format!("record: {folder}/runs/{}/record.json", record.run));
        lines.extend(record.artifact.as_ref().map(|artifact| format!("artifact: {folder}/{artifact}")));
        if record.status.can_resume() {
            lines.push(format!("to go on: keyvis run --resume --project {folder}"));
        } else if record.has_drafted {
            lines.push(format!("to see it: keyvis studio {folder}, or keyvis render {folder} -o design.mp4"));
        }
        lines.join("\n")
    }
}
