//! Design checks: rules whose severities and thresholds are data.

mod finding;

use std::path::Path;
use std::sync::Arc;

use keyvis_render::{Frame, RenderOptions};
use keyvis_scene::{Brief, Diagnostic, Moment, Timeline};

pub use finding::{Finding, Report};

/// Every rule's severity and thresholds.
#[derive(Debug, Clone, Default)]
pub struct Rules {}

impl Rules {
    /// The built-in rules, with the changes in a project's `protocol/rules.json`.
    pub fn of_project(_folder: &Path) -> Result<Self, Diagnostic> {
        Ok(Self {})
    }
}

#[derive(Debug, Clone, Default)]
pub struct CheckOptions {
    pub rules: Rules,
    /// Judged against, and not applied. Absent: the design's own.
    pub brief: Option<Brief>,
}

/// Runs every rule that is switched on.
pub fn check(_timeline: Arc<dyn Timeline>, _options: &CheckOptions) -> Result<Report, Diagnostic> {
    Ok(Report::default())
}

/// The settled picture, with each finding's box drawn and numbered as in the report.
pub fn annotate(timeline: &dyn Timeline, _report: &Report, scale: f32) -> Result<Frame, Diagnostic> {
    let options = RenderOptions { scale, transparent: false };
    keyvis_render::render(&timeline.scene_at(Moment::Settled), Moment::Settled, &options)
}
