//! A page and its edits to a scene.
//!
//! Internal to keyvis; its interface may change in any release.
//!
//! It guarantees that:
//! - the same source, files and fonts give the same scene;
//! - the settled scene looks as the page does in Chromium, and its groups nest as the page's elements do;
//! - every element has an id that is unique in the scene;
//! - what cannot be drawn is among the scene's diagnostics, and input past the [`limits`] is refused.

mod assets;
mod design;
mod elements;
mod environment;
mod icon;
mod ids;
pub mod limits;
mod motion;
mod page;
mod paint;
mod pipeline;
mod stacking;
mod svg;

pub use design::{Design, compile};
pub use environment::Environment;
pub use icon::Icon;
pub use keyvis_layout::installed_families;
pub use keyvis_style::decode;
pub use motion::{Preset, PresetKind};
