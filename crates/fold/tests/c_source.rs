//! The exported C, compiled and run against the evaluator. Rust itself links with `cc` on Unix.
#![cfg(unix)]

use std::fmt::Write;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use spvlens_fold::{CPart, Operation, Origin, Rules, Scalar, ScalarType, Type, Value};

/// In the order of `enum ir_base_type`.
const TYPES: [ScalarType; 5] = [
    ScalarType::Uint,
    ScalarType::Int,
    ScalarType::Float,
    ScalarType::Double,
    ScalarType::Bool,
];

const FOLDED: &str = "bit_not logic_not neg abs sign rcp rsq sqrt exp log exp2 log2 f2i f2u i2f f2b b2f \
    i2b b2i u2f i2u u2i d2f f2d d2i i2d d2u u2d d2b bitcast_i2f bitcast_f2i bitcast_u2f bitcast_f2u trunc \
    ceil floor fract round_even sin cos dFdx dFdx_coarse dFdx_fine dFdy dFdy_coarse dFdy_fine \
    bitfield_reverse saturate";

/// These come from the C library, whose last bit may differ from the evaluator's.
const APPROXIMATE: [&str; 6] = ["exp", "log", "exp2", "log2", "sin", "cos"];

/// Folds each line of its input: an operation, a type and the bits of two components.
const FOLDER: &str = r#"
#include <inttypes.h>
#include <stdio.h>

static void put(struct ir_value *value, unsigned c, uint64_t bits)
{
    if (value->type == IR_TYPE_DOUBLE) memcpy(&value->as.d[c], &bits, sizeof bits);
    else if (value->type == IR_TYPE_BOOL) value->as.b[c] = bits != 0;
    else value->as.u[c] = (uint32_t)bits;
}

static uint64_t get(const struct ir_value *value, unsigned c)
{
    uint64_t bits;
    memcpy(&bits, &value->as.d[c], sizeof bits);
    return value->type == IR_TYPE_DOUBLE ? bits : value->type == IR_TYPE_BOOL ? value->as.b[c] : value->as.u[c];
}

int main(void)
{
    unsigned operation, type;
    uint64_t x, y;
    while (scanf("%u %u %" SCNu64 " %" SCNu64, &operation, &type, &x, &y) == 4) {
        struct ir_value value = { (enum ir_base_type)type, 2, { { 0 } } };
        put(&value, 0, x);
        put(&value, 1, y);
        if (ir_fold_unary((enum ir_expression_operation)operation, &value, &value) == IR_FOLDED)
            printf("%u %u %" PRIu64 " %" PRIu64, (unsigned)value.type, value.components, get(&value, 0), get(&value, 1));
        puts("");
    }
    return 0;
}
"#;

/// Compiles `source` with warnings denied, and gives the lines that it prints for `input`.
fn run(name: &str, source: &str, input: &str) -> Vec<String> {
    let program = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let [source_file, input_file] = ["c", "txt"].map(|extension| program.with_extension(extension));
    fs::write(&source_file, source).unwrap();
    fs::write(&input_file, input).unwrap();
    let compiled = Command::new(env::var_os("SPVLENS_CC").unwrap_or("cc".into()))
        .args([
            "-std=c99",
            "-O2",
            "-Wall",
            "-Wextra",
            "-Wconversion",
            "-pedantic",
            "-Werror",
            "-o",
        ])
        .args([&program, &source_file])
        .arg("-lm")
        .output()
        .expect("a C compiler");
    assert!(
        compiled.status.success(),
        "{}",
        String::from_utf8_lossy(&compiled.stderr)
    );
    let output = Command::new(program)
        .stdin(fs::File::open(input_file).unwrap())
        .output()
        .unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(String::from)
        .collect()
}

fn base() -> impl Iterator<Item = Operation> {
    Operation::ALL
        .iter()
        .copied()
        .filter(|it| it.origin() == Origin::Base)
}

/// The ends of each range, ties, and bit patterns from a fixed sequence.
fn samples(ty: ScalarType) -> Vec<Scalar> {
    let edges = [
        0.0,
        1e-45,
        1e-310,
        0.25,
        0.5,
        0.9999,
        1.0,
        1.5,
        2.5,
        3.0,
        100.75,
        16777217.0,
        2147483647.0,
        2147483647.5,
        2147483648.0,
        2147483649.0,
        4294967295.0,
        4294967296.0,
        1e38,
        1e300,
        f64::INFINITY,
        f64::NAN,
    ];
    let edges = edges.into_iter().flat_map(|number| [number, -number]);
    let edge = |number| match ty.is_float() {
        true => Scalar::from_real(ty, number),
        false => Scalar::from_bits(ty, number as i64 as u64),
    };
    let scattered = (1..200_u64).map(|index| index.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let modest = scattered
        .clone()
        .map(|bits| edge(f64::from(bits as i16) / 300.0));
    let patterns = scattered.map(|bits| Scalar::from_bits(ty, bits));
    edges.map(edge).chain(modest).chain(patterns).collect()
}

#[test]
fn the_folding_function_agrees_with_the_evaluator() {
    let (mut cases, mut input) = (Vec::new(), String::new());
    for (code, operation) in base().enumerate() {
        for (tag, ty) in TYPES.into_iter().enumerate() {
            let samples = samples(ty);
            for (index, &x) in samples.iter().enumerate() {
                // The other component is 1 or 1.5, for which every operation is defined.
                let mut pair = [x, samples[12 + index % 2 * 2]];
                pair.rotate_left(index / 2 % 2);
                writeln!(input, "{code} {tag} {} {}", pair[0].bits(), pair[1].bits()).unwrap();
                cases.push((
                    operation,
                    Value::from_fn(Type::new(ty, 1, 2).unwrap(), |it| pair[it]),
                ));
            }
        }
    }
    let answers = run("folder", &(CPart::Fold.source() + FOLDER), &input);
    assert_eq!(answers.len(), cases.len());

    let mut compared = Vec::new();
    for ((operation, operand), answer) in cases.into_iter().zip(answers) {
        let case = format!("{operation:?} of {} gives `{answer}`", operand.literal());
        let is_listed = FOLDED.split(' ').any(|name| name == operation.name());
        let Some(outcome) = operation
            .apply(Rules::Mesa, &[operand])
            .ok()
            .filter(|_| is_listed)
        else {
            assert_eq!(answer, "", "{case}");
            continue;
        };
        let ty = outcome.value.ty().scalar();
        if outcome.undefined.is_some() && operand.ty().scalar().is_float() && ty.is_integer() {
            assert_eq!(answer, "", "{case}");
            continue;
        }
        let numbers = Vec::from_iter(answer.split(' ').map(|it| it.parse::<u64>().expect(&case)));
        assert_eq!((TYPES[numbers[0] as usize], numbers[1]), (ty, 2), "{case}");
        let ulps = u64::from(APPROXIMATE.contains(&operation.name()));
        for (expected, &bits) in outcome.value.components().zip(&numbers[2..]) {
            let are_nans = expected.is_nan() && Scalar::from_bits(ty, bits).is_nan();
            assert!(
                are_nans || expected.bits().abs_diff(bits) <= ulps,
                "{case}, not {}",
                expected.bits()
            );
        }
        compared.push(operation.name());
    }
    compared.dedup();
    assert_eq!(compared.join(" "), FOLDED);
}

#[test]
fn the_enum_and_the_names_are_mesas_and_the_parts_go_together() {
    let rows = include_str!("data/operations.tsv")
        .lines()
        .skip(1)
        .take(113);
    let rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.split('\t'))));
    let mut expected = Vec::from_iter(
        rows.iter()
            .enumerate()
            .map(|(code, row)| (row[2].to_owned(), code)),
    );
    for group in ["unop", "binop", "triop", "quadop"] {
        let last = rows
            .iter()
            .rposition(|row| row[2].contains(&format!("_{group}_")));
        expected.push((format!("ir_last_{group}"), last.unwrap()));
    }
    expected.push(("ir_last_opcode".to_owned(), 112));

    let mut source = [CPart::Names, CPart::Enum, CPart::Fold, CPart::All]
        .map(CPart::source)
        .concat();
    source += "#include <stdio.h>\nint main(void)\n{\n";
    for (name, _) in &expected {
        writeln!(
            source,
            r#"printf("%d %s\n", {name}, ir_expression_operation_strings[{name}]);"#
        )
        .unwrap();
    }
    source += "return sizeof ir_expression_operation_strings != 113 * sizeof(char *);\n}\n";
    let lines = expected
        .iter()
        .map(|&(_, code)| format!("{code} {}", rows[code][3]));
    assert_eq!(run("names", &source, ""), Vec::from_iter(lines));
}
