//! Look-up and search. Expected values are those of the Khronos grammar files.

use spvlens_grammar::{
    Category, Closeness, Extension, Item, Kind, Opcode, Quantifier, Version, generator_name, search,
};

fn found(term: &str) -> Vec<String> {
    search(term).iter().map(|found| found.item.term()).collect()
}

#[track_caller]
fn check_first(term: &str, expected: &str) {
    assert_eq!(
        found(term).first().map(String::as_str),
        Some(expected),
        "searching for {term}"
    );
}

#[test]
fn holds_the_whole_core_grammar() {
    let is_operand_kind = |kind: &Kind| {
        kind.set().is_none()
            && !matches!(
                kind.category(),
                Category::Instruction | Category::ExtendedSet
            )
    };
    let kinds: Vec<_> = Kind::all().filter(is_operand_kind).collect();
    assert_eq!(Kind::Op.entries().len(), 871);
    assert_eq!(kinds.len(), 71);
    assert_eq!(
        kinds.iter().map(|kind| kind.entries().len()).sum::<usize>(),
        1077
    );
    assert_eq!(Kind::Capability.entries().len(), 287);
    assert_eq!(
        Kind::all()
            .filter(|k| k.category() == Category::ExtendedSet)
            .count(),
        16
    );
}

#[test]
fn every_entry_resolves_by_value_name_and_alias() {
    for entry in Kind::all().flat_map(Kind::entries) {
        assert_eq!(entry.kind().by_value(entry.value()), Some(entry));
        for name in entry.names() {
            assert_eq!(entry.kind().by_name(name), Some(entry));
        }
        for capability in entry.capabilities() {
            assert!(
                Kind::Capability.by_name(capability).is_some(),
                "{entry:?}: {capability}"
            );
        }
        for extension in entry.extensions() {
            assert!(
                Extension::by_name(extension).is_some(),
                "{entry:?}: {extension}"
            );
        }
    }
    for opcode in 0..=u16::MAX {
        assert_eq!(Opcode(opcode).entry(), Kind::Op.by_value(opcode.into()));
    }
}

#[test]
fn every_item_is_the_first_match_for_its_own_term() {
    let entries = Kind::all().flat_map(Kind::entries).map(Item::Entry);
    for item in entries.chain(Extension::all().map(Item::Extension)) {
        assert_eq!(
            search(&item.term()).first().map(|found| found.item),
            Some(item)
        );
    }
}

#[test]
fn an_entry_has_the_facts_of_the_grammar() {
    let mode = Kind::ExecutionMode.by_value(4460).unwrap();
    assert_eq!(mode.name(), "DenormFlushToZero");
    assert_eq!(mode.min_version(), Some(Version::new(1, 4)));
    assert_eq!(mode.capabilities(), ["DenormFlushToZero"]);
    assert_eq!(mode.extensions(), ["SPV_KHR_float_controls"]);
    let width = mode.operands()[0];
    assert_eq!(
        (width.kind, width.quantifier),
        (Kind::LiteralInteger, Quantifier::One)
    );
    assert_eq!(width.name, "Target Width");

    let buffer_block = Kind::Decoration.by_name("BufferBlock").unwrap();
    assert_eq!(buffer_block.max_version(), Some(Version::new(1, 3)));
    assert_eq!(Opcode::ReadClockKHR.entry().unwrap().min_version(), None);
}

#[test]
fn a_capability_and_an_extension_know_what_lists_them() {
    let clock = Kind::Capability.by_name("ShaderClockKHR").unwrap();
    assert_eq!(
        clock.enables().collect::<Vec<_>>(),
        [Opcode::ReadClockKHR.entry().unwrap()]
    );
    let extension = Extension::by_name("SPV_KHR_shader_clock").unwrap();
    assert_eq!(extension.adds().collect::<Vec<_>>(), [clock]);
}

#[test]
fn a_mask_splits_into_known_and_unknown_bits() {
    let bits: Vec<_> = Kind::MemorySemantics
        .bits(0x8000_0108)
        .map(|b| b.map(|e| e.name()))
        .collect();
    assert_eq!(
        bits,
        [
            Ok("AcquireRelease"),
            Ok("WorkgroupMemory"),
            Err(0x8000_0000)
        ]
    );
}

#[test]
fn only_non_semantic_sets_resolve_across_revisions() {
    let name = |import| Kind::extended_set(import).map(Kind::name);
    assert_eq!(
        name("NonSemantic.ClspvReflection.2"),
        Some("NonSemantic.ClspvReflection.7")
    );
    assert_eq!(
        name("NonSemantic.Shader.DebugInfo.100"),
        Some("NonSemantic.Shader.DebugInfo.100")
    );
    assert_eq!(
        name("NonSemantic.Shader.DebugInfo.102"),
        Some("NonSemantic.Shader.DebugInfo.101")
    );
    assert_eq!(name("GLSL.std.999"), None);
}

#[test]
fn generators_are_named_by_vendor_and_tool() {
    assert_eq!(
        generator_name(8),
        Some("Khronos Glslang Reference Front End")
    );
    assert_eq!(generator_name(0), Some("Khronos"));
    assert_eq!(generator_name(u16::MAX), None);
}

#[test]
fn a_bare_number_gives_every_meaning() {
    let both = [
        "Op:OpCooperativeMatrixLengthKHR",
        "ExecutionMode:DenormFlushToZero",
    ];
    assert_eq!(found("4460"), both);
    assert_eq!(found("0x116C"), both);
}

#[test]
fn names_are_found_as_people_spell_them() {
    for term in [
        "OpLoad",
        "load",
        "opload",
        "SpvOpLoad",
        "spv::Op::OpLoad",
        "spv::OpLoad",
        "op:61",
    ] {
        check_first(term, "Op:OpLoad");
    }
    for term in [
        "Int64",
        "\u{feff} \"int64\"\r\n",
        "SpvCapabilityInt64",
        "capability int64",
    ] {
        check_first(term, "Capability:Int64");
    }
    check_first("SpvLoopControlUnrollMask", "LoopControl:Unroll");
    check_first("spv::LoopControlMask::Unroll", "LoopControl:Unroll");
    check_first("ShaderNonUniformEXT", "Capability:ShaderNonUniform");
    check_first("GLSLstd450Pow", "GLSL.std.450:Pow");
    check_first("khr_ray_query", "Extension:SPV_KHR_ray_query");
}

#[test]
fn a_kind_narrows_the_search_or_lists_its_table() {
    assert_eq!(found("GLSL.std.450:26"), ["GLSL.std.450:Pow"]);
    assert_eq!(found("Capability:").len(), 287);
    assert_eq!(
        found("AddressingModel")[..2],
        ["AddressingModel:Logical", "AddressingModel:Physical32"]
    );
    assert_eq!(
        found("MemorySemantics:0x108"),
        [
            "MemorySemantics:AcquireRelease",
            "MemorySemantics:WorkgroupMemory"
        ]
    );
}

#[test]
fn a_typo_is_offered_only_when_nothing_else_matches() {
    assert_eq!(search("Tesselation")[0].closeness, Closeness::Typo);
    check_first("Tesselation", "Capability:Tessellation");
    assert!(
        search("Int8")
            .iter()
            .all(|found| found.closeness != Closeness::Typo)
    );
}

#[test]
fn nonsense_finds_nothing() {
    for term in [
        "",
        "???",
        "Capability:60000",
        "NoSuchKind:1",
        "99999999999",
        &"x".repeat(9999),
    ] {
        assert_eq!(found(term), [""; 0], "searching for {term}");
    }
}
