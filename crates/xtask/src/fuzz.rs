//! `cargo xtask fuzz`.

use std::fs;

use anyhow::{Context, Result};

use crate::tools::{self, Run, Shell, catalogue};

/// Its table of targets names the seeds of each.
const EXERCISES: &str = include_str!("../../engine/tests/exercise/mod.rs");

/// An input that takes more seconds or megabytes than these is a finding too.
const CAPS: [&str; 3] = ["-timeout=10", "-rss_limit_mb=1024", "-max_len=16384"];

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
        let mut command = fuzz("run")?;
        command
            .args(["--sanitizer", "none", "--codegen-units", "16", target])
            .arg(&corpus)
            .args(seeds);
        command
            .arg("--")
            .args(CAPS)
            .arg(format!("-max_total_time={seconds}"))
            .run()?;
    }
    Ok(())
}
