//! The length of our texts against that of SPIRV-Cross's.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::round_trip::{optimize, valid_shaders};
use super::{Harness, module_files};
use crate::conformance::workbench::in_parallel;

/// How many of the texts that are longer than SPIRV-Cross's are named.
const SHOWN: usize = 5;

/// Takes every module in any run, since it compiles nothing and a share could have another total.
pub(super) fn compare(harness: &Harness<'_>, corpus: &Path) -> Result<()> {
    let folder = corpus.join("modules");
    let plain = valid_shaders(harness, &module_files(&folder)?, &folder)?;
    let (optimized, mut is_shorter) = (optimize(harness, &plain)?, true);
    for (title, shaders) in [("as they are", plain), ("optimized", optimized)] {
        let counts = in_parallel(&shaders, |shader| {
            let scratch = tempfile::tempdir()?;
            let module = scratch.path().join("module.spv");
            fs::write(&module, &shader.bytes)?;
            let (ours, peer) = (
                harness.ours.decompile(&module)?,
                harness.peer.decompile(&module)?,
            );
            let texts = ours.ok().zip(peer.ok());
            Ok(texts.map(|(ours, peer)| (count(&ours), count(&peer), shader.name.clone())))
        })?;
        let mut counts = Vec::from_iter(counts.into_iter().flatten());
        ensure!(!counts.is_empty(), "no module has a text from both");
        let (ours, peer) = counts
            .iter()
            .fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        println!(
            "decompile, lines {title}: {ours} against SPIRV-Cross's {peer}, in the {} of {} modules that have a text from both",
            counts.len(),
            shaders.len()
        );
        counts.retain(|(ours, peer, _)| ours > peer);
        counts.sort_by_key(|(ours, peer, _)| ours - peer);
        for (ours, peer, name) in counts.iter().rev().take(SHOWN) {
            println!("  {name}: {ours} against {peer}");
        }
        is_shorter &= ours <= peer;
    }
    ensure!(is_shorter, "the texts are longer than SPIRV-Cross's");
    Ok(())
}

/// The lines that hold more than a brace.
fn count(text: &str) -> usize {
    text.lines()
        .filter(|it| !matches!(it.trim(), "" | "{" | "}" | "};"))
        .count()
}
