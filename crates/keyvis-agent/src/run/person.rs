//! What a run shows to the person, and what it asks.

use serde::{Deserialize, Serialize};

use super::{Limits, Step, Usage};
use crate::Plan;

/// A terminal, the studio or a test.
pub trait Person {
    fn see(&mut self, event: &Event);

    /// Blocks until there is an answer. With none, the run holds and can be resumed.
    fn decide(&mut self, question: &Question) -> Option<Decision>;

    /// Asked many times a second.
    fn cancelled(&self) -> bool {
        false
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// A step begins. `steps` are all that this run may go through, in order.
    Step {
        current: Step,
        steps: Vec<Step>,
    },
    Budget {
        used: Usage,
        limits: Limits,
    },
    /// A sentence in plain language.
    Log {
        kind: LogKind,
        text: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LogKind {
    Note,
    /// The design has a new version.
    Change,
    /// A model or a tool call failed, and the run goes on.
    Trouble,
    /// The guardrail stepped in.
    Guardrail,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "question", rename_all = "snake_case")]
pub enum Question {
    /// Accept, amend or decline. The stance's choices are written into its brief.
    Plan { plan: Box<Plan> },
    /// Allow or don't allow a change that leaves the plan in these ways.
    Departure { departures: Vec<String> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "decision", rename_all = "snake_case")]
pub enum Decision {
    /// Accept, or Allow.
    Yes,
    /// Decline, or Don't allow.
    No,
    /// Has the plan made again with these words. Of a departure, it is Don't allow.
    Amend { words: String },
}
