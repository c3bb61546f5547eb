//! `#include`, of files that the caller supplies.
//!
//! Each file that is read gets a stretch of offsets of its own beyond the end of the source, so a
//! span also tells which file it lies in.

use std::collections::BTreeMap;

use spvlens_diagnostic::{Diagnostic, Location, Span};

use super::{Preprocessor, bad_directive, spelling};
use crate::limits::{MAX_INCLUDE_NESTING, MAX_INCLUDED_BYTES};
use crate::{Token, lex};

/// A file that an `#include` may name: in full, or failing that by the part after the last slash.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Include {
    /// Its name.
    pub name: String,
    /// Its content.
    pub text: String,
}

/// One reading of an included file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inclusion {
    /// Its index in [`Environment::includes`](super::Environment::includes).
    pub file: usize,
    /// The offset of its first byte.
    pub start: usize,
    /// The `#include` in the source that led to it.
    pub directive: Span,
}

pub(super) struct Files<'e> {
    all: &'e [Include],
    by_name: BTreeMap<&'e str, usize>,
    source_length: usize,
    /// The last offset that has been given out.
    end: usize,
    /// The directives that are being followed, outermost first.
    open: Vec<Span>,
    pub(super) is_exhausted: bool,
}

impl<'e> Files<'e> {
    pub(super) fn new(source: &str, all: &'e [Include]) -> Self {
        Self {
            all,
            by_name: all
                .iter()
                .enumerate()
                .map(|(index, file)| (&*file.name, index))
                .collect(),
            source_length: source.len(),
            end: source.len(),
            open: Vec::new(),
            is_exhausted: false,
        }
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn include(&mut self, operands: &[Token<'_>], span: Span) -> Result<(), Diagnostic> {
        let written = spelling(operands);
        let within = |open, close| written.strip_prefix(open)?.strip_suffix(close);
        let Some(name) = within('"', '"').or_else(|| within('<', '>')) else {
            return Err(bad_directive(
                "expected a file's name in quotes, or in `<` and `>`",
                span,
            ));
        };
        let files = &mut self.files;
        let base = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let Some(&file) = files.by_name.get(name).or_else(|| files.by_name.get(base)) else {
            self.output.missing_includes.push(name.to_owned());
            let message = "this file is not supplied, so its macros and declarations are unknown";
            return Err(Diagnostic::note("include-not-read", message, span));
        };
        let (text, start) = (&files.all[file].text, files.end + 1);
        files.end = start + text.len();
        let excess = if files.open.len() == MAX_INCLUDE_NESTING {
            Some(format!(
                "includes nest more than {MAX_INCLUDE_NESTING} deep; does one include itself?"
            ))
        } else {
            (files.end - files.source_length > MAX_INCLUDED_BYTES)
                .then(|| format!("the includes have more than {MAX_INCLUDED_BYTES} bytes in all"))
        };
        if let Some(message) = excess {
            files.is_exhausted = true;
            return Err(Diagnostic::error("include-limit", message, span));
        }
        files.open.push(span);
        self.output.inclusions.push(Inclusion {
            file,
            start,
            directive: files.open[0],
        });

        let (lexed, moved) = (lex(text), |span: Span| {
            Span::new(start + span.start, start + span.end)
        });
        for mut diagnostic in lexed.diagnostics {
            if let Location::Text(span) = &mut diagnostic.location {
                *span = moved(*span);
            }
            self.report(diagnostic);
        }
        let own = |token: Token<'_>| Token {
            span: moved(token.span),
            ..token.into_owned()
        };
        self.read(&Vec::from_iter(lexed.tokens.into_iter().map(own)));
        self.files.open.pop();
        Ok(())
    }
}
