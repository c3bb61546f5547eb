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

/// Keeps the stretches between fences in which a module starts. A copy may lack the first fence.
fn fences(text: &[u8]) -> Option<Step> {
    FENCES.iter().find_map(|it| first_stray(text, it))?;
    let mut fences = lines(text).filter_map(|(start, line)| {
        let mark = line.trim_ascii();
        let is_fence = FENCES.iter().any(|it| mark.starts_with(it))
            && !mark.contains(&b'"')
            && mark.split(u8::is_ascii_whitespace).count() <= 3;
        is_fence.then_some(Span::new(start, start + line.len()))
    });
    let first = fences.next()?;
    let end = Span::new(text.len(), text.len());
    let (mut rewrite, mut start) = (Rewrite::default(), 0);
    let mut stretches = Vec::new();
    for fence in [first].into_iter().chain(fences).chain([end]) {
        stretches.push(start..fence.start);
        start = fence.end;
    }
    // With pairs of fences, what is outside them is prose, which may mention a module.
    let are_paired = stretches.len() % 2 == 1;
    let blocks = stretches
        .into_iter()
        .skip(are_paired.into())
        .step_by(1 + usize::from(are_paired));
    let (whole, others): (Vec<_>, Vec<_>) =
        blocks.partition(|it| module_starts(&text[it.clone()]).next().is_some());
    // Beside a module, a few instructions are a quotation from it.
    let fragment = others
        .into_iter()
        .find(|it| starts_with_instruction(&text[it.clone()]));
    let fragment = fragment.filter(|_| whole.is_empty());
    for block in whole.into_iter().chain(fragment) {
        rewrite.put(&text[block.clone()], block.start);
    }
    (!rewrite.is_empty()).then(|| Step {
        rewrite,
        message: "a Markdown fence was stripped, with any text around it".to_owned(),
        first,
    })
}
