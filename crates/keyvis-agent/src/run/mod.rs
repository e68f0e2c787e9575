//! The design loop: a planner, a generator, an evaluator, the gate and a judge, under a guardrail that is code.
//!
//! [`run`] blocks its thread. All that it shows and asks goes through a [`Person`].

mod controller;
mod conversation;
mod desk;
mod evaluating;
mod guardrail;
mod journal;
mod judging;
mod making;
mod model;
mod person;
mod planning;
mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use keyvis_compile::Environment;
use keyvis_scene::Diagnostic;
use keyvis_verify::gate::Kind;
use serde::{Deserialize, Serialize};

pub use self::guardrail::{LimitChanges, Limits, Usage};
pub use self::journal::{Record, Status, StepRecord, can_resume};
pub use self::person::{Decision, Event, LogKind, Person, Question};
use crate::Workspace;

/// Gives an enum the names that flags, files and logs know it by.
macro_rules! named {
    ($(#[$about:meta])* $name:ident { $($(#[$more:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$more])* #[serde(rename = $text)] $variant,)*
        }

        impl $name {
            pub const NAMES: &[&str] = &[$($text),*];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(Self::NAMES[*self as usize])
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                match text {
                    $($text => Ok(Self::$variant),)*
                    _ => Err(format!("`{text}` is not one of {}", Self::NAMES.join(", "))),
                }
            }
        }
    };
}
use named;

named! {
    /// Who leads.
    #[derive(Default)]
    Mode {
        /// Fixed steps, each of one change.
        Rail = "rail",
        /// Fixed steps, free within them.
        #[default]
        Hybrid = "hybrid",
        /// The model leads and asks for reviews; only the contract binds.
        Agent = "agent",
    }
}

named! {
    /// A seat that a model fills.
    Role {
        Planner = "planner",
        Generator = "generator",
        Evaluator = "evaluator",
        Judge = "judge",
    }
}

named! {
    /// A part of the harness, which can be switched off to measure whether a model still needs it.
    Part {
        Planner = "planner",
        Contract = "contract",
        Evaluator = "evaluator",
        Checks = "checks",
        Gate = "gate",
        Judge = "judge",
        Guardrail = "guardrail",
        Memory = "memory",
        Handoff = "handoff",
        Guide = "guide",
        /// Off for a model that cannot see, and then nothing is judged.
        Pictures = "pictures",
    }
}

named! {
    Step {
        Plan = "plan",
        Contract = "contract",
        Draft = "draft",
        Evaluate = "evaluate",
        Revise = "revise",
        Gate = "gate",
        Judge = "judge",
        Repair = "repair",
    }
}

/// What is wanted, and how to go about it. A run keeps these to its end.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Job {
    pub request: String,
    /// A picture to follow.
    #[serde(skip)]
    pub reference: Option<PathBuf>,
    pub mode: Mode,
    pub kind: Kind,
    pub without: BTreeSet<Part>,
}

impl Job {
    /// Whether `part` is switched on, with every part that it needs.
    fn has(&self, part: Part) -> bool {
        let needs: &[Part] = match part {
            Part::Judge => &[Part::Gate, Part::Pictures],
            Part::Contract => &[Part::Evaluator],
            _ => &[],
        };
        !self.without.contains(&part) && needs.iter().all(|part| !self.without.contains(part))
    }
}

#[derive(Debug, Clone, Default)]
pub struct RunOptions {
    /// Absent: goes on with the folder's last run.
    pub job: Option<Job>,
    /// Accepts the plan and allows departures from it without asking.
    pub unattended: bool,
    /// As `provider:name`. They win over the project's table, which wins over `KEYVIS_MODEL` and `KEYVIS_JUDGE`.
    pub models: BTreeMap<Role, String>,
    pub limits: LimitChanges,
}

/// Runs the loop on a project, or on the folder where one is to be. An error means that its preflight failed; once
/// it has begun, the record says how it ended.
pub fn run(
    folder: &Path,
    environment: &Environment,
    options: &RunOptions,
    person: &mut dyn Person,
) -> Result<Record, Diagnostic> {
    controller::Controller::preflight(Workspace::new(folder, environment)?, options, person)?.run()
}
