//! The declarations of constants and of undefined values.

use spvlens_fold::ScalarKind;

use crate::check::opcode_name;
use crate::prelude::*;
use Opcode as O;

/// What `OpSpecConstantOp` may apply in any module.
#[rustfmt::skip]
const OPERATIONS: &[O] = &[
    O::SConvert, O::UConvert, O::FConvert, O::SNegate, O::Not, O::IAdd, O::ISub, O::IMul, O::UDiv, O::SDiv, O::UMod, O::SRem, O::SMod,
    O::ShiftRightLogical, O::ShiftRightArithmetic, O::ShiftLeftLogical, O::BitwiseOr, O::BitwiseXor, O::BitwiseAnd, O::VectorShuffle,
    O::CompositeExtract, O::CompositeInsert, O::LogicalOr, O::LogicalAnd, O::LogicalNot, O::LogicalEqual, O::LogicalNotEqual, O::Select,
    O::IEqual, O::INotEqual, O::ULessThan, O::SLessThan, O::UGreaterThan, O::SGreaterThan, O::ULessThanEqual, O::SLessThanEqual,
    O::UGreaterThanEqual, O::SGreaterThanEqual, O::CooperativeMatrixLengthKHR, O::CooperativeMatrixLengthNV,
];

/// What it may apply only in a kernel.
#[rustfmt::skip]
const KERNEL_OPERATIONS: &[O] = &[
    O::ConvertFToS, O::ConvertSToF, O::ConvertFToU, O::ConvertUToF, O::ConvertPtrToU, O::ConvertUToPtr, O::GenericCastToPtr,
    O::PtrCastToGeneric, O::Bitcast, O::FNegate, O::FAdd, O::FSub, O::FMul, O::FDiv, O::FRem, O::FMod, O::AccessChain,
    O::InBoundsAccessChain, O::PtrAccessChain, O::InBoundsPtrAccessChain, O::UntypedAccessChainKHR, O::UntypedInBoundsAccessChainKHR,
    O::UntypedPtrAccessChainKHR, O::UntypedInBoundsPtrAccessChainKHR,
];

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::ConstantTrue(it)
        | Op::ConstantFalse(it)
        | Op::SpecConstantTrue(it)
        | Op::SpecConstantFalse(it) => expect!(c, it, result: BOOL),
        Op::Constant(it) | Op::SpecConstant(it) => literal(c, it.value.0)?,
        Op::ConstantComposite(it) | Op::SpecConstantComposite(it) => {
            it.constituents
                .iter()
                .try_for_each(|id| constituent(c, id))?;
            crate::operations::composites::constituents(c, it.constituents)?;
        }
        Op::ConstantCompositeReplicateEXT(it) | Op::SpecConstantCompositeReplicateEXT(it) => {
            constituent(c, it.value)?;
            crate::operations::composites::replicated(c, it.value)?;
        }
        Op::ConstantSampler(it) => expect!(c, it, result: O::TypeSampler),
        Op::ConstantNull(_) => require!(
            !c.result.contains(Contents::WITHOUT_NULL),
            fault!("no-null-value", "{} has no null value", c.result).operand(c.result.id())
        ),
        Op::Undef(_) | Op::PoisonKHR(_) => {
            c.expect_value()?;
            if c.is_vulkan()
                && c.opcode == O::Undef
                && [
                    O::TypeImage,
                    O::TypeSampler,
                    O::TypeSampledImage,
                    O::TypeAccelerationStructureKHR,
                    O::TypeTensorARM,
                ]
                .contains(&c.result.opcode)
            {
                c.warn(
                    c.instruction,
                    fault!(
                        "undefined-descriptor",
                        "{c} gives {}; Vulkan has no undefined descriptors",
                        c.result
                    )
                    .vuid("OpUndef-12464"),
                );
            }
        }
        Op::SpecConstantOp(it) => match it.operation.opcode {
            O::QuantizeToF16 => c.needs(Capability::Shader, "applies `OpQuantizeToF16`")?,
            opcode if KERNEL_OPERATIONS.contains(&opcode) => require!(
                c.has(Capability::Kernel),
                not_applicable(opcode, "is allowed in a constant only in a kernel")
            ),
            opcode => require!(
                OPERATIONS.contains(&opcode),
                not_applicable(opcode, "is not allowed in a constant")
            ),
        },
        Op::ConstantSizeOfEXT(it) => {
            expect!(c, it, result: INT32.or_bits(64));
            let ty = c.ty(it.type_);
            require!(
                ty.is_descriptor(),
                c.wrong_type(it.type_, "type", "the type of a descriptor")
            );
        }
        Op::ConstantDataKHR(it) | Op::SpecConstantDataKHR(it) => data(c, it.datas.len())?,
        Op::ConstantFunctionPointerINTEL(it) => {
            let function = c.expect_definition(it.function, "function", &[O::Function])?;
            let ty = function.as_function().map(|it| c.ty(it.function_type));
            require!(
                c.result.pointee() == ty,
                c.wrong_result("a pointer to the function's type")
            );
        }
        _ => {}
    }
    Ok(())
}

fn not_applicable(opcode: Opcode, which: &str) -> Fault {
    fault!(
        "constant-operation",
        "`OpSpecConstantOp` applies `{}`, which {which}",
        opcode_name(opcode)
    )
}

/// The bits of a word above a narrow number repeat its sign, or are 0.
fn literal(c: Check<'_>, words: &[u32]) -> Checked {
    let (Some(number), Some(&last)) = (c.result.component, words.last()) else {
        return Ok(());
    };
    let spare = number.width.wrapping_neg() % 32;
    let extended = if number.kind == ScalarKind::Signed {
        ((last << spare).cast_signed() >> spare).cast_unsigned()
    } else {
        last << spare >> spare
    };
    require!(
        last == extended,
        fault!(
            "literal-padding",
            "the word {last:#010x} has stray bits above the {} of {}; it must be {extended:#010x}",
            number.width,
            c.result
        )
        .section("Literal")
    );
    Ok(())
}

fn constituent(c: Check<'_>, id: Id) -> Checked {
    if !matches!(c.opcode_of(id), O::Undef | O::PoisonKHR) {
        c.expect_constant(id, "")?;
    }
    require!(
        !c.is_spec_constant(id)
            || matches!(
                c.opcode,
                O::SpecConstantComposite | O::SpecConstantCompositeReplicateEXT
            ),
        fault!(
            "specialized-constituent",
            "{c} is not a specialization constant, but its constituent {} is",
            c.name(id)
        )
        .operand(id)
        .fix("make it a specialization constant too")
    );
    Ok(())
}

fn data(c: Check<'_>, words: usize) -> Checked {
    let element = c
        .result
        .part()
        .filter(|it| c.result.opcode == O::TypeArray && it.is(INT));
    let element = element.ok_or_else(|| c.wrong_result("an array of integers"))?;
    let wanted = c
        .result
        .length()
        .map(|it| (u64::from(it) * u64::from(element.width())).div_ceil(32));
    require!(
        words > 0 && wanted.is_none_or(|it| it == words as u64),
        fault!(
            "data-length",
            "the data of {c} has a word count of {words}; {} needs {}",
            c.result,
            wanted.unwrap_or(1)
        )
    );
    Ok(())
}
