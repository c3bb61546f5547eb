//! Runs a program that must keep within a limit on memory and one on CPU time.
//!
//! On Linux the kernel caps the address space, so memory counts even if it is never touched, as in
//! WebAssembly. Other systems have no such cap, and the program's peak of memory is judged instead.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::tools::wait_within;

const CPU_TIME: Duration = Duration::from_secs(10);

/// When a program that does not end is ended. On a busy machine it gets a small share of a core.
const WALL_TIME: Duration = Duration::from_secs(200);

const HAS_CAP: bool = cfg!(target_os = "linux");

/// How memory is held to its limit on this system.
pub(super) const METHOD: &str = match HAS_CAP {
    true => "under a cap on address space",
    false => "by their peak of memory, since this system cannot cap address space",
};

/// What `program` printed, or how it went beyond a limit or crashed.
pub(super) fn run(
    program: &Path,
    arguments: &[String],
    megabytes: u64,
) -> Result<Result<String, String>> {
    let mut command = Command::new(program);
    if HAS_CAP {
        command = Command::new(std::env::current_exe()?);
        command.args(["capped", &megabytes.to_string(), "--"]);
        command.arg(program);
    }
    let scratch = tempfile::tempdir()?;
    let [errors, output] = ["stderr", "stdout"].map(|name| scratch.path().join(name));
    command.stderr(File::create(&errors)?);
    command.stdout(File::create(&output)?);
    let Some(end) = wait_within(command.args(arguments).spawn()?, WALL_TIME)? else {
        return Ok(Err(format!("did not end in {WALL_TIME:?}")));
    };
    let said = [fs::read(errors)?, fs::read(output)?].concat();
    let said = String::from_utf8_lossy(&said).into_owned();
    let (time, peak) = (end.rusage.utime + end.rusage.stime, end.rusage.maxrss >> 20);
    Ok(if !matches!(end.status.code(), Some(0 | 1)) {
        Err(format!("ended with {}: {said:.300}", end.status))
    } else if time > CPU_TIME {
        Err(format!("took {time:.1?} of CPU time, over {CPU_TIME:?}"))
    } else if !HAS_CAP && peak > megabytes {
        Err(format!("took {peak} MiB, over {megabytes}"))
    } else {
        Ok(said)
    })
}

/// `cargo xtask capped`: caps this process, and replaces it with `program`. A hook between fork and
/// exec would do the same, but is unsafe code.
#[cfg(target_os = "linux")]
pub(crate) fn exec(megabytes: u64, program: &Path, arguments: &[OsString]) -> Result<()> {
    use std::os::unix::process::CommandExt;

    let mut command = Command::new(program);
    command.args(arguments);
    rlimit::Resource::AS.set(megabytes << 20, megabytes << 20)?;
    Err(command.exec().into())
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn exec(_: u64, _: &Path, _: &[OsString]) -> Result<()> {
    anyhow::bail!("only Linux can cap address space")
}
