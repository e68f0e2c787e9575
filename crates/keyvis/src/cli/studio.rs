//! `keyvis studio`: the editor in the browser.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use clap::Args;

use super::input::Access;
use super::{Failure, Outcome, output};
use crate::studio::Server;

/// Open a design in the editor, in your browser
#[derive(Args)]
#[command(after_help = "Examples:
  keyvis studio launch
  keyvis studio hero.html --no-open

A page starts the project hero.keyvis beside it, and each save of the page is imported under your edits.
The address is printed; it works on this machine only, and only with its token.")]
pub struct Studio {
    /// A project's folder, which need not exist yet, or an HTML file
    input: PathBuf,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    access: Access,
}

impl Studio {
    pub fn run(self) -> Outcome {
        let environment = self.access.environment(None);
        let server =
            Server::start(&self.input, environment, self.port.unwrap_or(0)).map_err(Failure::in_file(&self.input))?;
        output::line(server.url())?;
        if !self.no_open {
            let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
            if Command::new(opener).arg(server.url()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().is_err() {
                output::note("Open that address in a browser.");
            }
        }
        Ok(server.serve()?)
    }
}
