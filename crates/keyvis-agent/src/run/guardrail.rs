//! The limits that end a run whatever a model asks.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Limits {
    pub steps: u32,
    pub calls_per_step: u32,
    /// Sent and received, by all roles.
    pub tokens: u64,
    /// Not counting waits for the person.
    pub seconds: u32,
}

/// Limits that replace the project's.
#[derive(Debug, Clone, Copy, Default)]
pub struct LimitChanges {
    pub steps: Option<u32>,
    pub calls_per_step: Option<u32>,
    pub tokens: Option<u64>,
    pub seconds: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub steps: u32,
    /// A reply with no usable tool call counts as one that failed.
    pub calls: u32,
    pub failed_calls: u32,
    pub calls_in_step: u32,
    /// Sent and received.
    pub tokens: u64,
    pub tokens_received: u64,
    pub seconds: f64,
    /// Only for models that the project's table gives a price.
    pub cost: Option<f64>,
}

impl Limits {
    pub(super) const NONE: Self =
        Self { steps: u32::MAX, calls_per_step: u32::MAX, tokens: u64::MAX, seconds: u32::MAX };

    pub(super) fn with(self, changes: LimitChanges) -> Self {
        Self {
            steps: changes.steps.unwrap_or(self.steps),
            calls_per_step: changes.calls_per_step.unwrap_or(self.calls_per_step),
            tokens: changes.tokens.unwrap_or(self.tokens),
            seconds: changes.seconds.unwrap_or(self.seconds),
        }
    }

    /// The limit, in words, that forbids `next` after `used`.
    pub(super) fn forbidding(&self, next: Spend, used: &Usage) -> Option<String> {
        let calls = (used.calls_in_step >= self.calls_per_step)
            .then(|| format!("{} tool calls in one step", self.calls_per_step));
        let time = (used.seconds >= f64::from(self.seconds)).then(|| format!("{} seconds", self.seconds));
        time.or(match next {
            Spend::Time => None,
            Spend::Step => (used.steps >= self.steps).then(|| format!("{} steps", self.steps)),
            Spend::Call => calls,
            Spend::Request { tokens } => {
                calls.or((used.tokens.saturating_add(tokens) >= self.tokens).then(|| format!("{} tokens", self.tokens)))
            }
        })
    }
}

/// What a run is about to do.
#[derive(Debug, Clone, Copy)]
pub(super) enum Spend {
    Time,
    Step,
    Call,
    /// Asks a model, which will take at least this many tokens.
    Request {
        tokens: u64,
    },
}
