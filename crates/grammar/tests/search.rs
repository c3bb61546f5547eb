//! Search. Expected values are those of the Khronos grammar files, spirv.h and vk.xml.

use spvlens_grammar::{Closeness, Filter, Item, Kind, Table, search};

/// The terms of the matches, leaving out whole tables.
fn found(term: &str) -> Vec<String> {
    let items = search(term).matches.into_iter().map(|found| found.item);
    items
        .filter(|item| !matches!(item, Item::Kind(_)))
        .map(Item::term)
        .collect()
}

fn codes(term: &str) -> Vec<&'static str> {
    search(term)
        .diagnostics
        .iter()
        .map(|found| found.code)
        .collect()
}

#[track_caller]
fn check_first(expected: &str, terms: &[&str]) {
    for term in terms {
        assert_eq!(
            found(term).first().map(String::as_str),
            Some(expected),
            "searching for {term}"
        );
    }
}

/// The term after its first diagnostic's fix.
fn fixed(term: &str) -> String {
    let fix = search(term).diagnostics.remove(0).fix.unwrap();
    let mut term = term.to_owned();
    term.replace_range(fix.span.range(), &fix.replacement);
    term
}

#[test]
fn every_item_is_the_first_match_for_its_own_term() {
    for item in Item::all() {
        let found = search(&item.term());
        assert_eq!(found.matches.first().map(|found| found.item), Some(item));
        assert_eq!(found.diagnostics, [], "{item:?}");
    }
}

#[test]
fn a_bare_number_gives_every_meaning() {
    for term in ["4460", "0x116C", "4460u", "0b1000101101100", "0x1000|0x16c"] {
        assert_eq!(
            found(term),
            [
                "Op:OpCooperativeMatrixLengthKHR",
                "ExecutionMode:DenormFlushToZero"
            ]
        );
    }
    assert_eq!(
        found("Capability:4427, 11"),
        ["Capability:DrawParameters", "Capability:Int64"]
    );
}

#[test]
fn names_are_found_as_people_spell_them() {
    check_first(
        "Op:OpLoad",
        &[
            "OpLoad",
            "load",
            "opload",
            "SpvOpLoad",
            "spv::Op::OpLoad",
            "spv::OpLoad",
            "op:61",
            "opcode 61",
            "61 kind=Op",
        ],
    );
    check_first(
        "Capability:Int64",
        &[
            "Int64",
            "\u{feff} \"int64\"\r\n",
            "`Int64`,",
            "SpvCapabilityInt64",
            "capability\u{a0}int64",
            "OpCapability Int64",
            "Capability 11",
            "Capability(Int64)",
            "Capability(11)",
            "Capability = 11",
            "SPIRV::Capability::Int64",
            "case SpvCapabilityInt64:",
        ],
    );
    check_first(
        "LoopControl:Unroll",
        &[
            "SpvLoopControlUnrollMask",
            "SpvLoopControlUnrollShift",
            "spv::LoopControlMask::Unroll",
            "spv::LoopControlShift::Unroll",
        ],
    );
    check_first(
        "BuiltIn:GlobalInvocationId",
        &[
            "__spirv_BuiltInGlobalInvocationId",
            "@_Z33__spirv_BuiltInGlobalInvocationIdi",
            "gl_GlobalInvocationID",
        ],
    );
    check_first("Capability:ShaderNonUniform", &["ShaderNonUniformEXT"]);
    check_first(
        "GLSL.std.450:Pow",
        &["GLSLstd450Pow", "GLSL.std.450:26", "glsl:pow"],
    );
    check_first(
        "OpenCL.std:fma",
        &[
            "__spirv_ocl_fma",
            "__spirv_ocl_fma_Rfloat4",
            "OpenCLstd_Fma",
            "OpenCLLIB::Fma",
        ],
    );
    check_first(
        "Extension:SPV_KHR_ray_query",
        &["khr_ray_query", "OpExtension \"SPV_KHR_ray_query\""],
    );
    check_first(
        "Extension:SPV_AMD_shader_trinary_minmax",
        &["SPV_AMD_shader_trinary_minmax_extension"],
    );
    check_first("Scope:Workgroup", &["IdScope:2"]);
    check_first("StorageClass:StorageBuffer", &["storage class 12"]);
    check_first("Op:OpConvertFToU", &["__spirv_ConvertFToU_Rint_rte"]);
    check_first("Capability:Float16", &["fp16"]);
}

#[test]
fn exact_matches_come_before_partial_ones() {
    let closeness: Vec<_> = search("Image")
        .matches
        .iter()
        .map(|found| found.closeness)
        .collect();
    assert!(closeness.is_sorted());
    assert_eq!(
        (closeness[0], *closeness.last().unwrap()),
        (Closeness::Exact, Closeness::Part)
    );
    check_first(
        "Capability:Int64Atomics",
        &["SpvCapabilityInt64A", "int64at"],
    );
}

#[test]
fn a_kind_is_found_and_lists_its_table() {
    assert_eq!(found("Capability:").len(), 303);
    assert_eq!(
        found("AddressingModel")[..2],
        ["AddressingModel:Logical", "AddressingModel:Physical32"]
    );
    assert_eq!(found("OpSpecConstantOp:").len(), 65);
    for (term, name) in [
        ("IdRef", "IdRef"),
        ("GLSLstd450", "GLSL.std.450"),
        (
            "NonSemantic.ClspvReflection.2:",
            "NonSemantic.ClspvReflection.7",
        ),
    ] {
        assert_eq!(search(term).matches[0].item.term(), format!("{name}:"));
    }
}

#[test]
fn a_mask_is_read_both_ways() {
    let bits = [
        "AcquireRelease|WorkgroupMemory",
        "AcquireRelease",
        "WorkgroupMemory",
    ];
    for term in [
        "MemorySemantics:0x108",
        "MemorySemantics 264",
        "Memory Semantics 0x108",
        "MemorySemantics:AcquireRelease, WorkgroupMemory",
        "WorkgroupMemory | AcquireRelease",
        "acquirerelease|0x100|",
        "(SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask)",
        "spv::MemorySemanticsMask::AcquireRelease | spv::MemorySemanticsMask::WorkgroupMemory",
    ] {
        assert_eq!(
            found(term),
            bits.map(|name| format!("MemorySemantics:{name}")),
            "{term}"
        );
        assert_eq!(search(term).mask.unwrap().value(), 0x108);
    }
    check_first(
        "FragmentShadingRate:None",
        &[
            "FragmentShadingRate:0",
            "FragmentShadingRate:None",
            "SpvFragmentShadingRateMaskNone",
        ],
    );
    check_first(
        "MemorySemantics:Relaxed",
        &["MemorySemantics:0", "SpvMemorySemanticsMaskNone"],
    );
}

#[test]
fn a_mask_keeps_what_is_unknown_in_it() {
    check_first("LoopControl:Unroll|0x80000000", &["LoopControl:0x80000001"]);
    assert_eq!(codes("LoopControl:0x80000001"), ["unknown-bits"]);
    assert_eq!(found("Aquire|Release"), ["MemorySemantics:Release"]);
    assert_eq!(
        fixed("Release | Aquire env=vulkan"),
        "Release | Acquire env=vulkan"
    );
    assert_eq!(codes("Capability:Int8|Int16"), ["no-match"]);
}

#[test]
fn a_host_name_finds_what_it_unlocks() {
    let unlocked = |term| {
        let matches = search(term).matches.into_iter();
        let unlocked = matches.filter(|found| found.closeness == Closeness::Unlocked);
        unlocked.map(|found| found.item.name()).collect::<Vec<_>>()
    };
    for term in [
        "shaderInt64",
        "VkPhysicalDeviceFeatures::shaderInt64",
        "VkPhysicalDeviceFeatures.shaderInt64",
        "cles_khr_int64",
    ] {
        assert_eq!(unlocked(term), ["Int64"], "{term}");
    }
    for term in ["VK_KHR_ray_query", "VK_KHR_RAY_QUERY_EXTENSION_NAME"] {
        assert_eq!(
            unlocked(term),
            [
                "RayQueryKHR",
                "RayTraversalPrimitiveCullingKHR",
                "SPV_KHR_ray_query"
            ]
        );
    }
    assert_eq!(unlocked("cl_khr_fp16"), ["Float16"]);
    assert_eq!(unlocked("CL_DEVICE_PIPE_SUPPORT"), ["Pipes"]);
    assert_eq!(
        unlocked("VK_SUBGROUP_FEATURE_VOTE_BIT"),
        ["GroupNonUniformVote"]
    );
    assert_eq!(
        unlocked("VkPhysicalDeviceShaderFloat16Int8FeaturesKHR"),
        ["Float16", "Int8"]
    );
    assert_eq!(unlocked("Vulkan 1.3"), unlocked("VK_VERSION_1_3"));
    assert!(unlocked("Vulkan 1.1").contains(&"MultiView".into()));
    check_first("Capability:Int64", &["shaderInt6"]);
}

#[test]
fn filters_narrow_a_search() {
    assert_eq!(found("Extension: env=vulkan").len(), 115);
    assert_eq!(found("Extension: ENV:llvm-opencl").len(), 75);
    assert_eq!(found("Extension: env=vulkan env=llvm-vulkan").len(), 77);
    assert_eq!(found("Extension: version=new-1.4").len(), 4);
    assert_eq!(found("SPIR-V 1.4"), found("version=new-1.4"));
    assert_eq!(found("Extension: vendor=google,VALVE").len(), 4);
    assert_eq!(
        found("Decoration:block version=1.3"),
        ["Decoration:Block", "Decoration:BufferBlock"]
    );
    assert_eq!(found("Decoration:block version=1.4"), ["Decoration:Block"]);
    assert_eq!(found("Capability: version=provisional").len(), 5);
}

#[test]
fn each_count_is_that_of_the_term_that_makes_the_choice() {
    for term in ["ray env=vulkan", "Capability: vendor=KHR", "5"] {
        let result = search(term);
        for (filter, count) in result.counts_by_filter() {
            let narrowed = result.query.with_filter(filter.key(), Some(filter));
            assert_eq!(found(&narrowed).len(), count, "{narrowed}");
            assert!(search(&narrowed).query.filters().any(|read| read == filter));
        }
    }
    let result = search("ray env=vulkan");
    for (table, count) in result.counts_by_table() {
        assert_eq!(
            found(&result.query.with_table(Some(table))).len(),
            count,
            "{table}"
        );
    }
    let table = Some(Table::Kind(Kind::Op));
    assert_eq!(
        search(" env=Vulkan  ray \t query").query.with_table(table),
        "env=vulkan Op:ray query"
    );
}

#[test]
fn a_string_and_its_words_are_the_same_term() {
    for term in [
        "\"main\"",
        "\"main",
        "String:main",
        "LiteralString: \"m\\ain\"",
        "0x6e69616d 0",
        "{ 0x6e69616du, 0x00000000u };",
        "6e69616d 00000000",
        "1852399981, 0",
    ] {
        assert_eq!(
            search(term).query.string_words(),
            Some(&[0x6e69_616d, 0][..]),
            "{term}"
        );
        assert_eq!(codes(term), [""; 0], "{term}");
    }
    assert_eq!(
        search("String:42").query.string_words(),
        Some(&[0x3234][..])
    );
    assert_eq!(search("17 11").query.string_words(), None);
    assert_eq!(codes("String:0x6e69616d"), ["unterminated-string"]);
    assert_eq!(
        codes("String:0x610000ff 1"),
        ["invalid-utf8", "string-padding", "trailing-words"]
    );
    assert_eq!(codes(&format!("\"{}\"", "x".repeat(262_135))), [""; 0]);
    assert_eq!(
        codes(&format!("\"{}\"", "x".repeat(262_136))),
        ["term-too-long"]
    );
}

#[test]
fn a_guess_is_offered_only_when_nothing_else_matches() {
    for (term, expected) in [
        ("Tesselation", "Capability:Tessellation"),
        ("SpvOpLaod", "Op:OpLoad"),
        ("shaderFlaot64", "Capability:Float64"),
        ("Tesselatio", "Capability:Tessellation"),
        ("gl_LaunchIDEXT", "BuiltIn:LaunchIdKHR"),
        ("cl_khr_fp1", "Capability:Float16"),
    ] {
        check_first(expected, &[term]);
        assert_eq!(codes(term), ["no-exact-match"], "{term}");
    }
    assert!(
        search("Int8")
            .matches
            .iter()
            .all(|found| found.closeness != Closeness::Guess)
    );
}

#[test]
fn a_pasted_line_gives_the_names_and_numbers_in_it() {
    for (line, expected) in [
        ("%Shader = OpTypeInt 64 0", &["Op:OpTypeInt"][..]),
        ("SpvCapabilityInt64 = 11,", &["Capability:Int64"]),
        (
            "Invalid capability operand: 4423",
            &["Capability:SubgroupBallotKHR"],
        ),
        (
            "Invalid storage class: 12 at word 7",
            &["StorageClass:StorageBuffer"],
        ),
        (
            "Unsupported SPIR-V capability: SpvCapabilityInt64 (11)",
            &["Capability:Int64"],
        ),
        (
            "OpMemoryModel Logical GLSL450",
            &[
                "Op:OpMemoryModel",
                "AddressingModel:Logical",
                "MemoryModel:GLSL450",
            ],
        ),
        (
            "OpStore %1 %2 Aligned|NonPrivatePointer 4",
            &[
                "Op:OpStore",
                "MemoryAccess:Aligned",
                "MemoryAccess:NonPrivatePointer",
            ],
        ),
    ] {
        assert_eq!(found(line), expected);
        assert_eq!(codes(line), [""; 0], "{line}");
    }
}

#[test]
fn a_miss_has_a_cause_and_where_possible_a_fix() {
    for (term, code) in [
        ("???", "no-match"),
        ("Capability:60000", "no-match"),
        ("NoSuchKind:1", "unknown-table"),
        ("Extension: env=vulkn", "unknown-filter"),
        ("OpenCL 1.2", "no-match"),
        ("99999999999", "number-out-of-range"),
        ("-1", "number-out-of-range"),
        (&"x".repeat(9999), "term-too-long"),
    ] {
        assert_eq!((found(term).len(), codes(term)), (0, vec![code]), "{term}");
    }
    assert_eq!(fixed("Capabilty:11"), "Capability:11");
    assert_eq!(fixed("é env=vulcan"), "é env=vulkan");
    assert_eq!(fixed("Decoration:Int64 env=vulkan"), "env=vulkan Int64");
    assert_eq!(fixed("Capability:Kernel env=vulkan"), "Capability:Kernel");
}

#[test]
fn no_term_panics_or_points_outside_itself() {
    let filter = Filter::all().next().unwrap().to_string();
    let pieces = [
        "",
        " ",
        ":",
        "|",
        "\"",
        "=",
        ",",
        "é",
        "😀",
        "\u{feff}",
        "0x",
        "1",
        "_Z9",
        "Op",
        "spv",
        "kind=",
        "env=",
        "String:",
        "LoopControl",
        "Unroll",
        &filter,
    ];
    // Every pair, and a third piece that walks through the list.
    for (index, (first, second)) in pieces
        .iter()
        .flat_map(|a| pieces.map(|b| (a, b)))
        .enumerate()
    {
        let term = format!("{first}{second}{}", pieces[index * 8 / 5 % pieces.len()]);
        for diagnostic in search(&term).diagnostics {
            let spvlens_diagnostic::Location::Text(span) = diagnostic.location else {
                panic!("{term:?} has a byte offset");
            };
            assert!(term.get(span.range()).is_some(), "{term:?}");
        }
    }
}
