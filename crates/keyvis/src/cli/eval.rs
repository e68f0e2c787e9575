//! `keyvis eval`: how well a model and the harness do on a set of prompts.

use std::path::PathBuf;

use clap::Args;
use keyvis_agent::eval::{Tally, Trial, read_prompts, trial};
use keyvis_agent::run::{Part, Status};

use super::run::Harness;
use super::terminal::Terminal;
use super::values::one_of;
use super::{Failure, Outcome, output};

/// Run a set of prompts unattended, and report checks, editability, tool calls, rollback, parity and cost
#[derive(Args)]
#[command(after_help = "Example:\n  keyvis eval prompts.txt -o results --model local:NAME --compare evaluator,guide")]
pub struct Eval {
    /// One prompt on each line, or a JSON array [default: six built-in prompts]
    prompts: Option<PathBuf>,
    /// The folder for the projects and report.json
    #[arg(short, long, value_name = "DIR", default_value = "eval")]
    output: PathBuf,
    /// Run the set again for each of these parts, with that one switched off
    #[arg(long, value_name = "PARTS", value_delimiter = ',', value_parser = one_of::<Part>(Part::NAMES))]
    compare: Vec<Part>,
    /// Print every run's results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    harness: Harness,
}

impl Eval {
    pub fn run(self) -> Outcome {
        let prompts = read_prompts(self.prompts.as_deref())?;
        let (environment, options) = (self.harness.access.environment(None), self.harness.options());
        let mut trials = Vec::new();
        let mut table = vec![row([
            "",
            "passed",
            "checks",
            "editability",
            "tool calls",
            "rollback",
            "parity",
            "tokens",
            "seconds",
            "cost",
        ])];
        for part in [None].into_iter().chain(self.compare.iter().map(Some)) {
            let name = part.map_or("baseline".to_owned(), |part| format!("without-{part}"));
            for (number, prompt) in (1..).zip(&prompts) {
                output::note(output::printable(&format!("\n{name} {number}/{}: {prompt}", prompts.len())));
                let mut job = self.harness.job(prompt.clone());
                job.without.extend(part);
                let folder = self.output.join(format!("{name}-{number}"));
                trials.push(trial(&folder, &environment, job, &options, &mut Terminal::default())?);
                output::file(&self.output.join("report.json"), format!("{:#}\n", report(&trials)).as_bytes())?;
            }
            table.push(totals(&name, &trials[trials.len() - prompts.len()..]));
        }
        if self.json {
            output::json(&report(&trials))?
        } else {
            output::line(table.join("\n"))?
        }
        // A poor design is a result. A model that could not be reached is not.
        let unmeasured = trials.iter().filter(|trial| matches!(trial.status, Status::Held | Status::Failed));
        let reasons: Vec<_> =
            unmeasured.map(|trial| format!("{}: {}", trial.status, trial.reasons.join("; "))).collect();
        reasons.iter().for_each(|reason| output::note(output::printable(reason)));
        if reasons.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn report(trials: &[Trial]) -> serde_json::Value {
    serde_json::json!({ "version": 1, "trials": trials })
}

fn totals(name: &str, trials: &[Trial]) -> String {
    let total = |measure: fn(&Trial) -> Tally| {
        let Tally { passed, of } = trials.iter().map(measure).sum();
        format!("{passed}/{of}")
    };
    let cost = trials.iter().filter_map(|trial| trial.used.cost).reduce(|sum, cost| sum + cost);
    row([
        name,
        &total(|trial| Tally::from_iter([trial.status == Status::Passed])),
        &total(|trial| trial.measures.checks),
        &total(|trial| trial.measures.editability),
        &total(|trial| trial.tool_calls),
        &total(|trial| trial.measures.rollback),
        &total(|trial| trial.measures.parity),
        &trials.iter().map(|trial| trial.used.tokens).sum::<u64>().to_string(),
        &format!("{:.0}", trials.iter().map(|trial| trial.used.seconds).sum::<f64>()),
        &cost.map_or("-".to_owned(), |cost| format!("{cost:.2}")),
    ])
}

fn row([name, cells @ ..]: [&str; 10]) -> String {
    cells.iter().fold(format!("{name:<18}"), |line, cell| format!("{line}{cell:>12}"))
}
