//! Stances: design personas that can be chosen, inherited and overridden.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Diagnostic, Easing, Hierarchy, Level, NamedPalette, Personality, nearest};

/// A design persona: colour, type, motion and composition that suit each other.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Stance {
    pub id: String,
    pub use_when: String,
    pub avoid_when: String,
    pub palette: NamedPalette,
    pub typography: StanceTypography,
    pub motion: StanceMotion,
    pub composition: Composition,
    /// CSS by role, for a page with no styles of its own: `{"headline": {"font-size": "9vmin"}}`. A key that is not a
    /// single word is a selector, and an object among the declarations is a nested rule.
    pub stylesheet: Map<String, Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StanceTypography {
    /// The font family of headlines, prices and metrics.
    pub display: String,
    /// The font family of all other text.
    pub body: String,
    /// How type is used, in words.
    pub rule: String,
    pub hierarchy: Hierarchy,
    pub display_weight: u16,
    /// The letter spacing of display type, in em.
    pub display_tracking: f32,
    /// Headlines are set in capitals.
    pub uppercase: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StanceMotion {
    /// How things move, in words.
    pub rhythm: String,
    /// The CSS easing of entrances.
    pub easing: Easing,
    /// What to avoid, in words.
    pub anti_pattern: String,
    pub personality: Personality,
    pub intensity: Level,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Composition {
    pub density: Level,
    pub variance: Level,
    pub preferred_layouts: Vec<String>,
}

static BUILT_IN: LazyLock<[Stance; 4]> = LazyLock::new(|| {
    [
        include_str!("../../../protocol/stances/minimalist-editorial.json"),
        include_str!("../../../protocol/stances/glassmorphic-tech.json"),
        include_str!("../../../protocol/stances/kinetic-poster.json"),
        include_str!("../../../protocol/stances/organic-nature.json"),
    ]
    .map(|json| serde_json::from_str(json).expect("the built-in stances are tested"))
});

impl Stance {
    /// The stance of a page that sets no colour and no font of its own.
    pub const DEFAULT: &str = "minimalist-editorial";

    pub fn schema() -> schemars::Schema {
        schemars::schema_for!(Stance)
    }

    /// The built-in stances, the default first, then the others of `custom`. One of `custom` replaces a built-in one
    /// with its id.
    pub fn all(custom: &[Self]) -> impl Iterator<Item = &Self> {
        let built_in = BUILT_IN.iter().map(|stance| custom.iter().find(|own| own.id == stance.id).unwrap_or(stance));
        built_in.chain(custom.iter().filter(|own| BUILT_IN.iter().all(|stance| stance.id != own.id)))
    }

    pub fn find<'a>(id: &str, custom: &'a [Self]) -> Result<&'a Self, Diagnostic> {
        Self::all(custom).find(|stance| stance.id.eq_ignore_ascii_case(id.trim())).ok_or_else(|| {
            let ids: Vec<_> = Self::all(custom).map(|stance| stance.id.as_str()).collect();
            let guess = nearest(id, ids.iter().copied()).map_or(String::new(), |id| format!("did you mean `{id}`? "));
            let hint = format!("{guess}the stances are {}", ids.join(", "));
            Diagnostic::error("unknown_stance", format!("there is no stance `{id}`"), hint)
        })
    }

    /// This stance with the fields that `changes` states replaced, at any depth.
    pub fn extended(&self, changes: Value) -> Result<Self, serde_json::Error> {
        let mut merged = serde_json::to_value(self)?;
        merge(&mut merged, changes);
        serde_json::from_value(merged)
    }
}

/// JSON Merge Patch (RFC 7396).
pub(crate) fn merge(target: &mut Value, patch: Value) {
    match (target, patch) {
        (Value::Object(target), Value::Object(patch)) => {
            for (key, value) in patch {
                if value.is_null() {
                    target.shift_remove(&key);
                } else {
                    merge(target.entry(key).or_insert(Value::Null), value);
                }
            }
        }
        (target, patch) => *target = patch,
    }
}
