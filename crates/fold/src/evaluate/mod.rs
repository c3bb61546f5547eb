//! The evaluator: type checking, the loop over components, and one module for each family.
//!
//! Integers are computed in 128 bits and wrapped. Floating-point numbers are computed as doubles
//! and rounded to their type. For `+`, `-`, `*`, `/` and square roots that equals one rounding,
//! because a double has more than twice the precision of a float.

pub(crate) mod arithmetic;
pub(crate) mod bits;
pub(crate) mod comparison;
pub(crate) mod conversion;
pub(crate) mod elementary;
pub(crate) mod float;
pub(crate) mod packing;
mod rounding;
pub(crate) mod spirv;
pub(crate) mod vector;

use crate::operation::Row;
use crate::signature::{Scalars, Signature};
use crate::{FoldError, Origin, Rules, Scalar, ScalarType, Type, Undefined, Value};

/// Whose value stands in for an undefined result.
const MESA: &str = "Mesa's";
const IEEE: &str = "IEEE 754's";
const C_LIBRARY: &str = "the C library's";
const WRAPPED: &str = "the low bits of the exact result";

/// What an operation gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The result, or a stand-in of the right type if that is undefined.
    pub value: Value,
    /// Why the result is undefined, if any component is.
    pub undefined: Option<Undefined>,
    /// How the result differs from the mathematical one, if any component does.
    pub loss: Option<Loss>,
}

/// How a result was made to fit its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// It is a neighbour of the true result, or an infinity for one that is too large.
    Rounded,
    /// It is the low bits of an integer that is out of range.
    Wrapped,
}

/// How a row of the table computes its result. The functions are only given operands that fit
/// one of the row's signatures, so they index them freely.
#[derive(Clone, Copy)]
pub(crate) enum Evaluation {
    /// Component by component, a scalar operand standing for every component.
    Each(fn(&mut Step, &[Scalar]) -> Scalar),
    /// On whole operands.
    Whole(fn(&mut Step, &[Value]) -> Value),
    /// Never, for want of this run-time state.
    Needs(&'static str),
}

/// One operation under evaluation.
pub(crate) struct Step {
    rules: Rules,
    result: Type,
    undefined: Option<Undefined>,
    loss: Option<Loss>,
    computed_nan: bool,
}

/// Converts each component to `to`, as a GLSL constructor does. A matrix converts only to a
/// floating-point type.
pub fn convert(rules: Rules, value: &Value, to: ScalarType) -> Option<Outcome> {
    let mut step = Step::new(rules, value.ty().with_scalar(to)?);
    let value = step.each(&[*value], conversion::convert);
    Some(step.finish(value))
}

/// Reads the bits of `value` as another type of the same size, the first components being the
/// lowest bits. Neither type may be `bool`.
pub fn bitcast(rules: Rules, value: &Value, to: Type) -> Option<Outcome> {
    let size = |ty: Type| ty.component_count() * ty.scalar().width() as usize;
    let has_bool = [value.ty().scalar(), to.scalar()].contains(&ScalarType::Bool);
    if has_bool || size(value.ty()) != size(to) {
        return None;
    }
    let mut step = Step::new(rules, to);
    let value = conversion::bitcast(&mut step, &[*value]);
    Some(step.finish(value))
}

pub(crate) fn run(row: &Row, rules: Rules, operands: &[Value]) -> Result<Outcome, FoldError> {
    let types: Vec<_> = operands.iter().map(Value::ty).collect();
    let start = || result_type(row, rules, &types).map(|result| Step::new(rules, result));
    let (value, mut step) = match row.evaluation {
        Evaluation::Needs(state) => return Err(FoldError::RunTime(state)),
        Evaluation::Each(function) => {
            let mut step = start()?;
            (step.each(operands, function), step)
        }
        Evaluation::Whole(function) => {
            let mut step = start()?;
            (function(&mut step, operands), step)
        }
    };
    // GLSL 4.60, section 4.7.1: an implementation need not generate NaNs.
    let new_nan = step.computed_nan && !operands.iter().any(Value::has_nan);
    step.undefined_in_glsl(new_nan, "an operation whose result is not a number", IEEE);
    Ok(step.finish(value))
}

pub(crate) fn result_type(row: &Row, rules: Rules, types: &[Type]) -> Result<Type, FoldError> {
    // The count of a shift fits a signature at any width, but the base revision's integers have 32 bits.
    let in_mesa = |ty: &Type| !ty.scalar().is_integer() || ty.scalar().width() == 32;
    if rules == Rules::Mesa && row.origin == Origin::Base && !types.iter().all(in_mesa) {
        return Err(FoldError::Operands);
    }
    let fitting = |signature: &Signature, scalars: Scalars| {
        let mut candidates = types
            .iter()
            .map(|ty| ty.scalar())
            .chain(scalars.iter().take(1));
        candidates.find_map(|scalar| {
            scalars
                .contains(scalar)
                .then(|| signature.fit(scalar, types, |_, _| false))?
        })
    };
    let signatures = || row.signatures.iter();
    let mut overload = signatures().find_map(|it| fitting(it, it.scalars));
    if overload.is_none() && rules != Rules::Mesa {
        overload = signatures().find_map(|it| fitting(it, it.scalars.any_width()));
    }
    overload
        .map(|overload| overload.result)
        .ok_or(FoldError::Operands)
}

impl Step {
    fn new(rules: Rules, result: Type) -> Self {
        Self {
            rules,
            result,
            undefined: None,
            loss: None,
            computed_nan: false,
        }
    }

    fn finish(self, value: Value) -> Outcome {
        Outcome {
            value,
            undefined: self.undefined,
            loss: self.loss,
        }
    }

    fn each(&mut self, operands: &[Value], function: fn(&mut Self, &[Scalar]) -> Scalar) -> Value {
        let mut components = Vec::with_capacity(operands.len());
        Value::from_fn(self.result, |index| {
            components.clear();
            components.extend(operands.iter().map(|operand| operand.component(index)));
            function(self, &components)
        })
    }

    fn lose(&mut self, when: bool, loss: Loss) {
        self.loss = self.loss.or(when.then_some(loss));
    }

    /// The true result of an integer operation, wrapped to the type of the result if it must be.
    fn wrapped(&mut self, exact: i128) -> Scalar {
        let wrapped = self.integer(exact);
        self.lose(wrapped.to_integer() != exact, Loss::Wrapped);
        wrapped
    }

    /// `number` wrapped to the type of the result.
    fn integer(&self, number: i128) -> Scalar {
        Scalar::from_integer(self.result.scalar(), number)
    }

    /// The low bits of `bits` as the type of the result.
    fn bits(&self, bits: u64) -> Scalar {
        Scalar::from_bits(self.result.scalar(), bits)
    }

    /// Marks the result as undefined under any rules. The first reason stands.
    fn undefined(&mut self, when: bool, cause: &'static str, shown: &'static str) {
        if when {
            self.undefined
                .get_or_insert(Undefined::new(self.rules, cause, shown));
        }
    }

    fn undefined_in_mesa(&mut self, when: bool, cause: &'static str, shown: &'static str) {
        self.undefined(when && self.rules == Rules::Mesa, cause, shown);
    }

    fn undefined_in_glsl(&mut self, when: bool, cause: &'static str, shown: &'static str) {
        self.undefined(when && self.rules == Rules::Glsl, cause, shown);
    }
}
