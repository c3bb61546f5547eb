//! No input makes the engine panic: neither a few seeded mutations of good ones, nor what fuzzing has found.

mod exercise;

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use exercise::TARGETS;
use fastrand::Rng;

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

fn mutate(bytes: &mut Vec<u8>, random: &mut Rng) {
    let [at, from] = [(); 2].map(|()| random.usize(..bytes.len()));
    let piece = bytes[from..bytes.len().min(from + random.usize(1..24))].to_vec();
    match random.u8(..6) {
        0 => drop(bytes.splice(at..at, piece)),
        1 => drop(bytes.drain(at..bytes.len().min(at + piece.len()))),
        2 => bytes[at] = random.u8(..),
        // In a binary, the low byte of a word is an opcode, an id or a count.
        _ => bytes[at & !3] = bytes[from & !3],
    }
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
                input.push(b' ');
                mutate(&mut input, &mut random);
                input.pop();
            }
            assert!(
                catch_unwind(|| exercise(&input)).is_ok(),
                "mutant {number} of {name}"
            );
        }
    }
}

#[test]
fn what_fuzzing_found_gets_an_answer() {
    let found = contents("tests/fuzz/found");
    assert!(!found.is_empty());
    for input in found {
        TARGETS.iter().for_each(|(_, exercise, _)| exercise(&input));
    }
}
