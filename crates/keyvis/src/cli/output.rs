//! Results go to standard output; progress and diagnostics go to standard error. Unlike `println!`, nothing here
//! panics when the reader has gone.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use keyvis_scene::Diagnostic;
use serde::Serialize;

use super::{Failure, Outcome};

/// Prints a result and a line break.
pub fn line(text: impl Display) -> Outcome {
    bytes(format!("{text}\n").as_bytes())
}

pub fn json(value: &impl Serialize) -> Outcome {
    line(serde_json::to_string_pretty(value).expect("results have only string keys"))
}

pub fn bytes(bytes: &[u8]) -> Outcome {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        // A reader such as `head` has seen enough. The command goes on, so that its status still tells the truth.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(keyvis_export::unwritable(Path::new("standard output"), &error).into())
        }
        _ => Ok(()),
    }
}

/// Writes a whole file, or standard output if `path` is `-`.
pub fn file(path: &Path, contents: &[u8]) -> Outcome {
    if is_dash(path) { bytes(contents) } else { Ok(keyvis_export::write_file(path, contents)?) }
}

/// Refuses an output that would replace the input.
pub fn spare_input(input: &Path, output: &Path) -> Outcome {
    match (output.canonicalize(), input.canonicalize()) {
        (Ok(written), Ok(read)) if written == read => {
            Err(Failure::usage(format!("{} is both the input and the output", output.display()), "choose another name"))
        }
        _ => Ok(()),
    }
}

/// Tells the person something that is not the result.
pub fn note(text: impl Display) {
    // With standard error gone, there is nowhere left to complain.
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Prints each as `page.html:3:7: warning: …`, with its hint.
pub fn diagnostics<'a>(file: &str, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    diagnostics.into_iter().for_each(|diagnostic| note(printable(&diagnostic.in_file(file))));
}

/// Replaces control characters other than line breaks and tabs, so that a page's text cannot drive the terminal.
pub fn printable(text: &str) -> String {
    let is_unsafe = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    text.replace("\r\n", "\n").replace(is_unsafe, "\u{fffd}")
}

/// Such as `1 error` or `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What messages call an input.
pub fn name_of(path: &Path) -> String {
    if is_dash(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// `-` stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}
