//! The subcommands, and how one of them ends.

pub mod check;
pub mod compile;
pub mod doctor;
pub mod eval;
pub mod export;
pub mod gate;
pub mod golden;
pub mod history;
pub mod input;
pub mod inspect;
pub mod join;
pub mod manual;
pub mod mcp;
pub mod output;
pub mod parity;
pub mod project;
pub mod render;
pub mod run;
pub mod shorthand;
pub mod studio;
pub mod terminal;
pub mod tools;
pub mod values;
pub mod variation;

use std::path::Path;
use std::process::ExitCode;

use keyvis_scene::Diagnostic;

/// The status that a shell gives a command stopped by Ctrl-C.
pub const INTERRUPTED: i32 = 130;

pub type Outcome = Result<(), Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The input failed: status 1. `file` is the page that the diagnostic's span points into, or empty.
    Input { file: String, diagnostic: Box<Diagnostic> },
    /// The command has already said what failed: status 1.
    Reported,
    /// The flags make no sense together: status 2.
    Usage(Box<Diagnostic>),
}

impl Failure {
    /// For `map_err`: blames `path`.
    pub fn in_file(path: &Path) -> impl Fn(Diagnostic) -> Self {
        move |diagnostic| Self::Input { file: output::name_of(path), diagnostic: Box::new(diagnostic) }
    }

    pub fn usage(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::Usage(Box::new(Diagnostic::error("usage", message, hint)))
    }

    /// Prints the cause, and gives the exit status.
    pub fn report(self) -> ExitCode {
        match &self {
            Self::Input { file, diagnostic } => output::diagnostics(file, [&**diagnostic]),
            Self::Usage(diagnostic) => output::diagnostics("", [&**diagnostic]),
            Self::Reported => {}
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input { file: String::new(), diagnostic: Box::new(diagnostic) }
    }
}
