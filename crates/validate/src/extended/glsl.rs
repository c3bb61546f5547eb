//! `GLSL.std.450`.

use spvlens_grammar::Extension;
use spvlens_module::op::glsl_std_450::Op as G;

use super::{operands_are, points_to};
use crate::prelude::*;

const FLOATS: Numeric = FLOAT.or_vector();

pub(super) fn check(c: Check<'_>) -> Checked {
    let Some(op) = G::of(c.instruction) else {
        return Ok(());
    };
    let same = c.same_as_result();
    #[rustfmt::skip]
    match op {
        G::Round(_) | G::RoundEven(_) | G::Trunc(_) | G::FAbs(_) | G::FSign(_) | G::Floor(_) | G::Ceil(_) | G::Fract(_)
        | G::Sqrt(_) | G::InverseSqrt(_) | G::FMin(_) | G::FMax(_) | G::FClamp(_) | G::NMin(_) | G::NMax(_) | G::NClamp(_)
        | G::FMix(_) | G::Step(_) | G::SmoothStep(_) | G::Fma(_) | G::Normalize(_) | G::FaceForward(_) | G::Reflect(_) => operands_are(c, FLOATS, same)?,
        G::Radians(_) | G::Degrees(_) | G::Sin(_) | G::Cos(_) | G::Tan(_) | G::Asin(_) | G::Acos(_) | G::Atan(_) | G::Atan2(_)
        | G::Sinh(_) | G::Cosh(_) | G::Tanh(_) | G::Asinh(_) | G::Acosh(_) | G::Atanh(_)
        | G::Pow(_) | G::Exp(_) | G::Log(_) | G::Exp2(_) | G::Log2(_) => operands_are(c, FLOATS.bits(16).or_bits(32), same)?,
        G::SAbs(_) | G::SSign(_) | G::UMin(_) | G::SMin(_) | G::UMax(_) | G::SMax(_) | G::UClamp(_) | G::SClamp(_) | G::FindILsb(_) => {
            operands_are(c, INT.or_vector(), INT.bits(c.result.width()).shaped_like(c.result).into())?;
        }
        G::FindSMsb(_) | G::FindUMsb(_) => operands_are(c, INT32.or_vector(), INT32.shaped_like(c.result).into())?,
        G::Cross(_) => operands_are(c, FLOAT.components(3), same)?,
        G::PackSnorm4x8(it) | G::PackUnorm4x8(it) => expect!(c, it, result: INT32, v: FLOAT32.components(4)),
        G::PackSnorm2x16(it) | G::PackUnorm2x16(it) | G::PackHalf2x16(it) => expect!(c, it, result: INT32, v: FLOAT32.components(2)),
        G::PackDouble2x32(it) => expect!(c, it, result: FLOAT.bits(64), v: INT32.components(2)),
        G::UnpackSnorm4x8(it) | G::UnpackUnorm4x8(it) => expect!(c, it, result: FLOAT32.components(4), p: INT32),
        G::UnpackSnorm2x16(it) | G::UnpackUnorm2x16(it) => expect!(c, it, result: FLOAT32.components(2), p: INT32),
        G::UnpackHalf2x16(it) => expect!(c, it, result: FLOAT32.components(2), v: INT32),
        G::UnpackDouble2x32(it) => expect!(c, it, result: INT32.components(2), v: FLOAT.bits(64)),
        G::Ldexp(it) => expect!(c, it, result: FLOATS, x: same, exp: INT.shaped_like(c.result)),
        G::Refract(it) => expect!(c, it, result: FLOATS, i: same, n: same, eta: FLOAT),
        G::Length(it) => expect!(c, it, result: FLOAT, x: FLOATS.bits(c.result.width())),
        G::Distance(it) => {
            let point = FLOATS.bits(c.result.width());
            expect!(c, it, result: FLOAT, p0: point, p1: point.shaped_like(c.type_of(it.p0)));
        }
        G::Determinant(it) => {
            expect!(c, it, result: FLOAT, x: FLOAT.bits(c.result.width()).matrix());
            require!(is_square(c.type_of(it.x)), c.wrong_operand(it.x, "x", "a square matrix"));
        }
        G::MatrixInverse(it) => {
            require!(is_square(c.result), c.wrong_result("a square matrix"));
            expect!(c, it, x: same);
        }
        G::Modf(it) => {
            expect!(c, it, result: FLOATS, x: same);
            points_to(c, it.i, "i", &[], same)?;
        }
        G::Frexp(it) => {
            expect!(c, it, result: FLOATS, x: same);
            points_to(c, it.exp, "exp", &[], exponent(c).shaped_like(c.result).into())?;
        }
        G::ModfStruct(it) => split(c, it.x, |first| first.as_type_of("the first"))?,
        G::FrexpStruct(it) => split(c, it.x, |first| exponent(c).shaped_like(first).into())?,
        G::InterpolateAtCentroid(it) => interpolate(c, it.interpolant)?,
        G::InterpolateAtSample(it) => {
            interpolate(c, it.interpolant)?;
            expect!(c, it, sample: INT32);
        }
        G::InterpolateAtOffset(it) => {
            interpolate(c, it.interpolant)?;
            expect!(c, it, offset: interpolated(c).components(2));
        }
        G::IMix(_) => return Err(fault!("reserved-extended-instruction", "{c} is reserved, and has no meaning").fix("use `OpSelect`")),
    };
    Ok(())
}

fn is_square(ty: Ty<'_>) -> bool {
    matches!(ty.form, Form::Matrix { columns, rows } if columns == rows)
}

fn exponent(c: Check<'_>) -> Numeric {
    if c.has_extension(Extension::SPV_AMD_gpu_shader_int16) {
        INT.bits(16).or_bits(32)
    } else {
        INT32
    }
}

/// An instruction that gives the two parts of a float as a struct.
fn split<'m>(c: Check<'m>, x: Id, second: impl Fn(Ty<'m>) -> Expected<'m>) -> Checked {
    let Some(first) = c
        .result
        .member(0)
        .filter(|it| it.is(FLOATS) && c.result.member_count() == 2)
    else {
        return Err(c.wrong_result(format_args!(
            "a struct of two members, of which the first is {FLOATS}"
        )));
    };
    let second = second(first);
    require!(
        c.result.member(1).is_some_and(|it| it.is(second)),
        c.wrong_result(format_args!("a struct whose second member is {second}"))
    );
    c.expect_operand(x, "x", first.as_type_of("the result's first member"))
}

fn interpolated(c: Check<'_>) -> Numeric {
    if c.has_extension(Extension::SPV_AMD_gpu_shader_half_float) {
        FLOAT.bits(16).or_bits(32)
    } else {
        FLOAT32
    }
}

fn interpolate(c: Check<'_>, interpolant: Id) -> Checked {
    c.expect_result(interpolated(c).or_vector().into())?;
    // HLSL compilers pass the loaded value until they legalize it.
    let load = c
        .model
        .definition(interpolant)
        .and_then(Instruction::as_load)
        .filter(|_| c.options.before_hlsl_legalization);
    points_to(
        c,
        load.map_or(interpolant, |it| it.pointer),
        "interpolant",
        &[StorageClass::Input],
        c.same_as_result(),
    )?;
    c.only_in(&[ExecutionModel::Fragment], "")
}
