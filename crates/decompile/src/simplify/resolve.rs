//! Puts the inlined values in their places, and simplifies what then meets.

use spvlens_fold::{Scalar, ScalarType};

use crate::HashMap;
use crate::expression::{Expr, Expressions, Form, Operator};
use crate::statement::{Body, Kind, LocalId, Role, Statement};
use crate::ty::Ty;

pub(super) fn run(body: &mut Body, values: Vec<Option<Expr>>, statements: &mut Vec<Statement>) {
    list(body, &values, statements);
    // What is left of these is no variable.
    let inlined = body
        .locals
        .iter_mut()
        .zip(values)
        .filter(|it| it.1.is_some());
    inlined.for_each(|it| it.0.role = Role::Value);
}

fn list(body: &mut Body, values: &[Option<Expr>], statements: &mut Vec<Statement>) {
    let is_inlined = |body: &Body, it: &Statement| {
        body.assigned(it)
            .is_some_and(|it| values[it.0.0 as usize].is_some())
    };
    let all = std::mem::replace(statements, Vec::with_capacity(statements.len().div_ceil(2)));
    for mut statement in all {
        if is_inlined(body, &statement) {
            continue;
        }
        match &mut statement.kind {
            Kind::Assign { target, value, .. } => {
                (*target, *value) = (
                    expression(body, values, *target),
                    expression(body, values, *value),
                );
                let is_phi = |it| matches!(body[it].role, Role::Phi | Role::SharedPhi);
                if body.expressions.as_local(*value).is_some_and(is_phi)
                    && body.expressions.are_same(*target, *value)
                {
                    continue;
                }
            }
            Kind::Copies(copies) => {
                copies
                    .iter_mut()
                    .for_each(|it| it.1 = expression(body, values, it.1));
                body.expressions.row = statement.row.0;
                sequence(body, std::mem::take(copies), statements);
                continue;
            }
            kind => {
                kind.subject()
                    .into_iter()
                    .for_each(|it| *it = expression(body, values, *it));
                kind.for_each_list(|it| list(body, values, it));
            }
        }
        statements.push(statement);
    }
}

/// Orders assignments that take place at once, so that none changes what a later one reads. A cycle, as when two
/// variables swap, is broken by computing one value ahead.
fn sequence(body: &mut Body, mut copies: Vec<(Expr, Expr)>, out: &mut Vec<Statement>) {
    let expressions = &body.expressions;
    copies.retain(|it| !expressions.are_same(it.0, it.1));
    // A counter comes last, where it can become the step of a `for`.
    copies.sort_by_key(|it| matches!(*expressions.operands(it.1), [own, by] if expressions.are_same(own, it.0) && expressions.is_literal(by)));
    let positions = HashMap::<LocalId, usize>::from_iter(
        (0..)
            .zip(&copies)
            .filter_map(|(at, it)| Some((expressions.as_local(it.0)?, at))),
    );
    // For each copy, the others whose variables it reads, and how often others still read its own.
    let (mut reads, mut readers) = (vec![Vec::new(); copies.len()], vec![0_u32; copies.len()]);
    for (position, copy) in copies.iter().enumerate() {
        expressions.for_each_local(copy.1, &mut |local| {
            if let Some(&other) = positions.get(&local).filter(|&&it| it != position) {
                reads[position].push(other);
                readers[other] += 1;
            }
        });
    }
    let mut ready =
        std::collections::BTreeSet::from_iter((0..copies.len()).filter(|&it| readers[it] == 0));
    let (mut left, mut unsaved) = (copies.len(), 0..copies.len());
    while left > 0 {
        let position = if let Some(position) = ready.pop_first() {
            left -= 1;
            out.push(body.assignment(copies[position].0, copies[position].1));
            position
        } else {
            let Some(position) = unsaved.find(|&it| !reads[it].is_empty()) else {
                return;
            };
            let (target, value) = copies[position];
            let named_after = body
                .expressions
                .as_local(target)
                .map_or(spvlens_module::Id(0), |it| body[it].id);
            let next = body.add_local(
                named_after,
                body.expressions[target].ty,
                Role::Helper("next"),
            );
            copies[position].1 = body.mention(next);
            out.push(body.assignment(copies[position].1, value));
            position
        };
        for other in std::mem::take(&mut reads[position]) {
            readers[other] -= 1;
            ready.extend((readers[other] == 0).then_some(other));
        }
    }
}

pub(super) fn expression(body: &mut Body, values: &[Option<Expr>], expr: Expr) -> Expr {
    if let Some(local) = body.expressions.as_local(expr) {
        let Some(value) = values[local.0 as usize] else {
            return expr;
        };
        let value = expression(body, values, value);
        body.aliases.push((body[local].row, value));
        return value;
    }
    for index in 0..body.expressions.operands(expr).len() {
        let operand = expression(body, values, body.expressions.operand(expr, index));
        body.expressions.set_operand(expr, index, operand);
    }
    body.expressions.row = body.expressions[expr].row.0;
    simplified(&mut body.expressions, expr).unwrap_or(expr)
}

fn simplified(all: &mut Expressions, expr: Expr) -> Option<Expr> {
    let (ty, &first) = (all[expr].ty, all.operands(expr).first()?);
    match all[expr].form {
        Form::Construct
            if all.constructed_from(expr).is_some()
                && ty.is_integer()
                && all[first].ty.is_integer() =>
        {
            let can_be_shorter = all.without_sign_cast(first) != first || all.is_literal(first);
            (can_be_shorter && ty.rows() == all[first].ty.rows()).then(|| all.cast(first, ty))
        }
        Form::Swizzle(swizzle)
            if matches!(all[first].form, Form::Swizzle(_) | Form::Construct)
                || ty == all[first].ty =>
        {
            Some(all.swizzle(first, swizzle))
        }
        Form::Prefix("!") if matches!(all[first].form, Form::Prefix(_) | Form::Binary(_)) => {
            Some(all.not(first))
        }
        Form::Pointee { .. } if all[first].form == Form::AddressOf => Some(all.operand(first, 0)),
        Form::AddressOf if matches!(all[first].form, Form::Pointee { .. }) => {
            Some(all.operand(first, 0))
        }
        Form::Index | Form::Binary(Operator::ShiftLeft | Operator::ShiftRight) => {
            let amount = unwidened(all, all.operand(expr, 1))
                .unwrap_or(all.without_sign_cast(all.operand(expr, 1)));
            let amount = all.splat(amount).unwrap_or(amount);
            let plain = all
                .as_number(amount)
                .map(Scalar::to_integer)
                .filter(|&it| i32::try_from(it).is_ok());
            let amount = plain.map_or(amount, |it| all.integer(ScalarType::Int, it));
            all.set_operand(expr, 1, amount);
            None
        }
        Form::Binary(Operator::Add) if matches!(ty, Ty::Declared(_)) => {
            let index =
                unwidened(all, all.operand(expr, 1)).filter(|&it| all[it].ty.width() == 32)?;
            all.set_operand(expr, 1, index);
            None
        }
        Form::Binary(Operator::Equal | Operator::NotEqual)
            if all.is_literal(all.operand(expr, 1)) && all.without_sign_cast(first) != first =>
        {
            let plain = all.without_sign_cast(first);
            let other = all.cast(all.operand(expr, 1), all[plain].ty);
            [plain, other]
                .into_iter()
                .enumerate()
                .for_each(|(side, it)| all.set_operand(expr, side, it));
            None
        }
        // Compilers subtract a constant by adding its negative.
        Form::Binary(Operator::Add)
            if let Some(amount) = all.as_number(all.operand(expr, 1)).and_then(small_negative) =>
        {
            let amount = all.number(amount);
            all.set_operand(expr, 1, amount);
            all.set_form(expr, Form::Binary(Operator::Subtract));
            None
        }
        Form::Binary(
            Operator::Add
            | Operator::Subtract
            | Operator::Multiply
            | Operator::Divide
            | Operator::BitAnd
            | Operator::BitOr
            | Operator::BitXor,
        ) => {
            let operands = [first, all.operand(expr, 1)];
            let side = [1, 0]
                .into_iter()
                .find(|&it| all.splat(operands[it]).is_some());
            if let Some(side) = side.filter(|_| operands.iter().all(|&it| all[it].ty == ty)) {
                all.set_operand(expr, side, all.operand(operands[side], 0));
            }
            None
        }
        Form::Builtin(name @ ("min" | "max" | "clamp" | "mix" | "mod" | "step" | "smoothstep")) => {
            let count = all.operands(expr).len();
            let scalars = match name {
                "step" | "smoothstep" => 0..count - 1,
                "mix" => 2..count,
                _ => 1..count,
            };
            let is_splat = |index| {
                all[all.operand(expr, index)].ty == ty
                    && all.splat(all.operand(expr, index)).is_some()
            };
            if ty.scalar() != Some(ScalarType::Bool) && scalars.clone().all(is_splat) {
                scalars.for_each(|index| {
                    all.set_operand(expr, index, all.operand(all.operand(expr, index), 0))
                });
            }
            None
        }
        Form::Select => choice(all, ty, first, all.operand(expr, 1), all.operand(expr, 2)),
        _ => None,
    }
}

/// The operand of a cast that only makes an integer wider.
fn unwidened(all: &Expressions, expr: Expr) -> Option<Expr> {
    let ty = all[expr].ty;
    all.constructed_from(expr).filter(|&it| {
        all[it].ty.is_integer()
            && all[it].ty.rows() == ty.rows()
            && (32..ty.width()).contains(&all[it].ty.width())
    })
}

/// The opposite of an integer that is a little below zero, or would be if it were signed.
fn small_negative(number: Scalar) -> Option<Scalar> {
    let opposite = Scalar::from_integer(number.ty(), -number.to_integer());
    (number.ty().is_integer()
        && number.ty().width() >= 32
        && (1..=0xffff).contains(&opposite.bits()))
    .then_some(opposite)
}

/// `condition ? then : otherwise` in other words.
fn choice(
    all: &mut Expressions,
    ty: Ty,
    condition: Expr,
    then: Expr,
    otherwise: Expr,
) -> Option<Expr> {
    let is = |expr, value| {
        all.as_number(expr)
            .is_some_and(|it| it == Scalar::from_integer(it.ty(), value))
    };
    let (operator, is_negated, rest) =
        match (is(then, 1), is(then, 0), is(otherwise, 1), is(otherwise, 0)) {
            (true, _, _, true) => return Some(all.cast(condition, ty)),
            _ if ty != Ty::BOOL => {
                let is_negated = all[condition].form == Form::Prefix("!");
                return is_negated.then(|| {
                    all.add(
                        Form::Select,
                        ty,
                        &[all.operand(condition, 0), otherwise, then],
                    )
                });
            }
            (_, true, true, _) => return Some(all.not(condition)),
            (true, ..) => (Operator::Or, false, otherwise),
            (_, true, ..) => (Operator::And, true, otherwise),
            (_, _, true, _) => (Operator::Or, true, then),
            (.., true) => (Operator::And, false, then),
            _ => return None,
        };
    let condition = if is_negated {
        all.not(condition)
    } else {
        condition
    };
    Some(all.binary(operator, ty, condition, rest))
}
