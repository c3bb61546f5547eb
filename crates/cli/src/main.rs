//! The `spvlens` command: arguments in, the engine's replies printed.
//!
//! It holds no knowledge of SPIR-V.

mod arguments;
mod batch;
mod commands;
mod decompile;
mod diff;
mod explain;
mod export;
mod extract;
mod failure;
mod fold;
mod folder;
mod host;
mod in_turn;
mod input;
mod intrinsics;
mod json;
mod listing;
mod mangle;
mod modules;
mod needs;
mod outline;
mod output;
mod pipeline;
mod query;
mod reflect;
mod report;
mod terminal;
mod validate;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Arguments;
use crate::failure::Failure;
use crate::report::Reporter;

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let mut out = BufWriter::new(terminal::output());
    let mut reporter = Reporter::default();
    match commands::run(command, &mut out, &mut reporter).and_then(|()| Ok(out.flush()?)) {
        Ok(()) => reporter.status(),
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            reporter.status()
        }
        Err(Failure::BadInput { name, diagnostic }) => {
            reporter.in_binary(&name, &[*diagnostic]);
            reporter.status()
        }
        Err(failure) => {
            report::failure(&failure.to_string());
            ExitCode::from(2)
        }
    }
}
