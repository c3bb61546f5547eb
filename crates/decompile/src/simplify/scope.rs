//! Declares each variable in the innermost list of statements that has all its uses, just before the first.

use crate::expression::Expr;
use crate::statement::{Body, Kind, LocalId, Role, Statement};

struct Scope {
    parent: usize,
    /// The number of the statement that holds it.
    owner: u32,
    /// The number of its last statement.
    end: u32,
    /// It is the head of a loop, which can declare nothing but its counter.
    is_head: bool,
    /// The head of the outermost loop that it is in.
    outermost_loop: Option<usize>,
    carries_values: bool,
}

#[derive(Clone, Copy)]
struct Uses {
    scope: usize,
    first: u32,
    last: u32,
    starts_with_assignment: bool,
}

struct Finder<'a> {
    body: &'a Body,
    scopes: Vec<Scope>,
    current: usize,
    number: u32,
    uses: Vec<Option<Uses>>,
}

pub(super) fn run(body: &mut Body, statements: &mut [Statement]) {
    let outermost = Scope {
        parent: 0,
        owner: 0,
        end: u32::MAX,
        is_head: false,
        outermost_loop: None,
        carries_values: false,
    };
    let mut finder = Finder {
        body,
        scopes: vec![outermost],
        current: 0,
        number: 0,
        uses: vec![None; body.locals.len()],
    };
    statements.iter_mut().for_each(|it| finder.statement(it));

    let (mut declarations, mut is_declaring) =
        (Vec::new(), vec![false; finder.number as usize + 1]);
    for (local, uses) in (0..).map(LocalId).zip(&finder.uses) {
        match (body[local].role, *uses) {
            (Role::Variable, None) => declarations.push((0, local)),
            (Role::Parameter, _) | (_, None) => {}
            (_, Some(uses)) => match finder.declare_before(uses, body[local].may_carry) {
                Some(number) => declarations.push((number, local)),
                None => is_declaring[uses.first as usize] = true,
            },
        }
    }
    declarations.sort_unstable();
    body.declarations = declarations;
    mark(statements, &is_declaring);
}

fn mark(list: &mut [Statement], is_declaring: &[bool]) {
    for statement in list {
        match &mut statement.kind {
            Kind::Assign { declares, .. } => *declares = is_declaring[statement.number as usize],
            Kind::Loop(it) => mark(it.init.as_mut_slice(), is_declaring),
            _ => {}
        }
        statement.kind.for_each_list(|it| mark(it, is_declaring));
    }
}

impl Finder<'_> {
    /// The statement to declare it before, or none if its first assignment declares it.
    fn declare_before(&self, uses: Uses, may_carry: bool) -> Option<u32> {
        let (mut scope, mut number) = (&self.scopes[uses.scope], uses.first);
        if uses.starts_with_assignment && uses.last <= scope.end {
            return None;
        }
        while uses.last > scope.end || scope.is_head {
            (number, scope) = (scope.owner, &self.scopes[scope.parent]);
        }
        // A variable that is declared in a loop loses its value from one turn to the next.
        let may_carry = may_carry || scope.carries_values;
        Some(
            scope
                .outermost_loop
                .filter(|_| may_carry)
                .map_or(number, |it| self.scopes[it].owner),
        )
    }

    fn within(&mut self, owner: u32, is_head: bool, visit: impl FnOnce(&mut Self)) {
        let (parent, own) = (self.current, self.scopes.len());
        let Scope {
            outermost_loop,
            carries_values,
            ..
        } = self.scopes[parent];
        let outermost_loop = outermost_loop.or(is_head.then_some(own));
        self.scopes.push(Scope {
            parent,
            owner,
            end: 0,
            is_head,
            outermost_loop,
            carries_values,
        });
        self.current = own;
        visit(self);
        self.scopes[own].end = self.number;
        self.current = parent;
    }

    fn list(&mut self, owner: u32, list: &mut [Statement]) {
        self.within(owner, false, |this| {
            list.iter_mut().for_each(|it| this.statement(it))
        });
    }

    fn statement(&mut self, statement: &mut Statement) {
        self.number += 1;
        statement.number = self.number;
        let own = self.number;
        match &mut statement.kind {
            &mut Kind::Assign { target, value, .. } => {
                self.expression(value);
                match self.body.expressions.as_local(target) {
                    Some(local) => self.mention(local, true),
                    None => self.expression(target),
                }
            }
            Kind::Loop(it) => self.within(own, true, |this| {
                this.scopes[this.current].carries_values |= it.carries_values;
                it.init.iter_mut().for_each(|it| this.statement(it));
                // The condition and the step stand outside the body, and can declare nothing.
                this.number += 1;
                it.condition.into_iter().for_each(|it| this.expression(it));
                for step in &mut it.step {
                    match &mut step.kind {
                        &mut Kind::Assign { target, value, .. } => [target, value]
                            .into_iter()
                            .for_each(|it| this.expression(it)),
                        kind => kind
                            .subject()
                            .into_iter()
                            .for_each(|it| this.expression(*it)),
                    }
                }
                this.list(own, &mut it.body);
            }),
            kind => {
                kind.subject()
                    .into_iter()
                    .for_each(|it| self.expression(*it));
                kind.for_each_list(|it| self.list(own, it));
            }
        }
    }

    fn expression(&mut self, expr: Expr) {
        let body = self.body;
        body.expressions
            .for_each_local(expr, &mut |it| self.mention(it, false));
    }

    fn mention(&mut self, local: LocalId, starts_with_assignment: bool) {
        let first = Uses {
            scope: self.current,
            first: self.number,
            last: 0,
            starts_with_assignment,
        };
        self.uses[local.0 as usize].get_or_insert(first).last = self.number;
    }
}
