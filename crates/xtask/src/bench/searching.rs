//! `spvlens extract` on a large binary, beside a program that only reads it and one that finds the magic number.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::MEGABYTE;
use super::module::{self, Shape};
use super::timing::{Streams, heading, time};
use crate::tools::{Run, Shell};

/// The file has so many megabytes of random bytes, and a small module after each.
const MEGABYTES: usize = 1000;

pub(super) fn beside_peers(product: &Path, scratch: &Path) -> Result<()> {
    let shell = Shell::new()?;
    let (mut cat, mut grep) = (shell.command("cat")?, shell.command("grep")?);
    let (path, module) = (
        scratch.join("pack.bin"),
        module::generate(Shape::Typical, 10_000),
    );
    let (mut file, mut random, mut filler) = (
        File::create(&path)?,
        fastrand::Rng::with_seed(1),
        vec![0; MEGABYTE + 1],
    );
    for _ in 0..MEGABYTES {
        random.fill(&mut filler);
        file.write_all(&filler)?;
        file.write_all(&module)?;
    }
    let mut ours = Command::new(product);
    ours.arg("extract").arg(&path);
    let count = ours.read()?.lines().skip(1).count();
    ensure!(
        count == MEGABYTES,
        "extract found {count} of {MEGABYTES} modules"
    );
    heading();
    time(
        "1 GB, 1,000 modules: extract; cat",
        &mut ours,
        cat.arg(&path),
        Streams::Null,
    )?;
    // With its output thrown away, grep would stop at the first match.
    grep.env("LC_ALL", "C").args(["-aobF", "\x03\x02#\x07"]);
    let work = "the same: extract; grep";
    time(work, &mut ours, grep.arg(&path), Streams::IntoPipe)?;
    Ok(std::fs::remove_file(path)?)
}
