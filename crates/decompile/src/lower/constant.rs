//! Constants, and whatever else a function finds outside itself.

use spvlens_fold::Scalar;
use spvlens_grammar::{LiteralString, Opcode};
use spvlens_model::{Type, TypeKind};
use spvlens_module::op::Op;
use spvlens_module::{Id, Instruction, List};

use super::{Lowerer, Slot};
use crate::expression::{Expr, Form, Operands};
use crate::limits::MAX_INLINED_PARTS;
use crate::statement::Body;
use crate::ty::Ty;
use crate::{Context, TokenKind};

/// The expression that a global constant is declared with, or else the value of `id` where it is used.
pub(crate) fn initializer(context: &mut Context<'_>, id: Id, is_declared: bool) -> (Body, Expr) {
    let mut lowerer = Lowerer::new(context, None);
    let expr = match lowerer.model.definition(id).filter(|_| is_declared) {
        Some(definition) => {
            lowerer.move_to(definition.index());
            lowerer
                .spell_out(definition)
                .unwrap_or_else(|| lowerer.by_name(definition))
        }
        None => lowerer.global_value(id),
    };
    let expr = crate::simplify::constant(&mut lowerer.body, expr);
    (lowerer.body, expr)
}

impl Lowerer<'_, '_> {
    pub(super) fn global_value(&mut self, id: Id) -> Expr {
        let Some(definition) = self.model.definition(id) else {
            return self.unknown(id);
        };
        let opcode = definition.opcode();
        let row = std::mem::replace(&mut self.body.expressions.row, definition.index().0);
        let is_plain = matches!(
            opcode,
            Opcode::Constant | Opcode::ConstantTrue | Opcode::ConstantFalse
        );
        let mut parts_left = MAX_INLINED_PARTS;
        let is_inlined = is_plain || self.is_small(id, &mut parts_left);
        let inlined = is_inlined.then(|| self.spell_out(definition)).flatten();
        self.body.expressions.row = row;
        match inlined {
            Some(expr) => expr,
            None if self.globals.variables.contains_key(&id) => self.address(id),
            None if opcode == Opcode::Function => self.add(Form::Global(id), Ty::Void, &[]),
            None if self.model.is_global(definition.index())
                && (opcode.declares_constant() || opcode == Opcode::Undef) =>
            {
                self.named_constant(definition)
            }
            None => self.unknown(id),
        }
    }

    fn named_constant(&mut self, definition: Instruction<'_>) -> Expr {
        let (id, ty) = (
            definition.result_id().unwrap_or(Id(0)),
            self.result_type(definition),
        );
        if self.context.is_workgroup_size(id) {
            let size = self.add(Form::Word("gl_WorkGroupSize"), Ty::UINT.with_rows(3), &[]);
            return self.cast(size, ty);
        }
        self.add(Form::Global(id), ty, &[])
    }

    /// `OpUndef` within a function is a variable that nothing assigns.
    pub(super) fn undefined(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let variable = self.temporary(
            instruction,
            self.result_type(instruction),
            crate::statement::Role::Helper("undefined"),
        );
        self.set(instruction, Slot::Value(variable));
        Some(())
    }

    /// Whether it is a constant that cannot be specialized, and has at most so many parts.
    fn is_small(&self, id: Id, parts_left: &mut usize) -> bool {
        let Some((definition, left)) = self.model.definition(id).zip(parts_left.checked_sub(1))
        else {
            return false;
        };
        *parts_left = left;
        let is_numbers = self.result_type(definition).shape().is_some();
        let is_earlier =
            |part| self.model.module().definition_index(part) < Some(definition.index().into());
        match definition.op() {
            Op::Constant(_)
            | Op::ConstantTrue(_)
            | Op::ConstantFalse(_)
            | Op::ConstantSampler(_) => true,
            Op::ConstantNull(_) => {
                self.is_small_type(self.model.result_type(definition), parts_left)
            }
            Op::ConstantComposite(it) => {
                // An array is most often a table that is indexed, which reads better by a name.
                let is_table = self.model.result_type(definition).dimensions() > 0
                    && it.constituents.len() > 4;
                !is_table
                    && it.constituents.iter().all(|part| {
                        is_earlier(part)
                            && (is_numbers && self.model.literal(part).is_some()
                                || self.is_small(part, parts_left))
                    })
            }
            _ => false,
        }
    }

    pub(super) fn is_small_type(&self, ty: Type<'_>, parts_left: &mut usize) -> bool {
        let Some(left) = parts_left.checked_sub(1) else {
            return false;
        };
        *parts_left = left;
        match ty.kind() {
            TypeKind::Array { element, length } => length
                .and_then(|it| self.model.integer(it))
                .is_some_and(|count| (0..count).all(|_| self.is_small_type(element, parts_left))),
            TypeKind::Struct(members) => {
                members.iter().all(|it| self.is_small_type(it, parts_left))
            }
            _ => true,
        }
    }

    /// None if GLSL has no expression for it.
    fn spell_out(&mut self, definition: Instruction<'_>) -> Option<Expr> {
        let (declared, ty) = (
            self.model.result_type(definition),
            self.result_type(definition),
        );
        let scalar = ty.scalar().filter(|_| ty.rows() == 1);
        let bits = match definition.op() {
            Op::Constant(it) | Op::SpecConstant(it) if scalar.is_some() => it.value.bits()?,
            Op::ConstantTrue(_) | Op::SpecConstantTrue(_) => 1,
            Op::ConstantFalse(_) | Op::SpecConstantFalse(_) => 0,
            Op::ConstantNull(_) => return Some(self.zero(declared)),
            Op::ConstantComposite(it)
                if let Some(text) = self.as_string(declared, it.constituents) =>
            {
                return Some(self.body.expressions.text(TokenKind::String, text, ty));
            }
            Op::ConstantComposite(it) | Op::SpecConstantComposite(it) => {
                let parts =
                    Operands::from_iter(it.constituents.iter().map(|it| self.constituent(it)));
                return Some(self.construct(declared, parts));
            }
            Op::ConstantCompositeReplicateEXT(it) | Op::SpecConstantCompositeReplicateEXT(it) => {
                let part = self.constituent(it.value);
                return self.replicate(declared, part);
            }
            Op::SpecConstantOp(it) => {
                let value = self
                    .composite_value(it.operation.op(), declared)
                    .or_else(|| self.operation(it.operation.opcode, definition));
                return value.map(|it| self.cast(it, ty));
            }
            _ if definition.opcode() == Opcode::ConstantSampler => {
                return Some(self.by_name(definition));
            }
            _ => return None,
        };
        Some(
            self.body
                .expressions
                .number(Scalar::from_bits(scalar?, bits)),
        )
    }

    /// A kernel's array of bytes, if those are text with a zero after it.
    fn as_string(&self, declared: Type<'_>, parts: List<'_, Id>) -> Option<String> {
        declared
            .element()
            .number()
            .filter(|it| self.globals.is_kernel && it.width == 8 && declared.dimensions() == 1)?;
        let bytes = parts
            .iter()
            .map(|it| self.model.integer(it)?.try_into().ok())
            .collect::<Option<Vec<u8>>>()?;
        let text = str::from_utf8(bytes.strip_suffix(&[0])?)
            .ok()
            .filter(|it| {
                !it.is_empty() && it.chars().all(|it| !it.is_control() || it.is_whitespace())
            })?;
        Some(crate::print::quoted(LiteralString::at_start_of(
            &LiteralString::encode(text),
        )))
    }

    /// A constant cannot be made of a variable, so an undefined part is written as zero.
    fn constituent(&mut self, id: Id) -> Expr {
        let (ty, mut parts_left) = (self.model.type_of(id), MAX_INLINED_PARTS);
        if self
            .model
            .definition(id)
            .is_none_or(|it| it.opcode() != Opcode::Undef)
            || !self.is_small_type(ty, &mut parts_left)
        {
            return self.value(id);
        }
        let (zero, remark) = (
            self.zero(ty),
            self.body.expressions.intern("undefined".to_owned()),
        );
        self.add(Form::Remark(remark), self.globals.ty(ty), &[zero])
    }

    /// The type must be small.
    pub(super) fn zero(&mut self, declared: Type<'_>) -> Expr {
        let ty = self.globals.ty(declared);
        let parts = match (ty.scalar(), declared.kind()) {
            (Some(scalar), _) => {
                let zero = self.body.expressions.integer(scalar, 0);
                return self.cast(zero, ty);
            }
            (_, TypeKind::Array { element, length }) => {
                let count = length
                    .and_then(|it| self.model.integer(it))
                    .unwrap_or(0)
                    .min(MAX_INLINED_PARTS as u32);
                Operands::from_iter((0..count).map(|_| self.zero(element)))
            }
            (_, TypeKind::Struct(members)) => members.iter().map(|it| self.zero(it)).collect(),
            _ if let Some(component) = super::cooperative::matrix_component(declared) => {
                Operands::from_elem(self.zero(component), 1)
            }
            _ if crate::globals::is_reference(declared) => {
                let zero = self
                    .body
                    .expressions
                    .integer(spvlens_fold::ScalarType::Uint64, 0);
                return self.add(Form::Construct, ty, &[zero]);
            }
            _ => {
                self.cannot_compile(format_args!("GLSL has no null value of this type"));
                return self.add(Form::Word("null"), ty, &[]);
            }
        };
        self.construct(declared, parts)
    }
}
