//! The modules of spirv-val's own tests, which come with its verdicts.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};

use super::sample::{self, Sample};
use crate::conformance::corpus::Known;
use crate::conformance::workbench::{Workbench, conclude, in_parallel};

/// The tests on which the verdict or the VUID may differ, each with the reason.
const EXCEPTIONS: &str = include_str!("../../../data/validation.tsv");

const MAX_EXCEPTIONS: usize = 20;

/// Of the errors that spirv-val gives an instruction for, so many in 100 must be at that one.
const PLACED_PERCENT: usize = 95;

pub(super) fn compare(bench: &Workbench<'_>, folder: &Path, valid: &mut Vec<Sample>) -> Result<()> {
    let all = Known::read_all(folder)?;
    let samples = in_parallel(&all, |it| assemble(bench, it))?;
    let replies = sample::ask_product(bench, &samples)?;

    let (mut excepted, mut faults) = (exceptions()?, Vec::new());
    let (mut verdicts, mut places, mut vuids) =
        (Share::default(), Share::default(), Share::default());
    for ((known, sample), ours) in all.iter().zip(samples).zip(replies) {
        let has_verdict = verdicts.add(ours.valid == Some(known.valid));
        if let Some(instruction) = known.instruction.filter(|&it| it > 0 && !known.valid) {
            places.add(ours.errors().any(|it| it.instruction == Some(instruction)));
        }
        let has_vuid =
            known.vuid.is_none() || vuids.add(ours.errors().any(|it| it.vuid == known.vuid));
        match (has_verdict && has_vuid, excepted.remove(&*known.id)) {
            (true, true) => faults.push(format!(
                "{} agrees, and is listed as an exception",
                known.id
            )),
            (false, false) => {
                let peer = known.message.as_deref().filter(|_| !known.valid);
                faults.push(format!(
                    "{sample}\n  spirv-val says {}\n  {ours}",
                    peer.unwrap_or("nothing")
                ));
            }
            _ => {}
        }
        valid.extend((known.valid && has_verdict).then_some(sample));
    }
    println!(
        "validation, spirv-val's tests: {verdicts} have its verdict, {places} an error at its instruction, and {vuids} its VUID"
    );
    faults.extend(
        excepted
            .iter()
            .map(|id| format!("the exception {id} is not in the corpus")),
    );
    if places.agreed * 100 < places.all * PLACED_PERCENT {
        faults.insert(
            0,
            format!("fewer than {PLACED_PERCENT}% of the errors are at spirv-val's instruction"),
        );
    }
    conclude(&faults)
}

fn assemble(bench: &Workbench<'_>, known: &Known) -> Result<Sample> {
    let mut sample = Sample::new(&known.id, known.assemble(bench)?, &known.env);
    sample.flags.extend_from_slice(&known.options);
    Ok(sample)
}

fn exceptions() -> Result<BTreeSet<&'static str>> {
    let mut ids = BTreeSet::new();
    for line in EXCEPTIONS.lines().skip(1) {
        let (id, reason) = line.split_once('\t').unwrap_or((line, ""));
        ensure!(!reason.is_empty(), "the exception {id} has no reason");
        ids.insert(id);
    }
    ensure!(
        ids.len() <= MAX_EXCEPTIONS,
        "there are more than {MAX_EXCEPTIONS} exceptions"
    );
    Ok(ids)
}

#[derive(Default)]
struct Share {
    agreed: usize,
    all: usize,
}

impl Share {
    fn add(&mut self, agrees: bool) -> bool {
        self.agreed += usize::from(agrees);
        self.all += 1;
        agrees
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {}", self.agreed, self.all)
    }
}
