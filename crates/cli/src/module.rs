//! `spvlens dis` and `spvlens asm`.

use std::cell::LazyCell;
use std::io::Write;
use std::path::Path;

use spvlens_engine::{Assembly, Contents, Disassembly, TextOptions};
use spvlens_protocol::{Diagnostic, Severity};

use crate::arguments::{Asm, Dis};
use crate::failure::{Done, Failure};
use crate::input::{Input, Source};
use crate::output::Output;
use crate::report::Reporter;

pub(crate) fn dis(arguments: &Dis, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let (name, file) = read(&arguments.file, Disassembly::read)?;
    let options = TextOptions {
        raw_id: arguments.raw_id,
        no_header: arguments.no_header,
        no_indent: arguments.no_indent,
        offsets: arguments.offsets,
    };
    // A stream gets its first lines before the module is checked.
    let diagnostics = LazyCell::new(|| file.diagnostics());
    let has_errors = || diagnostics.iter().any(|it| it.severity == Severity::Error);
    let written = if file.has_module() {
        Output::at(arguments.output.as_deref())
            .write(out, has_errors, |out| file.write(options, out))
    } else {
        Ok(())
    };
    report(&name, file.text(), &diagnostics, reporter);
    written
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
    let assemble = |file: Contents<'_>| {
        Assembly::of(
            &file,
            arguments.preserve_numeric_ids,
            arguments.target_env.as_deref(),
        )
    };
    let (name, assembly) = read(&arguments.file, assemble)?;
    reporter.in_text(&Source::whole(&name, &assembly.text), &assembly.diagnostics);
    assembly.bytes.map_or(Ok(()), |bytes| {
        Output::at(Some(&arguments.output)).write(
            out,
            || reporter.has_errors(),
            |out| out.write_all(&bytes),
        )
    })
}

/// The file's name and what `convert` makes of it.
pub(crate) fn read<T>(
    path: &Path,
    convert: impl FnOnce(Contents<'static>) -> T,
) -> Result<(String, T), Failure> {
    let input = Input::open(path)?;
    Ok((input.name.clone(), convert(input.bytes()?)))
}
