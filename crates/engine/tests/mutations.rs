//! Seeded mutations of good inputs do not make the engine panic.

mod exercise;
mod mutate;

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use exercise::TARGETS;
use fastrand::Rng;
use mutate::mutate;

const MUTANTS: usize = 150;

/// A file of the checkout, or those in a folder, in order.
fn contents(path: &str) -> Vec<Vec<u8>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path);
    let mut files =
        fs::read_dir(&path).map_or(vec![path], |all| all.map(|it| it.unwrap().path()).collect());
    files.sort();
    files.iter().map(|it| fs::read(it).unwrap()).collect()
}

#[test]
fn mutated_input_gets_an_answer() {
    for (name, exercise, places) in TARGETS {
        let seeds = Vec::from_iter(
            places
                .iter()
                .flat_map(|it| contents(it))
                .filter(|it| it.len() > 24),
        );
        let mut random = Rng::with_seed(1);
        for number in 0..MUTANTS {
            let mut input = seeds[number % seeds.len()].clone();
            for _ in 0..random.usize(1..4) {
                input = mutate(&input, &mut random);
            }
            if let (0, Some(at)) = (number % 4, random.choice(0..input.len())) {
                input[at] = random.u8(..);
            }
            assert!(
                catch_unwind(|| exercise(&input)).is_ok(),
                "mutant {number} of {name}"
            );
        }
    }
}
