//! `cargo xtask bench`: the release command beside its peers, on inputs generated here.

mod module;

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::tools::{self, Run};
use module::Shape;

/// The modules to time, with their sizes in bytes. spirv-dis takes quadratic time over repeated
/// names, so that one is small.
const MODULES: [(Shape, usize); 2] = [(Shape::Typical, 10_000_000), (Shape::SameNames, 2_000_000)];

/// How often each command runs. The median counts.
const RUNS: usize = 5;

pub(crate) fn run() -> Result<()> {
    let reference = tools::spirv_tools()?;
    let product = tools::release_cli()?;
    let scratch = tempfile::tempdir()?;

    println!("CPU seconds, user and system, median of {RUNS} runs");
    println!("{:<36}{:>9}{:>9}{:>9}", "work", "spvlens", "peer", "ratio");
    for (shape, size) in MODULES {
        let file = scratch.path().join(format!("{}.spv", shape.name()));
        let bytes = module::generate(shape, size);
        fs::write(&file, &bytes)?;
        Command::new(reference.join("spirv-val"))
            .arg(&file)
            .read()
            .context("the generated module is not valid")?;

        for flags in [&[][..], &["--raw-id"]] {
            let work = format!(
                "{} {:.1} MB: dis {}",
                shape.name(),
                bytes.len() as f64 / 1e6,
                flags.join(" ")
            );
            compare(
                &work,
                Command::new(&product).arg("dis").args(flags).arg(&file),
                Command::new(reference.join("spirv-dis"))
                    .args(flags)
                    .arg(&file),
            )?;
        }
    }
    Ok(())
}

/// Prints a row for two commands that must print the same.
fn compare(work: &str, ours: &mut Command, peer: &mut Command) -> Result<()> {
    ensure!(
        ours.read()? == peer.read()?,
        "{work}: the outputs differ, so the times would mean nothing"
    );
    // Taking turns spreads the machine's other load over both.
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        times[0].push(cpu_time(ours)?);
        times[1].push(cpu_time(peer)?);
    }
    let [ours, peer] = times.map(|mut times| {
        times.sort();
        times[RUNS / 2].as_secs_f64()
    });
    println!("{work:<36}{ours:>9.3}{peer:>9.3}{:>8.1}x", peer / ours);
    Ok(())
}

fn cpu_time(command: &mut Command) -> Result<Duration> {
    let usage = command.stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(
        usage.status.success(),
        "{command:?} ended with {}",
        usage.status
    );
    Ok(usage.rusage.utime + usage.rusage.stime)
}
