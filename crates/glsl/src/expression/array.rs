//! Arrays and initializer lists (GLSL 4.60, sections 4.1.9, 4.1.11 and 5.4.4).

use std::fmt;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::{ScalarType, Type};

use super::check::Typed;
use super::parser::Brackets;
use super::plan::{Checked, Plan};
use crate::DataType;
use crate::limits::MAX_ARRAY_DIMENSIONS;
use crate::overload::is_assignable;

/// A type as it is written, where an array's sizes may be left to its contents.
#[derive(Clone)]
pub(super) struct DeclaredType {
    pub(super) element: Type,
    pub(super) sizes: Vec<Option<usize>>,
}

impl DeclaredType {
    /// The type, if no size is left open.
    pub(super) fn whole(&self) -> Option<DataType> {
        Some(DataType::array(
            self.element,
            self.sizes.iter().copied().collect::<Option<_>>()?,
        ))
    }

    /// The type that `operand` takes in such a place. Arrays are never converted.
    pub(super) fn admit(&self, operand: &Typed<'_>) -> Result<DataType, Diagnostic> {
        let ty = operand.ty;
        let fits = match ty.plain() {
            Some(plain) => self.sizes.is_empty() && is_assignable(plain, self.element),
            None => {
                let mut sizes = self.sizes.iter().zip(ty.sizes());
                (ty.element(), ty.sizes().len()) == (self.element, self.sizes.len())
                    && sizes.all(|(wanted, found)| wanted.is_none_or(|wanted| wanted == *found))
            }
        };
        fits.then(|| ty.with_scalar(self.element.scalar()))
            .ok_or_else(|| operand.is_not(&format!("`{self}`")))
    }

    /// What an index selects, and how many of those there must be.
    fn parts(&self) -> Option<(Self, Option<usize>)> {
        let (element, sizes, count) = match self.sizes.split_first() {
            Some((&count, inner)) => (self.element, inner.to_vec(), count),
            None => {
                let (part, count) = DataType::from(self.element).parts()?;
                (part.element(), Vec::new(), Some(count))
            }
        };
        Some((Self { element, sizes }, count))
    }
}

impl fmt::Display for DeclaredType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.element.fmt(f)?;
        self.sizes.iter().try_for_each(|size| match size {
            Some(size) => write!(f, "[{size}]"),
            None => f.write_str("[]"),
        })
    }
}

pub(super) fn too_many_dimensions(at: Span) -> Diagnostic {
    let message = format!("an array can have at most {MAX_ARRAY_DIMENSIONS} dimensions here");
    Diagnostic::error("too-deep", message, at)
}

pub(super) fn unknown_size(at: Span) -> Diagnostic {
    Diagnostic::error("not-constant", "the size of an array must be constant", at)
}

pub(super) fn size(operand: &Typed<'_>) -> Result<usize, Diagnostic> {
    let size = operand
        .integer("an integer size")?
        .ok_or_else(|| unknown_size(operand.span))?;
    i32::try_from(size)
        .ok()
        .filter(|&size| size > 0)
        .map(|size| size as usize)
        .ok_or_else(|| {
            let message = format!(
                "the size of an array must be from 1 to {}, found {size}",
                i32::MAX
            );
            Diagnostic::error("out-of-range", message, operand.span)
        })
}

pub(super) fn constructor(
    brackets: Brackets,
    mut operands: &[Typed<'_>],
    at: Span,
) -> Result<Checked, Diagnostic> {
    let mut sizes = Vec::new();
    for &is_sized in &brackets.sized[..brackets.count.into()] {
        let given = is_sized.then(|| operands.split_off_first()).flatten();
        sizes.push(given.map(size).transpose()?);
    }
    from_parts(
        &DeclaredType {
            element: brackets.element,
            sizes,
        },
        operands,
        at,
    )
}

/// A list in braces, `depth` levels into an initializer for the type `declared`.
pub(super) fn list(
    declared: Option<&DeclaredType>,
    depth: u32,
    operands: &[Typed<'_>],
    at: Span,
) -> Result<Checked, Diagnostic> {
    let pattern = (0..depth).fold(declared.cloned(), |outer, _| Some(outer?.parts()?.0));
    from_parts(&pattern.ok_or_else(|| needless_braces(at))?, operands, at)
}

fn needless_braces(at: Span) -> Diagnostic {
    Diagnostic::error(
        "bad-constructor",
        "only an array, a matrix or a vector takes a list in braces",
        at,
    )
}

fn from_parts(
    pattern: &DeclaredType,
    parts: &[Typed<'_>],
    at: Span,
) -> Result<Checked, Diagnostic> {
    let (mut part, count) = pattern.parts().ok_or_else(|| needless_braces(at))?;
    let found = parts.len();
    if found == 0 || count.is_some_and(|count| count != found) {
        let wanted = match count {
            None => "at least one element".to_owned(),
            Some(1) => "1 element".to_owned(),
            Some(count) => format!("{count} elements"),
        };
        let message = format!("`{pattern}` needs {wanted}, found {found}");
        return Err(Diagnostic::error("bad-constructor", message, at));
    }
    let mut sizes = vec![found];
    for (index, operand) in parts.iter().enumerate() {
        let ty = part.admit(operand)?;
        // The first part settles the sizes that are left open.
        if index == 0 {
            sizes.extend(ty.sizes());
            part.sizes = ty.sizes().iter().copied().map(Some).collect();
        }
    }
    let checked = match pattern.sizes.is_empty() {
        true => Checked::new(Plan::Construct, pattern.element),
        false => Checked::new(
            Plan::BuildArray(found),
            DataType::array(pattern.element, sizes),
        ),
    };
    Ok(checked.converting(vec![pattern.element.scalar(); found]))
}

pub(super) fn comparison(is_equal: bool, operands: &[Typed<'_>]) -> Result<Checked, Diagnostic> {
    if operands[0].ty != operands[1].ty {
        return Err(operands[1].is_not(&format!("`{}`", operands[0].ty)));
    }
    Ok(Checked::new(
        Plan::CompareArrays(is_equal),
        Type::from(ScalarType::Bool),
    ))
}
