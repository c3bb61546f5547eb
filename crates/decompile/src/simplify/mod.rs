//! From one instruction a statement to what a person would write.

mod count;
mod inline;
mod resolve;
mod scope;
mod tidy;

use spvlens_model::Model;

use crate::expression::Expr;
use crate::globals::Globals;
use crate::statement::Body;

pub(crate) fn run(model: &Model, globals: &Globals, body: &mut Body) {
    let mut statements = std::mem::take(&mut body.statements);
    let usage = count::run(body, &mut statements);
    let values = inline::run(model, globals, body, usage, &mut statements);
    resolve::run(body, values, &mut statements);
    tidy::run(body, &mut statements);
    scope::run(body, &mut statements);
    body.statements = statements;
}

/// The expression of a constant, which has no variables to inline.
pub(crate) fn constant(body: &mut Body, expr: Expr) -> Expr {
    resolve::expression(body, &[], expr)
}
