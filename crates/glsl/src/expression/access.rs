//! Indexing, swizzles and `.length()` (GLSL 4.60, sections 5.5 to 5.7).

use spvlens_diagnostic::Diagnostic;
use spvlens_fold::{ScalarType, Type};

use super::check::Typed;
use super::plan::{Checked, Plan};
use crate::{DataType, Token};

const COMPONENT_NAMES: [&str; 3] = ["xyzw", "rgba", "stpq"];

fn parts(base: &Typed<'_>) -> Result<(DataType, usize), Diagnostic> {
    base.ty
        .parts()
        .ok_or_else(|| base.is_not("a vector, matrix or array"))
}

pub(super) fn length(base: &Typed<'_>) -> Result<Checked, Diagnostic> {
    Ok(Checked::new(
        Plan::Length(parts(base)?.1),
        Type::from(ScalarType::Int),
    ))
}

pub(super) fn index(base: &Typed<'_>, index: &Typed<'_>) -> Result<Checked, Diagnostic> {
    let (part, count) = parts(base)?;
    match index.integer("an integer index")? {
        Some(number) if !(0..count as i128).contains(&number) => {
            let (name, last) = (base.ty, count - 1);
            let message = format!("index {number} is out of range; `{name}` takes 0 to {last}");
            Err(Diagnostic::error("out-of-range", message, index.span))
        }
        _ => Ok(Checked::new(Plan::Index, part)),
    }
}

pub(super) fn swizzle(base: &Typed<'_>, member: &Token<'_>) -> Result<Checked, Diagnostic> {
    let ty = base.ty.plain().filter(|ty| !ty.is_matrix());
    let ty = ty.ok_or_else(|| base.is_not("a scalar or vector to swizzle"))?;
    let fault = |fault: &str| {
        let message = format!("{} is not a swizzle of `{ty}`: {fault}", member.quoted());
        Diagnostic::error("bad-swizzle", message, member.span())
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
    if positions.iter().any(|&position| position >= ty.rows()) {
        return Err(fault(&format!(
            "it has only `{}`",
            &COMPONENT_NAMES[0][..ty.rows()]
        )));
    }
    let result = Type::new(ty.scalar(), 1, positions.len());
    let result = result.ok_or_else(|| fault("a vector has at most 4 components"))?;
    Ok(Checked::new(Plan::Swizzle(positions), result))
}
