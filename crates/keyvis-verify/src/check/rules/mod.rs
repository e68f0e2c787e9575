//! The list of rules, and the data that tunes them.

mod ban;
mod colour;
mod copy;
mod flash;
mod legibility;
mod motion;
mod structure;

use std::collections::BTreeMap;
use std::path::Path;

use keyvis_scene::{Diagnostic, Severity};
use serde::Deserialize;

use super::{Fault, Finding, Subject};
use crate::protocol;

const BUILT_IN: &str = include_str!("../../../../../protocol/rules.json");

type Faults = Result<Vec<Fault>, Diagnostic>;

/// Implemented by the type of a rule's `limits`.
pub(super) trait Check: Sync {
    fn faults(&self, subject: &Subject) -> Faults;
}

/// Gives each name in the rule data its type.
macro_rules! rules {
    ($($name:ident: $limits:ty,)*) => {
        #[derive(Debug, Clone, Deserialize)]
        #[serde(deny_unknown_fields)]
        struct BuiltIn {
            $($name: Rule<$limits>,)*
        }

        impl BuiltIn {
            fn all(&self) -> Vec<NamedRule<'_>> {
                vec![$(self.$name.named(stringify!($name)),)*]
            }
        }
    };
}

rules! {
    canvas_is_not_empty: structure::NotEmpty,
    all_visible_elements_have_semantic_id: structure::SemanticIds,
    headline_uses_stance_display_font: structure::DisplayFont,
    no_default_ai_indigo: colour::StockIndigo,
    no_placeholder_copy: copy::Placeholders,
    animation_duration_within_budget: motion::Budget,
    no_flash_more_than_3_times_per_second: flash::Flashing,
    keyframes_exist_for_animated_elements: motion::KeyframesExist,
    editor_preview_matches_export_snapshot: structure::PreviewMatches,
    text_contrast: legibility::TextContrast,
    text_not_clipped: legibility::NotClipped,
    text_not_covered: legibility::NotCovered,
    inside_canvas: legibility::InsideCanvas,
    text_large_enough: legibility::LargeEnough,
    no_purple_blue_gradient: colour::PurpleBlue,
    no_emoji_as_icon: copy::EmojiIcons,
    no_invented_metrics: copy::InventedMetrics,
    colours_from_palette: colour::FromPalette,
    motion_within_intensity: motion::Intensity,
    no_redundant_keyframes: motion::RedundantKeyframes,
}

/// Every rule's severity and thresholds.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    rules: BuiltIn,
    /// A project's own rules, by name.
    bans: BTreeMap<String, Rule<ban::Ban>>,
}

impl Default for Rules {
    fn default() -> Self {
        protocol::load(BUILT_IN, &[]).expect("no file is read")
    }
}

impl Rules {
    /// The built-in rules, with the changes in a project's `protocol/rules.json`.
    pub fn of_project(folder: &Path) -> Result<Self, Diagnostic> {
        Self::load(folder, None)
    }

    /// [`Self::of_project`], then the changes in `file`.
    pub fn load(folder: &Path, file: Option<&Path>) -> Result<Self, Diagnostic> {
        let own = folder.join(protocol::FOLDER).join("rules.json");
        file.map(|file| file.metadata().map_err(|error| protocol::unreadable(file, &error))).transpose()?;
        protocol::load(BUILT_IN, &Vec::from_iter([&*own].into_iter().chain(file)))
    }

    pub fn names(&self) -> Vec<&str> {
        self.all().iter().map(|rule| rule.name).collect()
    }

    pub(super) fn all(&self) -> Vec<NamedRule<'_>> {
        self.rules.all().into_iter().chain(self.bans.iter().map(|(name, rule)| rule.named(name))).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Level {
    Off,
    Info,
    Warning,
    Error,
}

impl Level {
    fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Info => Some(Severity::Info),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule<T> {
    severity: Level,
    /// The severity of mild cases. Absent: `severity`, but no more than a warning.
    mild: Option<Level>,
    limits: T,
}

impl<T: Check> Rule<T> {
    fn named<'a>(&'a self, name: &'a str) -> NamedRule<'a> {
        let mild = self.mild.unwrap_or(self.severity.min(Level::Warning));
        NamedRule { name, severity: self.severity, mild, check: &self.limits }
    }
}

pub(super) struct NamedRule<'a> {
    name: &'a str,
    severity: Level,
    mild: Level,
    check: &'a dyn Check,
}

impl NamedRule<'_> {
    pub fn findings(&self, subject: &Subject) -> Result<Vec<Finding>, Diagnostic> {
        let faults = if self.severity == Level::Off { Vec::new() } else { self.check.faults(subject)? };
        let finding = |fault: Fault| {
            let level = if fault.mild { self.mild } else { self.severity };
            subject.finding(self.name, level.severity()?, fault)
        };
        Ok(faults.into_iter().filter_map(finding).collect())
    }
}

/// Where a measure becomes a mild fault, and where a severe one.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Thresholds {
    mild: f32,
    severe: f32,
}

/// The start of some words, in quotes.
fn quoted(words: &str) -> String {
    const LONGEST: usize = 40;
    match words.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}…\"", words[..end].trim_end()),
        None => format!("\"{words}\""),
    }
}
