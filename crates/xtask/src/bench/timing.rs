//! The CPU time of commands, side by side.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use wait4::{ResourceUsage, Wait4};

use crate::tools::Run;

/// How often each command runs. The median counts.
const RUNS: usize = 5;

/// What the commands that are timed read and write.
#[derive(Clone, Copy)]
pub(super) enum Streams<'a> {
    /// No input, and their output is thrown away.
    Null,
    /// This file as input, and their output is thrown away.
    From(&'a Path),
    /// No input, and their output goes into a pipe, for a program that works less if nobody reads it.
    IntoPipe,
}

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
    time(work, ours, peer, Streams::Null)
}

/// Prints a row for two commands.
pub(super) fn time(
    work: &str,
    ours: &mut Command,
    peer: &mut Command,
    streams: Streams<'_>,
) -> Result<()> {
    let [ours, peer] = medians([ours, peer], streams)?;
    println!("{work:<36}{ours:>9.3}{peer:>9.3}{:>8.1}x", peer / ours);
    Ok(())
}

/// In seconds. Taking turns spreads the machine's other load over both.
pub(super) fn medians(mut commands: [&mut Command; 2], streams: Streams<'_>) -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let usage = usage(command, streams)?;
            times.push(usage.utime + usage.stime);
        }
    }
    Ok(times.map(|mut times| {
        times.sort();
        times[RUNS / 2].as_secs_f64()
    }))
}

pub(super) fn usage(command: &mut Command, streams: Streams<'_>) -> Result<ResourceUsage> {
    if let Streams::From(input) = streams {
        command.stdin(File::open(input)?);
    }
    command.stdout(match streams {
        Streams::IntoPipe => Stdio::piped(),
        _ => Stdio::null(),
    });
    let mut child = command.spawn()?;
    if let Some(mut output) = child.stdout.take() {
        io::copy(&mut output, &mut io::sink())?;
    }
    let usage = child.wait4()?;
    ensure!(
        usage.status.success(),
        "{command:?} ended with {}",
        usage.status
    );
    Ok(usage.rusage)
}
