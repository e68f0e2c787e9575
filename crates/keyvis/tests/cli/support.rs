//! A scratch folder to run `keyvis` in, and what came of a run.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds `page.html`.
    pub fn with_page(html: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("page.html", html);
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> image::RgbaImage {
        image::load_from_memory(&self.read(name)).unwrap().into_rgba8()
    }

    /// The names in a folder, hidden ones too, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `keyvis` with these arguments, to be started in this folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_keyvis"));
        command.args(arguments).current_dir(self.0.path()).env("XDG_CACHE_HOME", self.path(".cache"));
        command
    }

    /// Runs a command line whose arguments hold no spaces, such as `render page.html -o page.png`.
    pub fn run(&self, line: &str) -> Run {
        self.run_args(&line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run_args(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// [`Self::run`], with standard input.
    pub fn pipe(&self, input: impl AsRef<[u8]>, line: &str) -> Run {
        let mut command = self.command(&line.split_whitespace().collect::<Vec<_>>());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

#[derive(Debug)]
#[must_use = "say whether it should succeed or fail"]
pub struct Run {
    code: Option<i32>,
    printed: Printed,
}

#[derive(Debug)]
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code(), printed: Printed { stdout, stderr } }
    }
}

impl Run {
    #[track_caller]
    pub fn succeeds(self) -> Printed {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Printed {
        assert_eq!(self.code, Some(code), "{}{}", self.printed.stdout, self.printed.stderr);
        self.printed
    }
}

impl Printed {
    /// Asserts that standard error holds `words`.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "expected {words:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in:\n{}", self.stdout))
    }
}
