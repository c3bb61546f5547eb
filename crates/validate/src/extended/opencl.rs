//! `OpenCL.std`.

use spvlens_grammar::Extension;
use spvlens_grammar::enumerants::AddressingModel;
use spvlens_module::op::opencl_std::Op as O;

use super::{operands_are, points_to};
use crate::prelude::*;

const FLOATS: Numeric = FLOAT.or_vector();
const HALF: Expected<'static> = Expected::Numeric(FLOAT.bits(16));
const READABLE: &[StorageClass] = &[
    StorageClass::UniformConstant,
    StorageClass::Generic,
    StorageClass::CrossWorkgroup,
    StorageClass::Workgroup,
    StorageClass::Function,
];
const WRITABLE: &[StorageClass] = READABLE.split_at(1).1;

pub(super) fn check(c: Check<'_>) -> Checked {
    let Some(op) = O::of(c.instruction) else {
        return Ok(());
    };
    require!(
        !matches!(c.result.form, Form::Vector(Some(count)) if !matches!(count, 2..=4 | 8 | 16)),
        c.wrong_result("a scalar, or a vector of 2, 3, 4, 8 or 16")
    );
    let same = c.same_as_result();
    let (ints, sized_ints) = (
        INT32.shaped_like(c.result),
        INT.bits(c.result.width()).shaped_like(c.result),
    );
    let with_pointer = |x, pointer, field, pointee| {
        c.expect_result(FLOATS.into())?;
        c.expect_operand(x, "x", same)?;
        points_to(c, pointer, field, WRITABLE, pointee)
    };
    #[rustfmt::skip]
    match op {
        O::SAbs(_) | O::UAbs(_) | O::SAbsDiff(_) | O::UAbsDiff(_) | O::SAddSat(_) | O::UAddSat(_) | O::SSubSat(_) | O::USubSat(_)
        | O::SHadd(_) | O::UHadd(_) | O::SRhadd(_) | O::URhadd(_) | O::SClamp(_) | O::UClamp(_) | O::SMax(_) | O::UMax(_) | O::SMin(_) | O::UMin(_)
        | O::SMadHi(_) | O::UMadHi(_) | O::SMadSat(_) | O::UMadSat(_) | O::SMulHi(_) | O::UMulHi(_)
        | O::Clz(_) | O::Ctz(_) | O::Rotate(_) | O::Popcount(_) => operands_are(c, INT.or_vector(), same)?,
        O::SMad24(_) | O::UMad24(_) | O::SMul24(_) | O::UMul24(_) => operands_are(c, INT32.or_vector(), same)?,
        O::Bitselect(_) => operands_are(c, NUMBER.or_vector(), same)?,
        O::Select(it) => expect!(c, it, result: NUMBER.or_vector(), a: same, b: same, c: sized_ints),
        O::Nan(it) => expect!(c, it, result: FLOATS, nancode: sized_ints),
        O::Ilogb(it) => expect!(c, it, result: INT32.or_vector(), x: FLOAT.shaped_like(c.result)),
        O::Ldexp(it) => expect!(c, it, result: FLOATS, x: same, k: ints),
        O::Pown(it) | O::Rootn(it) => expect!(c, it, result: FLOATS, x: same, y: ints),
        O::Fract(it) => with_pointer(it.x, it.ptr, "ptr", same)?,
        O::Modf(it) => with_pointer(it.x, it.iptr, "iptr", same)?,
        O::Sincos(it) => with_pointer(it.x, it.cosval, "cosval", same)?,
        O::Frexp(it) => with_pointer(it.x, it.exp, "exp", ints.into())?,
        O::LgammaR(it) => with_pointer(it.x, it.signp, "signp", ints.into())?,
        O::Remquo(it) => {
            with_pointer(it.x, it.quo, "quo", ints.into())?;
            expect!(c, it, y: same);
        }
        O::UUpsample(it) | O::SUpsample(it) => {
            require!(c.result.is(INT.or_vector()) && matches!(c.result.width(), 16 | 32 | 64), c.wrong_result("an integer of 16, 32 or 64 bits, or a vector of them"));
            expect!(c, it, hi: sized_ints.bits(c.result.width() / 2), lo: c.type_of(it.hi).as_type_of("the high half"));
        }
        O::Cross(_) => {
            require!(c.result.is(FLOAT.components(3)) || c.result.is(FLOAT.components(4)), c.wrong_result("a vector of 3 or 4 floats"));
            operands_are(c, FLOATS, same)?;
        }
        O::Normalize(_) | O::FastNormalize(_) => {
            require!(c.result.count() <= Some(4), c.wrong_result("a float, or a vector of at most 4"));
            operands_are(c, FLOATS, same)?;
        }
        O::Length(it) | O::FastLength(it) => measure(c, it.p, "p")?,
        O::Distance(it) | O::FastDistance(it) => {
            measure(c, it.p0, "p0")?;
            expect!(c, it, p1: c.type_of(it.p0).as_type_of("the first point"));
        }
        O::Vloadn(it) => load(c, NUMBER.vector(), (it.offset, it.p), c.result.scalar().as_type_of("the result's components"), Some(it.n))?,
        O::VloadHalf(it) => load(c, FLOAT, (it.offset, it.p), HALF, None)?,
        O::VloadHalfn(it) | O::VloadaHalfn(it) => load(c, FLOAT.vector(), (it.offset, it.p), HALF, Some(it.n))?,
        O::Vstoren(it) => store(c, it.data, NUMBER.vector(), (it.offset, it.p), c.type_of(it.data).scalar().as_type_of("the data's components"))?,
        O::VstoreHalf(it) => store(c, it.data, FLOAT32.or_bits(64), (it.offset, it.p), HALF)?,
        O::VstoreHalfR(it) => store(c, it.data, FLOAT32.or_bits(64), (it.offset, it.p), HALF)?,
        O::VstoreHalfn(it) | O::VstoreaHalfn(it) => store(c, it.data, FLOAT32.or_bits(64).vector(), (it.offset, it.p), HALF)?,
        O::VstoreHalfnR(it) | O::VstoreaHalfnR(it) => store(c, it.data, FLOAT32.or_bits(64).vector(), (it.offset, it.p), HALF)?,
        O::Shuffle(it) => shuffle(c, it.x, it.shuffle_mask)?,
        O::Shuffle2(it) => {
            shuffle(c, it.x, it.shuffle_mask)?;
            expect!(c, it, y: c.type_of(it.x).as_type_of("the first vector"));
        }
        O::Printf(it) => printf(c, it.format)?,
        O::Prefetch(it) => {
            expect!(c, it, result: Opcode::TypeVoid, ptr: Opcode::TypePointer);
            points_to(c, it.ptr, "ptr", &[StorageClass::CrossWorkgroup], NUMBER.or_vector().into())?;
            expect!(c, it, num_elements: size_t(c)?);
        }
        // The math and common functions.
        _ => operands_are(c, FLOATS, same)?,
    };
    Ok(())
}

fn measure(c: Check<'_>, point: Id, field: &'static str) -> Checked {
    c.expect_result(FLOAT.into())?;
    let ty = c.type_of(point);
    require!(
        ty.scalar() == c.result && ty.is(FLOATS) && ty.count() <= Some(4),
        c.wrong_operand(
            point,
            field,
            format_args!(
                "{}, like the result, or a vector of at most 4 of them",
                c.result
            )
        )
    );
    Ok(())
}

fn size_t(c: Check<'_>) -> Checked<Numeric> {
    match c.addressing_model() {
        AddressingModel::Physical32 => Ok(INT32),
        AddressingModel::Physical64 => Ok(INT.bits(64)),
        other => Err(fault!(
            "needs-physical-addressing",
            "{c} counts in `size_t`, which has no width under `{other}`; it needs `Physical32` or `Physical64`"
        )),
    }
}

fn load(
    c: Check<'_>,
    result: Numeric,
    (offset, pointer): (Id, Id),
    element: Expected<'_>,
    count: Option<u32>,
) -> Checked {
    c.expect_result(result.into())?;
    c.expect_operand(offset, "offset", size_t(c)?.into())?;
    typed_unless_half(c, pointer, element)?;
    points_to(c, pointer, "p", READABLE, element)?;
    match count.filter(|&it| c.result.count() != Some(it)) {
        Some(count) => Err(c.wrong_result(format_args!(
            "a vector of {count}, as its last operand says"
        ))),
        None => Ok(()),
    }
}

fn store(
    c: Check<'_>,
    data: Id,
    expected: Numeric,
    (offset, pointer): (Id, Id),
    element: Expected<'_>,
) -> Checked {
    c.expect_result(Opcode::TypeVoid.into())?;
    c.expect_operand(data, "data", expected.into())?;
    c.expect_operand(offset, "offset", size_t(c)?.into())?;
    typed_unless_half(c, pointer, element)?;
    points_to(c, pointer, "p", WRITABLE, element)
}

/// spirv-val takes an untyped pointer only in the instructions for halves.
fn typed_unless_half(c: Check<'_>, pointer: Id, element: Expected<'_>) -> Checked {
    require!(
        !matches!(element, Expected::Same(..))
            || !c.type_of(pointer).is(Opcode::TypeUntypedPointerKHR),
        c.wrong_operand(pointer, "p", format_args!("a pointer to {element}"))
    );
    Ok(())
}

fn shuffle(c: Check<'_>, x: Id, mask: Id) -> Checked {
    let is_whole =
        |ty: Ty<'_>| ty.is(NUMBER.vector()) && matches!(ty.count(), Some(2 | 4 | 8 | 16));
    require!(
        is_whole(c.result),
        c.wrong_result("a vector of 2, 4, 8 or 16 numbers")
    );
    let (source, component) = (c.type_of(x), c.result.scalar());
    require!(
        is_whole(source) && source.scalar() == component,
        c.wrong_operand(
            x,
            "x",
            format_args!("a vector of 2, 4, 8 or 16 {component}")
        )
    );
    c.expect_operand(
        mask,
        "shuffle_mask",
        INT.bits(c.result.width()).shaped_like(c.result).into(),
    )
}

fn printf(c: Check<'_>, format: Id) -> Checked {
    c.expect_result(INT32.into())?;
    let is_relaxed = c.has_extension(Extension::SPV_EXT_relaxed_printf_string_address_space);
    let pointer = c.expect_pointer(
        format,
        "format",
        if is_relaxed {
            READABLE
        } else {
            &[StorageClass::UniformConstant]
        },
    )?;
    let character = pointer
        .pointee()
        .and_then(|it| if it.is_array() { it.part() } else { Some(it) });
    require!(
        character.is_none_or(|it| it.is(INT.bits(8))),
        c.wrong_operand(format, "format", "a pointer to 8-bit integers")
    );
    Ok(())
}
