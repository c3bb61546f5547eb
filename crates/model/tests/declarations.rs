//! Types, constants, decorations, layouts and entry points, of modules that need not be valid.

use spvlens_grammar::enumerants::{Decoration, ExecutionModel, StorageClass};
use spvlens_model::{DescriptorType, LayoutRule, Length, Model, TypeFault, TypeKind, Unevaluated};
use spvlens_module::op::decoration::{Binding, Offset};
use spvlens_module::{AssemblyOptions, Id, Module, assemble};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Ids keep their numbers. `%1` is a float, `%2` an integer, and `%3` the integer 3.
fn model(head: &str, rest: &str) -> Model {
    let text =
        format!("{head}  %1 = OpTypeFloat 32  %2 = OpTypeInt 32 0  %3 = OpConstant %2 3  {rest}");
    let options = AssemblyOptions {
        preserve_numeric_ids: true,
        version: None,
    };
    let assembled = assemble(text.as_bytes(), options);
    assert_eq!(assembled.diagnostics, []);
    Model::new(
        Module::read(&Vec::from_iter(
            assembled.words.iter().flat_map(|it| it.to_le_bytes()),
        ))
        .unwrap(),
    )
}

#[test]
fn both_kinds_of_vector_have_components_and_a_length() {
    let model = model("", "%10 = OpTypeVector %1 3  %11 = OpTypeVectorIdEXT %1 %3");
    for ty in [10, 11].map(|id| model.type_named(Id(id))) {
        assert_eq!(
            (
                ty.component().unwrap().width,
                model.with_defaults().length(ty)
            ),
            (32, Length::Fixed(3))
        );
    }
}

#[test]
fn types_and_constants_of_one_structure_are_equal_but_specialization_constants_are_not() {
    let model = model(
        "",
        "%4 = OpConstant %2 3  %5 = OpSpecConstant %2 3  %6 = OpSpecConstant %2 3
         %10 = OpTypeArray %1 %3  %11 = OpTypeArray %1 %4  %12 = OpTypeArray %1 %5  %13 = OpTypeArray %1 %6
         %20 = OpTypeCooperativeVectorNV %10 %3  %21 = OpTypeCooperativeVectorNV %11 %4",
    );
    assert_eq!(
        [4, 6, 11, 12, 13, 21].map(|id| model.interned(Id(id)).0),
        [3, 6, 10, 12, 13, 20]
    );
}

#[test]
fn only_a_pointer_lets_a_type_contain_itself() {
    let model = model(
        "",
        "%10 = OpTypeStruct %11 %10 %12 %3  %11 = OpTypePointer PhysicalStorageBuffer %10  %12 = OpTypeArray %10 %3",
    );
    let ty = model.type_named(Id(10));
    assert_eq!(
        ty.members()
            .unwrap()
            .get(0)
            .unwrap()
            .pointee()
            .unwrap()
            .id(),
        Id(10)
    );
    assert_eq!(
        Vec::from_iter(ty.faulty_parts()),
        [
            (Id(10), TypeFault::Recursive),
            (Id(12), TypeFault::Recursive),
            (Id(3), TypeFault::NotDeclaredBefore)
        ]
    );
    assert!(matches!(model.type_of(Id(99)).kind(), TypeKind::Unknown));
}

#[test]
fn a_specialization_changes_values_and_layouts_and_leaves_the_defaults() {
    let model = model(
        "OpDecorate %4 SpecId 7  OpDecorate %10 ArrayStride 4  OpMemberDecorate %11 0 Offset 0",
        "%4 = OpSpecConstant %2 2  %5 = OpSpecConstantOp %2 IMul %4 %3  %10 = OpTypeArray %1 %5  %11 = OpTypeStruct %10",
    );
    for (constants, count) in [
        (model.specialize([("7", "10")]), 30),
        (model.with_defaults(), 6),
    ] {
        assert_eq!(
            constants.value(Id(5)).unwrap().integer(),
            Some(count.into())
        );
        assert_eq!(
            constants.layout(model.type_named(Id(11))).unwrap().size(),
            Some(4 * count)
        );
    }
    assert_eq!(
        (model.integer(Id(3)), model.integer(Id(4))),
        (Some(3), None)
    );
}

#[test]
fn constants_that_depend_on_each_other_have_no_value() {
    let model = model(
        "",
        "%4 = OpSpecConstantOp %2 IAdd %5 %3  %5 = OpSpecConstantOp %2 IAdd %4 %3",
    );
    assert_eq!(
        model.with_defaults().value(Id(5)).err(),
        Some(Unevaluated::Unsupported)
    );
}

#[test]
fn a_decoration_reaches_ids_and_members_through_any_number_of_groups() {
    let idle = String::from_iter(
        (100..200).map(|id| format!("%{id} = OpDecorationGroup  OpGroupDecorate %{id} %20 ")),
    );
    let model = model(
        &format!(
            "OpDecorate %200 Binding 5  OpDecorate %201 Offset 16  OpDecorate %21 Binding 6  {idle}
                  %200 = OpDecorationGroup  %201 = OpDecorationGroup
                  OpGroupDecorate %200 %20 %21  OpGroupMemberDecorate %201 %10 1"
        ),
        "",
    );
    let binding = |id| {
        model
            .decoration::<Binding>(Id(id))
            .map(|it| it.binding_point)
    };
    let offset = |member| {
        model
            .decoration::<Offset>((Id(10), member))
            .map(|it| it.byte_offset)
    };
    assert_eq!(
        ([20, 21, 22].map(binding), [0, 1].map(offset)),
        ([Some(5), Some(6), None], [None, Some(16)])
    );
    assert_eq!(model.all_decorated(Id(21), Decoration::Binding).count(), 2);
}

/// The verdicts are spirv-val's, with the flag for each rule.
#[test]
fn a_layout_stands_to_each_rule() {
    for (stride, expected) in [
        (16, [true; 3]),
        (8, [false, true, true]),
        (12, [false, false, true]),
        (4, [false; 3]),
    ] {
        let model = model(
            &format!("OpDecorate %11 ArrayStride {stride}  OpMemberDecorate %12 0 Offset 0"),
            "%10 = OpTypeVector %1 2  %11 = OpTypeArray %10 %3  %12 = OpTypeStruct %11",
        );
        let constants = model.with_defaults();
        let layout = constants.layout(model.type_named(Id(12))).unwrap();
        assert_eq!(
            LayoutRule::ALL.map(|rule| layout.verdict(rule).unwrap().is_satisfied),
            expected,
            "{stride}"
        );
    }
}

#[test]
fn a_kernel_has_the_layout_of_opencl_c_under_either_memory_model() {
    for memory_model in ["OpenCL", "Simple"] {
        let model = model(
            &format!("OpCapability Kernel  OpMemoryModel Physical32 {memory_model}"),
            "%10 = OpTypeVector %1 3  %11 = OpTypeStruct %2 %10 %2",
        );
        let constants = model.with_defaults();
        let layout = constants.layout(model.type_named(Id(11))).unwrap();
        assert_eq!(
            (
                Vec::from_iter(layout.members.iter().flat_map(|it| it.offset)),
                layout.size()
            ),
            (vec![0, 16, 32], Some(48))
        );
    }
}

#[test]
fn a_hundred_thousand_structs_may_nest() {
    let structs =
        String::from_iter((11..100_010).map(|id| format!("%{id} = OpTypeStruct %{} ", id - 1)));
    let model = model(
        "OpMemoryModel Physical64 OpenCL",
        &format!("%10 = OpTypeStruct %1 {structs}"),
    );
    let outermost = model.type_named(Id(100_009));
    assert_eq!(
        (
            outermost.depth(),
            model.with_defaults().layout(outermost).unwrap().size()
        ),
        (100_000, Some(4))
    );
}

#[test]
fn entry_points_reach_functions_and_variables_through_recursive_calls() {
    let model = model(
        r#"OpEntryPoint Vertex %30 "v"  OpEntryPoint Fragment %40 "f"  OpDecorate %10 BufferBlock"#,
        "%10 = OpTypeStruct %1  %11 = OpTypePointer Uniform %10  %20 = OpVariable %11 Uniform  %21 = OpVariable %11 Uniform
         %30 = OpFunction %1 None %1  %31 = OpLabel  %32 = OpFunctionCall %1 %40  %33 = OpLoad %10 %21  OpFunctionEnd
         %40 = OpFunction %1 None %1  %41 = OpLabel  %42 = OpFunctionCall %1 %40
         %43 = OpAccessChain %11 %20 %3  OpStore %43 %42  OpFunctionEnd",
    );
    let mut walker = model.call_walker();
    let reached = model
        .entry_points()
        .map(|it| Vec::from_iter(walker.variables(it.function()).iter().map(|it| it.id.0)));
    assert_eq!(Vec::from_iter(reached), [vec![20, 21], vec![20]]);
    let stages = model.function_named(Id(40)).unwrap().execution_models();
    assert_eq!(
        Vec::from_iter(stages.iter()),
        [ExecutionModel::Vertex, ExecutionModel::Fragment]
    );

    let store = model.uses(Id(43)).next().unwrap();
    let written = model
        .variable(model.written_variable(store).unwrap())
        .unwrap();
    assert_eq!(
        (written.id, written.storage_class, written.descriptor_type()),
        (
            Id(20),
            StorageClass::Uniform,
            Some(DescriptorType::StorageBuffer)
        )
    );
}
