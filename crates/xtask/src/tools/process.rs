//! Running programs, with errors that say which one failed.

use std::fmt::Display;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::{ResUse, Wait4};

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
        let child = self.stdin(Stdio::null()).spawn();
        let end = wait_within(child.with_context(|| cannot_start(self))?, limit)?;
        let end = end.with_context(|| format!("`{}` did not finish in {limit:?}", line(self)))?;
        check(self, end.status)
    }

    fn read(&mut self) -> Result<String> {
        let output = self.output().with_context(|| cannot_start(self))?;
        check(self, output.status)
            .with_context(|| String::from_utf8_lossy(&output.stderr).trim().to_owned())?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// How `child` ended and what it used. None if it had to be ended after `limit`.
pub(crate) fn wait_within(mut child: Child, limit: Duration) -> Result<Option<ResUse>> {
    let start = Instant::now();
    while start.elapsed() < limit {
        if let Some(end) = child.try_wait4()? {
            return Ok(Some(end));
        }
        thread::sleep(Duration::from_millis(1));
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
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
    let program = Path::new(command.get_program()).file_stem();
    let is_plain = |c: char| c.is_alphanumeric() || "-_=./\\:@+,".contains(c);
    let words = program.into_iter().chain(command.get_args());
    let words = words.map(|word| match word.to_string_lossy() {
        word if word.chars().all(is_plain) => word.into_owned(),
        word => format!("\"{word}\""),
    });
    Vec::from_iter(words).join(" ")
}

/// Tells the user what is going on.
pub(crate) fn say(message: impl Display) {
    eprintln!("xtask: {message}");
}
