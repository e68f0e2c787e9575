//! Design checks: rules whose severities and thresholds are data.
//!
//! A rule reads a [`Subject`] and gives [`Fault`]s. Its entry in `protocol/rules.json` then makes them findings.

mod annotate;
mod finding;
mod ink;
mod reading;
mod rules;
mod stage;
mod subject;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use keyvis_scene::{Brief, Diagnostic, Moment, Timeline};
use rayon::prelude::*;

pub use self::annotate::annotate;
use self::finding::Fault;
pub use self::finding::{Finding, Report};
pub use self::rules::Rules;
use self::subject::Subject;

#[derive(Debug, Clone, Default)]
pub struct CheckOptions {
    pub rules: Rules,
    /// Judged against, and not applied. Absent: the design's own.
    pub brief: Option<Brief>,
}

/// Runs every rule that is switched on. A rule gives an element at most one finding, its most severe.
pub fn check(timeline: Arc<dyn Timeline>, options: &CheckOptions) -> Result<Report, Diagnostic> {
    let scene = timeline.scene_at(Moment::Settled);
    let still = stage::freeze(&scene, Moment::Settled);
    let subject = Subject::new(timeline, &scene, &still, options.brief.as_ref())?;
    let found: Vec<Vec<Finding>> =
        options.rules.all().par_iter().map(|rule| rule.findings(&subject)).collect::<Result<_, _>>()?;
    let mut findings = found.concat();
    findings.sort_by_key(|finding| (Reverse(finding.severity), finding.position.clone()));
    let mut seen = HashSet::new();
    findings
        .retain(|found| seen.insert((found.rule.clone(), found.id.clone().unwrap_or_else(|| found.message.clone()))));
    Ok(Report { findings })
}
