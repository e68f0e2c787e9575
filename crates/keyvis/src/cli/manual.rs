//! Shell completions and the manual page, for packages to install.

use clap::{Args, CommandFactory};
use clap_mangen::Man as Page;

use super::{Outcome, output};
use crate::Keyvis;

/// Print completions for a shell
#[derive(Args)]
#[command(
    hide = true,
    after_help = "Example:\n  keyvis completions bash > /usr/share/bash-completion/completions/keyvis"
)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Keyvis::command(), "keyvis", &mut script);
        output::bytes(&script)
    }
}

/// Print the manual page, or write one page for each command into a folder
#[derive(Args)]
#[command(hide = true, after_help = "Examples:\n  keyvis man | man -l -\n  keyvis man -o /usr/share/man/man1")]
pub struct Man {
    /// An existing folder, for keyvis.1, keyvis-render.1 and the rest
    #[arg(short, long, value_name = "DIR")]
    output: Option<std::path::PathBuf>,
}

impl Man {
    pub fn run(self) -> Outcome {
        let command = Keyvis::command().disable_help_subcommand(true);
        if let Some(folder) = &self.output {
            return Ok(
                clap_mangen::generate_to(command, folder).map_err(|error| keyvis_export::unwritable(folder, &error))?
            );
        }
        let mut page = Vec::new();
        Page::new(command).render(&mut page).expect("writing to memory succeeds");
        output::bytes(&page)
    }
}
