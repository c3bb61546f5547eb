//! Below the code: what can be done with the name at the cursor, and the selection's problem and source.

use leptos::html::Input;
use leptos::prelude::*;
use spvlens_protocol::code::LocateInCode;
use web_sys::KeyboardEvent;

use super::{Pane, names};
use crate::components::Code;
use crate::engine::Answer;
use crate::workspace::View;

/// A name is part of the address, so it is kept short.
const MAX_NAME_LENGTH: u32 = 100;

const HINT: &str =
    "Click a token for its instruction, or a name for its definition. Shift+click only selects.";

pub(super) fn view(pane: Pane, locating: Answer<LocateInCode>) -> AnyView {
    let document = pane.document;
    let name = Memo::new(move |_| pane.name().map(|(_, _, it)| (it.text, it.id.is_some())));
    let remark = Memo::new(move |_| {
        let has_no_place = locating
            .latest
            .get()
            .is_some_and(|it| it.answer.place.is_none());
        match locating.progress.failure() {
            Some(reason) => format!("The selected instruction was not found: {reason}."),
            None if has_no_place => "The selected instruction is not part of this code.".to_owned(),
            None if names::are_outdated(document) => {
                "Your names were for another version of this file, so they are not applied."
                    .to_owned()
            }
            None => HINT.to_owned(),
        }
    });
    let place = move || (pane.cursor.get(), document.view.selected.get());
    Effect::watch(place, move |_, _, _| pane.renaming.set(None), false);
    let go = move |_| {
        pane.scroll.focus();
        if let Some((place, symbol, _)) = untrack(|| pane.name()) {
            pane.go_to_definition(place, symbol);
        }
    };
    let first_line = move || {
        match pane.renaming.get() {
        Some((id, name)) => renamer(pane, id, name),
        None => match name.get() {
            Some((name, can_be_renamed)) => view! {
                <code class="id clipped">{name}</code>
                <button class="button small" title="Enter" on:click=go>"Definition"</button>
                <button class="button small" title="F2" hidden=!can_be_renamed on:click=move |_| pane.start_renaming()>"Rename"</button>
            }
            .into_any(),
            None => view! { <span class="quiet clipped" class:hint=move || *remark.read() == HINT title=remark>{remark}</span> }.into_any(),
        },
    }
    };
    let problem = Memo::new(move |_| {
        let marked = pane.cursor.get().and_then(|it| pane.piece_at(it)?.mark);
        let selected = document.view.selected.get();
        (pane.problems).mark(&|row| [selected, marked].contains(&Some(row)))
    });
    let problem = move || {
        let it = problem.get()?;
        Some(view! {
            <p data-fault=it.severity>
                <button class="place" on:click=move |_| document.show_view(View::Problems)>{it.severity}</button>
                <span>{it.message}</span>
            </p>
        })
    };
    let source = Memo::new(move |_| pane.answer.latest.get()?.answer.source.clone());
    let source = move || {
        let it = source.get()?;
        Some(view! {
            <p>
                <button class="place" title="Show it in the source" on:click=move |_| document.show_view(View::Source)>{it.label}</button>
                <span class="clipped"><Code tokens=it.tokens /></span>
            </p>
        })
    };
    view! { <footer>{problem} {source} <p>{first_line}</p></footer> }.into_any()
}

impl Pane {
    /// Does nothing unless the cursor is at a variable or a function.
    pub(super) fn start_renaming(self) {
        let name = untrack(|| self.name());
        (self.renaming).set(name.and_then(|(_, _, it)| Some((it.id?, it.text))));
    }
}

fn renamer(pane: Pane, id: u32, name: String) -> AnyView {
    let input = NodeRef::<Input>::new();
    let before = StoredValue::new(name.clone());
    Effect::new(move || {
        if let Some(input) = input.get() {
            input.set_value(&before.read_value());
            _ = input.focus();
            input.select();
        }
    });
    let close = move |is_applied: bool| {
        let typed = input.get_untracked().map(|it| it.value());
        if let Some(name) = typed.filter(|it| is_applied && *it != *before.read_value()) {
            names::give(pane.document, id, &name);
        }
        pane.scroll.focus();
        pane.renaming.set(None);
    };
    let on_key = move |event: KeyboardEvent| match &*event.key() {
        key @ ("Enter" | "Escape") if !event.is_composing() => {
            event.prevent_default();
            close(key == "Enter");
        }
        _ => {}
    };
    view! {
        <input
            node_ref=input
            type="text"
            aria-label=format!("New name for {name}")
            placeholder="Leave empty to reset"
            maxlength=MAX_NAME_LENGTH
            spellcheck="false"
            autocapitalize="off"
            on:keydown=on_key
        />
        <button class="button small" on:click=move |_| close(true)>"Apply"</button>
        <button class="button small" on:click=move |_| close(false)>"Cancel"</button>
    }
    .into_any()
}
