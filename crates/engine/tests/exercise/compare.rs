//! Compares a module with itself and with a mutant of it, and reads each layout.

use fastrand::Rng;
use spvlens_engine::Engine;
use spvlens_protocol::compare::{
    Compare, Layout, ListHunks, LocateDifference, Mark, Pair, ReadDifferences,
};
use spvlens_protocol::inspect::Open;

use super::ask;
use crate::mutate::mutate;

/// The mutant and the options follow from the file, so one file always gives one outcome.
pub(super) fn with_mutant(file: &[u8]) {
    let seed = (file.iter()).fold(0_u64, |all, &it| all.rotate_left(5) ^ u64::from(it));
    let (engine, random) = (&mut Engine::default(), &mut Rng::with_seed(seed));
    let mutant = (0..random.u8(1..4)).fold(file.to_vec(), |it, _| mutate(&it, random));
    let mut open = |module, bytes| ask(engine, Open { module }, bytes).summary;
    if open(0, file).is_none() || open(1, &mutant).is_none() {
        return;
    }
    let (old, ignore_debug) = (random.u32(..2), random.bool());
    for new in [old, 1 - old] {
        let pair = Pair {
            old,
            new,
            ignore_debug,
        };
        let compared = ask(engine, Compare { pair }, &[]);
        if compared.same || old == new {
            assert_eq!((compared.removed, compared.added), (0, 0));
        }
        assert!(!(compared.same && compared.breaking));
        let places = compared.changes.iter().map(|it| it.rows).take(4);
        let places = Vec::from_iter(places.chain([[Some(random.u32(..64)), Some(u32::MAX)]]));
        for (as_code, unified) in [(false, false), (false, true), (true, false), (true, true)] {
            let marked = read(engine, pair, Layout { as_code, unified }, &places);
            if unified && !as_code {
                assert_eq!(marked, compared.removed + compared.added);
            }
            assert!(marked == 0 || !compared.same);
        }
    }
}

/// Gives how many lines are marked.
fn read(engine: &mut Engine, pair: Pair, layout: Layout, places: &[[Option<u32>; 2]]) -> u32 {
    let listed = ask(engine, ListHunks { pair, layout }, &[]);
    let runs = listed
        .hunks
        .iter()
        .copied()
        .chain([[0, u32::MAX]])
        .collect();
    for line in ask(engine, ReadDifferences { pair, layout, runs }, &[]).lines {
        let is_in_hunk =
            (listed.hunks.iter()).any(|&[start, end]| (start..end).contains(&line.index));
        assert_eq!(line.mark != Mark::Same, is_in_hunk);
        assert!(line.cells.iter().any(Option::is_some));
    }
    for &rows in places {
        let located = ask(engine, LocateDifference { pair, layout, rows }, &[]);
        assert!(
            located
                .lines
                .iter()
                .flatten()
                .all(|&it| it < listed.line_count)
        );
    }
    listed.hunks.iter().map(|[start, end]| end - start).sum()
}
