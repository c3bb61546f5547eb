//! The catalogue of built-ins: reading it, searching it, and holding symbols against it.

use std::sync::LazyLock;

use spvlens_mangle::{Catalogue, Dialect, Verdict, demangle};

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::read(Catalogue::SOURCE).unwrap());

fn verdict(symbol: &str) -> Verdict {
    let read = demangle(symbol, None);
    CATALOGUE
        .check(&read.signature.unwrap(), read.dialect.unwrap())
        .unwrap()
}

#[test]
fn holds_each_overload_of_the_sample_once() {
    for row in include_str!("data/clang-builtins.tsv").lines().skip(1) {
        let (_, symbol) = row.split_once('\t').unwrap();
        let verdict = verdict(symbol);
        assert_eq!(verdict.difference, None, "{symbol}");
        let current = verdict
            .matches
            .iter()
            .filter(|overload| overload.versions.contains(&"2.0"));
        assert_eq!(
            Vec::from_iter(current.map(|each| each.signature.symbol(Dialect::CLANG).unwrap())),
            [symbol]
        );
    }
}

/// So nobody who pastes a real built-in's symbol needs to know its dialect.
#[test]
fn every_overload_is_read_rightly_in_every_dialect_without_being_told() {
    let mut count = 0;
    for overload in CATALOGUE.names().flat_map(|name| CATALOGUE.overloads(name)) {
        count += usize::from(overload.versions.contains(&"2.0"));
        // Dialects can disagree only about back-references, and most overloads have none.
        let symbols = [Dialect::CLANG, Dialect::SPIR_2_0]
            .map(|dialect| (dialect, overload.signature.symbol(dialect)));
        for (dialect, symbol) in symbols {
            if let Some(symbol) = symbol
                .ok()
                .filter(|symbol| symbol.contains("S_") || symbol.contains("S0_"))
            {
                assert_eq!(
                    demangle(&symbol, None).signature,
                    demangle(&symbol, Some(dialect)).signature,
                    "{symbol}"
                );
            }
        }
    }
    assert_eq!(count, 12_890);
}

#[test]
fn names_the_difference_from_the_nearest_overloads() {
    for (symbol, difference) in [
        (
            "_Z6vload4mPKf",
            "this is an overload in OpenCL C 1.2 and 3.0. A library built for 2.0 lacks it: in parameter 2, the pointer is \
             private here; the overloads take generic or constant",
        ),
        (
            "_Z10atomic_addPU3AS4i1T",
            "no overload of `atomic_add` matches: in parameter 1, the pointer is generic here; the \
             overloads take global or local. Also, in parameter 1, the pointee is unqualified here; the \
             overloads take `volatile`. Also, parameter 2 is `T` here; the nearest overloads take `int`",
        ),
        (
            "_Z13get_global_idi",
            "no overload of `get_global_id` matches: parameter 1 is `int` here; the nearest overloads take `uint`",
        ),
        (
            "_Z6sincosfPU3AS4d",
            "no overload of `sincos` matches: parameter 2 points at `double` here; the nearest overloads take `float`",
        ),
        (
            "_Z3dotDv4_f",
            "no overload of `dot` matches: it has 1 parameter; the nearest overloads take 2",
        ),
        (
            "_Z6vload4PU3AS1Kf",
            "no overload of `vload4` matches: before parameter 1, the nearest overloads take `size_t`",
        ),
        (
            "_Z4sqrtDv4_fi",
            "no overload of `sqrt` matches: it has 2 parameters; the nearest overloads take 1",
        ),
        (
            "_Z3dotiDv4_fS_",
            "no overload of `dot` matches: parameter 1, `int`, is one too many",
        ),
        (
            "_Z11read_imagef14ocl_image2d_roDv2_i11ocl_sampler",
            "no overload of `read_imagef` matches: parameters 2 and 3 are the wrong way round",
        ),
        (
            "_Z3absx",
            "no overload of `abs` matches: parameter 1 is `long long` here; the nearest overloads take `long`",
        ),
        (
            "_Z6vload4jPU3AS4Kf",
            "this is an overload of `vload4` only with 32-bit `size_t`",
        ),
    ] {
        assert_eq!(verdict(symbol).difference.unwrap(), difference);
    }
    let nearest = &verdict("_Z6vload4mPKf").nearest;
    assert_eq!(nearest.len(), 2);
    assert!(nearest.iter().all(|near| near.parameters == [1]));
}

#[test]
fn no_overload_is_the_one_meant_while_others_are_as_near() {
    assert!(verdict("_Z3maxyy").is_first_meant);
    assert!(!verdict("_Z3dotDv8_fS_").is_first_meant);
}

#[test]
fn supplies_the_length_of_a_name() {
    for wrong in ["_Z3sqrtf", "_Z5sqrtf", "_Z44sqrtf", "_Zsqrtf"] {
        assert_eq!(CATALOGUE.with_right_length(wrong).unwrap(), "_Z4sqrtf");
    }
    for other in ["_Z4sqrtf", "_Z5sqrtxi", "_Z", "sqrt"] {
        assert_eq!(CATALOGUE.with_right_length(other), None);
    }
}

#[test]
fn explains_the_built_ins_that_have_no_overloads() {
    for (term, part) in [
        ("printf", "go to `printf`"),
        ("read_pipe", "`__read_pipe_2`, `__read_pipe_4`"),
        ("get_pipe_num_packets", "to `__get_pipe_num_packets_ro`"),
        ("__to_global", "`__to_global`"),
        ("as_float4", "a macro"),
    ] {
        assert!(
            CATALOGUE.search(term, 1).remark.unwrap().contains(part),
            "{term}"
        );
    }
}

#[test]
fn a_spir_symbol_matches_whatever_access_the_overloads_have() {
    let matches = verdict("_Z12write_imagef11ocl_image2dDv2_iDv4_f").matches;
    assert_eq!(
        Vec::from_iter(matches.iter().map(ToString::to_string)),
        [
            "void write_imagef(__write_only image2d_t, int2, float4)",
            "void write_imagef(__read_write image2d_t, int2, float4)"
        ]
    );
    assert_eq!(
        CATALOGUE.check(&"blur(int)".parse().unwrap(), Dialect::CLANG),
        None
    );
}

#[test]
fn searches_names_and_types() {
    let names = |term| {
        Vec::from_iter(
            CATALOGUE
                .search(term, 0)
                .names
                .iter()
                .map(|&(name, _)| name),
        )
    };
    assert_eq!(
        names("SIN")[..5],
        ["sin", "sincos", "sinh", "sinpi", "asin"]
    );
    assert_eq!(
        names("vload __constant uchar"),
        ["vload2", "vload3", "vload4", "vload8", "vload16"]
    );
    assert_eq!(
        CATALOGUE.search("unsigned int abs", 9),
        CATALOGUE.search("uint abs", 9)
    );
    assert_eq!(names("queue_t"), ["enqueue_marker", "get_default_queue"]);
    for term in [
        "_Z6vload4mPKf",
        "float4 vload4(size_t offset, const float *p);",
        "error: _Z6vload4mPK",
    ] {
        assert_eq!(names(term), ["vload4"], "{term}");
    }
    assert_eq!(
        CATALOGUE.search("vlaod4 float", 9).suggestion,
        Some("vload4")
    );
    assert_eq!(CATALOGUE.search("", 9).overloads.len(), 9);
}

#[test]
fn a_damaged_catalogue_is_refused_whole() {
    let source = Catalogue::SOURCE;
    assert!(Catalogue::read(&source.replace('\n', "\r\n")).is_some());
    let last_line = source.trim_end().rfind('\n').unwrap();
    for damaged in [
        "",
        "<!doctype html>",
        &source[..last_line],
        &source[..source.len() - 3],
        &source.replace(",0 ", ",99999 "),
    ] {
        assert!(Catalogue::read(damaged).is_none());
    }
}
