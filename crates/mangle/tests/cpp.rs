//! The symbols of C++ for OpenCL and of SYCL.

use spvlens_mangle::limits::{MAX_CPP_NESTING, MAX_CPP_SYMBOL_BYTES};
use spvlens_mangle::{
    Checker, CppRole, Dialect, Header, LazyCatalogue, Subject, demangle, mangle, short_name_of,
};

fn rows(table: &str) -> impl Iterator<Item = [&str; 3]> {
    (table.lines().skip(1)).map(|line| Vec::from_iter(line.split('\t')).try_into().unwrap())
}

/// The code and the message of each finding, and the text that it points at.
fn findings(symbol: &str) -> Vec<String> {
    let catalogue = LazyCatalogue::built_in();
    let checker = Checker::new(&catalogue);
    let read = checker.demangle(symbol, None.into());
    let found = checker.check(&Subject::of_symbol(symbol, 0, &read), false);
    let describe = |it: spvlens_diagnostic::Diagnostic| match it.location {
        spvlens_diagnostic::Location::Text(span) => {
            format!("{} at {}: {}", it.code, &symbol[span.range()], it.message)
        }
        _ => panic!("{it:?} has no place"),
    };
    found.diagnostics.into_iter().map(describe).collect()
}

fn error_code(symbol: &str) -> &'static str {
    let read = demangle(symbol, None);
    assert_eq!(read.text(), None);
    read.diagnostics[0].code
}

#[test]
fn symbols_give_their_signatures() {
    for [_, symbol, signature] in rows(include_str!("data/cpp-symbols.tsv")) {
        assert_eq!(
            demangle(symbol, None).text().as_deref(),
            Some(signature),
            "{symbol}"
        );
    }
}

#[test]
fn prototypes_give_the_symbols_of_clang() {
    for [dialect, prototype, symbol] in rows(include_str!("data/cpp-prototypes.tsv")) {
        let dialect = Dialect::from_name(dialect).unwrap();
        let mangled = mangle(prototype, dialect);
        assert_eq!(mangled.symbol.as_deref(), Some(symbol), "{prototype}");
        assert_eq!(mangled.diagnostics, [], "{prototype}");
        assert_eq!(Header::new(dialect).line(prototype, None).symbols, [symbol]);
        // Only a template's signature leaves something out.
        if !prototype.starts_with("template") {
            let signature = mangled.cpp().unwrap();
            assert_eq!(
                mangle(signature.text(), dialect).symbol.as_deref(),
                Some(symbol)
            );
        }
    }
}

#[test]
fn a_template_takes_its_arguments_from_a_later_declaration() {
    let text = "namespace __spv { struct Scope { enum Flag { A }; }; }\n\
        template <typename T>\n\
        extern __DPCPP_SYCL_EXTERNAL T shuffle(T data, uint32_t id) noexcept;\n\
        template unsigned shuffle<unsigned>(unsigned, uint32_t);";
    let symbol = "_Z7shuffleIjET_S0_j";
    assert_eq!(mangle(text, Dialect::SYCL).symbol.unwrap(), symbol);
    let mut header = Header::new(Dialect::SYCL);
    let lines = Vec::from_iter(text.lines().map(|line| header.line(line, None)));
    let symbols = Vec::from_iter(lines.iter().map(|it| it.symbols.concat()));
    assert_eq!(symbols, ["", "", "", symbol]);
    let findings = lines.iter().flat_map(|it| &it.findings);
    assert!(
        !findings
            .flat_map(|it| &it.diagnostics)
            .any(|it| it.is_error())
    );
}

#[test]
fn default_arguments_and_the_global_scope_make_no_difference() {
    let prototype = "void f(::ns::Mode mode = ns::Mode::Fast, int n = max(1, 2));";
    assert_eq!(
        mangle(prototype, Dialect::CLANG).symbol.unwrap(),
        "_Z1fN2ns4ModeEi"
    );
    assert_eq!(mangle("void f(int n = 1);", Dialect::CLANG).symbol, None);
}

#[test]
fn arguments_without_their_parameters_give_a_guess_and_say_so() {
    let mangled = mangle("float shuffle<float>(float, uint)", Dialect::SYCL);
    assert_eq!(mangled.symbol.unwrap(), "_Z7shuffleIfET_S0_j");
    assert_eq!(mangled.diagnostics[0].code, "template-parameters");
}

#[test]
fn what_cannot_be_mangled_is_refused_with_its_cause() {
    for (prototype, cause) in [
        ("template <class T> T f(T)", "only for given arguments"),
        ("template <class T> f<int>(T)", "includes its return type"),
        ("template <class... T> void f<int>(T)", "must be one type"),
        ("template <int N> void f<E::A>()", "takes a number"),
        (
            "template <class T> void f<int, int>()",
            "expected 1, found 2",
        ),
        ("void A::f(int) const", "not a member function"),
        ("void f(int &*)", "expected `,` or `)`"),
        ("void f(std::string)", "no device has it"),
        ("void f(A<int)", "expected `,` or `>`"),
    ] {
        let mangled = mangle(prototype, Dialect::CLANG);
        let message = &mangled.diagnostics.last().expect(prototype).message;
        assert!(
            mangled.symbol.is_none() && message.contains(cause),
            "{prototype}: {message}"
        );
    }
    assert_eq!(mangle("f(int &)", Dialect::SPIR_2_0).symbol, None);
}

#[test]
fn a_symbol_says_why_it_does_not_link() {
    for (symbol, start, end) in [
        ("_Z4sqrtDF16_", "library-spelling", "has `_Z4sqrtDh`"),
        ("_Z5fractfRf", "library-spelling", "has `_Z5fractfPU3AS4f`"),
        (
            "_Z15__spirv_ocl_cosDv2_DF16_",
            "cpp-spelling",
            "`_Z15__spirv_ocl_cosDv2_Dh`",
        ),
        (
            "_Z17__spirv_AtomicAddRi",
            "cpp-spelling",
            "`_Z17__spirv_AtomicAddPU3AS4i`",
        ),
        (
            "_Z21__spirv_MemoryBarrierN5__spv5Scope4FlagENS2_19MemorySemanticsMask4FlagE",
            "bad-back-reference at S2_",
            "so nothing links to it",
        ),
        ("_ZN2ns1fEiNS_1aIi", "malformed-symbol at NS_1aIi", "C++17"),
    ] {
        let found = findings(symbol);
        assert!(
            found[0].starts_with(start) && found[0].contains(end),
            "{found:?}"
        );
    }
    assert!(findings("_Z17__spirv_AtomicAddRi")[1].contains("no instruction `OpAtomicAdd`"));
    assert_eq!(findings("_ZN2ns4sqrtEDF16_"), [""; 0]);
}

/// clang gives this for `f(__private int *, __generic float &, __generic float &)` in C++ for OpenCL.
#[test]
fn private_pointers_of_cpp_for_opencl_are_counted_or_named_as_a_doubt() {
    let read = demangle("_Z1fPiRU3AS4fS2_", None).text().unwrap();
    assert_eq!(
        read,
        "f(__private int *, __generic float &, __generic float &)"
    );
    let doubt = &findings("_Z1fPiRU3AS4fPS0_")[0];
    assert!(
        doubt.ends_with("`f(__private int *, __generic float &, __private int *__private *)`"),
        "{doubt}"
    );
}

#[test]
fn a_symbol_is_cut_into_its_name_its_result_and_its_parameters() {
    let symbol = "_ZNU3AS4K1A1fIfEEPT_RU3AS1S_S2_";
    let anatomy = demangle(symbol, None).cpp.unwrap().anatomy();
    let parts = anatomy
        .parts
        .iter()
        .map(|it| (it.role, &symbol[it.span.range()], &*it.text));
    let expected = [
        (CppRole::Prefix, "_Z", ""),
        (CppRole::Name, "NU3AS4K1A1fIfEE", "A::f<float>"),
        (CppRole::Result, "PT_", "float *"),
        (CppRole::Parameter(0), "RU3AS1S_", "__global A &"),
        (CppRole::Parameter(1), "S2_", "float *"),
    ];
    assert_eq!(Vec::from_iter(parts), expected);
    let used = anatomy.slots.iter().filter(|it| it.uses > 0);
    let used = Vec::from_iter(used.map(|it| format!("{} {}", it.reference, it.text)));
    assert_eq!(used, ["S_ A", "S2_ float *"]);
}

#[test]
fn a_symbol_ends_before_a_suffix_or_prose() {
    for text in [
        "_ZN1a1bEv.123",
        "@_ZN1a1bEv.esimd",
        "_ZN1a1bEv not found",
        "__ZN1a1bEv",
    ] {
        assert_eq!(demangle(text, None).text().unwrap(), "a::b()", "{text}");
    }
    assert_eq!(error_code("_ZN1a1bEi i"), "malformed-symbol");
    assert_eq!(error_code("_ZN1a1bE..."), "truncated-symbol");
}

#[test]
fn short_names_are_the_last_two_of_the_path() {
    for (symbol, short) in [
        ("_ZTSZZ4mainENKUlvE_clEvEUliE_", "main::lambda"),
        (
            "_ZTSN4sycl3_V16detail19__pf_kernel_wrapperIZ4mainE1KEE",
            "__pf_kernel_wrapper::K",
        ),
        ("_ZN4sycl3_V12idILi1EEC2Em", "id::constructor"),
        ("_ZNK4sycl3_V12idILi1EEixEi", "id::index"),
        ("_ZGVZ1fvE1x", "guard variable for f::x"),
    ] {
        assert_eq!(short_name_of(symbol).unwrap(), short);
    }
}

#[test]
fn deep_and_long_symbols_meet_their_limits() {
    let nested = |open: &str, close: &str, depth| {
        format!("_ZN1a1fE{}i{}", open.repeat(depth), close.repeat(depth))
    };
    assert!(demangle(&nested("N1a1bI", "EE", 24), None).cpp.is_some());
    for (open, close) in [
        ("P", ""),
        ("1aI", "E"),
        ("PFv", "E"),
        ("Z1g", "E1x"),
        ("DTst", "E"),
    ] {
        for depth in [MAX_CPP_NESTING + 1, 2000] {
            assert_eq!(
                error_code(&nested(open, close, depth)),
                "nesting-limit",
                "{open}"
            );
        }
    }
    assert_eq!(
        error_code(&format!("_ZN{}Ev", "1a".repeat(5000))),
        "nesting-limit"
    );
    assert_eq!(
        error_code(&nested("i", "", MAX_CPP_SYMBOL_BYTES)),
        "size-limit"
    );
}

#[test]
fn back_references_and_packs_cannot_multiply_without_bound() {
    let doubling = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        .chars()
        .map(|it| format!("S_IS{it}_S{it}_E"));
    assert_eq!(
        error_code(&format!("_ZN1a1fES_IiE{}", String::from_iter(doubling))),
        "size-limit"
    );
    let packs = format!("_Z1fIJ{}EEv{}EEEE", "i".repeat(1000), "Dp1aIT_".repeat(4));
    assert_eq!(error_code(&packs), "size-limit");
}

/// Unguarded, the parser would take 2⁴⁰ steps or more for each of these.
#[test]
fn a_mistake_deep_inside_does_not_make_the_parser_backtrack_for_ever() {
    for (start, open) in [
        ("_Z1fI1aEv", "S_I"),
        ("_Z1f", "St1aI"),
        ("_Z1fIX", "dl"),
        ("_Z1fI", "L1aI"),
        ("_ZN1acv", "T_I"),
    ] {
        error_code(&format!("{start}{}Q", open.repeat(40)));
    }
    // Letters that only look like those codes are no obstacle.
    let symbol = format!("_ZN{}Ev", "4data6lambda7handler4name".repeat(10));
    assert!(demangle(&symbol, None).cpp.is_some());
}
