//! Indexing, swizzles and `.length()` (GLSL 4.60, sections 5.5 to 5.7).

use spvlens_diagnostic::Diagnostic;
use spvlens_fold::{ScalarType, Type, Value};

use super::evaluator::{Constant, Operand};
use crate::Token;

const COMPONENT_NAMES: [&str; 3] = ["xyzw", "rgba", "stpq"];

fn element_count(base: &Operand) -> Result<usize, Diagnostic> {
    match &base.constant {
        Constant::Array(elements) => Ok(elements.len()),
        Constant::Value(value) if value.ty().is_matrix() => Ok(value.ty().columns()),
        Constant::Value(value) if value.ty().is_vector() => Ok(value.ty().rows()),
        Constant::Value(_) => Err(base.is_not("a vector, matrix or array")),
    }
}

pub(super) fn length(base: &Operand) -> Result<Value, Diagnostic> {
    Ok((element_count(base)? as i32).into())
}

pub(super) fn index(base: &Operand, index: &Operand) -> Result<Value, Diagnostic> {
    let count = element_count(base)?;
    let number = index.scalar("an integer index", ScalarType::is_integer)?;
    let Some(at) = usize::try_from(number.to_integer())
        .ok()
        .filter(|&at| at < count)
    else {
        let (name, last) = (base.constant.type_name(), count - 1);
        let message = format!("index {number} is out of range; `{name}` takes 0 to {last}");
        return Err(Diagnostic::error("out-of-range", message, index.span));
    };
    Ok(match &base.constant {
        Constant::Array(elements) => elements[at],
        Constant::Value(matrix) if matrix.ty().is_matrix() => matrix.column(at),
        Constant::Value(vector) => vector.component(at).into(),
    })
}

pub(super) fn swizzle(base: &Operand, member: &Token<'_>) -> Result<Value, Diagnostic> {
    let value = base.value().ok().filter(|value| !value.ty().is_matrix());
    let value = value.ok_or_else(|| base.is_not("a scalar or vector to swizzle"))?;
    let fault = |fault: &str| {
        let message = format!(
            "{} is not a swizzle of `{}`: {fault}",
            member.quoted(),
            value.ty()
        );
        Diagnostic::error("bad-swizzle", message, member.span)
    };
    let positions = |names: &str| {
        member
            .text
            .chars()
            .map(|letter| names.find(letter))
            .collect()
    };
    let positions: Option<Vec<_>> = COMPONENT_NAMES.into_iter().find_map(positions);
    let positions = positions
        .ok_or_else(|| fault("the letters must all come from `xyzw`, `rgba` or `stpq`"))?;
    if positions
        .iter()
        .any(|&position| position >= value.ty().rows())
    {
        return Err(fault(&format!(
            "it has only `{}`",
            &COMPONENT_NAMES[0][..value.ty().rows()]
        )));
    }
    let ty = Type::new(value.ty().scalar(), 1, positions.len());
    let ty = ty.ok_or_else(|| fault("a vector has at most 4 components"))?;
    Ok(Value::from_fn(ty, |index| {
        value.component(positions[index])
    }))
}
