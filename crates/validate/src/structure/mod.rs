//! What all other rules take for granted: the words, the order of instructions, and the ids.

pub(crate) mod capabilities;
pub(crate) mod encoding;
mod ids;
mod order;

pub(crate) use self::ids::only_describes;
use crate::prelude::*;

pub(crate) fn check_module(cx: &Context<'_>) {
    encoding::check_module(cx);
    let dangling = ids::check_module(cx);
    // A label or a function that is missing shows in the structure too, and that error says more.
    if order::check_module(cx) {
        dangling
            .into_iter()
            .for_each(|(user, fault)| cx.report_apart(Some(user), fault));
    }
}

pub(crate) fn forward_references(c: Check<'_>, op: &Op<'_>) -> Checked {
    if let Op::ExtInstWithForwardRefsKHR(it) = op {
        require!(
            it.operands.iter().any(|id| c
                .model
                .definition(id)
                .is_none_or(|it| it.index() >= c.instruction.index())),
            fault!(
                "no-forward-reference",
                "`OpExtInstWithForwardRefsKHR` refers to nothing that comes later"
            )
            .fix("use `OpExtInst`")
        );
    }
    Ok(())
}
