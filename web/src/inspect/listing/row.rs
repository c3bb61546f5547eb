//! One instruction: as a row of the listing, and as a link to that row.

use leptos::prelude::*;
use spvlens_protocol::inspect::Row;
use spvlens_protocol::{Style, Token};

use crate::components::{counted, long_name, token, unlinked};
use crate::inspect::problems::Mark;
use crate::workspace::Document;

/// Deeper rows are indented no further.
const MAX_INDENT: u32 = 24;

/// A screenful of these is built within a frame, so a row has no node for what it lacks.
pub(super) fn line(
    document: Document,
    row: &Row,
    offset_width: usize,
    mark: Option<Mark>,
) -> Vec<AnyView> {
    let (index, offset) = (row.index, row.offset);
    let token = |piece: &Token| match piece.style {
        Style::Plain if piece.text == " " => " ".into_any(),
        _ => token(piece, false),
    };
    let mut children = Vec::new();
    let operand = mark
        .as_ref()
        .and_then(|it| Some((it.severity, it.operand?)));
    let fault = mark.map(|it| (it.severity, it.message));
    let unread = || document.fault(&|at, row| row == Some(index) && at >= offset);
    if let Some((severity, message)) = fault.or_else(unread) {
        children.push(
            view! { <span class="gutter" data-fault=severity title=message></span> }.into_any(),
        );
    }
    let offset = format!("{offset:#0offset_width$x}");
    children.push(view! { <span class="offset">{offset}</span> }.into_any());
    children.push(match row.result.clone() {
        Some(id) => {
            view! { <span class="result"><span class="id">{id}</span> " = "</span> }.into_any()
        }
        None => view! { <span class="result"></span> }.into_any(),
    });
    if row.depth > 0 {
        let style = format!("--depth:{}", row.depth.min(MAX_INDENT));
        children.push(view! { <span class="indent" prop:style=style></span> }.into_any());
    }
    children.extend((0..).zip(&row.tokens).map(|(index, piece)| match operand {
        Some((severity, it)) if (it.start..it.end).contains(&index) => {
            view! { <mark data-fault=severity>{token(piece)}</mark> }.into_any()
        }
        _ => token(piece),
    }));
    if !row.note.is_empty() {
        let note = row.note.iter().map(token).collect_view();
        children.push(view! { <span class="note">"  ; " {note}</span> }.into_any());
    }
    let tag = |tag: &String| {
        view! { <span class="tag" data-tag=tag.clone()>{tag.clone()}</span> }.into_any()
    };
    children.extend(row.tags.iter().map(tag));
    children.extend(row.fold_end.map(|end| fold_buttons(document, index, end)));
    children
}

/// The buttons of a row that heads those before `end`.
fn fold_buttons(document: Document, index: u32, end: u32) -> AnyView {
    let is_closed = move || document.view.folds.read().is_closed(index);
    let label = move || if is_closed() { "Expand" } else { "Collapse" };
    let toggle = move || document.view.folds.write().toggle(index, end);
    let count = counted(end - index - 1, "more row");
    view! {
        <button class="fold" tabindex="-1" aria-label=label aria-expanded=move || (!is_closed()).to_string() on:click=move |_| toggle()></button>
        <button class="folded" tabindex="-1" hidden=move || !is_closed() on:click=move |_| toggle()>{count}</button>
    }
    .into_any()
}

/// A row on one line of a narrow pane, as a button that goes to it.
pub(in crate::inspect) fn row_button(document: Document, row: &Row) -> AnyView {
    view! { <li>{row_link(document, row)}</li> }.into_any()
}

/// The same outside a list.
pub(in crate::inspect) fn row_link(document: Document, row: &Row) -> AnyView {
    let index = row.index;
    let result = row
        .result
        .clone()
        .map(|id| view! { <span class="id">{long_name(&id)}</span> " = " });
    let current = move || (document.view.selected.get() == Some(index)).then_some("true");
    view! {
        <button class="tokens" aria-current=current on:click=move |_| document.jump(index)>
            {result} {row.tokens.iter().map(unlinked).collect_view()}
        </button>
    }
    .into_any()
}
