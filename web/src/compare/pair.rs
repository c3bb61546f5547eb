//! Two open modules: their summary, and their differences below it.

use leptos::prelude::*;
use spvlens_protocol::compare::{Compare, Pair};

use super::address::Address;
use super::differences::Differences;
use super::{landing, summary};
use crate::components::Status;
use crate::engine::{Stale, use_answer};
use crate::workspace::Document;

pub(super) fn view(address: Address, documents: [Document; 2]) -> AnyView {
    let answer = use_answer(documents[0].connection(), Stale::Drop, move || {
        let pair = Pair {
            old: documents[0].number(),
            new: documents[1].number(),
            ignore_debug: address.ignores_debug(),
        };
        Some(Compare { pair })
    });
    let shows_same = RwSignal::new(false);
    // The lines wait for the summary, so that Cancel leaves no request that would start the work again.
    let pair = Memo::new(move |_| {
        let latest = answer.latest.get()?;
        (!latest.answer.same || shows_same.get()).then_some(latest.request.pair)
    });
    let differences = Differences::new(address, documents, pair);
    let has_lines = Memo::new(move |_| pair.read().is_some());
    view! {
        {landing::related_links(address, documents)}
        <div class="comparison">
            {summary::view(answer, differences, shows_same)}
            <Status progress=answer.progress />
            {move || has_lines.get().then(|| untrack(|| differences.view()))}
        </div>
    }
    .into_any()
}
