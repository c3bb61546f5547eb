//! Whether a module is whole and understood, so that what was not found in it is not there.

use spvlens_diagnostic::{Diagnostic, Location};
use spvlens_grammar::{Kind, Opcode};

use crate::module::{Instruction, Module};

/// Findings that leave the meaning of every instruction known.
const HARMLESS: [&str; 3] = ["big-endian", "padding", "large-bound"];

impl Module {
    /// The first error in the text or the gzip data that it came in. Instructions may be lost there.
    pub fn form_error(&self) -> Option<&str> {
        self.form_error.as_deref()
    }

    /// Records the [`form_error`](Self::form_error).
    pub fn set_form_error(&mut self, message: String) {
        self.form_error = Some(message);
    }

    /// The gravest sign that instructions are lost, damaged or unknown.
    ///
    /// A module that is cut off between two functions shows only as an id that is undefined.
    pub fn damage(&self) -> Option<String> {
        self.form_error.clone().or_else(|| {
            let found = self.diagnostics().into_iter();
            let harmful = found.filter(|it| !HARMLESS.contains(&it.code));
            let gravest = harmful.min_by_key(|it| !it.is_error())?;
            Some(gravest.message)
        })
    }

    /// A warning if it lacks a part that every module has (specification 2.4 and 2.16.1).
    pub fn missing_part(&self) -> Option<Diagnostic> {
        let preamble = || {
            self.instructions()
                .take_while(|it| it.opcode() != Opcode::Function)
        };
        let is_entry_or_linkage = |it: Instruction<'_>| match it.opcode() {
            Opcode::EntryPoint | Opcode::ConditionalEntryPointINTEL => true,
            Opcode::Capability => it
                .word(1)
                .and_then(|value| Kind::Capability.by_value(value))
                .is_some_and(|capability| {
                    let mut brought = capability.implies().into_iter().chain([capability]);
                    brought.any(|it| it.name() == "Linkage")
                }),
            _ => false,
        };
        // A graph's entry point comes after the functions.
        let has_graph = || {
            self.instructions()
                .any(|it| it.opcode() == Opcode::GraphEntryPointARM)
        };
        let message = if !preamble().any(|it| it.opcode() == Opcode::MemoryModel) {
            "the module has no `OpMemoryModel`, so it is cut short or only a fragment"
        } else if !preamble().any(is_entry_or_linkage) && !has_graph() {
            "the module has no entry point and does not declare `Linkage`, so it is cut short or only a fragment"
        } else {
            return None;
        };
        let last = self.instruction(self.instructions().len().checked_sub(1)?)?;
        Some(Diagnostic::warning(
            "incomplete-module",
            message,
            Location::Byte(last.offset()),
        ))
    }

    /// Whether the file goes on after the last whole instruction to this byte, or is cut off there.
    pub fn is_past_instructions(&self, offset: usize) -> bool {
        let is_cut = self.framing.iter().any(Diagnostic::is_error);
        let end = self.words().len() * 4;
        (end..end + self.unread.len() + usize::from(is_cut)).contains(&offset)
    }
}
