//! Mangle's replies as the page gets them.

use std::sync::atomic::{AtomicUsize, Ordering};

use spvlens_engine::Engine;
use spvlens_protocol::mangle::{
    Direction, Explanation, FindBuiltins, ListTypes, Run, Translate, Translation,
};
use spvlens_protocol::{Ask, Diagnostic, Severity};

fn request(text: &str) -> Translate {
    Translate {
        text: text.to_owned(),
        explain: true,
        ..Default::default()
    }
}

fn translate(text: &str) -> Translation {
    Engine::default().translate(&request(text)).unwrap()
}

fn translate_in(dialect: &str, text: &str) -> Translation {
    let mut request = request(text);
    request.dialect = Some(dialect.to_owned());
    Engine::default().translate(&request).unwrap()
}

fn explain(text: &str) -> Explanation {
    translate(text).explanation.unwrap()
}

/// The text with its marked stretches in brackets.
fn bracketed(runs: &[Run]) -> String {
    let run = |run: &Run| {
        if run.is_marked {
            format!("[{}]", run.text)
        } else {
            run.text.clone()
        }
    };
    runs.iter().map(run).collect()
}

/// An ASCII text with the fix of `diagnostic` applied.
fn fixed(text: &str, diagnostic: &Diagnostic) -> String {
    let (fix, mut text) = (diagnostic.fix.as_ref().unwrap(), text.to_owned());
    text.replace_range(
        fix.span.start as usize..fix.span.end as usize,
        &fix.replacement,
    );
    text
}

#[test]
fn one_box_takes_a_signature_or_a_symbol() {
    let (there, back) = (
        translate("fract(float4, float4 *)"),
        translate("_Z5fractDv4_fPU3AS4S_"),
    );
    assert_eq!(
        (there.direction, back.direction),
        (Direction::Mangle, Direction::Demangle)
    );
    assert_eq!(there.symbol, back.symbol);
    assert_eq!((there.diagnostics, back.diagnostics), (vec![], vec![]));
}

#[test]
fn each_part_is_tied_to_its_piece_of_the_signature_and_of_the_text() {
    let text = "/* é */ void f(size_t n, float4 a, local float4 *b, ...)";
    let Explanation { parts, slots, .. } = explain(text);
    let units: Vec<_> = text.encode_utf16().collect();
    let described = parts.iter().map(|part| {
        let typed = part.span.map_or(&[][..], |span| {
            &units[span.start as usize..span.end as usize]
        });
        let code = String::from_iter(part.pieces.iter().map(|piece| piece.code.as_str()));
        format!(
            "{code} | {}{} | {}",
            part.before,
            part.meaning,
            String::from_utf16_lossy(typed)
        )
    });
    assert_eq!(
        Vec::from_iter(described),
        [
            "_Z |  | ",
            "1f | f | f",
            "m | (size_t | size_t n",
            "Dv4_f | , float4 | float4 a",
            "PU3AS3S_ | , __local float4 * | local float4 *b",
            "z | , ... | ",
        ]
    );
    let slot = &slots[parts[4].pieces[2].refers_to.unwrap() as usize];
    assert_eq!(
        (slot.meaning.as_str(), slot.offset, slot.uses),
        ("float4", parts[3].pieces[0].offset, 1)
    );
}

#[test]
fn the_dialects_stand_side_by_side_even_if_the_chosen_one_refuses() {
    let block = "f(void (^)(void))";
    assert_eq!(translate(block).dialect.unwrap(), "spir-2.0");
    let refused = translate_in("clang", block);
    assert_eq!(refused.symbol, None);
    let spellings = refused.explanation.unwrap().spellings;
    assert!(spellings[0].is_chosen && spellings[0].remark.contains("no block"));
    assert_eq!(bracketed(&spellings[2].symbol), "_Z1fU13block_pointerFvvE");
}

#[test]
fn a_chosen_dialect_settles_only_a_symbol_that_it_spells() {
    let chosen = translate_in("spir-1.2", "_Z1f11ocl_samplerDv4_fS_");
    assert_eq!(chosen.signature.unwrap(), "f(sampler_t, float4, float4)");
    assert_eq!(
        Vec::from_iter(
            chosen
                .readings
                .iter()
                .map(|reading| bracketed(&reading.signature))
        ),
        [
            "f(sampler_t, float4, [sampler_t])",
            "f(sampler_t, float4, [float4])"
        ]
    );
    let foreign = translate_in("spir-1.2", "_Z1fPiS0_");
    assert_eq!(
        (foreign.dialect.unwrap().as_str(), foreign.diagnostics),
        ("clang", vec![])
    );
}

#[test]
fn a_wrong_setting_is_a_warning_for_people_and_a_refusal_for_scripts() {
    let answer = translate_in("gcc", "f(int)");
    assert_eq!(
        (
            answer.symbol.unwrap().as_str(),
            answer.diagnostics[0].code.as_str()
        ),
        ("_Z1fi", "unknown-setting")
    );
    let request = Translate {
        switches: vec!["16bit".to_owned()],
        ..Default::default()
    };
    assert!(
        Engine::default()
            .translate(&request)
            .unwrap_err()
            .message
            .contains("16bit")
    );
}

#[test]
fn a_friendly_name_links_to_the_reference() {
    let terms = |text| {
        let facts = explain(text).facts.into_iter();
        let tokens = facts.flat_map(|group| group.names.into_iter().chain(group.lines.concat()));
        Vec::from_iter(tokens.filter_map(|token| token.term))
    };
    assert_eq!(
        terms("_Z34__spirv_ConvertFToS_Rint16_sat_rtzDv16_f"),
        [
            "Op:OpConvertFToS",
            "Decoration:SaturatedConversion",
            "FPRoundingMode:RTZ"
        ]
    );
    assert_eq!(
        terms("__spirv_ocl_vloadn_Rint4(long, int *, int)"),
        ["OpenCL.std:vloadn"]
    );
    assert_eq!(terms("__spirv_BuiltInWorkDim"), ["BuiltIn:WorkDim"]);
    assert_eq!(
        terms("__spirv_GenericCastToPtrExplicit_ToLocal()")[1],
        "StorageClass:Workgroup"
    );

    let typo = "__spirv_ControlBarier(int, int, int)";
    assert_eq!(
        fixed(typo, &translate(typo).diagnostics[0]),
        "__spirv_ControlBarrier(int, int, int)"
    );
    assert_eq!(
        translate("_Z21__spirv_ControlBarieriii").diagnostics[0].fix,
        None
    );
}

#[test]
fn every_real_friendly_name_is_in_the_grammar() {
    let engine = Engine::default();
    for row in include_str!("../../mangle/tests/data/friendly.tsv")
        .lines()
        .skip(1)
    {
        let answer = engine
            .translate(&request(row.split_once('\t').unwrap().1))
            .unwrap();
        assert_eq!(answer.diagnostics, [], "{row}");
        assert!(
            answer.explanation.unwrap().facts[0].names[0].term.is_some(),
            "{row}"
        );
    }
}

#[test]
fn a_symbol_that_is_no_overload_gets_the_nearest() {
    let symbol = "_Z3dotDv4_fDv3_f";
    let answer = translate(symbol);
    assert_eq!(answer.diagnostics[0].severity, Severity::Warning);
    assert_eq!(fixed(symbol, &answer.diagnostics[0]), "_Z3dotDv4_fS_");
    let nearest = answer.explanation.unwrap().builtin.unwrap().nearest;
    assert_eq!(
        Vec::from_iter(
            nearest
                .iter()
                .map(|overload| bracketed(&overload.prototype))
        ),
        ["float dot(float4, [float4])", "float dot([float3], float3)"]
    );
}

#[test]
fn the_other_dialects_spell_the_overload_that_a_symbol_is() {
    let rows = |symbol| {
        let spellings = explain(symbol).spellings;
        [0, 2].map(|row| Run::join(&spellings[row].symbol))
    };
    let spir = "_Z12write_imagef11ocl_image2dDv2_iDv4_f";
    assert_eq!(
        rows(spir),
        ["_Z12write_imagef14ocl_image2d_woDv2_iDv4_f", spir]
    );
    let int_enums = "_Z20atomic_load_explicitPVU3AS4U7_Atomicii";
    assert_eq!(
        rows(int_enums),
        [
            "_Z20atomic_load_explicitPU3AS4VU7_Atomici12memory_order",
            int_enums
        ]
    );
}

#[test]
fn a_wrong_length_is_corrected_from_the_catalogue() {
    for symbol in ["_Z3sqrtf", "_Z5sqrtf", "_Z9sqrtf"] {
        let diagnostics = translate(symbol).diagnostics;
        let fixable = diagnostics.iter().filter(|it| it.fix.is_some());
        assert_eq!(
            Vec::from_iter(fixable.map(|it| fixed(symbol, it))),
            ["_Z4sqrtf"]
        );
    }
}

#[test]
fn the_summary_of_a_log_counts_what_the_text_shows() {
    let log = translate("__Z3absi _Z4sqrtf _Z2f2P1AS0_ _ZL3fooi _Z2g4P1AP1BS2_")
        .log
        .unwrap();
    assert_eq!(
        log.text,
        "abs(int) sqrt(float) f2(A *, A *) foo(int) g4(__private A *, __private B *, B)"
    );
    assert_eq!(log.summary, "3 OpenCL symbols and 2 C++ symbols.");
}

/// From LLVM's pull request 126111: a built-in without parameters did not link.
#[test]
fn report_of_a_missing_parameter_list() {
    let symbol = "_Z18get_sub_group_size";
    let answer = translate(symbol);
    assert_eq!(
        (&answer.signature, answer.diagnostics[0].severity),
        (&None, Severity::Error)
    );
    assert_eq!(
        fixed(symbol, &answer.diagnostics[0]),
        "_Z18get_sub_group_sizev"
    );
    assert_eq!(
        translate("get_sub_group_size()").symbol.unwrap(),
        "_Z18get_sub_group_sizev"
    );
}

/// From intel/llvm's pull request 18383: OpenCL and SYCL spell one pointer differently.
#[test]
fn report_of_the_generic_pointer() {
    let log = translate("_Z4modffPf\n_Z4modffPU3AS4f\n_Z4modffPU3AS0f\n")
        .log
        .unwrap();
    let read = log.symbols.iter().map(|each| {
        let finding = each
            .diagnostic
            .as_ref()
            .map(|finding| finding.message.contains("SYCL"));
        (
            each.symbol.as_str(),
            each.signature.as_deref().unwrap(),
            finding,
        )
    });
    assert_eq!(
        Vec::from_iter(read),
        [
            (
                "_Z4modffPU3AS0f",
                "modf(float, __private float *)",
                Some(true)
            ),
            ("_Z4modffPf", "modf(float, __private float *)", Some(true)),
            ("_Z4modffPU3AS4f", "modf(float, __generic float *)", None),
        ]
    );
    assert_eq!(
        translate_in("clang-cl1.2", "modf(float, float *)")
            .symbol
            .unwrap(),
        "_Z4modffPf"
    );
    assert_eq!(
        translate("modf(float, float *)").symbol.unwrap(),
        "_Z4modffPU3AS4f"
    );
}

/// From SPIRV-LLVM-Translator's pull request 50: `const` and the address space change places.
#[test]
fn report_of_the_order_of_qualifiers() {
    let signature = "vload4(ulong, const __global float *)";
    let spellings = explain(signature).spellings;
    assert_eq!(bracketed(&spellings[0].symbol), "_Z6vload4mPU3AS1Kf");
    assert_eq!(bracketed(&spellings[3].symbol), "_Z6vload4mP[KU3AS1]f");
    for (symbol, dialect) in [
        ("_Z6vload4mPU3AS1Kf", "clang"),
        ("_Z6vload4mPKU3AS1f", "spir-1.2"),
    ] {
        let answer = translate(symbol);
        assert_eq!(answer.signature.unwrap(), signature);
        assert!(
            answer.readings[0]
                .dialects
                .iter()
                .any(|name| name == dialect)
        );
    }
}

#[test]
fn a_log_with_one_symbol_is_about_that_symbol() {
    let text = "in main:\nundefined: _Z3dotDv4_fDv3_f, and again _Z3dotDv4_fDv3_f";
    let answer = translate(text);
    assert_eq!(
        (answer.direction, answer.signature.unwrap().as_str()),
        (Direction::Filter, "dot(float4, float3)")
    );
    assert!(fixed(text, &answer.diagnostics[0]).contains("\nundefined: _Z3dotDv4_fS_, "));
    let log = answer.log.unwrap();
    assert_eq!(
        bracketed(&log.shown),
        "in main:\nundefined: [dot(float4, float3)], and again [dot(float4, float3)]"
    );
    assert_eq!(log.summary, "1 OpenCL symbol.");
}

#[test]
fn a_long_log_is_shown_in_part_and_copied_whole() {
    let text = String::from_iter((0..9000).map(|number| format!("é _Z6f{number:05}i\n")));
    let log = translate(&text).log.unwrap();
    assert!(log.text.ends_with("é f08999(int)\n") && log.text.starts_with(&Run::join(&log.shown)));
    assert!(log.shown.len() < 9000 && log.symbols.len() == 100);
    assert!(log.summary.starts_with("At least 2000 OpenCL symbols"));
}

#[test]
fn a_log_that_would_swell_past_the_limit_is_refused() {
    let symbol = format!("_Z1f1000{}{} ", "x".repeat(1000), "S_".repeat(60));
    let answer = translate_in("clang", &symbol.repeat(600));
    assert_eq!(
        (answer.log, answer.diagnostics[0].code.as_str()),
        (None, "size-limit")
    );
}

#[test]
fn the_catalogue_is_loaded_on_first_use_and_again_after_a_failure() {
    static LOADS: AtomicUsize = AtomicUsize::new(0);
    let mut engine = Engine::with_builtins(|| match LOADS.fetch_add(1, Ordering::Relaxed) {
        0 => Err("offline".to_owned()),
        _ => Ok(spvlens_mangle::Catalogue::SOURCE.into()),
    });
    let types =
        ListTypes::answer(engine.answer(&ListTypes::default().into(), &[]).unwrap()).unwrap();
    assert!(
        types
            .rows
            .iter()
            .all(|row| row.codes.len() == types.dialects.len())
    );
    assert_eq!(LOADS.load(Ordering::Relaxed), 0);

    let answer = engine.translate(&request("_Z3absi")).unwrap();
    assert_eq!(
        (
            answer.signature.unwrap().as_str(),
            answer.diagnostics[0].code.as_str()
        ),
        ("abs(int)", "no-catalogue")
    );
    for _ in 0..2 {
        let request = FindBuiltins {
            term: "get_global_id".to_owned(),
            ..Default::default()
        };
        assert_eq!(
            engine.find_builtins(&request).unwrap().overloads[0]
                .symbol
                .as_deref(),
            Some("_Z13get_global_idj")
        );
    }
    assert_eq!(LOADS.load(Ordering::Relaxed), 2);
}

/// Each first symbol is how the SPIR mangler, SYCL, clang for x86-64 or a careless hand spells the
/// overload that clang 19 for spir64 gives the second.
#[test]
fn only_the_symbol_that_clangs_library_has_matches() {
    for (symbol, right) in [
        ("_Z6vload4mPKU3AS4f", "_Z6vload4mPU3AS4Kf"),
        ("_Z6vload4jPKU3AS4f", "_Z6vload4jPU3AS4Kf"),
        (
            "_Z12write_imagef11ocl_image2dDv2_iDv4_f",
            "_Z12write_imagef14ocl_image2d_woDv2_iDv4_f",
        ),
        (
            "_Z20atomic_load_explicitPVU3AS4U7_Atomicii",
            "_Z20atomic_load_explicitPU3AS4VU7_Atomici12memory_order",
        ),
        ("_Z3dotDv4_fDv4_f", "_Z3dotDv4_fS_"),
        ("_Z4modffPU3AS0f", "_Z4modffPf"),
        ("_Z4modffPU9CLgenericf", "_Z4modffPU3AS4f"),
    ] {
        let answer = translate(symbol);
        let builtin = answer.explanation.unwrap().builtin.unwrap();
        assert_eq!(builtin.matches, [], "{symbol}");
        assert_eq!(builtin.nearest[0].symbol.as_deref(), Some(right));
        assert_eq!(
            explain(right).builtin.unwrap().matches[0].symbol.as_deref(),
            Some(right)
        );

        let listed = translate(&format!("_Z3absi {symbol}")).log.unwrap().symbols;
        let finding = listed[0].diagnostic.as_ref().unwrap();
        assert!(
            finding.severity == Severity::Warning && finding.message.contains(right),
            "{finding:?}"
        );
    }
    let prototype = translate_in("spir-2.0", "vload4(size_t, const generic float *)");
    assert_eq!(prototype.diagnostics[0].code, "library-spelling");
    assert_eq!(prototype.explanation.unwrap().builtin.unwrap().matches, []);
}

#[test]
fn an_overload_opened_in_its_dialect_gives_its_symbol() {
    for symbol in ["_Z6vload4jPU3AS4Kf", "_Z6vload4jPKU3AS4f", "_Z6vload4mPKf"] {
        let builtin = explain(symbol).builtin.unwrap();
        assert_eq!(builtin.library.is_some(), !builtin.matches.is_empty());
        for overload in builtin.matches.iter().chain(&builtin.nearest) {
            let opened = translate_in(&overload.dialect, &Run::join(&overload.prototype));
            assert_eq!(opened.symbol, overload.symbol);
        }
    }
}

#[test]
fn the_text_of_a_log_and_its_list_agree_in_every_dialect() {
    let symbols = [
        "_Z1f11ocl_samplerDv4_fS_",
        "_Z1fPiPfS0_",
        "_Z1fPU8CLglobaliPU9CLprivateiS2_",
        "_Z4modffPU3AS0f",
        "_Z1fPKU3AS1fPU3AS1Kf",
        "_Z1fPfS_Dv4_fDv4_f",
        "_ZL1fDv4_f",
        "_Z37atomic_compare_exchange_weak_explicitPVU7_AtomicjPjj12memory_orderS3_12memory_scope",
    ];
    let text = symbols.join("\n");
    let chosen = [
        "clang",
        "clang-cl1.2",
        "spir-2.0",
        "spir-1.2-32bit",
        "friendly",
    ]
    .map(|it| translate_in(it, &text));
    assert_eq!(
        chosen[3].settings,
        ["the dialect `spir-1.2`", "32-bit `size_t`"]
    );
    assert!(
        chosen[2]
            .log
            .as_ref()
            .unwrap()
            .text
            .starts_with("f(sampler_t, float4, float4)\n")
    );
    for answer in chosen.into_iter().chain([translate(&text)]) {
        let log = answer.log.unwrap();
        assert!(
            log.text
                .contains("\nf(__global int *, __private int *, __private int *)\n")
        );
        for (symbol, line) in symbols.iter().zip(log.text.lines()) {
            let listed = log.symbols.iter().find(|it| it.symbol == *symbol);
            assert_eq!(
                listed
                    .and_then(|it| it.signature.as_deref())
                    .unwrap_or(symbol),
                line
            );
        }
    }
}

#[test]
fn a_cpp_symbol_is_taken_apart_and_leads_to_its_instruction() {
    let answer = translate(
        "_Z18__spirv_AtomicSMaxPU3AS1lN5__spv5Scope4FlagENS1_19MemorySemanticsMask4FlagEl",
    );
    let explanation = answer.explanation.unwrap();
    let parts = explanation.parts.iter();
    let joined = String::from_iter(parts.flat_map(|it| [&*it.before, &it.meaning]));
    assert_eq!(Some(joined + ")"), answer.signature);
    assert_eq!(explanation.facts[0].names[0].text, "OpAtomicSMax");
    let used = Vec::from_iter(explanation.slots.iter().filter(|it| it.uses > 0));
    assert_eq!((&*used[0].reference, &*used[0].meaning), ("S1_", "__spv"));
    assert_eq!(answer.diagnostics[0].code, "cpp-spelling");
}

#[test]
fn a_cpp_prototype_is_spelt_for_both_languages() {
    let answer = translate("void __spirv_Store(int &, __spv::Scope::Flag)");
    assert_eq!(answer.dialect.unwrap(), "sycl");
    let spellings = answer.explanation.unwrap().spellings;
    let spellings = spellings
        .iter()
        .map(|it| (&*it.dialect, Run::join(&it.symbol), it.is_chosen));
    let symbol = |reference| format!("_Z13__spirv_Store{reference}N5__spv5Scope4FlagE");
    let expected = [
        ("clang", symbol("RU3AS4i"), false),
        ("sycl", symbol("Ri"), true),
    ];
    assert_eq!(Vec::from_iter(spellings), expected);
}
