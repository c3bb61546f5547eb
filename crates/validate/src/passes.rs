//! The order of the rules. Each pass leaves alone what an earlier one has found at fault.

use spvlens_module::Section;

use crate::prelude::*;
use crate::*;

/// The rules for single instructions, a family each. A family passes over the opcodes of others.
#[rustfmt::skip]
const FAMILIES: &[fn(Check<'_>, &Op<'_>) -> Checked] = &[
];

/// The rules that the others take for granted.
#[rustfmt::skip]
const BEFORE: &[fn(&Context<'_>)] = &[
    encoding::check_module,
];

/// The rules that relate many instructions.
#[rustfmt::skip]
const AFTER: &[fn(&Context<'_>)] = &[
];

pub(crate) fn run(cx: &Context<'_>) {
    BEFORE.iter().for_each(|pass| pass(cx));
    // Names, decorations and modes refer forwards, so what they refer to is checked first.
    let (model, count) = (cx.model, cx.model.module().instructions().len());
    let globals = model.sections().iter().find(|it| it.0 >= Section::Globals).map_or(count, |it| it.1.start);
    for instruction in model.instructions_in(globals..count).chain(model.instructions_in(0..globals)) {
        cx.check(instruction, |mut c| {
            let op = instruction.op();
            FAMILIES.iter().try_for_each(|family| family(c, &op))?;
            if let Op::SpecConstantOp(it) = op {
                c.opcode = it.operation.opcode;
                FAMILIES.iter().try_for_each(|family| family(c, &it.operation.op()))?;
            }
            Ok(())
        });
        // A type that is made of a faulty one is no better than that.
        if let (None, Some(id)) = (instruction.result_type(), instruction.result_id())
            && cx.uses_suspect(instruction)
        {
            cx.distrust_id(id);
        }
    }
    AFTER.iter().for_each(|pass| pass(cx));
}
