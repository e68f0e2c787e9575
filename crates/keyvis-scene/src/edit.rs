//! Changes to a design, keyed by id. They are inputs to the compiler, so undoing one is leaving it out.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Palette, Tone, is_default};

/// One change to a design. Lengths are canvas pixels and times are milliseconds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Edit {
    /// Replaces an element's words. Styled runs and icons stay where they can; a newline breaks the line.
    SetText { id: String, text: String },
    /// Adds CSS declarations that win over the page's own. An empty value takes one back.
    SetStyle { id: String, css: String },
    /// Gives the element's main colour a meaning, and that tone's colour.
    SetTone { id: String, tone: Tone },
    /// Says what the element is: headline, cta and so on. An empty role takes the marker away.
    SetRole { id: String, role: String },
    /// Sets the presets (`none` for no motion) or their timing. What is left out stays as it is.
    SetAnim {
        id: String,
        #[serde(default, skip_serializing_if = "is_default")]
        preset: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        delay: Option<f32>,
        #[serde(default, skip_serializing_if = "is_default")]
        duration: Option<f32>,
    },
    /// Sets one keyframe, or with no value removes it. These keyframes win over presets and CSS animations.
    SetKeyframe {
        id: String,
        property: KeyProperty,
        time: f32,
        /// As in CSS: `0.5`, `10px 20px`, `15deg`, `1.2`, `8px`.
        #[serde(default, skip_serializing_if = "is_default")]
        value: Option<String>,
        /// A CSS easing, on the way to the next keyframe.
        #[serde(default, skip_serializing_if = "is_default")]
        easing: Option<String>,
    },
    /// Changes the colours of tones. Their tints, gradients and shadows follow.
    SetPalette { palette: Palette },
    /// Restyles colour, type and motion, in place of earlier stance and palette edits. `none` gives the page's own look.
    SetStance { stance: String },
    /// Shifts an element from where it is now. Its neighbours stay.
    Move {
        id: String,
        #[serde(default)]
        dx: f32,
        #[serde(default)]
        dy: f32,
    },
    /// Sets the outer size of an element's box.
    Resize {
        id: String,
        #[serde(default, skip_serializing_if = "is_default")]
        width: Option<f32>,
        #[serde(default, skip_serializing_if = "is_default")]
        height: Option<f32>,
    },
    /// Adds marked HTML in or beside an element; with no id, in the body.
    Insert {
        #[serde(default, skip_serializing_if = "is_default")]
        id: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        position: Place,
        html: String,
    },
    /// Puts a copy after the element, named `new_id` or else `ID-copy`.
    Duplicate {
        id: String,
        #[serde(default, skip_serializing_if = "is_default")]
        new_id: Option<String>,
    },
    /// Takes the element and what it holds out of the page.
    Remove { id: String },
    /// Moves the element to a place among its sibling elements, counted from 0.
    Reorder { id: String, index: usize },
    /// Puts elements in a named layer, which moves nothing. Its name then stands for all of them in other edits.
    Group { ids: Vec<String>, new_id: String },
    /// Dissolves a layer by its name, or takes one element out of its layer.
    Ungroup { id: String },
    /// Hides an element, which keeps its room, or shows it again.
    Hide {
        id: String,
        #[serde(default = "yes")]
        hidden: bool,
    },
    /// Refuses further edits to an element and what it holds, or allows them again.
    Lock {
        id: String,
        #[serde(default = "yes")]
        locked: bool,
    },
    /// Swaps the picture of an `<img>`, or the background picture of anything else.
    SetImage { id: String, src: String },
    /// Swaps an icon for one of the built-in set, by name.
    SetIcon { id: String, icon: String },
    /// Changes the canvas. The page is laid out again.
    SetSize { width: u32, height: u32 },
    /// Changes the length of the video.
    SetDuration { duration: f32 },
    /// Sets the canvas's background to any value of the CSS property `background`.
    SetBackground { background: String },
    /// Moves the whole picture by a camera preset, or `none`.
    SetCamera {
        preset: String,
        #[serde(default, skip_serializing_if = "is_default")]
        delay: Option<f32>,
        #[serde(default, skip_serializing_if = "is_default")]
        duration: Option<f32>,
    },
}

fn yes() -> bool {
    true
}

/// Where new HTML goes, seen from an element.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Before,
    After,
    /// As its first child.
    Start,
    /// As its last child.
    #[default]
    End,
}

/// What a single keyframe can animate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum KeyProperty {
    Opacity,
    Translate,
    Rotate,
    Scale,
    Blur,
}

impl Edit {
    /// The JSON Schema of a list of edits.
    pub fn schema() -> schemars::Schema {
        schemars::schema_for!(Vec<Edit>)
    }

    /// The elements that the edit names; none for an edit of the whole design.
    pub fn targets(&self) -> &[String] {
        match self {
            Self::SetText { id, .. }
            | Self::SetStyle { id, .. }
            | Self::SetTone { id, .. }
            | Self::SetRole { id, .. }
            | Self::SetAnim { id, .. }
            | Self::SetKeyframe { id, .. }
            | Self::Move { id, .. }
            | Self::Resize { id, .. }
            | Self::Duplicate { id, .. }
            | Self::Remove { id }
            | Self::Reorder { id, .. }
            | Self::Ungroup { id }
            | Self::Hide { id, .. }
            | Self::Lock { id, .. }
            | Self::SetImage { id, .. }
            | Self::SetIcon { id, .. } => std::slice::from_ref(id),
            Self::Insert { id, .. } => id.as_slice(),
            Self::Group { ids, .. } => ids,
            Self::SetPalette { .. }
            | Self::SetStance { .. }
            | Self::SetSize { .. }
            | Self::SetDuration { .. }
            | Self::SetBackground { .. }
            | Self::SetCamera { .. } => &[],
        }
    }

    /// The value of `op` in the JSON form.
    pub fn op(&self) -> String {
        serde_json::json!(self)["op"].as_str().unwrap_or_default().to_owned()
    }
}

/// The operation and its targets, such as `set_text hero-title`.
impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.op())?;
        self.targets().iter().try_for_each(|id| write!(f, " {id}"))
    }
}
