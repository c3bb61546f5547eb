//! `cargo xtask bench`: the command and the page beside their peers, on inputs generated here.

mod comparing;
mod glsl;
mod module;
pub(crate) mod peak;
mod searching;
mod timing;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use self::module::Shape;
use self::timing::{Streams, compare, medians, time};
use crate::site;
use crate::tools::{self, Run, Shell, system};

const MEGABYTE: usize = 1_000_000;

/// The environment of the generated modules.
const FOR_VULKAN: [&str; 2] = ["--target-env", "vulkan1.0"];

/// How many symbols are demangled.
const SYMBOLS: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Part {
    /// The command beside SPIRV-Tools, spirv-cross and llvm-cxxfilt
    Peers,
    /// The search for modules in a gigabyte, beside cat and grep
    Search,
    /// Ten times the input, in each shape
    Scaling,
    /// The peak of memory at 10 MB, in each shape, and for long GLSL texts
    Memory,
    /// 100 MB: the command's memory, and the page in Chromium
    Large,
}

pub(crate) fn run(only: Option<Part>) -> Result<()> {
    let (product, reference, scratch) = (
        tools::release_cli()?,
        tools::spirv_tools()?,
        tempfile::tempdir()?,
    );
    for &part in Part::value_variants()
        .iter()
        .filter(|&&part| only.is_none_or(|only| only == part))
    {
        match part {
            Part::Peers => peers(&product, &reference, scratch.path())?,
            Part::Search => searching::beside_peers(&product, scratch.path())?,
            Part::Scaling => scaling(&product, &reference, scratch.path())?,
            Part::Memory => {
                memory(&product, scratch.path())?;
                glsl::memory(&product, scratch.path())?;
            }
            Part::Large => large(&product, &reference, scratch.path())?,
        }
    }
    Ok(())
}

fn generate(shape: Shape, megabytes: usize, scratch: &Path) -> Result<PathBuf> {
    let file = scratch.join(format!("{}-{megabytes}.spv", shape.name()));
    fs::write(&file, module::generate(shape, megabytes * MEGABYTE))?;
    Ok(file)
}

fn peers(product: &Path, reference: &Path, scratch: &Path) -> Result<()> {
    let [cross] = system::provide(&Shell::with_rust(&[])?, [&system::SPIRV_CROSS])?;
    timing::heading();
    // spirv-dis takes quadratic time over repeated names, so that module is small.
    for (shape, megabytes) in [(Shape::Typical, 10), (Shape::SameNames, 2)] {
        let file = generate(shape, megabytes, scratch)?;
        if shape == Shape::Typical {
            validating(product, reference, &file)?;
        }
        for flags in [&[][..], &["--raw-id"]] {
            let work = format!("{} {megabytes} MB: dis {}", shape.name(), flags.join(" "));
            compare(
                &work,
                Command::new(product).arg("dis").args(flags).arg(&file),
                Command::new(reference.join("spirv-dis"))
                    .args(flags)
                    .arg(&file),
            )?;
        }
        if shape == Shape::Typical {
            assembling(product, reference, &file)?;
            time(
                "the module: reflect",
                Command::new(product).args(["reflect", "--json"]).arg(&file),
                Command::new(&cross).arg(&file).arg("--reflect"),
                Streams::Null,
            )?;
            decompiling(product, &cross, scratch)?;
            comparing::beside_peer(product, reference, scratch)?;
        }
    }
    demangling(product, scratch)
}

fn scaling(product: &Path, reference: &Path, scratch: &Path) -> Result<()> {
    const COMMANDS: [&str; 6] = ["dis", "asm", "val", "needs", "reflect", "decompile"];
    println!(
        "\nCPU time at 30 MB over that at 3 MB\n{:<16}{}",
        "shape",
        COMMANDS.map(|it| format!("{it:>10}")).concat()
    );
    for shape in Shape::ALL {
        // spirv-val takes quadratic time over a long function, so a small one stands for the rest.
        let sample = scratch.join("sample.spv");
        fs::write(&sample, module::generate(shape, MEGABYTE / 10))?;
        Command::new(reference.join("spirv-val"))
            .args(FOR_VULKAN)
            .arg(&sample)
            .read()
            .context("the generated module is not valid")?;
        let files = [generate(shape, 30, scratch)?, generate(shape, 3, scratch)?];
        for file in &files {
            Command::new(product)
                .arg("dis")
                .arg(file)
                .arg("-o")
                .arg(file.with_extension("spvasm"))
                .read()?;
        }
        print!("{:<16}", shape.name());
        for name in COMMANDS {
            let [mut large, mut small] = files.each_ref().map(|file| {
                let mut command = Command::new(product);
                match name {
                    "asm" => command
                        .arg(name)
                        .arg(file.with_extension("spvasm"))
                        .args(["-o", "-"]),
                    "val" => command.arg(name).args(FOR_VULKAN).arg(file),
                    _ => command.arg(name).arg(file),
                };
                command
            });
            let [large, small] = medians([&mut large, &mut small], Streams::Null)?;
            print!("{:>9.1}x", large / small);
        }
        println!();
    }
    comparing::scaling(product, scratch)
}

fn memory(product: &Path, scratch: &Path) -> Result<()> {
    const COMMANDS: [&str; 5] = ["val", "needs", "reflect --json", "reflect --c", "decompile"];
    println!(
        "\nPeak resident memory over the size of the file, at 10 MB\n{:<16}{}",
        "shape",
        COMMANDS.map(|it| format!("{it:>16}")).concat()
    );
    for shape in Shape::ALL {
        let file = generate(shape, 10, scratch)?;
        print!("{:<16}", shape.name());
        for arguments in COMMANDS {
            let mut command = Command::new(product);
            command.args(arguments.split(' ')).arg(&file);
            command.args(FOR_VULKAN.iter().filter(|_| arguments == "val"));
            print!("{:>15.1}x", peak::over_size(&command, &file)?);
        }
        println!();
    }
    Ok(())
}

fn large(product: &Path, reference: &Path, scratch: &Path) -> Result<()> {
    site::build()?;
    let mut shell = Shell::with_rust(&[])?;
    let ([chromium], mut npm) = (system::provide(&shell, [&system::CHROMIUM])?, shell.npm()?);
    let file = generate(Shape::Typical, 100, scratch)?;
    let ours = peak::over_size(Command::new(product).arg("dis").arg(&file), &file)?;
    let start = Instant::now();
    let peer = peak::over_size(Command::new(reference.join("spirv-dis")).arg(&file), &file)?;
    let seconds = start.elapsed().as_secs_f64();
    println!("\ntypical 100 MB: dis peaks at {ours:.1}x the file, and spirv-dis at {peer:.1}x");
    npm.args(["run", "--silent", "bench", "--"])
        .arg(&file)
        .arg(seconds.to_string())
        .env(system::CHROMIUM.variable, chromium)
        .run()
}

/// Times both validators on `module`, which each must accept, and compares their memory.
fn validating(product: &Path, reference: &Path, module: &Path) -> Result<()> {
    let mut commands = [
        Command::new(product),
        Command::new(reference.join("spirv-val")),
    ];
    commands[0].arg("val");
    let mut peaks = Vec::new();
    for command in &mut commands {
        peaks.push(peak::over_size(
            command.args(FOR_VULKAN).arg(module),
            module,
        )?);
    }
    let [ours, peer] = &mut commands;
    time("typical 10 MB: val", ours, peer, Streams::Null)?;
    let (work, ours, peer) = ("  its memory over the file's size", peaks[0], peaks[1]);
    println!("{work:<36}{ours:>9.1}{peer:>9.1}{:>8.1}x", peer / ours);
    Ok(())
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
    time("its listing: asm", ours, peer, Streams::Null)
}

/// Times both decompilers on the typical module.
fn decompiling(product: &Path, cross: &Path, scratch: &Path) -> Result<()> {
    // spirv-cross leaves out the functions that the entry point does not reach.
    let module = &scratch.join("all-called.spv");
    fs::write(
        module,
        module::generate_all_called(Shape::Typical, 10 * MEGABYTE),
    )?;
    let mut commands = [Command::new(product), Command::new(cross)];
    commands[0].arg("decompile").arg(module);
    commands[1].arg("-V").arg(module);
    // The texts differ, so all that can be asked is that both have every statement that calls `max`.
    let mut calls = Vec::new();
    for command in &mut commands {
        calls.push(command.read()?.matches("max(").count());
    }
    ensure!(
        calls[0] == calls[1] && calls[0] > 0,
        "the two texts call max {calls:?} times, so the times would mean nothing"
    );
    let [ours, peer] = &mut commands;
    time(
        "the module, all called: decompile",
        ours,
        peer,
        Streams::Null,
    )
}

/// Times the filter on the symbols of the built-ins, repeated.
fn demangling(product: &Path, scratch: &Path) -> Result<()> {
    let [peer] = system::provide(&Shell::new()?, [&system::CXXFILT])?;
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
            Streams::From(&file),
        )?;
    }
    Ok(())
}
