//! `spvlens dis` and `spvlens asm`.

use std::cell::LazyCell;
use std::io::Write;

use spvlens_engine::{Assembly, Disassembly, TextOptions};
use spvlens_protocol::{Diagnostic, Severity};

use crate::arguments::{Asm, Dis};
use crate::failure::Done;
use crate::in_turn::InTurn;
use crate::input::{Input, Source};
use crate::output::Output;
use crate::report::Reporter;

pub(crate) fn dis(arguments: &Dis, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let file = InTurn::read(
        &arguments.file,
        &arguments.choice,
        Disassembly::read,
        reporter,
    );
    let options = TextOptions {
        raw_id: arguments.raw_id,
        no_header: arguments.no_header,
        no_indent: arguments.no_indent,
        offsets: arguments.offsets,
    };
    // A stream gets its first lines before the modules are checked.
    let diagnostics =
        LazyCell::new(|| Vec::from_iter(file.modules.iter().map(|it| it.1.diagnostics())));
    let has_errors = || {
        file.has_failures()
            || diagnostics
                .iter()
                .flatten()
                .any(|it| it.severity == Severity::Error)
    };
    let write = |out: &mut dyn Write| {
        file.modules
            .iter()
            .enumerate()
            .try_for_each(|(index, (_, module))| {
                file.heading(index, "; ", out)?;
                module.write(options, out)
            })
    };
    let written = if file.modules.iter().any(|it| it.1.has_module()) {
        Output::at(arguments.output.as_deref()).write(out, has_errors, write)
    } else {
        Ok(())
    };
    for ((name, module), diagnostics) in file.modules.iter().zip(&*diagnostics) {
        report(&name.to_string(), module.text(), diagnostics, reporter);
    }
    drop(diagnostics);
    written.and(file.finish(reporter))
}

/// Reports the findings in a file: those with a line in its `text`, and the others at their offsets.
pub(crate) fn report(name: &str, text: &str, diagnostics: &[Diagnostic], reporter: &mut Reporter) {
    let (in_text, in_binary): (Vec<_>, Vec<_>) = diagnostics
        .iter()
        .cloned()
        .partition(|it| it.line.is_some());
    reporter.in_text(&Source::whole(name, text), &in_text);
    reporter.in_binary(name, &in_binary);
}

pub(crate) fn asm(arguments: &Asm, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let input = Input::open(&arguments.file)?;
    let (name, file) = (input.name.clone(), input.bytes()?);
    let assembly = Assembly::of(
        &file,
        arguments.preserve_numeric_ids,
        arguments.target_env.as_deref(),
    );
    reporter.in_text(&Source::whole(&name, &assembly.text), &assembly.diagnostics);
    assembly.bytes.map_or(Ok(()), |bytes| {
        Output::at(Some(&arguments.output)).write(
            out,
            || reporter.has_errors(),
            |out| out.write_all(&bytes),
        )
    })
}
