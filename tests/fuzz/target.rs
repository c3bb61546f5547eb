//! Every fuzz target: it runs the exercise that has the name of its binary.
#![no_main]

#[path = "../../crates/engine/tests/exercise/mod.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut targets = exercise::TARGETS.iter();
    let (_, exercise, _) = targets.find(|it| it.0 == env!("CARGO_BIN_NAME")).unwrap();
    exercise(input);
});
