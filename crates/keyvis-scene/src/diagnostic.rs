//! What keyvis tells a person or a model about a page.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A place in the source, counted from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    /// A linked style sheet; absent for the page itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<std::sync::Arc<str>>,
    pub line: u32,
    pub column: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// Something that was refused, not drawn, or drawn differently than a browser would.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The kind, in snake case, for programs to match on.
    pub code: Box<str>,
    pub message: String,
    /// What to change.
    pub hint: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

impl Diagnostic {
    pub fn error(code: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code: code.into(), message: message.into(), hint: hint.into(), span: None }
    }

    pub fn warning(code: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message, hint) }
    }

    pub fn info(code: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { severity: Severity::Info, ..Self::error(code, message, hint) }
    }

    pub fn at(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: span.into(), ..self }
    }

    /// `page.html:3:7: warning: …`, with the hint on a second line.
    pub fn in_file(&self, page: &str) -> String {
        let place = match &self.span {
            Some(span) => format!("{}:{}:{}: ", span.file.as_deref().unwrap_or(page), span.line, span.column),
            None if page.is_empty() => String::new(),
            None => format!("{page}: "),
        };
        let hint = if self.hint.is_empty() { String::new() } else { format!("\n  hint: {}", self.hint) };
        format!("{place}{}: {}{hint}", self.severity, self.message)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(span) = &self.span {
            write!(f, "{}line {}: ", span.file.as_ref().map_or(String::new(), |file| format!("{file}, ")), span.line)?;
        }
        f.write_str(&self.message)?;
        if self.hint.is_empty() { Ok(()) } else { write!(f, " ({})", self.hint) }
    }
}

impl std::error::Error for Diagnostic {}

/// Collects diagnostics, keeping the first of each message.
#[derive(Debug, Clone, Default)]
pub struct Diagnostics {
    found: Vec<Diagnostic>,
    messages: std::collections::HashSet<String>,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.messages.insert(diagnostic.message.clone()) {
            self.found.push(diagnostic);
        }
    }

    /// In source order.
    pub fn into_vec(mut self) -> Vec<Diagnostic> {
        self.found.sort_by(|a, b| a.span.cmp(&b.span));
        self.found
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

/// The known name that `typed` most likely meant, if any is close.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name));
    scored.filter(|(score, _)| *score > 0.7).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}
