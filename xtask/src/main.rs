//! `cargo xtask`: set-up, tests, benchmarks and packaging. Uses only the standard library, so it builds before any
//! system package is installed.

mod bench;
mod dist;
mod packages;
mod shell;

use std::path::PathBuf;
use std::process::ExitCode;

use shell::{Outcome, cargo, root, run};

const USAGE: &str = "usage: cargo xtask COMMAND

  setup   install missing system packages, build keyvis, and render an example into out/
  test    run all tests that need no browser; further arguments go to `cargo test`
  bench   time video and stills beside the encoder alone, then each stage
  dist    build a Debian package into target/dist/";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.split_first().map(|(command, rest)| (command.as_str(), rest)) {
        Some(("setup", [])) => setup(),
        Some(("test", rest)) => test(rest),
        Some(("bench", [])) => bench::run_all(),
        Some(("dist", [])) => dist::package(),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Gives the path of the release binary.
fn build() -> Outcome<PathBuf> {
    packages::install_missing()?;
    run(cargo().args(["build", "--release", "--locked", "--package", "keyvis"]))?;
    Ok(shell::target().join("release/keyvis"))
}

fn setup() -> Outcome {
    let keyvis = build()?;
    std::fs::create_dir_all(root().join("out"))?;
    for output in ["out/hero.svg", "out/hero.png", "out/hero.mp4"] {
        run(shell::command(&keyvis).args(["render", "tests/corpus/bench/bench-hero.html", "-o", output]))?;
    }
    println!("keyvis is at {}. It rendered out/hero.svg, out/hero.png and out/hero.mp4.", keyvis.display());
    Ok(())
}

/// In the release profile, which shares its dependencies with `setup` and draws many times faster.
fn test(arguments: &[String]) -> Outcome {
    packages::install_missing()?;
    run(cargo().args(["test", "--release", "--locked", "--no-fail-fast"]).args(arguments))
}
