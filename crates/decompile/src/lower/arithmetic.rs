//! The instructions that are operators, comparisons or casts in GLSL.
//!
//! In SPIR-V the instruction says whether its integers are signed, and in GLSL their type does.

use spvlens_fold::ScalarKind::{self, Signed, Unsigned};
use spvlens_fold::ScalarType;
use spvlens_grammar::Opcode as O;
use spvlens_module::{Id, Instruction};

use super::{Lowerer, ids};
use crate::expression::{Expr, Form, Operator};
use crate::ty::Ty;

/// With the sign that the operation gives its integers, if it matters.
#[rustfmt::skip]
fn operator(opcode: O) -> Option<(Operator, Option<ScalarKind>)> {
    use Operator::*;
    Some(match opcode {
        O::IAdd | O::FAdd => (Add, None),
        O::ISub | O::FSub => (Subtract, None),
        O::IMul | O::FMul | O::VectorTimesScalar | O::MatrixTimesScalar => (Multiply, None),
        O::VectorTimesMatrix | O::MatrixTimesVector | O::MatrixTimesMatrix => (Multiply, None),
        O::FDiv => (Divide, None),
        O::SDiv => (Divide, Some(Signed)),
        O::UDiv => (Divide, Some(Unsigned)),
        O::SMod => (Remainder, Some(Signed)),
        O::UMod => (Remainder, Some(Unsigned)),
        O::ShiftLeftLogical => (ShiftLeft, None),
        O::ShiftRightArithmetic => (ShiftRight, Some(Signed)),
        O::ShiftRightLogical => (ShiftRight, Some(Unsigned)),
        O::BitwiseAnd => (BitAnd, None),
        O::BitwiseXor => (BitXor, None),
        O::BitwiseOr => (BitOr, None),
        O::LogicalAnd => (And, None),
        O::LogicalOr => (Or, None),
        _ => return None,
    })
}

/// With the sign likewise, and whether the result is the opposite of the operator's. Only `!=` holds for a NaN.
#[rustfmt::skip]
fn comparison(opcode: O) -> Option<(Operator, Option<ScalarKind>, bool)> {
    use Operator::*;
    Some(match opcode {
        O::IEqual | O::FOrdEqual | O::LogicalEqual => (Equal, None, false),
        O::INotEqual | O::FUnordNotEqual | O::LogicalNotEqual => (NotEqual, None, false),
        O::SLessThan => (Less, Some(Signed), false),
        O::SLessThanEqual => (LessOrEqual, Some(Signed), false),
        O::SGreaterThan => (Greater, Some(Signed), false),
        O::SGreaterThanEqual => (GreaterOrEqual, Some(Signed), false),
        O::ULessThan => (Less, Some(Unsigned), false),
        O::ULessThanEqual => (LessOrEqual, Some(Unsigned), false),
        O::UGreaterThan => (Greater, Some(Unsigned), false),
        O::UGreaterThanEqual => (GreaterOrEqual, Some(Unsigned), false),
        O::FOrdLessThan => (Less, None, false),
        O::FOrdLessThanEqual => (LessOrEqual, None, false),
        O::FOrdGreaterThan => (Greater, None, false),
        O::FOrdGreaterThanEqual => (GreaterOrEqual, None, false),
        O::FUnordLessThan => (GreaterOrEqual, None, true),
        O::FUnordLessThanEqual => (Greater, None, true),
        O::FUnordGreaterThan => (LessOrEqual, None, true),
        O::FUnordGreaterThanEqual => (Less, None, true),
        _ => return None,
    })
}

/// Whether an operand may be of this type. The operator of GLSL would hide it if one were not.
fn takes(opcode: O, ty: Ty) -> bool {
    let name = opcode.entry().map_or("", |it| it.name());
    let stem = name.strip_prefix("OpConvert").or(name.strip_prefix("Op"));
    match stem.unwrap_or_default().as_bytes() {
        [b'F' | b'V' | b'M', ..] => ty.is_float(),
        [b'L', ..] => ty.scalar() == Some(ScalarType::Bool),
        _ => opcode == O::Bitcast || ty.is_integer(),
    }
}

/// The function that compares vectors as the operator does scalars.
fn for_vectors(operator: Operator) -> &'static str {
    match operator {
        Operator::Less => "lessThan",
        Operator::LessOrEqual => "lessThanEqual",
        Operator::Greater => "greaterThan",
        Operator::GreaterOrEqual => "greaterThanEqual",
        Operator::NotEqual => "notEqual",
        _ => "equal",
    }
}

#[rustfmt::skip]
fn bit_cast(from: ScalarType, to: ScalarType) -> Option<&'static str> {
    use ScalarType::*;
    Some(match (from, to) {
        (Float, Int) => "floatBitsToInt", (Float, Uint) => "floatBitsToUint",
        (Int, Float) => "intBitsToFloat", (Uint, Float) => "uintBitsToFloat",
        (Double, Int64) => "doubleBitsToInt64", (Double, Uint64) => "doubleBitsToUint64",
        (Int64, Double) => "int64BitsToDouble", (Uint64, Double) => "uint64BitsToDouble",
        (Float16, Int16) => "float16BitsToInt16", (Float16, Uint16) => "float16BitsToUint16",
        (Int16, Float16) => "int16BitsToFloat16", (Uint16, Float16) => "uint16BitsToFloat16",
        _ => return None,
    })
}

impl Lowerer<'_, '_> {
    /// `opcode` is that of `instruction`, or the one that it applies to specialization constants.
    pub(super) fn operation(&mut self, opcode: O, instruction: Instruction<'_>) -> Option<Expr> {
        let (ty, operands) = (self.result_type(instruction), ids(instruction));
        if let (O::Select, &[condition, then, otherwise]) = (opcode, &operands[..]) {
            return Some(self.select(ty, condition, then, otherwise));
        }
        if ty.shape().is_none()
            || operands
                .iter()
                .any(|&it| self.type_of(it).shape().is_none())
        {
            return self.pointer_operation(opcode, ty, &operands);
        }
        if !operands.iter().all(|&it| takes(opcode, self.type_of(it))) {
            return None;
        }
        // `%` takes the sign of its second operand in GLSL, and that of its first in C.
        let opcode = match opcode {
            O::SMod if self.globals.is_kernel => return None,
            O::SRem if self.globals.is_kernel => O::SMod,
            other => other,
        };
        match operands[..] {
            [operand] => self.unary(opcode, ty, operand),
            [left, right] if let Some((operator, sign)) = operator(opcode) => {
                Some(self.binary(operator, sign, ty, left, right))
            }
            [left, right] => {
                let (operator, sign, is_opposite) = comparison(opcode)?;
                let result = self.compare(operator, sign, ty, left, right);
                Some(if is_opposite {
                    self.negate(result)
                } else {
                    result
                })
            }
            _ => None,
        }
    }

    /// The value of `id`, whose integers get this sign.
    pub(super) fn signed_as(&mut self, id: Id, sign: ScalarKind) -> Expr {
        self.value_as(id, self.type_of(id).with_sign(sign))
    }

    fn negate(&mut self, condition: Expr) -> Expr {
        match self.body.expressions[condition].ty {
            Ty::BOOL => self.body.expressions.not(condition),
            ty => self.add(Form::Builtin("not"), ty, &[condition]),
        }
    }

    fn select(&mut self, ty: Ty, condition: Id, then: Id, otherwise: Id) -> Expr {
        let [condition, then, otherwise] = [condition, then, otherwise].map(|it| self.value(it));
        let all = &self.body.expressions;
        let is_all = |expr, value| {
            all.splat(expr)
                .and_then(|it| all.as_number(it))
                .is_some_and(|it| it == spvlens_fold::Scalar::from_integer(it.ty(), value))
        };
        match all[condition].ty.rows() {
            0 | 1 => self.add(Form::Select, ty, &[condition, then, otherwise]),
            _ if is_all(then, 1) && is_all(otherwise, 0) => self.cast(condition, ty),
            _ => self.add(Form::Builtin("mix"), ty, &[otherwise, then, condition]),
        }
    }

    /// The sign in which to work where any would do: that of the first operand that is no constant.
    fn common_sign(&self, left: Id, right: Id) -> ScalarKind {
        let leading = if self.model.literal(left).is_some() {
            right
        } else {
            left
        };
        self.type_of(leading)
            .scalar()
            .map_or(Signed, ScalarType::kind)
    }

    fn binary(
        &mut self,
        operator: Operator,
        sign: Option<ScalarKind>,
        ty: Ty,
        left: Id,
        right: Id,
    ) -> Expr {
        let sign = sign.or(ty.scalar().map(ScalarType::kind)).unwrap_or(Signed);
        let left = self.signed_as(left, sign);
        let right = match operator {
            Operator::ShiftLeft | Operator::ShiftRight => self.value(right),
            _ => self.signed_as(right, sign),
        };
        if matches!(operator, Operator::And | Operator::Or) && ty.rows() > 1 {
            let decided = self
                .body
                .expressions
                .integer(ScalarType::Bool, operator == Operator::Or);
            let decided = self.cast(decided, ty);
            let [unless, if_so] = if operator == Operator::Or {
                [right, decided]
            } else {
                [decided, right]
            };
            return self.add(Form::Builtin("mix"), ty, &[unless, if_so, left]);
        }
        self.body
            .expressions
            .binary(operator, ty.with_sign(sign), left, right)
    }

    fn compare(
        &mut self,
        operator: Operator,
        sign: Option<ScalarKind>,
        ty: Ty,
        left: Id,
        right: Id,
    ) -> Expr {
        let sign = sign.unwrap_or_else(|| self.common_sign(left, right));
        let operands = [left, right].map(|it| self.signed_as(it, sign));
        self.add(
            if ty.rows() > 1 {
                Form::Builtin(for_vectors(operator))
            } else {
                Form::Binary(operator)
            },
            ty,
            &operands,
        )
    }

    fn unary(&mut self, opcode: O, ty: Ty, operand: Id) -> Option<Expr> {
        let (from, to) = match opcode {
            O::SNegate | O::FNegate | O::Not => {
                let operand = self.value_as(operand, ty);
                return Some(self.add(
                    Form::Prefix(if opcode == O::Not { "~" } else { "-" }),
                    ty,
                    &[operand],
                ));
            }
            O::LogicalNot => {
                let operand = self.value(operand);
                return Some(self.negate(operand));
            }
            O::Bitcast => return self.bit_cast(ty, operand),
            O::ConvertFToS | O::FConvert | O::ConvertSToF => (Signed, Signed),
            O::ConvertFToU | O::ConvertUToF => (Unsigned, Unsigned),
            // A constructor extends by the sign of its operand, and cuts off in the same way for either sign.
            O::SConvert | O::UConvert => {
                let is_narrowing = ty.width() < self.type_of(operand).width();
                let own = if opcode == O::SConvert {
                    Signed
                } else {
                    Unsigned
                };
                (
                    if is_narrowing {
                        self.common_sign(operand, operand)
                    } else {
                        own
                    },
                    ty.scalar()?.kind(),
                )
            }
            _ => return None,
        };
        let operand = self.signed_as(operand, from);
        Some(self.cast(operand, ty.with_sign(to)))
    }

    fn bit_cast(&mut self, ty: Ty, operand: Id) -> Option<Expr> {
        let from = self.type_of(operand);
        let name = match (from.scalar()?, from.rows(), ty.scalar()?, ty.rows()) {
            _ if from == ty || from.differs_only_in_sign(ty) => {
                return Some(self.value_as(operand, ty));
            }
            (from, rows, to, own) if rows == own => bit_cast(from, to)?,
            (ScalarType::Uint, 2, ScalarType::Double, 1) => "packDouble2x32",
            (ScalarType::Double, 1, ScalarType::Uint, 2) => "unpackDouble2x32",
            (ScalarType::Float16, 2, ScalarType::Uint, 1) => "packFloat2x16",
            (ScalarType::Uint, 1, ScalarType::Float16, 2) => "unpackFloat2x16",
            _ if !from.is_integer() || !ty.is_integer() => return None,
            (_, 2 | 4, to, 1) => {
                [(16, "pack16"), (32, "pack32"), (64, "pack64")]
                    .into_iter()
                    .find(|it| it.0 == to.width())?
                    .1
            }
            (_, 1, to, 2 | 4) => {
                [(8, "unpack8"), (16, "unpack16"), (32, "unpack32")]
                    .into_iter()
                    .find(|it| it.0 == to.width())?
                    .1
            }
            _ => return None,
        };
        let operand = self.value(operand);
        Some(self.add(Form::Builtin(name), ty.with_sign_of(from), &[operand]))
    }
}
