//! Each subcommand: a request to the engine, and its reply as lines.

use std::io::Write;

use clap::CommandFactory;
use serde::Serialize;
use spvlens_protocol::fold::Folded;
use spvlens_protocol::intrinsics::{Checked, Declared};
use spvlens_protocol::paste::Explained;
use spvlens_protocol::pipeline::Pipeline;
use spvlens_protocol::reference::Matches;
use spvlens_protocol::reflect::Reflected;

use crate::arguments::{Arguments, Command};
use crate::failure::{Done, Failure};
use crate::json::json_line;
use crate::report::Reporter;

pub(crate) fn run(command: Command, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    match command {
        Command::Dis(arguments) => crate::listing::dis(&arguments, out, reporter),
        Command::Asm(arguments) => crate::listing::asm(&arguments, out, reporter),
        Command::Decompile(arguments) => crate::decompile::run(&arguments, out, reporter),
        Command::Diff(arguments) => crate::diff::run(&arguments, out, reporter),
        Command::Extract(arguments) => {
            with_refusal::<crate::extract::Listed>(arguments.json, out, |out| {
                crate::extract::run(&arguments, out, reporter)
            })
        }
        Command::Val(arguments) => crate::validate::run(&arguments, out, reporter),
        Command::Needs(arguments) => crate::needs::run(&arguments, out, reporter),
        Command::Reflect(arguments) => with_refusal::<Reflected>(arguments.json, out, |out| {
            crate::reflect::run(&arguments, out, reporter)
        }),
        Command::Pipeline(arguments) => with_refusal::<Pipeline>(arguments.json, out, |out| {
            crate::pipeline::run(&arguments, out, reporter)
        }),
        Command::Explain(arguments) => with_refusal::<Explained>(arguments.json, out, |out| {
            crate::explain::run(&arguments, out, reporter)
        }),
        Command::Query(arguments) => with_refusal::<Matches>(arguments.json, out, |out| {
            crate::query::run(&arguments, out, reporter)
        }),
        Command::Export(arguments) => crate::export::run(arguments, out, reporter),
        Command::Mangle(arguments) => crate::mangle::mangle(arguments, out, reporter),
        Command::Demangle(arguments) => crate::mangle::demangle(arguments, out, reporter),
        Command::Builtins(arguments) => crate::mangle::builtins(arguments, out, reporter),
        Command::Fold(arguments) => {
            let arguments = crate::fold::with_late_switches(arguments)?;
            with_refusal::<Folded>(arguments.json, out, |out| {
                crate::fold::fold(arguments, out, reporter)
            })
        }
        Command::Operations(arguments) => crate::fold::operations(&arguments, out, reporter),
        Command::Intrinsics(arguments) => with_refusal::<Checked>(arguments.json, out, |out| {
            crate::intrinsics::check(arguments, out, reporter)
        }),
        Command::Declare(arguments) => with_refusal::<Declared>(arguments.json, out, |out| {
            crate::intrinsics::declare(&arguments, out, reporter)
        }),
        Command::Completions { shell } => {
            // The generator panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "spvlens", &mut script);
            Ok(out.write_all(&script)?)
        }
    }
}

/// Runs a command. As JSON, an input that is refused gets its line too: an empty `Reply` with
/// the error.
fn with_refusal<Reply: Default + Serialize>(
    is_json: bool,
    out: &mut dyn Write,
    command: impl FnOnce(&mut dyn Write) -> Done,
) -> Done {
    let done = command(out);
    if let (true, Err(Failure::BadInput { name, diagnostic })) = (is_json, &done) {
        let mut line = serde_json::json!(Reply::default());
        line["file"] = name.as_str().into();
        line["diagnostics"] = serde_json::json!([diagnostic]);
        json_line(&line, out)?;
    }
    done
}
