//! `keyvis golden`: a folder of inputs against their approved pictures.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use keyvis_compile::Design;
use keyvis_project::{Overrides, Project};
use keyvis_scene::Diagnostic;
use keyvis_verify::golden::{Approved, Opener, Results, Status, Suite};

use super::input::Access;
use super::output::counted;
use super::{Failure, Outcome, output, values};

/// Hold a folder of inputs to their approved pictures and structure
#[derive(Args)]
#[command(after_help = "Examples:\n  keyvis golden approve designs\n  keyvis golden test designs")]
pub struct Golden {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Compare each input with what is approved, and write a report. One with nothing approved fails
    Test {
        /// The folder for index.html and junit.xml [default: DIR/golden-report]
        #[arg(long, value_name = "OUT")]
        report: Option<PathBuf>,
        /// Print the results as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        inputs: Inputs,
    },
    /// Keep the inputs' pictures and structure as they are now, in DIR/approved
    Approve {
        /// Also remove what is approved for inputs that are gone
        #[arg(long)]
        prune: bool,
        #[command(flatten)]
        inputs: Inputs,
    },
}

#[derive(Args)]
struct Inputs {
    /// A folder of HTML files, saved scenes and projects
    #[arg(value_parser = values::folder)]
    dir: PathBuf,
    /// Only these inputs [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    access: Access,
}

impl Opener for Access {
    fn is_project(&self, folder: &Path) -> bool {
        Project::exists(folder)
    }

    fn open(&self, input: &Path) -> Result<Design, Diagnostic> {
        keyvis_project::open_input(input, &self.environment(None), &Overrides::default())
    }
}

impl Golden {
    pub fn run(self) -> Outcome {
        match self.action {
            Action::Test { report, json, inputs } => inputs.test(report, json),
            Action::Approve { prune, inputs } => inputs.approve(prune),
        }
    }
}

impl Inputs {
    fn test(&self, report: Option<PathBuf>, json: bool) -> Outcome {
        let suite = Suite::open(&self.dir, &self.access)?;
        let results = suite.test(&self.names)?;
        let report = report.unwrap_or_else(|| suite.default_report());
        if json { output::json(&results) } else { output::line(output::printable(&listing(&results))) }?;
        results.write_report(&report)?;
        if results.failures() == 0 {
            return Ok(());
        }
        let (page, dir) = (report.join("index.html"), self.dir.display());
        output::note(format!("see {}; if a change is meant: keyvis golden approve {dir} NAME", page.display()));
        Err(Failure::Reported)
    }

    fn approve(&self, prune: bool) -> Outcome {
        let suite = Suite::open(&self.dir, &self.access)?;
        let mut outcome = Ok(());
        for Approved { name, input, pictures } in suite.approve(&self.names)? {
            match pictures {
                Ok(count) => {
                    output::line(output::printable(&format!("approved {name} ({})", counted(count, "picture"))))?
                }
                Err(error) => {
                    output::diagnostics(&output::name_of(input), [&error]);
                    outcome = Err(Failure::Reported);
                }
            }
        }
        for orphan in suite.orphans()? {
            let line = if prune {
                suite.remove(&orphan).map(|()| format!("removed  {orphan}"))?
            } else {
                orphan_line(&orphan)
            };
            output::line(output::printable(&line))?;
        }
        outcome
    }
}

fn listing(results: &Results) -> String {
    let mut lines = Vec::new();
    for case in &results.cases {
        let summary = if case.status == Status::Passed { String::new() } else { format!(": {}", case.summary) };
        lines.push(format!("{:8} {}{summary}", case.status.to_string(), case.name));
        lines.extend(case.changed_fonts.iter().map(|note| format!("         {note}")));
    }
    lines.extend(results.orphans.iter().map(|orphan| orphan_line(orphan)));
    lines.push(results.tally());
    lines.join("\n")
}

fn orphan_line(name: &str) -> String {
    format!("orphan   {name}: approved, but it has no input; `approve --prune` removes it")
}
