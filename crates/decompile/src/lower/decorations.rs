//! What the decorations of a result become: `precise`, `mediump`, `nonuniformEXT`, or a comment.

use spvlens_grammar::InstructionClass as Class;
use spvlens_grammar::enumerants::Decoration;
use spvlens_model::Type;
use spvlens_module::{Id, Instruction};

use super::Lowerer;
use crate::expression::{Expr, Form, Operands};
use crate::print::in_words;
use crate::statement::{LocalId, Role};

const NON_UNIFORM: &str = "nonuniformEXT";

/// GLSL gives an operation the highest precision among its operands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precision {
    /// Of a literal.
    None,
    Relaxed,
    High,
}

impl Lowerer<'_, '_> {
    pub(super) fn is_relaxed(&self, id: Id) -> bool {
        self.globals.has_relaxed_precision
            && self.model.is_decorated(id, Decoration::RelaxedPrecision)
    }

    pub(super) fn is_non_uniform(&self, id: Id) -> bool {
        self.globals.decorates_locals && self.model.is_decorated(id, Decoration::NonUniform)
    }

    pub(super) fn local_variable(&mut self, id: Id, ty: Type<'_>, role: Role) -> LocalId {
        let local = self.body.add_local(id, self.globals.ty(ty), role);
        self.body[local].is_relaxed = self.is_relaxed(id);
        local
    }

    /// Gives what to assign to `local`, which holds the result of `instruction`.
    pub(super) fn decorate(
        &mut self,
        instruction: Instruction<'_>,
        local: LocalId,
        mut value: Expr,
    ) -> Expr {
        let mut remarks = Vec::new();
        for it in self.model.decorations_of(self.body[local].id) {
            match it.decoration.value {
                Decoration::NoContraction => self.body[local].is_precise = true,
                Decoration::RelaxedPrecision => self.body[local].is_relaxed = true,
                // It shows where a resource is chosen.
                Decoration::NonUniform => {}
                other @ (Decoration::FPRoundingMode
                | Decoration::SaturatedConversion
                | Decoration::SaturatedToLargestFloat8NormalConversionEXT) => {
                    self.cannot_compile(format_args!(
                        "GLSL cannot put {} on an operation",
                        other.name()
                    ));
                    remarks.extend(self.model.instruction(it.index).map(in_words));
                }
                _ => self.body.notes.extend(
                    self.model
                        .instruction(it.index)
                        .map(|it| (value, in_words(it))),
                ),
            }
        }
        if self.globals.has_relaxed_precision
            && !self.body[local].is_relaxed
            && self.precision(value) == Precision::Relaxed
        {
            let is_copy = matches!(
                instruction.opcode().class(),
                Some(Class::Memory | Class::Image | Class::Function | Class::Atomic)
            ) || self.body.expressions[value].form.is_step()
                || self.body.expressions.operands(value).is_empty();
            match is_copy {
                true => self.body[local].is_relaxed = true,
                false => value = self.with_high_operand(value),
            }
        }
        if remarks.is_empty() {
            return value;
        }
        let text = self.body.expressions.intern(remarks.join(", "));
        self.add(Form::Remark(text), self.body[local].ty, &[value])
    }

    fn precision(&self, expr: Expr) -> Precision {
        let all = &self.body.expressions;
        let of = |is_relaxed| {
            if is_relaxed {
                Precision::Relaxed
            } else {
                Precision::High
            }
        };
        match all[expr].form {
            _ if all[expr].ty.shape().is_some() && all[expr].ty.width() != 32 => Precision::None,
            Form::Local(local) => of(self.body[local].is_relaxed),
            Form::Global(id) if self.model.is_constant(id) => Precision::None,
            Form::Global(id) | Form::Call(id) => of(self.is_relaxed(id)),
            Form::Member(id, index)
                if self
                    .model
                    .is_decorated((id, index), Decoration::RelaxedPrecision) =>
            {
                Precision::Relaxed
            }
            form if form.is_step() => self.precision(all.operand(expr, 0)),
            Form::Pointee { .. } => Precision::High,
            _ => all
                .operands(expr)
                .iter()
                .map(|&it| self.precision(it))
                .max()
                .unwrap_or(Precision::None),
        }
    }

    /// An operation of full precision on relaxed operands needs one of them in a variable of full precision.
    fn with_high_operand(&mut self, value: Expr) -> Expr {
        let mut operands = Operands::from_slice(self.body.expressions.operands(value));
        let is_number = |it: Expr| {
            self.body.expressions[it].ty.shape().is_some()
                && !matches!(self.body.expressions[it].form, Form::ByReference { .. })
        };
        let Some(operand) = operands
            .iter_mut()
            .find(|it| is_number(**it) && self.precision(**it) == Precision::Relaxed)
        else {
            return value;
        };
        if matches!(self.body.expressions[value].form, Form::Builtin(name) if name.starts_with("interpolate"))
        {
            return value;
        }
        *operand = self.in_variable("high", *operand);
        self.body.expressions.copy(value, &operands)
    }

    /// `expr` within `nonuniformEXT`.
    pub(super) fn non_uniform(&mut self, expr: Expr) -> Expr {
        if self.body.expressions[expr].form == Form::Builtin(NON_UNIFORM)
            || self.body.expressions.is_literal(expr)
        {
            return expr;
        }
        self.require("GL_EXT_nonuniform_qualifier");
        self.add(
            Form::Builtin(NON_UNIFORM),
            self.body.expressions[expr].ty,
            &[expr],
        )
    }

    /// `place` with the index that chooses a resource from an array marked as not uniform.
    pub(super) fn with_non_uniform_index(&mut self, place: Expr) -> Expr {
        let all = &self.body.expressions;
        if !all[place].form.is_step() {
            return place;
        }
        let mut operands = Operands::from_slice(all.operands(place));
        match (all[place].form, all[operands[0]].form) {
            (Form::Index, Form::Global(_)) => operands[1] = self.non_uniform(operands[1]),
            _ => operands[0] = self.with_non_uniform_index(operands[0]),
        }
        self.body.expressions.copy(place, &operands)
    }
}
