//! Runs the `keyvis` binary as a person would. One module for each command or topic.

mod scripted_model;
mod support;

mod corpus;
mod durability;
mod editing;
mod fonts;
mod manual;
mod nesting;
mod parity;
mod projects;
mod render;
mod run;
mod stored_scene;
mod studio;
mod usage;
mod verify;
#[cfg(feature = "video")]
mod video;
