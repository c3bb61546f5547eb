//! What holds for every input.
#![cfg(not(target_arch = "wasm32"))]

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use spvlens_diagnostic::{Diagnostic, Location};
use spvlens_mangle::{Anatomy, Dialect, Filter, Switch, TextKind, demangle, mangle};

fn dialect() -> impl Strategy<Value = Dialect> {
    let switches = proptest::sample::subsequence(Switch::ALL, 0..=Switch::ALL.len());
    (select(Dialect::ALL), switches)
        .prop_map(|(dialect, switches)| switches.into_iter().fold(dialect, Dialect::with))
}

fn parameter() -> impl Strategy<Value = String> {
    let qualifiers = "(const )?(volatile )?(|global |local |constant |private |generic )";
    let base =
        "int|size_t|ulong|half|float4|uchar16|atomic_int|event_t|memory_order|Foo|struct int2";
    let pointers = vec(("(restrict )?", qualifiers), 0..3).prop_map(|levels| {
        levels
            .iter()
            .map(|(restrict, rest)| format!("*{restrict}{rest}"))
            .collect::<String>()
    });
    let declarator = r"\*|\*p|\[\]|a\[2\]\[3\]|\(\*\)\[3\]";
    prop_oneof![
        base.prop_map(String::from),
        "(|read_only |write_only )(image2d_t|image3d_t|pipe int|pipe Foo)",
        r"void \(\^\)\((|float4|local void \*, \.\.\.|Foo, void \(\^\)\(int \*\))\)",
        (qualifiers, base, pointers, declarator).prop_map(|(q, b, p, d)| format!("{q}{b} {p}{d}")),
    ]
}

/// A dialect, and a prototype with only those of its random parameters that the dialect has.
fn case() -> impl Strategy<Value = (Dialect, String)> {
    (dialect(), "f|__spirv_F_Rint", vec(parameter(), 0..24)).prop_map(
        |(dialect, name, mut parameters)| {
            parameters
                .retain(|parameter| mangle(&format!("f({parameter})"), dialect).symbol.is_some());
            (dialect, format!("{name}({})", parameters.join(", ")))
        },
    )
}

/// Replaces a few bytes of an ASCII text with a piece that means something to one of the parsers.
fn damage(text: &str, (at, length, piece): (Index, usize, &str)) -> String {
    let start = at.index(text.len());
    format!(
        "{}{piece}{}",
        &text[..start],
        &text[text.len().min(start + length)..]
    )
}

fn edit() -> impl Strategy<Value = (Index, usize, &'static str)> {
    let pieces = "|P|S_|S1_|K|r|A2_|Dv|U3AS1|U3AS0|U13block_pointerFv|E|__spirv_|_R|L|9|z|v|é|\u{a0}|(|)|[|]|[[|*|,|^|/*|{|.|...| pipe | long |__attribute__";
    (
        any::<Index>(),
        0..4usize,
        select(pieces.split('|').collect::<Vec<_>>()),
    )
}

/// Checks that the spans lie in `text`, and says whether there is an error.
fn check_places(text: &str, diagnostics: &[Diagnostic]) -> bool {
    for diagnostic in diagnostics {
        assert!(
            matches!(diagnostic.location, Location::Text(span) if text.get(span.range()).is_some())
        );
        assert!(
            diagnostic
                .fix
                .iter()
                .all(|fix| text.get(fix.span.range()).is_some())
        );
    }
    diagnostics.iter().any(Diagnostic::is_error)
}

fn check_parts(anatomy: &Anatomy) {
    let codes = anatomy.parts.iter().map(|part| anatomy.code(part.span));
    assert_eq!(String::from_iter(codes), anatomy.symbol);
    assert!(
        anatomy
            .parts
            .iter()
            .filter_map(|part| part.refers_to)
            .all(|slot| slot < anatomy.slots.len())
    );
}

/// Gives `text` to everything that reads text. What is printed must be read again as it was.
fn check(text: &str, dialect: Dialect) {
    TextKind::of(text);
    let mangled = mangle(text, dialect);
    assert_eq!(
        check_places(text, &mangled.diagnostics),
        mangled.symbol.is_none()
    );
    for told in [None, Some(dialect)] {
        let read = demangle(text, told);
        assert!(!check_places(text, &read.diagnostics) || read.signature.is_none());
        if !read.anatomy.parts.is_empty() {
            check_parts(&read.anatomy);
        }
        if let Some(cpp) = &read.cpp {
            let parts = cpp.anatomy().parts;
            let codes = parts
                .iter()
                .map(|part| &read.anatomy.symbol[part.span.range()]);
            assert_eq!(String::from_iter(codes), read.anatomy.symbol);
        }
        if let Some(signature) = read.signature {
            assert_eq!(signature.to_string().parse(), Ok(signature));
        }
        for reading in read.readings {
            for dialect in reading.dialects {
                assert_eq!(
                    reading.signature.symbol(dialect).unwrap(),
                    text[read.span.range()]
                );
            }
        }
        check_places(
            text,
            &Filter::new(told)
                .apply(text.as_bytes(), &mut Vec::new())
                .unwrap(),
        );
    }
}

const CPP_CODES: &str = "N E E E I J Z X L 1a 1b S_ S0_ S1_ St T_ T0_ Dp P R O K U3AS1 U3AS4 Ul _ v i f \
    F M A2_ Dv4_ DT cv cl C1 D2 pl sr fp_ sZ sp Li1E Tn B1t u6__bf16";

fn cpp_rows() -> Vec<&'static str> {
    let tables = [
        include_str!("data/cpp-symbols.tsv"),
        include_str!("data/cpp-prototypes.tsv"),
    ];
    tables.iter().flat_map(|it| it.lines().skip(1)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn demangling_and_mangling_again_gives_the_same_symbol((dialect, prototype) in case()) {
        let symbol = mangle(&prototype, dialect).symbol.unwrap();
        let signature = demangle(&symbol, Some(dialect)).signature.unwrap();
        prop_assert_eq!(mangle(&signature.to_string(), dialect).symbol.unwrap(), symbol);
    }

    #[test]
    fn dialects_that_differ_say_where_and_why((dialect, prototype) in case(), other in dialect()) {
        let signature = mangle(&prototype, dialect).prototype.unwrap().signature;
        if let [Ok(own), Ok(theirs)] = [dialect, other].map(|dialect| signature.symbol(dialect)) {
            let marks = Anatomy::of(&own, dialect).differences(&Anatomy::of(&theirs, other));
            prop_assert_eq!(marks.is_empty(), own == theirs);
            prop_assert_eq!(signature.contrast(dialect, other).is_empty(), own == theirs);
        }
    }

    #[test]
    fn damaged_input_is_read_or_explained((dialect, prototype) in case(), edits in vec(edit(), 8)) {
        let symbol = mangle(&prototype, dialect).symbol.unwrap();
        for edit in edits {
            check(&damage(&prototype, edit), dialect);
            check(&damage(&symbol, edit), dialect);
        }
    }

    #[test]
    fn damaged_cpp_is_read_or_explained(row in select(cpp_rows()), edits in vec(edit(), 8), dialect in dialect()) {
        for edit in edits {
            for text in row.split('\t').skip(1) {
                check(&damage(text, edit), dialect);
                check(&damage(text, edit), Dialect::SYCL);
            }
        }
    }

    #[test]
    fn any_sequence_of_cpp_codes_is_read_or_explained(codes in vec(select(Vec::from_iter(CPP_CODES.split(' '))), 1..24)) {
        for start in ["_Z", "_Z1fI", "_ZN1a", "_ZTS"] {
            check(&(start.to_owned() + &codes.concat()), Dialect::SYCL);
        }
    }

    #[test]
    fn any_text_is_read_or_explained(text in r"(_Z|f\(|__spirv_)?(?s:.{0,20})", dialect in dialect()) {
        check(&text, dialect);
    }

    #[test]
    fn filter_copies_the_bytes_around_a_symbol(bytes in vec(any::<u8>(), 0..64)) {
        let around = |middle: &str| [&bytes, middle.as_bytes(), &bytes].concat();
        let mut out = Vec::new();
        Filter::new(None).apply(&around(" _Z3absi "), &mut out).unwrap();
        prop_assert_eq!(out, around(" abs(int) "));
    }
}
