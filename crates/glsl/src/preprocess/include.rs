//! `#include`, of files that the caller supplies.
//!
//! Each file that is read gets a stretch of offsets of its own beyond the end of the source, so a
//! span also tells which file it lies in.

use std::collections::BTreeMap;

use spvlens_diagnostic::{Diagnostic, Span};

use super::{Preprocessor, bad_directive, spelling};
use crate::limits::{MAX_INCLUDE_NESTING, MAX_INCLUDED_BYTES};
use crate::{Token, lex_at};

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
    /// For each file that a skipped `#include` names, whether it may lead to a keyword.
    leads: BTreeMap<usize, bool>,
    /// The bytes that were read to tell that.
    searched: usize,
    /// The last offset that belongs to something else.
    origin: usize,
    /// The last offset that has been given out.
    end: usize,
    /// The directives that are being followed, outermost first.
    open: Vec<Span>,
    pub(super) is_exhausted: bool,
}

impl<'e> Files<'e> {
    pub(super) fn new(origin: usize, all: &'e [Include]) -> Self {
        Self {
            all,
            by_name: all
                .iter()
                .enumerate()
                .map(|(index, file)| (&*file.name, index))
                .collect(),
            leads: BTreeMap::new(),
            searched: 0,
            origin,
            end: origin,
            open: Vec::new(),
            is_exhausted: false,
        }
    }

    pub(super) fn bytes_read(&self) -> usize {
        self.end - self.origin + self.searched
    }

    fn find(&self, name: &str) -> Option<usize> {
        let base = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let found = self.by_name.get(name).or_else(|| self.by_name.get(base));
        found.copied()
    }
}

/// The name that the operands of an `#include` give.
fn file_name(operands: &[Token<'_>]) -> Option<String> {
    let written = spelling(operands);
    let within = |open, close| written.strip_prefix(open)?.strip_suffix(close);
    (within('"', '"').or_else(|| within('<', '>'))).map(str::to_owned)
}

impl Preprocessor<'_, '_> {
    /// Notes an `#include` in a skipped branch.
    pub(super) fn skip_include(&mut self, operands: &[Token<'_>]) {
        let (files, Some(name)) = (&mut self.files, file_name(operands)) else {
            return;
        };
        let Some(file) = files.find(&name) else {
            // The caller may supply it, once it is clear that some build needs it.
            return match self.tracker.is_skipping_open_branch() {
                true => self.output.skipped_includes.push(name),
                false => self.tracker.skip_include(),
            };
        };
        let leads = files.leads.entry(file).or_insert_with(|| {
            let text = &files.all[file].text;
            files.searched += text.len();
            let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            words.any(|word| word == "include" || (self.is_keyword)(word))
        });
        if *leads {
            self.tracker.skip_include();
        }
    }

    pub(super) fn include(&mut self, operands: &[Token<'_>], span: Span) -> Result<(), Diagnostic> {
        let Some(name) = file_name(operands) else {
            return Err(bad_directive(
                "expected a file's name in quotes, or in `<` and `>`",
                span,
            ));
        };
        let files = &mut self.files;
        let Some(file) = files.find(&name) else {
            self.output.missing_includes.push(name);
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
            (files.end - files.origin > MAX_INCLUDED_BYTES)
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

        let lexed = lex_at(text, start);
        for diagnostic in lexed.diagnostics {
            self.report(diagnostic);
        }
        self.read(lexed.tokens);
        self.files.open.pop();
        Ok(())
    }
}
