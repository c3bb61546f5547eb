//! What a qualifier needs because of a width or a form, which the grammar does not list.

use spvlens_diagnostic::Span;
use spvlens_grammar::enumerants::ExecutionMode;
use spvlens_grammar::{Kind, Opcode};
use spvlens_needs::Implication;

use crate::{Argument, Qualifier, TypeName};

impl Qualifier {
    /// The rule for modules that applies to it, and the place of what makes it apply.
    pub(crate) fn implication(&self) -> Option<(Implication, Span)> {
        let (entry, number) = self.number.as_ref()?.located()?;
        let given = &self.operands.given;
        let first = given.first()?;
        let width = || match first.argument {
            Argument::Literal(it) => u32::try_from(it.to_integer()).ok(),
            _ => None,
        };
        let implication = match Opcode::of(entry) {
            // glslang declares the capabilities of these widths itself.
            Some(Opcode::TypeInt | Opcode::TypeFloat) if matches!(width()?, 8 | 16) => None,
            Some(Opcode::TypeInt) => Implication::of_number_type(true, width()?),
            Some(Opcode::TypeFloat) if given.len() == 1 => {
                Implication::of_number_type(false, width()?)
            }
            Some(opcode) if opcode.is_integer_dot() => {
                let is_packed = given.iter().any(|it| {
                    it.role
                        .is_some_and(|it| it.kind == Kind::PackedVectorFormat)
                });
                let vector = if is_packed {
                    None
                } else {
                    Some(integer_vector(first.ty.as_ref()?)?)
                };
                return Some((Implication::of_integer_dot(vector), number));
            }
            _ => Implication::of_float_mode(ExecutionMode::of(entry)?, width()?),
        };
        Some((implication?, first.written.span))
    }
}

/// The bits of a component of a type such as `u8vec4`, and their count.
fn integer_vector(ty: &TypeName) -> Option<(u32, u64)> {
    let TypeName::Glsl(name) = ty else {
        return None;
    };
    let (width, count) = name.strip_prefix(['i', 'u'])?.split_once("vec")?;
    Some((width.parse().unwrap_or(32), count.parse().ok()?))
}
