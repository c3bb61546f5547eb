//! Counts the uses of each local variable, and drops the values that lowering made needless.

use crate::effects::{MEMORY, Mask};
use crate::expression::{Expr, Form};
use crate::statement::{Body, Kind, LocalId, Role, Statement};

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) reads: u32,
    pub(super) writes: u32,
    /// Its place in a [`Mask`], or 0 if it keeps its first value.
    pub(super) bit: u8,
}

impl Usage {
    #[inline]
    pub(super) fn mask(self) -> Mask {
        if self.bit == 0 { 0 } else { 1 << self.bit }
    }
}

struct Counter<'a> {
    body: &'a Body,
    usage: Vec<Usage>,
    bits_given: u32,
    /// Within the loop that is being counted.
    writes: Mask,
}

pub(super) fn run(body: &Body, statements: &mut Vec<Statement>) -> Vec<Usage> {
    let mut counter = Counter {
        body,
        usage: vec![Usage::default(); body.locals.len()],
        bits_given: 0,
        writes: 0,
    };
    counter.list(statements);
    counter.usage
}

impl Counter<'_> {
    /// From the end, so that a value's uses are known when its definition is reached.
    fn list(&mut self, list: &mut Vec<Statement>) {
        let mut first_kept = list.len();
        for position in (0..list.len()).rev() {
            if self.statement(&mut list[position].kind) {
                first_kept -= 1;
                list.swap(position, first_kept);
            }
        }
        list.drain(..first_kept);
    }

    /// Gives whether it is needed.
    fn statement(&mut self, kind: &mut Kind) -> bool {
        match kind {
            &mut Kind::Assign { target, value, .. } => {
                let local = self.body.expressions.as_local(target);
                let is_unread = |it: LocalId| {
                    self.body[it].role == Role::Value && self.usage[it.0 as usize].reads == 0
                };
                match local.filter(|&it| is_unread(it)) {
                    Some(_) if self.acts(value) => *kind = Kind::Do(value),
                    Some(local) if !self.body[local].is_pinned => return false,
                    _ => self.write(target, local.is_none()),
                }
                self.read(value);
            }
            Kind::Copies(copies) => {
                for &(target, value) in copies.iter() {
                    self.write(target, false);
                    self.read(value);
                }
            }
            Kind::If(it) => {
                self.list(&mut it.otherwise);
                self.list(&mut it.then);
                self.read(it.condition);
            }
            Kind::Loop(it) => {
                let outer = std::mem::take(&mut self.writes);
                self.list(&mut it.step);
                self.list(&mut it.body);
                it.writes = self.writes;
                self.writes |= outer;
            }
            Kind::Switch(it) => {
                it.cases
                    .iter_mut()
                    .rev()
                    .for_each(|case| self.list(&mut case.body));
                self.read(it.selector);
            }
            Kind::Unreached(list) => self.list(list),
            _ => kind.subject().into_iter().for_each(|it| self.read(*it)),
        }
        true
    }

    /// Whether it does more than give a value.
    fn acts(&self, expr: Expr) -> bool {
        let node = &self.body.expressions[expr];
        node.effects.writes != 0
            || matches!(node.form, Form::Call(_) | Form::ByReference { .. })
            || self
                .body
                .expressions
                .operands(expr)
                .iter()
                .any(|&it| self.acts(it))
    }

    fn read(&mut self, expr: Expr) {
        let expressions = &self.body.expressions;
        self.writes |= Mask::from(expressions[expr].effects.writes);
        match expressions[expr].form {
            Form::Local(local) => self.usage[local.0 as usize].reads += 1,
            Form::ByReference { .. } => self.write(expressions.operand(expr, 0), true),
            Form::AddressOf => {
                let place = expressions.operand(expr, 0);
                // From here on any pointer may lead to it.
                if let Some(local) = expressions.as_local(expressions.root(place)) {
                    self.usage[local.0 as usize].bit = MEMORY.trailing_zeros() as u8;
                }
                self.write(place, true);
            }
            _ => expressions
                .operands(expr)
                .iter()
                .for_each(|&it| self.read(it)),
        }
    }

    /// A write that `is_partial` leaves something of the value before.
    fn write(&mut self, place: Expr, is_partial: bool) {
        let (expressions, root) = (&self.body.expressions, self.body.expressions.root(place));
        self.writes |= Mask::from(expressions[root].effects.reads);
        if is_partial || expressions.as_local(place).is_none() {
            self.read(place);
        }
        let Some(local) = expressions.as_local(root) else {
            return;
        };
        let usage = &mut self.usage[local.0 as usize];
        usage.writes += 1 + u32::from(is_partial);
        if usage.bit == 0 && (is_partial || self.body[local].role != Role::Value) {
            usage.bit = (u16::BITS + self.bits_given % (Mask::BITS - u16::BITS)) as u8;
            self.bits_given += 1;
        }
        self.writes |= usage.mask();
    }
}
