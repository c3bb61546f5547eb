//! The answer to a search: the index of tables, the matches, and the other readings of the term.

use leptos::prelude::*;
use spvlens_protocol::reference::{Choice, List, Page};

use super::entry::{Entry, Shown};
use super::pictures::string;
use crate::components::{CopyButton, Groups, deferred_while_typing, grouped};
use crate::route::Tool;

/// Up to this many exact matches start out open. More are better scanned as a list.
pub(super) const MAX_OPEN: u32 = 3;

/// So many rows are drawn at once after a key, and the rest a frame later.
const FIRST_ROWS: usize = 16;

/// Each element follows only what it shows, so that a key redraws no more than it changes.
#[component]
pub(super) fn Results(page: Memo<Page>, show_all: Callback<()>) -> impl IntoView {
    let literal = Memo::new(move |_| page.read().string.clone());
    let choices = Memo::new(move |_| page.read().index.clone());
    let readings = Memo::new(move |_| page.read().readings.clone());
    let total = move || page.read().total;
    let count = move || {
        let noun = match (choices.read().is_empty(), total()) {
            (true, 1) => "match",
            (true, _) => "matches",
            (false, 1) => "entry",
            (false, _) => "entries",
        };
        format!("{} {noun}", grouped(total()))
    };
    let tables = Memo::new(move |_| {
        let tables = page.read().tables.clone().into_iter();
        tables.map(|table| (table, total() == 0)).collect()
    });
    let rows = Memo::new(move |_| shown_rows(&page.read()));
    let are_extensions = move || !page.read().lists.is_empty();
    let copy = |List { label, text, .. }| view! { <CopyButton label text /> };
    let has_more = move || page.read().rows.len() < total() as usize;
    view! {
        {move || literal.get().map(string)}
        {move || (!choices.read().is_empty()).then(|| index(&choices.read()))}
        <div class="entries" hidden=move || page.read().tables.is_empty()>{entries(tables)}</div>
        <div class="list-head" hidden=move || total() == 0>
            <p class="label" role="status">{count}</p>
            {move || page.read().lists.clone().into_iter().map(copy).collect_view()}
        </div>
        <div class="entries" class:extensions=are_extensions hidden=move || total() == 0>
            <div class="columns label" aria-hidden="true">
                <span class="name">"Extension"</span>
                <span>"Version"</span>
                <span>"Khronos allows it in"</span>
                <span>"LLVM lists it for"</span>
            </div>
            {entries(rows)}
        </div>
        <button class="button" hidden=move || !has_more() on:click=move |_| show_all.run(())>
            "Show all " {count}
        </button>
        <dl class="panel readings" hidden=move || readings.read().is_empty()>
            {move || view! { <Groups groups=readings.get() /> }}
        </dl>
    }
}

fn shown_rows(page: &Page) -> Vec<Shown> {
    let exact = page.rows.iter().filter(|row| row.exact);
    // Someone who asks what a feature unlocks wants to see it all before reading any one.
    let is_backwards = exact.clone().all(|row| row.unlocked_by.is_some());
    let are_few = exact.count() <= if is_backwards { 1 } else { MAX_OPEN as usize };
    let rows = page.rows.iter();
    rows.map(|row| (row.clone(), page.total == 1 || (row.exact && are_few)))
        .collect()
}

/// Places are kept and refilled, which costs far less than building new rows.
fn entries(rows: Memo<Vec<Shown>>) -> AnyView {
    let later_rows = deferred_while_typing(rows);
    let count = move || match rows.read().len() {
        count @ ..=FIRST_ROWS => count,
        _ => later_rows.read().len().max(FIRST_ROWS),
    };
    let place = move |index: usize| {
        let rows = if index < FIRST_ROWS { rows } else { later_rows };
        let shown = Memo::new(move |_| rows.read().get(index).cloned().unwrap_or_default());
        view! { <Entry shown /> }
    };
    view! { <For each=move || 0..count() key=|index| *index children=place /> }.into_any()
}

fn index(tables: &[Choice]) -> AnyView {
    let link = |table: &Choice| {
        let (label, count) = (table.label.clone(), table.count.map(grouped));
        view! { <a class="type" href=Tool::Reference.link(&table.term)>{label} " " <small>{count}</small></a> }
    };
    let group = |tables: &[Choice]| {
        view! {
            <dt>{tables[0].group.clone()}</dt>
            <dd class="tokens">{tables.iter().map(link).collect_view()}</dd>
        }
    };
    let groups = tables.chunk_by(|a, b| a.group == b.group);
    view! { <dl class="panel table-index">{groups.map(group).collect_view()}</dl> }.into_any()
}
