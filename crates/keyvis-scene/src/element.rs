//! What a page's elements mean: the part of a design that a picture loses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Motion, Rect, Span, Tone, is_default};

/// A place in [`crate::Scene::elements`].
pub type ElementIndex = usize;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Element {
    /// Unique in the scene: `data-kv-id`, or a derived name that survives changes elsewhere in the page.
    pub id: String,
    /// The author or an edit chose the id.
    #[serde(skip_serializing_if = "is_default")]
    pub named: bool,
    /// The tag in lower case, or a pseudo-element's name such as `::before`.
    pub tag: String,
    /// Always earlier in the list.
    #[serde(skip_serializing_if = "is_default")]
    pub parent: Option<ElementIndex>,
    #[serde(skip_serializing_if = "is_default")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub group: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub layout: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tone: Option<Tone>,
    #[serde(skip_serializing_if = "is_default")]
    pub emphasis: bool,
    /// Edits to it and to what it holds are refused.
    #[serde(skip_serializing_if = "is_default")]
    pub locked: bool,
    /// The checks that `data-kv-ignore` switches off for it and for what it holds.
    #[serde(skip_serializing_if = "is_default")]
    pub ignored_checks: Vec<String>,
    /// Its words as written, white space collapsed, if it holds text of its own or only inline text.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// The settled bounding box on the canvas, as `getBoundingClientRect` gives it.
    #[serde(rename = "box")]
    pub bounds: Rect,
    #[serde(skip_serializing_if = "is_default")]
    pub span: Option<Span>,
    #[serde(skip_serializing_if = "is_default")]
    pub motion: Option<Box<Motion>>,
}
