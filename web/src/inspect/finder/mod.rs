//! The search box, and what it finds.

mod paging;
mod rows;

use leptos::ev;
use leptos::html::Input;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

pub(super) use self::paging::Paging;
use self::rows::RowSearch;
use crate::chunks::{self, Chunk};
use crate::components::{Status, remount};
use crate::gestures::command_letter;
use crate::workspace::{Document, View};

/// What the search of the code, which loads with the Code view, shares with the box.
#[derive(Clone, Copy)]
pub(super) struct CodeSearch {
    /// By how many of its results Enter has asked to move.
    pub(super) steps: RwSignal<isize>,
    /// The same for the listing's results. They get the steps if the code has no match, or the term is an id or an offset.
    pub(super) listing_steps: RwSignal<isize>,
    /// Whether the term is an id or an offset; none until that is known.
    pub(super) is_place: Memo<Option<bool>>,
}

/// The box, and the results, which are hidden while it is empty.
pub(super) fn finder(document: Document, rows: u32) -> (AnyView, AnyView) {
    let (term, input) = (document.view.term, NodeRef::<Input>::new());
    let is_idle = move || term.read().trim().is_empty();
    let steps = RwSignal::new(0);
    let row_search = RowSearch::start(document, steps);
    let answer = row_search.answer;
    let is_in_code = Memo::new(move |_| document.chosen_view() == View::Code);
    let code = CodeSearch {
        steps: RwSignal::new(0),
        listing_steps: steps,
        is_place: Memo::new(move |_| {
            let latest = answer.latest.get()?;
            (latest.request.term == *term.read()).then(|| !latest.answer.places.is_empty())
        }),
    };
    let code_results = remount(move || {
        if !is_in_code.get() {
            return ().into_any();
        }
        provide_context(code);
        chunks::show(Chunk::Code)
    });
    let search = move |text| {
        code.steps.set(0);
        steps.set(0);
        term.set(text);
    };
    let on_key = move |event: KeyboardEvent| match &*event.key() {
        "Enter" => {
            let steps = match is_in_code.get_untracked() {
                true => code.steps,
                false => steps,
            };
            steps.update(|by| *by += if event.shift_key() { -1 } else { 1 });
        }
        "Escape" => {
            search(String::new());
            match leptos::prelude::document().query_selector(".code-pane .virtual-list") {
                Ok(Some(code)) => _ = code.unchecked_into::<HtmlElement>().focus(),
                _ => document.view.scroll.focus(),
            }
        }
        _ => {}
    };
    // The browser's own search would see only the rows in view.
    let shortcut = window_event_listener(ev::keydown, move |event| {
        if let Some(input) = input
            .get_untracked()
            .filter(|_| command_letter(&event) == Some('f'))
        {
            event.prevent_default();
            _ = input.focus();
            input.select();
        }
    });
    on_cleanup(move || shortcut.remove());

    let search_box = view! {
        <input
            node_ref=input
            type="search"
            aria-label="Find in the module"
            placeholder="Find text, %id or 0x…"
            spellcheck="false"
            autocapitalize="off"
            prop:value=term
            on:input=move |event| search(event_target_value(&event))
            on:keydown=on_key
        />
    };
    let results = view! {
        <section class="found row-lists" aria-label="Found" hidden=is_idle aria-busy=move || answer.progress.is_busy().to_string()>
            <Status progress=answer.progress />
            {code_results}
            {row_search.results(rows)}
        </section>
    };
    (search_box.into_any(), results.into_any())
}
