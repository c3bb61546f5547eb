//! Constant expressions (GLSL 4.60, section 4.3.3), and calls of Mesa's operations among them.
//!
//! Each node of an expression is checked by its operands' types alone, which gives a plan. The plan
//! then runs on the exact values, and again on glslang's. With an unknown operand it does not run.

mod access;
mod advice;
mod array;
mod call;
mod check;
mod constructor;
mod declaration;
mod evaluator;
mod findings;
mod parser;
mod plan;
mod program;
mod scope;
mod steps;
mod symbolic;
mod undefined;

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_fold::{Undefined, Value};

pub use self::scope::Constants;
pub use self::steps::{Action, Step};
use crate::{Constant, DataType, Glslang, Token};

/// What a text folds to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Folded {
    /// The result. There is none exactly when `diagnostics` has an error.
    pub result: Option<Reduced>,
    /// Why `result` is only a stand-in, if a step that it depends on is undefined.
    pub undefined: Option<Undefined>,
    /// The step that `undefined` is about.
    pub undefined_at: Option<Span>,
    /// What glslang makes of it, if that is known and is not `result`.
    pub glslang: Option<Glslang<Reduced>>,
    /// A bug of glslang's that has a part in that, as a clause.
    pub glslang_bug: Option<&'static str>,
    /// From [`explain`], a tree for each statement: each step comes before its operands.
    pub steps: Vec<Step>,
    /// How many more steps there were.
    pub omitted_steps: usize,
    /// Errors, then warnings and notes.
    pub diagnostics: Vec<Diagnostic>,
}

/// An expression, folded as far as it goes.
#[derive(Clone, Debug, PartialEq)]
pub enum Reduced {
    /// All of it is constant.
    Constant(Constant),
    /// It depends on unknown variables.
    Symbolic {
        /// Its type, unless that depends on a variable that is not declared.
        ty: Option<DataType>,
        /// The expression with its constant parts folded.
        text: String,
    },
}

impl Reduced {
    /// As GLSL.
    pub fn text(&self) -> String {
        match self {
            Self::Constant(constant) => constant.literal(),
            Self::Symbolic { text, .. } => text.clone(),
        }
    }

    /// The type, if it is known.
    pub fn ty(&self) -> Option<DataType> {
        match self {
            Self::Constant(constant) => Some(constant.ty()),
            Self::Symbolic { ty, .. } => ty.clone(),
        }
    }

    /// The constant, if it is one.
    pub fn constant(&self) -> Option<&Constant> {
        match self {
            Self::Constant(constant) => Some(constant),
            Self::Symbolic { .. } => None,
        }
    }
}

impl Folded {
    /// The result, if it is a constant scalar, vector or matrix.
    pub fn value(&self) -> Option<Value> {
        self.result.as_ref()?.constant()?.value()
    }
}

/// Folds `text`: any directives and declarations, then an expression. If it ends with a
/// declaration, that gives the result. A name that is not declared is an unknown variable.
pub fn fold(text: &str) -> Folded {
    program::run(text, false)
}

/// The same as [`fold`], with the steps.
pub fn explain(text: &str) -> Folded {
    program::run(text, true)
}

/// Folds all of `tokens` as one expression, which must give a scalar, vector or matrix and use no
/// names but `constants`. If there are no tokens, the error points at `place`.
pub fn evaluate(tokens: &[Token<'_>], constants: &Constants, place: Span) -> Folded {
    let mut evaluator = evaluator::Evaluator::closed();
    let root = evaluator.expression(tokens, constants, None, place);
    let root = root.filter(|root| evaluator.findings.accept(root.operand.plain()).is_some());
    evaluator.conclude(root)
}

/// The same for `tokens` as the only argument of the constructor that `ty` names.
pub fn evaluate_as(ty: &Token<'_>, tokens: &[Token<'_>], constants: &Constants) -> Folded {
    let mut evaluator = evaluator::Evaluator::closed();
    let root = evaluator.expression(tokens, constants, None, ty.span());
    let root = root.and_then(|root| evaluator.construct(ty, root, constants));
    evaluator.conclude(root)
}
