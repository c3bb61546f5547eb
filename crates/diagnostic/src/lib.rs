//! Errors, warnings and notes, each with a stable code and a place in text or in a binary.
//!
//! This crate knows nothing of SPIR-V, and nothing of how a diagnostic is shown.
//!
//! Only the items that `docs/library.md` names are stable; the rest is internal to spvlens.
//!
//! ```
//! use spvlens_diagnostic::{Diagnostic, Span, closest};
//!
//! let span = Span::new(4, 10);
//! let name = closest("flaot4", ["float4", "int4"]).unwrap();
//! let warning = Diagnostic::warning("unknown-type", "`flaot4` is not a built-in type", span)
//!     .with_fix(format!("Change to `{name}`"), span, name);
//! assert_eq!(warning.fix.unwrap().replacement, "float4");
//! ```

mod position;
mod spelling;

use std::fmt;
use std::ops::Range;

pub use position::{Position, Positions};
pub use spelling::closest;

/// How much a diagnostic matters. The order runs from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Worth knowing; nothing is wrong.
    Note,
    /// Probably not what was meant, but the result stands.
    Warning,
    /// The input is wrong.
    Error,
}

impl Severity {
    /// An error if it is sure, and else a warning.
    pub fn error_if(is_sure: bool) -> Self {
        if is_sure { Self::Error } else { Self::Warning }
    }
}

/// A half-open range of UTF-8 bytes in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// The bytes from `start` up to, but not including, `end`.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The smallest span that covers both.
    #[must_use]
    pub fn join(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    /// The span as a range, for slicing.
    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// Where a diagnostic points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Location {
    /// A span of text.
    Text(Span),
    /// A byte offset into a binary file.
    Byte(usize),
}

impl From<Span> for Location {
    fn from(span: Span) -> Self {
        Self::Text(span)
    }
}

/// An edit that would resolve a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What the edit does, as a button would say it.
    pub label: String,
    /// The text to replace; empty for an insertion.
    pub span: Span,
    /// The text to put there.
    pub replacement: String,
}

/// One finding about an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// A kebab-case name that scripts may rely on.
    pub code: &'static str,
    /// What was found and what was expected. Code is quoted in backticks.
    pub message: String,
    /// Where.
    pub location: Location,
    /// The remedy, where one is clear.
    pub fix: Option<Box<Fix>>,
}

impl Diagnostic {
    /// A diagnostic without a fix.
    pub fn new(
        severity: Severity,
        code: &'static str,
        message: impl Into<String>,
        at: impl Into<Location>,
    ) -> Self {
        Self {
            severity,
            code,
            message: message.into(),
            location: at.into(),
            fix: None,
        }
    }

    /// An error.
    pub fn error(code: &'static str, message: impl Into<String>, at: impl Into<Location>) -> Self {
        Self::new(Severity::Error, code, message, at)
    }

    /// A warning.
    pub fn warning(
        code: &'static str,
        message: impl Into<String>,
        at: impl Into<Location>,
    ) -> Self {
        Self::new(Severity::Warning, code, message, at)
    }

    /// A note.
    pub fn note(code: &'static str, message: impl Into<String>, at: impl Into<Location>) -> Self {
        Self::new(Severity::Note, code, message, at)
    }

    /// Offers to replace `span` with `replacement`.
    #[must_use]
    pub fn with_fix(
        mut self,
        label: impl Into<String>,
        span: Span,
        replacement: impl Into<String>,
    ) -> Self {
        let (label, replacement) = (label.into(), replacement.into());
        self.fix = Some(Box::new(Fix {
            label,
            span,
            replacement,
        }));
        self
    }

    /// Whether this is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}
