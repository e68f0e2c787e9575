//! From the bytes of a page to a tree of computed styles.
//!
//! Internal to keyvis; its interface may change in any release.
//!
//! It guarantees that:
//! - a [`ComputedStyle`] holds plain values: every unit but the percentage is resolved, and no `var()` is left;
//! - whatever CSS applies to the page and cannot be honoured is reported, with its position;
//! - no input makes it panic, hang, or read what its [`Access`] does not allow: see [`limits`].

mod cascade;
mod css;
mod dom;
pub mod limits;
mod longhand;
mod parse;
mod properties;
mod reference;
mod resources;
mod style;
mod tailwind;
mod tree;
mod values;

pub use cascade::{Conditions, Stylist};
pub use css::sheet::check_declarations;
pub use dom::{Document, DomId, Element, decode};
pub use parse::color::parse_color;
pub use properties::ComputedStyle;
pub use reference::supported_css;
pub use resources::{Access, Loader, Resources, rebase};
pub use style::cycled;
pub use tree::*;
pub use values::*;
