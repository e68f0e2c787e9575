//! The `keyvis` command. Each subcommand is one file in `cli/`, holding its flags and a `run` method.

mod cli;
#[cfg(late_ffmpeg)]
mod late_ffmpeg;
mod studio;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A still is over in tens of milliseconds, of which the system allocator's page faults would take a good part.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Declares the subcommands, in the order that `--help` lists them.
macro_rules! commands {
    ($($name:ident($flags:ty),)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($name(Box<$flags>),)*
        }

        impl Command {
            fn run(self) -> cli::Outcome {
                match self {
                    $(Self::$name(flags) => flags.run(),)*
                }
            }
        }
    };
}

commands! {
    Render(cli::render::Render),
    Compile(cli::compile::Compile),
    Inspect(cli::inspect::Inspect),
    Init(cli::project::Init),
    Edit(cli::project::EditCommand),
    Import(cli::project::Import),
    History(cli::history::History),
    Undo(cli::history::Undo),
    Redo(cli::history::Redo),
    Rollback(cli::history::Rollback),
    Name(cli::history::Name),
    Diff(cli::history::Diff),
    Stances(cli::project::Stances),
    Export(cli::export::Export),
    Check(cli::check::Check),
    Parity(cli::parity::Parity),
    Golden(cli::golden::Golden),
    Gate(cli::gate::Gate),
    Join(cli::join::Join),
    Doctor(cli::doctor::Doctor),
    Tools(cli::tools::Tools),
    Mcp(cli::mcp::Mcp),
    Studio(cli::studio::Studio),
    Run(cli::run::Run),
    Eval(cli::eval::Eval),
    Completions(cli::manual::Completions),
    Man(cli::manual::Man),
}

/// Compiles model-written HTML into an editable scene, and exports SVG, PNG and MP4 with no browser
#[derive(Parser)]
#[command(name = "keyvis", version, after_help = AFTER_HELP)]
struct Keyvis {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "Examples:
  keyvis render hero.html -o hero.mp4
  keyvis help render

Results go to standard output; progress and diagnostics go to standard error.
Exit status: 0 done, 1 the input or a check failed, 2 wrong usage.";

fn main() -> ExitCode {
    let Keyvis { command } = Keyvis::parse();
    // Without the handler an interrupted export still leaves the old file whole, only with a temporary one beside it.
    let _ = ctrlc::set_handler(|| keyvis_export::abandon_writes_and_exit(cli::INTERRUPTED));
    #[cfg(late_ffmpeg)]
    keyvis_export::load_ffmpeg_with(late_ffmpeg::bind);
    command.run().map_or_else(cli::Failure::report, |()| ExitCode::SUCCESS)
}
