//! The answer to a search: the index of tables, the matches, and the other readings of the term.

use leptos::prelude::*;
use spvlens_protocol::reference::{Choice, List, Match, Matches};

use super::entry::Entry;
use super::pictures::string;
use crate::components::{CopyButton, Groups, grouped};
use crate::route::Tool;

/// Up to this many exact matches start out open. More are better scanned as a list.
pub(super) const MAX_OPEN: u32 = 3;

#[component]
pub(super) fn Results(found: Matches, show_all: Callback<()>) -> impl IntoView {
    let Matches {
        matches,
        total,
        tables,
        readings,
        string: literal,
        index: choices,
        lists,
        ..
    } = found;
    let noun = match (choices.is_empty(), total) {
        (true, 1) => "match",
        (true, _) => "matches",
        (false, 1) => "entry",
        (false, _) => "entries",
    };
    let count = format!("{} {noun}", grouped(total));
    let has_more = matches.len() < total as usize;
    let exact = matches.iter().filter(|found| found.exact);
    // Someone who asks what a feature unlocks wants to see it all before reading any one.
    let is_backwards = exact.clone().all(|found| found.unlocked_by.is_some());
    let are_few = exact.count() <= if is_backwards { 1 } else { MAX_OPEN as usize };
    let are_extensions = !lists.is_empty() && total > 1;
    let copy = |List { label, text, .. }| view! { <CopyButton label text /> }.into_any();
    view! {
        {literal.map(string)}
        {(!choices.is_empty()).then(|| index(&choices))}
        {(!tables.is_empty()).then(|| view! { <div class="entries">{entries(tables, |_| total == 0)}</div> })}
        <div class="list-head" hidden=total == 0>
            <p class="label" role="status">{count.clone()}</p>
            {are_extensions.then(|| lists.into_iter().map(copy).collect_view())}
        </div>
        <div class="entries" class:extensions=are_extensions hidden=total == 0>
            <div class="columns label" aria-hidden="true" hidden=!are_extensions>
                <span class="name">"Extension"</span>
                <span class="status">"Version"</span>
                <span class="allowed">"Khronos allows it in"</span>
                <span class="llvm">"LLVM lists it for"</span>
            </div>
            {entries(matches, |found| total == 1 || (found.exact && are_few))}
        </div>
        <button class="button" hidden=!has_more on:click=move |_| show_all.run(())>"Show all " {count}</button>
        {(!readings.is_empty()).then(|| view! { <dl class="panel readings"><Groups groups=readings /></dl> })}
    }
}

fn entries(matches: Vec<Match>, starts_open: impl Fn(&Match) -> bool) -> AnyView {
    let entry = |found: Match| {
        let starts_open = starts_open(&found);
        // Each is built afresh, or an entry would inherit the state of the one that stood there.
        move || view! { <Entry found=found.clone() starts_open /> }
    };
    matches.into_iter().map(entry).collect_view().into_any()
}

fn index(tables: &[Choice]) -> AnyView {
    let link = |table: &Choice| {
        let (label, count) = (table.label.clone(), table.count.map(grouped));
        view! { <a class="type" href=Tool::Reference.link(&table.term)>{label} " " <small>{count}</small></a> }
    };
    let group = |tables: &[Choice]| {
        view! {
            <dt>{tables[0].group.clone()}</dt>
            <dd class="tokens names">{tables.iter().map(link).collect_view()}</dd>
        }
    };
    let groups = tables.chunk_by(|a, b| a.group == b.group);
    view! { <dl class="panel table-index">{groups.map(group).collect_view()}</dl> }.into_any()
}
