//! The summary of a comparison: what each kind of edit is said to break.

use spvlens_engine::Engine;
use spvlens_protocol::Ask;
use spvlens_protocol::compare::{Compare, Compared, Impact, Pair};
use spvlens_protocol::inspect::Open;

const COMPUTE: &str = include_str!("../../../tests/fixtures/compare/host.comp.spvasm");

const FRAGMENT: &str = r#"; SPIR-V
; Version: 1.0
OpCapability Shader  OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %tint %color  OpExecutionMode %main OriginUpperLeft
OpName %tint "tint"  OpName %color "color"
OpDecorate %tint Location 1  OpDecorate %tint Flat  OpDecorate %color Location 0
%void = OpTypeVoid  %fn = OpTypeFunction %void  %float = OpTypeFloat 32  %vec4 = OpTypeVector %float 4
%in = OpTypePointer Input %vec4  %out = OpTypePointer Output %vec4
%tint = OpVariable %in Input  %color = OpVariable %out Output
%main = OpFunction %void None %fn  %start = OpLabel  %value = OpLoad %vec4 %tint  OpStore %color %value  OpReturn  OpFunctionEnd"#;

const KERNEL: &str = r#"; SPIR-V
; Version: 1.0
OpCapability Addresses  OpCapability Kernel  OpMemoryModel Physical64 OpenCL  OpEntryPoint Kernel %scale "scale"
OpName %data "data"  OpName %factor "factor"
%void = OpTypeVoid  %float = OpTypeFloat 32  %global = OpTypePointer CrossWorkgroup %float  %fn = OpTypeFunction %void %global %float
%scale = OpFunction %void None %fn  %data = OpFunctionParameter %global  %factor = OpFunctionParameter %float
%start = OpLabel  OpStore %data %factor Aligned 4  OpReturn  OpFunctionEnd"#;

fn compare(old: &str, new: &str) -> Compared {
    let mut engine = Engine::default();
    for (module, text) in (0..).zip([old, new]) {
        engine
            .answer(&Open { module }.into(), text.as_bytes())
            .unwrap();
    }
    let pair = Pair {
        old: 0,
        new: 1,
        ignore_debug: false,
    };
    Compare::answer(engine.answer(&Compare { pair }.into(), &[]).unwrap()).unwrap()
}

fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (before, after)| {
        assert!(text.contains(before), "{before}");
        text.replace(before, after)
    })
}

fn stripped(text: &str) -> String {
    Vec::from_iter(
        text.lines()
            .filter(|it| !it.starts_with("OpName") && !it.starts_with("OpMemberName")),
    )
    .join("\n")
}

#[track_caller]
fn check(text: &str, edits: &[(&str, &str)], expected: &[(Impact, &str)]) {
    let compared = compare(text, &edited(text, edits));
    assert_eq!(
        Vec::from_iter(compared.changes.iter().map(|it| (it.impact, &*it.message))),
        expected
    );
    assert_eq!(
        compared.breaking,
        expected.iter().any(|it| it.0 != Impact::Results)
    );
    assert!(!compared.same);
}

#[track_caller]
fn check_host(text: &str, edits: &[(&str, &str)], expected: &[&str]) {
    check(
        text,
        edits,
        &Vec::from_iter(expected.iter().map(|&it| (Impact::Host, it))),
    );
}

#[test]
fn other_code_alone_breaks_nothing() {
    check(COMPUTE, &[("OpFAdd", "OpFSub")], &[]);
    check(
        COMPUTE,
        &[("\"albedo\"", "\"diffuse\""), ("OpFAdd", "OpFSub")],
        &[],
    );
}

#[test]
fn layouts() {
    check_host(
        COMPUTE,
        &[("%U 3 Offset 96", "%U 3 Offset 112")],
        &["`u.lights` moved from offset 96 to 112."],
    );
    check_host(
        COMPUTE,
        &[("ArrayStride 16", "ArrayStride 32")],
        &["The stride of `u.lights` changed from 16 to 32."],
    );
    check_host(
        COMPUTE,
        &[("ColMajor", "RowMajor")],
        &["The matrix order of `u.m` changed from `ColMajor` to `RowMajor`."],
    );
    check_host(
        COMPUTE,
        &[("OpConstant %uint 4", "OpConstant %uint 3")],
        &["The length of `u.lights` changed from 4 to 3."],
    );
    check_host(
        COMPUTE,
        &[("OpTypeStruct %v3float %float", "OpTypeStruct %float %float")],
        &["The type of `u.lights[].color` changed from `vec3` to `float`."],
    );
    check_host(
        COMPUTE,
        &[("%Ref 0 Offset 0", "%Ref 0 Offset 4")],
        &["`p.ref.n` moved from offset 0 to 4."],
    );
}

#[test]
fn the_same_bytes_as_another_compiler_declares_them_are_no_change() {
    let wrapped = [
        (
            "OpDecorate %U Block",
            "OpDecorate %cbuffer Block  OpMemberDecorate %cbuffer 0 Offset 0",
        ),
        (
            "%_ptr_Uniform_U = OpTypePointer Uniform %U",
            "%cbuffer = OpTypeStruct %U  %_ptr_Uniform_U = OpTypePointer Uniform %cbuffer",
        ),
        ("%u %int_", "%u %int_0 %int_"),
    ];
    check(COMPUTE, &wrapped, &[]);
    let as_columns = |stride| {
        let decorations = format!(
            "OpMemberDecorate %storage 0 Offset 0  OpDecorate %columns ArrayStride {stride}"
        );
        let types = "%columns = OpTypeArray %v4float %uint_4  %storage = OpTypeStruct %columns  %U = OpTypeStruct %storage";
        let matrix = "OpMemberDecorate %U 0 ColMajor\nOpMemberDecorate %U 0 MatrixStride 16";
        compare(
            COMPUTE,
            &edited(
                COMPUTE,
                &[
                    (matrix, &decorations),
                    ("%U = OpTypeStruct %mat4v4float", types),
                ],
            ),
        )
        .changes
    };
    assert_eq!(as_columns(16), []);
    assert_eq!(
        as_columns(32)[0].message,
        "The matrix stride of `u.m` changed from 16 to 32."
    );
    let apart = [
        (" %spare %p", " %spare %sampler %p"),
        ("OpDecorate %P Block", "OpDecorate %P Block  OpDecorate %sampler DescriptorSet 1  OpDecorate %sampler Binding 2"),
        ("%spare = OpVariable %_ptr_UniformConstant_10 UniformConstant", "%to_image = OpTypePointer UniformConstant %9  %spare = OpVariable %to_image UniformConstant
          %state = OpTypeSampler  %to_state = OpTypePointer UniformConstant %state  %sampler = OpVariable %to_state UniformConstant"),
    ];
    check(COMPUTE, &apart, &[]);
}

#[test]
fn members_go_by_their_names() {
    let edits = [
        ("1 \"a\"", "1 \"b\""),
        ("2 \"b\"", "2 \"a\""),
        ("%u %int_1", "%u %int_2"),
    ];
    check_host(
        COMPUTE,
        &edits,
        &[
            "`u.b` moved from offset 80 to 64.",
            "`u.a` moved from offset 64 to 80.",
        ],
    );
}

#[test]
fn a_moved_member_is_shown_at_its_offset_on_both_sides() {
    let new = edited(
        COMPUTE,
        &[
            ("%U 3 Offset 96", "%U 3 Offset 112"),
            ("OpName %sum \"sum\"\n", ""),
        ],
    );
    let row = |text: &str| {
        text.lines()
            .filter(|it| !it.starts_with(';'))
            .position(|it| it.contains("%U 3 Offset"))
            .map(|it| it as u32)
    };
    assert_eq!(
        compare(COMPUTE, &new).changes[0].rows,
        [row(COMPUTE), row(&new)]
    );
}

#[test]
fn bindings() {
    check_host(
        COMPUTE,
        &[("%b DescriptorSet 0", "%b DescriptorSet 2")],
        &["The storage buffer `b` moved from set 0, binding 1 to set 2, binding 1."],
    );
    let gone = [
        (" %spare %p", " %p"),
        ("OpName %spare \"spare\"", ""),
        ("OpDecorate %spare Binding 2", ""),
        ("OpDecorate %spare DescriptorSet 1", ""),
        (
            "%spare = OpVariable %_ptr_UniformConstant_10 UniformConstant",
            "",
        ),
    ];
    check_host(
        COMPUTE,
        &gone,
        &[
            "The combined image sampler `spare` at set 1, binding 2 is gone. It was not used, so only a host that relies on reflection will notice.",
        ],
    );
    check_host(
        COMPUTE,
        &[("%10 %normal", "%10 %spare")],
        &["`main` now uses `spare`, so the pipeline layout must make it visible to this stage."],
    );
    let shadow = compare(COMPUTE, &edited(COMPUTE, &[("2D 0 0", "2D 1 0")]));
    assert_eq!(
        shadow.changes[0].message,
        "The type of `albedo` changed from `sampler2D` to `sampler2DShadow`."
    );
    check(COMPUTE, &[("2D 0 0", "2D 2 0")], &[]);
}

#[test]
fn swapped_bindings_show_with_names_and_without() {
    let swapped = edited(
        COMPUTE,
        &[
            ("%albedo Binding 0", "%albedo Binding 1"),
            ("%normal Binding 1", "%normal Binding 0"),
        ],
    );
    for (old, new) in [
        (COMPUTE.to_owned(), swapped.clone()),
        (stripped(COMPUTE), stripped(&swapped)),
    ] {
        assert_eq!(
            Vec::from_iter(compare(&old, &new).changes.into_iter().map(|it| it.code)),
            ["binding-moved"; 2]
        );
    }
}

#[test]
fn specialization_and_workgroups() {
    check_host(
        COMPUTE,
        &[("SpecId 0", "SpecId 3")],
        &["The specialization constant `N` moved from id 0 to id 3."],
    );
    check_host(
        COMPUTE,
        &[("OpSpecConstant %int 4", "OpSpecConstant %int -4")],
        &["The default of `N` changed from 4 to -4."],
    );
    // The built-in overrides the mode.
    check(COMPUTE, &[("LocalSize 64", "LocalSize 32")], &[]);
    check_host(
        COMPUTE,
        &[("OpConstant %uint 64", "OpConstant %uint 32")],
        &["The workgroup size of `main` changed from 64 × 1 × 1 to 32 × 1 × 1."],
    );
}

#[test]
fn a_size_that_follows_another_constant_is_a_change() {
    let two = edited(
        COMPUTE,
        &[
            (
                "OpDecorate %N SpecId 0",
                "OpDecorate %N SpecId 0  OpDecorate %x SpecId 1  OpDecorate %y SpecId 2",
            ),
            (
                "%uint_4 = OpConstant %uint 4",
                "%x = OpSpecConstant %uint 2  %y = OpSpecConstant %uint 2  %uint_4 = OpSpecConstantOp %uint IAdd %x %x",
            ),
            (
                "OpConstantComposite %v3uint %uint_64 %uint_1",
                "OpSpecConstantComposite %v3uint %x %y",
            ),
        ],
    );
    check_host(
        &two,
        &[("IAdd %x %x", "IMul %x %y")],
        &["The length of `u.lights` changed from 4 (IAdd(id 1, id 1)) to 4 (IMul(id 1, id 2))."],
    );
    check_host(
        &two,
        &[("%v3uint %x %y", "%v3uint %y %x")],
        &[
            "The workgroup size of `main` changed from 2 (id 1) × 2 (id 2) × 1 to 2 (id 2) × 2 (id 1) × 1.",
        ],
    );
}

#[test]
fn swapped_offsets_show_without_names() {
    let swapped = edited(
        COMPUTE,
        &[
            ("%U 1 Offset 64", "%U 1 Offset 80"),
            ("%U 2 Offset 80", "%U 2 Offset 64"),
        ],
    );
    assert_eq!(
        Vec::from_iter(
            compare(&stripped(COMPUTE), &stripped(&swapped))
                .changes
                .into_iter()
                .map(|it| it.code)
        ),
        ["member-offset"; 2]
    );
}

#[test]
fn a_second_variable_on_a_binding_that_was_used_is_no_new_use() {
    check(
        &edited(COMPUTE, &[("%spare Binding 2", "%spare Binding 1")]),
        &[("%10 %normal", "%10 %spare")],
        &[],
    );
}

#[test]
fn an_address_that_must_be_more_aligned_breaks_the_host() {
    let reading = edited(
        COMPUTE,
        &[
            (
                "%p = ",
                "%to_ref = OpTypePointer PushConstant %_ptr_PhysicalStorageBuffer_Ref  %p = ",
            ),
            (
                "OpReturn",
                "%member = OpAccessChain %to_ref %p %int_0  %ref = OpLoad %_ptr_PhysicalStorageBuffer_Ref %member  %read = OpLoad %Ref %ref Aligned 8  OpReturn",
            ),
        ],
    );
    check_host(
        &reading,
        &[("Aligned 8", "Aligned 64")],
        &["The module now assumes that an address is aligned to 64 bytes; before, 8 was enough."],
    );
    check(&reading, &[("Aligned 8", "Aligned 4")], &[]);
}

#[test]
fn an_error_that_both_modules_have_is_no_change() {
    let for_opengl = FRAGMENT.replace("OriginUpperLeft", "OriginLowerLeft");
    check(
        &for_opengl,
        &[("%tint  OpStore", "%tint  OpNop  OpStore")],
        &[],
    );
    assert_eq!(
        compare(
            &for_opengl,
            &for_opengl.replace("OpLoad %vec4", "OpLoad %float")
        )
        .changes[0]
            .code,
        "invalid"
    );
}

#[test]
fn entry_points_and_locations() {
    check_host(
        FRAGMENT,
        &[("OpStore %color %value", "")],
        &["The output `color` is declared as before, but is no longer written."],
    );
    check_host(
        FRAGMENT,
        &[("\"main\"", "\"PSMain\"")],
        &["The Fragment entry point `main` is now called `PSMain`."],
    );
    check_host(
        FRAGMENT,
        &[("Location 1", "Location 2")],
        &["The input `tint` moved from location 1 to location 2."],
    );
    check(
        FRAGMENT,
        &[("Location 1", "Location 1  OpDecorate %tint Component 0")],
        &[],
    );
    check_host(
        FRAGMENT,
        &[("%float 4", "%float 3")],
        &[
            "The type of `tint` changed from `vec4` to `vec3`.",
            "The type of `color` changed from `vec4` to `vec3`.",
        ],
    );
}

#[test]
fn another_payload_for_a_call_breaks_the_shader_that_is_called() {
    let caller = r#"; SPIR-V
; Version: 1.4
OpCapability RayTracingKHR  OpExtension "SPV_KHR_ray_tracing"  OpMemoryModel Logical GLSL450
OpEntryPoint RayGenerationKHR %main "main" %color %depth  OpName %color "color"  OpName %depth "depth"
%void = OpTypeVoid  %fn = OpTypeFunction %void  %uint = OpTypeInt 32 0  %zero = OpConstant %uint 0
%float = OpTypeFloat 32  %to_float = OpTypePointer CallableDataKHR %float  %depth = OpVariable %to_float CallableDataKHR
%vec4 = OpTypeVector %float 4  %to_vec4 = OpTypePointer CallableDataKHR %vec4  %color = OpVariable %to_vec4 CallableDataKHR
%main = OpFunction %void None %fn  %start = OpLabel  %c = OpLoad %vec4 %color  %d = OpLoad %float %depth
OpExecuteCallableKHR %zero %color  OpReturn  OpFunctionEnd"#;
    check_host(
        caller,
        &[("%zero %color", "%zero %depth")],
        &["The type of `payload` changed from `vec4` to `float`."],
    );
}

#[test]
fn kernel_arguments() {
    let turned = [
        ("%global %float\n", "%float %global\n"),
        (
            "%data = OpFunctionParameter %global  %factor = OpFunctionParameter %float",
            "%factor = OpFunctionParameter %float  %data = OpFunctionParameter %global",
        ),
    ];
    check_host(
        KERNEL,
        &turned,
        &[
            "The argument `data` of `scale` moved from index 0 to index 1.",
            "The argument `factor` of `scale` moved from index 1 to index 0.",
        ],
    );
    assert_eq!(
        compare(KERNEL, &KERNEL.replace("Physical64", "Physical32")).changes[0].code,
        "pointer-width"
    );
}

#[test]
fn versions_and_capabilities() {
    let device = |message| (Impact::Device, message);
    check(
        FRAGMENT,
        &[("Version: 1.0", "Version: 1.3")],
        &[
            device("The version changed from SPIR-V 1.0 to 1.3."),
            device("The module now needs Vulkan 1.1; before, it needed Vulkan 1.0."),
        ],
    );
    let with_doubles = (
        "OpCapability Shader",
        "OpCapability Shader  OpCapability Float64",
    );
    check(
        FRAGMENT,
        &[with_doubles],
        &[device(
            "The module now declares the capability `Float64`, which needs `shaderFloat64`.",
        )],
    );
    // `Shader` implies it.
    check(
        FRAGMENT,
        &[(
            "OpCapability Shader",
            "OpCapability Matrix  OpCapability Shader",
        )],
        &[],
    );
}

#[test]
fn a_limit_counts_once_it_is_past_what_every_device_has() {
    let codes = |size: &str| {
        Vec::from_iter(
            compare(COMPUTE, &COMPUTE.replace("%uint 64", size))
                .changes
                .into_iter()
                .map(|it| it.code),
        )
    };
    assert_eq!(codes("%uint 128"), ["workgroup-size"]);
    assert_eq!(codes("%uint 129"), ["workgroup-size", "limit", "limit"]);
}

#[test]
fn an_order_of_declarations_that_is_invalid_is_a_change() {
    let compared = compare(
        FRAGMENT,
        &FRAGMENT.replace(
            "%float = OpTypeFloat 32  %vec4 = OpTypeVector %float 4",
            "%vec4 = OpTypeVector %float 4  %float = OpTypeFloat 32",
        ),
    );
    assert_eq!(
        (compared.same, compared.breaking, &*compared.changes[0].code),
        (false, true, "validity-lost")
    );
}

#[test]
fn quiet_changes() {
    let results = |message| [(Impact::Results, message)];
    check(
        FRAGMENT,
        &[("OpDecorate %tint Flat", "")],
        &results("`tint` lost `Flat`, which turns interpolation off."),
    );
    check(
        FRAGMENT,
        &[(
            "%tint Flat",
            "%tint Flat  OpDecorate %color RelaxedPrecision",
        )],
        &results("`color` gained `RelaxedPrecision`, which lets a device compute with 16 bits."),
    );
    check(
        FRAGMENT,
        &[(
            "OriginUpperLeft",
            "OriginUpperLeft  OpExecutionMode %main EarlyFragmentTests",
        )],
        &results("The mode `EarlyFragmentTests` of `main` is new."),
    );
    check(
        COMPUTE,
        &[("OpDecorate %43 NoContraction", "")],
        &results(
            "`%43 = OpFAdd` lost `NoContraction`, which keeps operations from being fused or reordered.",
        ),
    );
    check(
        COMPUTE,
        &[("OpMemberDecorate %B 0 Coherent", "")],
        &results("`B.data` lost `Coherent`, which lets invocations see each other's writes."),
    );
    let message = "`OpControlBarrier Workgroup Workgroup AcquireRelease|WorkgroupMemory` became `OpControlBarrier Workgroup Workgroup AcquireRelease|UniformMemory`.";
    check(COMPUTE, &[("%uint 264", "%uint 72")], &results(message));
}

#[test]
fn a_decoration_through_a_group_is_the_same_decoration() {
    check(
        FRAGMENT,
        &[(
            "OpDecorate %tint Flat",
            "OpDecorate %group Flat  %group = OpDecorationGroup  OpGroupDecorate %group %tint",
        )],
        &[],
    );
}

#[test]
fn size_counts_texture_reads_barriers_and_the_functions_that_changed() {
    let size = compare(
        COMPUTE,
        &edited(
            COMPUTE,
            &[("OpControlBarrier %uint_2 %uint_2 %uint_264", "")],
        ),
    )
    .size;
    let counts = |name: &str| {
        size.kinds
            .iter()
            .find(|it| it.name == name)
            .map(|it| it.counts)
    };
    assert_eq!(
        ["Texture reads", "Barriers", "Branches"].map(counts),
        [Some([2, 2]), Some([1, 0]), None]
    );
    assert_eq!(
        Vec::from_iter(size.functions.iter().map(|it| (&*it.name, it.counts))),
        [("main", [23, 22])]
    );
}
