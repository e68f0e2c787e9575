//! Everything that a scene is compiled from.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Blob, Brief, Edit, Size, Stance, is_default};

/// A saved scene carries this, so that it can be edited, and compiled again at any moment, without the original files.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Source {
    /// The page as its author wrote it.
    pub html: String,
    /// Wins over the page's own size.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<Size>,
    /// Wins over the page's own length.
    #[serde(skip_serializing_if = "is_default")]
    pub duration: Option<f32>,
    /// A CSS selector: only the first element that matches is drawn.
    #[serde(skip_serializing_if = "is_default")]
    pub select: Option<String>,
    /// Images, style sheets and fonts that the page refers to, by path from its folder or by URL.
    #[serde(skip_serializing_if = "is_default")]
    pub files: BTreeMap<String, Blob>,
    /// Restyles the page through what it states, before the edits.
    #[serde(skip_serializing_if = "is_default")]
    pub brief: Brief,
    /// Stances that the brief and the edits may name, beside the built-in ones.
    #[serde(skip_serializing_if = "is_default")]
    pub stances: Vec<Stance>,
    /// Oldest first. One that no longer applies is skipped with a warning.
    #[serde(skip_serializing_if = "is_default")]
    pub edits: Vec<Edit>,
    /// Nothing travels or loops; entrances only fade.
    #[serde(skip_serializing_if = "is_default")]
    pub reduced_motion: bool,
}

impl Source {
    /// Takes `stances` in place of those with the same ids.
    pub fn add_stances(&mut self, stances: Vec<Stance>) {
        self.stances.retain(|kept| stances.iter().all(|given| given.id != kept.id));
        self.stances.extend(stances);
    }

    /// The brief with the stance and palette that the edits chose: what the design is now meant to be.
    pub fn edited_brief(&self) -> Brief {
        let mut brief = self.brief.clone();
        for edit in &self.edits {
            match edit {
                Edit::SetPalette { palette } => brief.palette.extend(palette),
                Edit::SetStance { stance } => {
                    brief.stance = Stance::find(stance, &self.stances).ok().map(|stance| stance.id.clone());
                    brief.palette = self.brief.palette.clone();
                }
                _ => {}
            }
        }
        brief
    }
}
