//! Every fuzz target: it runs the exercise that has the name of its binary.
#![no_main]

#[path = "../../crates/engine/tests/exercise/mod.rs"]
mod exercise;
#[path = "../../crates/engine/tests/mutate/mod.rs"]
mod mutate;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut targets = exercise::TARGETS.iter();
    let (_, exercise, _) = targets.find(|it| it.0 == env!("CARGO_BIN_NAME")).unwrap();
    exercise(input);
});

libfuzzer_sys::fuzz_mutator!(|input: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if random.u8(..4) == 0 {
        return libfuzzer_sys::fuzzer_mutate(input, size, most);
    }
    let mutant = mutate::mutate(&input[..size], &mut random);
    let size = mutant.len().min(most);
    input[..size].copy_from_slice(&mutant[..size]);
    size
});
