//! The order of the rules. Each pass leaves alone what an earlier one has found at fault.

use spvlens_grammar::InstructionClass as K;
use spvlens_model::Decorated;

use crate::prelude::*;
use crate::*;

type Family = fn(Check<'_>, &Op<'_>) -> Checked;

/// The rules for single instructions, a family each, with the classes of the core instructions that it
/// has rules for. Extensions' instructions have no reliable class, so each family sees them all.
#[rustfmt::skip]
const FAMILIES: &[(Family, &[K])] = &[
    (structure::capabilities::check, &[K::ModeSetting, K::Image]),
    (debug::check, &[K::Debug]),
    (types::check, &[K::TypeDeclaration]),
    (constants::check, &[K::ConstantCreation, K::Miscellaneous]),
    (decorations::targets::check, &[K::Annotation]),
    (stages::entry_points::check, &[K::ModeSetting]),
    (functions::check, &[K::Function, K::ControlFlow]),
    (flow::branches::check, &[K::ControlFlow]),
    (memory::variables::check, &[K::Memory]),
    (memory::access::check, &[K::Memory, K::ControlFlow]),
    (memory::chains::check, &[K::Memory]),
    (memory::heaps::check, &[K::Memory]),
    (operations::arithmetic::check, &[K::Arithmetic, K::Composite]),
    (operations::logic::check, &[K::RelationalAndLogical, K::Bit]),
    (operations::conversions::check, &[K::Conversion]),
    (operations::composites::check, &[K::Composite]),
    (operations::atomics::check, &[K::Atomic, K::Barrier]),
    (operations::invocations::check, &[K::Derivative, K::Primitive, K::ControlFlow]),
    (operations::dot_products::check, &[]),
    (operations::cooperative_matrices::check, &[]),
    (operations::cooperative_vectors::check, &[]),
    (operations::matrix_arrays::check, &[]),
    (extended::check, &[K::Extension]),
    (images::check, &[K::Image, K::TypeDeclaration, K::Memory]),
    (groups::check, &[K::Group, K::NonUniform]),
    (pipes::check, &[K::Pipe, K::DeviceSideEnqueue, K::TypeDeclaration]),
    (rays::check, &[K::ModeSetting]),
    (meshes::check, &[K::Memory]),
    (tensors::check, &[K::ConstantCreation]),
    (graphs::check, &[]),
    (memory::logical_pointers::check, &[K::Memory, K::Function, K::ControlFlow, K::ConstantCreation, K::Conversion, K::Composite,
        K::RelationalAndLogical, K::Image, K::Pipe, K::DeviceSideEnqueue, K::Group, K::NonUniform, K::Extension,
    ]),
];

/// The opcodes of the core specification are below this.
const CORE_OPCODES: usize = 512;

/// The rules that the others take for granted.
#[rustfmt::skip]
const BEFORE: &[fn(&Context<'_>)] = &[
    structure::check_module,
    types::check_module,
    functions::check_module,
];

/// The rules that relate many instructions.
#[rustfmt::skip]
const AFTER: &[fn(&Context<'_>)] = &[
    operations::storage_floats::check_module,
    structure::encoding::check_literals,
    graphs::check_module,
    flow::check_module,
    memory::variables::check_module,
    memory::logical_pointers::check_module,
    built_ins::check_module,
    memory::stages::check_module,
    decorations::effects::check_module,
    stages::entry_points::check_module,
    stages::modes::check_module,
    stages::interfaces::check_module,
    stages::resources::check_module,
    stages::repacking::check_module,
    meshes::check_module,
    images::tiles::check_module,
    memory::layouts::check_module,
    memory::heaps::check_module,
    structure::capabilities::check_module,
];

pub(crate) fn run(cx: &Context<'_>) {
    BEFORE.iter().for_each(|pass| pass(cx));
    let mut families = Families([None; CORE_OPCODES]);
    for instruction in cx.uses_first() {
        cx.check(instruction, |c| {
            let op = instruction.op();
            families.check(c, &op)?;
            match &op {
                Op::SpecConstantOp(it) => families.check(
                    Check {
                        opcode: it.operation.opcode,
                        ..c
                    },
                    &it.operation.op(),
                ),
                _ => Ok(()),
            }
        });
        if cx.has_errors_or_doubts() {
            spread_doubt(cx, instruction);
        }
    }
    AFTER.iter().for_each(|pass| pass(cx));
}

/// For each core opcode that has come up, a bit for each of its families.
struct Families([Option<u64>; CORE_OPCODES]);

impl Families {
    fn check(&mut self, c: Check<'_>, op: &Op<'_>) -> Checked {
        let those = |is_chosen: &dyn Fn(&[K]) -> bool| {
            FAMILIES
                .iter()
                .rev()
                .fold(0, |all, it| all << 1 | u64::from(is_chosen(it.1)))
        };
        let mut remaining = match self.0.get_mut(usize::from(c.opcode.0)) {
            Some(known) => *known.get_or_insert_with(|| {
                those(&|classes| c.opcode.class().is_some_and(|it| classes.contains(&it)))
            }),
            None => those(&|_| true),
        };
        while remaining != 0 {
            FAMILIES[remaining.trailing_zeros() as usize].0(c, op)?;
            remaining &= remaining - 1;
        }
        Ok(())
    }
}

fn spread_doubt(cx: &Context<'_>, instruction: Instruction<'_>) {
    // What a faulty decoration was meant to give is missing from its target.
    if cx.is_faulty(instruction.index())
        && let Some(target) =
            Decorated::by(instruction).and_then(|it| cx.model.definition(it.target.id))
        && cx.model.is_global(target.index())
    {
        cx.distrust(target);
    }
    // A type that is made of a faulty one is no better than that.
    if let (None, Some(id)) = (instruction.result_type(), instruction.result_id())
        && cx.uses_suspect(instruction)
    {
        cx.distrust_id(id);
    }
}
