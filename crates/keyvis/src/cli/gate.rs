//! `keyvis gate`: proofs, evidence, and the verdict on a delivery.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, Subcommand};
use keyvis_compile::Design;
use keyvis_project::{Overrides, read_text};
use keyvis_scene::{Diagnostic, Severity};
use keyvis_verify::gate::{self, Delivery, Kind, Ruling, Terms, Verified};

use super::input::{Access, home_of};
use super::{Failure, Outcome, output, values};

/// Prove a delivery, verify it, and record a judge's verdict. Only a judge can pass it
#[derive(Args)]
#[command(after_help = "Example:
  keyvis gate prove launch > result.txt
  keyvis gate rubric launch            # show a judge this, and the two shots
  keyvis gate record launch result.txt --ruling ruling.json")]
pub struct Gate {
    #[command(subcommand)]
    step: Step,
}

#[derive(Subcommand)]
enum Step {
    /// Fail if a font, encoder, browser or rule file that the delivery needs is missing
    Preflight(Target),
    /// Write the artifact and both shots into the `delivery` folder, and print the delivery's two lines
    Prove(Target),
    /// Print the laws and the rows, for a judge
    Rubric {
        /// A project, for its own laws and rows
        #[arg(default_value = ".", value_parser = values::folder)]
        dir: PathBuf,
    },
    /// Hold a delivery to the contract, and to the design as it is now
    Verify(Submission),
    /// Verify a delivery, and keep the verdict. Status 0 only if a judge passed it
    Record {
        /// The judge's answer, as JSON: {"judge": NAME, "judgments": {…}, "usage": {…}} [default: no judge]
        #[arg(long, value_name = "FILE")]
        ruling: Option<PathBuf>,
        /// Print the record as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        submission: Submission,
    },
}

#[derive(Args)]
struct Target {
    /// A project folder, or an HTML file or .scene.json, whose folder then counts as the project
    input: PathBuf,
    /// design-only, proved by exported pictures, or live-ui, by the exported page in a browser
    #[arg(long, default_value_t)]
    kind: Kind,
    /// The Chromium for live-ui [default: $KEYVIS_BROWSER, else one on the path]
    #[arg(long, value_name = "PROGRAM")]
    browser: Option<PathBuf>,
    #[command(flatten)]
    access: Access,
}

#[derive(Args)]
struct Submission {
    #[command(flatten)]
    target: Target,
    /// A file with the delivery's two lines, or `-`
    #[arg(help_heading = "Arguments")]
    result: PathBuf,
}

impl Gate {
    pub fn run(self) -> Outcome {
        match self.step {
            Step::Preflight(target) => {
                let (gate, design) = target.open()?;
                gate.preflight(design.scene()).map_err(Failure::in_file(&target.input))?;
                output::line(format!("ready for a {} delivery", target.kind))
            }
            Step::Prove(target) => output::line(target.prove()?),
            Step::Rubric { dir } => output::line(output::printable(&Terms::of_project(&dir)?.rubric())),
            Step::Verify(submission) => {
                let failures = submission.verify()?.1.delivery().evidence.signals.failures();
                failures.iter().for_each(|failure| output::note(format!("this will fail it: {failure}")));
                output::line("the delivery keeps the contract; the verdict is a judge's")
            }
            Step::Record { ruling, json, submission } => submission.record(ruling.as_deref(), json),
        }
    }
}

impl Target {
    fn open(&self) -> Result<(gate::Gate, Arc<Design>), Failure> {
        let gate = gate::Gate::open(home_of(&self.input), self.kind, self.browser.as_deref())?;
        let design = keyvis_project::open_input(&self.input, &self.access.environment(None), &Overrides::default());
        Ok((gate, Arc::new(design.map_err(Failure::in_file(&self.input))?)))
    }

    fn prove(&self) -> Result<Delivery, Failure> {
        let (gate, design) = self.open()?;
        let proofs = gate.prove(design).map_err(Failure::in_file(&self.input))?;
        let errors = proofs.report.findings.iter().filter(|finding| finding.severity == Severity::Error);
        output::diagnostics(&output::name_of(&self.input), &Vec::from_iter(errors.map(|error| error.to_diagnostic())));
        Ok(proofs.delivery)
    }
}

impl Submission {
    fn verify(&self) -> Result<(gate::Gate, Verified), Failure> {
        let (gate, design) = self.target.open()?;
        let verified = gate.verify(&read_text(&self.result)?)?;
        gate.confirm(&verified, design).map_err(Failure::in_file(&self.target.input))?;
        Ok((gate, verified))
    }

    fn record(&self, ruling: Option<&Path>, json: bool) -> Outcome {
        let ruling = ruling.map(read_ruling).transpose()?;
        let (gate, verified) = self.verify()?;
        let record = gate.record(&verified, ruling, gate.next_attempt()?)?;
        let reasons: String = record.reasons.iter().map(|reason| format!("\n  {reason}")).collect();
        if json {
            output::json(&record)
        } else {
            output::line(output::printable(&format!("{}{reasons}", record.outcome)))
        }?;
        if record.outcome == gate::Outcome::Passed { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn read_ruling(path: &Path) -> Result<Ruling, Diagnostic> {
    serde_json::from_str(&read_text(path)?).map_err(|error| {
        let hint = r#"write {"judge": NAME, "judgments": ANSWER}, with the answer that `keyvis gate rubric` asks for"#;
        Diagnostic::error("contract", format!("the ruling {} is not valid: {error}", path.display()), hint)
    })
}
