//! The order of the rules. Each pass leaves alone what an earlier one has found at fault.

use spvlens_model::Decorated;

use crate::prelude::*;
use crate::*;

/// The rules for single instructions, a family each. A family passes over the opcodes of others.
#[rustfmt::skip]
const FAMILIES: &[fn(Check<'_>, &Op<'_>) -> Checked] = &[
    structure::capabilities::check,
    structure::forward_references,
    debug::check,
    types::check,
    constants::check,
    decorations::targets::check,
    stages::entry_points::check,
    functions::check,
    flow::branches::check,
    memory::variables::check,
    memory::access::check,
    memory::chains::check,
    memory::heaps::check,
    operations::arithmetic::check,
    operations::logic::check,
    operations::conversions::check,
    operations::composites::check,
    operations::atomics::check,
    operations::invocations::check,
    operations::dot_products::check,
    operations::cooperative_matrices::check,
    operations::cooperative_vectors::check,
    operations::matrix_arrays::check,
    extended::check,
    images::check,
    groups::check,
    pipes::check,
    rays::check,
    meshes::check,
    tensors::check,
    graphs::check,
    memory::logical_pointers::check,
];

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
    meshes::check_module,
    images::tiles::check_module,
    memory::layouts::check_module,
    memory::heaps::check_module,
    structure::capabilities::check_module,
];

pub(crate) fn run(cx: &Context<'_>) {
    BEFORE.iter().for_each(|pass| pass(cx));
    for instruction in cx.uses_first() {
        cx.check(instruction, |mut c| {
            let op = instruction.op();
            FAMILIES.iter().try_for_each(|family| family(c, &op))?;
            if let Op::SpecConstantOp(it) = op {
                c.opcode = it.operation.opcode;
                FAMILIES
                    .iter()
                    .try_for_each(|family| family(c, &it.operation.op()))?;
            }
            Ok(())
        });
        // What a faulty decoration was meant to give is missing from its target.
        if let Some(given) = cx
            .is_faulty(instruction.index())
            .then(|| Decorated::by(instruction))
            .flatten()
        {
            cx.model
                .definition(given.target.id)
                .into_iter()
                .filter(|it| cx.model.is_global(it.index()))
                .for_each(|it| cx.distrust(it));
        }
        // A type that is made of a faulty one is no better than that.
        if let (None, Some(id)) = (instruction.result_type(), instruction.result_id())
            && cx.uses_suspect(instruction)
        {
            cx.distrust_id(id);
        }
    }
    AFTER.iter().for_each(|pass| pass(cx));
}
