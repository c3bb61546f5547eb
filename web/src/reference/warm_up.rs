//! The first search builds indexes, and the browser compiles each function when it is first called. The
//! first key should not wait for either.

use std::cell::Cell;

use leptos::prelude::*;
use spvlens_protocol::reference::Browse;

use super::entry::Entry;
use crate::engine::{Stale, use_answer};

/// A search that matches nearly everything, one for a table, and one for an instruction.
const TERMS: [&str; 3] = ["o", "op", "opload"];

thread_local! {
    /// How many of them have been made. It lasts while other tools are shown.
    static DONE: Cell<usize> = const { Cell::new(0) };
}

/// Makes a few searches for as long as `idle_request` gives one to follow, and draws an entry of each outside the document.
pub(super) fn warm_up(idle_request: impl Fn() -> Option<Browse> + Send + Sync + 'static) {
    let done = RwSignal::new(DONE.get());
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        let term = (*TERMS.get(done.get())?).to_owned();
        idle_request().map(|request| Browse { term, ..request })
    });
    Effect::new(move || {
        let Some(latest) = answer.latest.get() else {
            return;
        };
        if let Some(row) = latest.answer.rows.first().cloned() {
            let shown = Memo::new(move |_| (row.clone(), row.details.is_some()));
            drop(untrack(|| view! { <Entry shown /> }.into_any().build()));
        }
        DONE.set(DONE.get() + 1);
        done.set(DONE.get());
    });
}
