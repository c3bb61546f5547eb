//! The CPU time of commands, side by side.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use wait4::{ResourceUsage, Wait4};

use crate::tools::Run;

/// How often each command runs. The median counts.
const RUNS: usize = 5;

/// Prints what the columns of [`time`] are.
pub(super) fn heading() {
    println!(
        "\nCPU seconds, user and system, median of {RUNS} runs\n{:<36}{:>9}{:>9}{:>9}",
        "work", "spvlens", "peer", "ratio"
    );
}

/// Prints a row for two commands that must print the same.
pub(super) fn compare(work: &str, ours: &mut Command, peer: &mut Command) -> Result<()> {
    ensure!(
        ours.read()? == peer.read()?,
        "{work}: the outputs differ, so the times would mean nothing"
    );
    time(work, ours, peer, None)
}

/// Prints a row for two commands, which read `input` if there is one.
pub(super) fn time(
    work: &str,
    ours: &mut Command,
    peer: &mut Command,
    input: Option<&Path>,
) -> Result<()> {
    let [ours, peer] = medians([ours, peer], input)?;
    println!("{work:<36}{ours:>9.3}{peer:>9.3}{:>8.1}x", peer / ours);
    Ok(())
}

/// In seconds. Taking turns spreads the machine's other load over both.
pub(super) fn medians(mut commands: [&mut Command; 2], input: Option<&Path>) -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let usage = usage(command, input)?;
            times.push(usage.utime + usage.stime);
        }
    }
    Ok(times.map(|mut times| {
        times.sort();
        times[RUNS / 2].as_secs_f64()
    }))
}

pub(super) fn usage(command: &mut Command, input: Option<&Path>) -> Result<ResourceUsage> {
    if let Some(input) = input {
        command.stdin(File::open(input)?);
    }
    let usage = command.stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(
        usage.status.success(),
        "{command:?} ended with {}",
        usage.status
    );
    Ok(usage.rusage)
}
