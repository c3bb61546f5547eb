//! Control flow: branches, dominance, and the structure that a shader must have.

pub(crate) mod branches;
mod dominance;
mod structured;
mod switches;

use spvlens_grammar::enumerants::ExecutionMode;
use spvlens_model::{Block, ConstructKind, ControlFlow, Function, branch_targets, is_terminator};

use crate::prelude::*;

/// A function whose blocks are well formed.
#[derive(Clone, Copy)]
struct Graph<'c> {
    cx: &'c Context<'c>,
    function: Function<'c>,
    flow: &'c ControlFlow,
}

pub(crate) fn check_module(cx: &Context<'_>) {
    let shapes_flow = |opcode| {
        is_terminator(opcode)
            || matches!(
                opcode,
                Opcode::Label | Opcode::FunctionEnd | Opcode::LoopMerge | Opcode::SelectionMerge
            )
    };
    for function in cx.model.functions() {
        let is_damaged = |it: Instruction<'_>| {
            (shapes_flow(it.opcode()) || it.opcode().entry().is_none())
                && (cx.is_faulty(it.index()) || branches::labels(it).any(|id| cx.is_suspect(id)))
        };
        if cx.has_errors_or_doubts() && function.instructions().any(is_damaged) {
            continue;
        }
        let graph = Graph {
            cx,
            function,
            flow: function.control_flow(),
        };
        if let Err(fault) = graph.targets() {
            graph.report(fault);
            continue;
        }
        graph.phis();
        let structure = if cx.has(Capability::Shader) {
            graph.structure()
        } else {
            Ok(())
        };
        // A wrong branch also changes what dominates what.
        match structure
            .and_then(|()| graph.block_order())
            .and_then(|()| graph.reconvergence())
        {
            Ok(()) => graph.uses(),
            // A merge that is left out changes no branch.
            Err(fault) if fault.0.code == "no-merge" => {
                graph.report(fault);
                graph.uses();
            }
            Err(fault) => graph.report(fault),
        }
    }
}

impl<'c> Graph<'c> {
    fn report(self, fault: Fault) {
        let fault = if fault.0.section.is_some() {
            fault
        } else {
            fault.section("StructuredControlFlow")
        };
        self.cx
            .report_apart(self.function.instructions().next(), fault);
    }

    fn label(self, block: Block<'_>) -> Id {
        self.cx
            .model
            .instruction(block.label())
            .and_then(Instruction::result_id)
            .unwrap_or(Id(0))
    }

    fn name(self, block: Block<'_>) -> String {
        self.cx.name(self.label(block))
    }

    /// The block of this function whose label is `id`.
    fn block(self, id: Id) -> Option<Block<'c>> {
        self.flow.block_at(
            self.cx
                .model
                .definition(id)
                .filter(|it| it.opcode() == Opcode::Label)?
                .index(),
        )
    }

    fn terminator(self, block: Block<'_>) -> Option<Instruction<'c>> {
        self.cx.model.instruction(block.terminator()?)
    }

    /// Each label that a branch or a merge instruction names is a block that it may name.
    fn targets(self) -> Checked {
        for block in self.flow.blocks() {
            let merge = block
                .heads()
                .and(block.terminator())
                .and_then(|it| self.cx.model.module().instruction(usize::from(it) - 1));
            for (user, id) in merge
                .into_iter()
                .chain(self.terminator(block))
                .flat_map(|user| branches::labels(user).map(move |id| (user, id)))
            {
                let wrong =
                    |fault: Fault| fault.at(user.index()).operand(id).section("ControlFlow");
                let target = self.block(id).ok_or_else(|| {
                    wrong(fault!(
                        "foreign-block",
                        "the block {} is in another function",
                        self.cx.name(id)
                    ))
                })?;
                require!(
                    target.ordinal() > 0 || !is_terminator(user.opcode()),
                    wrong(fault!(
                        "branch-to-entry",
                        "{} branches to {}, the first block of the function, which only a call may enter",
                        self.name(block),
                        self.name(target)
                    ))
                );
            }
            if let Some((merge, other)) = block
                .merge_block()
                .and_then(|it| Some((it, it.merge_of().filter(|&it| it != block)?)))
            {
                let fault = fault!(
                    "shared-merge",
                    "{} is the merge block of both {} and {}; each header needs its own",
                    self.name(merge),
                    self.name(block),
                    self.name(other)
                );
                return Err(fault
                    .at(other.label())
                    .related(block.label(), "the other header")
                    .related(merge.label(), "the merge block"));
            }
        }
        Ok(())
    }

    /// SPV_KHR_maximal_reconvergence lets paths meet only where the structure says so.
    fn reconvergence(self) -> Checked {
        let mode = ExecutionMode::MaximallyReconvergesKHR;
        let Some(entry_point) = self
            .cx
            .entry_point_reaching(self.function, mode.name(), &|it| it.has_mode(mode))
        else {
            return Ok(());
        };
        for block in self.flow.blocks() {
            let wrong = |rest: &str| {
                fault!(
                    "reconvergence",
                    "the entry point has `{mode}`, so {} {rest}",
                    self.name(block)
                )
                .related(entry_point, "the entry point")
            };
            if let Some(branch) = self.terminator(block).filter(|&it| {
                it.opcode() == Opcode::BranchConditional
                    && branch_targets(it).len() > block.successors().len()
            }) {
                return Err(wrong("cannot have one target for both conditions").at(branch.index()));
            }
            let is_case = || {
                block.predecessors().any(|it| {
                    self.terminator(it)
                        .is_some_and(|it| it.opcode() == Opcode::Switch)
                })
            };
            let may_join = || {
                block.heads() == Some(ConstructKind::Loop)
                    || block.merge_of().or(block.continue_of()).is_some()
                    || is_case()
            };
            require!(block.predecessors().len() < 2 || may_join(), wrong("cannot have several predecessors: it is not a loop header, merge block, continue target or case").at(block.label()));
        }
        Ok(())
    }
}
