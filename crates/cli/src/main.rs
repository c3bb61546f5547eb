//! The `spvlens` command: arguments in, the engine's replies printed.
//!
//! It holds no knowledge of SPIR-V.

mod arguments;
mod batch;
mod commands;
mod export;
mod fold;
mod folder;
mod input;
mod intrinsics;
mod mangle;
mod module;
mod needs;
mod output;
mod query;
mod reflect;
mod report;
mod terminal;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
use spvlens_protocol::Diagnostic;

use crate::arguments::Arguments;
use crate::report::Reporter;

/// Why a command could not do its work at all.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("cannot read {name}: {source}")]
    Read { name: String, source: io::Error },
    /// This is an error in the input, so the exit status is 1.
    #[error("{name}: {}", .diagnostic.message)]
    TooLarge {
        name: String,
        diagnostic: Box<Diagnostic>,
    },
    #[error("cannot write {name}: {source}")]
    Write { name: String, source: io::Error },
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Refused(String),
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let mut out = BufWriter::new(terminal::output());
    let mut reporter = Reporter::default();
    match commands::run(command, &mut out, &mut reporter).and_then(|()| Ok(out.flush()?)) {
        Ok(()) => reporter.status(),
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            reporter.status()
        }
        Err(Failure::TooLarge { name, diagnostic }) => {
            reporter.in_binary(&name, &[*diagnostic]);
            reporter.status()
        }
        Err(failure) => {
            report::failure(&failure.to_string());
            ExitCode::from(2)
        }
    }
}
