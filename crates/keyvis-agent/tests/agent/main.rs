//! The registry, called as the studio and the MCP server call it.

mod published;
mod search;
mod tools;

use keyvis_agent::{Answer, Caller, Workspace};
use keyvis_project::Commit;
use keyvis_scene::Diagnostic;
use serde_json::{Value, json};

/// A workspace whose project is `design`, in a scratch root.
struct Desk {
    root: tempfile::TempDir,
    workspace: Workspace,
}

/// The arguments of the first call under a key of the bakery's script.
fn scripted(key: &str) -> Value {
    let script: Value = serde_json::from_str(include_str!("../../../../tests/scripts/bakery.json")).unwrap();
    script[key][0]["calls"][0]["arguments"].clone()
}

impl Desk {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let environment = keyvis_compile::Environment { root: Some(root.path().to_owned()), ..Default::default() };
        Self { workspace: Workspace::new(&root.path().join("design"), &environment).unwrap(), root }
    }

    /// At version 3.
    fn with_draft() -> Self {
        let mut desk = Self::new();
        desk.data("accept_plan", scripted("submit_plan"));
        desk.data("write_draft", scripted("finish"));
        desk
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Result<Answer, Diagnostic> {
        self.workspace.call(tool, arguments, &mut Caller::new(Commit::by("test")))
    }

    #[track_caller]
    fn data(&mut self, tool: &str, arguments: Value) -> Value {
        self.call(tool, arguments).unwrap().data
    }

    fn version(&mut self) -> Value {
        self.data("history", json!({}))["current"].clone()
    }
}
