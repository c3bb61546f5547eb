//! Conversions between numbers, pointers and bits.

use spvlens_grammar::Extension;
use spvlens_grammar::enumerants::AddressingModel;

use crate::prelude::*;
use StorageClass as S;

/// What a generic pointer may point into.
const SPECIFIC_CLASSES: &[S] = &[
    S::Workgroup,
    S::CrossWorkgroup,
    S::Function,
    S::CodeSectionINTEL,
];

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::ConvertFToU(it) => number(c, it.float_value, FLOAT, UINT)?,
        Op::ConvertFToS(it) => number(c, it.float_value, FLOAT, INT)?,
        Op::ConvertSToF(it) => number(c, it.signed_value, INT, FLOAT)?,
        Op::ConvertUToF(it) => number(c, it.unsigned_value, INT, FLOAT)?,
        Op::UConvert(it) => number(c, it.unsigned_value, INT, UINT)?,
        Op::SConvert(it) => number(c, it.signed_value, INT, INT)?,
        Op::FConvert(it) => number(c, it.float_value, FLOAT, FLOAT)?,
        Op::QuantizeToF16(it) => {
            expect!(c, it, result: FLOAT32.or_vector(), value: c.same_as_result())
        }
        Op::SatConvertSToU(it) => {
            expect!(c, it, result: INT.or_vector(), signed_value: INT.shaped_like(c.result))
        }
        Op::SatConvertUToS(it) => {
            expect!(c, it, result: INT.or_vector(), unsigned_value: INT.shaped_like(c.result))
        }
        Op::ConvertPtrToU(it) => {
            let pointer = pointers(c, c.type_of(it.pointer))
                .ok_or_else(|| c.wrong_operand(it.pointer, "pointer", "a pointer"))?;
            expect!(c, it, result: UINT.shaped_like(c.type_of(it.pointer)));
            address(c, pointer, c.result)?;
        }
        Op::ConvertUToPtr(it) => {
            let pointer = pointers(c, c.result).ok_or_else(|| c.wrong_result("a pointer"))?;
            expect!(c, it, integer_value: INT.shaped_like(c.result));
            address(c, pointer, c.type_of(it.integer_value))?;
        }
        Op::PtrCastToGeneric(it) => cast(c, it.pointer, SPECIFIC_CLASSES, &[S::Generic])?,
        Op::GenericCastToPtr(it) => cast(c, it.pointer, &[S::Generic], SPECIFIC_CLASSES)?,
        Op::GenericCastToPtrExplicit(it) => {
            cast(c, it.pointer, &[S::Generic], SPECIFIC_CLASSES)?;
            cast(c, it.pointer, &[S::Generic], &[it.storage])?;
        }
        Op::Bitcast(it) => bitcast(c, it.operand)?,
        Op::BitcastExtractEXT(it) => extract_bits(c, it)?,
        Op::ConvertUToAccelerationStructureKHR(it) => {
            expect!(c, it, result: Opcode::TypeAccelerationStructureKHR);
            let ty = c.type_of(it.accel);
            require!(
                ty.is(UINT.bits(64)) || ty.is(UINT32.components(2)),
                c.wrong_operand(it.accel, "accel", "`uint64_t` or `uvec2`")
            );
        }
        _ => {}
    }
    Ok(())
}

fn number(c: Check<'_>, value: Id, from: Numeric, to: Numeric) -> Checked {
    use Opcode as O;
    let source = c.type_of(value);
    c.expect_result(
        if c.result.form == Form::CooperativeMatrix {
            to.cooperative_matrix()
        } else {
            to.or_vector()
        }
        .into(),
    )?;
    c.expect_operand(value, "", from.shaped_like(c.result).into())?;
    if source.form == Form::CooperativeMatrix {
        super::cooperative_matrices::conversion(c, value)?;
    }
    let is_same = match c.opcode {
        O::UConvert | O::SConvert => source.width() == c.result.width(),
        _ => source.scalar() == c.result.scalar(),
    };
    require!(
        !is_same,
        fault!(
            "needless-conversion",
            "{c} converts {source} to {}; the components must differ in width",
            c.result
        )
        .operand(value)
        .fix("use `OpCopyObject` or `OpBitcast`")
    );
    let is_microscaling = c.result.contains(Contents::MICROSCALING)
        || c.opcode != O::FConvert && source.contains(Contents::MICROSCALING);
    require!(
        !c.is_vulkan() || !is_microscaling,
        fault!("microscaling-conversion", "{c} converts {source} to {}; Vulkan only converts a microscaling type to another float", c.result)
            .vuid(if c.opcode == O::FConvert { "OpFConvert-12466" } else { "OpConvertFToU-12465" })
    );
    Ok(())
}

/// The pointer that `ty` is, or is a vector of.
fn pointers<'m>(c: Check<'_>, ty: Ty<'m>) -> Option<Ty<'m>> {
    Some(if c.has(Capability::MaskedGatherScatterINTEL) {
        ty.scalar()
    } else {
        ty
    })
    .filter(|it| it.storage_class().is_some())
}

/// Checks that `pointer` has an address, which `integer` holds.
fn address(c: Check<'_>, pointer: Ty<'_>, integer: Ty<'_>) -> Checked {
    let model = c.addressing_model();
    let has_address = match model {
        AddressingModel::Logical => false,
        AddressingModel::PhysicalStorageBuffer64 => {
            pointer.storage_class() == Some(S::PhysicalStorageBuffer)
        }
        _ => true,
    };
    require!(
        has_address,
        fault!(
            "no-address",
            "{c} treats {pointer} as an address, but such a pointer has no address in the addressing model `{model}`"
        )
    );
    require!(
        !c.is_vulkan() || integer.width() == 64,
        fault!(
            "address-width",
            "{c} holds an address in {integer}; an address needs 64 bits"
        )
        .vuid("PhysicalStorageBuffer64-04710")
    );
    Ok(())
}

fn cast(c: Check<'_>, pointer: Id, from: &[S], to: &[S]) -> Checked {
    require!(
        c.result.storage_class().is_some_and(|it| to.contains(&it)),
        c.wrong_result(format_args!("a pointer into {}", any_of(to)))
    );
    let source = c.expect_pointer(pointer, "pointer", from)?;
    require!(
        source.pointee() == c.result.pointee(),
        fault!(
            "cast-pointee",
            "{c} casts {source} to {}; both must point to the same type",
            c.result
        )
        .operand(pointer)
    );
    Ok(())
}

fn bitcast(c: Check<'_>, operand: Id) -> Checked {
    let (source, result) = (c.type_of(operand), c.result);
    let has_bits = |ty: Ty<'_>| {
        ty.is(NUMBER.or_vector())
            || ty.is(NUMBER.cooperative_matrix())
            || ty.storage_class().is_some()
    };
    let wanted = "a pointer, a number or a vector of numbers";
    require!(has_bits(result), c.wrong_result(wanted));
    require!(
        has_bits(source),
        c.wrong_operand(operand, "operand", wanted)
    );
    let wrong =
        |why: &str| fault!("bitcast", "{c} casts {source} to {result}; {why}").operand(operand);
    if source.form == Form::CooperativeMatrix || result.form == Form::CooperativeMatrix {
        require!(
            source.form == result.form,
            wrong("a cooperative matrix can only be cast to another cooperative matrix")
        );
        c.expect_shape(operand, "operand", NUMBER)?;
        require!(
            source.width() == result.width(),
            wrong("their components must be equally wide")
        );
        return Ok(());
    }
    let is_cooperative =
        |ty: Ty<'_>| ty.opcode == Opcode::TypeVectorIdEXT && !c.has(Capability::LongVectorEXT);
    require!(
        is_cooperative(source) == is_cooperative(result),
        wrong("a cooperative vector can only be cast to another cooperative vector")
    );
    let other = match (source.storage_class(), result.storage_class()) {
        (Some(_), Some(_)) => return Ok(()),
        (Some(_), None) => result,
        (None, Some(_)) => source,
        (None, None) => {
            let bits = |ty: Ty<'_>| ty.count().map(|it| u64::from(it) * u64::from(ty.width()));
            require!(
                bits(source).zip(bits(result)).is_none_or(|(a, b)| a == b),
                wrong("they must have the same number of bits")
            );
            return Ok(());
        }
    };
    let takes_vectors =
        c.is_at_least(5) || c.has_extension(Extension::SPV_KHR_physical_storage_buffer);
    require!(
        other.is(INT) || takes_vectors && other.is(INT32.vector()),
        wrong(if takes_vectors {
            "a pointer can be cast to or from an integer, or a vector of 32-bit integers"
        } else {
            "before SPIR-V 1.5 a pointer cannot be cast to or from a vector"
        })
    );
    Ok(())
}

fn extract_bits(c: Check<'_>, it: &op::BitcastExtractEXT) -> Checked {
    require!(
        !c.is_vulkan() || c.result.contains(Contents::SUB_BYTE_FLOAT),
        c.wrong_result("made of 4- or 6-bit floats")
            .vuid("Result-12468")
    );
    expect!(c, it, result: NUMBER.or_vector(), base: NUMBER.shaped_like(c.result), offset: INT);
    let base = c.type_of(it.base);
    require!(
        base.width() > c.result.width(),
        c.wrong_operand(it.base, "base", format_args!("wider than {}", c.result))
    );
    if c.is_vulkan() {
        c.expect_operand(it.base, "base", INT.or_vector().into())
            .map_err(|it| it.vuid("Base-12469"))?;
    }
    Ok(())
}
