//! `spvlens diff` beside spirv-diff, and on ten times the input.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::module::{self, Shape, Variant};
use super::timing::{Streams, medians, time};
use super::{MEGABYTE, generate};
use crate::tools::Run;

/// The seed of the module that has nothing in common with the usual one.
const OTHER_SEED: u64 = 2;

pub(super) fn beside_peer(product: &Path, reference: &Path, scratch: &Path) -> Result<()> {
    let files = pair(product, Shape::Typical, 10, Variant::Changed, scratch)?;
    let mut peer = Command::new(reference.join("spirv-diff"));
    let work = "the module and a changed copy: diff";
    time(
        work,
        &mut command(product, &files),
        peer.args(&files),
        Streams::Null,
    )
}

pub(super) fn scaling(product: &Path, scratch: &Path) -> Result<()> {
    println!(
        "\nThe same for diff, against\n{:<16}{:>16}{:>20}",
        "shape", "a changed copy", "nothing in common"
    );
    for shape in Shape::ALL {
        print!("{:<16}", shape.name());
        for (variant, width) in [(Variant::Changed, 15), (Variant::Unrelated(OTHER_SEED), 19)] {
            let of_size = |megabytes| pair(product, shape, megabytes, variant, scratch);
            let [mut large, mut small] =
                [of_size(30)?, of_size(3)?].map(|it| command(product, &it));
            let [large, small] = medians([&mut large, &mut small], Streams::Null)?;
            print!("{:>width$.1}x", large / small);
        }
        println!();
    }
    Ok(())
}

/// The switch changes only the exit status, and no variant has another interface.
fn command(product: &Path, files: &[PathBuf; 2]) -> Command {
    let mut command = Command::new(product);
    command.args(["diff", "--only-breaking"]).args(files);
    command
}

/// The usual module and a variant of it, once the product has found about as many changes as that has.
fn pair(
    product: &Path,
    shape: Shape,
    megabytes: usize,
    variant: Variant,
    scratch: &Path,
) -> Result<[PathBuf; 2]> {
    let old = generate(shape, megabytes, scratch)?;
    let files = [old.clone(), old.with_extension("new.spv")];
    let bytes = module::generate_variant(shape, megabytes * MEGABYTE, variant);
    fs::write(&files[1], bytes)?;
    let reply: Value = serde_json::from_str(&command(product, &files).arg("--json").read()?)?;
    let [added, all] = [&reply["added"], &reply["size"]["instructions"][1]]
        .map(|it| it.as_f64().unwrap_or_default());
    let expected = match variant {
        Variant::Changed => 1.0..all / 100.0,
        _ => all / 10.0..all,
    };
    ensure!(
        expected.contains(&added),
        "{} at {megabytes} MB: {added} of {all} instructions are new, so the times would mean nothing",
        shape.name()
    );
    Ok(files)
}
