//! `keyvis run`: one sentence to a checked design, with the person at the terminal.

use std::collections::BTreeMap;
use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use keyvis_agent::run::{
    self, Decision, Event, Job, LimitChanges, LogKind, Mode, Part, Person, Question, Record, Role, RunOptions, Status,
};
use keyvis_verify::gate::Kind;

use super::input::Access;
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
    /// Print the closing record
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
    #[arg(long, value_name = "MODEL", value_parser = seat)]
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

pub fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = String> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

fn seat(text: &str) -> Result<(Option<Role>, String), String> {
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

/// The log on standard error, above a line for the step and the budget. Answers come from standard input.
pub struct Terminal {
    status: ProgressBar,
    budget: String,
}

impl Default for Terminal {
    fn default() -> Self {
        let style = ProgressStyle::with_template("{spinner} {prefix:.bold}  {wide_msg:.dim}").expect("it is constant");
        let status = ProgressBar::new_spinner().with_style(style);
        status.enable_steady_tick(Duration::from_millis(120));
        Self { status, budget: String::new() }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.status.finish_and_clear();
    }
}

impl Terminal {
    fn say(&self, text: &str) {
        self.status.suspend(|| output::note(output::printable(text)));
    }
}

impl Person for Terminal {
    fn see(&mut self, event: &Event) {
        match event {
            Event::Step { current, steps } => {
                let marked =
                    steps.iter().map(|step| if step == current { format!("[{step}]") } else { step.to_string() });
                self.say(format!("{}  {}", marked.collect::<Vec<_>>().join(" "), self.budget).trim_end());
                self.status.set_prefix(current.to_string());
            }
            Event::Budget { used, limits } => {
                self.budget = format!(
                    "{}/{} steps, {}/{} tokens, {:.0}/{} s",
                    used.steps, limits.steps, used.tokens, limits.tokens, used.seconds, limits.seconds
                );
                self.status
                    .set_message(format!("{}/{} calls, {}", used.calls_in_step, limits.calls_per_step, self.budget));
            }
            Event::Log { kind, text } => {
                let mark = if matches!(kind, LogKind::Guardrail | LogKind::Trouble) { '!' } else { ' ' };
                self.say(&format!("{mark} {}", text.replace('\n', "\n  ")));
            }
        }
    }

    fn decide(&mut self, question: &Question) -> Option<Decision> {
        let (text, choices) = match question {
            Question::Plan { plan } => {
                (format!("\n{plan}"), "Accept the plan? Answer yes or no, or say what to change:")
            }
            Question::Departure { departures } => (
                format!("\nThe generator wants to leave the plan:\n- {}", departures.join("\n- ")),
                "Allow (yes) or don't allow (no)?",
            ),
        };
        self.say(&text);
        self.status.suspend(|| {
            output::note(choices);
            let mut lines = io::stdin().lock().lines().map_while(Result::ok);
            let answer = lines.find(|line| !line.trim().is_empty());
            if answer.is_none() && !io::stdin().is_terminal() {
                output::note("  There is no one to ask. Run it in a terminal, or pass --unattended.");
            }
            answer.map(|words| match words.trim().trim_end_matches('.').to_lowercase().as_str() {
                "y" | "yes" | "ok" | "accept" | "allow" => Decision::Yes,
                "n" | "no" | "decline" | "don't allow" => Decision::No,
                _ => Decision::Amend { words },
            })
        })
    }
}
