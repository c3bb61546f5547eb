//! No input panics, and every value prints as GLSL that reads back.
#![cfg(not(target_arch = "wasm32"))]

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use spvlens_diagnostic::{Diagnostic, Location};
use spvlens_fold::{Operation, Rules, Scalar, ScalarType, Type, Value};
use spvlens_glsl::{explain, fold};

const PIECES: &str = "( ) ( ) [ ] , ? : . ; + - * / % << >> < == && || ^ ~ ! = # :: \" \\ \n \r /* */ // é 0 1 -1 \
    2.5 1e39 0x80000000 7ul 1.0hf true x xy length ir ir::mul( vec3( mat2( int[ float[]( min( inverse( ldexp( \
    const int float x= ; ; { } #define uniform";

fn check(text: &str) {
    let folded = explain(text);
    assert!(
        folded
            .steps
            .iter()
            .all(|step| text.get(step.span.range()).is_some())
    );
    assert_eq!(
        folded.result.is_none(),
        folded.diagnostics.iter().any(Diagnostic::is_error)
    );
    for diagnostic in folded.diagnostics {
        assert!(
            matches!(diagnostic.location, Location::Text(span) if text.get(span.range()).is_some())
        );
    }
}

/// Bit patterns that favour the ends of each type's range.
fn bits() -> impl Strategy<Value = u64> {
    prop_oneof![
        any::<u64>(),
        0..66_u64,
        (0..64_u32, 0..2_u64).prop_map(|(shift, less)| (u64::MAX << shift) - less)
    ]
}

fn value(scalar: ScalarType, columns: usize, rows: usize, bits: &[u64]) -> Value {
    let ty = Type::new(scalar, columns, rows)
        .or(Type::new(scalar, 1, rows))
        .unwrap();
    Value::from_fn(ty, |index| {
        Scalar::from_bits(scalar, bits[index % bits.len()])
    })
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_a_value_or_an_error(
        pieces in prop::collection::vec(select(PIECES.split(' ').collect::<Vec<_>>()), 0..10),
        characters in prop::collection::vec(any::<char>(), 0..10),
    ) {
        for end in 0..=pieces.len() {
            check(&pieces[..end].concat());
            check(&pieces[..end].join(" "));
        }
        check(&String::from_iter(characters));
    }

    #[test]
    fn literals_read_back(scalar in select(ScalarType::ALL), columns in 1..5_usize, rows in 1..5_usize, bits in [bits(), bits(), bits()]) {
        let value = value(scalar, columns, rows, &bits);
        let folded = fold(&value.literal());
        prop_assert_eq!((folded.value(), folded.undefined), (Some(value), None));
    }

    #[test]
    fn glsl_folds_whatever_mesa_does(scalar in select(ScalarType::ALL), rows in 1..5_usize, same in 1..5_usize, bits in [bits(), bits(), bits(), bits()]) {
        let operand = |index| value(if index < same { scalar } else { ScalarType::Int }, 1, rows, &bits[index..]);
        let operands: Vec<_> = (0..4).map(operand).collect();
        for operation in Operation::ALL {
            let ty = |rules| operation.apply(rules, &operands[..operation.arity()]).map(|outcome| outcome.value.ty());
            let (mesa, glsl) = (ty(Rules::Mesa), ty(Rules::Glsl));
            prop_assert!(mesa.is_err() || mesa == glsl, "{:?}", operation);
        }
    }
}
