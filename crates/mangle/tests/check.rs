//! Whether the symbols of a log or a header will link.

use std::sync::atomic::{AtomicUsize, Ordering};

use spvlens_mangle::{Checker, Dialect, Filter, Header, LazyCatalogue};

const LOG: &str = "undefined: _Z4fmaxDv4_fS_ _Z4sqrti _ZN3foo3barEv _Z4sqrti _Z14__spirv_Dottedff";

#[test]
fn each_distinct_symbol_of_a_log_is_listed_with_its_most_severe_diagnostic() {
    let catalogue = LazyCatalogue::built_in();
    let found = Checker::new(&catalogue).log_symbols(LOG, None.into());
    let rows = Vec::from_iter(found.symbols.iter().map(|it| {
        (
            it.signature.as_deref().unwrap(),
            it.diagnostic.as_ref().map(|it| it.code),
        )
    }));
    let expected = [
        ("fmax(float4, float4)", None),
        ("sqrt(int)", Some("no-overload")),
        ("foo::bar()", None),
        ("__spirv_Dotted(float, float)", Some("unknown-name")),
    ];
    assert_eq!(rows, expected);
    assert_eq!((found.cpp_count, found.is_complete), (1, true));
}

#[test]
fn a_catalogue_that_cannot_be_loaded_is_asked_for_once() {
    static LOADS: AtomicUsize = AtomicUsize::new(0);
    let catalogue = LazyCatalogue::new(|| {
        LOADS.fetch_add(1, Ordering::Relaxed);
        Err("offline".to_owned())
    });
    let found = Checker::new(&catalogue).log_symbols(LOG, None.into());
    assert_eq!(
        found.symbols[1].diagnostic.as_ref().unwrap().code,
        "no-catalogue"
    );
    assert_eq!(LOADS.load(Ordering::Relaxed), 1);
}

#[test]
fn a_filter_warns_once_of_a_built_in_that_clang_spells_otherwise() {
    let (catalogue, mut filter) = (LazyCatalogue::built_in(), Filter::new(None));
    let mut codes = || {
        let found = filter.apply_checked(
            b"_Z4fmaxDv4_fDv4_f\n",
            &mut Vec::new(),
            &Checker::new(&catalogue),
        );
        Vec::from_iter(found.unwrap().into_iter().map(|it| it.code))
    };
    assert_eq!(codes(), ["other-spelling"]);
    assert!(codes().is_empty());
}

#[test]
fn a_header_checks_its_prototypes_only_with_a_checker() {
    let (catalogue, mut header) = (LazyCatalogue::built_in(), Header::new(Dialect::CLANG));
    assert_eq!(header.line("int sqrt(int);", None).findings, []);
    let checked = header.line("int sqrt(int);", Some(&Checker::new(&catalogue)));
    assert_eq!(checked.findings[0].diagnostics[0].code, "no-overload");
}
