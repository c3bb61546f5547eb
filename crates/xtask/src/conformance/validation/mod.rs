//! `spvlens val` against spirv-val: on the tests' cases, on real modules, on the modules of spirv-val's
//! own tests, and on mutants of the valid ones.

#[path = "../../../../validate/tests/case/mod.rs"]
mod case;
mod known;
mod mutants;
mod real;
mod sample;

use std::path::Path;

use anyhow::{Result, ensure};
use fastrand::Rng;

use self::case::Case;
use self::mutants::Mutator;
use self::sample::Sample;
use super::workbench::{Workbench, conclude, in_parallel, run_with_input};
use crate::tools;

/// Of so many mutants that spirv-val accepts, one may be refused.
const REFUSED_ONE_IN: usize = 1000;

/// Of so many that it refuses, one may be passed.
const PASSED_ONE_IN: usize = 200;

/// The disagreements on mutants that are printed.
const SHOWN_MUTANTS: usize = 40;

/// Each comparison runs, whatever became of the one before.
pub(super) fn run(product: &Path, corpus: Option<&Path>, seed: u64, mutants: usize) -> Result<()> {
    let bench = Workbench::new(product)?;
    let (mut valid, root) = (Vec::new(), tools::root());
    let own = [
        "web/examples",
        "tests/fixtures/needs",
        "tests/fixtures/validation",
    ];
    let mut outcomes = vec![
        cases(&bench, &mut valid),
        real::compare(&bench, "examples", &own.map(|it| root.join(it)), &mut valid),
    ];
    if let Some(corpus) = corpus {
        let folders = ["modules", "assembly"].map(|it| corpus.join(it));
        outcomes.push(real::compare(&bench, "corpus", &folders, &mut valid));
        outcomes.push(known::compare(
            &bench,
            &corpus.join("validation"),
            &mut valid,
        ));
    }
    outcomes.push(mutate(&bench, &valid, seed, mutants));
    let failures = outcomes.into_iter().filter_map(Result::err);
    let failures = Vec::from_iter(failures.map(|it| format!("{it:#}")));
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

/// A case with an error must be one that spirv-val refuses, and any other one that it accepts.
fn cases(bench: &Workbench<'_>, valid: &mut Vec<Sample>) -> Result<()> {
    let cases = Case::all(&tools::root().join("crates/validate/tests/cases"));
    let judged = in_parallel(&cases, |case| {
        // The product assembles what spirv-as would refuse, such as a number that has no name.
        let text = case.text.as_bytes();
        let output = run_with_input(bench.product().args(["asm", "-", "-o", "-"]), text)?;
        ensure!(output.status.success(), "{} does not assemble", case.place);
        let sample = Sample::new(&case.place, output.stdout, &case.environment);
        Ok((sample.ask_peer(bench)?, sample))
    })?;
    let mut faults = Vec::new();
    for (case, (peer, sample)) in cases.iter().zip(judged) {
        let is_valid = case.code.is_none() || case.is_warning;
        match peer {
            Some(peer) if peer.is_valid != is_valid => {
                faults.push(format!("{}: {peer}", case.place))
            }
            None => faults.push(format!("{}: spirv-val crashes", case.place)),
            // Its verdict is "cannot tell", and so would that of each mutant be.
            Some(_) if case.code.as_deref() == Some("unknown-extension") => {}
            Some(_) => valid.extend(is_valid.then_some(sample)),
        }
    }
    let (all, agreed) = (cases.len(), cases.len() - faults.len());
    println!("validation, the tests' cases: spirv-val agrees with {agreed} of {all}");
    conclude(&faults)
}

fn mutate(bench: &Workbench<'_>, valid: &[Sample], seed: u64, count: usize) -> Result<()> {
    let (mutator, mut random) = (Mutator::new(bench, valid)?, Rng::with_seed(seed));
    let samples = Vec::from_iter((0..count).map(|_| mutator.mutant(&mut random)));
    let peers = in_parallel(&samples, |it| it.ask_peer(bench))?;
    let replies = sample::ask_product(bench, &samples)?;
    // By whether spirv-val accepts them.
    let (mut totals, mut wrong, mut crashes, mut unsure) = ([0; 2], [0; 2], 0, 0);
    for ((sample, peer), ours) in samples.iter().zip(peers).zip(replies) {
        let Some(peer) = peer else {
            crashes += 1;
            continue;
        };
        totals[usize::from(peer.is_valid)] += 1;
        unsure += usize::from(ours.valid.is_none());
        // "Cannot tell" fails a build script, so it counts as a refusal.
        if (ours.valid == Some(true)) != peer.is_valid {
            wrong[usize::from(peer.is_valid)] += 1;
            if wrong[0] + wrong[1] <= SHOWN_MUTANTS {
                eprintln!(
                    "{sample}\n  {peer}\n  {ours}\n  kept as {}",
                    sample.keep(wrong[0] + wrong[1])?.display()
                );
            }
        }
    }
    let ([refused_by_peer, accepted_by_peer], [passed, refused]): ([usize; 2], _) = (totals, wrong);
    println!(
        "validation, {count} mutants of {} modules: {refused} refused of the {accepted_by_peer} that spirv-val accepts, \
         {passed} passed of the {refused_by_peer} that it refuses; {unsure} cannot be told, and it crashes on {crashes}",
        valid.len()
    );
    ensure!(
        refused <= accepted_by_peer.div_ceil(REFUSED_ONE_IN)
            && passed <= refused_by_peer.div_ceil(PASSED_ONE_IN),
        "at most 1 mutant in {REFUSED_ONE_IN} may be wrongly refused, and 1 in {PASSED_ONE_IN} wrongly passed"
    );
    Ok(())
}
