//! The disassembly, a few screens of it at a time.

use leptos::prelude::*;
use spvlens_protocol::inspect::{Row, Rows};
use spvlens_protocol::{Token, record};
use web_sys::KeyboardEvent;

use super::Session;
use crate::components::{Status, VirtualList, token};
use crate::engine::{Stale, use_answer};

/// Rows are fetched in whole blocks, with one to spare on each side, so most scrolling needs none.
const BLOCK: u32 = 64;

#[component]
pub(super) fn Listing(session: Session, rows: u32, bytes: u32) -> impl IntoView {
    // Every offset is as wide as the last, so that the rows line up.
    let offset_width = format!("{bytes:#06x}").len();
    let answer = use_answer(session.connection, Stale::Keep, move || {
        let visible = session.scroll.visible();
        let start = (visible.start / BLOCK).saturating_sub(1) * BLOCK;
        let count = (visible.end / BLOCK + 2) * BLOCK - start;
        Some(record!(Rows {
            start,
            count,
            raw_ids: session.raw_ids.get()
        }))
    });
    let row = move |index: u32| {
        let row = Memo::new(move |_| {
            let latest = answer.latest.get()?;
            latest
                .answer
                .rows
                .get(index.checked_sub(latest.request.start)? as usize)
                .cloned()
        });
        view! {
            <div
                class="row"
                aria-current=move || (session.selected.get() == Some(index)).then_some("true")
                on:click=move |_| session.selected.set(Some(index))
            >
                {move || row.read().as_ref().map(|row| line(row, offset_width))}
            </div>
        }
        .into_any()
    };
    let on_key = move |event: KeyboardEvent| {
        if let Some(row) =
            target_row(session, &event.key()).filter(|_| rows > 0 && !event.alt_key())
        {
            event.prevent_default();
            session.selected.set(Some(row.min(rows - 1)));
            session.scroll.reveal(row.min(rows - 1));
        }
    };
    view! {
        <div class="listing tokens" on:keydown=on_key>
            <Status progress=answer.progress />
            <VirtualList label="Listing" rows scroll=session.scroll row />
        </div>
    }
}

fn line(row: &Row, offset_width: usize) -> impl IntoView + use<> {
    let result = row
        .result
        .clone()
        .map(|id| view! { <span class="id">{id}</span> " = " });
    view! {
        <span class="offset">{format!("{:#0offset_width$x}", row.offset)}</span>
        <span class="result">{result}</span>
        {row.tokens.iter().map(|piece| token(piece, false)).collect_view()}
    }
}

/// A row on one line of a narrow pane, as a button that goes to it.
pub(super) fn row_button(session: Session, row: &Row) -> AnyView {
    let index = row.index;
    let result = row
        .result
        .clone()
        .map(|id| view! { <span class="id">{id}</span> " = " });
    let unlinked = |piece: &Token| {
        token(
            &record!(Token {
                text: piece.text.clone(),
                style: piece.style
            }),
            false,
        )
    };
    let current = move || (session.selected.get() == Some(index)).then_some("true");
    view! {
        <li>
            <button class="tokens" aria-current=current on:click=move |_| session.jump(index)>
                {result} {row.tokens.iter().map(unlinked).collect_view()}
            </button>
        </li>
    }
    .into_any()
}

/// The row that `key` moves the selection to. With none in view it starts from the top of the view.
fn target_row(session: Session, key: &str) -> Option<u32> {
    let visible = untrack(|| session.scroll.visible());
    let selected = session
        .selected
        .get_untracked()
        .filter(|row| visible.contains(row));
    let from = selected.unwrap_or(visible.start);
    Some(match key {
        "ArrowDown" => selected.map_or(from, |row| row + 1),
        "ArrowUp" => from.saturating_sub(1),
        "PageDown" => from + session.scroll.page(),
        "PageUp" => from.saturating_sub(session.scroll.page()),
        "Home" => 0,
        "End" => u32::MAX,
        _ => return None,
    })
}
