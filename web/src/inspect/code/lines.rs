//! The lines in view, and what the pointer does with their tokens.

use leptos::prelude::*;
use spvlens_protocol::code::{Piece, Symbol};
use web_sys::{Element, MouseEvent};

use super::{Pane, keys};
use crate::components::{VirtualList, class_of};
use crate::inspect::problems::Mark;

pub(super) fn view(pane: Pane) -> AnyView {
    let switches = pane.document.workspace.switches;
    let count = Memo::new(move |_| pane.of_page(|it| it.line_count).unwrap_or(0));
    let pointed = RwSignal::new(None);
    let lit = Memo::new(move |_| pointed.get().or_else(|| Some(pane.name()?.1)));
    let row = Callback::new(move |index| line(pane, index, lit));

    // Lines come and go by the dozen, so the list listens for all of them.
    let under = move |event: &MouseEvent| {
        let target = event_target::<Element>(event);
        let number = |element: &Element, name| element.get_attribute(name)?.parse::<u32>().ok();
        let line = number(&target.closest(".row").ok()??, "data-line")?;
        Some((line, number(&target, "data-column")))
    };
    let name_under = move |event: &MouseEvent| {
        let (line, column) = under(event)?;
        let place = pane.place(line, column?);
        Some((place, untrack(|| pane.piece_at(place))?.symbol?))
    };
    let click = move |event: MouseEvent| {
        let text = window().get_selection().ok().flatten();
        let is_dragged = text.is_some_and(|it| !it.is_collapsed()) && !event.shift_key();
        let Some((line, column)) = under(&event).filter(|_| !is_dragged) else {
            return;
        };
        pane.choose(line, column.unwrap_or(0));
        if let Some((place, symbol)) = name_under(&event).filter(|_| !event.shift_key()) {
            pane.go_to_definition(place, symbol);
        }
    };
    // With Shift the browser would select the text since the last click.
    let press = move |event: MouseEvent| {
        if event.shift_key() {
            event.prevent_default();
            pane.scroll.focus();
        }
    };
    let point = move |event: MouseEvent| pointed.set(name_under(&event).map(|it| it.1));
    let on_key = keys::handler(pane);
    let on_key = move |event| {
        pointed.set(None);
        on_key(event);
    };
    let row_height = Signal::derive(move || switches.row_height());
    view! {
        <div node_ref=pane.element class="rows tokens" data-switches=move || switches.words() on:click=click on:mousedown=press on:mousemove=point on:mouseleave=move |_| pointed.set(None) on:keydown=on_key>
            <VirtualList label="Lines of code" rows=count row_height scroll=pane.scroll row />
        </div>
    }
    .into_any()
}

fn line(pane: Pane, index: u32, lit: Memo<Option<Symbol>>) -> AnyView {
    let pieces = Memo::new(move |_| {
        let with_mark = |piece: Piece| {
            let mark = (piece.mark).and_then(|row| pane.problems.mark(&|it| it == row));
            (piece, mark)
        };
        Vec::from_iter(pane.line(index).into_iter().flatten().map(with_mark))
    });
    // The column of the piece that has the cursor.
    let cursor = Memo::new(move |_| {
        let place = pane.cursor.get().filter(|it| it.line == index)?;
        Some(pane.piece_at(place).map_or(0, |it| it.column))
    });
    let is_current = move || match pane.cursor.get() {
        Some(place) => place.line == index,
        None => pieces.read().iter().any(|it| it.0.is_selected),
    };
    let content = move || {
        let pieces = pieces.read();
        let marks = pieces.iter().filter_map(|it| it.1.clone());
        let gutter = marks.min_by_key(|it| it.severity != "error").map(|it| {
            view! { <span class="gutter" data-fault=it.severity title=it.message></span> }
        });
        let pieces = pieces
            .iter()
            .map(|(it, mark)| piece(it, mark.clone(), cursor, lit));
        view! { {gutter} {pieces.collect_view()} }
    };
    view! {
        <div class="row" data-line=index aria-current=move || is_current().then_some("true")>
            <span class="offset">{index + 1}</span>
            {content}
        </div>
    }
    .into_any()
}

fn piece(
    piece: &Piece,
    mark: Option<Mark>,
    cursor: Memo<Option<u32>>,
    lit: Memo<Option<Symbol>>,
) -> AnyView {
    let (text, column, symbol) = (piece.text.clone(), piece.column, piece.symbol);
    let (style, is_selected) = (piece.style, piece.is_selected);
    let is_blank = text.trim_start().is_empty();
    if is_blank && !is_selected && mark.is_none() {
        return text.into_any();
    }
    let class = move || {
        let states = [
            (" symbol", symbol.is_some()),
            (" chosen", is_selected),
            (" cursor", !is_blank && cursor.get() == Some(column)),
            (" lit", symbol.is_some() && lit.get() == symbol),
        ];
        let states = states.into_iter().filter(|it| it.1);
        states.fold(class_of(style).to_owned(), |all, it| all + it.0)
    };
    let (severity, message) = mark.map(|it| (it.severity, it.message)).unzip();
    view! { <span class=class data-column=column data-fault=severity title=message>{text}</span> }
        .into_any()
}
