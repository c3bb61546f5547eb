//! Static single assignment: a definition lies on every path to each of its uses.

use spvlens_model::Block;

use super::Graph;
use crate::prelude::*;

impl Graph<'_> {
    pub(super) fn block_order(self) -> Checked {
        match self.flow.blocks().find_map(|block| {
            Some((
                block,
                block
                    .immediate_dominator()
                    .filter(|it| it.ordinal() > block.ordinal())?,
            ))
        }) {
            Some((block, dominator)) => Err(fault!(
                "block-order",
                "the block {} comes after {}, which it dominates",
                self.name(dominator),
                self.name(block)
            )
            .at(dominator.label())
            .related(block.label(), "the block that it dominates")
            .section("LogicalLayout")
            .fix(format!("move it before {}", self.name(block)))),
            None => Ok(()),
        }
    }

    /// Each `OpPhi` has one value for each predecessor.
    pub(super) fn phis(self) {
        for block in self.flow.blocks().skip(1) {
            let head = self
                .cx
                .model
                .instructions_in(block.indexes())
                .skip(1)
                .take_while(|it| {
                    matches!(
                        it.opcode(),
                        Opcode::Phi | Opcode::Line | Opcode::NoLine | Opcode::ExtInst
                    )
                });
            for (instruction, phi) in head.filter_map(|it| Some((it, it.as_phi()?))) {
                self.cx.check(instruction, |_| self.parents(block, phi));
            }
        }
    }

    fn parents(self, block: Block<'_>, phi: op::Phi<'_>) -> Checked {
        let (mut unnamed, cx) = (
            Vec::from_iter(block.predecessors().map(|it| (it, true))),
            self.cx,
        );
        for (_, id) in phi.incoming.iter() {
            let wrong = |rest: String| {
                fault!(
                    "phi-parents",
                    "`OpPhi` has a value for {}, {rest}",
                    cx.name(id)
                )
                .operand(id)
            };
            let position = self.block(id).and_then(|parent| {
                unnamed
                    .binary_search_by_key(&parent.ordinal(), |it| it.0.ordinal())
                    .ok()
            });
            let position = position
                .ok_or_else(|| wrong(format!("which does not branch to {}", self.name(block))))?;
            require!(
                std::mem::take(&mut unnamed[position].1),
                wrong("and then a second value for the same block".into())
            );
        }
        match unnamed.into_iter().find(|it| it.1) {
            Some((parent, _)) => Err(fault!(
                "phi-parents",
                "`OpPhi` has no value for {}, which branches to {}",
                self.name(parent),
                self.name(block)
            )
            .related(parent.label(), "the predecessor")),
            None => Ok(()),
        }
    }

    pub(super) fn uses(self) {
        let (cx, module) = (self.cx, self.cx.model.module());
        let first_local = cx
            .model
            .functions()
            .next()
            .map_or(0, |it| it.indexes().start);
        let head = self.function.indexes().start
            ..self.flow.blocks().next().map_or(0, |it| it.indexes().end);
        for block in self.flow.blocks() {
            let own = block.indexes();
            // The entry block dominates all, and most ids of other blocks are its variables.
            let is_certain =
                |index: usize| index < first_local || own.contains(&index) || head.contains(&index);
            let may_be_foreign = |&word: &u32| {
                module
                    .definition_index(Id(word))
                    .is_some_and(|it| !is_certain(it))
            };
            for user in cx.model.instructions_in(own.clone()) {
                if let Some(phi) = user.as_phi().filter(|_| block.is_reachable()) {
                    for (value, parent) in phi.incoming.iter() {
                        self.block(parent)
                            .into_iter()
                            .for_each(|parent| self.use_in(parent, user, value));
                    }
                } else if user.opcode() != Opcode::Line
                    && user.words()[1..].iter().any(may_be_foreign)
                {
                    user.for_each_used_id(|id| {
                        if may_be_foreign(&id.0) {
                            self.use_in(block, user, id);
                        }
                    });
                }
            }
        }
    }

    /// Checks that `id` is there at the end of `block`.
    fn use_in(self, block: Block<'_>, user: Instruction<'_>, id: Id) {
        let cx = self.cx;
        if cx.is_faulty(user.index()) {
            return;
        }
        let Some(definition) = cx.model.definition(id).filter(|it| {
            !matches!(it.opcode(), Opcode::Label | Opcode::Function)
                && !cx.model.is_global(it.index())
        }) else {
            return;
        };
        let fault = match self.flow.block_at(definition.index()) {
            Some(home) if !block.is_reachable() || home.dominates(block) => return,
            Some(home) => fault!(
                "not-dominated",
                "{} is used in {}, which is not dominated by its definition in {}",
                cx.name(id),
                self.name(block),
                self.name(home)
            )
            .fix("define it in a block that dominates the use, or join the paths with `OpPhi`"),
            None if self.function.indexes().contains(&definition.index().into()) => return,
            // What stands between functions belongs to none.
            None if definition.is_non_semantic() && !block.is_reachable() => return,
            None => fault!(
                "foreign-value",
                "{} is defined in another function",
                cx.name(id)
            )
            .fix("pass it as an argument"),
        };
        cx.report_apart(
            Some(user),
            fault.operand(id).section("UniversalValidationRules"),
        );
        cx.distrust_id(id);
    }
}
