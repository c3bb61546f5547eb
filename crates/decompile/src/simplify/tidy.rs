//! Finds guards, `while`, `do` and `for` among the plain branches and endless loops that lowering gives.

use spvlens_fold::ScalarType;

use crate::expression::{Expr, Form};
use crate::statement::{Body, If, Kind, LocalId, Loop, Role, Statement, Switch, ends_in_jump};
use crate::ty::Ty;

/// Assignments before a loop among which that of its counter is looked for.
const MAX_SEARCHED_ASSIGNMENTS: usize = 16;

pub(super) fn run(body: &mut Body, statements: &mut Vec<Statement>) {
    let unreached = statements.pop_if(|it| matches!(it.kind, Kind::Unreached(_)));
    drop_last_return(statements);
    list(body, statements);
    statements.pop_if(|it| matches!(it.kind, Kind::Return(None)));
    let mut unreached = Vec::from_iter(unreached);
    list(body, &mut unreached);
    statements.append(&mut unreached);
}

fn drop_last_return(list: &mut Vec<Statement>) {
    list.pop_if(|it| matches!(it.kind, Kind::Return(None)));
    if let Some(Kind::If(it)) = list.last_mut().map(|it| &mut it.kind) {
        drop_last_return(&mut it.then);
        drop_last_return(&mut it.otherwise);
    }
}

fn list(body: &mut Body, statements: &mut Vec<Statement>) {
    if statements.iter().all(|it| {
        !matches!(
            it.kind,
            Kind::If(_) | Kind::Loop(_) | Kind::Switch(_) | Kind::Unreached(_)
        )
    }) {
        return;
    }
    let all = std::mem::replace(statements, Vec::with_capacity(statements.len()));
    for mut statement in all {
        statement.kind.for_each_list(|it| list(body, it));
        body.expressions.row = statement.row.0;
        match statement.kind {
            Kind::If(it) => branch(body, it, statements),
            Kind::Loop(it) => repeat(body, it, statements),
            Kind::Switch(it) => switch(body, it, statements),
            _ => statements.push(statement),
        }
    }
}

fn negate(body: &mut Body, it: &mut If) {
    it.condition = body.expressions.not(it.condition);
    std::mem::swap(&mut it.then, &mut it.otherwise);
}

fn branch(body: &mut Body, mut it: Box<If>, out: &mut Vec<Statement>) {
    // `x = a; if (c) { …; x = b; }` needs neither an `else` nor a declaration of its own.
    let may_change = body.expressions.has_out_argument(it.condition);
    let is_default = |statement: &Statement| {
        body.assigned(statement).is_some_and(|(local, value)| {
            let is_fixed = body.expressions.as_local(value).is_some_and(|it| {
                body[it].role != Role::Variable && body[it].role != Role::Parameter
            });
            body[local].role == Role::Phi
                && (is_fixed && !may_change || body.expressions.is_literal(value))
        })
    };
    if let Some(defaults) = [&mut it.otherwise, &mut it.then]
        .into_iter()
        .find(|it| !it.is_empty() && it.iter().all(is_default))
    {
        out.append(defaults);
    }
    let is_if = |list: &[Statement]| {
        matches!(
            list,
            [Statement {
                kind: Kind::If(_),
                ..
            }]
        )
    };
    let should_swap = match (ends_in_jump(&it.then), ends_in_jump(&it.otherwise)) {
        _ if it.then.is_empty() || it.otherwise.is_empty() => !it.otherwise.is_empty(),
        (true, true) => it.otherwise.len() < it.then.len(),
        (false, false) => {
            body.expressions[it.condition].form == Form::Prefix("!") && !is_if(&it.otherwise)
        }
        (_, is_guard) => is_guard,
    };
    if should_swap {
        negate(body, &mut it);
    }
    let rest = if ends_in_jump(&it.then) {
        std::mem::take(&mut it.otherwise)
    } else {
        Vec::new()
    };
    out.push(body.statement(Kind::If(it)));
    out.extend(rest);
}

/// The condition of `if (…) break;`.
fn exit_condition(statement: &Statement) -> Option<Expr> {
    match &statement.kind {
        Kind::If(it)
            if it.otherwise.is_empty()
                && matches!(
                    it.then[..],
                    [Statement {
                        kind: Kind::Break,
                        ..
                    }]
                ) =>
        {
            Some(it.condition)
        }
        _ => None,
    }
}

fn repeat(body: &mut Body, mut it: Box<Loop>, out: &mut Vec<Statement>) {
    let is_simple = |it: &Statement| match it.kind {
        Kind::Do(expr) => !matches!(body.expressions[expr].form, Form::Word(_)),
        _ => matches!(it.kind, Kind::Assign { .. }),
    };
    let has_simple_step = it.step.iter().all(is_simple);
    let last_exit = match &it.step[..] {
        [] if !it.has_continue => it.body.last().and_then(exit_condition),
        [only] => exit_condition(only),
        _ => None,
    };
    let first_exit = it.body.first().and_then(exit_condition);
    if let Some(exit) = last_exit.filter(|_| first_exit.is_none() || it.has_continue) {
        it.step.pop().or_else(|| it.body.pop());
        (it.condition, it.is_do_while) = (Some(body.expressions.not(exit)), true);
    } else if !has_simple_step {
        step_at_start(body, &mut it);
    } else {
        if let Some(exit) = first_exit {
            it.body.remove(0);
            it.condition = Some(body.expressions.not(exit));
        }
        let counter = |statement: &Statement| {
            let (local, value) = body.assigned(statement)?;
            (body.expressions.mentions(it.condition?, local)
                && body.expressions.mentions(value, local))
            .then_some(local)
        };
        if !it.has_continue
            && let Some(position) = last_step(body, &it.body, counter)
        {
            it.step.push(it.body.remove(position));
        }
        if let Some(counter) = it.step.iter().rev().find_map(counter) {
            it.init = take_init(body, counter, out);
        }
    }
    out.push(body.statement(Kind::Loop(it)));
}

/// The position of an assignment to a counter that can be the last statement of `list`.
fn last_step(
    body: &Body,
    list: &[Statement],
    counter: impl Fn(&Statement) -> Option<LocalId>,
) -> Option<usize> {
    let position = (0..list.len())
        .rev()
        .take(MAX_SEARCHED_ASSIGNMENTS)
        .find(|&it| counter(&list[it]).is_some())?;
    let (all, (local, value)) = (&body.expressions, body.assigned(&list[position])?);
    let is_independent = |later: &Statement| match later.kind {
        Kind::Assign { target, value, .. } => {
            !all.mentions(target, local) && !all.mentions(value, local)
        }
        _ => false,
    };
    let only_counts = matches!(*all.operands(value), [own, by] if all.as_local(own) == Some(local) && all.is_literal(by))
        && matches!(all[value].form, Form::Binary(_));
    list[position + 1..]
        .iter()
        .all(|it| only_counts && !body.has_pointers && is_independent(it))
        .then_some(position)
}

/// Takes the assignment to `counter` from the last of the statements before its loop.
fn take_init(body: &Body, counter: LocalId, before: &mut Vec<Statement>) -> Option<Statement> {
    for (passed, position) in (0..before.len())
        .rev()
        .take(MAX_SEARCHED_ASSIGNMENTS)
        .enumerate()
    {
        let (local, value) = body.assigned(&before[position])?;
        if local == counter {
            return (passed == 0 || body.expressions.is_literal(value) && !body.has_pointers)
                .then(|| before.remove(position));
        }
        if body.expressions.mentions(value, counter) {
            break;
        }
    }
    None
}

/// A step that has statements of its own cannot stand in a `for`. So it runs at the start of each turn but the first.
fn step_at_start(body: &mut Body, it: &mut Loop) {
    let flag = body.add_local(spvlens_module::Id(0), Ty::BOOL, Role::Helper("again"));
    let [init, step] = [false, true].map(|value| {
        let (target, value) = (
            body.mention(flag),
            body.expressions.integer(ScalarType::Bool, value),
        );
        body.assignment(target, value)
    });
    let then = std::mem::replace(&mut it.step, vec![step]);
    let condition = body.mention(flag);
    it.body.insert(
        0,
        body.statement(Kind::If(Box::new(If {
            condition,
            then,
            otherwise: Vec::new(),
            attribute: None,
        }))),
    );
    (it.init, it.carries_values) = (Some(init), true);
}

/// A switch with only a default is how compilers leave a piece of code early. Without a `break` it is that code.
fn switch(body: &mut Body, mut it: Box<Switch>, out: &mut Vec<Statement>) {
    if let [case] = &mut it.cases[..]
        && case.labels == [None]
        && body.expressions.is_literal(it.selector)
    {
        drop_last_break(body, &mut case.body);
        if !has_break(&mut case.body) {
            return out.append(&mut case.body);
        }
    }
    out.push(body.statement(Kind::Switch(it)));
}

/// Also turns a guard that breaks into an `if` whose `else` is the rest.
fn drop_last_break(body: &mut Body, list: &mut Vec<Statement>) {
    /// Each guard nests the rest one level deeper.
    const MAX_GUARDS: usize = 4;
    list.pop_if(|it| matches!(it.kind, Kind::Break));
    let is_guard = |statement: &Statement| matches!(&statement.kind, Kind::If(it) if it.otherwise.is_empty() && matches!(it.then.last(), Some(Statement { kind: Kind::Break, .. })));
    if list.iter().filter(|it| is_guard(it)).count() > MAX_GUARDS {
        return;
    }
    while let Some(position) = list.iter().rposition(is_guard) {
        let rest = list.split_off(position + 1);
        if let Kind::If(it) = &mut list[position].kind {
            it.then.pop();
            it.otherwise = rest;
            if it.then.is_empty() {
                negate(body, it);
            }
        }
    }
}

/// Whether a `break` in `list` leaves the construct around it.
fn has_break(list: &mut [Statement]) -> bool {
    list.iter_mut().any(|statement| match &mut statement.kind {
        Kind::Break => true,
        Kind::If(it) => has_break(&mut it.then) || has_break(&mut it.otherwise),
        _ => false,
    })
}
