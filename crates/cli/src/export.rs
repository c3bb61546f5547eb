//! `spvlens export`.

use std::io::Write;

use spvlens_engine::SizeLimit;
use spvlens_protocol::export::Export;

use crate::arguments;
use crate::failure::Failure;
use crate::input::{Input, Source};
use crate::output::Output;
use crate::report::Reporter;

pub(crate) fn run(
    arguments: arguments::Export,
    out: &mut dyn Write,
    reporter: &mut Reporter,
) -> Result<(), Failure> {
    let mut request = Export {
        format: arguments.format,
        kinds: (arguments.list || !arguments.kinds.is_empty()).then_some(arguments.kinds),
        ..Default::default()
    };
    let mut bytes = spvlens_engine::Contents::from(&[]);
    if let Some(path) = &arguments.grammar {
        let input = Input::open(path)?.limited(SizeLimit::GRAMMAR);
        request.grammar = Some(input.name.clone());
        bytes = input.bytes()?;
    }
    let exported = spvlens_engine::export(&request, &bytes);

    let (in_grammar, in_call): (Vec<_>, Vec<_>) = exported
        .diagnostics
        .into_iter()
        .partition(|diagnostic| diagnostic.line.is_some());
    if let Some(name) = &request.grammar {
        let text = spvlens_engine::grammar_text(&bytes);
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
    if exported.text.is_empty() {
        return Ok(());
    }
    Output::at(arguments.output.as_deref()).write(
        out,
        || reporter.has_errors(),
        |out| out.write_all(exported.text.as_bytes()),
    )
}
