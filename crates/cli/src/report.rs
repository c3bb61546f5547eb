//! Diagnostics on standard error.

use std::io::Write;
use std::ops::Range;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use spvlens_protocol::{Diagnostic, Severity};

use crate::input::Source;

/// A longer line is not quoted: laying it out again for each diagnostic would be slow.
const MAX_QUOTED_LINE_BYTES: usize = 2000;

/// Prints diagnostics, and remembers whether any was an error.
#[derive(Default)]
pub(crate) struct Reporter {
    has_errors: bool,
    /// Whether one of several files could not be opened.
    has_failures: bool,
}

impl Reporter {
    pub(crate) fn status(&self) -> ExitCode {
        ExitCode::from(if self.has_failures {
            2
        } else {
            self.has_errors.into()
        })
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.has_errors
    }

    /// Says why one file could not be opened, when the others go on.
    pub(crate) fn skip(&mut self, message: &str) {
        self.has_failures = true;
        failure(message);
    }

    /// For diagnostics whose messages have their places.
    pub(crate) fn plain(&mut self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|it| print(self.group(it)));
    }

    /// Notes that a requirement is unmet, which the output has said.
    pub(crate) fn unmet(&mut self) {
        self.has_errors = true;
    }

    pub(crate) fn in_binary(&mut self, name: &str, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            let place = format!("{name}:{}", diagnostic.place());
            print(self.group(diagnostic).element(Origin::path(place)));
        }
    }

    pub(crate) fn in_text(&mut self, source: &Source<'_>, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let text = source.text.replace("\r\n", "\n");
        let lines: Vec<_> = text.split(['\n', '\r']).collect();
        for diagnostic in diagnostics {
            let number = diagnostic.line.unwrap_or(1) as usize;
            let line = lines.get(number - 1).copied().unwrap_or_default();
            let number = source.lines_before as usize + number;
            let group = self.group(diagnostic);
            let group = if line.len() > MAX_QUOTED_LINE_BYTES {
                let column = diagnostic.column.unwrap_or(1) as usize;
                group.element(Origin::path(source.name).line(number).char_column(column))
            } else {
                let underline = AnnotationKind::Primary.span(underlined(line, diagnostic));
                group.element(
                    Snippet::source(line)
                        .path(source.name)
                        .line_start(number)
                        .annotation(underline),
                )
            };
            let help = diagnostic
                .fix
                .as_ref()
                .map(|fix| Level::HELP.message(&fix.label));
            print(group.elements(help));
        }
    }

    fn group<'a>(&mut self, diagnostic: &'a Diagnostic) -> Group<'a> {
        self.has_errors |= diagnostic.severity == Severity::Error;
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        Group::with_title(
            level
                .primary_title(&diagnostic.message)
                .id(&diagnostic.code),
        )
    }
}

/// Says why the command could not run.
pub(crate) fn failure(message: &str) {
    print(Group::with_title(Level::ERROR.primary_title(message)));
}

/// Says what the output leaves out.
pub(crate) fn warning(message: &str) {
    print(Group::with_title(Level::WARNING.primary_title(message)));
}

/// The bytes of `line` that a diagnostic starting in it covers.
fn underlined(line: &str, diagnostic: &Diagnostic) -> Range<usize> {
    let column = diagnostic.column.unwrap_or(1) as usize;
    let start = line
        .char_indices()
        .nth(column - 1)
        .map_or(line.len(), |(start, _)| start);
    let mut units = diagnostic
        .span
        .map_or(0, |span| span.end.saturating_sub(span.start)) as usize;
    let covered = line[start..].chars().take_while(|character| {
        let is_covered = units > 0;
        units = units.saturating_sub(character.len_utf16());
        is_covered
    });
    start..start + covered.map(char::len_utf8).sum::<usize>()
}

/// Colour is dropped unless standard error is a terminal that wants it.
fn print(group: Group<'_>) {
    // There is nowhere left to say that standard error cannot be written.
    _ = writeln!(
        anstream::stderr(),
        "{}",
        Renderer::styled().render(&[group])
    );
}
