//! The search box, and what it finds.

use leptos::ev;
use leptos::html::Input;
use leptos::prelude::*;
use spvlens_protocol::inspect::{Find, Found, Place};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::listing::row_button;
use crate::chunks::{self, Chunk};
use crate::components::{Status, a_task_behind, in_batches, remount};
use crate::engine::{Stale, use_answer};
use crate::gestures::command_letter;
use crate::workspace::{Document, View};

/// The rows that one request looks through. Between two, the listing gets its turn.
const SLICE_ROWS: u32 = 250_000;

/// What the search of the code, which loads with the Code view, shares with the box.
#[derive(Clone, Copy)]
pub(super) struct CodeSearch {
    /// By how many of its results Enter has asked to move.
    pub(super) step: RwSignal<isize>,
    /// The same for the listing's results, which get the steps that the code has no use for.
    pub(super) listing_step: RwSignal<isize>,
    /// Whether the term names an id or a place; none until that is known.
    pub(super) names_place: Signal<Option<bool>>,
}

/// The box, and the results, which are hidden while it is empty.
pub(super) fn finder(document: Document, rows: u32) -> (AnyView, AnyView) {
    let (term, input) = (document.view.term, NodeRef::<Input>::new());
    // Where each page so far starts, after the first.
    let pages = RwSignal::new(Vec::<u32>::new());
    let is_idle = move || term.read().trim().is_empty();
    // How far the current page has been searched in vain.
    let searched = RwSignal::new(0);
    Effect::watch(
        move || (term.track(), pages.track()),
        move |_, _, _| searched.set(0),
        false,
    );
    let start = move || {
        searched
            .get()
            .max(pages.read().last().copied().unwrap_or(0))
    };
    let answer = use_answer(document.connection(), Stale::Drop, move || {
        (!is_idle()).then(|| Find {
            module: document.number(),
            term: term.get(),
            look: document.look(),
            start: start(),
            max_rows: Some(SLICE_ROWS),
        })
    });
    let found = Memo::new(move |_| answer.latest.get().map(|latest| latest.answer.clone()));
    let goes_on = move || {
        found
            .read()
            .as_ref()
            .filter(|it| it.matches.is_empty())
            .and_then(|it| it.next)
    };
    Effect::new(move || goes_on().into_iter().for_each(|row| searched.set(row)));

    // Enter steps through the results. One that comes before the answer waits for it.
    let (step, position) = (RwSignal::new(0_isize), StoredValue::new(None::<usize>));
    let has_moved = StoredValue::new(false);
    let listed = a_task_behind(answer.latest);
    Effect::new(move || {
        let current = listed.get().filter(|it| {
            it.request.term == *term.read_untracked()
                && (it.request.start == untrack(start)
                    || !listed_places(&it.answer, pages).is_empty())
        });
        let (by, Some(current)) = (step.get(), current) else {
            return;
        };
        let found = &current.answer;
        let rows = Vec::from_iter(
            listed_places(found, pages)
                .iter()
                .map(|it| &it.row)
                .chain(&found.matches)
                .map(|it| it.index),
        );
        if by == 0 || rows.is_empty() {
            return;
        }
        let first = if by > 0 { 0 } else { rows.len() - 1 };
        let Some(next) = position
            .get_value()
            .map_or(Some(first), |at| at.checked_add_signed(by))
        else {
            // Before the first result come the page before, or else the last result of this one.
            position.set_value(None);
            if pages.with_untracked(Vec::is_empty) {
                position.set_value(Some(rows.len() - 1));
                step.set(0);
                return document.view.select(rows[rows.len() - 1]);
            }
            pages.write().pop();
            return;
        };
        if let Some(start) = found.next.filter(|_| next >= rows.len()) {
            position.set_value(None);
            return pages.write().push(start);
        }
        step.set(0);
        position.set_value(Some(next % rows.len()));
        // One search is one step in the history, however many results are looked at.
        match std::mem::replace(&mut *has_moved.write_value(), true) {
            true => document.view.select(rows[next % rows.len()]),
            false => document.step_to(rows[next % rows.len()]),
        }
    });
    let is_in_code = Memo::new(move |_| document.chosen_view() == View::Code);
    let code = CodeSearch {
        step: RwSignal::new(0),
        listing_step: step,
        names_place: Signal::derive(move || {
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
        code.step.set(0);
        position.set_value(None);
        step.set(0);
        has_moved.set_value(false);
        pages.set(Vec::new());
        term.set(text);
    };
    let on_key = move |event: KeyboardEvent| match &*event.key() {
        "Enter" => {
            let step = if is_in_code.get_untracked() {
                code.step
            } else {
                step
            };
            step.update(|by| *by += if event.shift_key() { -1 } else { 1 });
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

    let turn = move |start: Option<u32>| {
        position.set_value(None);
        pages.update(|pages| match start {
            Some(start) => pages.push(start),
            None => _ = pages.pop(),
        });
    };
    let results = move || {
        let found = found.get()?;
        let place = |place: &Place| view! { <h2 class="label">{place.reading.clone()}</h2> <ul>{row_button(document, &place.row)}</ul> };
        let (next, has_nothing) = (
            found.next.filter(|_| !found.matches.is_empty()),
            listed_places(&found, pages).is_empty() && found.matches.is_empty(),
        );
        let status = match goes_on() {
            Some(row) => format!("Searched {}%…", u64::from(row) * 100 / u64::from(rows)),
            None if !has_nothing => String::new(),
            None if pages.read_untracked().is_empty() => {
                "No row has this text, id or place.".to_owned()
            }
            None => "No later row has this text.".to_owned(),
        };
        Some(view! {
            {listed_places(&found, pages).iter().map(place).collect_view()}
            <h2 class="label" hidden=found.matches.is_empty()>"Rows with this text"</h2>
            <ul>{in_batches(found.matches.clone(), move |row| row_button(document, row))}</ul>
            <p class="empty" role="status">{status}</p>
            <div class="pager">
                <button class="button small" hidden=move || pages.read().is_empty() on:click=move |_| turn(None)>"Earlier"</button>
                <button class="button small" hidden=next.is_none() on:click=move |_| turn(next)>"Later"</button>
            </div>
        })
    };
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
            {results}
        </section>
    };
    (search_box.into_any(), results.into_any())
}

/// The places stand on the first page alone.
fn listed_places(found: &Found, pages: RwSignal<Vec<u32>>) -> &[Place] {
    if pages.read_untracked().is_empty() {
        &found.places
    } else {
        &[]
    }
}
