//! Operations on the bits of integers. A `bool` is an integer of one bit here.

use super::{MESA, Step};
use crate::{Scalar, ScalarKind};

pub(crate) fn not(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.bits(!x[0].bits())
}

pub(crate) fn and(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.bits(x[0].bits() & x[1].bits())
}

pub(crate) fn or(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.bits(x[0].bits() | x[1].bits())
}

pub(crate) fn xor(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.bits(x[0].bits() ^ x[1].bits())
}

fn shift_count(step: &mut Step, x: &[Scalar]) -> u32 {
    let count = x[1].to_integer();
    let reduced = count.rem_euclid(x[0].ty().width().into());
    let shown = "for the count modulo the width";
    step.undefined(count < 0, "a shift by a negative count", shown);
    step.undefined(
        count != reduced,
        "a shift by the width of the type or more",
        shown,
    );
    reduced as u32
}

pub(crate) fn shift_left(step: &mut Step, x: &[Scalar]) -> Scalar {
    let count = shift_count(step, x);
    step.wrapped(x[0].to_integer() << count)
}

pub(crate) fn shift_right(step: &mut Step, x: &[Scalar]) -> Scalar {
    let count = shift_count(step, x);
    step.integer(x[0].to_integer() >> count)
}

pub(crate) fn reverse(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.bits(x[0].bits().reverse_bits() >> (64 - x[0].ty().width()))
}

pub(crate) fn count(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.integer(x[0].bits().count_ones().into())
}

pub(crate) fn leading_zeros(step: &mut Step, x: &[Scalar]) -> Scalar {
    step.integer((x[0].bits().leading_zeros() - (64 - x[0].ty().width())).into())
}

pub(crate) fn find_msb(step: &mut Step, x: &[Scalar]) -> Scalar {
    let number = x[0].to_integer();
    step.integer(number.max(!number).checked_ilog2().map_or(-1, i128::from))
}

pub(crate) fn find_lsb(step: &mut Step, x: &[Scalar]) -> Scalar {
    let (ty, bits) = (x[0].ty(), x[0].bits());
    // Mesa isolates the bit by negating the operand.
    let overflows = ty.kind() == ScalarKind::Signed && bits == ty.top_bit();
    step.undefined_in_mesa(
        overflows,
        "the lowest bit of the smallest integer",
        "GLSL's",
    );
    step.integer(if bits == 0 {
        -1
    } else {
        bits.trailing_zeros().into()
    })
}

/// The offset and count of a field, if it lies within the result.
fn field(step: &mut Step, offset: Scalar, count: Scalar) -> Option<(u32, u32)> {
    let (offset, count) = (offset.to_integer(), count.to_integer());
    let inside = offset >= 0 && count >= 0 && offset + count <= step.result.scalar().width().into();
    step.undefined_in_glsl(!inside, "a bit field that is not within its integer", MESA);
    let overflows = offset + count > i32::MAX.into();
    step.undefined_in_mesa(
        overflows,
        "a bit field whose end overflows an `int`",
        "zero",
    );
    inside.then_some((offset as u32, count as u32))
}

pub(crate) fn extract(step: &mut Step, x: &[Scalar]) -> Scalar {
    let Some((offset, count @ 1..)) = field(step, x[1], x[2]) else {
        return step.bits(0);
    };
    let at_top = step.bits(x[0].bits() << (x[0].ty().width() - offset - count));
    step.integer(at_top.to_integer() >> (x[0].ty().width() - count))
}

pub(crate) fn insert(step: &mut Step, x: &[Scalar]) -> Scalar {
    match field(step, x[2], x[3]) {
        _ if x[3].bits() == 0 => x[0],
        None => step.bits(0),
        Some((offset, count)) => {
            let mask = (u64::MAX >> (64 - count)) << offset;
            step.bits((x[0].bits() & !mask) | ((x[1].bits() << offset) & mask))
        }
    }
}
