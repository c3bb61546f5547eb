//! The rows of the listing that the search box's term names or is in.

use leptos::prelude::*;
use spvlens_protocol::inspect::{Find, Found, Place};

use super::Paging;
use crate::components::{deferred_signal, in_batches};
use crate::engine::{Answer, Stale, use_answer};
use crate::inspect::listing::row_button;
use crate::workspace::Document;

/// The rows that one request looks through. Between two, the listing gets its turn.
const SLICE_ROWS: u32 = 250_000;

#[derive(Clone, Copy)]
pub(super) struct RowSearch {
    document: Document,
    paging: Paging<u32>,
    pub(super) answer: Answer<Find>,
}

impl RowSearch {
    /// It searches as the term changes, and takes the `steps` through its results.
    pub(super) fn start(document: Document, steps: RwSignal<isize>) -> Self {
        let (term, look) = (document.view.term, Memo::new(move |_| document.look()));
        let paging = Paging::new(steps, move || _ = (term.track(), look.get()));
        let answer = use_answer(document.connection(), Stale::Drop, move || {
            (!term.read().trim().is_empty()).then(|| Find {
                module: document.number(),
                term: term.get(),
                look: look.get(),
                start: paging.start(),
                max_rows: Some(SLICE_ROWS),
            })
        });
        Effect::new(move || {
            if let Some(row) = answer.latest.get().and_then(|it| next_slice(&it.answer)) {
                paging.resume_at(row);
            }
        });
        let search = Self {
            document,
            paging,
            answer,
        };
        let listed = deferred_signal(answer.latest);
        Effect::new(move || {
            steps.track();
            if let Some(latest) = listed.get() {
                untrack(|| search.step(&latest.request, &latest.answer));
            }
        });
        search
    }

    /// The results in a module of so many `rows`.
    pub(super) fn results(self, rows: u32) -> AnyView {
        let found = Memo::new(move |_| self.answer.latest.get().map(|it| it.answer.clone()));
        (move || found.get().map(|found| self.page(found, rows))).into_any()
    }

    fn page(self, found: Found, rows: u32) -> AnyView {
        let (document, places) = (self.document, self.places(&found));
        let place = |place: &Place| view! { <h2 class="label">{place.reading.clone()}</h2> <ul>{row_button(document, &place.row)}</ul> };
        let has_no_match = found.matches.is_empty();
        let status = match next_slice(&found) {
            Some(row) => format!("Searched {}%…", u64::from(row) * 100 / u64::from(rows)),
            None if !has_no_match || !places.is_empty() => String::new(),
            None if self.paging.is_first_page() => "No row has this text, id or offset.".to_owned(),
            None => "No later row has this text.".to_owned(),
        };
        let places = places.iter().map(place).collect_view();
        view! {
            {places}
            <h2 class="label" hidden=has_no_match>"Rows with this text"</h2>
            <ul>{in_batches(found.matches, move |row| row_button(document, row))}</ul>
            <p class="empty" role="status">{status}</p>
            {self.paging.buttons(["Earlier", "Later"], found.next.filter(|_| !has_no_match))}
        }
        .into_any()
    }

    fn step(self, request: &Find, found: &Found) -> Option<()> {
        let (places, start) = (self.places(found), self.paging.start());
        // A place can be gone to while the search for its text still runs.
        let is_current = match places {
            [] => request.start == start && next_slice(found).is_none(),
            _ => request.start <= start,
        };
        if !is_current || request.term != *self.document.view.term.read() {
            return None;
        }
        let count = places.len() + found.matches.len();
        let target = self.paging.step(count, found.next)?;
        let mut rows = places.iter().map(|it| &it.row).chain(&found.matches);
        let row = rows.nth(target.index)?.index;
        match target.is_first {
            true => self.document.step_to(row),
            false => self.document.view.select(row),
        }
        Some(())
    }

    /// The places stand on the first page alone.
    fn places(self, found: &Found) -> &[Place] {
        match self.paging.is_first_page() {
            true => &found.places,
            false => &[],
        }
    }
}

/// Where the search goes on by itself, because this slice of the module has no match.
fn next_slice(found: &Found) -> Option<u32> {
    found.next.filter(|_| found.matches.is_empty())
}
