//! Running programs, with errors that say which one failed.

use std::ffi::OsStr;
use std::fmt::Display;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

pub(crate) trait Run {
    /// Shows the command, then runs it with the user's terminal.
    fn run(&mut self) -> Result<()>;

    /// Likewise, but ends it and fails if it takes longer than `limit`.
    fn run_within(&mut self, limit: Duration) -> Result<()>;

    /// Runs it quietly and returns its standard output.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        say(format!("$ {}", line(self)));
        let status = self.status().with_context(|| cannot_start(self))?;
        check(self, status)
    }

    fn run_within(&mut self, limit: Duration) -> Result<()> {
        say(format!("$ {}", line(self)));
        let mut child = self
            .stdin(Stdio::null())
            .spawn()
            .with_context(|| cannot_start(self))?;
        let start = Instant::now();
        while start.elapsed() < limit {
            if let Some(status) = child.try_wait()? {
                return check(self, status);
            }
            thread::sleep(Duration::from_millis(20));
        }
        child.kill()?;
        child.wait()?;
        bail!("`{}` did not finish in {} s", line(self), limit.as_secs())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.output().with_context(|| cannot_start(self))?;
        check(self, output.status)
            .with_context(|| String::from_utf8_lossy(&output.stderr).trim().to_owned())?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn check(command: &Command, status: ExitStatus) -> Result<()> {
    ensure!(status.success(), "`{}` ended with {status}", line(command));
    Ok(())
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}

/// The command as a user would type it.
pub(super) fn line(command: &Command) -> String {
    let program = Path::new(command.get_program())
        .file_stem()
        .unwrap_or_default();
    let words: Vec<_> = [program]
        .into_iter()
        .chain(command.get_args())
        .map(quoted)
        .collect();
    words.join(" ")
}

fn quoted(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    if word
        .chars()
        .all(|c| c.is_alphanumeric() || "-_=./\\:@+,".contains(c))
    {
        word.into_owned()
    } else {
        format!("\"{word}\"")
    }
}

/// Tells the user what is going on.
pub(crate) fn say(message: impl Display) {
    eprintln!("xtask: {message}");
}
