//! `keyvis tools`: what an agent can call.

use clap::Args;
use keyvis_agent::{SKILL, TOOLS};

use super::{Outcome, output};

/// List the tools that `mcp` serves and `run` uses. `*` marks those that change something
#[derive(Args)]
#[command(after_help = "Examples:\n  keyvis tools --json\n  keyvis tools --skill > skills/keyvis/SKILL.md")]
pub struct Tools {
    /// Print each tool's metadata and the schema of its arguments
    #[arg(long)]
    json: bool,
    /// Print the authoring guide, as an agent skill file
    #[arg(long, conflicts_with = "json")]
    skill: bool,
}

impl Tools {
    pub fn run(self) -> Outcome {
        if self.skill {
            return output::bytes(SKILL.as_bytes());
        }
        if self.json {
            return output::json(&serde_json::json!({ "tools": TOOLS }));
        }
        TOOLS.iter().try_for_each(|tool| {
            output::line(format!("{} {:<14}{}", if tool.mutating { '*' } else { ' ' }, tool.name, tool.description))
        })
    }
}
