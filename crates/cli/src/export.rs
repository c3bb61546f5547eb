//! `spvlens export`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use spvlens_protocol::export::Export;
use spvlens_protocol::record;

use crate::input::{Input, Source};
use crate::report::Reporter;
use crate::{Failure, arguments};

pub(crate) fn run(
    arguments: arguments::Export,
    out: &mut dyn Write,
    reporter: &mut Reporter,
) -> Result<(), Failure> {
    let mut request = record!(Export {
        format: arguments.format,
        kinds: (arguments.list || !arguments.kinds.is_empty()).then_some(arguments.kinds),
    });
    let mut bytes = spvlens_engine::Contents::from(&[]);
    if let Some(path) = &arguments.grammar {
        let input = Input::open(path)?;
        if let Some(too_large) = spvlens_engine::refuse_grammar_size(input.size) {
            reporter.in_text(&Source::whole(&input.name, ""), &[too_large]);
            return Ok(());
        }
        request.grammar = Some(input.name.clone());
        bytes = input.bytes()?;
    }
    let exported = spvlens_engine::export(&request, &bytes).map_err(Failure::Refused)?;

    let (in_grammar, in_call): (Vec<_>, Vec<_>) = exported
        .diagnostics
        .into_iter()
        .partition(|diagnostic| diagnostic.line.is_some());
    if let Some(name) = &request.grammar {
        let text = spvlens_engine::grammar_text(&bytes).unwrap_or_default();
        reporter.in_text(&Source::whole(name, &text), &in_grammar);
    }
    if !in_call.is_empty() {
        let reasons: String = in_call.into_iter().map(|d| d.message + "\n").collect();
        return Err(Failure::Refused(
            reasons + "`--list` shows the kinds that can be exported",
        ));
    }

    if arguments.list {
        let mut kinds = exported.kinds.iter();
        return Ok(kinds.try_for_each(|kind| writeln!(out, "{}", kind.name))?);
    }
    match arguments.output.filter(|path| path != Path::new("-")) {
        Some(_) if exported.text.is_empty() => Ok(()),
        Some(path) => write_whole(&path, &exported.text).map_err(|source| Failure::Write {
            name: path.display().to_string(),
            source,
        }),
        None => Ok(out.write_all(exported.text.as_bytes())?),
    }
}

/// Leaves no part of a file behind, which a build system would take for an up-to-date one.
fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create(path)?.write_all(text.as_bytes());
    if written.is_err() && fs::symlink_metadata(path).is_ok_and(|file| file.is_file()) {
        // The failure to write is the one worth reporting.
        _ = fs::remove_file(path);
    }
    written
}
