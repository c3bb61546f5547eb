//! A switch, with each case before the one that it falls through to.

use spvlens_fold::{Scalar, ScalarType};
use spvlens_model::{Block, Condition, branch_targets};
use spvlens_module::{Id, Instruction};

use super::{Exits, Walker};
use crate::HashMap;
use crate::expression::{Expr, Form, Operator};
use crate::limits::MAX_NESTING;
use crate::statement::{Case, If, Kind, Statement, Switch};
use crate::ty::Ty;

/// Cases of a switch on 64 bits that are written as comparisons.
const MAX_WIDE_CASES: usize = 32;

impl<'a> Walker<'_, 'a, '_> {
    pub(super) fn switch(
        &mut self,
        header: Block<'a>,
        terminator: Instruction<'_>,
        selector: Id,
        outer: Exits<'a>,
    ) {
        let own = self.lowerer.type_of(selector);
        let ty = if own.width() < 32 {
            Ty::INT.with_sign_of(own)
        } else {
            own
        };
        let mut selector = self
            .lowerer
            .value_as(selector, if own.is_integer() { ty } else { own });
        let (mut cases, mut positions) = (Vec::<(Id, Case)>::new(), HashMap::default());
        for (label, condition) in branch_targets(terminator) {
            let value = match condition {
                Condition::Case(number) => number.bits().zip(own.scalar()).map(|(bits, scalar)| {
                    self.lowerer
                        .body
                        .expressions
                        .number(Scalar::from_bits(scalar, bits))
                }),
                _ => None,
            };
            let position = *positions.entry(label).or_insert(cases.len());
            if position == cases.len() {
                cases.push((
                    label,
                    Case {
                        labels: Vec::new(),
                        body: Vec::new(),
                    },
                ));
            }
            cases[position]
                .1
                .labels
                .push(value.map(|it| self.lowerer.cast(it, ty)));
        }
        if own.width() > 32 {
            selector = self.narrow(selector, &mut cases);
        }
        // The default is the first operand, and by custom the last case.
        cases
            .iter_mut()
            .take(1)
            .for_each(|it| it.1.labels.rotate_left(1));
        if cases.first().is_some_and(|it| it.1.labels.len() == 1) {
            cases.rotate_left(1);
        }
        let exits = Exits {
            end: None,
            break_to: outer.end,
            switch: Some(header),
            depth: outer.depth + 1,
            ..outer
        };
        let starts = Vec::from_iter(cases.iter().map(|it| self.claim_case(header, it.0, exits)));
        let (saved, mut next_cases) = (
            (self.next_case.take(), std::mem::take(&mut self.uses_flag)),
            Vec::new(),
        );
        for ((label, case), start) in cases.iter_mut().zip(&starts) {
            case.body = match *start {
                Some(start) if self.entries[start.ordinal()] > 1 => {
                    self.nested(|this| this.sequence(start, exits, false))
                }
                Some(start) => self.nested(|this| {
                    this.lowerer.copy_phis(header, start, None);
                    this.sequence(start, exits, false);
                }),
                None => self.path(
                    header,
                    *label,
                    None,
                    Exits {
                        switch: None,
                        ..exits
                    },
                ),
            };
            next_cases.push(self.next_case.take());
        }
        self.lowerer.move_to(terminator.index());
        let cases = self.in_order(
            cases.into_iter().map(|it| it.1).collect(),
            &starts,
            &next_cases,
        );
        self.lowerer.push(Kind::Switch(Box::new(Switch {
            selector,
            cases,
            attribute: self.attribute(header),
        })));
        if let Some(flag) = self.flag.filter(|_| self.uses_flag) {
            let (condition, then) = (
                self.lowerer.body.mention(flag),
                vec![self.lowerer.body.statement(Kind::Break)],
            );
            self.lowerer.push(Kind::If(Box::new(If {
                condition,
                then,
                otherwise: Vec::new(),
                attribute: None,
            })));
        }
        (self.next_case, self.uses_flag) = (saved.0, self.uses_flag || saved.1);
    }

    /// GLSL cannot switch on 64 bits. So the cases are numbered, and comparisons choose a number.
    fn narrow(&mut self, selector: Expr, cases: &mut [(Id, Case)]) -> Expr {
        let labels = Vec::from_iter(
            cases
                .iter_mut()
                .flat_map(|it| it.1.labels.iter_mut().flatten()),
        );
        if labels.len() > MAX_WIDE_CASES {
            self.lowerer
                .cannot_compile(format_args!("GLSL cannot switch on a 64-bit value"));
            return selector;
        }
        let all = &mut self.lowerer.body.expressions;
        let mut number = all.integer(ScalarType::Int, 0);
        for (position, label) in labels.into_iter().enumerate().rev() {
            let is_chosen = all.binary(Operator::Equal, Ty::BOOL, selector, *label);
            *label = all.integer(ScalarType::Int, position as u32 + 1);
            number = all.add(Form::Select, Ty::INT, &[is_chosen, *label, number]);
        }
        number
    }

    /// The block of a case, unless the case is only a jump.
    fn claim_case(&mut self, header: Block<'a>, label: Id, exits: Exits<'a>) -> Option<Block<'a>> {
        let block = self
            .target(label)
            .filter(|&it| exits.depth < MAX_NESTING && self.claim(it))?;
        self.states[block.ordinal()].case_of = Some(header.ordinal());
        // Another case falls through to it, so its own statements cannot tell where they were reached from.
        if self.entries[block.ordinal()] > 1 {
            self.lowerer.copy_phis(header, block, None);
        }
        Some(block)
    }

    /// Puts each case that is fallen through to just after the one that falls.
    fn in_order(
        &mut self,
        cases: Vec<Case>,
        starts: &[Option<Block<'a>>],
        next_cases: &[Option<Block<'a>>],
    ) -> Vec<Case> {
        let positions = HashMap::<usize, usize>::from_iter(
            (0..)
                .zip(starts)
                .filter_map(|(at, it)| Some((it.as_ref()?.ordinal(), at))),
        );
        let position_of = |block: Option<Block<'_>>| positions.get(&block?.ordinal()).copied();
        let mut is_fallen_to = vec![false; cases.len()];
        next_cases
            .iter()
            .filter_map(|&it| position_of(it))
            .for_each(|it| is_fallen_to[it] = true);
        let (mut left, mut ordered) = (Vec::from_iter(cases.into_iter().map(Some)), Vec::new());
        for first in (0..left.len())
            .filter(|&it| !is_fallen_to[it])
            .chain(0..left.len())
        {
            let mut position = Some(first);
            while let Some((own, mut case)) = position.and_then(|it| Some((it, left[it].take()?))) {
                position = position_of(next_cases[own]);
                if let Some(next) =
                    next_cases[own].filter(|_| position.is_none_or(|it| left[it].is_none()))
                {
                    let jump = self.goto(next);
                    case.body.push(self.lowerer.body.statement(jump));
                }
                ordered.push(case);
            }
        }
        // A default that does nothing needs no mention.
        let is_idle = |case: &Case| {
            case.labels == [None]
                && matches!(
                    case.body[..],
                    [Statement {
                        kind: Kind::Break,
                        ..
                    }]
                )
        };
        if ordered.len() > 1 && starts.last() == Some(&None) {
            ordered.pop_if(|it| is_idle(it));
        }
        ordered
    }
}
