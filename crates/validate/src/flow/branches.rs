//! The operands of branches, merge instructions and `OpPhi`.

use spvlens_grammar::enumerants::LoopControl as L;
use spvlens_model::branch_targets;
use spvlens_module::op::loop_control;

use crate::prelude::*;
use Opcode as O;

/// The labels that a branch or a merge instruction names.
pub(super) fn labels(instruction: Instruction<'_>) -> impl Iterator<Item = Id> {
    let words = instruction.words();
    let (named, cases) = match instruction.opcode() {
        O::Branch | O::SelectionMerge => (words.get(1..2), Vec::new()),
        O::BranchConditional => (words.get(2..4), Vec::new()),
        O::LoopMerge => (words.get(1..3), Vec::new()),
        O::Switch => (None, branch_targets(instruction)),
        _ => (None, Vec::new()),
    };
    named
        .into_iter()
        .flatten()
        .map(|&it| Id(it))
        .chain(cases.into_iter().map(|it| it.0))
}

pub(crate) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::Branch(_) | Op::SelectionMerge(_) => {}
        Op::BranchConditional(it) => {
            // A wrong condition leaves the graph as it is, so that can still be checked.
            c.check_apart(c.instruction, |c| {
                c.expect_operand(it.condition, "condition", BOOL.into())
            });
            let weights = it.branch_weights.len();
            require!(
                matches!(weights, 0 | 2),
                fault!(
                    "branch-weights",
                    "the number of branch weights in {c} is {weights}; it must be 2 or 0"
                )
            );
            require!(
                it.true_label != it.false_label || !c.is_at_least(6),
                fault!(
                    "same-targets",
                    "both targets of {c} are {}; from SPIR-V 1.6 on they must differ",
                    c.name(it.true_label)
                )
                .named_operand(it.false_label, "false_label")
            );
        }
        Op::Switch(it) => {
            expect!(c, it, selector: INT);
            c.limit(
                "cases",
                c.instruction.cases().len(),
                c.options.limits.switch_branches,
            )?;
        }
        Op::LoopMerge(it) => loop_merge(c, it)?,
        Op::Phi(it) => return phi(c, it),
        _ => return Ok(()),
    }
    labels(c.instruction).try_for_each(|id| c.expect_definition(id, "", &[O::Label]).map(drop))
}

fn loop_merge(c: Check<'_>, it: &op::LoopMerge<'_>) -> Checked {
    let wrong = |what: &str| {
        fault!(
            "loop-merge",
            "the merge block {} is also the loop's {what}; it must be a block of its own",
            c.name(it.merge_block)
        )
        .named_operand(it.merge_block, "merge_block")
    };
    require!(
        it.merge_block != it.continue_target,
        wrong("continue target")
    );
    let header = c
        .function()
        .and_then(|it| it.control_flow().block_at(c.instruction.index()))
        .map(|it| it.label());
    require!(
        header != c.model.definition(it.merge_block).map(Instruction::index),
        wrong("header")
    );
    let control = it.loop_control.value;
    if let Some(other) = [L::Unroll, L::PeelCount, L::PartialCount]
        .into_iter()
        .find(|&it| control.contains(it | L::DontUnroll))
    {
        return Err(fault!(
            "loop-control",
            "the loop has both `{}` and `DontUnroll`, which contradict each other",
            other.name()
        ));
    }
    let multiple = it
        .loop_control
        .get::<loop_control::IterationMultiple>()
        .map(|it| it.literal_integer);
    require!(
        multiple != Some(0),
        fault!(
            "loop-control",
            "the loop's `IterationMultiple` is 0; it must be at least 1"
        )
    );
    Ok(())
}

fn phi(c: Check<'_>, it: &op::Phi<'_>) -> Checked {
    c.expect_value()?;
    let is_texture = matches!(
        c.result.opcode,
        O::TypeImage | O::TypeSampler | O::TypeSampledImage
    ) && c.has(Capability::Shader)
        || c.result.opcode == O::TypeSampledImage;
    require!(
        !is_texture || c.options.before_hlsl_legalization || c.has(Capability::BindlessTextureNV),
        c.wrong_result("of a type that can be chosen at run time")
    );
    it.incoming.iter().try_for_each(|(value, parent)| {
        c.expect_operand(value, "", c.same_as_result())?;
        c.expect_definition(parent, "", &[O::Label]).map(drop)
    })
}
