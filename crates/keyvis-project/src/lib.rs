//! Projects: a design's drafts, edits and versions on disk, and the reading of every kind of input.
//!
//! Internal to keyvis; its interface may change in any release. The folder's format may not.
//!
//! A project guarantees that:
//! - a change is stored whole and durably before it is acknowledged, or not at all;
//! - writers, in any number of processes, take turns, and one that names a stale version is refused;
//! - a version never changes and is never deleted;
//! - the folder holds every file and font face that its versions use, so it can be moved.

mod advice;
mod assets;
mod brief;
mod data;
mod editable;
mod files;
mod history;
mod import;
mod input;
mod project;
mod store;

pub use data::{Variant, Variants, read_variants};
pub use editable::is_editable;
pub use files::{parse_brief, parse_edits, read_brief, read_bytes, read_stance, read_stances, read_text};
pub use input::{Input, Overrides, folder_of, open_input};
pub use project::{Commit, Outcome, Project};
pub use store::Version;

/// Whether it is the `<html>` or `<body>` under a derived id. Whoever writes `body` in a list of fields means the copy.
fn is_whole_page(element: &keyvis_scene::Element) -> bool {
    !element.named && matches!(element.tag.as_str(), "html" | "body")
}
