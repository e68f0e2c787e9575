//! What models use: the tool registry, the MCP server, the run loop and its evaluation.
//!
//! Internal to keyvis; its interface may change in any release. The tools' names and arguments may not.
//!
//! It guarantees that:
//! - a tool is defined once, in [`TOOLS`], so whatever lists it can also call it;
//! - no path that a model gives leads outside its workspace's root, and each change to a design is a version;
//! - a run changes nothing before its plan is accepted, and ends within its limits whatever a model asks;
//! - keys come from the environment, and reach no log and no file;
//! - no runtime, connection or table is set up before it is used.

pub mod eval;
mod library;
pub mod mcp;
mod memory;
mod picture;
mod plan;
mod registry;
pub mod run;
mod schema;
mod tools;
mod workspace;

pub use picture::Picture;
pub use plan::{Plan, PlannedElement};
pub use registry::{Answer, Caller, Category, CostLevel, Returns, Tool, ToolMode, tool_table};
pub use tools::TOOLS;
pub use workspace::Workspace;

/// The authoring guide as an agent skill file.
pub const SKILL: &str = include_str!("../../../protocol/skills/keyvis/SKILL.md");

/// How to write a design and work on it: the skill file without its front matter.
pub fn guide() -> &'static str {
    SKILL.splitn(3, "---").last().unwrap_or(SKILL).trim_start()
}
