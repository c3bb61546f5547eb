//! The peak of a command's resident memory.
//!
//! On Linux a child's peak starts at its parent's, and the benchmark has held large modules. So a
//! fresh process of this program starts the command and reports on it.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::timing::{Streams, usage};
use crate::tools::Run;

/// Runs the program of `command` with its arguments, and returns its peak.
pub(super) fn bytes(command: &Command) -> Result<u64> {
    let mut fresh = Command::new(env::current_exe()?);
    fresh.args(["peak", "--"]).arg(command.get_program());
    Ok(fresh.args(command.get_args()).read()?.trim().parse()?)
}

/// That peak divided by the size of `file`.
pub(super) fn over_size(command: &Command, file: &Path) -> Result<f64> {
    Ok(bytes(command)? as f64 / file.metadata()?.len() as f64)
}

/// `cargo xtask peak`, which is the fresh process.
pub(crate) fn print(program: &Path, arguments: &[OsString]) -> Result<()> {
    let usage = usage(Command::new(program).args(arguments), Streams::Null)?;
    println!("{}", usage.maxrss);
    Ok(())
}
