//! The lines of code that have the search box's term, a batch at a time.

use leptos::prelude::*;
use spvlens_protocol::code::{FindInCode, Found, Match, Piece, Place};

use super::{cursor, use_options};
use crate::components::{Status, class_of, grouped, in_batches};
use crate::engine::{Stale, use_answer};
use crate::inspect::finder::CodeSearch;
use crate::workspace::Document;

#[derive(Clone, Copy)]
struct Search {
    document: Document,
    shared: CodeSearch,
    /// Where each batch so far starts, after the first.
    batches: RwSignal<Vec<Place>>,
    /// How far the current batch has been searched in vain.
    searched: RwSignal<Option<Place>>,
    /// The match of the batch that Enter last went to.
    position: StoredValue<Option<usize>>,
    /// One search is one step in the history, however many matches are looked at.
    has_moved: StoredValue<bool>,
}

pub(crate) fn results(document: Document, shared: CodeSearch) -> AnyView {
    let search = Search {
        document,
        shared,
        batches: RwSignal::default(),
        searched: RwSignal::default(),
        position: StoredValue::default(),
        has_moved: StoredValue::default(),
    };
    let (term, options) = (document.view.term, use_options(document));
    let start_over = move |_: &_, _: Option<&_>, _: Option<()>| {
        search.turn(Vec::clear);
        search.has_moved.set_value(false);
    };
    Effect::watch(move || (term.track(), options.track()), start_over, false);
    let request = Memo::new(move |_| {
        let batch = search.batches.read().last().copied();
        (!term.read().trim().is_empty()).then(|| FindInCode {
            module: document.number(),
            options: options.get(),
            term: term.get(),
            start: search.searched.get().or(batch).unwrap_or_default(),
        })
    });
    let answer = use_answer(document.connection(), Stale::Drop, move || request.get());
    let current = move || {
        let latest = answer.latest.get()?;
        (request.read().as_ref() == Some(&latest.request)).then(|| latest.answer.clone())
    };
    // Where the search goes on by itself. An id or a place is not worth decompiling every page for.
    let goes_on = move |found: &Found| {
        let is_text = shared.names_place.get() != Some(true);
        found.next.filter(|_| found.matches.is_empty() && is_text)
    };
    Effect::new(move || {
        let by = shared.step.get();
        let names_place = shared.names_place.get();
        if by != 0 && names_place == Some(true) {
            return search.leave_step_to_listing();
        }
        match current() {
            Some(found) if goes_on(&found).is_some() => search.searched.set(found.next),
            Some(found) if by != 0 && names_place.is_some() => search.step(by, &found),
            _ => {}
        }
    });

    let (found, cursor) = (
        Memo::new(move |_| answer.latest.get().map(|it| it.answer.clone())),
        cursor::use_cursor(document),
    );
    let list = move || {
        let found = found.get()?;
        let is_first = search.batches.read_untracked().is_empty();
        let status = match goes_on(&found) {
            Some(next) => format!(
                "Searched {}% of the code…",
                next.page * 100 / found.page_count.max(1)
            ),
            None if !found.matches.is_empty() => String::new(),
            None if let Some(next) = found.next => {
                format!("No line up to page {} has this text.", next.page)
            }
            None if is_first => "No line has this text.".to_owned(),
            None => "No later line has this text.".to_owned(),
        };
        let next = found.next.filter(|_| goes_on(&found).is_none());
        let has_pages = found.page_count > 1;
        Some(view! {
            <ul aria-label="Lines of code with this text">{in_batches(found.matches, move |it| button(document, it, has_pages, cursor))}</ul>
            <p class="empty" role="status">{status}</p>
            <div class="pager">
                <button class="button small" hidden=is_first on:click=move |_| search.turn(|it| _ = it.pop())>"Earlier lines"</button>
                <button class="button small" hidden=next.is_none() on:click=move |_| search.turn(|it| it.extend(next))>"Later lines"</button>
            </div>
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

impl Search {
    fn turn(self, change: impl FnOnce(&mut Vec<Place>)) {
        self.position.set_value(None);
        self.searched.set(None);
        self.batches.update(change);
    }

    fn leave_step_to_listing(self) {
        let by = self.shared.step.get_untracked();
        self.shared.step.set(0);
        self.shared.listing_step.update(|it| *it += by);
    }

    /// Moves among the matches. A step that leaves the batch waits for the next one.
    fn step(self, by: isize, found: &Found) {
        let is_first = self.batches.read_untracked().is_empty();
        let Some(last) = found.matches.len().checked_sub(1) else {
            return match (is_first, by > 0) {
                (true, _) => self.leave_step_to_listing(),
                (false, true) => self.turn(Vec::clear),
                (false, false) => self.turn(|it| _ = it.pop()),
            };
        };
        let index = match self.position.get_value() {
            Some(index) => index.checked_add_signed(by),
            None if by > 0 => Some(last.min(by.unsigned_abs() - 1)),
            None => Some(last),
        };
        let index = match (index, found.next) {
            (Some(index), _) if index <= last => index,
            (Some(_), Some(next)) => return self.turn(|it| it.push(next)),
            (Some(_), None) if is_first => 0,
            (Some(_), None) => return self.turn(Vec::clear),
            (None, _) if is_first => last,
            (None, _) => return self.turn(|it| _ = it.pop()),
        };
        self.shared.step.set(0);
        self.position.set_value(Some(index));
        let has_moved = std::mem::replace(&mut *self.has_moved.write_value(), true);
        let it = &found.matches[index];
        go_to(self.document, it.place, it.row, !has_moved);
    }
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
