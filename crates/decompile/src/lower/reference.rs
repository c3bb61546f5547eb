//! Pointers as values: buffer references in a shader, and the pointers of C anywhere else.

use spvlens_fold::ScalarType;
use spvlens_grammar::Opcode as O;
use spvlens_model::{Type, TypeKind};
use spvlens_module::op::{Op, PtrAccessChain, decoration};
use spvlens_module::{Id, Instruction};

use super::Lowerer;
use crate::expression::{Expr, Form, Operator};
use crate::globals::is_reference;
use crate::limits::MAX_PATH;
use crate::ty::Ty;

impl Lowerer<'_, '_> {
    /// The value of a pointer that is written as a place.
    pub(super) fn address(&mut self, id: Id) -> Expr {
        let ty = self.model.type_of(id);
        if is_reference(ty)
            && let Some(address) = self.byte_address(id, MAX_PATH)
        {
            return self.add(Form::Construct, self.globals.ty(ty), &[address]);
        }
        self.cannot_compile(format_args!(
            "a pointer is used as a value, which GLSL cannot express"
        ));
        self.body.has_pointers = true;
        let place = self.place(id);
        self.add(Form::AddressOf, self.globals.ty(ty), &[place])
    }

    /// GLSL cannot take the address of a member, so it is computed from the offsets and the strides.
    fn byte_address(&mut self, id: Id, steps_left: usize) -> Option<Expr> {
        let is_place = self
            .slot_of(id)
            .is_some_and(|it| matches!(self.slots[it], super::Slot::Place(_)));
        let (base, element, indexes) = match self.model.definition(id)?.op() {
            Op::Variable(_) | Op::UntypedVariableKHR(_) => return None,
            _ if self
                .slot_of(id)
                .is_some_and(|it| matches!(self.slots[it], super::Slot::Variable(_))) =>
            {
                return None;
            }
            _ if !is_place => {
                let pointer = self.value(id);
                return Some(self.as_number(pointer));
            }
            Op::CopyObject(it) => return self.byte_address(it.operand, steps_left.checked_sub(1)?),
            Op::AccessChain(it) | Op::InBoundsAccessChain(it) => (it.base, None, it.indexes),
            Op::PtrAccessChain(it) | Op::InBoundsPtrAccessChain(it) => {
                (it.base, Some(it.element), it.indexes)
            }
            _ => return None,
        };
        let (mut address, pointer) = (
            self.byte_address(base, steps_left.checked_sub(1 + indexes.len())?)?,
            self.model.type_of(base),
        );
        if let Some(element) = element {
            address = self.advance(address, element, self.stride(pointer)?);
        }
        let mut ty = pointer.pointee()?;
        for index in indexes.iter() {
            (address, ty) = match ty.kind() {
                TypeKind::Struct(members) => {
                    let index = self.model.integer(index)?;
                    let offset = self
                        .model
                        .decoration::<decoration::Offset>((ty.id(), index))?
                        .byte_offset;
                    (
                        self.offset(address, offset.into()),
                        members.get(index as usize)?,
                    )
                }
                TypeKind::Array { element, .. } => {
                    (self.advance(address, index, self.stride(ty)?), element)
                }
                TypeKind::Vector { component, .. } => (
                    self.advance(address, index, component.number()?.bytes()),
                    component,
                ),
                _ => return None,
            };
        }
        Some(address)
    }

    fn stride(&self, ty: Type<'_>) -> Option<u32> {
        Some(
            self.model
                .decoration::<decoration::ArrayStride>(ty.id())?
                .array_stride,
        )
    }

    fn as_number(&mut self, pointer: Expr) -> Expr {
        self.require(crate::declare::EXPLICIT_TYPES);
        self.add(Form::Construct, Ty::UINT64, &[pointer])
    }

    fn offset(&mut self, address: Expr, bytes: i128) -> Expr {
        let (operator, amount) = (
            if bytes < 0 {
                Operator::Subtract
            } else {
                Operator::Add
            },
            self.body
                .expressions
                .integer(ScalarType::Uint64, bytes.abs()),
        );
        if bytes == 0 {
            address
        } else {
            self.body
                .expressions
                .binary(operator, Ty::UINT64, address, amount)
        }
    }

    /// An index counts as signed.
    fn advance(&mut self, address: Expr, index: Id, stride: u32) -> Expr {
        let index = self.signed_as(index, spvlens_fold::ScalarKind::Signed);
        if let Some(count) = self.body.expressions.as_number(index) {
            return self.offset(address, count.to_integer() * i128::from(stride));
        }
        let (index, stride) = (
            self.cast(index, Ty::UINT64),
            self.body.expressions.integer(ScalarType::Uint64, stride),
        );
        let bytes = self
            .body
            .expressions
            .binary(Operator::Multiply, Ty::UINT64, index, stride);
        self.body
            .expressions
            .binary(Operator::Add, Ty::UINT64, address, bytes)
    }

    pub(super) fn pointer_chain(
        &mut self,
        instruction: Instruction<'_>,
        it: PtrAccessChain<'_>,
    ) -> Option<()> {
        let declared = self.model.type_of(it.base);
        if self.model.integer(it.element) == Some(0) {
            let place = self.place(it.base);
            return self.chain(instruction, place, it.base, it.indexes);
        }
        let (ty, base) = (self.globals.ty(declared), self.value(it.base));
        let moved = if !is_reference(declared)
            || self.context.reference_stride(declared) == self.stride(declared).map(u64::from)
        {
            self.require(if is_reference(declared) {
                "GL_EXT_buffer_reference2"
            } else {
                ""
            });
            let index = if is_reference(declared) || self.model.literal(it.element).is_some() {
                self.signed_as(it.element, spvlens_fold::ScalarKind::Signed)
            } else {
                self.value(it.element)
            };
            self.body.expressions.binary(Operator::Add, ty, base, index)
        } else {
            let address = self.as_number(base);
            let address = self.advance(address, it.element, self.stride(declared)?);
            self.add(Form::Construct, ty, &[address])
        };
        if it.indexes.is_empty() && self.result_type(instruction) == ty {
            self.define(instruction, moved);
            return Some(());
        }
        let place = self.pointee(moved, declared);
        self.chain(instruction, place, it.base, it.indexes)
    }

    /// Casts and comparisons of pointers.
    pub(super) fn pointer_operation(&mut self, opcode: O, ty: Ty, operands: &[Id]) -> Option<Expr> {
        let is_pointer = |ty| matches!(ty, Ty::Declared(id) if self.model.type_named(id).storage_class().is_some());
        let (&first, is_kernel) = (operands.first()?, self.globals.is_kernel);
        let from = self.type_of(first);
        if !is_pointer(ty) && !is_pointer(from) {
            return None;
        }
        match (opcode, operands) {
            (
                O::ConvertUToPtr
                | O::ConvertPtrToU
                | O::Bitcast
                | O::PtrCastToGeneric
                | O::GenericCastToPtr,
                [_],
            ) => {
                let mut value = self.value(first);
                // A reference converts only to and from another, `uint64_t` and `uvec2`.
                if let Some(number) = [from, ty]
                    .into_iter()
                    .find(|it| it.shape().is_some() && !is_kernel)
                {
                    let between = if number.rows() == 2 {
                        Ty::UINT.with_rows(2)
                    } else {
                        Ty::UINT64
                    };
                    self.require(if number.rows() == 2 {
                        "GL_EXT_buffer_reference_uvec2"
                    } else {
                        crate::declare::EXPLICIT_TYPES
                    });
                    value = self.cast(value, from.with_sign(spvlens_fold::ScalarKind::Unsigned));
                    value = self.cast(value, between);
                }
                Some(self.cast(value, ty))
            }
            (O::PtrEqual | O::PtrNotEqual | O::PtrDiff, &[left, right]) => {
                let operands = [left, right].map(|it| self.value(it));
                self.cannot_compile(format_args!("GLSL cannot compare pointers"));
                let operator = match opcode {
                    O::PtrEqual => Operator::Equal,
                    O::PtrNotEqual => Operator::NotEqual,
                    _ => Operator::Subtract,
                };
                Some(self.add(Form::Binary(operator), ty, &operands))
            }
            _ => None,
        }
    }
}
