//! The box that a tool's search term is typed into.

use leptos::html::Input;
use leptos::prelude::*;

use crate::route::Tool;
use crate::router::Router;

/// Holds the text of `tool`.
#[component]
pub(crate) fn SearchBox(tool: Tool, label: &'static str) -> impl IntoView {
    let router = expect_context::<Router>();
    let term = router.text(tool);
    // After Enter, the next key starts a new step in the history.
    let is_entered = StoredValue::new(false);
    let on_input = move |event| match std::mem::take(&mut *is_entered.write_value()) {
        true => router.go(tool, event_target_value(&event)),
        false => router.edit(tool, event_target_value(&event)),
    };
    let search = NodeRef::<Input>::new();
    // Someone who arrives by a link has come to read, not to type.
    if term.read_untracked().is_empty() {
        search.on_load(|search| _ = search.focus());
    }
    view! {
        <input
            node_ref=search
            class="search"
            type="search"
            aria-label=label
            placeholder=label
            spellcheck="false"
            autocapitalize="off"
            autocomplete="off"
            prop:value=term
            on:input=on_input
            on:keydown=move |event| *is_entered.write_value() |= event.key() == "Enter"
        />
    }
}
