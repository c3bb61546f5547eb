//! Each subcommand: a request to the engine, and its reply as lines.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use spvlens_engine::{Disassembly, TextOptions};
use spvlens_protocol::record;

use crate::Failure;
use crate::arguments::{Command, Dis};
use crate::input::Input;
use crate::report::Reporter;

pub(crate) type Done = Result<(), Failure>;

pub(crate) fn run(command: Command, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    match command {
        Command::Dis(arguments) => dis(&arguments, out, reporter),
        Command::Query(arguments) => crate::query::run(&arguments, out, reporter),
        Command::Export(arguments) => crate::export::run(arguments, out, reporter),
        Command::Mangle(arguments) => crate::mangle::mangle(arguments, out, reporter),
        Command::Demangle(arguments) => crate::mangle::demangle(arguments, out, reporter),
        Command::Builtins(arguments) => crate::mangle::builtins(arguments, out, reporter),
        Command::Fold(arguments) => crate::fold::fold(arguments, out, reporter),
        Command::Operations(arguments) => crate::fold::operations(&arguments, out, reporter),
        Command::Intrinsics(arguments) => crate::intrinsics::check(arguments, out, reporter),
        Command::Declare(arguments) => crate::intrinsics::declare(&arguments, out, reporter),
    }
}

fn dis(arguments: &Dis, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let input = Input::open(&arguments.file)?;
    let name = input.name.clone();
    let read = match spvlens_engine::refuse_size(input.size) {
        Some(too_large) => Err(too_large.into()),
        None => Disassembly::read(&input.bytes()?),
    };
    let module = match read {
        Ok(module) => module,
        Err(error) => {
            reporter.in_binary(&name, &[*error]);
            return Ok(());
        }
    };
    let options = record!(TextOptions {
        raw_id: arguments.raw_id,
        no_header: arguments.no_header,
        no_indent: arguments.no_indent,
        offsets: arguments.offsets,
    });
    let written = match arguments
        .output
        .as_deref()
        .filter(|path| *path != Path::new("-"))
    {
        Some(path) => File::create(path)
            .and_then(|mut file| module.write(options, &mut file))
            .map_err(|source| Failure::Write {
                name: path.display().to_string(),
                source,
            }),
        None => module
            .write(options, out)
            .and_then(|()| out.flush())
            .map_err(Failure::Output),
    };
    reporter.in_binary(&name, &module.diagnostics());
    written
}

pub(crate) fn json_line(reply: &impl Serialize, out: &mut dyn Write) -> Done {
    serde_json::to_writer(&mut *out, reply).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}
