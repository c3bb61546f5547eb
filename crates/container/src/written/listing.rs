//! Assembly: where each listing in a text starts and ends.

use std::iter;

use memchr::{memchr_iter, memmem};
use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_module::{AssemblyOptions, assemble_with_names, starts_with_instruction};

use crate::copied::Cleaned;
use crate::form::{Decoded, Form};
use crate::limits::MAX_MODULES;
use crate::text::{lines, words};

pub(crate) const KEEPING_IDS: AssemblyOptions = AssemblyOptions {
    preserve_numeric_ids: true,
    version: None,
};

/// The line with which a disassembler starts a listing.
const HEADER: &[u8] = b"; SPIR-V";

/// The comment with which `spvlens dis` heads each of several listings.
const HEADING: &[u8] = b"; Module: ";

/// The comments of a header end within so many bytes.
const HEADER_BYTES: usize = 1024;

/// Where the first listing starts.
pub(crate) fn first_start(text: &[u8]) -> Option<usize> {
    if starts_with_instruction(text) {
        return Some(0);
    }
    lines(text).find_map(|(start, line)| {
        let mut words = words(line);
        let is_start = matches!(
            [words.next(), words.next(), words.next()],
            [Some(";"), Some("SPIR-V"), None] | [Some("OpCapability"), Some(_), _]
        ) || line.starts_with(HEADING) && has_header(&text[start..]);
        // A log may put its prefix before the first line of a message alone.
        let before = line.trim_ascii_end().strip_suffix(HEADER);
        let before = before.filter(|it| has_header(&text[start + it.len()..]));
        (is_start.then_some(start)).or(before.map(|it| start + it.len()))
    })
}

/// The text of each listing.
pub(crate) fn all(cleaned: &Cleaned<'_>) -> Vec<Span> {
    let text = &*cleaned.text;
    let Some(first) = first_start(text) else {
        return Vec::new();
    };
    let next = |&start: &usize| next_start(text, start);
    let starts = Vec::from_iter(iter::successors(Some(first), next).take(MAX_MODULES + 1));
    let is_in_log = cleaned.is_changed() || first > 0 || starts.len() > 1 || has_header(text);
    let ends = starts[1..].iter().copied().chain([text.len()]);
    let span = |(&start, end): (&usize, usize)| match is_in_log {
        true => Span::new(start, start + length_in_log(&text[start..end])),
        false => Span::new(start, end),
    };
    starts.iter().zip(ends).map(span).collect()
}

/// Where the listing after the one at `start` starts.
fn next_start(text: &[u8], start: usize) -> Option<usize> {
    let model = start + memmem::find(&text[start..], b"OpMemoryModel")?;
    let is_header = |&at: &usize| text[at] == b';' && has_header(&text[at..]);
    let header_after = |from: usize| {
        memchr_iter(b';', &text[from..])
            .map(|it| from + it)
            .find(is_header)
    };
    // Most texts have no other header, and need not be read word by word.
    header_after(model)?;
    // A header may be in a string, but no string comes after a function, and the log's quotes need not pair.
    let mut code = outside_strings(text, start).filter(|&at| at > model);
    header_after(code.find(|at| is_header(at) || text[*at..].starts_with(b"OpFunctionEnd"))?)
}

/// Whether `text` starts with a header's comments, and then with a capability.
pub(crate) fn has_header(text: &[u8]) -> bool {
    let start = text[..text.len().min(HEADER_BYTES)].trim_ascii_start();
    let mut lines = lines(start).map(|it| it.1.trim_ascii());
    (start.starts_with(HEADING) || start.starts_with(HEADER) && lines.next() == Some(HEADER))
        && (lines.find(|it| !it.is_empty() && !it.starts_with(b";")))
            .is_some_and(|it| it.starts_with(b"OpCapability"))
}

/// Whether the listing at `span` is all of `text`, or has what a module has and a quotation from one lacks.
pub(crate) fn is_whole(text: &[u8], span: Span) -> bool {
    let has = |name: &[u8]| memmem::find(&text[span.range()], name).is_some();
    span == Span::new(0, text.len()) && starts_with_instruction(text)
        || has(b"OpMemoryModel") && has(b"OpFunctionEnd")
}

/// The name in the heading that `listing` starts with.
pub(crate) fn heading(listing: &[u8]) -> Option<&[u8]> {
    let rest = listing.trim_ascii_start().strip_prefix(HEADING)?;
    rest.split(|it| b"\r\n".contains(it)).next()
}

/// A listing ends at the first line after its last function that is not assembly.
fn length_in_log(listing: &[u8]) -> usize {
    let Some(last) = memmem::rfind(listing, b"OpFunctionEnd") else {
        return listing.len();
    };
    let is_assembly = |line: &[u8]| {
        matches!(
            line.trim_ascii(),
            [] | [b';' | b'%' | b'!', ..] | [b'O', b'p', b'A'..=b'Z', ..]
        )
    };
    let mut after = lines(&listing[last..]).skip(1);
    (after.find(|it| !is_assembly(it.1))).map_or(listing.len(), |(start, _)| last + start)
}

/// From `start` on, the offset of each byte that is in no string and no comment, and of each comment.
pub(crate) fn outside_strings(text: &[u8], start: usize) -> impl Iterator<Item = usize> {
    let (mut next, mut is_quoted) = (start, false);
    iter::from_fn(move || {
        loop {
            let at = next;
            next += 1;
            match *text.get(at)? {
                b'\\' => next += 1,
                b'"' => is_quoted = !is_quoted,
                _ if is_quoted => {}
                b';' => {
                    next =
                        memchr::memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |it| at + it);
                    return Some(at);
                }
                _ => return Some(at),
            }
        }
    })
}

/// Assembles the listing at `span`, with a note for any text on either side of it.
pub(crate) fn decode(text: &[u8], span: Span, options: AssemblyOptions) -> Decoded {
    let (assembled, names) = assemble_with_names(&text[..span.end], span.start, options);
    let line_at = |start: usize| {
        let length = lines(&text[start..]).next().map_or(0, |it| it.1.len());
        Span::new(start, start + length)
    };
    let before = (span.start > 0).then(|| {
        let message = "the text before this line was ignored";
        Diagnostic::note("text-before", message, line_at(span.start))
    });
    let after = (span.end < text.len()).then(|| {
        let message = "the text from this line on was ignored";
        Diagnostic::note("text-after", message, line_at(span.end))
    });
    Decoded {
        form: Form::Assembly,
        span,
        bytes: (assembled.words.iter().flat_map(|it| it.to_le_bytes())).collect(),
        diagnostics: (before.into_iter().chain(assembled.diagnostics).chain(after)).collect(),
        names,
    }
}
