//! What the checks found.

use std::collections::BTreeMap;

use keyvis_scene::{Diagnostic, Edit, ElementIndex, Rect, Severity, Span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a rule saw, before the rule data gives it a severity.
#[derive(Debug, Clone, Default)]
pub(super) struct Fault {
    /// Absent for the design as a whole.
    pub element: Option<ElementIndex>,
    /// A slight case, or one that may well be meant.
    pub mild: bool,
    pub message: String,
    pub hint: String,
    /// Absent: the element's own.
    pub position: Option<Span>,
    /// Absent: the element's own.
    pub area: Option<Rect>,
    pub time: Option<f32>,
    pub fix: Option<Edit>,
}

impl Fault {
    pub fn new(element: impl Into<Option<ElementIndex>>, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { element: element.into(), message: message.into(), hint: hint.into(), ..Self::default() }
    }

    pub fn mild_if(self, mild: bool) -> Self {
        Self { mild: self.mild || mild, ..self }
    }

    pub fn over(self, area: Rect) -> Self {
        Self { area: Some(area), ..self }
    }

    pub fn fixed_by(self, fix: impl Into<Option<Edit>>) -> Self {
        Self { fix: fix.into(), ..self }
    }
}

/// One breach of one rule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    /// The element at fault; null for the design as a whole.
    pub id: Option<String>,
    pub message: String,
    /// What to change.
    pub hint: String,
    /// Where the element is written.
    pub position: Option<Span>,
    /// Where on the canvas to look.
    #[serde(rename = "box")]
    pub area: Option<Rect>,
    /// When to look, in milliseconds; null for the settled scene.
    pub time: Option<f32>,
    /// The cure, where it is mechanical.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Edit>,
}

impl Finding {
    /// For printing as the compiler's warnings are printed.
    pub fn to_diagnostic(&self) -> Diagnostic {
        let id = self.id.as_ref().map_or(String::new(), |id| format!("{id}: "));
        let time = self.time.map_or(String::new(), |time| format!(" at {time:.0} ms"));
        let message = format!("{id}{}{time} [{}]", self.message, self.rule);
        Diagnostic { severity: self.severity, ..Diagnostic::error(&self.rule, message, &self.hint) }
            .at(self.position.clone())
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The most severe first, then in source order.
    pub findings: Vec<Finding>,
}

impl Report {
    /// Whether no finding is an error.
    pub fn passed(&self) -> bool {
        self.count(Severity::Error) == 0
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// How many findings of `severity` each rule has.
    pub fn tally(&self, severity: Severity) -> BTreeMap<String, usize> {
        let mut tally = BTreeMap::new();
        for finding in self.findings.iter().filter(|finding| finding.severity == severity) {
            *tally.entry(finding.rule.clone()).or_default() += 1;
        }
        tally
    }

    /// The edits that cure what can be cured mechanically, each once.
    pub fn fixes(&self) -> Vec<Edit> {
        let mut fixes = Vec::new();
        for fix in self.findings.iter().filter_map(|finding| finding.fix.as_ref()) {
            if !fixes.contains(fix) {
                fixes.push(fix.clone());
            }
        }
        fixes
    }
}
