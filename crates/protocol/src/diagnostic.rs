//! Diagnostics, with their places as people and JavaScript count them.

use serde::{Deserialize, Serialize};
use spvlens_diagnostic::{self as core, Location, Positions};

use crate::Span;

/// How much a diagnostic matters, from least to most.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Worth knowing; nothing is wrong.
    #[default]
    Note,
    /// Probably not what was meant, but the result stands.
    Warning,
    /// The input is wrong.
    Error,
}

/// One finding. It has `line`, `column` and `span` in a text, and `offset` in a binary.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// A kebab-case name that scripts may rely on.
    pub code: String,
    /// What was found and what was expected. Code is quoted in backticks.
    pub message: String,
    /// The line, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The column in characters, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// The text to underline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    /// The byte offset.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<u32>,
    /// The row of the listing that holds that byte, or is nearest to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<u32>,
    /// Where a request is about several modules, the place of its own among them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<u32>,
    /// The remedy, where one is clear.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

/// An edit that would resolve a diagnostic.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// What the edit does.
    pub label: String,
    /// The text to replace.
    pub span: Span,
    /// The text to put there.
    pub replacement: String,
}

impl Severity {
    /// `error`, `warning` or `note`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl From<core::Severity> for Severity {
    fn from(severity: core::Severity) -> Self {
        match severity {
            core::Severity::Note => Self::Note,
            core::Severity::Warning => Self::Warning,
            core::Severity::Error => Self::Error,
        }
    }
}

impl Span {
    /// The UTF-16 span of a span of bytes.
    pub fn of(span: core::Span, text: &Positions<'_>) -> Self {
        Self {
            start: text.at(span.start).utf16 as u32,
            end: text.at(span.end).utf16 as u32,
        }
    }
}

impl Diagnostic {
    /// A finding about a binary.
    pub fn in_binary(diagnostic: &core::Diagnostic) -> Self {
        Self::in_text(diagnostic, &Positions::new(""))
    }

    /// A finding about the text that `text` indexes.
    pub fn in_text(diagnostic: &core::Diagnostic, text: &Positions<'_>) -> Self {
        let (span, offset) = match diagnostic.location {
            Location::Text(span) => (Some(span), None),
            Location::Byte(offset) => (None, Some(offset as u32)),
        };
        let start = span.map(|span| text.at(span.start));
        Self {
            severity: diagnostic.severity.into(),
            code: diagnostic.code.to_owned(),
            message: diagnostic.message.clone(),
            line: start.map(|start| start.line as u32),
            column: start.map(|start| start.column as u32),
            span: span.map(|span| Span::of(span, text)),
            offset,
            row: None,
            file: None,
            fix: diagnostic.fix.as_ref().map(|fix| Fix {
                label: fix.label.clone(),
                span: Span::of(fix.span, text),
                replacement: fix.replacement.clone(),
            }),
        }
    }

    /// The place as it is printed: `3:14`, or `0x528`.
    pub fn place(&self) -> String {
        match (self.line.zip(self.column), self.offset) {
            (Some((line, column)), _) => format!("{line}:{column}"),
            (None, offset) => format!("{:#x}", offset.unwrap_or_default()),
        }
    }
}
