//! Cooperative matrices, as `GL_KHR_cooperative_matrix` has them.

use spvlens_grammar::Opcode as O;
use spvlens_grammar::enumerants::MemoryAccess;
use spvlens_model::Type;
use spvlens_module::op::Op;
use spvlens_module::{Id, Instruction, Parameterized};

use super::{Lowerer, Slot, ids};
use crate::effects::{CONTROL, Effects, MEMORY};
use crate::expression::{Expr, Form, Operator};
use crate::statement::{Kind, Role};
use crate::ty::Ty;

/// The type of the components, if `ty` is such a matrix.
pub(super) fn matrix_component(ty: Type<'_>) -> Option<Type<'_>> {
    Some(
        ty.model().type_named(
            ty.declaration()?
                .as_type_cooperative_matrix_khr()?
                .component_type,
        ),
    )
}

impl Lowerer<'_, '_> {
    pub(super) fn cooperative(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let (declared, ty) = (
            self.model.result_type(instruction),
            self.result_type(instruction),
        );
        // The signs of integers are those of the types in GLSL, and may be others here.
        let is_float = |ty: Type<'_>| {
            matrix_component(ty).is_some_and(|it| it.number().is_some_and(|it| !it.is_integer()))
        };
        let value = match instruction.op() {
            Op::CooperativeMatrixLoadKHR(it) => {
                let [buffer, element, stride, layout] = self.matrix_in_memory(
                    it.pointer,
                    it.stride?,
                    it.memory_layout,
                    it.memory_operand,
                )?;
                let matrix = self.temporary(instruction, ty, Role::Value);
                let out = self.add(Form::ByReference { is_out: true }, ty, &[matrix]);
                let call = self.body.expressions.add_with(
                    Effects::reading(MEMORY),
                    Form::Builtin("coopMatLoad"),
                    Ty::Void,
                    &[out, buffer, element, stride, layout],
                );
                self.push(Kind::Do(call));
                self.set(instruction, Slot::Value(matrix));
                return Some(());
            }
            Op::CooperativeMatrixStoreKHR(it) => {
                let [buffer, element, stride, layout] = self.matrix_in_memory(
                    it.pointer,
                    it.stride?,
                    it.memory_layout,
                    it.memory_operand,
                )?;
                let matrix = self.value(it.object);
                self.body.expressions.add_with(
                    Effects::SHARED,
                    Form::Builtin("coopMatStore"),
                    Ty::Void,
                    &[matrix, buffer, element, stride, layout],
                )
            }
            Op::CooperativeMatrixMulAddKHR(it)
                if is_float(declared)
                    && it.cooperative_matrix_operands.is_none_or(|it| it.0 == 0) =>
            {
                let operands = [it.a, it.b, it.c].map(|it| self.value(it));
                self.body.expressions.add_with(
                    Effects::reading(CONTROL),
                    Form::Builtin("coopMatMulAdd"),
                    ty,
                    &operands,
                )
            }
            Op::CooperativeMatrixLengthKHR(it) => {
                let matrix = Some(self.model.type_named(it.type_))
                    .filter(|&it| matrix_component(it).is_some())?;
                let matrix = self.zero(matrix);
                self.add(Form::Field("length()"), Ty::INT, &[matrix])
            }
            _ if matrix_component(declared).is_none() => return None,
            _ => match (instruction.opcode(), &ids(instruction)[..]) {
                (O::FNegate | O::SNegate | O::FConvert, &[operand]) => {
                    let operand = self.value(operand);
                    self.add(
                        if instruction.opcode() == O::FConvert {
                            Form::Construct
                        } else {
                            Form::Prefix("-")
                        },
                        ty,
                        &[operand],
                    )
                }
                (opcode, &[left, right]) => {
                    let operator = match opcode {
                        O::FAdd | O::IAdd => Operator::Add,
                        O::FSub | O::ISub => Operator::Subtract,
                        O::FMul | O::IMul | O::MatrixTimesScalar => Operator::Multiply,
                        O::FDiv => Operator::Divide,
                        _ => return None,
                    };
                    let operands = [left, right].map(|it| self.value(it));
                    self.add(Form::Binary(operator), ty, &operands)
                }
                _ => return None,
            },
        };
        self.define(instruction, value);
        Some(())
    }

    /// The array, the element that the matrix starts at, the stride and the layout.
    fn matrix_in_memory(
        &mut self,
        pointer: Id,
        stride: Id,
        layout: Id,
        access: Option<Parameterized<'_, MemoryAccess>>,
    ) -> Option<[Expr; 4]> {
        let place = Some(self.place(pointer))
            .filter(|&it| self.body.expressions[it].form == Form::Index)?;
        self.qualify_access(place, pointer, access)?;
        let word = [
            "gl_CooperativeMatrixLayoutRowMajor",
            "gl_CooperativeMatrixLayoutColumnMajor",
        ]
        .get(self.model.integer(layout)? as usize)?;
        let (array, element) = (
            self.body.expressions.operand(place, 0),
            self.body.expressions.operand(place, 1),
        );
        Some([
            array,
            self.cast(element, Ty::UINT),
            self.value_as(stride, Ty::UINT),
            self.add(Form::Word(word), Ty::INT, &[]),
        ])
    }
}
