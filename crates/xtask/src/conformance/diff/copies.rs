//! Each module against copies of itself: shuffled, reordered, and with one change.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::canonical::are_same;
use super::edit::Edit;
use super::module::Module;
use super::{Harness, Reply, Sample, reorder};
use crate::conformance::grammar::Grammar;
use crate::conformance::workbench::{conclude, in_parallel};

/// Modules whose copies are compared in one run of the product.
const BATCH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Disguise {
    None,
    Shuffled,
    /// And shuffled.
    Reordered,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    Word,
    Instruction,
}

/// Each kind of copy, and whether a single miss fails the check. Of the others the share is printed.
#[rustfmt::skip]
const KINDS: [(Change, Disguise, bool, &str); 6] = [
    (Change::None, Disguise::Shuffled, true, "ids shuffled: the same"),
    (Change::None, Disguise::Reordered, true, "ids shuffled, declarations reordered: the same"),
    (Change::Word, Disguise::None, true, "an operand, a literal or a decoration changed: that alone"),
    (Change::Word, Disguise::Shuffled, true, "that with ids shuffled"),
    (Change::Word, Disguise::Reordered, false, "that with declarations reordered too"),
    (Change::Instruction, Disguise::Shuffled, false, "one instruction inserted or deleted, ids shuffled: one marked"),
];

struct Case<'a> {
    sample: &'a Sample,
    original: &'a Module<'a>,
    /// Its place in [`KINDS`].
    kind: usize,
    edit: Option<Edit>,
    copy: Module<'a>,
    /// The instructions that differ in each.
    expected: [Vec<usize>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Right,
    /// The change only moved a use to a declaration that nothing tells from the first.
    SameByTwin,
    /// Another instruction is marked, whose change explains the copy just as well.
    EquallyShort,
    Missed,
    /// The product calls different modules the same.
    Unsound,
}

pub(super) fn check(harness: &Harness<'_>, samples: &[&Sample]) -> Result<()> {
    let (grammar, mut random) = (Grammar::read(&harness.bench)?, Rng::with_seed(harness.seed));
    let (mut counts, mut faults, mut undecoded) = (BTreeMap::new(), Vec::new(), Vec::new());
    for batch in samples.chunks(BATCH) {
        let modules = in_parallel(batch, |it| Ok(Module::decode(&grammar, &it.bytes)))?;
        let mut decoded = Vec::new();
        for (sample, module) in batch.iter().zip(&modules) {
            match module {
                Some(module) => decoded.push((*sample, module, random.u64(..))),
                None => undecoded.push(&*sample.name),
            }
        }
        let cases = in_parallel(&decoded, |&(sample, module, seed)| {
            Ok(cases_of(
                &grammar,
                sample,
                module,
                &mut Rng::with_seed(seed),
            ))
        })?;
        let cases = Vec::from_iter(cases.into_iter().flatten());
        let copies = in_parallel(&cases, |it| Ok(it.copy.bytes()))?;
        let pairs = cases
            .iter()
            .zip(&copies)
            .map(|(case, copy)| [&*case.sample.bytes, copy]);
        let pairs = Vec::from_iter(pairs);
        for ((case, &pair), reply) in cases.iter().zip(&pairs).zip(harness.compare(&pairs)?) {
            let (verdict, (_, disguise, is_required, _)) = (judge(case, &reply), KINDS[case.kind]);
            *counts.entry((case.kind, verdict)).or_insert(0) += 1;
            if verdict >= Verdict::Missed {
                let edit = case.edit.map_or("Copy".to_owned(), |it| format!("{it:?}"));
                let name = format!("{} {edit} {disguise:?}", case.sample.name);
                let (kept, marked) = (harness.keep(&name, pair)?, &reply.marked_rows);
                faults.extend((is_required || verdict == Verdict::Unsound).then(|| {
                    let [old, new] = marked.each_ref().map(|it| &it[..it.len().min(6)]);
                    let (same, expected) = (reply.same, &case.expected);
                    format!("{name}: same is {same}, and {old:?}, {new:?} are marked, not {expected:?}\n    {kept}")
                }));
            }
        }
    }
    println!(
        "diff: {} modules; {} more have words that the grammar cannot decode, and cannot be shuffled",
        samples.len() - undecoded.len(),
        undecoded.len()
    );
    undecoded
        .iter()
        .for_each(|name| println!("  not decoded: {name}"));
    report(&counts)?;
    conclude(&faults)
}

fn cases_of<'a>(
    grammar: &'a Grammar,
    sample: &'a Sample,
    original: &'a Module<'a>,
    random: &mut Rng,
) -> Vec<Case<'a>> {
    let edits = [
        Edit::Operand,
        Edit::Literal,
        Edit::Decoration,
        Edit::Insertion,
        Edit::Deletion,
    ];
    let mut changed = vec![(Change::None, None, original.clone(), [None; 2])];
    for edit in edits {
        let Some((module, at)) = edit.apply(grammar, original, random) else {
            continue;
        };
        let (change, places) = match edit {
            Edit::Insertion => (Change::Instruction, [None, Some(at)]),
            Edit::Deletion => (Change::Instruction, [Some(at), None]),
            _ => (Change::Word, [Some(at); 2]),
        };
        changed.push((change, Some(edit), module, places));
    }
    let mut cases = Vec::new();
    for (change, edit, module, [old, new]) in changed {
        for (kind, &(_, disguise, ..)) in KINDS.iter().enumerate().filter(|it| it.1.0 == change) {
            let (mut copy, mut new) = (module.clone(), new);
            if disguise >= Disguise::Shuffled {
                copy = copy.shuffled(random);
            }
            if disguise == Disguise::Reordered {
                let order = reorder::order(&copy, random);
                new = new.and_then(|at| order.iter().position(|&it| it == at));
                copy.instructions = order
                    .iter()
                    .map(|&it| copy.instructions[it].clone())
                    .collect();
            }
            let expected = [old, new].map(Vec::from_iter);
            cases.push(Case {
                sample,
                original,
                kind,
                edit,
                copy,
                expected,
            });
        }
    }
    cases
}

fn judge(case: &Case<'_>, reply: &Reply) -> Verdict {
    let counts = case.expected.each_ref().map(Vec::len);
    let marked = &reply.marked_rows;
    match (case.edit, reply.same) {
        (Some(_), true) if are_same([case.original, &case.copy]) => Verdict::SameByTwin,
        (Some(_), true) => Verdict::Unsound,
        (None, false) => Verdict::Missed,
        _ if [reply.removed, reply.added] != counts
            || marked.each_ref().map(Vec::len) != counts =>
        {
            Verdict::Missed
        }
        _ if *marked == case.expected => Verdict::Right,
        _ => {
            let modules = [case.original, &case.copy];
            let rest =
                |marked: &[Vec<usize>; 2]| [0, 1].map(|it| without(modules[it], &marked[it]));
            match rest(marked) {
                // Of two equal neighbours, either is the one that came or went.
                both if both == rest(&case.expected) => Verdict::Right,
                both if are_same(both.each_ref()) => Verdict::EquallyShort,
                _ => Verdict::Missed,
            }
        }
    }
}

/// The module without the one instruction that may be `marked`.
fn without<'g>(module: &Module<'g>, marked: &[usize]) -> Module<'g> {
    let (mut rest, mut indexes) = (module.clone(), 0..);
    rest.instructions
        .retain(|_| indexes.next() != marked.first().copied());
    rest
}

fn report(counts: &BTreeMap<(usize, Verdict), usize>) -> Result<()> {
    for (kind, (.., title)) in KINDS.iter().enumerate() {
        let count = |verdict| counts.get(&(kind, verdict)).copied().unwrap_or(0);
        let (twins, others) = (count(Verdict::SameByTwin), count(Verdict::EquallyShort));
        let held = count(Verdict::Right) + twins + others;
        let all = held + count(Verdict::Missed) + count(Verdict::Unsound);
        ensure!(all > 0, "no copy was made for \"{title}\"");
        let percent = (10_000 * held / all) as f64 / 100.0;
        print!("diff, {title}: {held} of {all} ({percent}%)");
        match twins + others {
            0 => println!(),
            _ => println!(
                "; {twins} of them are proved the same module, and {others} to be as well explained by another instruction"
            ),
        }
    }
    Ok(())
}
