//! The brief: the contract that a person, the model and the checks all read.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{Diagnostic, Palette, Rgba, Stance, Tone, is_default};

/// What a design is for and how it should look. It restyles a page only through what it states, and what it leaves out
/// comes from its stance.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Brief {
    pub goal: String,
    #[serde(skip_serializing_if = "is_default")]
    pub audience: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub industry: Option<String>,
    /// The id of a stance.
    #[serde(skip_serializing_if = "is_default")]
    pub stance: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub palette: NamedPalette,
    #[serde(skip_serializing_if = "is_default")]
    pub typography: BriefTypography,
    #[serde(skip_serializing_if = "is_default")]
    pub motion: BriefMotion,
    #[serde(skip_serializing_if = "is_default")]
    pub layout: BriefLayout,
    /// What edits may change: ids, roles, kinds of edit such as `text` or `palette`, or pairs such as `headline.text`.
    /// Empty for no limit.
    pub editable_fields: Vec<String>,
    /// Rules in words, for people and models.
    pub constraints: Vec<String>,
}

/// Colours for some or all of the tones.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NamedPalette {
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub background: Option<Rgba>,
    #[serde(skip_serializing_if = "is_default")]
    pub ink: Option<Rgba>,
    #[serde(skip_serializing_if = "is_default")]
    pub muted: Option<Rgba>,
    #[serde(skip_serializing_if = "is_default")]
    pub accent: Option<Rgba>,
    #[serde(skip_serializing_if = "is_default")]
    pub surface: Option<Rgba>,
}

impl NamedPalette {
    /// The tones that have a colour.
    pub fn tones(&self) -> Palette {
        let colors = [self.background, self.surface, self.ink, self.muted, self.accent];
        Tone::ALL.into_iter().zip(colors).filter_map(|(tone, color)| Some((tone, color?))).collect()
    }

    /// Takes the colours of `palette` in place of its own.
    pub fn extend(&mut self, palette: &Palette) {
        let slots = [&mut self.background, &mut self.surface, &mut self.ink, &mut self.muted, &mut self.accent];
        for (tone, slot) in Tone::ALL.iter().zip(slots) {
            *slot = palette.get(tone).copied().or(*slot);
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BriefTypography {
    /// The font family of headlines, prices and metrics.
    #[serde(skip_serializing_if = "is_default")]
    pub display: Option<String>,
    /// The font family of all other text.
    #[serde(skip_serializing_if = "is_default")]
    pub body: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub hierarchy: Option<Hierarchy>,
}

/// How far the headline stands above the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Hierarchy {
    Editorial,
    Dashboard,
    Poster,
    ProductUi,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct BriefMotion {
    #[serde(skip_serializing_if = "is_default")]
    pub personality: Option<Personality>,
    /// How far things travel; 3 is as the presets have it.
    #[serde(skip_serializing_if = "is_default")]
    pub intensity: Option<Level>,
    /// The longest that one animation which ends may last.
    #[serde(skip_serializing_if = "is_default")]
    pub max_duration_ms: Option<f32>,
}

/// The character of entrances: their easing and pace.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Personality {
    Calm,
    Springy,
    Kinetic,
    Cinematic,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BriefLayout {
    /// From airy to packed.
    #[serde(skip_serializing_if = "is_default")]
    pub density: Option<Level>,
    /// From centred and even to offset.
    #[serde(skip_serializing_if = "is_default")]
    pub variance: Option<Level>,
}

/// A whole number from 1 to 5.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Level(#[schemars(range(min = 1, max = 5))] pub u8);

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f32::deserialize(deserializer)?;
        let level = (1..=5).find(|&level| f32::from(level) == number);
        level.map(Self).ok_or_else(|| de::Error::custom(format!("{number} is not a whole number from 1 to 5")))
    }
}

impl Brief {
    pub fn schema() -> schemars::Schema {
        schemars::schema_for!(Brief)
    }

    /// `base` with what this brief states in place of its own.
    pub fn over(&self, base: &Self) -> Self {
        let mut merged = serde_json::json!(base);
        crate::stance::merge(&mut merged, serde_json::json!(self));
        serde_json::from_value(merged).expect("two briefs merge into a brief")
    }

    /// The brief with what it leaves out taken from its stance, which is built in or one of `custom`.
    pub fn resolved(&self, custom: &[Stance]) -> Result<Self, Diagnostic> {
        let mut brief = self.clone();
        if let Some(id) = &self.stance {
            let Stance { palette, typography, motion, composition, .. } = Stance::find(id, custom)?;
            brief.palette = palette.clone();
            brief.palette.extend(&self.palette.tones());
            brief.palette.name = self.palette.name.clone().or(brief.palette.name);
            brief.typography.display.get_or_insert_with(|| typography.display.clone());
            brief.typography.body.get_or_insert_with(|| typography.body.clone());
            brief.typography.hierarchy.get_or_insert(typography.hierarchy);
            brief.motion.personality.get_or_insert(motion.personality);
            brief.motion.intensity.get_or_insert(motion.intensity);
            brief.layout.density.get_or_insert(composition.density);
            brief.layout.variance.get_or_insert(composition.variance);
        }
        Ok(brief)
    }
}
