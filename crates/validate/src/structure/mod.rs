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
