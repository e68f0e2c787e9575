//! What came of testing each input.

use std::path::Path;

use keyvis_export::{encode_png, unwritable, write_file};
use keyvis_render::Frame;
use keyvis_scene::{Change, Diagnostic, Font, Scene};
use serde::Serialize;

use super::difference::Difference;
use super::{Approval, Settings, junit, page};

/// How many changes a one-line summary spells out.
const SUMMARY_LENGTH: usize = 4;

#[derive(Debug, Clone, Serialize)]
pub struct Results {
    pub cases: Vec<Case>,
    /// Approved, but with no input any more. They fail nothing.
    pub orphans: Vec<String>,
}

impl Results {
    pub fn failures(&self) -> usize {
        self.cases.iter().filter(|case| case.status != Status::Passed).count()
    }

    /// Such as `4 passed, 1 failed`.
    pub fn tally(&self) -> String {
        format!("{} passed, {} failed", self.cases.len() - self.failures(), self.failures())
    }

    /// Writes `index.html`, which needs no other file, and `junit.xml`. It replaces no page but a report.
    pub fn write_report(&self, folder: &Path) -> Result<(), Diagnostic> {
        let path = folder.join(page::FILE);
        if path.is_file() && !page::is_report(&path) {
            let message = format!("the report would replace {}, which is not a report", path.display());
            return Err(Diagnostic::error("unwritable_output", message, "give the report a folder of its own"));
        }
        std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
        write_file(&path, page::html(self).as_bytes())?;
        write_file(&folder.join("junit.xml"), junit::xml(self).as_bytes())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Changed,
    /// Nothing is approved for it.
    Missing,
    /// The input, or what is approved for it, cannot be read.
    Broken,
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Case {
    pub name: String,
    pub status: Status,
    /// Why it failed, on one line.
    pub summary: String,
    pub changes: Vec<Change>,
    /// Faces whose files are not those that were approved, which explains text that differs for no other reason.
    pub changed_fonts: Vec<String>,
    /// Those that fail.
    pub pictures: Vec<Picture>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Picture {
    /// `still`, or a time such as `400ms`.
    pub label: String,
    /// How it differs, in words.
    pub message: String,
    /// PNG files, for the report.
    #[serde(skip)]
    pub(super) current: Vec<u8>,
    #[serde(skip)]
    pub(super) approved: Option<Vec<u8>>,
    #[serde(skip)]
    pub(super) difference: Option<Vec<u8>>,
}

impl Case {
    pub(super) fn broken(name: &str, error: &Diagnostic) -> Self {
        Self::new(name, Status::Broken, error.to_string())
    }

    fn new(name: &str, status: Status, summary: String) -> Self {
        Self {
            name: name.to_owned(),
            status,
            summary,
            changes: Vec::new(),
            changed_fonts: Vec::new(),
            pictures: Vec::new(),
        }
    }

    pub(super) fn compare(name: &str, approved: Option<Approval>, current: Approval, settings: &Settings) -> Self {
        let failing = |(label, frame): &(String, Frame)| {
            let mut approved = approved.iter().flat_map(|approved| &approved.pictures);
            Picture::failing(label, approved.find(|(known, _)| known == label).map(|(_, frame)| frame), frame, settings)
        };
        let pictures: Vec<_> = current.pictures.iter().filter_map(failing).collect();
        let Some(approved) = approved else {
            return Self { pictures, ..Self::new(name, Status::Missing, "nothing is approved for it".to_owned()) };
        };
        let changes = approved.structure.diff(&current.structure);
        let (status, summary) = match (pictures.first(), changes.is_empty()) {
            (None, is_same) if is_same || !settings.structure_must_match => (Status::Passed, String::new()),
            (Some(picture), true) => (Status::Changed, format!("{}: {}", picture.label, picture.message)),
            _ => (Status::Changed, Change::summary(&changes, SUMMARY_LENGTH)),
        };
        let changed_fonts = changed_fonts(&approved.structure, &current.structure);
        Self { changes, changed_fonts, pictures, ..Self::new(name, status, summary) }
    }

    /// All that is known of it, a fact to a line.
    pub fn details(&self) -> Vec<String> {
        let changes = self.changes.iter().map(Change::to_string);
        let pictures = self.pictures.iter().map(|picture| format!("{}: {}", picture.label, picture.message));
        self.changed_fonts.iter().cloned().chain(changes).chain(pictures).collect()
    }
}

impl Picture {
    fn failing(label: &str, approved: Option<&Frame>, current: &Frame, settings: &Settings) -> Option<Self> {
        let difference = approved.and_then(|approved| Difference::new(approved, current, settings.ignored_levels));
        let message = match (approved, &difference) {
            (None, _) => "there is no approved picture".to_owned(),
            (Some(approved), None) => format!("the picture is {}, and was {}", current.size(), approved.size()),
            (_, Some(Difference { picture_share, window_share, window, .. })) => {
                if *picture_share <= settings.max_picture_share && *window_share <= settings.max_window_share {
                    return None;
                }
                let (all, worst) = (picture_share * 100.0, window_share * 100.0);
                format!(
                    "{all:.3}% of the pixels differ, and {worst:.0}% of the worst window, at {}, {}",
                    window.x, window.y
                )
            }
        };
        let difference = difference.map(|difference| encode_png(&difference.highlight(current)));
        Some(Self {
            label: label.to_owned(),
            message,
            current: encode_png(current),
            approved: approved.map(encode_png),
            difference,
        })
    }
}

fn changed_fonts(approved: &Scene, current: &Scene) -> Vec<String> {
    let name = |font: &Font| format!("{} {}{}", font.family, font.weight, if font.italic { " italic" } else { "" });
    let note = |font: &Font| {
        let is_kept = current.fonts.iter().any(|now| now.file == font.file);
        let is_replaced = current.fonts.iter().any(|now| name(now) == name(font));
        (!is_kept).then(|| {
            format!("the font {} is {}", name(font), if is_replaced { "a different file" } else { "no longer used" })
        })
    };
    approved.fonts.iter().filter_map(note).collect()
}
