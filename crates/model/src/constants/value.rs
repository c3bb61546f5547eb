//! A constant's value. Composites share their parts, so a large one costs little.

use spvlens_fold::Scalar;
use spvlens_module::op::Op;
use spvlens_module::{Id, InstructionIndex};

use super::Evaluation;
use crate::{Model, TypeKind};

/// The value of a constant, or of a part of one.
#[derive(Clone, Copy)]
pub struct Constant<'a> {
    model: &'a Model,
    evaluation: &'a Evaluation,
    pub(super) value: Value,
}

#[derive(Clone, Copy)]
pub(super) enum Value {
    /// With the reason if it is undefined.
    Scalar(Scalar, Option<Reason>),
    /// A composite whose constituents that instruction names.
    Declared(InstructionIndex),
    /// The index of its parts among the evaluation's composites.
    Computed(usize),
    /// A composite of this type whose every scalar is zero, and undefined if there is a reason.
    Zero(Id, Option<Reason>),
}

/// Why a scalar is undefined.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    Undef,
    UnselectedComponent,
    /// The index of an operation's own reason in the evaluation.
    Operation(usize),
}

impl<'a> Constant<'a> {
    pub(super) fn new(model: &'a Model, evaluation: &'a Evaluation, value: Value) -> Self {
        Self {
            model,
            evaluation,
            value,
        }
    }

    /// Of a scalar. An undefined one has the value that is used in its place.
    pub fn scalar(self) -> Option<Scalar> {
        match self.value {
            Value::Scalar(scalar, _) => Some(scalar),
            _ => None,
        }
    }

    /// Why a scalar is undefined.
    pub fn undefined(self) -> Option<&'a str> {
        let Value::Scalar(_, Some(reason)) = self.value else {
            return None;
        };
        Some(match reason {
            Reason::Undef => "it comes from `OpUndef`; the value used is zero",
            Reason::UnselectedComponent => {
                "a shuffle selects no component for it; the value used is zero"
            }
            Reason::Operation(index) => &self.evaluation.reasons[index],
        })
    }

    /// Of an integer that is defined.
    pub fn integer(self) -> Option<i128> {
        let scalar = self
            .scalar()
            .filter(|it| it.ty().is_integer() && self.undefined().is_none());
        scalar.map(Scalar::to_integer)
    }

    /// How many parts a composite has.
    pub fn part_count(self) -> Option<usize> {
        match self.value {
            Value::Scalar(..) => None,
            Value::Computed(index) => Some(self.evaluation.composites[index].len()),
            Value::Zero(ty, _) => self.evaluation.part_count(self.model.type_named(ty)),
            Value::Declared(index) => match self.model.instruction(index)?.op() {
                Op::ConstantComposite(it) | Op::SpecConstantComposite(it) => {
                    Some(it.constituents.len())
                }
                _ => self
                    .evaluation
                    .part_count(self.model.result_type(self.model.instruction(index)?)),
            },
        }
    }

    /// The part at `index`, if there is one and it has a value.
    pub fn part(self, index: usize) -> Option<Self> {
        self.part_count().filter(|&count| index < count)?;
        let value = match self.value {
            Value::Scalar(..) => return None,
            Value::Computed(composite) => self.evaluation.composites[composite][index],
            Value::Zero(ty, undefined) => {
                let part = match self.model.type_named(ty).kind() {
                    TypeKind::Vector {
                        component: part, ..
                    }
                    | TypeKind::Matrix { column: part, .. }
                    | TypeKind::Array { element: part, .. } => part,
                    TypeKind::Struct(members) => members.get(index)?,
                    _ => return None,
                };
                self.evaluation.zero(part, undefined)?
            }
            Value::Declared(whole) => {
                let id = match self.model.instruction(whole)?.op() {
                    Op::ConstantComposite(it) | Op::SpecConstantComposite(it) => {
                        it.constituents.get(index)?
                    }
                    Op::ConstantCompositeReplicateEXT(it)
                    | Op::SpecConstantCompositeReplicateEXT(it) => it.value,
                    _ => return None,
                };
                let part = self.evaluation.constant(self.model, id).ok()?;
                let is_earlier = self.model.definition(id)?.index() < whole;
                return (is_earlier || part.scalar().is_some()).then_some(part);
            }
        };
        Some(Self { value, ..self })
    }
}
