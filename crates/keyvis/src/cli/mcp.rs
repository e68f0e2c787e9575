//! `keyvis mcp`: the tools, for an MCP client.

use std::path::PathBuf;

use clap::Args;
use keyvis_agent::mcp::{Policy, serve};

use super::Outcome;
use super::input::Access;

/// Serve the tools to an MCP client, over standard input and output
#[derive(Args)]
#[command(after_help = "Example, in the client's settings:
  {\"mcpServers\": {\"keyvis\": {\"command\": \"keyvis\", \"args\": [\"mcp\", \"--root\", \"designs\"]}}}")]
#[command(mut_arg("root", |root| root.help("Read and write nothing outside DIR [default: the current folder]")))]
pub struct Mcp {
    /// Offer only the tools that change nothing
    #[arg(long)]
    read_only: bool,
    /// Refuse every change until a plan has been previewed and accepted, and any that leaves it
    #[arg(long, conflicts_with = "read_only")]
    plan_first: bool,
    #[command(flatten)]
    access: Access,
}

impl Mcp {
    pub fn run(self) -> Outcome {
        let policy = match (self.read_only, self.plan_first) {
            (true, _) => Policy::ReadOnly,
            (_, true) => Policy::PlanFirst,
            _ => Policy::Open,
        };
        let root = self.access.root.clone().unwrap_or_else(|| PathBuf::from("."));
        Ok(serve(root, policy, self.access.environment(None))?)
    }
}
