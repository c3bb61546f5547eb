//! Bindings, layouts and stages. `cargo xtask conformance` holds the fixtures against spirv-cross.

mod open;

use std::fmt::Write;

use open::{Module, fixture};
use spvlens_engine::Interface;
use spvlens_protocol::reflect::{
    BlockMap, CellKind, CountKind, MapBlock, Member, Reflect, Reflected, Specialization,
};

fn reflected(file: impl AsRef<[u8]>) -> Reflected {
    Module::open(file).ask(Reflect::default())
}

fn first_map(file: impl AsRef<[u8]>) -> BlockMap {
    let mut module = Module::open(file);
    let row = module
        .ask(Reflect {
            is_brief: true,
            ..Default::default()
        })
        .bindings[0]
        .row;
    module.ask(MapBlock {
        row,
        ..Default::default()
    })
}

fn places(members: &[Member]) -> String {
    Vec::from_iter(
        members
            .iter()
            .map(|it| format!("{} {}+{}", it.name, it.offset.unwrap(), it.size.unwrap())),
    )
    .join(", ")
}

/// A uniform buffer of the type `%block`.
fn buffer(decorations: &str, types: &str) -> String {
    format!("{decorations} %float = OpTypeFloat 32  %uint = OpTypeInt 32 0  %two = OpConstant %uint 2 {types}
        %pointer = OpTypePointer Uniform %block  %buffer = OpVariable %pointer Uniform")
}

/// spirv-val rejects the first under every rule, and accepts the second as scalar.
#[test]
fn a_member_may_follow_a_last_row_at_once_but_not_a_last_column() {
    for (order, scalar) in [("ColMajor", "no"), ("RowMajor", "yes")] {
        let file = buffer(
            &format!(
                "OpDecorate %block Block  OpMemberDecorate %block 0 Offset 0
                OpMemberDecorate %block 0 {order}  OpMemberDecorate %block 0 MatrixStride 16
                OpMemberDecorate %block 1 Offset 44"
            ),
            "%vec3 = OpTypeVector %float 3  %mat3 = OpTypeMatrix %vec3 3  %block = OpTypeStruct %mat3 %float",
        );
        let binding = &reflected(file).bindings[0];
        assert_eq!(
            Vec::from_iter(binding.rules.iter().map(|it| it.verdict())),
            ["no", "no", scalar]
        );
    }
}

#[test]
fn a_two_dimensional_array_of_structs_has_its_offsets() {
    let file = fixture("reports/layout-struct-array.spv");
    let binding = &reflected(&file).bindings[0];
    assert_eq!(
        (binding.set, binding.binding, binding.size),
        (Some(1), Some(3), Some(192))
    );
    assert_eq!(
        places(&binding.members),
        "dir 0+12, amp 12+4, taps 16+96, basis 112+48, tail 160+32"
    );
    let (taps, basis) = (&binding.members[2], &binding.members[3]);
    assert_eq!(
        (
            &*taps.type_name,
            &taps.array_strides[..],
            &*places(&taps.members)
        ),
        ("Tap[3][2]", &[Some(32), Some(16)][..], "gain 0+4, lag 4+4")
    );
    assert_eq!(
        (basis.matrix_stride, basis.is_row_major),
        (Some(16), Some(false))
    );
    assert_eq!(
        Vec::from_iter(binding.rules.iter().map(|it| it.verdict())),
        ["exactly", "yes", "yes"]
    );

    let map = first_map(&file);
    let line = |offset| {
        let cells = &map
            .lines
            .iter()
            .find(|it| it.offset == offset)
            .unwrap()
            .cells;
        Vec::from_iter(cells.iter().map(|it| {
            (
                it.start,
                it.width,
                if it.kind == CellKind::Padding {
                    ""
                } else {
                    &it.label
                },
            )
        }))
    };
    assert_eq!(
        line(16 + 32 * 2 + 16),
        [
            (0, 4, "taps[2][1].gain"),
            (4, 4, "taps[2][1].lag"),
            (8, 8, "")
        ]
    );
    assert_eq!(line(176), [(0, 4, "tail[1]"), (4, 12, "")]);
    assert_eq!(
        map.lines
            .iter()
            .flat_map(|it| &it.cells)
            .map(|it| it.width)
            .sum::<u32>(),
        192
    );
    insta::assert_snapshot!(map.c + "\n" + &map.rust);
}

#[test]
fn each_descriptor_has_its_type_count_and_access() {
    let all = reflected(fixture("interface/scene.frag.spv"));
    let line = |it: &spvlens_protocol::reflect::Binding| {
        let kind = it
            .descriptor_type
            .as_ref()
            .unwrap()
            .trim_start_matches("VK_DESCRIPTOR_TYPE_");
        format!(
            "{}.{} {} {} {kind}: {}",
            it.set.unwrap(),
            it.binding.unwrap(),
            it.type_name,
            it.name,
            it.remarks().join(", ")
        )
    };
    assert_eq!(
        Vec::from_iter(all.bindings.iter().map(line)),
        [
            "0.0 Camera camera UNIFORM_BUFFER: ",
            "0.1 uimage2DArray counts STORAGE_IMAGE: R32ui, write-only",
            "0.2 texture2D wind SAMPLED_IMAGE: ",
            "1.0 texture2D[] textures SAMPLED_IMAGE: as many as the host binds, aliased with cubes",
            "1.0 textureCube[1] cubes SAMPLED_IMAGE: 1 of them, fixed, aliased with textures, not used",
            "1.1 sampler[2][3] samplers SAMPLER: 6 of them, fixed",
            "1.2 sampler2DArrayShadow shadows COMBINED_IMAGE_SAMPLER: not used",
            "1.3 itextureBuffer indexes UNIFORM_TEXEL_BUFFER: not used",
            "1.4 imageBuffer pixels STORAGE_TEXEL_BUFFER: Rgba8, read-write, not used",
            "1.5 subpassInputMS earlier INPUT_ATTACHMENT: attachment 2, not used",
            "2.0 Bones Bones STORAGE_BUFFER: read-only, not used",
        ]
    );
    assert_eq!(
        all.bindings[10].members[0].remarks(),
        ["array stride 24", "matrix stride 8", "row-major"]
    );
    assert_eq!(
        (all.push_constants[0].offset, all.push_constants[0].size),
        (4, Some(4))
    );
}

#[test]
fn an_entry_point_uses_only_what_its_calls_reach() {
    let all = reflected(
        r#"OpEntryPoint GLCompute %one "one"  OpEntryPoint GLCompute %other "other"
        %void = OpTypeVoid  %fn = OpTypeFunction %void  %sampler = OpTypeSampler  %pointer = OpTypePointer UniformConstant %sampler
        %near = OpVariable %pointer UniformConstant  %far = OpVariable %pointer UniformConstant  %idle = OpVariable %pointer UniformConstant
        %one = OpFunction %void None %fn  %1 = OpLabel  %2 = OpLoad %sampler %near  %3 = OpFunctionCall %void %other  OpReturn  OpFunctionEnd
        %other = OpFunction %void None %fn  %4 = OpLabel  %5 = OpLoad %sampler %far  %6 = OpFunctionCall %void %other  OpReturn  OpFunctionEnd"#,
    );
    let used = all
        .entry_points
        .iter()
        .map(|it| Vec::from_iter(it.resources.iter().map(|it| &*it.name)).join(" "));
    assert_eq!(Vec::from_iter(used), ["near far", "far"]);
}

#[test]
fn inputs_and_outputs_have_locations_down_to_their_members() {
    let all = reflected(fixture("interface/scene.vert.spv"));
    let line = |it: &spvlens_protocol::reflect::Variable| {
        format!(
            "{} {} {} {}",
            it.locations().or(it.builtin.clone()).unwrap_or_default(),
            it.type_name,
            it.name,
            it.qualifiers.concat()
        )
    };
    assert_eq!(
        Vec::from_iter(all.inputs.iter().map(line)),
        [
            "0 vec3 position ",
            "1 to 4 mat4x3 placement ",
            "5 to 6 dvec3 origin "
        ]
    );
    let [.., material, surface, depth, built_ins] = &all.outputs[..] else {
        panic!()
    };
    assert_eq!(
        (&*line(material), depth.component),
        ("3 int outMaterial flat", Some(2))
    );
    assert_eq!(
        Vec::from_iter(surface.members.iter().map(line)),
        ["4 vec2 uv ", "5 to 6 float[2] fog noperspective"]
    );
    assert_eq!(line(&built_ins.members[0]), "Position vec4 gl_Position ");
}

#[test]
fn a_kernel_has_arguments_symbols_and_natural_layouts() {
    let all = reflected(fixture("interface/kernel.spvasm"));
    let point = &all.entry_points[0];
    let arguments = point.arguments.iter().map(|it| {
        format!(
            "{} {}: {} {} {}",
            it.type_name,
            it.name,
            it.address_space,
            it.access.map_or("-", |it| it.name()),
            it.qualifiers.concat()
        )
    });
    assert_eq!(
        Vec::from_iter(arguments),
        [
            "global Item* items: global read-only restrict",
            "constant char* table: constant read-only ",
            "local float* scratch: local read-write ",
            "image2d_array_t target: global write-only ",
            "Tight settings: private - by value"
        ]
    );
    assert_eq!(
        (
            point.workgroup_size,
            all.imports[0].demangled.as_deref(),
            &*all.exports[0].name
        ),
        (
            Some([8, 4, 1]),
            Some("clamp(float3, float, float)"),
            "limit"
        )
    );
    assert_eq!(
        (&*places(&all.structs[0].members), all.structs[0].size),
        (
            "_m0 0+1, _m1 16+16, _m2 32+9, _m3 48+16, _m4 64+1",
            Some(80)
        )
    );
}

#[test]
fn two_stages_are_compared_in_either_order() {
    let [vertex, fragment] =
        ["vert", "frag"].map(|it| Interface::read(&fixture(&format!("interface/scene.{it}.spv"))));
    let [forward, backward] = [(&vertex, &fragment), (&fragment, &vertex)].map(|(own, other)| {
        let [it] = &own.connect(&[], Some(other)).connections[..] else {
            panic!()
        };
        let mut text = format!("{} to {}\n", it.producer, it.consumer);
        for it in it.variables.iter().chain(&it.conflicts) {
            writeln!(
                text,
                "{} {}, {}: {}",
                it.severity.map_or("ok", |it| it.name()),
                it.code,
                it.place,
                it.message
            )
            .unwrap();
        }
        text
    });
    assert_eq!(forward, backward);
    insta::assert_snapshot!(forward);
}

#[test]
fn a_module_without_names_goes_by_ids_and_a_pointer_to_itself_ends() {
    let all = reflected(
        "OpMemberDecorate %3 0 Offset 0  OpMemberDecorate %3 1 Offset 8  OpTypeForwardPointer %2 PhysicalStorageBuffer
        %1 = OpTypeFloat 32  %3 = OpTypeStruct %1 %2  %2 = OpTypePointer PhysicalStorageBuffer %3",
    );
    let [list] = &all.structs[..] else { panic!() };
    assert_eq!(
        (
            &*list.name,
            &*places(&list.members),
            &*list.members[1].type_name
        ),
        ("%3", "_m0 0+4, _m1 8+8", "%3*")
    );
    assert_eq!(all.diagnostics, []);
}

#[test]
fn malformed_types_are_reported_and_the_rest_is_shown() {
    let offsets = "OpMemberDecorate %block 0 Offset 0  OpMemberDecorate %block 1 Offset 16  OpDecorate %array ArrayStride 16";
    let cases = [
        (
            "%array = OpTypeArray %float %two  %block = OpTypeStruct %float %block",
            "`block` contains itself, which is allowed only through a pointer",
        ),
        (
            "%array = OpTypeArray %block %two  %block = OpTypeStruct %float %array",
            "`array` contains itself through `block`, which is allowed only through a pointer",
        ),
        (
            "%many = OpConstant %uint 268435456  %array = OpTypeArray %float %many  %block = OpTypeStruct %float %array",
            "the size of `block` overflows: its member `_m1` ends beyond the 4 GiB that an offset can reach",
        ),
        (
            "%array = OpTypeArray %float %two  %block = OpTypeStruct %float %two",
            "`block` contains `two`, which is not a type that is declared before it",
        ),
        (
            "%array = OpTypeArray %float %two  %bare = OpTypeArray %uint %two  %block = OpTypeStruct %float %bare",
            "the member `_m1` of `block` lacks an `ArrayStride`",
        ),
    ];
    for (types, message) in cases {
        let all = reflected(buffer(offsets, types));
        assert_eq!(
            (
                &*all.diagnostics[0].message,
                all.bindings[0].members[0].size
            ),
            (message, Some(4))
        );
        assert_eq!(
            first_map(buffer(offsets, types)).lines[0].cells[0].label,
            "_m0"
        );
    }
}

#[test]
fn types_that_double_or_nest_without_end_are_cut_short() {
    for (depth, members, code) in [(200, 2, "report-limit"), (5000, 1, "type-too-deep")] {
        let (mut decorations, mut types) = (String::new(), "%s0 = OpTypeStruct".to_owned());
        for level in 1..=depth {
            let name = if level == depth {
                "block".to_owned()
            } else {
                format!("s{level}")
            };
            (0..members).for_each(|member| {
                write!(decorations, " OpMemberDecorate %{name} {member} Offset 0").unwrap()
            });
            write!(
                types,
                " %{name} = OpTypeStruct{}",
                format!(" %s{}", level - 1).repeat(members)
            )
            .unwrap();
        }
        let module = buffer(&decorations, &types);
        assert!(
            reflected(&module)
                .diagnostics
                .iter()
                .any(|it| it.code == code),
            "{code}"
        );
        match code {
            "type-too-deep" => assert!(!reflected(&module).bindings[0].is_block),
            _ => assert!(first_map(&module).remark.is_some()),
        }
    }
}

#[test]
fn awkward_names_and_offsets_still_give_structs() {
    insta::assert_snapshot!(first_map(fixture("interface/awkward.spvasm")).c);
}

#[test]
fn lengths_layouts_and_a_workgroup_size_by_id_follow() {
    let module = "OpEntryPoint GLCompute %main \"main\"  OpExecutionModeId %main LocalSizeId %twice %n %n
        OpDecorate %n SpecId 3  OpDecorate %array ArrayStride 16  OpMemberDecorate %block 0 Offset 4
        %int = OpTypeInt 32 1  %n = OpSpecConstant %int 2  %twice = OpSpecConstantOp %int IAdd %n %n
        %array = OpTypeArray %int %twice  %block = OpTypeStruct %array  %blocks = OpTypeArray %block %n
        %pointer = OpTypePointer Uniform %blocks  %buffers = OpVariable %pointer Uniform";
    let specialized = |value: &str| {
        let spec = vec![Specialization {
            id: "3".to_owned(),
            value: value.to_owned(),
        }];
        Module::open(module).ask(Reflect {
            spec,
            ..Default::default()
        })
    };
    let all = specialized("5");
    let (binding, point) = (&all.bindings[0], &all.entry_points[0]);
    assert_eq!(
        (
            binding.count,
            binding.count_kind,
            binding.size,
            &*binding.members[0].type_name
        ),
        (Some(5), CountKind::Specialized, Some(164), "int[10]")
    );
    assert_eq!(
        (point.workgroup_size, &*point.modes[0].name),
        (Some([10, 5, 5]), "LocalSizeId 10 5 5")
    );
    let none = specialized("0");
    assert_eq!(
        (none.bindings[0].size, &*none.diagnostics[0].message),
        (
            None,
            "the length of the array `array` is `twice`, which is 0 but must be at least 1"
        )
    );
}
