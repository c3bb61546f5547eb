//! The disassembly, a few screens of it at a time.

mod keys;
mod pointer;
mod row;

use std::ops::Range;

use leptos::prelude::*;
use spvlens_protocol::inspect::{CppNames, ListDebugRows, ReadCppNames, Row, Rows};
use web_sys::{KeyboardEvent, MouseEvent};

use self::row::line;
pub(super) use self::row::{row_button, row_link};
use super::problems::Problems;
use super::save::Saver;
use crate::components::{Status, VirtualList};
use crate::debounce::Debounce;
use crate::engine::{Answer, Stale, use_answer};
use crate::focus;
use crate::time_slice::queue_task;
use crate::workspace::{Document, Folds, View};

/// A longer name pushes its own row to the right, rather than all rows.
const MAX_GUTTER_CHARACTERS: usize = 26;

/// Once it has its first rows, it fills in `cpp_names`.
#[component]
pub(super) fn Listing(
    document: Document,
    saver: Saver,
    rows: u32,
    bytes: u32,
    cpp_names: RwSignal<CppNames>,
    is_hidden: Memo<bool>,
) -> impl IntoView {
    // Every offset is as wide as the last, so that the rows line up.
    let offset_width = format!("{bytes:#06x}").len();
    let shown =
        Signal::derive(move || rows.saturating_sub(document.view.folds.read().hidden_count()));
    let answer = use_answer(document.connection(), Stale::Keep, move || {
        let ((position, count), folds) =
            (document.view.scroll.wanted(), document.view.folds.read());
        Some(Rows {
            module: document.number(),
            start: folds.row_at(position),
            count,
            hidden: folds.hidden_among(position, count),
            with_source: document.chosen_view() == View::Source,
            with_cpp_names: cpp_names.read().has_any,
            look: document.look(),
        })
    });
    let problems: Problems = expect_context();
    let has_rows =
        Memo::new(move |_| answer.latest.read().is_some() || answer.progress.failure().is_some());
    Effect::new(move || {
        if has_rows.get() {
            queue_task(move || {
                if has_rows.try_get_untracked().is_some() {
                    problems.start();
                    read_cpp_names(document, cpp_names);
                }
            });
        }
    });
    let available = Memo::new(move |_| {
        let latest = answer.latest.get();
        latest.map_or(0..0, |it| {
            positions(&it.answer.rows, &document.view.folds.read())
        })
    });
    let fetched = move |index: u32| {
        let rows = &answer.latest.get()?.answer.rows;
        Some(rows[rows.binary_search_by_key(&index, |row| row.index).ok()?].clone())
    };
    let row = Callback::new(move |position: u32| {
        let index = move || document.view.folds.read().row_at(position);
        let row = Memo::new(move |_| fetched(index()));
        let mark = Memo::new(move |_| {
            let index = index();
            problems.mark(&|row| row == index)
        });
        let is_from_line = move || {
            row.read().as_ref().is_some_and(|row| {
                row.source.is_some() && row.source == document.view.source_line.get()
            })
        };
        let is_in_range = move || {
            document
                .view
                .anchor
                .get()
                .and(document.view.selected_rows())
                .is_some_and(|rows| (rows.start..rows.end).contains(&index()))
        };
        view! {
            <div
                class="row"
                class:in-range=is_in_range
                class:from-line=is_from_line
                aria-current=move || (document.view.selected.get().map(|row| document.view.folds.read().position_of(row)) == Some(position)).then_some("true")
                data-position=position
            >
                {move || row.read().as_ref().map(|row| line(document, row, offset_width, mark.get()))}
            </div>
        }
        .into_any()
    });
    let on_key = move |event: KeyboardEvent| {
        untrack(|| {
            if let (Some(latest), Some(last)) = (answer.latest.get(), shown.get().checked_sub(1)) {
                keys::on_key(&event, document, saver, &latest.answer.rows, last);
            }
        });
    };
    // With Shift a click extends the selection, and follows no link.
    let keep_range = |event: MouseEvent| {
        if event.shift_key() {
            event.prevent_default();
            event.stop_propagation();
        }
    };
    let row_height = Signal::derive(move || document.workspace.switches.row_height());
    let gutter = use_gutter(document, answer);
    hide_debug_rows(document, saver);
    // Someone who arrives at a row can go on from it with the keys.
    Effect::new(move || {
        if focus::is_free() && document.view.selected.get_untracked().is_some() {
            document.view.scroll.focus();
        }
    });
    view! {
        <div class="listing tokens" hidden=is_hidden data-switches=move || document.workspace.switches.words() style=("--gutter", move || format!("{}ch", gutter.get()))
            on:click=keep_range on:dragstart=|event| event.prevent_default() on:keydown=on_key on:mousedown=pointer::on_press(document)>
            <Status progress=answer.progress />
            <VirtualList label="Listing" rows=shown row_height scroll=document.view.scroll available row />
        </div>
    }
}

/// This also has the worker fetch the code for the first click.
fn read_cpp_names(document: Document, cpp_names: RwSignal<CppNames>) {
    let (connection, module) = (document.connection(), document.number());
    connection.ask(ReadCppNames { module }, None, move |names| {
        if let Some(names) = names.ok().filter(|it| it.has_any) {
            cpp_names.try_set(names);
        }
    });
}

/// Where `rows` are in the list, from the first to the last.
fn positions(rows: &[Row], folds: &Folds) -> Range<u32> {
    let position = |row: &Row| folds.position_of(row.index);
    (rows.first().zip(rows.last()))
        .map_or(0..0, |(first, last)| position(first)..position(last) + 1)
}

/// The length of the longest result in view. It holds still while the listing scrolls, and follows at the next pause.
fn use_gutter(document: Document, answer: Answer<Rows>) -> RwSignal<usize> {
    let (gutter, pause) = (RwSignal::new(0), Debounce::default());
    let longest = move || {
        let (visible, folds) = (document.view.scroll.visible(), document.view.folds.read());
        let (visible, latest) = (
            folds.row_at(visible.start)..folds.row_at(visible.end),
            answer.latest.get()?,
        );
        let rows = latest.answer.rows.iter();
        let length = |row: &Row| row.result.as_ref().map_or(0, |it| it.chars().count());
        rows.filter(|it| visible.contains(&it.index))
            .map(length)
            .max()
    };
    Effect::new(move || {
        let Some(longest) = longest() else { return };
        let fit = move || {
            let wanted = longest.min(MAX_GUTTER_CHARACTERS);
            gutter.try_maybe_update(|it| (std::mem::replace(it, wanted) != wanted, ()));
        };
        if !pause.after(fit) {
            fit();
        }
    });
    on_cleanup(move || _ = pause.cancel());
    gutter
}

/// Follows the switch for debug instructions.
fn hide_debug_rows(document: Document, saver: Saver) {
    let is_wanted = Memo::new(move |_| document.workspace.switches.hides_debug());
    let leave_out = move |bits: &[u8]| {
        let selected = document.view.selected.get_untracked();
        document.view.change_folds(&|folds| {
            folds.leave_out(bits);
            // A selected debug instruction stays in view.
            selected.into_iter().for_each(|row| folds.keep(row));
        });
    };
    Effect::new(move || {
        let module = document.number();
        let is_filtered = document.view.folds.read_untracked().is_filtered();
        match (is_wanted.get(), is_filtered) {
            (false, true) => leave_out(&[]),
            (true, false) => {
                let connection = document.connection();
                connection.ask(ListDebugRows { module }, None, move |rows| match rows {
                    // The switch may be off again, or the document may have been read again.
                    _ if is_wanted.try_get_untracked() != Some(true) => {}
                    Ok(rows) => leave_out(&rows.bits),
                    Err(reason) => saver.failure.set(Some(format!(
                        "the debug instructions were not hidden: {reason}"
                    ))),
                });
            }
            _ => {}
        }
    });
}
