//! Dot products of integers, and of narrow floats with a wider sum.

use spvlens_grammar::enumerants::FPEncoding;

use crate::prelude::*;
use Opcode as O;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::SDot(it) | Op::UDot(it) | Op::SUDot(it) => integers(
            c,
            it.vector_1,
            it.vector_2,
            it.packed_vector_format.is_some(),
        ),
        Op::SDotAccSat(it) | Op::UDotAccSat(it) | Op::SUDotAccSat(it) => {
            expect!(c, it, accumulator: c.same_as_result());
            integers(
                c,
                it.vector_1,
                it.vector_2,
                it.packed_vector_format.is_some(),
            )
        }
        Op::FDot2MixAcc32VALVE(it) | Op::FDot2MixAcc16VALVE(it) | Op::FDot4MixAcc32VALVE(it) => {
            floats(c, it)
        }
        _ => Ok(()),
    }
}

fn integers(c: Check<'_>, left: Id, right: Id, is_packed: bool) -> Checked {
    let (first, is_unsigned) = (c.type_of(left), matches!(c.opcode, O::UDot | O::UDotAccSat));
    c.expect_result(if is_unsigned { UINT } else { INT }.into())?;
    if first.form == Form::Scalar {
        c.expect_operand(left, "vector_1", INT32.into())?;
        c.expect_operand(right, "vector_2", INT32.into())?;
        require!(
            is_packed,
            fault!(
                "no-packed-format",
                "{c} takes two scalars, but does not say how they are packed"
            )
            .fix("add `PackedVectorFormat4x8Bit`")
        );
        return Ok(());
    }
    c.expect_operand(
        left,
        "vector_1",
        if is_unsigned { UINT } else { INT }.vector().into(),
    )?;
    let second = if matches!(c.opcode, O::SDot | O::SDotAccSat) {
        INT
    } else {
        UINT
    };
    c.expect_operand(
        right,
        "vector_2",
        second.bits(first.width()).shaped_like(first).into(),
    )?;
    require!(
        c.result.width() >= first.width(),
        c.wrong_result(format_args!(
            "at least as wide as the components of {first}"
        ))
    );
    Ok(())
}

fn floats(c: Check<'_>, it: &op::FDot2MixAcc32VALVE) -> Checked {
    let encoding = |ty: Ty<'_>| ty.component.and_then(|it| it.encoding);
    let (vector, sum) = match c.opcode {
        O::FDot4MixAcc32VALVE => (FLOAT.bits(8).components(4), FLOAT32),
        O::FDot2MixAcc32VALVE => (FLOAT.bits(16).components(2), FLOAT32),
        _ => (FLOAT.bits(16).components(2), FLOAT.bits(16)),
    };
    expect!(c, it, result: sum, vector_1: vector, vector_2: vector, accumulator: c.same_as_result());
    if c.opcode == O::FDot4MixAcc32VALVE {
        return Ok(());
    }
    let first = c.type_of(it.vector_1);
    require!(
        encoding(first) == encoding(c.type_of(it.vector_2)),
        c.wrong_operand(
            it.vector_2,
            "vector_2",
            first.as_type_of("the first vector")
        )
    );
    require!(
        c.result.width() == 32 || encoding(first) == encoding(c.result),
        c.wrong_result(first.scalar().as_type_of("the vectors' components"))
    );
    let capability = match (encoding(first), c.result.width()) {
        (Some(FPEncoding::BFloat16KHR), _) => Capability::DotProductBFloat16AccVALVE,
        (_, 32) => Capability::DotProductFloat16AccFloat32VALVE,
        _ => Capability::DotProductFloat16AccFloat16VALVE,
    };
    c.needs(capability, "multiplies floats of that encoding")
}
