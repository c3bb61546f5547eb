//! `cargo xtask bench`: the release command beside its peers, on inputs generated here.

mod module;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::tools::{self, Run};
use module::Shape;

/// The modules to time, with their sizes in bytes. spirv-dis takes quadratic time over repeated
/// names, so that one is small.
const MODULES: [(Shape, usize); 2] = [(Shape::Typical, 10_000_000), (Shape::SameNames, 2_000_000)];

/// How many symbols are demangled.
const SYMBOLS: usize = 1_000_000;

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
        if shape == Shape::Typical {
            assembling(&product, &reference, &file)?;
        }
    }
    demangling(&product, scratch.path())
}

/// Times the assembler on the listing of `module`.
fn assembling(product: &Path, reference: &Path, module: &Path) -> Result<()> {
    let listing = module.with_extension("spvasm");
    Command::new(product)
        .arg("dis")
        .arg(module)
        .arg("-o")
        .arg(&listing)
        .read()?;
    let mut commands = [
        Command::new(product),
        Command::new(reference.join("spirv-as")),
    ];
    commands[0].arg("asm");
    let mut words = Vec::new();
    for command in &mut commands {
        words.push(command.arg(&listing).args(["-o", "-"]).output()?.stdout);
    }
    ensure!(
        words[0].get(12..) == words[1].get(12..),
        "the two assemblers differ"
    );
    let [ours, peer] = &mut commands;
    time("its listing: asm", ours, peer, None)
}

/// Times the filter on the symbols of the built-ins, repeated.
fn demangling(product: &Path, scratch: &Path) -> Result<()> {
    let peer = tools::cxxfilt()?;
    let listing = Command::new(product).arg("builtins").read()?;
    let symbols = Vec::from_iter(listing.lines().filter_map(|line| line.split('\t').nth(1)));
    let file = scratch.join("symbols.txt");
    // The peer cannot read a few of them, in which a back-reference follows an atomic type.
    fs::write(&file, symbols.join("\n"))?;
    let read = Command::new(&peer).stdin(File::open(&file)?).read()?;
    let pairs = symbols.into_iter().zip(read.lines());
    let readable = pairs.filter_map(|(symbol, read)| (symbol != read).then_some(symbol));
    fs::write(
        &file,
        Vec::from_iter(readable.cycle().take(SYMBOLS)).join("\n"),
    )?;
    for flags in [&["--dialect", "clang"][..], &[]] {
        let mut commands = [Command::new(product), Command::new(&peer)];
        commands[0].arg("demangle").args(flags);
        // The two print different languages, so all that can be asked is that no symbol is left.
        for command in &mut commands {
            let text = command.stdin(File::open(&file)?).read()?;
            ensure!(
                text.lines().count() == SYMBOLS && !text.contains("_Z"),
                "{command:?} left symbols as they were"
            );
        }
        let [ours, peer] = &mut commands;
        time(
            &format!("1M names: demangle {}", flags.join(" ")),
            ours,
            peer,
            Some(&file),
        )?;
    }
    Ok(())
}

/// Prints a row for two commands that must print the same.
fn compare(work: &str, ours: &mut Command, peer: &mut Command) -> Result<()> {
    ensure!(
        ours.read()? == peer.read()?,
        "{work}: the outputs differ, so the times would mean nothing"
    );
    time(work, ours, peer, None)
}

/// Prints a row for two commands, which read `input` if there is one.
fn time(work: &str, ours: &mut Command, peer: &mut Command, input: Option<&Path>) -> Result<()> {
    // Taking turns spreads the machine's other load over both.
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        times[0].push(cpu_time(ours, input)?);
        times[1].push(cpu_time(peer, input)?);
    }
    let [ours, peer] = times.map(|mut times| {
        times.sort();
        times[RUNS / 2].as_secs_f64()
    });
    println!("{work:<36}{ours:>9.3}{peer:>9.3}{:>8.1}x", peer / ours);
    Ok(())
}

fn cpu_time(command: &mut Command, input: Option<&Path>) -> Result<Duration> {
    if let Some(input) = input {
        command.stdin(File::open(input)?);
    }
    let usage = command.stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(
        usage.status.success(),
        "{command:?} ended with {}",
        usage.status
    );
    Ok(usage.rusage.utime + usage.rusage.stime)
}
