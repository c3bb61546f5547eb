//! `NonSemantic.Graph.DebugInfo`.

use spvlens_module::op::graph_debug_info::{DebugOperation, DebugTensor, Op as Debug};

use super::{expect_literal, wrong_source};
use crate::prelude::*;

/// The members of a struct that are looked at. Any number of instructions may describe one struct.
const MAX_MEMBERS: usize = 256;

pub(super) fn check(c: Check<'_>) -> Checked {
    c.expect_result(Opcode::TypeVoid.into())?;
    let name = match Debug::of(c.instruction) {
        Some(Debug::DebugGraph(it)) => c
            .expect_definition(it.graph, "graph", &[Opcode::GraphARM])
            .and(Ok(it.name)),
        Some(Debug::DebugOperation(it)) => operation(c, it).and(Ok(it.name)),
        Some(Debug::DebugTensor(it)) => tensor(c, it).and(Ok(it.name)),
        None => return Ok(()),
    };
    c.expect_definition(name?, "name", &[Opcode::String])
        .map(drop)
}

fn operation(c: Check<'_>, it: DebugOperation<'_>) -> Checked {
    let Some(Debug::DebugGraph(described)) = c.model.definition(it.debug_graph).and_then(Debug::of)
    else {
        return Err(wrong_source(
            c,
            it.debug_graph,
            "debug_graph",
            "from `DebugGraph`",
        ));
    };
    require!(
        !it.instructions.is_empty(),
        fault!(
            "debug-operation-empty",
            "{c} lists no instruction; it must list at least one"
        )
    );
    let graph_of = |id| crate::graphs::containing(c.context, c.model.definition(id)?.index());
    match it
        .instructions
        .iter()
        .find(|&it| graph_of(it) != Some(described.graph))
    {
        Some(id) => Err(fault!(
            "debug-operation-outside-graph",
            "{c} lists {}, which is not defined within {}",
            c.name(id),
            c.name(described.graph)
        )
        .operand(id)),
        None => Ok(()),
    }
}

fn tensor(c: Check<'_>, it: DebugTensor) -> Checked {
    let ty = c.type_of(it.tensor);
    let is_tensor = |it: Ty<'_>| it.is(Opcode::TypeTensorARM);
    let is_composite = if ty.is_array() {
        ty.part().is_some_and(is_tensor)
    } else {
        ty.member_count() > 0 && ty.members().take(MAX_MEMBERS).all(is_tensor)
    };
    match it.index {
        Some(index) => {
            require!(
                is_composite,
                c.wrong_operand(
                    it.tensor,
                    "tensor",
                    "an array or a struct of tensors, since there is an index"
                )
            );
            expect_literal(c, index, "index")
        }
        None => c
            .expect_operand(it.tensor, "tensor", Opcode::TypeTensorARM.into())
            .map_err(|fault| {
                if is_composite {
                    fault.fix("add the index of one of its tensors")
                } else {
                    fault
                }
            }),
    }
}
