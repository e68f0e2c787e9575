//! Running other programs from the repository's root.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the repository")
}

pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    command
}

pub fn cargo() -> Command {
    let mut cargo = command(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    // `cargo run` describes xtask in these, and build scripts that watch them would run again outside xtask.
    let about_xtask = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in std::env::vars_os().filter(|(name, _)| about_xtask(&name.to_string_lossy())) {
        cargo.env_remove(name);
    }
    cargo
}

pub fn run(command: &mut Command) -> Outcome {
    finish(command.stdout(Stdio::inherit())).map(drop)
}

/// What the command prints to standard output.
pub fn read(command: &mut Command) -> Outcome<String> {
    Ok(String::from_utf8(finish(command)?)?)
}

fn finish(command: &mut Command) -> Outcome<Vec<u8>> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::inherit()).stderr(Stdio::inherit()).output();
    match output.map_err(|error| format!("cannot start {program}: {error}"))? {
        output if output.status.success() => Ok(output.stdout),
        output => Err(format!("{program} failed ({})", output.status).into()),
    }
}

/// Whether the program exists and succeeds, keeping its output quiet.
pub fn succeeds(program: &str, arguments: &[&str]) -> bool {
    command(program).args(arguments).output().is_ok_and(|output| output.status.success())
}
