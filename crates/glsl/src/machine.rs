//! The one way from GLSL down to the table of operations.

use std::cell::{Cell, RefCell};

use spvlens_fold::{Loss, Operation, Outcome, Rules, Scalar, ScalarType, Type, Undefined, Value};

use crate::glslang;

/// Runs the operations that one step of an expression lowers to, under GLSL's rules, and keeps
/// which they were, whether any rounded, and the first reason that any is undefined.
///
/// Operands are checked against a signature beforehand. Methods take `&self` and return plain
/// values so that a lowering can read like the formula in the specification.
#[derive(Default)]
pub(crate) struct Machine {
    /// Whether it follows [`glslang`] instead, on wide values.
    is_glslang: bool,
    operations: RefCell<Vec<Operation>>,
    loss: Cell<Option<Loss>>,
    undefined: Cell<Option<Undefined>>,
    rejected: Cell<bool>,
    bug: Cell<Option<&'static str>>,
}

impl Machine {
    pub(crate) fn glslang() -> Self {
        Self {
            is_glslang: true,
            ..Self::default()
        }
    }

    /// Each operation that ran, once, in the order of first use.
    pub(crate) fn operations(&self) -> Vec<Operation> {
        self.operations.borrow().clone()
    }

    pub(crate) fn loss(&self) -> Option<Loss> {
        self.loss.get()
    }

    pub(crate) fn undefined(&self) -> Option<Undefined> {
        self.undefined.get()
    }

    /// The first of glslang's bugs that changed a result.
    pub(crate) fn bug(&self) -> Option<&'static str> {
        self.bug.get()
    }

    /// Whether the table refused a step, which makes the result meaningless.
    pub(crate) fn rejected(&self) -> bool {
        self.rejected.get()
    }

    /// Marks the result as undefined if any component of `condition` is true.
    pub(crate) fn undefined_if(&self, condition: Value, cause: &'static str, shown: &'static str) {
        if condition.components().any(Scalar::to_bool) {
            self.note(Some(Undefined::new(Rules::Glsl, cause, shown)));
        }
    }

    pub(crate) fn note(&self, undefined: Option<Undefined>) {
        self.undefined.set(self.undefined.get().or(undefined));
    }

    pub(crate) fn lose(&self, loss: Option<Loss>) {
        self.loss.set(self.loss.get().or(loss));
    }

    fn accept(&self, outcome: Option<Outcome>) -> Value {
        self.note(outcome.and_then(|outcome| outcome.undefined));
        self.lose(outcome.and_then(|outcome| outcome.loss));
        self.rejected.set(self.rejected.get() || outcome.is_none());
        outcome.map_or(false.into(), |outcome| outcome.value)
    }

    pub(crate) fn apply(&self, operation: Operation, operands: &[Value]) -> Value {
        let usual = self.apply_under(Rules::Glsl, operation, operands);
        if !self.is_glslang {
            return usual;
        }
        let amended = glslang::amend(operation, operands, usual);
        let bug = glslang::bug_in(operation, usual.ty()).filter(|_| amended != usual);
        self.bug.set(self.bug.get().or(bug));
        amended
    }

    pub(crate) fn apply_under(
        &self,
        rules: Rules,
        operation: Operation,
        operands: &[Value],
    ) -> Value {
        if !self.operations.borrow().contains(&operation) {
            self.operations.borrow_mut().push(operation);
        }
        self.accept(operation.apply(rules, operands).ok())
    }

    pub(crate) fn convert(&self, value: Value, to: ScalarType) -> Value {
        let cast = self.is_glslang.then(|| glslang::cast(value, to)).flatten();
        cast.unwrap_or_else(|| self.accept(spvlens_fold::convert(Rules::Glsl, &value, to)))
    }

    pub(crate) fn bitcast(&self, value: Value, to: Type) -> Value {
        self.accept(spvlens_fold::bitcast(Rules::Glsl, &value, to))
    }

    pub(crate) fn add(&self, x: Value, y: Value) -> Value {
        self.apply(Operation::Add, &[x, y])
    }

    pub(crate) fn sub(&self, x: Value, y: Value) -> Value {
        self.apply(Operation::Sub, &[x, y])
    }

    pub(crate) fn mul(&self, x: Value, y: Value) -> Value {
        self.apply(Operation::Mul, &[x, y])
    }

    pub(crate) fn div(&self, x: Value, y: Value) -> Value {
        self.apply(Operation::Div, &[x, y])
    }

    pub(crate) fn neg(&self, x: Value) -> Value {
        self.apply(Operation::Neg, &[x])
    }

    pub(crate) fn dot(&self, x: Value, y: Value) -> Value {
        self.apply(Operation::Dot, &[x, y])
    }

    /// Compares component by component; either operand may be a scalar.
    pub(crate) fn compare(&self, comparison: Operation, x: Value, y: Value) -> Value {
        let shape = if x.ty().is_scalar() { y } else { x };
        self.apply(comparison, &[spread(x, shape), spread(y, shape)])
    }
}

/// `value`, a scalar or already of that shape, in the shape of the vector `like`.
pub(crate) fn spread(value: Value, like: Value) -> Value {
    let ty = like
        .ty()
        .with_scalar(value.ty().scalar())
        .unwrap_or(value.ty());
    Value::from_fn(ty, |index| value.component(index))
}

/// `number` as a scalar of the component type of `like`.
pub(crate) fn constant(number: f64, like: Value) -> Value {
    Scalar::from_real(like.ty().scalar(), number).into()
}
