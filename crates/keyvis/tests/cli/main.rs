//! Runs the `keyvis` binary as a person would. One module for each command or topic.

mod support;

mod render;
mod usage;
#[cfg(feature = "video")]
mod video;
