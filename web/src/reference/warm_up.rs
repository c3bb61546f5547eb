//! The first search builds indexes, and the browser compiles each function when it is first called. The
//! first key should not wait for either.

use leptos::prelude::*;
use spvlens_protocol::reference::{Browse, Page};

use super::entry::Entry;
use crate::engine::Connection;

/// A search that matches nearly everything, one for a table, and one for an instruction.
const TERMS: [&str; 3] = ["o", "op", "opload"];

/// Makes a few searches like `request`, and draws an entry of each outside the document.
pub(super) fn warm_up(request: Browse) {
    let connection: Connection = expect_context();
    let answer = RwSignal::new(Page::default());
    for term in TERMS.map(str::to_owned) {
        let request = Browse {
            term,
            ..request.clone()
        };
        connection.ask(request, None, move |page| {
            _ = answer.try_set(page.unwrap_or_default());
        });
    }
    Effect::new(move || {
        if let Some(row) = answer.read().rows.first().cloned() {
            let shown = Memo::new(move |_| (row.clone(), row.details.is_some()));
            drop(untrack(|| view! { <Entry shown /> }.into_any().build()));
        }
    });
}
