//! What holds for every input.
#![cfg(not(target_arch = "wasm32"))]

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use spvlens_diagnostic::{Diagnostic, Location};
use spvlens_mangle::{Dialect, Translation, demangle, filter, mangle};

const CLANG: Dialect = Dialect::Clang;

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
        (qualifiers, base, pointers, declarator).prop_map(|(q, b, p, d)| format!("{q}{b} {p}{d}")),
    ]
}

fn prototype() -> impl Strategy<Value = String> {
    vec(parameter(), 0..24).prop_map(|parameters| format!("f({})", parameters.join(", ")))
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
    let pieces = "|P|S_|S1_|K|r|A2_|Dv|U3AS1|9|z|v|é|\u{a0}|(|)|[|]|[[|*|,|^|/*|{|.|...| pipe | long |__attribute__";
    (
        any::<Index>(),
        0..4usize,
        select(pieces.split('|').collect::<Vec<_>>()),
    )
}

/// Checks that the spans lie in `text`, and that an answer survives the trip to its other form.
fn check(text: &str, translation: Translation) {
    let failed = translation.diagnostics.iter().any(Diagnostic::is_error);
    assert_eq!(translation.function.is_none(), failed);
    for diagnostic in &translation.diagnostics {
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
    if let Some(function) = translation.function {
        let pieces = function
            .parts
            .iter()
            .map(|part| &function.symbol[part.span.range()]);
        assert_eq!(pieces.collect::<String>(), function.symbol);
        let again = mangle(&function.signature.to_string(), CLANG)
            .function
            .unwrap();
        assert_eq!(again.signature, function.signature);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn demangling_and_mangling_again_gives_the_same_symbol(prototype in prototype()) {
        let symbol = mangle(&prototype, CLANG).function.unwrap().symbol;
        let read = demangle(&symbol, CLANG).function.unwrap();
        let again = mangle(&read.signature.to_string(), CLANG).function.unwrap();
        prop_assert_eq!(again, read);
    }

    #[test]
    fn damaged_input_is_read_or_explained(prototype in prototype(), edits in vec(edit(), 16)) {
        let symbol = mangle(&prototype, CLANG).function.unwrap().symbol;
        for edit in edits {
            let (prototype, symbol) = (damage(&prototype, edit), damage(&symbol, edit));
            check(&prototype, mangle(&prototype, CLANG));
            check(&symbol, demangle(&symbol, CLANG));
        }
    }

    #[test]
    fn any_text_is_read_or_explained(text in r"(_Z|f\()?(?s:.{0,20})") {
        check(&text, mangle(&text, CLANG));
        check(&text, demangle(&text, CLANG));
    }

    #[test]
    fn filter_copies_the_bytes_around_a_symbol(bytes in vec(any::<u8>(), 0..64)) {
        let around = |middle: &str| [&bytes, middle.as_bytes(), &bytes].concat();
        let mut out = Vec::new();
        filter(&around(" _Z3absi "), CLANG, &mut out);
        prop_assert_eq!(out, around(" abs(int) "));
    }
}
