//! What a checked node does to its operands' values.

use spvlens_fold::{Operation, Rules, Scalar, ScalarType, Type, Value};

use super::constructor;
use super::scope::Evaluated;
use crate::builtin::Call;
use crate::machine::Machine;
use crate::{Constant, DataType, Glslang, glslang};

/// A node whose operands have the right types.
pub(super) struct Checked {
    pub(super) plan: Plan,
    pub(super) result: DataType,
    /// The components that the last operands are implicitly converted to, one for each.
    pub(super) conversions: Vec<ScalarType>,
}

pub(super) enum Plan {
    Builtin(Call),
    Mesa(Operation),
    /// Converts the operand's components to the result's.
    Convert,
    /// A scalar, vector or matrix from the operands' components.
    Construct,
    /// An array of the last so many operands.
    BuildArray(usize),
    /// `==` on arrays if true, else `!=`.
    CompareArrays(bool),
    Choose,
    Index,
    Swizzle(Vec<usize>),
    /// Gives this length, whatever the operand's value.
    Length(usize),
}

impl Checked {
    pub(super) fn new(plan: Plan, result: impl Into<DataType>) -> Self {
        Self {
            plan,
            result: result.into(),
            conversions: Vec::new(),
        }
    }

    pub(super) fn converting(self, conversions: impl IntoIterator<Item = ScalarType>) -> Self {
        Self {
            conversions: conversions.into_iter().collect(),
            ..self
        }
    }

    /// How many components of arrays it copies or compares.
    pub(super) fn array_work(&self, operands: &[&Constant]) -> usize {
        match self.plan {
            Plan::BuildArray(_) | Plan::Index if self.result.plain().is_none() => {
                self.result.component_count()
            }
            Plan::CompareArrays(_) => operands[0].ty().component_count(),
            _ => 0,
        }
    }

    /// The result, for operands that are already converted.
    pub(super) fn run(&self, machine: &Machine, operands: &[&Constant]) -> Option<Constant> {
        self.run_as(&self.result, machine, operands)
    }

    fn run_as(
        &self,
        result: &DataType,
        machine: &Machine,
        operands: &[&Constant],
    ) -> Option<Constant> {
        let values = || Vec::from_iter(operands.iter().map(|operand| operand.first()));
        let scalar = |index: usize| operands[index].first().component(0);
        let ty = result.element();
        let constant: Constant = match &self.plan {
            Plan::Builtin(call) => call.run(machine, &values(), ty).into(),
            Plan::Mesa(operation) => machine
                .apply_under(Rules::Mesa, *operation, &values())
                .into(),
            Plan::Convert => machine.convert(operands[0].first(), ty.scalar()).into(),
            Plan::Construct => constructor::construct(machine, ty, &values()).into(),
            Plan::BuildArray(count) => {
                let parts = operands[operands.len() - count..].iter();
                Constant::new(result.clone(), parts.flat_map(|part| part.components()))
            }
            Plan::CompareArrays(is_equal) => {
                let mut pairs = operands[0].elements().zip(operands[1].elements());
                let equal =
                    pairs.all(|(a, b)| machine.apply(Operation::AllEqual, &[a, b]) == true.into());
                Value::from(equal == *is_equal).into()
            }
            Plan::Choose => operands[if scalar(0).to_bool() { 1 } else { 2 }].clone(),
            Plan::Index => operands[0].part(scalar(1).to_integer().try_into().ok()?)?,
            Plan::Swizzle(positions) => {
                Value::from_fn(ty, |index| operands[0].first().component(positions[index])).into()
            }
            Plan::Length(length) => Value::from(*length as i32).into(),
        };
        (!machine.rejected() && constant.ty() == *result).then_some(constant)
    }

    /// What glslang has for the result, if that can be told.
    pub(super) fn run_as_glslang(
        &self,
        machine: &Machine,
        operands: &[&Evaluated],
    ) -> Option<Glslang<Constant>> {
        let mut wide = Vec::with_capacity(operands.len());
        for operand in operands {
            match operand.glslang.as_ref()?.given() {
                Ok(constant) => wide.push(constant),
                Err(reason) => return Some(reason),
            }
        }
        let result = self
            .result
            .with_scalar(glslang::wide_type(self.result.element().scalar()));
        let own_way = match &self.plan {
            Plan::Mesa(_) => return None,
            Plan::Builtin(call) => {
                let first = call.overload.operands[0].scalar();
                if let Some(reason) = glslang::why_not_folded(call.name, first) {
                    return Some(reason);
                }
                if call.name.contains("BitsTo") {
                    let operand = glslang::narrow(wide[0].first(), first);
                    return bitcast(operand, self.result.element()).map(Glslang::Gives);
                }
                glslang::formula(call.name, &[wide[0].first()], result.element())
            }
            _ => None,
        };
        let constant = own_way
            .map(Constant::from)
            .or_else(|| self.run_as(&result, machine, &wide));
        let refusal = matches!(self.plan, Plan::Index).then_some(Glslang::Refuses);
        constant.map(Glslang::Gives).or(refusal)
    }
}

/// A bit cast in glslang. The sign of a NaN that it computes is the processor's choice, so the bits
/// of what may be one cannot be told.
fn bitcast(operand: Value, to: Type) -> Option<Constant> {
    let computed = Scalar::from_real(operand.ty().scalar(), f64::NAN);
    let is_unsure = |it: Scalar| {
        it.is_nan()
            && it.bits() & computed.bits() == it.bits() & (u64::MAX >> (65 - it.ty().width()))
    };
    (!operand.components().any(is_unsure))
        .then(|| glslang::widen(Machine::default().bitcast(operand, to)).into())
}
