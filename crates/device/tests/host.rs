//! Plans and profiles. The expected names are vk.xml's.

use spvlens_device::{
    Api, Demand, Demands, Lack, Profile, StepKind, opencl_plan, profiles, vulkan_plan,
};
use spvlens_grammar::{Environment, Extension, Kind, Version};

const PHONE: &str = include_str!("../../../tests/fixtures/profiles/phone.json");
const ELDER: &str = include_str!("../../../tests/fixtures/profiles/elder.json");

/// Capabilities, extensions, features and versions by their names.
fn demands(names: &str) -> Vec<Demand> {
    let demand = |name: &str| {
        let item = Kind::Capability
            .by_name(name)
            .map(Into::into)
            .or(Extension::by_name(name).map(Into::into));
        let version = || {
            Some(Demand::of_version(Version::new(
                1,
                name.strip_prefix("1.")?.parse().ok()?,
            )))
        };
        item.map(Demand::of_item)
            .or_else(version)
            .or_else(|| Demand::of_member(name))
            .expect(name)
    };
    names.split(' ').map(demand).collect()
}

fn plan(names: &str, minor: Option<u8>) -> String {
    let plan = vulkan_plan(
        &Vec::from_iter(&demands(names)),
        &Default::default(),
        minor,
        None,
    );
    let steps = plan.steps.iter().map(|step| {
        let structure = step
            .structure
            .iter()
            .map(|it| it.replace("VkPhysicalDevice", "") + "::");
        structure
            .chain([step.name.clone()])
            .chain(step.alternatives.iter().map(|it| format!(" or {it}")))
            .collect()
    });
    Vec::from_iter([plan.api.to_string()].into_iter().chain(steps)).join(", ")
}

/// The one profile that these files and names choose.
fn profile(files: &[&str], names: &[String]) -> Profile {
    let (mut found, faults) = profiles(files, names, &[]).unwrap();
    assert_eq!((found.len(), faults), (1, vec![]));
    found.remove(0)
}

fn host(files: &[&str]) -> Profile {
    profile(files, &[])
}

fn lacks(profile: &Profile, names: &str) -> Vec<Lack> {
    profile.lacking(&Demands {
        list: demands(names).into_iter().map(|it| (it, None)).collect(),
        ..Demands::default()
    })
}

/// What would do for each demand that is not met.
fn lacking(profile: &Profile, names: &str) -> Vec<String> {
    lacks(profile, names)
        .iter()
        .map(|it| format!("{}: {}", it.wanted_by, it.any_of.join(" or ")))
        .collect()
}

#[test]
fn a_feature_comes_through_the_struct_that_the_version_has() {
    let older = "Vulkan 1.0, 16BitStorageFeaturesKHR::storageBuffer16BitAccess, VK_KHR_16bit_storage, VK_KHR_storage_buffer_storage_class, VK_KHR_get_physical_device_properties2";
    assert_eq!(plan("StorageBuffer16BitAccess", None), older);
    assert_eq!(
        plan("StorageBuffer16BitAccess", Some(1)),
        "Vulkan 1.1, 16BitStorageFeatures::storageBuffer16BitAccess"
    );
    assert_eq!(
        plan("StorageBuffer16BitAccess", Some(4)),
        "Vulkan 1.4, Vulkan11Features::storageBuffer16BitAccess"
    );
}

#[test]
fn a_choice_is_shown_as_one_unless_something_else_settles_it() {
    assert_eq!(
        plan("Float16", Some(2)),
        "Vulkan 1.2, Vulkan12Features::shaderFloat16 or VK_AMD_gpu_shader_half_float"
    );
    assert_eq!(
        plan("Int64Atomics shaderSharedInt64Atomics", Some(2)),
        "Vulkan 1.2, Vulkan12Features::shaderSharedInt64Atomics"
    );
    assert_eq!(
        plan("StorageImageWriteWithoutFormat", Some(3)),
        "Vulkan 1.3"
    );
}

#[test]
fn the_version_follows_from_the_header_and_from_what_no_extension_gives() {
    assert_eq!(plan("1.4", None), "Vulkan 1.2");
    assert_eq!(
        plan("1.4", Some(1)),
        "Vulkan 1.1, VK_KHR_shader_float_controls, VK_KHR_spirv_1_4"
    );
    assert_eq!(
        plan("1.5 Kernel", Some(1)),
        "Vulkan 1.1, Vulkan does not allow `Kernel`, `SPIR-V 1.5` needs Vulkan 1.2"
    );
    assert_eq!(
        plan("1.0 GroupNonUniformVote", None),
        "Vulkan 1.1, SubgroupProperties::supportedOperations & VK_SUBGROUP_FEATURE_VOTE_BIT"
    );
}

#[test]
fn all_that_vulkan_lists_can_be_enabled() {
    let capabilities = Kind::Capability
        .entries()
        .filter(|&it| Environment::Vulkan.allows(it))
        .map(Into::into);
    let all = Vec::from_iter(
        capabilities
            .chain(Environment::Vulkan.extensions().map(Into::into))
            .map(Demand::of_item),
    );
    let steps = vulkan_plan(&Vec::from_iter(&all), &Default::default(), Some(4), None).steps;
    assert_eq!(
        Vec::from_iter(
            steps
                .iter()
                .filter(|it| it.kind == StepKind::Obstacle)
                .map(|it| &it.name)
        ),
        [""; 0]
    );
    assert!(steps.len() > 200);
}

#[test]
fn a_kernel_gets_a_version_and_conditions() {
    let plan = opencl_plan(&Vec::from_iter(&demands(
        "1.0 Kernel Float16 GenericPointer Float64",
    )));
    let steps = plan.steps.iter().map(|step| {
        [std::slice::from_ref(&step.name), &step.alternatives[..]]
            .concat()
            .join(" or ")
    });
    assert_eq!(plan.api, Api::OpenCl(Some("2.1")));
    assert_eq!(
        Vec::from_iter(steps),
        [
            "`CL_DEVICE_IL_VERSION` lists SPIR-V 1.0",
            "`cl_khr_fp16`",
            "`CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT`, on a device of OpenCL 3.0 or later",
            "`CL_DEVICE_DOUBLE_FP_CONFIG` != 0 or `cl_khr_fp64`"
        ]
    );
}

#[test]
fn a_profile_has_what_any_struct_gives_and_what_is_mandatory() {
    let had =
        "1.3 Int8 GroupNonUniform GroupNonUniformVote MultiView ShaderClockKHR shaderSubgroupClock";
    assert!(lacks(&host(&[PHONE]), had).is_empty());
    assert_eq!(
        lacking(&host(&[PHONE]), "1.5 Float16 shaderDeviceClock Linkage"),
        [
            "SPIR-V 1.5: Vulkan 1.2",
            "Float16: shaderFloat16 or VK_AMD_gpu_shader_half_float",
            "shaderDeviceClock: shaderDeviceClock",
            "Linkage: "
        ]
    );
    assert_eq!(
        lacking(&host(&[ELDER]), "MultiView"),
        ["MultiView: multiview"]
    );
}

#[test]
fn only_what_every_alternative_has_is_sure() {
    let [lack] = &lacks(&host(&[PHONE]), "Int16 Int64")[..] else {
        panic!()
    };
    assert_eq!(
        (&*lack.wanted_by, &*lack.only_in.concat()),
        ("Int64", "wide")
    );
}

#[test]
fn a_parent_is_inherited_from_or_else_named() {
    assert_eq!(host(&[PHONE]).absent_parents, ["VP_TEST_elder"]);
    let both = host(&[ELDER, PHONE]);
    assert_eq!(
        (
            &*both.name,
            lacks(&both, "Int64").len(),
            both.absent_parents.len()
        ),
        ("VP_TEST_phone", 0, 0)
    );
    let cycle = ELDER.replace(r#""label""#, r#""profiles": ["VP_TEST_phone"], "label""#);
    assert!(lacks(&host(&[&cycle, PHONE]), "Int8").is_empty());
}

#[test]
fn the_roadmap_is_built_in() {
    let named = |name: &str| profile(&[], &[name.to_owned()]);
    assert_eq!(
        lacking(
            &named("VP_KHR_roadmap_2022"),
            "RuntimeDescriptorArray Int16"
        ),
        ["Int16: shaderInt16"]
    );
    assert!(
        lacks(
            &named("roadmap-2024"),
            "RuntimeDescriptorArray Int16 QuadControlKHR"
        )
        .is_empty()
    );
    assert!(
        lacks(
            &named("2026"),
            "RuntimeDescriptorArray CooperativeMatrixKHR"
        )
        .is_empty()
    );
    assert!(
        profiles(&[], &["2023".to_owned()], &[])
            .unwrap_err()
            .contains("VP_KHR_roadmap_2024")
    );
}

#[test]
fn a_fault_in_a_file_has_its_cause_and_spoils_no_other() {
    for (text, words) in [
        ("{\n  \"profiles\": é }", "not JSON: expected value"),
        ("[]", "no `profiles`"),
        (&PHONE.replace("1.1.106", "new"), "no `api-version`"),
        (
            &PHONE.replace("[\"base\"", "[\"basis\""),
            "the block `basis`",
        ),
        (&"[".repeat(100_000), "recursion limit"),
    ] {
        let (found, faults) = profiles(
            &[
                &format!("\u{feff}{}", ELDER.replace("elder", "other")),
                text,
            ],
            &[],
            &[],
        )
        .unwrap();
        assert!(
            !found.is_empty()
                && faults.len() == 1
                && faults[0].0 == 1
                && faults[0].1.message.contains(words),
            "{faults:?}"
        );
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_named_in_a_warning() {
    let faults = |block: &str| {
        let file = format!(
            r#"{{"capabilities": {{"a": {block}}}, "profiles": {{"VP_A": {{"api-version": "1.1.0", "capabilities": ["a"]}}}}}}"#
        );
        profiles(&[&file], &[], &[]).unwrap().1
    };
    let feature = |value| {
        format!(r#"{{"features": {{"VkPhysicalDeviceFeatures": {{"shaderInt64": {value}}}}}}}"#)
    };
    let stages =
        r#"{"properties": {"VkPhysicalDeviceSubgroupProperties": {"supportedStages": "compute"}}}"#;
    for (block, words) in [
        (
            &*feature(r#""true""#),
            r#"`shaderInt64` has the value `"true"`"#,
        ),
        (&feature("[true]"), "`shaderInt64` has the value `[true]`"),
        (stages, r#"`supportedStages` has the value `"compute"`"#),
        (
            r#"{"extensions": ["VK_KHR_shader_clock"]}"#,
            "`extensions` has the value",
        ),
        (
            r#"{"extensions": {"VK_KHR_shader_clock": false}}"#,
            "has the value `false`",
        ),
        (
            r#"{"features": {"shaderInt64": true}}"#,
            "an object is expected",
        ),
    ] {
        let [(_, fault)] = &faults(block)[..] else {
            panic!("{block}")
        };
        assert!(
            !fault.is_error() && fault.message.contains(words),
            "{fault:?}"
        );
    }
    for value in ["true", "false", "1", "0"] {
        assert!(faults(&feature(value)).is_empty());
    }
}
