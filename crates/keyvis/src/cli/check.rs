//! `keyvis check`: design rules, as findings that a person or a model can repair.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use keyvis_compile::Design;
use keyvis_project::{Commit, Input, Overrides, Project};
use keyvis_scene::{Diagnostic, Edit, Severity};
use keyvis_verify::check::{CheckOptions, Report, Rules, annotate, check};

use super::input::{InputFlags, home_of};
use super::output::counted;
use super::values::ending_in;
use super::{Failure, Outcome, output};

/// One cure can uncover another, as when larger text comes to stand on a different colour.
const FIX_ROUNDS: usize = 3;
/// Of one rule's warnings, people are shown this many.
const SHOWN: usize = 5;

/// Check a design's legibility, copy, colour and motion. Any error means status 1
#[derive(Args)]
#[command(
    mut_arg("brief", |brief| brief.help("Judge the design against a brief, without applying it")),
    after_help = "Examples:
  keyvis check hero.html --brief brief.json --annotate findings.png
  keyvis check launch --fix
  keyvis check hero.html --fix -o fixed.html"
)]
pub struct Check {
    /// An HTML file, `-`, a .scene.json or a project folder
    input: PathBuf,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Also write the design with the findings boxed and numbered
    #[arg(long, value_name = "FILE.png", value_parser = ending_in(&["png"]))]
    annotate: Option<PathBuf>,
    /// Changes to the rules, on top of those in protocol/rules.json in the input's folder
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Apply the mechanical cures, as a new version of a project or to -o, and report what is left
    #[arg(long)]
    fix: bool,
    /// The fixed design: an .html file or a .scene.json
    #[arg(short, long, value_name = "OUT", requires = "fix", value_parser = ending_in(&["html", "htm", "json"]))]
    output: Option<PathBuf>,
    #[command(flatten)]
    flags: InputFlags,
}

impl Check {
    pub fn run(mut self) -> Outcome {
        if self.fix && self.output.is_none() && !self.input.is_dir() {
            return Err(Failure::usage(
                "--fix needs somewhere to keep its edits",
                "add -o fixed.html, or check a project",
            ));
        }
        self.output.iter().try_for_each(|output| output::spare_input(&self.input, output))?;
        let brief = self.flags.variation.brief.take().as_deref().map(keyvis_project::read_brief).transpose()?;
        let options = CheckOptions { rules: Rules::load(home_of(&self.input), self.rules.as_deref())?, brief };
        let (design, report) = self.judge(&options)?;
        if let Some(path) = &self.annotate {
            output::file(path, &keyvis_export::encode_png(&annotate(&*design, &report, 1.0)?))?;
        }
        if self.json { output::json(&report) } else { output::line(output::printable(&self.listing(&report))) }?;
        let is_too_loose = self.flags.strict && report.count(Severity::Warning) > 0;
        self.flags.accept(&design.scene().diagnostics).map_err(Failure::in_file(&self.input))?;
        if report.passed() && !is_too_loose { Ok(()) } else { Err(Failure::Reported) }
    }

    /// The design after any fixes, and its findings.
    fn judge(&self, options: &CheckOptions) -> Result<(Arc<Design>, Report), Failure> {
        let environment = self.flags.access.environment(None);
        let project =
            (self.fix && self.output.is_none()).then(|| Project::open(&self.input, &environment)).transpose()?;
        let base = project.as_ref().map(Project::version).transpose()?;
        let input = Input::read(&self.input, &environment).map_err(Failure::in_file(&self.input))?;
        let overrides = self.flags.overrides()?;
        if project.is_some() && overrides != Overrides::default() {
            let message = "--fix would store cures for a variation that the project does not keep";
            return Err(Failure::usage(
                message,
                "leave out --size, --stance, --set and their kin, or add -o fixed.html",
            ));
        }
        let attempt = |fixes: &[Edit]| -> Result<_, Diagnostic> {
            let edits = [&overrides.edits, fixes].concat();
            let design = Arc::new(input.compile(&Overrides { edits, ..overrides.clone() })?);
            Ok((design.clone(), check(design, options)?))
        };
        let (mut design, mut report) = attempt(&[]).map_err(Failure::in_file(&self.input))?;
        let (mut fixes, mut refused) = (Vec::new(), Vec::new());
        for _ in 0..if self.fix { FIX_ROUNDS } else { 0 } {
            let is_allowed = |fix: &Edit| project.is_none() || keyvis_project::is_editable(fix, design.scene());
            let fresh: Vec<_>;
            (fresh, refused) = report.fixes().into_iter().filter(|fix| !fixes.contains(fix)).partition(is_allowed);
            if fresh.is_empty() {
                break;
            }
            fixes.extend(fresh);
            (design, report) = attempt(&fixes).map_err(Failure::in_file(&self.input))?;
        }
        output::diagnostics(&output::name_of(&self.input), &design.scene().diagnostics);
        if let Some(project) = project.filter(|_| !fixes.is_empty()) {
            project.edit(&fixes, Commit { author: "check", base })?;
        }
        self.output.iter().try_for_each(|path| save(&design, path))?;
        fixes.iter().for_each(|fix| output::note(output::printable(&format!("fixed: {fix}"))));
        for fix in refused {
            output::note(output::printable(&format!(
                "not fixed, as the brief's editableFields do not allow it: {fix}"
            )));
        }
        Ok((design, report))
    }

    fn listing(&self, report: &Report) -> String {
        let (file, mut seen, mut lines) = (output::name_of(&self.input), HashMap::new(), Vec::new());
        for (finding, number) in report.findings.iter().zip(1..) {
            let count: &mut usize = seen.entry((&finding.rule, finding.severity)).or_default();
            *count += 1;
            if self.annotate.is_some() {
                lines.push(format!("{number}. {}", finding.to_diagnostic().in_file(&file)));
            } else if finding.severity == Severity::Error || *count <= SHOWN {
                lines.push(finding.to_diagnostic().in_file(&file));
            }
        }
        let [errors, warnings] = [(Severity::Error, "error"), (Severity::Warning, "warning")]
            .map(|(severity, noun)| counted(report.count(severity), noun));
        let mut tally = format!("{errors}, {warnings}");
        if lines.len() < report.findings.len() {
            tally += &format!("; --json lists {} more of the same kinds", report.findings.len() - lines.len());
        }
        if !self.fix && !report.fixes().is_empty() {
            tally += &format!("; --fix would make {}", counted(report.fixes().len(), "edit"));
        }
        lines.push(tally);
        lines.join("\n")
    }
}

fn save(design: &Design, path: &Path) -> Outcome {
    let is_scene = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let text = if is_scene { design.scene().to_json() } else { keyvis_compile::export_html(design.scene(), true)? };
    output::file(path, text.as_bytes())
}
