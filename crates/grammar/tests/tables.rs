//! Look-up. Expected values are those of the Khronos grammar files and the SPIR-V specification.

use spvlens_grammar::{
    Availability, Category, Entry, Extension, Item, Kind, LiteralString, Mask, Opcode, Quantifier,
    SpecConstantRule, Version, generator, generator_name,
};

fn entry(kind: Kind, name: &str) -> Entry {
    kind.by_name(name).unwrap()
}

fn names(entries: impl IntoIterator<Item = Entry>) -> Vec<&'static str> {
    entries.into_iter().map(Entry::name).collect()
}

fn extension(name: &str) -> Extension {
    Extension::by_name(name).unwrap()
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
    assert_eq!(Kind::Op.entries().len(), 876);
    assert_eq!(kinds.len(), 72);
    assert_eq!(
        kinds.iter().map(|kind| kind.entries().len()).sum::<usize>(),
        1110
    );
    assert_eq!(Kind::Capability.entries().len(), 303);
    assert_eq!(
        Kind::all()
            .filter(|k| k.category() == Category::ExtendedSet)
            .count(),
        18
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
fn an_extension_adds_what_its_capabilities_enable() {
    let clock = entry(Kind::Capability, "ShaderClockKHR");
    assert_eq!(names(clock.enables()), ["OpReadClockKHR"]);
    let added = extension("SPV_KHR_shader_clock").adds();
    assert_eq!(names(added), ["OpReadClockKHR", "ShaderClockKHR"]);
    // `Groups` is core, and SPV_AMD_shader_ballot only shares it.
    assert!(entry(Kind::Op, "OpGroupIAdd").providers().is_empty());
}

#[test]
fn implication_is_transitive_both_ways() {
    let viewport = entry(Kind::Capability, "MultiViewport");
    assert_eq!(names(viewport.implies()), ["Geometry", "Shader", "Matrix"]);
    assert_eq!(
        names(viewport.implied_by()),
        [
            "ShaderViewportIndexLayerEXT",
            "ShaderViewportMaskNV",
            "ShaderStereoViewNV"
        ]
    );
    for capability in Kind::Capability.entries() {
        for implying in capability.implied_by() {
            assert!(implying.implies().contains(&capability), "{implying:?}");
        }
    }
    assert_eq!(entry(Kind::Op, "OpEmitVertex").implies(), []);
}

#[test]
fn availability_follows_the_capability_where_the_grammar_is_silent() {
    let core = |minor| Availability::Core {
        since: Version::new(1, minor),
        until: None,
    };
    for (entry, availability, provider) in [
        (
            entry(Kind::Op, "OpDemoteToHelperInvocation"),
            core(6),
            "SPV_EXT_demote_to_helper_invocation",
        ),
        (
            entry(Kind::BuiltIn, "CoreIDARM"),
            Availability::Extension,
            "SPV_ARM_core_builtins",
        ),
        (
            entry(Kind::CooperativeMatrixUse, "MatrixAKHR"),
            Availability::Extension,
            "SPV_KHR_cooperative_matrix",
        ),
    ] {
        assert_eq!(entry.availability(), availability, "{entry:?}");
        assert_eq!(entry.providers(), [extension(provider)], "{entry:?}");
    }
    let entries = Kind::all().flat_map(Kind::entries);
    let reserved = names(entries.filter(|entry| entry.availability() == Availability::Reserved));
    assert_eq!(reserved.len(), 4, "{reserved:?}");
    assert!(
        reserved
            .iter()
            .all(|name| name.starts_with("OpImageSparseSampleProj"))
    );
}

#[test]
fn an_extension_is_core_only_if_a_version_incorporated_it() {
    let since = |name| extension(name).core_since().map(|version| version.minor);
    assert_eq!(since("SPV_KHR_16bit_storage"), Some(3));
    assert_eq!(since("SPV_KHR_non_semantic_info"), Some(6));
    assert_eq!(since("SPV_KHR_shader_ballot"), None);
    // The grammar agrees wherever it can: all that such an extension adds is core by then.
    for extension in Extension::all() {
        let versions = extension
            .adds()
            .map(Entry::min_version)
            .collect::<Option<Vec<_>>>();
        let is_in_a_set = extension.sets().next().is_some();
        let newest = versions.and_then(|versions| versions.into_iter().max());
        if let Some(newest) = newest.filter(|newest| newest.minor > 0 && !is_in_a_set) {
            assert_eq!(extension.core_since(), Some(newest), "{extension:?}");
        }
    }
    assert_eq!(
        Extension::all().filter_map(Extension::core_since).count(),
        20
    );
}

#[test]
fn a_built_in_has_a_link_name() {
    let id = entry(Kind::BuiltIn, "GlobalInvocationId");
    assert_eq!(id.link_name().unwrap(), "__spirv_BuiltInGlobalInvocationId");
    assert_eq!(entry(Kind::Capability, "Int64").link_name(), None);
}

#[test]
fn spec_constant_op_allows_what_the_specification_lists() {
    let rules = |name| entry(Kind::Op, name).in_spec_constant_op();
    let with = |name| {
        Some(vec![SpecConstantRule::Capability(entry(
            Kind::Capability,
            name,
        ))])
    };
    assert_eq!(rules("OpIAdd"), Some(vec![SpecConstantRule::Always]));
    assert_eq!(rules("OpFAdd"), with("Kernel"));
    assert_eq!(rules("OpQuantizeToF16"), with("Shader"));
    assert_eq!(
        rules("OpUConvert").unwrap()[0],
        SpecConstantRule::Since(Version::new(1, 4))
    );
    assert_eq!(rules("OpLoad"), None);
    let ordinary = Kind::extended_set("OpenCL.std").unwrap().entries();
    assert_eq!(ordinary.filter_map(Entry::in_spec_constant_op).count(), 0);
}

#[test]
fn a_string_is_packed_low_byte_first_with_a_terminator() {
    // As spirv-as writes them.
    for (text, words) in [
        ("", &[0][..]),
        ("abc", &[0x0063_6261]),
        ("GLSL.std.450", &[0x4c53_4c47, 0x6474_732e, 0x3035_342e, 0]),
        ("é😀", &[0x9ff0_a9c3, 0x0000_8098]),
    ] {
        assert_eq!(LiteralString::encode(text), words);
        assert_eq!(LiteralString::at_start_of(words).to_string(), text);
    }
}

#[test]
fn every_mask_reads_back_from_its_names() {
    for kind in Kind::all().filter(|kind| kind.category() == Category::Mask) {
        for value in [0, 1, 3, 0x108, 0x5555_5555, 1 << 31, u32::MAX] {
            let mask = Mask::new(kind, value).unwrap();
            assert_eq!(
                Mask::parse(kind, &mask.to_string()),
                Ok(mask),
                "{kind:?} {mask}"
            );
        }
    }
    assert_eq!(
        Mask::parse(Kind::LoopControl, "Unroll | Rolled"),
        Err("Rolled")
    );
    assert_eq!(Mask::new(Kind::Capability, 3), None);
}

#[test]
fn links_lead_to_the_place_that_defines_an_item() {
    let ending = |item: Item| {
        let url = item.links().remove(0).url;
        url.splitn(5, '/').last().unwrap().to_owned()
    };
    let opencl = Kind::extended_set("OpenCL.std").unwrap();
    for (item, expected) in [
        (
            entry(Kind::Op, "OpLoad").into(),
            "specs/unified1/SPIRV.html#OpLoad",
        ),
        (
            Kind::FPRoundingMode.into(),
            "specs/unified1/SPIRV.html#FP_Rounding_Mode",
        ),
        (
            Kind::FPEncoding.into(),
            "specs/unified1/SPIRV.html#FP_Encoding",
        ),
        (
            entry(Kind::MemoryAccess, "Aligned").into(),
            "specs/unified1/SPIRV.html#Memory_Operands",
        ),
        (
            entry(opencl, "s_max").into(),
            "specs/unified1/OpenCL.ExtendedInstructionSet.100.html#s_max",
        ),
        (
            entry(Kind::Op, "OpReadClockKHR").into(),
            "extensions/KHR/SPV_KHR_shader_clock.html#OpReadClockKHR",
        ),
        (
            extension("SPV_AMDX_shader_enqueue").into(),
            "extensions/AMD/SPV_AMDX_shader_enqueue.html",
        ),
        (
            extension("SPV_INTEL_io_pipes").into(),
            "extensions/ALTERA/SPV_ALTERA_io_pipes.html",
        ),
    ] {
        assert_eq!(ending(item), expected);
    }
    for item in Item::all().filter(|item| !matches!(item, Item::UnnumberedCapability(_))) {
        assert!(!item.links().is_empty(), "{item:?}");
    }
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
fn generators_go_by_the_names_that_people_know() {
    let names = [7, 8, 13, 14, 23, 27, 28, 40].map(|tool| generator(tool).name);
    assert_eq!(
        names,
        [
            "spirv-as", "glslang", "shaderc", "DXC", "Tint", "rust-gpu", "naga", "Slang"
        ]
    );
    assert_eq!(generator(4).in_full(1), "NVIDIA, generator version 1");
    assert_eq!(generator(u16::MAX).name, "Unknown generator (65535)");
}
