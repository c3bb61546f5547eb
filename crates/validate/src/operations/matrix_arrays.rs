//! SPV_QCOM_cooperative_matrix_conversion: between cooperative matrices and the array that each invocation has.

use spvlens_grammar::enumerants::CooperativeMatrixUse as Use;

use super::cooperative_matrices::Shape;
use crate::prelude::*;

/// The bits of a row of a matrix A, and of a column of a matrix B.
const LINE_BITS: u32 = 256;
const ARRAY: &str = "an array of 32-bit integers, or of 16- or 32-bit floats";

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::BitCastArrayQCOM(it) => {
            let (from, to) = elements(c, it.source_array)?;
            let bits = |array: Ty<'_>, element: Ty<'_>| {
                array
                    .length()
                    .map(|it| u64::from(it) * u64::from(element.width()))
            };
            let is_equal = bits(c.type_of(it.source_array), from)
                .zip(bits(c.result, to))
                .is_none_or(|(a, b)| a == b);
            require!(
                is_equal,
                c.wrong_operand(
                    it.source_array,
                    "source_array",
                    format_args!("as large as {}", c.result)
                )
            );
        }
        Op::ExtractSubArrayQCOM(it) => {
            let (from, to) = elements(c, it.source_array)?;
            require!(
                from == to,
                c.wrong_operand(
                    it.source_array,
                    "source_array",
                    format_args!("an array of {to}")
                )
            );
            expect!(c, it, index: INT32);
        }
        Op::CompositeConstructCoopMatQCOM(it) => {
            expect!(c, it, result: Opcode::TypeCooperativeMatrixKHR, source_array: Opcode::TypeArray);
            line(c, c.result, c.type_of(it.source_array))?;
        }
        Op::CompositeExtractCoopMatQCOM(it) => {
            expect!(c, it, result: Opcode::TypeArray, source_cooperative_matrix: Opcode::TypeCooperativeMatrixKHR);
            line(c, c.type_of(it.source_cooperative_matrix), c.result)?;
        }
        _ => {}
    }
    Ok(())
}

fn is_wide(element: Ty<'_>) -> bool {
    element.is(INT32) || element.is(FLOAT32.or_bits(16))
}

/// Those of the source and of the result.
fn elements(c: Check<'_>, source: Id) -> Checked<(Ty<'_>, Ty<'_>)> {
    let [from, to] = [c.type_of(source), c.result].map(|ty| {
        ty.part()
            .filter(|&it| ty.opcode == Opcode::TypeArray && is_wide(it))
    });
    Ok((
        from.ok_or_else(|| c.wrong_operand(source, "source_array", ARRAY))?,
        to.ok_or_else(|| c.wrong_result(ARRAY))?,
    ))
}

/// Checks that `array` holds one line of `matrix`: its components, or those packed into words.
fn line(c: Check<'_>, matrix: Ty<'_>, array: Ty<'_>) -> Checked {
    let (shape, component) = (Shape::of(c, matrix), matrix.scalar());
    let wrong = |why: &str| {
        fault!(
            "matrix-line",
            "{c} cannot convert between {matrix} and {array}: {why}"
        )
    };
    let Some(role) = shape.role else {
        return Ok(());
    };
    let length = if role == Use::MatrixBKHR {
        shape.rows
    } else {
        shape.columns
    };
    let bits = length.map(|it| it.saturating_mul(component.width()));
    if role == Use::MatrixAccumulatorKHR {
        require!(
            is_wide(component),
            wrong("an accumulator has 32-bit integers, or 16- or 32-bit floats")
        );
    } else {
        require!(
            component.is(INT.bits(8)) || component.is(FLOAT32.or_bits(16)),
            wrong("a factor has 8-bit integers, or 16- or 32-bit floats")
        );
        require!(
            bits.is_none_or(|it| it == LINE_BITS),
            wrong("each line of a factor has 256 bits")
        );
    }
    let wanted = match array.part() {
        Some(element) if element == component => length,
        Some(element) if element.is(UINT32) => bits.map(|it| it / 32),
        _ => return Err(wrong("the array has the matrix's components, or `uint`")),
    };
    require!(
        array.length().zip(wanted).is_none_or(|(a, b)| a == b),
        wrong("the array is as long as one line")
    );
    Ok(())
}
