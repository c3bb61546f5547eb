//! Phis as variables: each edge into a block assigns them, and the block starts by reading them.
//!
//! A phi's result is thus a value like any load's, and gets a variable of its own if the phi's is assigned again while
//! that is still needed. So any phis of different blocks may share a variable. Those do that hand one quantity on, such
//! as a sum in nested loops.

use spvlens_grammar::Opcode;
use spvlens_model::{Block, ConstructKind, ControlFlow, Function};
use spvlens_module::{Id, Instruction, InstructionIndex};

use super::Lowerer;
use crate::HashMap;
use crate::expression::Expr;
use crate::statement::{Kind, LocalId, Role};

#[derive(Default)]
pub(super) struct Phis {
    variables: HashMap<InstructionIndex, LocalId>,
    /// What each edge assigns, by the labels of its two blocks.
    copies: HashMap<(InstructionIndex, InstructionIndex), Vec<(InstructionIndex, Id)>>,
}

/// Where each phi is used, in order. Another phi uses it at the end of the block that it comes from.
type Uses = HashMap<Id, Vec<usize>>;

impl Lowerer<'_, '_> {
    pub(super) fn find_phis(&mut self, function: Function<'_>, phis: &[Instruction<'_>]) {
        let flow = function.control_flow();
        let phis = Vec::from_iter(
            phis.iter()
                .filter_map(|it| Some((it.index(), it.as_phi()?, flow.block_at(it.index())?))),
        );
        if phis.is_empty() {
            return;
        }
        let model = self.model;
        let block_of = |id| flow.block_at(model.definition(id)?.index());
        let mut uses = Uses::from_iter(phis.iter().map(|it| (it.1.result, Vec::new())));
        for instruction in function
            .instructions()
            .filter(|it| it.opcode() != Opcode::Phi && !it.is_debug_info())
        {
            instruction.for_each_used_id(|id| {
                uses.get_mut(&id)
                    .into_iter()
                    .for_each(|it| it.push(instruction.index().into()))
            });
        }
        // For a phi, an earlier one that takes it on a back edge.
        let mut takers = HashMap::default();
        for &(row, phi, block) in &phis {
            for (value, from) in phi
                .incoming
                .iter()
                .filter_map(|it| Some((it.0, block_of(it.1)?)))
            {
                self.phis
                    .copies
                    .entry((from.label(), block.label()))
                    .or_default()
                    .push((row, value));
                uses.get_mut(&value)
                    .into_iter()
                    .for_each(|it| it.push(from.indexes().end - 1));
                if from.label() >= block.label() {
                    takers.entry(value).or_insert(phi.result);
                }
            }
        }
        uses.values_mut().for_each(|it| it.sort_unstable());

        let mut last_blocks = HashMap::default();
        for &(row, phi, block) in &phis {
            self.move_to(row);
            let is_case = block.predecessors().any(|it| {
                it.heads() == Some(ConstructKind::Switch) && it.merge_block() != Some(block)
            });
            let relatives = takers
                .get(&phi.result)
                .copied()
                .into_iter()
                .chain(phi.incoming.iter().map(|it| it.0));
            let shared = relatives.filter(|_| !is_case).find_map(|other| {
                let variable = *self.phis.variables.get(&model.definition(other)?.index())?;
                let is_alike = self.body[variable].ty == self.type_of(phi.result)
                    && self.body[variable].is_relaxed == self.is_relaxed(phi.result);
                (is_alike
                    && last_blocks.get(&variable) != Some(&block.ordinal())
                    && !is_needed_in(uses.get(&other)?, block_of(other)?, block))
                .then_some(variable)
            });
            let variable = shared.unwrap_or_else(|| {
                self.local_variable(phi.result, model.type_of(phi.result), Role::Phi)
            });
            if shared.is_some() || block.is_loop_header() {
                self.body[variable].role = Role::SharedPhi;
            }
            last_blocks.insert(variable, block.ordinal());
            self.phis.variables.insert(row, variable);
        }
    }

    pub(super) fn phi(&mut self, instruction: Instruction<'_>, flow: &ControlFlow) -> Option<()> {
        let value = self
            .body
            .mention(*self.phis.variables.get(&instruction.index())?);
        // No edge assigns what comes from a block that does not branch here.
        let block = flow.block_at(instruction.index())?;
        let is_edge = |label| {
            self.model
                .definition(label)
                .and_then(|it| flow.block_at(it.index()))
                .is_some_and(|it| it.branches_to(block))
        };
        if !instruction
            .as_phi()?
            .incoming
            .iter()
            .all(|it| is_edge(it.1))
        {
            self.comment(crate::print::in_words(instruction));
        }
        self.define(instruction, value);
        Some(())
    }

    /// Assigns the phis of `to`. On this edge the Boolean `known` has the value that comes with it.
    pub(super) fn copy_phis(&mut self, from: Block<'_>, to: Block<'_>, known: Option<(Id, bool)>) {
        let mut copies: Vec<(Expr, Expr)> = Vec::new();
        for (row, value) in self
            .phis
            .copies
            .get(&(from.label(), to.label()))
            .cloned()
            .unwrap_or_default()
        {
            let (variable, definition) = (self.phis.variables[&row], self.model.definition(value));
            self.move_to(row);
            if definition.is_some_and(|it| it.opcode() == Opcode::Undef) {
                self.body[variable].may_carry = true;
                continue;
            }
            let value = match known.and_then(|it| self.implied(it, value)) {
                Some(truth) => self
                    .body
                    .expressions
                    .integer(spvlens_fold::ScalarType::Bool, truth),
                None => self.value(value),
            };
            copies.push((self.body.mention(variable), value));
        }
        match copies[..] {
            [] => {}
            [(target, value)] => self.assign(target, value),
            _ => self.push(Kind::Copies(copies)),
        }
    }

    /// What `value` is, given what `condition` is. glslang writes `&&` and `||` so.
    fn implied(&self, (condition, truth): (Id, bool), value: Id) -> Option<bool> {
        let opposite = self
            .model
            .definition(condition)?
            .as_logical_not()
            .map(|it| it.operand);
        (value == condition)
            .then_some(truth)
            .or((opposite == Some(value)).then_some(!truth))
    }
}

/// Whether a phi of `own` with these uses seems to be needed still when `later` starts. A wrong guess costs a copy.
fn is_needed_in(uses: &[usize], own: Block<'_>, later: Block<'_>) -> bool {
    let start = later.indexes().start;
    // What follows a loop that has `later` sees the phi as its header left it.
    let loop_end = own
        .continue_target()
        .and(own.merge_block())
        .map(|it| it.indexes().start)
        .filter(|&it| it > start);
    uses.get(uses.partition_point(|&it| it < start))
        .is_some_and(|&it| it < loop_end.unwrap_or(usize::MAX))
}
