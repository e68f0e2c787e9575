//! A page and its edits to a scene.
//!
//! Internal to keyvis; its interface may change in any release.
//!
//! It guarantees that:
//! - the same source, files and fonts give the same scene;
//! - the settled scene looks as the page does in Chromium, and its groups nest as the page's elements do;
//! - an edit gives the picture of a page that said so itself, and with no edit, stance or brief no colour changes;
//! - every element has an id that is unique in the scene;
//! - what cannot be drawn is among the scene's diagnostics, and input past the [`limits`] is refused.

mod assets;
mod design;
mod edit;
mod elements;
mod environment;
mod html;
mod icon;
mod ids;
mod image_header;
pub mod limits;
mod motion;
mod page;
mod paint;
mod pipeline;
mod stacking;
mod stance;
mod survey;
mod svg;
mod tone;

pub use design::{Design, compile};
pub use edit::{FOLDED, SkippedEdit, fingerprint};
pub use environment::Environment;
pub use html::export_html;
pub use icon::Icon;
pub use keyvis_layout::installed_families;
pub use keyvis_style::decode;
pub use motion::{Preset, PresetKind};

/// Scripts from here on put no spaces between words.
const FIRST_IDEOGRAPH: char = '\u{2e80}';
