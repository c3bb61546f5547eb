//! Undoes what copying does to a text: terminal colours, no-break spaces, a prefix on each line and
//! Markdown fences. A text that has none of them, outside the strings of its assembly, stays as it is.

mod prefix;
mod rewrite;
mod starts;

use std::borrow::Cow;

use memchr::memmem;
use spvlens_diagnostic::{Diagnostic, Location, Span};
use spvlens_module::starts_with_instruction;

use self::rewrite::{Origins, Rewrite};
pub(crate) use self::starts::module_starts;
use crate::text::lines;
use crate::written::listing::{self, outside_strings};

const ESCAPE: &[u8] = b"\x1b";
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
const FENCES: [&[u8]; 2] = [b"```", b"~~~"];

/// A text without what copying added.
#[derive(Debug)]
pub(crate) struct Cleaned<'t> {
    pub(crate) text: Cow<'t, [u8]>,
    /// One for each thing that was stripped, placed in the original.
    pub(crate) notes: Vec<Diagnostic>,
    /// Of each step, in order.
    origins: Vec<Origins>,
}

/// What one step of cleaning did.
struct Step {
    rewrite: Rewrite,
    message: String,
    /// The first thing that it stripped.
    first: Span,
}

impl<'t> Cleaned<'t> {
    pub(crate) fn of(text: &'t [u8]) -> Self {
        let mut cleaned = Self {
            text: text.into(),
            notes: Vec::new(),
            origins: Vec::new(),
        };
        for strip in [colours, no_break_spaces, prefix::strip, fences] {
            if let Some(step) = strip(&cleaned.text) {
                let first = cleaned.original_span(step.first);
                let note = Diagnostic::note("stripped", step.message, first);
                let (text, origins) = step.rewrite.finish();
                cleaned.text = text.into();
                cleaned.notes.push(note);
                cleaned.origins.push(origins);
            }
        }
        cleaned
    }

    pub(crate) fn is_changed(&self) -> bool {
        !self.origins.is_empty()
    }

    pub(crate) fn original_offset(&self, offset: usize) -> usize {
        let steps = self.origins.iter().rev();
        steps.fold(offset, |offset, step| step.start(offset))
    }

    pub(crate) fn original_span(&self, span: Span) -> Span {
        let start = self.original_offset(span.start);
        let steps = self.origins.iter().rev();
        let end = steps.fold(span.end, |offset, step| step.end(offset));
        Span::new(start, end.max(start))
    }

    /// Moves a finding in the cleaned text to its place in the original.
    pub(crate) fn relocate(&self, diagnostic: &mut Diagnostic) {
        if let Location::Text(span) = &mut diagnostic.location {
            *span = self.original_span(*span);
        }
        if let Some(fix) = &mut diagnostic.fix {
            fix.span = self.original_span(fix.span);
        }
    }
}

/// The first `mark` that no assembler would take. A string or a comment of assembly may hold anything.
fn first_stray(text: &[u8], mark: &[u8]) -> Option<usize> {
    let first = memmem::find(text, mark)?;
    let Some(start) = listing::first_start(text).filter(|&start| start <= first) else {
        return Some(first);
    };
    let mut code = outside_strings(text, start).filter(|&at| text[at] != b';');
    code.find(|&at| text[at..].starts_with(mark))
}

fn colours(text: &[u8]) -> Option<Step> {
    let first = first_stray(text, ESCAPE)?;
    let mut rewrite = Rewrite::default();
    for piece in anstream::adapter::strip_bytes(text) {
        // Each piece is a part of `text`.
        rewrite.put(piece, piece.as_ptr().addr() - text.as_ptr().addr());
    }
    Some(Step {
        rewrite,
        message: "terminal colours were stripped".to_owned(),
        first: Span::new(first, first + ESCAPE.len()),
    })
}

fn no_break_spaces(text: &[u8]) -> Option<Step> {
    let first = first_stray(text, NO_BREAK_SPACE)?;
    let (mut rewrite, mut kept) = (Rewrite::default(), 0);
    for at in memmem::find_iter(text, NO_BREAK_SPACE) {
        rewrite.put(&text[kept..at], kept);
        rewrite.put(b" ", at);
        kept = at + NO_BREAK_SPACE.len();
    }
    rewrite.put(&text[kept..], kept);
    Some(Step {
        rewrite,
        message: "no-break spaces were read as spaces".to_owned(),
        first: Span::new(first, first + NO_BREAK_SPACE.len()),
    })
}

/// Keeps the stretches between fences that have a module. A copy may lack the first fence.
fn fences(text: &[u8]) -> Option<Step> {
    FENCES.iter().find_map(|it| first_stray(text, it))?;
    let fences = lines(text).filter(|it| is_fence(it.1));
    let mut fences = fences
        .map(|(start, line)| Span::new(start, start + line.len()))
        .peekable();
    let first = *fences.peek()?;
    let (mut rewrite, mut start, mut fragment) = (Rewrite::default(), 0, None);
    for fence in fences.chain([Span::new(text.len(), text.len())]) {
        let (stretch, origin) = (
            &text[start..fence.start],
            std::mem::replace(&mut start, fence.end),
        );
        // Beside a module, a few instructions are a quotation from it.
        let has_numbers = || module_starts(stretch).any(|at| !b";O".contains(&stretch[at]));
        if memmem::find(stretch, b"OpMemoryModel").is_some()
            && listing::first_start(stretch).is_some()
            || has_numbers()
        {
            rewrite.put(stretch, origin);
        } else if fragment.is_none() && starts_with_instruction(stretch) {
            fragment = Some((stretch, origin));
        }
    }
    if rewrite.is_empty() {
        let (stretch, origin) = fragment?;
        rewrite.put(stretch, origin);
    }
    Some(Step {
        rewrite,
        message: "a Markdown fence was stripped, with any text around it".to_owned(),
        first,
    })
}

/// A longer row of tildes underlines a title or an error.
fn is_fence(line: &[u8]) -> bool {
    let language = match line.trim_ascii() {
        [b'`', b'`', b'`', b'`', rest @ ..] => rest,
        line => match FENCES.iter().find_map(|it| line.strip_prefix(*it)) {
            Some(rest) => rest,
            None => return false,
        },
    };
    (language.trim_ascii().iter()).all(|it| it.is_ascii_alphanumeric() || b"+-#_".contains(it))
}
