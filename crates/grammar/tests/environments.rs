//! Vulkan, OpenCL and LLVM. Expected values are those of vk.xml and of `crates/xtask/data`.

use spvlens_grammar::Environment::{OpenCl, Vulkan};
use spvlens_grammar::{Environment, Extension, Item, Kind, search};

fn item(term: &str) -> Item {
    search(term).matches[0].item
}

#[test]
fn the_lists_are_whole() {
    let capabilities = |environment: Environment| {
        let all = Item::all().filter(|item| !matches!(item, Item::Kind(_)));
        let capabilities = all.filter(|item| item.table().kind() == Some(Kind::Capability));
        capabilities
            .filter(|&item| environment.allows(item))
            .count()
    };
    assert_eq!(
        (capabilities(Vulkan), Vulkan.extensions().count()),
        (203, 115)
    );
    assert_eq!(
        (capabilities(OpenCl), OpenCl.extensions().count()),
        (62, 20)
    );
    assert_eq!(Extension::all().filter_map(Extension::llvm).count(), 139);
}

#[test]
fn khronos_decides_where_llvm_differs() {
    for (name, in_vulkan, for_llvm) in [
        ("SPV_KHR_untyped_pointers", true, &[OpenCl][..]),
        ("SPV_NV_bindless_texture", false, &[Vulkan]),
        ("SPV_KHR_shader_atomic_counter_ops", false, &[]),
        ("SPV_INTEL_function_pointers", false, &[OpenCl]),
    ] {
        let extension = Extension::by_name(name).unwrap();
        assert_eq!(Vulkan.allows(extension), in_vulkan, "{name}");
        assert_eq!(extension.llvm().unwrap().environments, for_llvm, "{name}");
    }
    assert_eq!(Extension::by_name("SPV_ARM_graph").unwrap().llvm(), None);
}

#[test]
fn a_term_has_its_feature_or_its_property() {
    let float16 = item("Capability:Float16").vulkan_terms();
    assert_eq!(
        float16[0].requires,
        ["VK_VERSION_1_2", "VK_KHR_shader_float16_int8"]
    );
    let feature = float16[0].member.unwrap();
    assert_eq!(
        feature.to_string(),
        "VkPhysicalDeviceVulkan12Features::shaderFloat16"
    );
    assert_eq!(
        feature.also_in,
        ["VkPhysicalDeviceShaderFloat16Int8Features"]
    );
    assert_eq!(
        (float16[1].requires, float16[1].member),
        (&["VK_AMD_gpu_shader_half_float"][..], None)
    );

    let vote = item("Capability:GroupNonUniformVote").vulkan_terms()[0]
        .member
        .unwrap();
    assert_eq!(vote.value, Some("VK_SUBGROUP_FEATURE_VOTE_BIT"));

    let pipes = item("Capability:Pipes").opencl_terms();
    assert_eq!(
        pipes[0].requires,
        ["OpenCL 2.0", "OpenCL 2.1", "OpenCL 2.2"]
    );
    assert_eq!(pipes[1].also_needs, Some("CL_DEVICE_PIPE_SUPPORT"));
}

#[test]
fn anything_else_is_allowed_if_what_it_needs_is() {
    for (term, allowed) in [
        ("OpLoad", [true, true]),
        ("OpEmitVertex", [true, false]),
        ("OpReadPipe", [false, true]),
        ("GLSL.std.450:Pow", [true, false]),
        ("OpenCL.std:fma", [false, true]),
        ("NonSemantic.DebugPrintf:1", [true, false]),
        ("OpImageSparseSampleProjImplicitLod", [false, false]),
        // The enumerant of the same name as a capability has no terms of its own.
        ("ExecutionModel:Kernel", [false, true]),
    ] {
        assert_eq!(
            [Vulkan, OpenCl].map(|e| e.allows(item(term))),
            allowed,
            "{term}"
        );
    }
    assert_eq!(item("ExecutionModel:Geometry").vulkan_terms(), []);
}
