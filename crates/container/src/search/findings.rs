//! What a search has found and has to say, within the limits on both.

use std::io;

use spvlens_diagnostic::{Diagnostic, Location, Severity};

use super::{Found, FoundModule, Place, Search, is_text, names};
use crate::foreign;
use crate::form::is_binary;
use crate::limits::{MAX_FINDINGS, MAX_FOUND_BYTES, MAX_MODULES, max_unpacked_bytes};
use crate::text::decode_text;

impl Search {
    pub(super) fn add(&mut self, module: FoundModule) {
        self.found_bytes += module.file.len() as u64;
        if self.modules.len() == MAX_MODULES {
            self.stop(
                &Place::default(),
                format!("the file has more than {MAX_MODULES} modules"),
            );
        } else if self.found_bytes > MAX_FOUND_BYTES {
            let limit = MAX_FOUND_BYTES >> 20;
            self.stop(
                &Place::default(),
                format!("the file's modules total more than {limit} MiB"),
            );
        } else {
            self.modules.push(module);
        }
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.is_past_limit || self.allowance.is_exceeded()
    }

    pub(super) fn stop(&mut self, place: &Place, why: String) {
        if !std::mem::replace(&mut self.is_past_limit, true) {
            let message = format!("the search stopped at a limit: {why}");
            self.diagnostics
                .push(Diagnostic::error("search-limit", message, place.location()));
        }
    }

    pub(super) fn pass_over(&mut self, place: &Place, why: &str) {
        let message = format!("{} was not searched: {why}", place.title());
        self.report_at(place, Severity::Warning, "not-searched", message);
    }

    /// Reports why the search of a file failed, if it did and no limit is the cause.
    pub(super) fn conclude(&mut self, place: &Place, searched: io::Result<()>) {
        if let Some(cause) = searched.err().filter(|_| !self.is_stopped()) {
            let cause = cause.to_string().replace(char::is_control, "?");
            let message = format!(
                "{} is cut short or damaged, so modules may be missing: {cause}",
                place.title()
            );
            self.report_at(place, Severity::Error, "bad-archive", message);
        }
    }

    pub(super) fn report_at(
        &mut self,
        place: &Place,
        severity: Severity,
        code: &'static str,
        message: String,
    ) {
        self.report(Diagnostic::new(severity, code, message, place.location()));
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        match self.diagnostics.len() < MAX_FINDINGS {
            true => self.diagnostics.push(diagnostic),
            false => self.unlisted.push(diagnostic.severity),
        }
    }

    pub(super) fn finish(mut self, size: u64) -> Found {
        let whole = Place::default();
        if self.allowance.is_exceeded() {
            let limit = max_unpacked_bytes(size) >> 20;
            self.stop(&whole, format!("the file unpacks to more than {limit} MiB"));
        }
        if let Some(&severity) = self.unlisted.iter().max() {
            let message = format!(
                "further members that were not searched in full: {}",
                self.unlisted.len()
            );
            self.diagnostics.push(Diagnostic::new(
                severity,
                "more-findings",
                message,
                whole.location(),
            ));
        }
        // A text's one array has a name, and yet `load` reads it.
        let is_one_module = match &self.modules[..] {
            [only] => !only.is_named_by_place && (only.name.is_empty() || is_text(&self.start)),
            all => all.is_empty(),
        };
        let is_container = self.is_container || self.is_past_limit || !is_one_module;
        let has_error = self.diagnostics.iter().any(Diagnostic::is_error);
        if self.modules.is_empty() && !has_error && !self.options.may_be_anything {
            let none = Diagnostic::error(
                "no-modules",
                "no SPIR-V module was found in this file",
                Location::Byte(0),
            );
            let is_told = is_container || is_binary(&self.start);
            self.diagnostics.push(if is_told {
                none
            } else {
                foreign::describe(&decode_text(&self.start))
            });
        }
        names::settle(&mut self.modules);
        Found {
            modules: self.modules,
            is_container,
            diagnostics: self.diagnostics,
        }
    }
}
