//! The flags that say how to read an INPUT. They mean the same in every command.

use std::path::{Path, PathBuf};

use clap::Args;
use keyvis_compile::{Design, Environment};
use keyvis_project::Overrides;
use keyvis_scene::{Diagnostic, Severity, Size};

use super::variation::Variation;
use super::{Failure, output, values};

/// The folder whose `protocol` folder holds the rules for `input`.
pub fn home_of(input: &Path) -> &Path {
    if input.is_dir() { input } else { keyvis_project::folder_of(input) }
}

/// What a page may reach beyond its own text.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Files, fonts and network")]
pub struct Access {
    /// Let the page read files anywhere under DIR [default: the page's folder]
    #[arg(long, value_name = "DIR", value_parser = values::folder)]
    pub root: Option<PathBuf>,
    /// Find fonts in DIR too; may be repeated
    #[arg(long, value_name = "DIR", value_parser = values::folder)]
    pub font_dir: Vec<PathBuf>,
    /// Find every installed font by name, not only the Noto families
    #[arg(long)]
    pub system_fonts: bool,
    /// Fetch the remote fonts, style sheets and images that the page names
    #[arg(long)]
    pub allow_remote: bool,
    /// Fetch from HOST even at a loopback or private address; may be repeated
    #[arg(long, value_name = "HOST", requires = "allow_remote")]
    pub allow_host: Vec<String>,
}

impl Access {
    /// For a page whose relative URLs start from `base`.
    pub fn environment(&self, base: Option<&Path>) -> Environment {
        Environment {
            base: base.map(Path::to_owned),
            root: self.root.clone(),
            allow_remote: self.allow_remote,
            allowed_hosts: self.allow_host.clone(),
            font_dirs: self.font_dir.clone(),
            system_fonts: self.system_fonts,
            ..Environment::default()
        }
    }
}

/// How a page is compiled.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Page")]
pub struct InputFlags {
    /// The canvas [default: the page's own, else 1920x1080]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// The length, such as 6000 or 6s [default: the page's own]
    #[arg(long, value_name = "MS", value_parser = values::length)]
    pub duration: Option<f32>,
    /// Draw only the first element that matches, such as one slide of a deck
    #[arg(long, value_name = "CSS")]
    pub select: Option<String>,
    /// Fail on warnings
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub variation: Variation,
    #[command(flatten)]
    pub access: Access,
}

impl InputFlags {
    /// Compiles an HTML file, `-`, a saved scene or a project, and prints nothing.
    pub fn compile(&self, input: &Path) -> Result<Design, Diagnostic> {
        keyvis_project::open_input(input, &self.access.environment(None), &self.overrides()?)
    }

    pub fn overrides(&self) -> Result<Overrides, Diagnostic> {
        let (size, duration, select) = (self.size, self.duration, self.select.clone());
        Ok(Overrides { size, duration, select, ..self.variation.overrides()? })
    }

    /// [`Self::compile`], printing the page's warnings and applying `--strict`.
    pub fn open(&self, input: &Path) -> Result<Design, Failure> {
        let design = self.compile(input).map_err(Failure::in_file(input))?;
        output::diagnostics(&output::name_of(input), &design.scene().diagnostics);
        self.accept(&design.scene().diagnostics).map_err(Failure::in_file(input))?;
        Ok(design)
    }

    /// Applies `--strict`.
    pub fn accept(&self, diagnostics: &[Diagnostic]) -> Result<(), Diagnostic> {
        let warnings = diagnostics.iter().filter(|diagnostic| diagnostic.severity >= Severity::Warning).count();
        if self.strict && warnings > 0 {
            let message = format!(
                "--strict allows no warnings, and there {}",
                if warnings == 1 { "is 1".to_owned() } else { format!("are {warnings}") }
            );
            return Err(Diagnostic::error("strict", message, "follow their hints, or leave out --strict"));
        }
        Ok(())
    }
}
