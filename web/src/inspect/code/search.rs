//! The lines of code that have the search box's term, a page of results at a time.

use leptos::prelude::*;
use spvlens_protocol::code::{FindInCode, Found, Match, Piece, Place};

use super::{cursor, use_options};
use crate::components::{Status, class_of, grouped, in_batches};
use crate::engine::{Stale, use_answer};
use crate::inspect::finder::{CodeSearch, Paging};
use crate::workspace::Document;

pub(crate) fn results(document: Document, shared: CodeSearch) -> AnyView {
    let (term, options) = (document.view.term, use_options(document));
    let paging = Paging::new(shared.steps, move || {
        term.track();
        options.track();
    });
    let request = Memo::new(move |_| {
        (!term.read().trim().is_empty()).then(|| FindInCode {
            module: document.number(),
            options: options.get(),
            term: term.get(),
            start: paging.start(),
        })
    });
    let answer = use_answer(document.connection(), Stale::Drop, move || request.get());
    let current = move || {
        let latest = answer.latest.get()?;
        (request.read().as_ref() == Some(&latest.request)).then(|| latest.answer.clone())
    };
    // Where the search goes on by itself. An id or a place is not worth decompiling every page for.
    let next_slice = move |found: &Found| {
        let is_text = shared.is_place.get() != Some(true);
        found.next.filter(|_| found.matches.is_empty() && is_text)
    };
    Effect::new(move || {
        let (by, is_place) = (shared.steps.get(), shared.is_place.get());
        let leave_to_listing = || {
            shared.steps.set(0);
            shared.listing_steps.update(|it| *it += by);
        };
        if by != 0 && is_place == Some(true) {
            return leave_to_listing();
        }
        let Some(found) = current() else { return };
        match next_slice(&found) {
            Some(next) => paging.resume_at(next),
            None if by == 0 || is_place.is_none() => {}
            None if found.matches.is_empty() && paging.is_first_page() => leave_to_listing(),
            None => {
                if let Some(target) = paging.step(found.matches.len(), found.next) {
                    let it = &found.matches[target.index];
                    go_to(document, it.place, it.row, target.is_first);
                }
            }
        }
    });

    let (found, cursor) = (
        Memo::new(move |_| answer.latest.get().map(|it| it.answer.clone())),
        cursor::use_cursor(document),
    );
    let list = move || {
        let found = found.get()?;
        let status = match next_slice(&found) {
            Some(next) => format!(
                "Searched {}% of the code…",
                next.page * 100 / found.page_count.max(1)
            ),
            None if !found.matches.is_empty() => String::new(),
            None if let Some(next) = found.next => {
                format!("No match on pages 1 to {} of the code.", next.page)
            }
            None if paging.is_first_page() => "No line has this text.".to_owned(),
            None => "No later line has this text.".to_owned(),
        };
        let next = found.next.filter(|_| next_slice(&found).is_none());
        let has_pages = found.page_count > 1;
        Some(view! {
            <ul aria-label="Lines of code with this text">{in_batches(found.matches, move |it| button(document, it, has_pages, cursor))}</ul>
            <p class="empty" role="status">{status}</p>
            {paging.buttons(["Earlier lines", "Later lines"], next)}
        })
    };
    view! {
        <div class="found-code">
            <Status progress=answer.progress />
            <h2 class="label">"Code with this text"</h2>
            {list}
        </div>
    }
    .into_any()
}

fn go_to(document: Document, place: Place, row: Option<u32>, is_step: bool) {
    if is_step {
        document.add_step();
    }
    cursor::put(document, place, row);
}

fn button(
    document: Document,
    found: &Match,
    has_pages: bool,
    cursor: Memo<Option<Place>>,
) -> AnyView {
    let (place, row) = (found.place, found.row);
    let number = match has_pages {
        true => format!("{}:{}", place.page + 1, grouped(place.line + 1)),
        false => grouped(place.line + 1),
    };
    let piece = |it: &Piece| {
        view! { <span class=class_of(it.style) class:term=it.is_selected>{it.text.clone()}</span> }
    };
    let current = move || (cursor.get() == Some(place)).then_some("true");
    view! {
        <li>
            <button class="tokens" aria-current=current on:click=move |_| go_to(document, place, row, true)>
                <span class="quiet">{number}</span> " " {found.pieces.iter().map(piece).collect_view()}
            </button>
        </li>
    }
    .into_any()
}
