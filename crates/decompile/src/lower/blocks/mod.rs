//! From blocks and branches to `if`, `switch` and endless loops.
//!
//! A block that one branch leads to is written at that branch. One where several meet is written after the construct that
//! has them, and a branch to it is nothing, `break` or `continue`. Whatever else there is becomes `goto`.

mod joins;
mod switch;

use spvlens_fold::ScalarType;
use spvlens_grammar::Opcode;
use spvlens_grammar::enumerants::{LoopControl, SelectionControl};
use spvlens_model::{Block, ControlFlow, Function, is_terminator};
use spvlens_module::op::Op;
use spvlens_module::{Id, Instruction};

use self::joins::{Joins, heads_natural_loop};
use super::Lowerer;
use crate::limits::MAX_NESTING;
use crate::print::in_words;
use crate::statement::{If, Kind, LocalId, Loop, Role, Statement};
use crate::ty::Ty;

/// From this depth on, a branch to the end of a loop's body is `continue`, and not an `if` around the rest.
const MAX_NESTED_CONTINUES: u32 = 6;

/// The blocks that a branch can reach without a label.
#[derive(Clone, Copy, Default)]
struct Exits<'f> {
    /// What comes after the statements that are being written.
    end: Option<Block<'f>>,
    break_to: Option<Block<'f>>,
    continue_to: Option<Block<'f>>,
    /// What follows the innermost loop. From within a switch it takes a flag to get there.
    after_loop: Option<Block<'f>>,
    /// The switch whose case is being written.
    switch: Option<Block<'f>>,
    depth: u32,
}

#[derive(Clone, Copy, Default)]
struct BlockState {
    /// It has its place in the text, though it may not be written yet.
    is_placed: bool,
    is_written: bool,
    has_label: bool,
    /// The switch that it is a case of.
    case_of: Option<usize>,
}

struct Walker<'l, 'a, 'c> {
    lowerer: &'l mut Lowerer<'a, 'c>,
    flow: &'a ControlFlow,
    /// For each block, the reachable blocks that branch to it and close no loop.
    entries: Vec<u32>,
    joins: Joins<'a>,
    states: Vec<BlockState>,
    /// It is `main`, and no `return` has been written.
    is_main_so_far: bool,
    has_continue: bool,
    /// Set before leaving a switch in order to leave the loop around it.
    flag: Option<LocalId>,
    uses_flag: bool,
    /// The case that the current one falls through to.
    next_case: Option<Block<'a>>,
}

impl<'a> Lowerer<'a, '_> {
    /// Gives the ordinals of the blocks that need a label. Those in `labels` get one.
    pub(super) fn blocks(&mut self, function: Function<'a>, labels: &[usize]) -> Vec<usize> {
        let flow = function.control_flow();
        // Only a damaged function has instructions outside its blocks.
        let first = flow
            .blocks()
            .next()
            .map_or(function.indexes().end, |it| it.indexes().start);
        let last = flow.blocks().last().map_or(first, |it| it.indexes().end);
        self.stray(function.indexes().start + 1..first);
        let entries = |block: Block<'_>| match block.predecessors().len() {
            count @ (0 | 1) => count as u32,
            _ => block
                .predecessors()
                .filter(|it| it.is_reachable() && !it.closes_loop_to(block))
                .count() as u32,
        };
        let entries = Vec::from_iter(flow.blocks().map(entries));
        let mut states = vec![BlockState::default(); entries.len()];
        labels.iter().for_each(|&it| states[it].has_label = true);
        let is_main_so_far = self.globals.main == Some(function.ordinal());
        let mut walker = Walker {
            is_main_so_far,
            joins: Joins::of(self.model, flow, &entries),
            lowerer: self,
            flow,
            entries,
            states,
            has_continue: false,
            flag: None,
            uses_flag: false,
            next_case: None,
        };
        walker.all();
        let labels = (0..walker.states.len())
            .filter(|&it| walker.states[it].has_label)
            .collect();
        self.stray(last..function.indexes().end);
        labels
    }

    fn stray(&mut self, indexes: std::ops::Range<usize>) {
        for instruction in self.model.instructions_in(indexes) {
            match instruction.opcode() {
                Opcode::FunctionParameter | Opcode::FunctionEnd | Opcode::Line | Opcode::NoLine => {
                }
                _ if instruction.is_non_semantic() || instruction.is_debug_info() => {}
                _ => {
                    self.cannot_compile(format_args!(
                        "an instruction is outside the blocks of its function"
                    ));
                    self.instruction(instruction);
                }
            }
        }
    }
}

/// Whether it heads a switch with only a default, which is how compilers leave a piece of code early.
fn is_wrapper(header: Block<'_>) -> bool {
    header.heads() == Some(spvlens_model::ConstructKind::Switch) && header.successors().len() == 1
}

impl<'a> Walker<'_, 'a, '_> {
    fn all(&mut self) {
        let flow = self.flow;
        for block in flow.blocks() {
            let state = self.states[block.ordinal()];
            if !state.is_written
                && (block.ordinal() == 0
                    || block.is_reachable() && (state.has_label || !self.only_returns(block)))
            {
                self.states[block.ordinal()].is_placed = true;
                self.sequence(block, Exits::default(), false);
            }
        }
        let has_content = |block: Block<'_>| {
            let mut all = self.lowerer.model.instructions_in(block.indexes());
            all.any(|it| {
                !is_terminator(it.opcode())
                    && !matches!(
                        it.opcode(),
                        Opcode::Label | Opcode::Line | Opcode::NoLine | Opcode::Phi
                    )
                    && !it.is_debug_info()
            })
        };
        if flow
            .blocks()
            .any(|it| !self.states[it.ordinal()].is_written && has_content(it))
        {
            let reading_only = self.lowerer.context.prelude.reading_only.clone();
            let list = self.nested(|this| {
                for block in flow.blocks() {
                    if !this.states[block.ordinal()].is_written {
                        (
                            this.states[block.ordinal()].is_placed,
                            this.states[block.ordinal()].has_label,
                        ) = (true, true);
                        this.sequence(
                            block,
                            Exits {
                                depth: MAX_NESTING,
                                ..Exits::default()
                            },
                            false,
                        );
                    }
                }
            });
            self.lowerer.context.prelude.reading_only = reading_only;
            self.lowerer.push(Kind::Unreached(list));
        }
    }

    fn nested(&mut self, fill: impl FnOnce(&mut Self)) -> Vec<Statement> {
        let outer = std::mem::take(&mut self.lowerer.out);
        fill(self);
        std::mem::replace(&mut self.lowerer.out, outer)
    }

    /// Gives `block` its place, unless it has one.
    fn claim(&mut self, block: Block<'_>) -> bool {
        !std::mem::replace(&mut self.states[block.ordinal()].is_placed, true)
    }

    fn label_of(&self, block: Block<'_>) -> Id {
        self.lowerer
            .model
            .instruction(block.label())
            .and_then(Instruction::result_id)
            .unwrap_or(Id(0))
    }

    /// Writes `first` and all that follows it at the same level. If `is_in_own_loop`, its loop has been opened.
    fn sequence(&mut self, first: Block<'a>, exits: Exits<'a>, mut is_in_own_loop: bool) {
        // The blocks to write later, the last first, and whether this is their place.
        let (mut pending, mut next) = (Vec::<(Block<'a>, bool)>::new(), Some(first));
        loop {
            let inner = |pending: &[(Block<'a>, bool)]| Exits {
                end: pending.last().map(|it| it.0).or(exits.end),
                ..exits
            };
            let Some(block) = next.take() else {
                let Some((block, is_own)) = pending.pop() else {
                    return;
                };
                next = if is_own {
                    Some(block)
                } else {
                    self.arrive(block, inner(&pending))
                };
                continue;
            };
            let is_opened = std::mem::take(&mut is_in_own_loop);
            let is_loop = !is_opened
                && exits.depth < MAX_NESTING
                && (block.continue_target().is_some() || heads_natural_loop(block));
            if !is_opened && self.states[block.ordinal()].has_label {
                let label = Kind::Label(self.label_of(block));
                self.lowerer.move_to(block.label());
                self.lowerer.push(label);
            }
            let merge = block
                .merge_block()
                .filter(|_| is_loop == block.continue_target().is_some());
            for follower in self
                .joins
                .after(block, is_loop)
                .iter()
                .copied()
                .chain(merge)
                .rev()
                .collect::<smallvec::SmallVec<[_; 2]>>()
            {
                if follower.predecessors().len() > 0 && follower.is_reachable() {
                    pending.push((follower, self.claim(follower)));
                }
            }
            if is_loop {
                self.repeat(
                    block,
                    inner(&pending),
                    merge.is_none_or(Block::is_reachable),
                );
            } else {
                next = self.block(block, inner(&pending));
            }
        }
    }

    /// `can_break` unless the loop's merge block is never reached.
    fn repeat(&mut self, header: Block<'a>, outer: Exits<'a>, can_break: bool) {
        let step = header
            .continue_target()
            .filter(|&it| it != header && it.is_reachable() && self.claim(it));
        let (turn_end, after) = (
            Some(step.unwrap_or(header)),
            outer.end.filter(|_| can_break),
        );
        let exits = Exits {
            end: turn_end,
            break_to: after,
            continue_to: turn_end,
            after_loop: after,
            switch: None,
            depth: outer.depth + 1,
        };
        let saved = (
            std::mem::take(&mut self.has_continue),
            self.flag.take(),
            std::mem::take(&mut self.uses_flag),
        );
        let mut it = Loop {
            body: self.nested(|this| this.sequence(header, exits, true)),
            has_continue: self.has_continue,
            ..Loop::default()
        };
        if let Some(step) = step {
            it.step = self.nested(|this| {
                this.sequence(
                    step,
                    Exits {
                        end: Some(header),
                        continue_to: None,
                        ..exits
                    },
                    false,
                )
            });
        }
        if !it.has_continue {
            it.body.append(&mut it.step);
        }
        let flag = std::mem::replace(&mut self.flag, saved.1);
        (self.has_continue, self.uses_flag) = (saved.0, saved.2);
        let merge = self.merge_instruction(header);
        self.lowerer
            .move_to(merge.map_or(header.label(), Instruction::index));
        let control = merge
            .and_then(Instruction::as_loop_merge)
            .map(|it| it.loop_control.value);
        it.attribute = [
            (LoopControl::Unroll, "unroll"),
            (LoopControl::DontUnroll, "dont_unroll"),
        ]
        .into_iter()
        .find(|it| control.is_some_and(|own| own.contains(it.0)))
        .map(|it| it.1);
        flag.into_iter().for_each(|it| self.set_flag(it, false));
        self.lowerer.push(Kind::Loop(Box::new(it)));
    }

    fn merge_instruction(&self, header: Block<'_>) -> Option<Instruction<'a>> {
        header.heads()?;
        let mut last_first = header
            .indexes()
            .rev()
            .filter_map(|it| self.lowerer.model.module().instruction(it));
        last_first.find(|it| matches!(it.opcode(), Opcode::LoopMerge | Opcode::SelectionMerge))
    }

    fn attribute(&self, header: Block<'_>) -> Option<&'static str> {
        let control = self
            .merge_instruction(header)?
            .as_selection_merge()?
            .selection_control;
        [
            (SelectionControl::Flatten, "flatten"),
            (SelectionControl::DontFlatten, "branch"),
        ]
        .into_iter()
        .find(|it| control.contains(it.0))
        .map(|it| it.1)
    }

    fn set_flag(&mut self, flag: LocalId, value: bool) {
        let (target, value) = (
            self.lowerer.body.mention(flag),
            self.lowerer
                .body
                .expressions
                .integer(ScalarType::Bool, value),
        );
        self.lowerer.assign(target, value);
    }

    /// Writes the instructions of `block`, and gives the block to go on with.
    fn block(&mut self, block: Block<'a>, exits: Exits<'a>) -> Option<Block<'a>> {
        self.states[block.ordinal()].is_written = true;
        let lowerer = &mut *self.lowerer;
        lowerer.is_at_top_of_main = self.is_main_so_far && exits.depth == 0;
        (lowerer.block_start, lowerer.last_effect) = (block.label(), block.label());
        for instruction in lowerer
            .model
            .instructions_in(block.indexes())
            .skip(1)
            .filter(|it| Some(it.index()) != block.terminator())
        {
            lowerer.move_to(instruction.index());
            match instruction.opcode() {
                Opcode::LoopMerge | Opcode::SelectionMerge => {
                    let next = lowerer
                        .model
                        .instructions_in(usize::from(instruction.index()) + 1..block.indexes().end)
                        .find(|it| !matches!(it.opcode(), Opcode::Line | Opcode::NoLine));
                    let lacks_target = block.merge_block().is_none()
                        || instruction.opcode() == Opcode::LoopMerge
                            && block.continue_target().is_none();
                    if lacks_target || next.map(Instruction::index) != block.terminator() {
                        lowerer.comment(in_words(instruction));
                    }
                }
                Opcode::Phi if lowerer.phi(instruction, self.flow).is_some() => {}
                _ => lowerer.instruction(instruction),
            }
        }
        let Some(terminator) = block
            .terminator()
            .and_then(|it| lowerer.model.instruction(it))
        else {
            lowerer.cannot_compile(format_args!("a block has no terminator"));
            lowerer.comment("The block has no terminator.".to_owned());
            return None;
        };
        lowerer.move_to(terminator.index());
        if let Some(it) = terminator.as_branch() {
            return self.edge(block, it.target_label, None, exits);
        }
        let kind = match terminator.op() {
            Op::BranchConditional(it) if it.true_label == it.false_label => {
                return self.edge(block, it.true_label, None, exits);
            }
            Op::BranchConditional(it) => {
                return self.branch(
                    block,
                    terminator,
                    it.condition,
                    [it.true_label, it.false_label],
                    exits,
                );
            }
            Op::Switch(it) => {
                self.switch(block, terminator, it.selector, exits);
                return None;
            }
            Op::Return(_) => Kind::Return(None),
            Op::ReturnValue(it) => Kind::Return(Some(lowerer.value(it.value))),
            Op::Unreachable(_) => {
                Kind::Comment(lowerer.body.expressions.intern("unreachable".to_owned()))
            }
            _ => Kind::Leave(lowerer.exit(terminator)),
        };
        lowerer.has_return |= matches!(kind, Kind::Return(_)) && block.is_reachable();
        self.is_main_so_far &= !matches!(kind, Kind::Return(_));
        lowerer.push(kind);
        None
    }

    fn target(&self, label: Id) -> Option<Block<'a>> {
        self.flow.block_at(
            self.lowerer
                .model
                .definition(label)
                .filter(|it| it.opcode() == Opcode::Label)?
                .index(),
        )
    }

    /// Takes the branch from `from` to `label`, and gives the block there if this is its place.
    fn edge(
        &mut self,
        from: Block<'a>,
        label: Id,
        known: Option<(Id, bool)>,
        exits: Exits<'a>,
    ) -> Option<Block<'a>> {
        let Some(to) = self.target(label) else {
            self.lowerer.cannot_compile(format_args!(
                "a branch leads to {label}, which is not a block of its function"
            ));
            self.lowerer.push(Kind::Goto(label));
            return None;
        };
        self.lowerer.copy_phis(from, to, known);
        self.lowerer
            .move_to(from.terminator().unwrap_or(from.label()));
        self.arrive(to, exits)
    }

    /// The same, and all that follows it there.
    fn path(
        &mut self,
        from: Block<'a>,
        label: Id,
        known: Option<(Id, bool)>,
        exits: Exits<'a>,
    ) -> Vec<Statement> {
        let exits = Exits {
            depth: exits.depth + 1,
            ..exits
        };
        self.nested(|this| {
            this.edge(from, label, known, exits)
                .into_iter()
                .for_each(|it| this.sequence(it, exits, false))
        })
    }

    fn arrive(&mut self, to: Block<'a>, exits: Exits<'a>) -> Option<Block<'a>> {
        let (state, target) = (self.states[to.ordinal()], Some(to));
        let falls_through = exits.end.is_none()
            && state.case_of.is_some()
            && state.case_of == exits.switch.map(Block::ordinal);
        let jump = if target == exits.end {
            return None;
        } else if (target == exits.break_to || target == exits.after_loop)
            && self.only_returns(to)
            && to.merge_of().is_some_and(is_wrapper)
        {
            self.is_main_so_far = false;
            Kind::Return(None)
        } else if target == exits.break_to {
            Kind::Break
        } else if target == exits.continue_to {
            self.has_continue = true;
            Kind::Continue
        } else if target == exits.after_loop {
            let flag = *self.flag.get_or_insert_with(|| {
                self.lowerer
                    .body
                    .add_local(Id(0), Ty::BOOL, Role::Helper("leave_loop"))
            });
            self.set_flag(flag, true);
            self.uses_flag = true;
            Kind::Break
        } else if falls_through && *self.next_case.get_or_insert(to) == to {
            return None;
        } else if self.entries[to.ordinal()] <= 1 && exits.depth < MAX_NESTING && self.claim(to) {
            return target;
        } else if self.only_returns(to) {
            self.is_main_so_far = false;
            Kind::Return(None)
        } else {
            self.goto(to)
        };
        self.lowerer.push(jump);
        None
    }

    fn only_returns(&self, block: Block<'_>) -> bool {
        let last = block
            .terminator()
            .and_then(|it| self.lowerer.model.instruction(it));
        block.indexes().len() == 2 && last.is_some_and(|it| it.opcode() == Opcode::Return)
    }

    fn goto(&mut self, to: Block<'_>) -> Kind {
        self.lowerer
            .cannot_compile(format_args!("its control flow needs `goto`"));
        self.states[to.ordinal()].has_label = true;
        Kind::Goto(self.label_of(to))
    }

    fn branch(
        &mut self,
        block: Block<'a>,
        terminator: Instruction<'_>,
        condition: Id,
        labels: [Id; 2],
        exits: Exits<'a>,
    ) -> Option<Block<'a>> {
        let mut value = self.lowerer.value(condition);
        let is_jump = |label| {
            let target = self.target(label);
            let is_continue = target == exits.continue_to
                && (target != exits.end || exits.depth >= MAX_NESTED_CONTINUES);
            target.is_some()
                && (is_continue
                    || target != exits.end && [exits.break_to, exits.after_loop].contains(&target))
        };
        let attribute = self.attribute(block);
        // A jump is a guard, so that a run of them does not nest.
        let guard = (0..2).find(|&it| is_jump(labels[it]));
        let (then, otherwise) = match guard {
            Some(side) => (
                self.path(
                    block,
                    labels[side],
                    Some((condition, side == 0)),
                    Exits {
                        end: None,
                        switch: None,
                        ..exits
                    },
                ),
                Vec::new(),
            ),
            None => (
                self.path(block, labels[0], Some((condition, true)), exits),
                self.path(block, labels[1], Some((condition, false)), exits),
            ),
        };
        self.lowerer.move_to(terminator.index());
        if guard == Some(1) {
            value = self.lowerer.body.expressions.not(value);
        }
        self.lowerer.push(Kind::If(Box::new(If {
            condition: value,
            then,
            otherwise,
            attribute,
        })));
        guard.and_then(|side| {
            self.edge(block, labels[1 - side], Some((condition, side != 0)), exits)
        })
    }
}
