//! `spvlens decompile`.

use std::io::Write;

use spvlens_engine::decompile_file;
use spvlens_protocol::Severity;
use spvlens_protocol::code::Options;

use crate::arguments::Decompile;
use crate::failure::Done;
use crate::module::{read, report};
use crate::output::Output;
use crate::report::Reporter;

pub(crate) fn run(arguments: &Decompile, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let options = Options {
        entry: arguments.entry.clone(),
        names: Vec::new(),
    };
    let (name, (decompiled, source)) = read(&arguments.file, |it| decompile_file(it, &options))?;
    let (text, diagnostics) = (decompiled.text, decompiled.diagnostics);
    let has_errors = diagnostics.iter().any(|it| it.severity == Severity::Error);
    let written = if text.is_empty() && has_errors {
        Ok(())
    } else {
        let output = Output::at(arguments.output.as_deref());
        output.write(out, || has_errors, |out| out.write_all(text.as_bytes()))
    };
    report(&name, &source, &diagnostics, reporter);
    written
}
