//! Diagnostics on standard error.

use std::io::Write;
use std::ops::Range;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Message, Origin, Renderer, Snippet};
use spvlens_protocol::inspect::Row;
use spvlens_protocol::validate::Problem;
use spvlens_protocol::{Diagnostic, Severity, Token};

use crate::failure::Failure;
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

    /// For diagnostics whose messages have their places.
    pub(crate) fn plain(&mut self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|it| print(self.group(it)));
    }

    /// Notes that a requirement is unmet, which the output has said.
    pub(crate) fn unmet(&mut self) {
        self.has_errors = true;
    }

    /// Each is about the one of `files` that it names, or about none.
    pub(crate) fn in_files(&mut self, files: &[String], diagnostics: &[Diagnostic]) {
        for same in diagnostics.chunk_by(|a, b| a.file == b.file) {
            match same[0].file {
                Some(file) => self.in_binary(&files[file as usize], same),
                None => self.plain(same),
            }
        }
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
        let lines = lines_of(source.text);
        for diagnostic in diagnostics {
            let help = diagnostic
                .fix
                .as_ref()
                .map(|fix| Level::HELP.message(&fix.label));
            print(quote(self.group(diagnostic), source, &lines, diagnostic).elements(help));
        }
    }

    /// The findings of validation, each with its instruction: as `source` has it, or else disassembled.
    pub(crate) fn problems(&mut self, source: &Source<'_>, problems: &[Problem]) {
        if problems.is_empty() {
            return;
        }
        let lines = lines_of(source.text);
        for problem in problems {
            let diagnostic = problem.diagnostic();
            let place = format!("{}:{}", source.name, diagnostic.place());
            let group = self.group(&diagnostic);
            let group = match problem.line {
                Some(_) => quote(group, source, &lines, &diagnostic),
                None => group.element(Origin::path(place)),
            };
            let listed = problem.site.as_ref().filter(|_| problem.line.is_none());
            let listed = listed.map(|it| message(Level::NOTE.no_name(), &marked(&it.row, problem)));
            print(group.elements(listed).elements(remarks(problem)));
        }
    }

    /// Why one of several files could not be read. The others go on.
    pub(crate) fn unread(&mut self, why: Failure) -> Diagnostic {
        if let Failure::BadInput { diagnostic, .. } = why {
            return *diagnostic;
        }
        self.has_failures = true;
        failure(&why.to_string());
        Diagnostic {
            severity: Severity::Error,
            code: "cannot-open".to_owned(),
            message: why.to_string(),
            offset: Some(0),
            ..Default::default()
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

fn lines_of(text: &str) -> Vec<&str> {
    let lines = text
        .split('\n')
        .map(|it| it.strip_suffix('\r').unwrap_or(it));
    lines.flat_map(|it| it.split('\r')).collect()
}

/// Adds the line that `diagnostic` is in, with its span underlined.
fn quote<'a>(
    group: Group<'a>,
    source: &Source<'a>,
    lines: &[&'a str],
    diagnostic: &Diagnostic,
) -> Group<'a> {
    let number = diagnostic.line.unwrap_or(1) as usize;
    let line = lines.get(number - 1).copied().unwrap_or_default();
    let number = source.lines_before as usize + number;
    if line.len() > MAX_QUOTED_LINE_BYTES {
        let column = diagnostic.column.unwrap_or(1) as usize;
        return group.element(Origin::path(source.name).line(number).char_column(column));
    }
    let underline = AnnotationKind::Primary.span(underlined(line, diagnostic));
    let snippet = Snippet::source(line).path(source.name).line_start(number);
    group.element(snippet.annotation(underline))
}

pub(crate) fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| &*token.text).collect()
}

/// An instruction, up to its token of that index.
fn spelled(row: &Row, end: usize) -> String {
    let result = row.result.iter().map(|id| format!("{id} = "));
    let tokens = joined(&row.tokens[..end.min(row.tokens.len())]);
    result.chain([tokens]).collect()
}

/// An instruction, over a line that marks the operand at fault.
fn marked(row: &Row, problem: &Problem) -> String {
    let whole = spelled(row, usize::MAX);
    let Some(operand) = problem.operand else {
        return whole;
    };
    let [start, end] =
        [operand.start, operand.end].map(|it| spelled(row, it as usize).chars().count());
    format!("{whole}\n{}{}", " ".repeat(start), "^".repeat(end - start))
}

/// The renderer prints a message as it is, and a module's strings must not steer the terminal.
fn message<'a>(level: Level<'a>, text: &str) -> Message<'a> {
    let shown = |it: char| match it.is_control() && it != '\n' {
        true => char::REPLACEMENT_CHARACTER,
        false => it,
    };
    level.message(String::from_iter(text.chars().map(shown)))
}

/// All that a finding of validation has besides its message and its place.
fn remarks(problem: &Problem) -> impl Iterator<Item = Message<'_>> {
    let related = problem.related.iter().map(|it| {
        let (row, offset) = (spelled(&it.row, usize::MAX), it.row.offset);
        match it.span {
            Some(_) => format!("{}: {row}", it.what),
            None => format!("{}, at {offset:#x}: {row}", it.what),
        }
    });
    let origin = problem.site.iter().filter_map(|it| it.source.as_ref());
    let origin = origin.map(|it| match it.tokens.is_empty() {
        true => format!("compiled from {}", it.label),
        false => format!("compiled from {}: {}", it.label, joined(&it.tokens)),
    });
    let rule = problem.rule.iter().map(|it| format!("see {}", it.url));
    let feature = problem.feature.iter();
    let feature = feature.map(|it| format!("the device feature `{it}` would allow this"));
    let notes = related.chain(origin).chain(rule);
    let help = problem.suggestion.iter().cloned().chain(feature);
    let notes = notes.map(|it| message(Level::NOTE, &it));
    notes.chain(help.map(|it| message(Level::HELP, &it)))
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
