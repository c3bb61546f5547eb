//! How many lines we mark, beside spirv-diff.

use std::cmp::Ordering;
use std::fs;

use anyhow::{Context, Result, ensure};

use super::{Harness, Sample};
use crate::conformance::workbench::{in_parallel, run_with_input};

/// The pairs of `samples` whose names differ in `_src` and `_dst`.
pub(super) fn given_pairs(harness: &Harness<'_>, samples: &[Sample]) -> Result<()> {
    let mut pairs = Vec::new();
    for old in samples.iter().filter(|it| it.name.contains("_src.")) {
        let name = old.name.replace("_src.", "_dst.");
        let new = samples.iter().find(|it| it.name == name);
        let new = new.with_context(|| format!("there is no {name}"))?;
        pairs.push((&*old.name, [&*old.bytes, &new.bytes]));
    }
    count_lines(harness, "the corpus's pairs", &pairs)
}

pub(super) fn optimized(harness: &Harness<'_>, samples: &[Sample]) -> Result<()> {
    let outputs = in_parallel(samples, |it| {
        run_with_input(
            harness.bench.tool("spirv-opt").args(["-O", "-", "-o", "-"]),
            &it.bytes,
        )
    })?;
    let mut pairs = Vec::new();
    for (sample, output) in samples.iter().zip(&outputs) {
        match output.status.success() {
            true => pairs.push((&*sample.name, [&*sample.bytes, &output.stdout])),
            false => println!(
                "diff: {} is left out, because spirv-opt refuses it",
                sample.name
            ),
        }
    }
    count_lines(harness, "before and after spirv-opt -O", &pairs)
}

fn count_lines(harness: &Harness<'_>, title: &str, pairs: &[(&str, [&[u8]; 2])]) -> Result<()> {
    let replies = harness.compare(&Vec::from_iter(pairs.iter().map(|it| it.1)))?;
    let theirs = in_parallel(pairs, |it| marked_by_peer(harness, it.1))?;
    let mut counts = Vec::new();
    for ((&(name, pair), reply), theirs) in pairs.iter().zip(replies).zip(theirs) {
        let ours = reply.removed + reply.added;
        match theirs {
            Some(theirs) if ours > theirs => {
                let kept = harness.keep(&format!("{name} more lines"), pair)?;
                println!("  {name}: we mark {ours} lines and spirv-diff {theirs}; {kept}");
            }
            Some(_) => {}
            None => println!("diff: {name} is left out, because spirv-diff fails on it"),
        }
        counts.extend(theirs.map(|theirs| [ours, theirs]));
    }
    let [ours, theirs] = [0, 1].map(|side| counts.iter().map(|it| it[side]).sum::<usize>());
    let [wins, ties, losses] = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| {
        counts
            .iter()
            .filter(|it| it[0].cmp(&it[1]) == order)
            .count()
    });
    println!(
        "diff, {title}: we mark {ours} lines and spirv-diff {theirs}; fewer in {wins} pairs, as many in {ties}, more in {losses}"
    );
    ensure!(
        ours > 0 && theirs > 0,
        "{title}: a tool marks no line at all"
    );
    ensure!(
        ours <= theirs,
        "{title}: we mark more lines than spirv-diff"
    );
    Ok(())
}

/// None if spirv-diff fails.
fn marked_by_peer(harness: &Harness<'_>, pair: [&[u8]; 2]) -> Result<Option<usize>> {
    let scratch = tempfile::tempdir()?;
    let mut command = harness.bench.tool("spirv-diff");
    command.args(["--no-header", "--no-color", "--no-indent"]);
    for (name, bytes) in ["old.spv", "new.spv"].into_iter().zip(pair) {
        fs::write(scratch.path().join(name), bytes)?;
        command.arg(scratch.path().join(name));
    }
    let output = command.output()?;
    // A line of a string, such as embedded source, may start with a sign too.
    let is_marked = |line: &&str| {
        let instruction = line.strip_prefix(['-', '+']).unwrap_or_default();
        instruction.starts_with("Op")
            || instruction.starts_with('%') && instruction.contains(" = Op")
    };
    let text = String::from_utf8_lossy(&output.stdout);
    Ok(output
        .status
        .success()
        .then(|| text.lines().filter(is_marked).count()))
}
