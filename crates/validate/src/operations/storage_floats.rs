//! The floats that are for storing and converting, and have no arithmetic: bfloat16, and those of 8 bits or fewer.

use spvlens_grammar::InstructionClass as K;

use crate::prelude::*;
use Opcode as O;

pub(crate) fn check_module(cx: &Context<'_>) {
    let all = Contents::BFLOAT16 | Contents::FLOAT8 | Contents::MICROSCALING;
    if !cx.model.types().any(|it| cx.ty(it.id()).contains(all)) {
        return;
    }
    for instruction in cx.model.module().instructions() {
        cx.check(instruction, |c| {
            let forbidden = if c.opcode == O::Dot {
                Contents::FLOAT8 | Contents::MICROSCALING
            } else {
                all
            };
            let mut found =
                Some(c.result).filter(|it| it.contains(forbidden) && computes(instruction));
            if matches!(c.opcode.class(), Some(K::RelationalAndLogical)) && c.opcode != O::Select
                || matches!(c.opcode, O::AtomicStore | O::GroupNonUniformAllEqual)
            {
                instruction.for_each_used_id(|id| {
                    found = found.or(Some(c.type_of(id)).filter(|it| it.contains(forbidden)))
                });
            }
            match found.filter(|it| it.form != Form::Other && it.contains(forbidden)) {
                Some(ty) => Err(fault!(
                    "storage-float",
                    "{c} cannot work on {ty}, which is only for storing and converting"
                )
                .fix("convert it with `OpFConvert` first")),
                None => Ok(()),
            }
        });
    }
}

fn computes(instruction: Instruction<'_>) -> bool {
    let opcode = instruction.opcode();
    match opcode.class() {
        Some(K::Arithmetic) => !matches!(opcode, O::CooperativeMatrixMulAddKHR),
        Some(K::Derivative | K::Atomic) => true,
        Some(K::NonUniform) => opcode <= O::GroupNonUniformQuadSwap,
        _ => {
            opcode == O::GroupNonUniformRotateKHR
                || opcode == O::ExtInst
                    && instruction.extended().is_some_and(|it| {
                        matches!(it.kind().family(), "GLSL.std.450" | "OpenCL.std")
                    })
        }
    }
}
