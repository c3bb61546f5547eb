//! Instructions with their operands by name.

use spvlens_grammar::enumerants::{
    BuiltIn, Decoration, Dim, ImageOperands, LinkageType, StorageClass,
};
use spvlens_grammar::{Kind, Opcode, OperandName};
use spvlens_module::op::{Op, decoration, glsl_std_450, image_operands};
use spvlens_module::{AssemblyOptions, Id, Instruction, Module, assemble};

fn read(words: &[u32]) -> Module {
    let bytes = Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes()));
    Module::read(&bytes).unwrap()
}

fn module(text: &str) -> Module {
    let options = AssemblyOptions {
        preserve_numeric_ids: true,
        version: None,
    };
    let assembled = assemble(text.as_bytes(), options);
    assert!(
        assembled.diagnostics.iter().all(|it| !it.is_error()),
        "{:?}",
        assembled.diagnostics
    );
    read(&assembled.words)
}

fn last(module: &Module) -> Instruction<'_> {
    module.instructions().last().unwrap()
}

fn alone(opcode: Opcode, operands: &[u32]) -> Module {
    let first = (operands.len() as u32 + 1) << 16 | u32::from(opcode.0);
    read(&[&[0x0723_0203, 0x0001_0000, 0, 99, 0, first], operands].concat())
}

#[test]
fn an_enumerant_is_open_and_prints_its_name_or_its_number() {
    let written = [
        StorageClass::Input.to_string(),
        StorageClass(77).to_string(),
        Dim::Dim2D.to_string(),
    ];
    assert_eq!(written, ["Input", "77", "2D"]);
    assert_eq!(StorageClass::PhysicalStorageBufferEXT, StorageClass(5349));
    assert_eq!(
        (ImageOperands::Lod | ImageOperands(1 << 31)).to_string(),
        "Lod|2147483648"
    );
}

#[test]
fn strings_lists_and_optional_operands_have_their_places() {
    let module = module(r#"OpEntryPoint Vertex %1 "four" %2 %3  %4 = OpVariable %5 Private %6"#);
    let entry = module.instruction(0).unwrap().as_entry_point().unwrap();
    assert_eq!(
        (entry.entry_point, &*entry.name.to_string()),
        (Id(1), "four")
    );
    assert_eq!(Vec::from_iter(entry.interface.iter()), [Id(2), Id(3)]);
    let Op::Variable(variable) = last(&module).op() else {
        panic!("no view")
    };
    assert_eq!(
        (variable.storage_class, variable.initializer),
        (StorageClass::Private, Some(Id(6)))
    );
    assert!(last(&module).as_entry_point().is_none());
}

#[test]
fn parameters_follow_their_enumerant_or_their_bit() {
    let linked = module(r#"OpDecorate %1 LinkageAttributes "name" Import"#);
    let decoration = last(&linked).as_decorate().unwrap().decoration;
    assert_eq!(decoration.value, Decoration::LinkageAttributes);
    assert_eq!(
        decoration
            .get::<decoration::LinkageAttributes>()
            .unwrap()
            .linkage_type,
        LinkageType::Import
    );
    assert_eq!(
        decoration
            .get::<decoration::BuiltIn>()
            .map(|it| it.built_in),
        None::<BuiltIn>
    );

    let sample = module("%1 = OpImageSampleExplicitLod %2 %3 %4 Grad|ConstOffset %5 %6 %7");
    let operands = last(&sample)
        .as_image_sample_explicit_lod()
        .unwrap()
        .image_operands;
    assert_eq!(
        operands
            .get::<image_operands::ConstOffset>()
            .unwrap()
            .id_ref,
        Id(7)
    );
    assert!(operands.get::<image_operands::Lod>().is_none());
    assert_eq!(
        last(&sample).id_operand(OperandName::Coordinate),
        Some(Id(4))
    );

    let copy = module("OpCopyMemory %1 %2 Aligned 8 Volatile");
    assert_eq!(
        last(&copy)
            .as_copy_memory()
            .unwrap()
            .memory_access_2
            .unwrap()
            .value
            .0,
        1
    );
}

#[test]
fn an_extended_instruction_and_a_specialized_operation_have_views() {
    let power = module(r#"%1 = OpExtInstImport "GLSL.std.450"  %2 = OpExtInst %3 %1 Pow %4 %5"#);
    let Some(glsl_std_450::Op::Pow(pow)) = glsl_std_450::Op::of(last(&power)) else {
        panic!("no view")
    };
    assert_eq!(
        [pow.result, pow.result_type, pow.x, pow.y],
        [2, 3, 4, 5].map(Id)
    );
    let other = module(r#"%1 = OpExtInstImport "OpenCL.std"  %2 = OpExtInst %3 %1 fmax %4 %5"#);
    assert!(glsl_std_450::Op::of(last(&other)).is_none());

    let derived = module("%1 = OpSpecConstantOp %2 CompositeExtract %3 7 8");
    let Op::CompositeExtract(extract) =
        last(&derived).as_spec_constant_op().unwrap().operation.op()
    else {
        panic!("no view")
    };
    assert_eq!((extract.result, extract.composite), (Id(1), Id(3)));
    assert_eq!(Vec::from_iter(extract.indexes.iter()), [7, 8]);
}

#[test]
fn a_short_or_damaged_instruction_has_no_view() {
    let damaged: [(Opcode, &[u32]); 7] = [
        (Opcode::Store, &[1]),
        (Opcode::Store, &[1, 2, 2]),
        (Opcode::Decorate, &[1, Decoration::Offset.0]),
        (Opcode::Name, &[1, 0x6161_6161]),
        (Opcode::Phi, &[1, 2, 3]),
        (Opcode::Constant, &[1, 2]),
        (Opcode(60_000), &[]),
    ];
    for (opcode, operands) in damaged {
        assert!(
            matches!(last(&alone(opcode, operands)).op(), Op::Unreadable),
            "{opcode:?} {operands:?}"
        );
    }
}

#[test]
fn every_instruction_has_a_view_exactly_when_it_has_its_required_operands() {
    for entry in Kind::Op.entries() {
        let opcode = Opcode::of(entry).unwrap();
        let required = entry
            .operands()
            .iter()
            .filter(|it| it.quantifier == spvlens_grammar::Quantifier::One);
        let required = required.count();
        // Zero is an id, a number, an empty string, an empty mask or an enumerant without parameters,
        // but for the first execution mode.
        let required = required
            + usize::from(matches!(
                opcode,
                Opcode::ExecutionMode | Opcode::ExecutionModeId
            ));
        for count in 0..=required {
            let has_view = !matches!(last(&alone(opcode, &vec![0; count])).op(), Op::Unreadable);
            assert_eq!(
                has_view,
                count == required,
                "{} with {count} operands",
                entry.name()
            );
        }
    }
}
