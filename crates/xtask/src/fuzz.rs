//! `cargo xtask fuzz`.

use std::fs;

use anyhow::{Context, Result};

use crate::tools::{self, Run, Shell, catalogue};

/// Its table of targets names the seeds of each.
const EXERCISES: &str = include_str!("../../engine/tests/exercise/mod.rs");

/// An input that takes more seconds or megabytes than these is a finding too.
const CAPS: [&str; 2] = ["-timeout=10", "-rss_limit_mb=1024"];

/// This target tries many small modules, and `views` the larger ones. Tracing comparisons would take
/// half of its time, and its mutator knows the words of a module without that.
const QUICK_TARGET: &str = "binary";

pub(crate) fn run(only: &[String], seconds: u32) -> Result<()> {
    let mut shell = Shell::with_rust(&[])?;
    shell.provide(&catalogue::cargo_fuzz())?;
    let fuzz = |verb: &str| -> Result<_> {
        let mut command = shell.command("cargo-fuzz")?;
        command.args([verb, "--fuzz-dir", "tests/fuzz"]);
        Ok(command)
    };
    let all = fuzz("list")?.read()?;
    for target in all
        .lines()
        .filter(|&name| only.is_empty() || only.iter().any(|it| it == name))
    {
        let corpus = tools::root().join("tests/fuzz/corpus").join(target);
        fs::create_dir_all(&corpus)?;
        let row = EXERCISES
            .split_once(&format!("\"{target}\","))
            .and_then(|it| it.1.split_once(']'))
            .with_context(|| format!("{target} has no seeds"))?;
        let seeds = row.0.split('"').skip(1).step_by(2);
        let (mut command, is_quick) = (fuzz("run")?, target == QUICK_TARGET);
        command
            .args(is_quick.then_some("--no-trace-compares"))
            .args(["--sanitizer", "none", "--codegen-units", "16", target])
            .arg(&corpus)
            .args(seeds);
        command
            .arg("--")
            .args(CAPS)
            .arg(format!("-max_len={}", if is_quick { 1024 } else { 16384 }))
            .arg(format!("-max_total_time={seconds}"))
            .run()?;
    }
    Ok(())
}
