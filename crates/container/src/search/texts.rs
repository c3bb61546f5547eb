//! The modules in a text that a search comes upon.

use std::io::{self, Cursor};

use spvlens_diagnostic::Location;

use super::{FoundModule, Input, Place, Search};
use crate::copied::{Cleaned, module_starts};
use crate::form::is_binary;
use crate::limits::{MAX_FINDINGS, MAX_FOUND_BYTES};
use crate::text::{LineCounter, decode_text, line_start};
use crate::written::{self, Written, listing, name};

/// A list with a fault keeps its column up to this.
const MAX_INDENT_BYTES: usize = 200;

impl Search {
    pub(super) fn text(&mut self, place: &Place, file: &[u8]) -> io::Result<()> {
        let (text, is_meant) = (decode_text(file), self.is_meant(place));
        // Most texts in an archive have no module, and this is the quickest way to see that.
        if !is_meant && module_starts(&text).next().is_none() {
            return Ok(());
        }
        let cleaned = Cleaned::of(&text);
        let all = written::modules(&cleaned, is_meant, MAX_FOUND_BYTES);
        let (is_alone, mut lines) = (all.len() == 1, LineCounter::default());
        if place.path.is_empty() && all.len() > 1 {
            self.is_container = true;
            for mut note in cleaned.notes.clone() {
                note.location = Location::Byte(0);
                self.report(note);
            }
        }
        for module in all {
            let (span, first) = (module.span(), self.modules.len());
            let start = cleaned.original_offset(span.start);
            let lines_before = lines.before(&text, start);
            let name = name::of(&cleaned.text, &module);
            let unnamed = if is_alone {
                String::new()
            } else {
                format!("line {}", lines_before + 1)
            };
            let inner = Place {
                path: place.path_of(name.as_ref().unwrap_or(&unnamed)),
                offset: 0,
                depth: place.depth + 1,
            };
            let is_named_by_place = name.is_none() && !is_alone;
            let as_file = |file| FoundModule::new(inner.path.clone(), is_named_by_place, 0, file);
            match module {
                Written::Listing(_) if is_alone && listing::first_start(&text).is_some() => {
                    self.add(as_file(text.clone()));
                }
                Written::Listing(_) => self.add(as_file(cleaned.text[span.range()].to_vec())),
                Written::Numbers(decoded) if !decoded.diagnostics.is_empty() => {
                    // Loading it finds the fault again. The first few keep the place that they have in the whole text.
                    self.faulty_texts += 1;
                    let lines = if self.faulty_texts <= MAX_FINDINGS {
                        lines_before
                    } else {
                        0
                    };
                    let line = line_start(&cleaned.text, span.start, MAX_INDENT_BYTES)
                        .unwrap_or(span.start);
                    let margin =
                        [&b"\n".repeat(lines)[..], &b" ".repeat(span.start - line)].concat();
                    self.add(as_file([&margin, &cleaned.text[span.range()]].concat()));
                }
                Written::Numbers(decoded)
                    if is_binary(&decoded.bytes) && !super::has_second_header(&decoded.bytes) =>
                {
                    self.add(as_file(decoded.bytes));
                }
                Written::Numbers(decoded) => {
                    self.visit(&inner, Input::Seekable(&mut Cursor::new(decoded.bytes)))?
                }
            }
            for found in &mut self.modules[first..] {
                found.offset = place.offset + start as u64;
            }
            if self.is_stopped() {
                break;
            }
        }
        Ok(())
    }
}
