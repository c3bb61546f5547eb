//! Each subcommand: a request to the engine, and its reply as lines.

use std::io::{self, Write};

use clap::CommandFactory;
use serde::Serialize;

use crate::Failure;
use crate::arguments::{Arguments, Command};
use crate::report::Reporter;

pub(crate) type Done = Result<(), Failure>;

pub(crate) fn run(command: Command, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    match command {
        Command::Dis(arguments) => crate::module::dis(&arguments, out, reporter),
        Command::Asm(arguments) => crate::module::asm(&arguments, out, reporter),
        Command::Needs(arguments) => crate::needs::run(&arguments, out, reporter),
        Command::Reflect(arguments) => crate::reflect::run(&arguments, out, reporter),
        Command::Query(arguments) => crate::query::run(&arguments, out, reporter),
        Command::Export(arguments) => crate::export::run(arguments, out, reporter),
        Command::Mangle(arguments) => crate::mangle::mangle(arguments, out, reporter),
        Command::Demangle(arguments) => crate::mangle::demangle(arguments, out, reporter),
        Command::Builtins(arguments) => crate::mangle::builtins(arguments, out, reporter),
        Command::Fold(arguments) => crate::fold::fold(arguments, out, reporter),
        Command::Operations(arguments) => crate::fold::operations(&arguments, out, reporter),
        Command::Intrinsics(arguments) => crate::intrinsics::check(arguments, out, reporter),
        Command::Declare(arguments) => crate::intrinsics::declare(&arguments, out, reporter),
        Command::Completions { shell } => {
            // The generator panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "spvlens", &mut script);
            Ok(out.write_all(&script)?)
        }
    }
}

pub(crate) fn json_line(reply: &impl Serialize, out: &mut dyn Write) -> Done {
    serde_json::to_writer(&mut *out, reply).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}
