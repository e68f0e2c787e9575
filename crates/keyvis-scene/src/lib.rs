//! The scene: what keyvis compiles a page into, and all that its renderers and checks read.
//!
//! Internal to keyvis; its interface may change in any release. The JSON form may not: see [`Scene::from_json`].
//!
//! A scene guarantees that:
//! - lengths are canvas pixels before any group's transform, angles are degrees, times are milliseconds;
//! - [`Scene::root`] lists what is drawn, back to front, in five kinds of [`Node`], with the cascade and layout done;
//! - [`Scene::elements`] lists what the page means, in document order, and groups point into that list;
//! - text keeps its characters beside its glyphs, and colours keep the tone that they follow;
//! - every index refers to an entry that exists.

mod asset;
mod bounds;
mod brief;
mod color;
mod diagnostic;
mod diff;
mod edit;
mod element;
mod filter;
mod font;
mod geometry;
mod motion;
mod node;
mod paint;
mod path;
mod scene;
mod source;
mod stance;
mod stored;
mod text;
mod transform;
mod visit;

pub use asset::*;
pub use brief::*;
pub use color::*;
pub use diagnostic::*;
pub use diff::*;
pub use edit::*;
pub use element::*;
pub use filter::*;
pub use font::*;
pub use geometry::*;
pub use motion::*;
pub use node::*;
pub use paint::*;
pub use path::*;
pub use scene::*;
pub use source::*;
pub use stance::*;
pub use text::*;
pub use transform::*;

/// Keeps default values out of stored JSON.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn lerp(from: f32, to: f32, progress: f32) -> f32 {
    from + (to - from) * progress
}
