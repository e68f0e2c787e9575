//! Golden images: a folder of inputs, held to the pictures and structure that someone approved.
//!
//! Testing never changes what is approved, and approving one input never touches another's.

mod approval;
mod difference;
mod junit;
mod outcome;
mod page;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use keyvis_compile::Design;
use keyvis_scene::{Diagnostic, nearest};
use rayon::prelude::*;
use serde::Deserialize;

use self::approval::Approval;
pub use self::outcome::{Case, Picture, Results, Status};
use crate::protocol;

const DEFAULTS: &str = include_str!("../../../../protocol/golden.json");
const SETTINGS: &str = "golden.json";
const APPROVED: &str = "approved";
const REPORT: &str = "golden-report";
const ENDINGS: [&str; 3] = [".html", ".htm", ".scene.json"];

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    scale: f32,
    /// A pixel differs if some channel is off by more than this many of 255.
    ignored_levels: u8,
    /// Of all the pixels.
    max_picture_share: f32,
    /// Of the pixels in the worst window.
    max_window_share: f32,
    structure_must_match: bool,
    /// The frames to keep beside the still, by the name of the input. For others they are chosen from the tracks.
    times: BTreeMap<String, Vec<u32>>,
}

/// Knows the kinds of input.
pub trait Opener: Sync {
    /// Whether a folder is one input, and not a folder of them.
    fn is_project(&self, folder: &Path) -> bool;
    fn open(&self, input: &Path) -> Result<Design, Diagnostic>;
}

pub struct Suite<'a> {
    folder: PathBuf,
    settings: Settings,
    /// By name: the path from the folder, without its ending.
    inputs: BTreeMap<String, PathBuf>,
    opener: &'a dyn Opener,
}

impl<'a> Suite<'a> {
    /// Finds the inputs in `folder` and below it, except reports, and reads its `golden.json`.
    pub fn open(folder: &Path, opener: &'a dyn Opener) -> Result<Self, Diagnostic> {
        let settings = protocol::load(DEFAULTS, &[&folder.join(SETTINGS)])?;
        let mut suite = Self { folder: folder.to_owned(), settings, inputs: BTreeMap::new(), opener };
        suite.find_inputs(folder, "")?;
        if suite.inputs.is_empty() {
            let message = format!("there are no inputs in {}", folder.display());
            return Err(Diagnostic::error("no_inputs", message, "put HTML files, saved scenes or projects there"));
        }
        suite.select(&Vec::from_iter(suite.settings.times.keys().cloned()))?;
        Ok(suite)
    }

    /// Where the report goes unless another folder is named.
    pub fn default_report(&self) -> PathBuf {
        self.folder.join(REPORT)
    }

    /// Tests the inputs with these names, or all if there are none.
    pub fn test(&self, names: &[String]) -> Result<Results, Diagnostic> {
        let test = |(name, input): (&String, &PathBuf)| {
            let tested = self.opener.open(input).and_then(|design| {
                let approved = Approval::read(&self.home(name))?;
                let times = self.settings.times.get(name).or(approved.as_ref().map(|approved| &approved.times));
                let current = Approval::of(&design, times, self.settings.scale)?;
                Ok(Case::compare(name, approved, current, &self.settings))
            });
            tested.unwrap_or_else(|error| Case::broken(name, &error))
        };
        Ok(Results { cases: self.select(names)?.into_par_iter().map(test).collect(), orphans: self.orphans()? })
    }

    /// Approves the inputs with these names as they are now, or all if there are none. Gives what came of each.
    pub fn approve(&self, names: &[String]) -> Result<Vec<Approved<'_>>, Diagnostic> {
        let approve = |name: &String, input: &Path| {
            let approval = Approval::of(&self.opener.open(input)?, self.settings.times.get(name), self.settings.scale)?;
            approval.write(&self.home(name)).map(|()| approval.pictures.len())
        };
        let chosen = self.select(names)?.into_par_iter();
        Ok(chosen.map(|(name, input)| Approved { name, input, pictures: approve(name, input) }).collect())
    }

    /// The names that are approved and have no input.
    pub fn orphans(&self) -> Result<Vec<String>, Diagnostic> {
        let (mut orphans, mut waiting) = (Vec::new(), vec![String::new()]);
        while let Some(prefix) = waiting.pop().filter(|_| self.home("").is_dir()) {
            for (entry, path) in entries(&self.home(&prefix))?.into_iter().filter(|(_, path)| is_real_folder(path)) {
                let name = format!("{prefix}{entry}");
                waiting.push(format!("{name}/"));
                orphans.extend((Approval::is_in(&path) && !self.inputs.contains_key(&name)).then_some(name));
            }
        }
        orphans.sort();
        Ok(orphans)
    }

    /// Removes what is approved under one of the names that [`Self::orphans`] gives.
    pub fn remove(&self, orphan: &str) -> Result<(), Diagnostic> {
        Approval::remove(&self.home(orphan))
    }

    fn home(&self, name: &str) -> PathBuf {
        self.folder.join(APPROVED).join(name)
    }

    fn find_inputs(&mut self, folder: &Path, prefix: &str) -> Result<(), Diagnostic> {
        for (entry, path) in entries(folder)? {
            let name = if path.is_dir() { self.opener.is_project(&path).then_some(&*entry) } else { stem(&entry) };
            if let Some(name) = name.filter(|_| !page::is_report(&path)) {
                if let Some(other) = self.inputs.insert(format!("{prefix}{name}"), path.clone()) {
                    let message =
                        format!("{} and {} would share their approved pictures", other.display(), path.display());
                    return Err(Diagnostic::error("same_name", message, "rename one of them"));
                }
            } else if is_real_folder(&path) && ![APPROVED, REPORT, "node_modules"].contains(&&*entry) {
                self.find_inputs(&path, &format!("{prefix}{entry}/"))?;
            }
        }
        Ok(())
    }

    /// An input may be given by its name or by its path.
    fn select(&self, names: &[String]) -> Result<Vec<(&String, &PathBuf)>, Diagnostic> {
        let means = |typed: &String, (name, input): (&String, &PathBuf)| {
            [typed.trim_end_matches('/'), stem(typed).unwrap_or(typed)].contains(&&**name) || Path::new(typed) == input
        };
        if let Some(typed) = names.iter().find(|typed| !self.inputs.iter().any(|input| means(typed, input))) {
            let hint = match nearest(typed, self.inputs.keys().map(String::as_str)) {
                Some(name) => format!("did you mean `{name}`?"),
                None => "an input's name is its path from that folder, without its ending".to_owned(),
            };
            let message = format!("there is no input `{typed}` in {}", self.folder.display());
            return Err(Diagnostic::error("unknown_input", message, hint));
        }
        Ok(self
            .inputs
            .iter()
            .filter(|&input| names.is_empty() || names.iter().any(|typed| means(typed, input)))
            .collect())
    }
}

/// What came of approving one input.
pub struct Approved<'a> {
    pub name: &'a str,
    pub input: &'a Path,
    /// How many were written.
    pub pictures: Result<usize, Diagnostic>,
}

/// The name of an input file, without its ending.
fn stem(file: &str) -> Option<&str> {
    let lower = file.to_ascii_lowercase();
    ENDINGS.iter().find_map(|ending| Some(&file[..lower.strip_suffix(ending)?.len()]))
}

/// Links are not followed, since they can go round in a circle.
fn is_real_folder(path: &Path) -> bool {
    path.is_dir() && !path.is_symlink()
}

/// Names and paths in order, without hidden ones.
fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>, Diagnostic> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.map_err(|error| protocol::unreadable(folder, &error))?;
    let named = entries.iter().map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let mut visible: Vec<_> = named.filter(|(name, _)| !name.starts_with('.')).collect();
    visible.sort();
    Ok(visible)
}

/// For text and quoted attributes, in HTML and XML alike. XML allows no control characters.
fn escape(text: &str) -> String {
    let text = text.replace(
        |letter: char| (letter.is_control() && letter != '\n') || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    );
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
