//! Whole files, which no reply could hold: the command disassembles and assembles through these.

use std::io::{self, Write};

use spvlens_container::{Loaded, assemble_copied, decode_text, printable, zero_byte_error};
use spvlens_diagnostic::Positions;
use spvlens_module::{AssemblyOptions, Contents, TextOptions, target_version};
use spvlens_protocol::Diagnostic;

/// A file in any form, to be written out as assembly.
#[derive(Debug)]
pub struct Disassembly(Loaded);

impl Disassembly {
    /// Reads a file.
    pub fn read<'a>(file: impl Into<Contents<'a>>) -> Self {
        Self(spvlens_container::load(file))
    }

    /// Whether it holds a module, or part of one.
    pub fn has_module(&self) -> bool {
        self.0.module.is_some()
    }

    /// What is wrong with it.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        super::diagnostics(&self.0)
    }

    /// The text that the diagnostics with a line are about.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Writes what spirv-dis would, for as much of the module as could be read.
    ///
    /// # Errors
    ///
    /// Only those of `out`.
    pub fn write(&self, options: TextOptions, out: &mut dyn Write) -> io::Result<()> {
        self.0
            .module
            .iter()
            .try_for_each(|module| module.write_text(options, out))
    }
}

/// What a file of assembly text gives.
#[derive(Debug)]
pub struct Assembly {
    /// The module, unless there is an error.
    pub bytes: Option<Vec<u8>>,
    /// Findings in the text.
    pub diagnostics: Vec<Diagnostic>,
    /// That text, if there are any.
    pub text: String,
}

impl Assembly {
    /// Assembles as spirv-as does. Without one of the [`target_environments`](crate::target_environments), the text's version
    /// comment counts.
    pub fn of(file: &[u8], preserve_numeric_ids: bool, environment: Option<&str>) -> Self {
        let version = environment.and_then(target_version);
        let source = decode_text(file);
        let mut assembled = assemble_copied(
            &source,
            AssemblyOptions {
                preserve_numeric_ids,
                version,
            },
        );
        let has_errors = assembled.diagnostics.iter().any(|it| it.is_error());
        if has_errors && let Some(cause) = zero_byte_error("not-text", &source) {
            assembled.diagnostics = vec![cause];
        }
        let found = &assembled.diagnostics;
        let text = if found.is_empty() {
            String::new()
        } else {
            printable(&source)
        };
        let positions = Positions::new(&text);
        Self {
            bytes: (!has_errors).then(|| {
                assembled
                    .words
                    .iter()
                    .flat_map(|it| it.to_le_bytes())
                    .collect()
            }),
            diagnostics: found
                .iter()
                .map(|it| Diagnostic::in_text(it, &positions))
                .collect(),
            text,
        }
    }
}
