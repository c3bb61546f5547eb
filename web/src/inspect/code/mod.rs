//! The module as GLSL, linked to the listing and the source.

mod cursor;
mod export;
mod follow;
mod footer;
mod keys;
mod lines;
mod names;
mod search;

use leptos::html::Div;
use leptos::prelude::*;
use spvlens_protocol::code::{Lines, Options, Piece, Place, ReadCode, Symbol};

use self::export::Exporter;
pub(super) use self::search::results;
use super::pane_scroll;
use super::problems::Problems;
use crate::components::{ScrollPosition, Status, finding, grouped};
use crate::engine::{Answer, Stale, use_answer};
use crate::workspace::{CODE, CURSOR, Document, View};

/// What the parts of the pane share.
#[derive(Clone, Copy)]
struct Pane {
    document: Document,
    problems: Problems,
    options: Memo<Options>,
    answer: Answer<ReadCode>,
    scroll: ScrollPosition,
    /// The box around the lines.
    element: NodeRef<Div>,
    cursor: Memo<Option<Place>>,
    /// The id that is being renamed, with the name that it has.
    renaming: RwSignal<Option<(u32, String)>>,
    /// Why a jump or an export came to nothing.
    failure: RwSignal<Option<String>>,
}

pub(super) fn pane(document: Document) -> AnyView {
    let (scroll, has_moved) = pane_scroll::use_list_position(document, View::Code);
    let (options, problems) = (use_options(document), expect_context::<Problems>());
    let marked = Memo::new(move |_| problems.rows());
    let answer = use_answer(document.connection(), Stale::Keep, move || {
        let (start, count) = scroll.wanted();
        Some(ReadCode {
            module: document.number(),
            options: options.get(),
            page: document.view.code_page.get(),
            start,
            count,
            selected: document.view.selected.get(),
            marked: marked.get(),
        })
    });
    let pane = Pane {
        document,
        problems,
        options,
        answer,
        scroll,
        element: NodeRef::new(),
        cursor: cursor::use_cursor(document),
        renaming: RwSignal::default(),
        failure: RwSignal::default(),
    };
    let locating = follow::follow_selection(pane, has_moved);
    let exporter = Exporter::new(pane);
    let remark = Memo::new(move |_| match pane.of_page(|it| it.line_count) {
        None if answer.progress.failure().is_none() => Some("Decompiling…"),
        Some(0) => Some("This module has nothing to decompile."),
        _ => None,
    });
    let failure = move || Some(finding("error", pane.failure.get()?.into_any()));
    view! {
        <section class="pane code-pane" aria-label="Code" aria-busy=move || answer.progress.is_busy().to_string()>
            <Status progress=answer.progress />
            <header>
                {entry_menu(pane)}
                {page_buttons(pane)}
                <div class="actions last">{exporter.buttons()}</div>
            </header>
            {failure}
            <p class="empty" role="status" hidden=move || remark.read().is_none()>{remark}</p>
            {lines::view(pane)}
            {footer::view(pane, locating)}
        </section>
    }
    .into_any()
}

/// The entry point and the names that the address has.
fn use_options(document: Document) -> Memo<Options> {
    Memo::new(move |_| Options {
        entry: Some(document.setting(CODE)).filter(|it| !it.is_empty()),
        names: names::given(document),
    })
}

impl Pane {
    /// Something of the latest answer, unless that is about another page than the chosen one.
    fn of_page<T>(self, read: impl FnOnce(&Lines) -> T) -> Option<T> {
        let latest = self.answer.latest.get()?;
        (latest.request.page == self.document.view.code_page.get()).then(|| read(&latest.answer))
    }

    /// A line of the chosen page, if it has been fetched.
    fn line(self, index: u32) -> Option<Vec<Piece>> {
        let index = index.checked_sub(self.answer.latest.get()?.request.start)?;
        self.of_page(|it| it.lines.get(index as usize).cloned())?
    }

    /// The place at a line and a column of the chosen page.
    fn place(self, line: u32, column: u32) -> Place {
        let page = self.document.view.code_page.get_untracked();
        Place { page, line, column }
    }

    fn piece_at(self, place: Place) -> Option<Piece> {
        let is_shown = place.page == self.document.view.code_page.get();
        let line = self.line(place.line).filter(|_| is_shown)?;
        line.into_iter().rfind(|it| it.column <= place.column)
    }

    /// The name under the cursor. Without a cursor, the one that the selected instruction defines.
    fn name(self) -> Option<(Place, Symbol, Piece)> {
        if let Some(place) = self.cursor.get() {
            let piece = self.piece_at(place)?;
            return Some((self.place(place.line, piece.column), piece.symbol?, piece));
        }
        let symbol = Symbol {
            row: self.document.view.selected.get()?,
            member: None,
        };
        let latest = self.answer.latest.get()?;
        let mut lines = (latest.request.start..).zip(&latest.answer.lines);
        lines.find_map(|(index, line)| {
            let piece = line
                .iter()
                .find(|it| it.is_selected && it.symbol == Some(symbol))?;
            Some((self.place(index, piece.column), symbol, piece.clone()))
        })
    }
}

/// It is there if the module has several entry points.
fn entry_menu(pane: Pane) -> AnyView {
    let document = pane.document;
    let entries = Memo::new(move |before: Option<&(Vec<String>, Option<String>)>| {
        match pane.answer.latest.get() {
            Some(it) => (it.answer.entry_points.clone(), it.answer.entry.clone()),
            None => before.cloned().unwrap_or_default(),
        }
    });
    let options = move || {
        let (all, chosen) = entries.get();
        let option = |name: String| {
            let is_chosen = Some(&name) == chosen.as_ref();
            view! { <option value=name.clone() prop:selected=is_chosen>{name.clone()}</option> }
        };
        view! {
            <option value="" prop:selected=chosen.is_none()>"All"</option>
            {all.into_iter().map(option).collect_view()}
        }
    };
    let choose = move |event| {
        document.set(CURSOR, "");
        document.set(CODE, &event_target_value(&event));
        document.view.code_page.set(0);
        pane.scroll.jump(0);
    };
    view! {
        <label hidden=move || entries.read().0.len() < 2>"Entry point " <select on:change=choose>{options}</select></label>
    }
    .into_any()
}

/// They are there if the code has several pages.
fn page_buttons(pane: Pane) -> AnyView {
    let count = Memo::new(move |before: Option<&u32>| {
        let latest = pane.answer.latest.get();
        latest.map_or(before.copied().unwrap_or(1), |it| it.answer.page_count)
    });
    let page = move || {
        let chosen = pane.document.view.code_page.get();
        chosen.min(count.get().saturating_sub(1))
    };
    let turn = move |page: Option<u32>| {
        if let Some(page) = page.filter(|&it| it < count.get_untracked()) {
            let start = Place {
                page,
                ..Place::default()
            };
            cursor::put(pane.document, start, None);
        }
    };
    let options = move || {
        let option = |index: u32| {
            let label = format!("Page {} of {}", grouped(index + 1), grouped(count.get()));
            view! { <option value=index prop:selected=move || page() == index>{label}</option> }
        };
        (0..count.get()).map(option).collect_view()
    };
    view! {
        <div class="pager" hidden=move || count.get() < 2>
            <button class="button small" aria-disabled=move || (page() == 0).to_string() on:click=move |_| turn(untrack(page).checked_sub(1))>"Previous"</button>
            <select aria-label="Page of the code" on:change=move |event| turn(event_target_value(&event).parse().ok())>{options}</select>
            <button class="button small" aria-disabled=move || (page() + 1 == count.get()).to_string() on:click=move |_| turn(Some(untrack(page) + 1))>"Next"</button>
        </div>
    }
    .into_any()
}
