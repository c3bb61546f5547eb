//! Where the words of a module stand in the assembly that it was loaded from.

use spvlens_diagnostic::{Diagnostic, Location, Span};
use spvlens_module::{Module, word_origins};

use crate::copied::Cleaned;
use crate::written::listing::KEEPING_IDS;
use crate::written::{self, Written};

/// The text of each opcode and each id in a module's assembly.
#[derive(Debug)]
pub struct TextPlaces<'t> {
    text: &'t str,
    origins: Vec<(usize, Span)>,
}

impl<'t> TextPlaces<'t> {
    /// None unless `text` is one listing. This assembles it once more.
    pub fn of(text: &'t str) -> Option<Self> {
        let cleaned = Cleaned::of(text.as_bytes());
        let [Written::Listing(listing)] = written::modules(&cleaned, true, 0)[..] else {
            return None;
        };
        let mut origins = word_origins(&cleaned.text[listing.range()], KEEPING_IDS);
        for (_, span) in &mut origins {
            let moved = Span::new(listing.start + span.start, listing.start + span.end);
            *span = cleaned.original_span(moved);
        }
        Some(Self { text, origins })
    }

    /// The text of the word at this byte, or else of the last opcode or id before it. The header has none.
    pub fn span_at(&self, offset: usize) -> Option<Span> {
        self.origin(offset).map(|(_, span)| span)
    }

    /// Moves one of the diagnostics of `module` from its byte to its text.
    pub fn relocate(&self, module: &Module, diagnostic: &mut Diagnostic) {
        let Location::Byte(offset) = diagnostic.location else {
            return;
        };
        let Some((word, span)) = self.origin(offset) else {
            return;
        };
        diagnostic.location = span.into();
        // The text may have a name for the id, and shows no offsets.
        let name = self.text.get(span.range()).filter(|it| it.starts_with('%'));
        if let Some((name, id)) = name.zip(module.words().get(word)) {
            diagnostic.message = diagnostic.message.replacen(&format!("%{id}"), name, 1);
        }
        let start = module
            .index_at(offset)
            .and_then(|index| module.instruction(index))
            .map_or(0, |it| it.offset());
        diagnostic.message = diagnostic
            .message
            .replacen(&format!(" at {start:#x}"), "", 1);
    }

    fn origin(&self, offset: usize) -> Option<(usize, Span)> {
        let count = self.origins.partition_point(|it| it.0 <= offset / 4);
        self.origins[..count].last().copied()
    }
}
