//! `spvlens decompile`.

use std::io::Write;

use spvlens_engine::decompile_file;
use spvlens_protocol::Severity;
use spvlens_protocol::code::Options;

use crate::arguments::Decompile;
use crate::failure::Done;
use crate::in_turn::InTurn;
use crate::listing::report;
use crate::output::Output;
use crate::report::Reporter;

pub(crate) fn run(arguments: &Decompile, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let options = Options {
        entry: arguments.entry.clone(),
        names: Vec::new(),
    };
    let decompile = |it| decompile_file(it, &options);
    let file = InTurn::read(&arguments.file, &arguments.choice, decompile, reporter);
    let all = || file.modules.iter().map(|(_, (decompiled, _))| decompiled);
    let mut diagnostics = all().flat_map(|it| &it.diagnostics);
    let has_errors = file.has_failures() || diagnostics.any(|it| it.severity == Severity::Error);
    let write = |out: &mut dyn Write| {
        all().enumerate().try_for_each(|(index, decompiled)| {
            file.heading(index, "// ", out)?;
            out.write_all(decompiled.text.as_bytes())
        })
    };
    let written = if has_errors && all().all(|it| it.text.is_empty()) {
        Ok(())
    } else {
        Output::at(arguments.output.as_deref()).write(out, || has_errors, write)
    };
    for (name, (decompiled, source)) in &file.modules {
        report(&name.to_string(), source, &decompiled.diagnostics, reporter);
    }
    written.and(file.finish(reporter))
}
