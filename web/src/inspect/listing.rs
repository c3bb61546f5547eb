//! The disassembly, a few screens of it at a time.

use leptos::prelude::*;
use spvlens_protocol::inspect::{CppNames, ReadCppNames, Row, Rows};
use spvlens_protocol::{Style, Token};
use web_sys::{Element, KeyboardEvent, MouseEvent};

use super::problems::{Mark, Problems};
use super::save::Saver;
use crate::components::{Status, VirtualList, counted, token, unlinked};
use crate::engine::{Stale, use_answer};
use crate::gestures::command_letter;
use crate::workspace::Document;
use crate::workspace::View;

/// Deeper rows are indented no further.
const MAX_INDENT: u32 = 24;

/// Once it has its first rows, it fills in `cpp_names`.
#[component]
pub(super) fn Listing(
    document: Document,
    saver: Saver,
    rows: u32,
    bytes: u32,
    cpp_names: RwSignal<CppNames>,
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
            problems.start();
            // This also has the worker fetch the code for the first click.
            let module = document.number();
            document
                .connection()
                .ask(ReadCppNames { module }, None, move |names| {
                    if let Some(names) = names.ok().filter(|it| it.has_any) {
                        cpp_names.try_set(names);
                    }
                });
        }
    });
    let fetched = move |index: u32| {
        let rows = &answer.latest.get()?.answer.rows;
        Some(rows[rows.binary_search_by_key(&index, |row| row.index).ok()?].clone())
    };
    let enclosing = move || {
        let (selected, latest) = (document.view.selected.get()?, answer.latest.get()?);
        let head = latest
            .answer
            .rows
            .iter()
            .rfind(|row| row.index < selected && row.fold_end > Some(selected));
        head.map(|row| row.index)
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
    // Rows come and go by the dozen, so the listing listens for all of them.
    let row_under = move |event: &MouseEvent| {
        let row = event_target::<Element>(event).closest(".row").ok()??;
        let position = row.get_attribute("data-position")?.parse().ok()?;
        Some(document.view.folds.read_untracked().row_at(position))
    };
    // The row that the pointer was last dragged over.
    let dragged = StoredValue::new(None);
    let press = move |event: MouseEvent| {
        let Some(row) = row_under(&event) else {
            return;
        };
        if event.button() == 0 {
            dragged.set_value(Some(row));
            document.view.pick(row, event.shift_key());
        }
        if event.shift_key() {
            event.prevent_default();
            document.view.scroll.focus();
        }
    };
    // The browser's own selection would lose the rows that scroll away.
    let drag = move |event: MouseEvent| {
        if event.buttons() != 1 {
            dragged.set_value(None);
        }
        if let (Some(last), Some(row)) = (dragged.get_value(), row_under(&event))
            && row != last
        {
            dragged.set_value(Some(row));
            if let Ok(Some(text)) = window().get_selection() {
                _ = text.remove_all_ranges();
            }
            document.view.pick(row, true);
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let (Some(last), false) = (shown.get_untracked().checked_sub(1), event.alt_key()) else {
            return;
        };
        let letter = command_letter(&event);
        let has_text = || {
            window()
                .get_selection()
                .ok()
                .flatten()
                .is_some_and(|it| !it.is_collapsed())
        };
        let head = untrack(|| document.view.selected.get().and_then(fetched))
            .and_then(|row| Some((row.index, row.fold_end?)));
        let is_closed = head.map(|(row, _)| document.view.folds.read_untracked().is_closed(row));
        match (&*event.key(), head) {
            _ if letter == Some('a') => {
                document
                    .view
                    .pick(untrack(|| document.view.folds.read().row_at(last)), false);
                document.view.pick(0, true);
            }
            _ if letter == Some('c') && !has_text() => untrack(|| document.view.selected_rows())
                .into_iter()
                .for_each(|rows| saver.copy(Some(rows))),
            (key @ ("ArrowLeft" | "ArrowRight"), Some((row, end)))
                if is_closed == Some(key == "ArrowRight") =>
            {
                toggle(document, row, end)
            }
            ("ArrowLeft", _) if let Some(row) = untrack(enclosing) => document.view.select(row),
            (key, _) => {
                let Some(position) = target(document, key).map(|it| it.min(last)) else {
                    return;
                };
                document.view.pick(
                    untrack(|| document.view.folds.read().row_at(position)),
                    event.shift_key(),
                );
                document.view.scroll.reveal(position);
            }
        }
        event.prevent_default();
    };
    // With Shift a click extends the selection, and follows no link.
    let keep_range = |event: MouseEvent| {
        if event.shift_key() {
            event.prevent_default();
            event.stop_propagation();
        }
    };
    let row_height = Signal::derive(move || document.workspace.switches.row_height());
    view! {
        <div class="listing tokens" data-switches=move || document.workspace.switches.words() on:click=keep_range on:dragstart=|event| event.prevent_default() on:keydown=on_key on:mousedown=press on:mouseover=drag on:mouseup=move |_| dragged.set_value(None)>
            <Status progress=answer.progress />
            <VirtualList label="Listing" rows=shown row_height scroll=document.view.scroll row />
        </div>
    }
}

fn toggle(document: Document, head: u32, end: u32) {
    document.view.folds.write().toggle(head, end);
}

/// A screenful of these is built within a frame, so a row has no node for what it lacks.
fn line(document: Document, row: &Row, offset_width: usize, mark: Option<Mark>) -> Vec<AnyView> {
    let (index, offset) = (row.index, row.offset);
    let token = |piece: &Token| match piece.style {
        Style::Plain if piece.text == " " => " ".into_any(),
        _ => token(piece, false),
    };
    let mut parts = Vec::new();
    let operand = mark
        .as_ref()
        .and_then(|it| Some((it.severity, it.operand?)));
    let fault = mark.map(|it| (it.severity, it.message));
    let unread = || document.fault(&|at, row| row == Some(index) && at >= offset);
    if let Some((severity, message)) = fault.or_else(unread) {
        parts.push(
            view! { <span class="gutter" data-fault=severity title=message></span> }.into_any(),
        );
    }
    let offset = format!("{offset:#0offset_width$x}");
    parts.push(view! { <span class="offset">{offset}</span> }.into_any());
    parts.push(match row.result.clone() {
        Some(id) => {
            view! { <span class="result"><span class="id">{id}</span> " = "</span> }.into_any()
        }
        None => view! { <span class="result"></span> }.into_any(),
    });
    if row.depth > 0 {
        let style = format!("--depth:{}", row.depth.min(MAX_INDENT));
        parts.push(view! { <span class="indent" prop:style=style></span> }.into_any());
    }
    parts.extend((0..).zip(&row.tokens).map(|(index, piece)| match operand {
        Some((severity, it)) if (it.start..it.end).contains(&index) => {
            view! { <mark data-fault=severity>{token(piece)}</mark> }.into_any()
        }
        _ => token(piece),
    }));
    if !row.note.is_empty() {
        let note = row.note.iter().map(token).collect_view();
        parts.push(view! { <span class="note">"  ; " {note}</span> }.into_any());
    }
    let tag = |tag: &String| {
        view! { <span class="tag" data-tag=tag.clone()>{tag.clone()}</span> }.into_any()
    };
    parts.extend(row.tags.iter().map(tag));
    parts.extend(row.fold_end.map(|end| fold_buttons(document, index, end)));
    parts
}

/// The buttons of a row that heads those before `end`.
fn fold_buttons(document: Document, index: u32, end: u32) -> AnyView {
    let is_closed = move || document.view.folds.read().is_closed(index);
    let label = move || if is_closed() { "Expand" } else { "Collapse" };
    let count = counted(end - index - 1, "more row");
    view! {
        <button class="fold" tabindex="-1" aria-label=label aria-expanded=move || (!is_closed()).to_string() on:click=move |_| toggle(document, index, end)></button>
        <button class="folded" tabindex="-1" hidden=move || !is_closed() on:click=move |_| toggle(document, index, end)>{count}</button>
    }
    .into_any()
}

/// A row on one line of a narrow pane, as a button that goes to it.
pub(super) fn row_button(document: Document, row: &Row) -> AnyView {
    view! { <li>{row_link(document, row)}</li> }.into_any()
}

/// The same outside a list.
pub(super) fn row_link(document: Document, row: &Row) -> AnyView {
    let index = row.index;
    let result = row
        .result
        .clone()
        .map(|id| view! { <span class="id">{id}</span> " = " });
    let current = move || (document.view.selected.get() == Some(index)).then_some("true");
    view! {
        <button class="tokens" aria-current=current on:click=move |_| document.jump(index)>
            {result} {row.tokens.iter().map(unlinked).collect_view()}
        </button>
    }
    .into_any()
}

/// The position that `key` moves the selection to.
fn target(document: Document, key: &str) -> Option<u32> {
    let selected = document.view.selected.get_untracked();
    let selected = selected.map(|row| document.view.folds.read_untracked().position_of(row));
    document.view.scroll.row_after_key(key, selected)
}
