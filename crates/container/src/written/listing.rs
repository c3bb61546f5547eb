//! Assembly: where each listing in a text starts and ends.

use std::iter;

use memchr::memmem;
use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_module::{AssemblyOptions, assemble_with_names, starts_with_instruction};

use crate::copied::Cleaned;
use crate::form::{Decoded, Form};
use crate::text::{lines, words};

pub(crate) const KEEPING_IDS: AssemblyOptions = AssemblyOptions {
    preserve_numeric_ids: true,
    version: None,
};

/// The line with which a disassembler starts a listing.
const HEADER: &[u8] = b"; SPIR-V";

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
        );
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
    let mut starts = vec![first];
    // Most texts have one header at most, and need not be read.
    let model = memmem::find(&text[first..], b"OpMemoryModel").map_or(text.len(), |it| first + it);
    if memmem::find(&text[model..], HEADER).is_some() {
        let mut has_model = false;
        for at in outside_strings(text, first) {
            has_model |= text[at..].starts_with(b"OpMemoryModel");
            if has_model && text[at] == b';' && has_header(&text[at..]) {
                has_model = false;
                starts.push(at);
            }
        }
    }
    let is_in_log = cleaned.is_changed() || first > 0 || starts.len() > 1;
    let ends = starts[1..].iter().copied().chain([text.len()]);
    let span = |(&start, end): (&usize, usize)| match is_in_log {
        true => Span::new(start, start + length_in_log(&text[start..end])),
        false => Span::new(start, end),
    };
    starts.iter().zip(ends).map(span).collect()
}

/// Whether `text` starts with a header's comments, and then with a capability.
pub(crate) fn has_header(text: &[u8]) -> bool {
    let start = text[..text.len().min(HEADER_BYTES)].trim_ascii_start();
    let mut lines = lines(start).map(|it| it.1.trim_ascii());
    lines.next() == Some(HEADER)
        && (lines.find(|it| !it.is_empty() && !it.starts_with(b";")))
            .is_some_and(|it| it.starts_with(b"OpCapability"))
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
        let message = "the text before this line was passed over";
        Diagnostic::note("text-before", message, line_at(span.start))
    });
    let after = (span.end < text.len()).then(|| {
        let message = "the text from this line on was passed over";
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
