//! Decides which values are written where they are used, and which get a variable.
//!
//! One pass follows the statements with a clock, and knows when each thing may last have been written. A value may move
//! to a use if nothing that it reads was written since its definition. A later use that fails this takes the decision
//! back, which does no harm to the earlier ones. An `if` whose branches only choose a value becomes a value itself.

use spvlens_model::Model;

use super::count::Usage;
use crate::effects::{CONTROL, LOOP, MEMORY, Mask};
use crate::expression::{Expr, Form, Operator};
use crate::globals::Globals;
use crate::limits::{MAX_DEPTH, MAX_REPEATED_WEIGHT, MAX_WEIGHT};
use crate::statement::{Body, If, Kind, LocalId, Loop, Role, Statement, Switch, ends_in_jump};
use crate::ty::Ty;

/// What a choice among the values of a variable of the source may weigh, if it is to become `?:`.
const MAX_CHOICE_WEIGHT: u32 = 16;

/// For each bit of a [`Mask`], the last time that it may have been written or read.
#[derive(Clone)]
struct Times(Box<[u32; Mask::BITS as usize]>);

/// Of an expression, with all that is inlined into it.
#[derive(Clone, Copy, Default)]
struct Facts {
    reads: Mask,
    writes: Mask,
    weight: u32,
    depth: u32,
    /// It is more than a path to a part of a variable.
    takes_work: bool,
    /// It names a variable, so that a compiler cannot fold it.
    varies: bool,
    /// It has a `?:` that was an `if`.
    has_choice: bool,
}

/// A value that may yet be inlined.
#[derive(Clone, Copy)]
struct Candidate {
    value: Expr,
    facts: Facts,
    time: u32,
    uses_left: u32,
    /// It is too large to be a part of an expression, and may only be all of one.
    is_large: bool,
}

struct Inliner<'a> {
    model: &'a Model,
    globals: &'a Globals,
    body: &'a mut Body,
    usage: Vec<Usage>,
    candidates: Vec<Option<Candidate>>,
    now: u32,
    written: Times,
    read: Times,
    /// What holds at the `break` and `continue` statements of the innermost constructs so far.
    at_breaks: Option<Times>,
    at_continues: Option<Times>,
    /// What the statement reads itself, and not through the values that it uses.
    own_reads: Mask,
    /// A value with an effect that the statement uses. All the statement's own reads must be known to decide on it.
    acting: Option<LocalId>,
    is_precise: bool,
    /// The value of the statement.
    whole: Option<Expr>,
    /// Of the value of the latest assignment.
    assigned: Facts,
}

/// Gives the value of each local that is inlined.
pub(super) fn run(
    model: &Model,
    globals: &Globals,
    body: &mut Body,
    usage: Vec<Usage>,
    statements: &mut [Statement],
) -> Vec<Option<Expr>> {
    let never = Times(Box::new([0; Mask::BITS as usize]));
    let mut inliner = Inliner {
        candidates: vec![None; usage.len()],
        model,
        globals,
        body,
        usage,
        now: 0,
        written: never.clone(),
        read: never,
        at_breaks: None,
        at_continues: None,
        own_reads: 0,
        acting: None,
        is_precise: false,
        whole: None,
        assigned: Facts::default(),
    };
    inliner.list(statements);
    let values = inliner.candidates.iter();
    values
        .map(|it| it.filter(|it| it.uses_left == 0).map(|it| it.value))
        .collect()
}

fn bits(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

impl Times {
    fn stamp(&mut self, mask: Mask, time: u32) {
        bits(mask).for_each(|bit| self.0[bit] = time);
    }

    fn is_after(&self, mask: Mask, time: u32) -> bool {
        bits(mask).any(|bit| self.0[bit] > time)
    }

    fn join(&mut self, other: &Self) {
        self.0
            .iter_mut()
            .zip(other.0.iter())
            .for_each(|(own, &other)| *own = other.max(*own));
    }

    fn join_into(&self, all: &mut Option<Self>) {
        match all {
            Some(all) => all.join(self),
            None => *all = Some(self.clone()),
        }
    }
}

impl Facts {
    fn add(&mut self, operand: Self) {
        self.reads |= operand.reads;
        self.writes |= operand.writes;
        self.weight += operand.weight;
        self.depth = self.depth.max(operand.depth + 1);
        self.takes_work |= operand.takes_work;
        self.varies |= operand.varies;
        self.has_choice |= operand.has_choice;
    }
}

impl Inliner<'_> {
    fn list(&mut self, list: &mut [Statement]) {
        for statement in list {
            self.now += 1;
            match &mut statement.kind {
                &mut Kind::Assign { target, value, .. } => self.assign(target, value),
                Kind::Copies(copies) => self.copies(copies),
                Kind::If(it) => {
                    self.body.expressions.row = statement.row.0;
                    if let Some(choice) = self.branch(it) {
                        *statement = choice;
                    }
                }
                Kind::Loop(it) => self.repeat(it),
                Kind::Switch(it) => self.switch(it),
                Kind::Break => self.written.join_into(&mut self.at_breaks),
                Kind::Continue => self.written.join_into(&mut self.at_continues),
                Kind::Label(_) => self.written.stamp(Mask::MAX, self.now),
                Kind::Unreached(list) => {
                    self.written.stamp(Mask::MAX, self.now);
                    self.list(list);
                }
                kind => kind
                    .subject()
                    .into_iter()
                    .for_each(|it| _ = self.evaluate(*it)),
            }
        }
    }

    /// Marks a place where control flow parts or meets.
    fn cross(&mut self, mask: Mask) {
        self.now += 1;
        self.written.stamp(mask | Mask::from(CONTROL), self.now);
    }

    fn evaluate(&mut self, expr: Expr) -> Facts {
        self.whole = Some(expr);
        let facts = self.visit(expr, false);
        self.conclude(facts)
    }

    /// Ends the reading of a statement.
    fn conclude(&mut self, mut facts: Facts) -> Facts {
        let own_reads = std::mem::take(&mut self.own_reads);
        if let Some(local) = self.acting.take() {
            let candidate = &mut self.candidates[local.0 as usize];
            candidate.take_if(|it| it.facts.writes & own_reads != 0);
            if let Some(it) = candidate {
                facts.add(Facts {
                    depth: facts.depth + it.facts.depth,
                    ..it.facts
                });
            }
        }
        self.read.stamp(facts.reads, self.now);
        self.written.stamp(facts.writes, self.now);
        facts
    }

    fn assign(&mut self, target: Expr, value: Expr) {
        let Some(local) = self.body.expressions.as_local(target) else {
            self.whole = Some(value);
            let mut facts = self.visit(value, false);
            let (place, mask) = self.visit_place(target);
            facts.add(place);
            self.conclude(facts);
            return self.written.stamp(mask, self.now);
        };
        let source = self.body.expressions.as_local(value);
        if source.is_some_and(|it| self.body[it].is_precise)
            && self.body[local].role != Role::Parameter
        {
            self.body[local].is_precise = true;
        }
        self.is_precise = self.body[local].is_precise;
        self.assigned = self.evaluate(value);
        self.is_precise = false;
        if !self.is_copy_of(value, local) {
            self.define(local, value, self.assigned);
        }
    }

    fn copies(&mut self, copies: &[(Expr, Expr)]) {
        let (mut facts, mut mask) = (Facts::default(), 0);
        for &(target, value) in copies {
            self.whole = Some(value);
            facts.add(self.visit(value, false));
            let changed = self
                .body
                .expressions
                .as_local(target)
                .filter(|&it| !self.is_copy_of(value, it));
            mask |= changed.map_or(0, |it| self.usage[it.0 as usize].mask());
        }
        self.conclude(facts);
        self.written.stamp(mask, self.now);
    }

    /// Whether `value`, which has just been visited, is what `local` holds already.
    fn is_copy_of(&self, value: Expr, local: LocalId) -> bool {
        let candidate = self
            .body
            .expressions
            .as_local(value)
            .and_then(|it| self.candidates[it.0 as usize].as_ref());
        candidate.is_some_and(|it| self.body.expressions.as_local(it.value) == Some(local))
    }

    fn define(&mut self, local: LocalId, value: Expr, mut facts: Facts) {
        let (usage, own) = (self.usage[local.0 as usize], &self.body[local]);
        self.written.stamp(usage.mask(), self.now);
        let may_repeat = !facts.takes_work
            && facts.reads & Mask::from(MEMORY) == 0
            && facts.weight <= MAX_REPEATED_WEIGHT
            && facts.depth < 2 * MAX_REPEATED_WEIGHT;
        let is_large = facts.weight > MAX_WEIGHT || facts.depth >= MAX_DEPTH;
        if own.is_pinned
            || usage.writes != 1
            || !(usage.reads == 1 && facts.depth < 2 * MAX_DEPTH || usage.reads > 1 && may_repeat)
        {
            return;
        }
        if own.role != Role::Value {
            if !self.is_temporary(local) || self.raises_precision(local) {
                return;
            }
            // Only then is it certain that this assignment comes before the use.
            facts.reads |= Mask::from(CONTROL);
        }
        if facts.takes_work || facts.reads & Mask::from(MEMORY) != 0 {
            facts.reads |= Mask::from(LOOP);
        }
        if facts.writes != 0 {
            facts.reads |= Mask::from(CONTROL);
        }
        self.candidates[local.0 as usize] = Some(Candidate {
            value,
            facts,
            time: self.now,
            uses_left: usage.reads,
            is_large,
        });
    }

    /// Whether it may be what gives full precision to a relaxed value.
    fn raises_precision(&self, local: LocalId) -> bool {
        self.globals.has_relaxed_precision
            && !self.body[local].is_relaxed
            && self.body[local].ty.width() == 32
    }

    /// Whether a compiler made it up. The variables of the source are kept.
    fn is_temporary(&self, local: LocalId) -> bool {
        let id = self.body[local].id;
        match self.body[local].role {
            Role::Value | Role::Phi | Role::SharedPhi => true,
            Role::Variable => self.globals.names.is_made_up(self.model, id),
            Role::Parameter | Role::Helper(_) => false,
        }
    }

    /// What `is_skippable` is evaluated only under a condition.
    fn visit(&mut self, expr: Expr, is_skippable: bool) -> Facts {
        let node = self.body.expressions[expr];
        let mut facts = Facts {
            reads: node.effects.reads.into(),
            writes: node.effects.writes.into(),
            weight: 1,
            ..Facts::default()
        };
        self.own_reads |= facts.reads;
        let first_skippable = match node.form {
            Form::Local(local) => {
                return self.mention(local, is_skippable, Some(expr) == self.whole);
            }
            Form::Number(_) => return facts,
            Form::Global(id) => {
                return Facts {
                    varies: node.ty.shape().is_some() || self.globals.names.get(id).is_some(),
                    ..facts
                };
            }
            Form::Word(_) | Form::Text(..) => {
                return Facts {
                    varies: true,
                    ..facts
                };
            }
            Form::ByReference { .. } | Form::AddressOf => {
                let (place, mask) = self.visit_place(self.body.expressions.operand(expr, 0));
                facts.add(Facts {
                    varies: true,
                    ..place
                });
                if node.form != Form::AddressOf {
                    (facts.reads, facts.writes) = (facts.reads | mask, facts.writes | mask);
                    self.own_reads |= mask;
                }
                return facts;
            }
            Form::Select | Form::Binary(Operator::And | Operator::Or) => 1,
            _ => usize::MAX,
        };
        let is_path = node.form.is_step() || matches!(node.form, Form::Pointee { .. });
        facts.takes_work = !is_path && self.body.expressions.without_sign_cast(expr) == expr;
        facts.varies = matches!(node.form, Form::Call(_) | Form::Named(_));
        if node.form == Form::Construct && self.body.expressions.is_literal(expr) {
            return Facts {
                takes_work: node.ty.shape().is_none(),
                ..facts
            };
        }
        for index in 0..self.body.expressions.operands(expr).len() {
            let operand = self.body.expressions.operand(expr, index);
            let own = self.visit(operand, is_skippable || index >= first_skippable);
            facts.add(own);
            if node.form == Form::Index && index == 1 && !own.varies {
                facts.varies |= self.keep_a_variable(operand);
            }
        }
        if !facts.varies && self.body.expressions.folds_inexactly(expr) {
            facts.varies = self.keep_a_variable(expr);
        }
        facts
    }

    /// Keeps glslang from folding a constant `expr`, or from refusing it as an index. Gives whether it has a variable.
    fn keep_a_variable(&mut self, expr: Expr) -> bool {
        let mut first = None;
        self.body
            .expressions
            .for_each_local(expr, &mut |it| first = first.or(Some(it)));
        let first = first.filter(|_| !self.globals.is_kernel);
        first
            .inspect(|it| self.candidates[it.0 as usize] = None)
            .is_some()
    }

    /// Gives the facts of its indexes, and what a write to it changes.
    fn visit_place(&mut self, mut place: Expr) -> (Facts, Mask) {
        let mut facts = Facts::default();
        loop {
            let node = self.body.expressions[place];
            for index in
                usize::from(node.form.is_step())..self.body.expressions.operands(place).len()
            {
                let operand = self.body.expressions.operand(place, index);
                let own = self.visit(operand, false);
                facts.add(own);
                if !own.varies {
                    self.keep_a_variable(operand);
                }
            }
            (facts.weight, facts.depth) = (facts.weight + 1, facts.depth + 1);
            match node.form {
                Form::Local(local) => return (facts, self.usage[local.0 as usize].mask()),
                form if form.is_step() => place = self.body.expressions.operand(place, 0),
                _ => return (facts, node.effects.reads.into()),
            }
        }
    }

    fn mention(&mut self, local: LocalId, is_skippable: bool, is_whole: bool) -> Facts {
        let variable = Facts {
            reads: self.usage[local.0 as usize].mask(),
            weight: 1,
            varies: true,
            ..Facts::default()
        };
        let slot = &mut self.candidates[local.0 as usize];
        if let Some(candidate) = slot {
            let Candidate {
                facts,
                time,
                is_large,
                ..
            } = *candidate;
            let must_stay = self.written.is_after(facts.reads | facts.writes, time)
                || is_large && !is_whole
                || self.read.is_after(facts.writes, time)
                || is_skippable && facts.takes_work && facts.reads & Mask::from(CONTROL) != 0
                || self.body[local].is_precise && !self.is_precise
                || facts.writes != 0 && self.acting.is_some();
            if !must_stay {
                candidate.uses_left = candidate.uses_left.saturating_sub(1);
                if facts.writes == 0 {
                    return Facts {
                        depth: facts.depth + 1,
                        ..facts
                    };
                }
                self.acting = Some(local);
                return variable;
            }
            *slot = None;
        }
        self.own_reads |= variable.reads;
        variable
    }

    /// Gives the assignment that can take its place.
    fn branch(&mut self, it: &mut If) -> Option<Statement> {
        let mut facts = Facts::default();
        facts.add(self.evaluate(it.condition));
        self.cross(0);
        let mut other = self.written.clone();
        let choices = [&mut it.then, &mut it.otherwise].map(|list| {
            self.list(list);
            std::mem::swap(&mut self.written, &mut other);
            facts.add(self.assigned);
            self.only_assignment(list)
        });
        match (ends_in_jump(&it.then), ends_in_jump(&it.otherwise)) {
            (false, false) => self.written.join(&other),
            (true, _) => self.written = other,
            (false, true) => {}
        }
        self.cross(0);

        let [Some((local, then)), Some((other, otherwise))] = choices else {
            return None;
        };
        let (ty, is_temporary) = (
            self.body[local].ty,
            local == other && self.is_temporary(local),
        );
        let fits = local == other
            && it.attribute.is_none()
            && facts.depth < MAX_DEPTH
            && facts.weight
                <= if is_temporary {
                    MAX_WEIGHT
                } else {
                    MAX_CHOICE_WEIGHT
                }
            && (ty == Ty::BOOL || !facts.has_choice);
        if !fits || self.body[local].is_precise || self.raises_precision(local) {
            return None;
        }
        // The values that the branches define are all inlined, and only their definitions are left to resolve.
        let value = self
            .body
            .expressions
            .add(Form::Select, ty, &[it.condition, then, otherwise]);
        self.usage[local.0 as usize].writes -= 1;
        self.assigned = Facts {
            takes_work: true,
            has_choice: ty != Ty::BOOL,
            ..facts
        };
        self.written.stamp(facts.writes, self.now);
        self.define(local, value, self.assigned);
        let target = self.body.mention(local);
        Some(self.body.assignment(target, value))
    }

    /// The variable and the value, if `list` does nothing but give a variable another value.
    fn only_assignment(&self, list: &[Statement]) -> Option<(LocalId, Expr)> {
        let (last, rest) = list.split_last()?;
        let is_inlined = |statement| {
            let candidate = self
                .body
                .assigned(statement)
                .and_then(|it| self.candidates[it.0.0 as usize].as_ref());
            candidate.is_some_and(|it| it.uses_left == 0)
        };
        self.body
            .assigned(last)
            .filter(|&(local, value)| !self.is_copy_of(value, local) && rest.iter().all(is_inlined))
    }

    fn repeat(&mut self, it: &mut Loop) {
        self.cross(it.writes | Mask::from(LOOP));
        let outer = (self.at_breaks.take(), self.at_continues.take());
        self.list(&mut it.body);
        self.at_continues.take().inspect(|it| self.written.join(it));
        self.cross(0);
        self.list(&mut it.step);
        // What follows the last `break` is followed by another turn, in which each value is defined anew.
        self.at_breaks
            .take()
            .into_iter()
            .for_each(|it| self.written = it);
        (self.at_breaks, self.at_continues) = outer;
        self.cross(LOOP.into());
    }

    fn switch(&mut self, it: &mut Switch) {
        self.evaluate(it.selector);
        let (before, outer) = (self.written.clone(), self.at_breaks.take());
        for case in &mut it.cases {
            self.cross(0);
            self.list(&mut case.body);
            if ends_in_jump(&case.body) {
                self.written = before.clone();
            }
        }
        std::mem::replace(&mut self.at_breaks, outer).inspect(|it| self.written.join(it));
        self.cross(0);
    }
}
