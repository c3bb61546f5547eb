//! The views of a module, each of which stands beside its listing, and what they have in common.

use leptos::prelude::*;
use spvlens_protocol::inspect::{Row, Rows};

use crate::chunks::{self, Chunk};
use crate::components::{deferred_signal, segments};
use crate::engine::{Stale, use_answer};
use crate::workspace::{Document, View};

/// What stands beside the listing.
pub(super) fn pane(document: Document, view: View) -> AnyView {
    match view {
        View::Listing => selection_pane(document),
        View::Code => chunks::show(Chunk::Code),
        View::Problems => chunks::show(Chunk::Problems),
        View::Requirements => chunks::show(Chunk::Needs),
        View::Interface => chunks::show(Chunk::Interface),
        View::Graph | View::Source | View::Bytes => chunks::show(Chunk::Pictures),
    }
}

/// Its code is downloaded with the first selection.
fn selection_pane(document: Document) -> AnyView {
    let selected = deferred_signal(document.view.selected.read_only());
    let has_selection = Memo::new(move |_| selected.read().is_some());
    view! {
        <aside class="selection" aria-label="Selection" tabindex="0">
            <p class="empty" hidden=has_selection>
                "Select a row to see its operands, its type and its uses. Click an id to go to its definition, or a name to look it up."
            </p>
            {move || has_selection.get().then(|| chunks::show(Chunk::Selection))}
        </aside>
    }
    .into_any()
}

/// Buttons for the values of a setting, and the index of the chosen one. The first is the default.
pub(super) fn choice(
    document: Document,
    key: &'static str,
    label: &'static str,
    choices: &'static [&'static str],
) -> (AnyView, Memo<usize>) {
    let word = |choice: &str| choice.to_lowercase().replace(' ', "-");
    let chosen = Memo::new(move |_| {
        let setting = document.setting(key);
        choices
            .iter()
            .position(|it| word(it) == setting)
            .unwrap_or(0)
    });
    let choose =
        move |index: usize| document.set(key, &word(if index == 0 { "" } else { choices[index] }));
    (
        segments(label, choices, chosen.into(), Callback::new(choose)),
        chosen,
    )
}

/// The selected row, as the engine has it.
pub(super) fn use_selected_row(document: Document, with_source: bool) -> Memo<Option<Row>> {
    let request = move || {
        Some(Rows {
            module: document.number(),
            start: document.view.selected.get()?,
            count: 1,
            with_source,
            ..Default::default()
        })
    };
    let answer = use_answer(document.connection(), Stale::Drop, request);
    Memo::new(move |_| answer.latest.get()?.answer.rows.first().cloned())
}
