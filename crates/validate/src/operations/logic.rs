//! Comparisons, Boolean operations, selection, and operations on bits.

use crate::prelude::*;

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    let (result, same) = (c.result, c.same_as_result());
    match op {
        Op::Any(it) | Op::All(it) => expect!(c, it, result: BOOL, vector: BOOL.vector()),
        Op::IsNan(it)
        | Op::IsInf(it)
        | Op::IsFinite(it)
        | Op::IsNormal(it)
        | Op::SignBitSet(it) => {
            expect!(c, it, result: BOOL.or_vector(), x: FLOAT.shaped_like(result))
        }
        Op::LessOrGreater(it) | Op::Ordered(it) | Op::Unordered(it) => {
            compare_floats(c, it.x, it.y)?
        }
        Op::FOrdEqual(it)
        | Op::FUnordEqual(it)
        | Op::FOrdNotEqual(it)
        | Op::FUnordNotEqual(it)
        | Op::FOrdLessThan(it)
        | Op::FUnordLessThan(it)
        | Op::FOrdGreaterThan(it)
        | Op::FUnordGreaterThan(it)
        | Op::FOrdLessThanEqual(it)
        | Op::FUnordLessThanEqual(it)
        | Op::FOrdGreaterThanEqual(it)
        | Op::FUnordGreaterThanEqual(it) => compare_floats(c, it.operand_1, it.operand_2)?,
        Op::IEqual(it)
        | Op::INotEqual(it)
        | Op::UGreaterThan(it)
        | Op::SGreaterThan(it)
        | Op::UGreaterThanEqual(it)
        | Op::SGreaterThanEqual(it)
        | Op::ULessThan(it)
        | Op::SLessThan(it)
        | Op::ULessThanEqual(it)
        | Op::SLessThanEqual(it) => {
            let integers = INT.shaped_like(result);
            expect!(c, it, result: BOOL.or_vector(), operand_1: integers, operand_2: integers.bits(c.type_of(it.operand_1).width()));
        }
        Op::LogicalEqual(it) | Op::LogicalNotEqual(it) | Op::LogicalOr(it) | Op::LogicalAnd(it) => {
            expect!(c, it, result: BOOL.or_vector(), operand_1: same, operand_2: same)
        }
        Op::LogicalNot(it) => expect!(c, it, result: BOOL.or_vector(), operand: same),
        Op::Select(it) => select(c, it)?,
        Op::ShiftRightLogical(it) | Op::ShiftRightArithmetic(it) | Op::ShiftLeftLogical(it) => {
            expect!(c, it, result: INT.or_vector(), base: INT.bits(result.width()).shaped_like(result), shift: INT.shaped_like(result));
        }
        Op::BitwiseOr(it) | Op::BitwiseXor(it) | Op::BitwiseAnd(it) => {
            let alike = INT.bits(result.width()).shaped_like(result);
            expect!(c, it, result: INT.or_vector(), operand_1: alike, operand_2: alike);
        }
        Op::Not(it) => {
            expect!(c, it, result: INT.or_vector(), operand: INT.bits(result.width()).shaped_like(result))
        }
        Op::BitFieldInsert(it) => {
            expect!(c, it, result: INT.or_vector(), base: same, insert: same, offset: INT, count: INT);
            bit_field(c, it.base)?;
        }
        Op::BitFieldSExtract(it) | Op::BitFieldUExtract(it) => {
            expect!(c, it, result: INT.or_vector(), base: same, offset: INT, count: INT);
            bit_field(c, it.base)?;
        }
        Op::BitReverse(it) => {
            expect!(c, it, result: INT.or_vector(), base: same);
            bit_field(c, it.base)?;
        }
        Op::BitCount(it) => {
            expect!(c, it, result: INT.or_vector(), base: INT.shaped_like(result));
            bit_field(c, it.base)?;
        }
        Op::AssumeTrueKHR(it) => expect!(c, it, condition: BOOL),
        Op::ExpectKHR(it) => {
            require!(
                result.is(INT.or_vector()) || result.is(BOOL.or_vector()),
                c.wrong_result("an integer or a Boolean, or a vector of them")
            );
            expect!(c, it, value: same, expected_value: same);
        }
        _ => {}
    }
    Ok(())
}

fn compare_floats(c: Check<'_>, left: Id, right: Id) -> Checked {
    c.expect_result(BOOL.or_vector().into())?;
    c.expect_operand(left, "", FLOAT.shaped_like(c.result).into())?;
    c.expect_operand(right, "", c.type_of(left).as_type_of("the first operand"))
}

/// `needs` knows from which version on one condition may select a whole composite.
fn select(c: Check<'_>, it: &op::Select) -> Checked {
    use Opcode as O;
    let is_selectable = match c.result.opcode {
        O::TypeImage | O::TypeSampler | O::TypeSampledImage => c.has(Capability::BindlessTextureNV),
        O::TypeArray
        | O::TypeMatrix
        | O::TypeStruct
        | O::TypePointer
        | O::TypeUntypedPointerKHR => true,
        _ => matches!(c.result.form, Form::Scalar | Form::Vector(_)),
    };
    require!(
        is_selectable,
        c.wrong_result("a scalar, a pointer or a composite")
    );
    if !c.type_of(it.condition).is(BOOL) {
        expect!(c, it, condition: if matches!(c.result.form, Form::Vector(_)) { BOOL.shaped_like(c.result) } else { BOOL });
    }
    expect!(c, it, object_1: c.same_as_result(), object_2: c.same_as_result());
    Ok(())
}

fn bit_field(c: Check<'_>, base: Id) -> Checked {
    if c.is_vulkan() && !c.options.allow_vulkan_32_bit_bitwise {
        c.expect_operand(base, "base", INT32.or_vector().into())
            .map_err(|it| it.vuid("RuntimeSpirv-None-10824").feature("maintenance9"))?;
    }
    Ok(())
}
