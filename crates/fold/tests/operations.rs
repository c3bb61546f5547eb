//! The table against Mesa's list of operations, and rounding against IEEE 754.

use spvlens_fold::{FoldError, Operation, Origin, Rules, Scalar, ScalarType, Type, Value, bitcast};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Mesa's operations, the base revision's first and in its order, with their columns.
fn mesas() -> Vec<Vec<&'static str>> {
    let rows = include_str!("data/operations.tsv").lines().skip(1);
    rows.map(|row| row.split('\t').collect()).collect()
}

#[test]
fn the_table_has_mesas_operations_in_mesas_order() {
    let describe = |it: &Operation| {
        let origin = if it.origin() == Origin::Base {
            "base"
        } else {
            "added"
        };
        Some(
            [
                it.name(),
                &it.arity().to_string(),
                &it.enum_name()?,
                it.printable_name(),
                if it.needs().is_none() { "yes" } else { "no" },
                origin,
            ]
            .join(" "),
        )
    };
    let expected = Vec::from_iter(mesas().iter().map(|row| row[..6].join(" ")));
    assert_eq!(expected.len(), 177);
    let found = Vec::from_iter(Operation::ALL.iter().filter_map(describe));
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        assert_eq!(found, expected);
    }
}

#[test]
fn what_mesa_has_changed_has_a_note() {
    for row in mesas().iter().filter(|row| row[6] == "yes") {
        let note = Operation::named(row[0]).unwrap().in_todays_mesa();
        assert!(note.is_some(), "{}", row[0]);
    }
}

#[test]
fn operations_take_the_types_that_mesa_lists_and_no_others() {
    let mut checked = 0;
    for row in mesas().iter().filter(|row| row[4] == "yes") {
        let types = row[7]
            .split(", ")
            .map(|name| ScalarType::ALL.iter().find(|it| it.to_string() == name));
        // The rest describe their operands in words.
        let Some(listed) = types.collect::<Option<Vec<_>>>() else {
            continue;
        };
        let operation = Operation::named(row[0]).unwrap();
        for scalar in ScalarType::ALL {
            let operands = vec![Type::from(*scalar); operation.arity()];
            let is_taken = operation.result_type(Rules::Mesa, &operands).is_some();
            assert_eq!(
                is_taken,
                listed.contains(&scalar),
                "{operation:?} of {scalar}"
            );
        }
        checked += 1;
    }
    assert_eq!(checked, 136);
}

#[test]
fn names_are_unique() {
    for &operation in Operation::ALL {
        assert_eq!(Operation::named(operation.name()), Some(operation));
    }
}

#[test]
fn run_time_state_is_named() {
    let error = Operation::VoteAny
        .apply(Rules::Mesa, &[true.into()])
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "it needs the values of the other invocations"
    );
}

#[test]
fn only_glsl_takes_other_widths() {
    let byte = Value::from(Scalar::from_integer(ScalarType::Uint8, 200));
    assert_eq!(
        Operation::Add.apply(Rules::Mesa, &[byte, byte]),
        Err(FoldError::Operands)
    );
    assert_eq!(
        Operation::Lshift.apply(Rules::Mesa, &[1.into(), byte]),
        Err(FoldError::Operands)
    );
    let sum = Operation::Add.apply(Rules::Glsl, &[byte, byte]).unwrap();
    assert_eq!(sum.value.literal(), "uint8_t(144)");
}

#[test]
fn a_conversion_takes_only_its_own_types() {
    let halves = Value::from(Scalar::from_real(ScalarType::Float16, 1.0));
    assert_eq!(
        Operation::BitcastF2u.apply(Rules::Glsl, &[halves]),
        Err(FoldError::Operands)
    );
}

#[test]
fn a_bit_cast_needs_equal_sizes() {
    let bytes = Type::new(ScalarType::Uint8, 1, 4).unwrap();
    let cast = bitcast(Rules::Glsl, &0x0403_0201_u32.into(), bytes)
        .unwrap()
        .value;
    assert_eq!(
        cast.components().map(Scalar::hex).collect::<Vec<_>>(),
        ["0x01", "0x02", "0x03", "0x04"]
    );
    assert_eq!(bitcast(Rules::Glsl, &1.0_f64.into(), bytes), None);
}

#[test]
fn every_midpoint_of_two_halves_rounds_once() {
    let round = |number| Scalar::from_real(ScalarType::Float16, number).bits();
    // The step to infinity rounds as if the next half were 65536.
    let value = |bits| {
        Scalar::from_bits(ScalarType::Float16, bits)
            .to_real()
            .min(65536.0)
    };
    for low in 0..0x7c00 {
        let midpoint = (value(low) + value(low + 1)) / 2.0;
        let found = [
            midpoint.next_down(),
            midpoint,
            midpoint.next_up(),
            -midpoint,
        ]
        .map(round);
        let even = low + low % 2;
        assert_eq!(found, [low, even, low + 1, even | 0x8000]);
    }
    assert_eq!([1e300, 1e-300, -1e-300].map(round), [0x7c00, 0, 0x8000]);
}

#[test]
fn computed_nans_are_the_positive_quiet_one() {
    let nan = |ty| Scalar::from_real(ty, -f64::NAN).hex();
    let found = [ScalarType::Float16, ScalarType::Float, ScalarType::Double].map(nan);
    assert_eq!(found, ["0x7e00", "0x7fc00000", "0x7ff8000000000000"]);
}

#[test]
fn a_float_is_its_sign_exponent_and_mantissa() {
    for &ty in ScalarType::ALL {
        assert_eq!(ty.float_layout().is_some(), ty.is_float());
        if let Some(layout) = ty.float_layout() {
            assert_eq!(1 + layout.exponent + layout.mantissa, ty.width());
            assert_eq!(
                Scalar::from_real(ty, 1.0).bits(),
                (layout.bias() as u64) << layout.mantissa
            );
        }
    }
}
