//! The source that a module carries, linked to the listing both ways.

use leptos::prelude::*;
use spvlens_protocol::inspect::{ReadSource, SourceFile, SourceLine, SourcePlace};
use web_sys::KeyboardEvent;

use super::{pane_scroll, views};
use crate::components::{Prose, Status, VirtualList, counted, token};
use crate::engine::{Stale, use_answer};
use crate::workspace::{Document, View};

const HOW: &str = "`glslang -g` or `-gVS`, `dxc -Zi` and `slangc -g` embed the source.";

pub(super) fn pane(document: Document) -> AnyView {
    let (file, marked) = (document.view.source_file, document.view.source_line);
    let (scroll, has_moved) = pane_scroll::use_list_position(document, View::Source);
    let answer = use_answer(document.connection(), Stale::Keep, move || {
        let (index, count) = scroll.wanted();
        Some(ReadSource {
            module: document.number(),
            start: SourcePlace {
                file: file.get(),
                index,
            },
            count,
        })
    });
    let files = Memo::new(move |_| Some(answer.latest.get()?.answer.files.clone()));
    let current = Memo::new(move |_| files.get()?.get(file.get() as usize).cloned());
    let line_count = Signal::derive(move || current.get().map_or(0, |file| file.lines));
    let fetched = move |index: u32| {
        let latest = answer
            .latest
            .get()
            .filter(|it| it.request.start.file == file.get())?;
        latest
            .answer
            .lines
            .get(index.checked_sub(latest.request.start.index)? as usize)
            .cloned()
    };

    let selected = views::use_selected_row(document, true);
    let show = pane_scroll::use_show_when_measured(scroll);
    Effect::new(move || {
        let place = selected.read().as_ref().and_then(|row| row.source);
        marked.set(place);
        if let Some(place) = place.filter(|_| has_moved()) {
            file.set(place.file);
            show(place.index);
        }
    });
    // Each click on a line goes to the next run of its instructions.
    let choose = move |index: u32| {
        let place = Some(SourcePlace {
            file: file.get_untracked(),
            index,
        });
        let after = document
            .view
            .selected
            .get_untracked()
            .filter(|_| marked.get_untracked() == place);
        let rows = untrack(|| fetched(index))
            .map(|line| line.rows)
            .unwrap_or_default();
        marked.set(place);
        rows.iter()
            .find(|&&row| Some(row) > after)
            .or(rows.first())
            .inspect(|&&row| document.view.select(row));
    };
    let on_key = move |event: KeyboardEvent| {
        let here = marked
            .get_untracked()
            .filter(|it| it.file == file.get_untracked())
            .map(|it| it.index);
        let index = match (&*event.key(), here) {
            ("ArrowDown", Some(index)) => index + 1,
            ("ArrowUp", Some(index)) => index.saturating_sub(1),
            ("Enter", Some(index)) => index,
            ("ArrowDown" | "ArrowUp", None) => untrack(|| scroll.visible().start),
            _ => return,
        };
        event.prevent_default();
        if index < line_count.get_untracked() {
            choose(index);
            scroll.reveal(index);
        }
    };

    let row = Callback::new(move |index: u32| {
        let line = Memo::new(move |_| fetched(index));
        let current = move || {
            (marked.get()
                == Some(SourcePlace {
                    file: file.get(),
                    index,
                }))
            .then_some("true")
        };
        view! { <div class="row" aria-current=current on:click=move |_| choose(index)>{move || line.get().map(self::line)}</div> }.into_any()
    });
    let option = move |(index, it): (u32, SourceFile)| view! { <option value=index prop:selected=move || file.get() == index>{it.name}</option> };
    let open = move |event| {
        file.set(event_target_value(&event).parse().unwrap_or(0));
        scroll.jump(0);
    };
    let remark = move || {
        let text = match (files.get()?.is_empty(), current.get()) {
            (true, _) => format!("This module has no source and no line numbers. {HOW}"),
            (_, Some(file)) if !file.is_embedded => {
                format!("The module has this file's line numbers, but not its text. {HOW}")
            }
            _ => return None,
        };
        Some(view! { <p class="empty"><Prose text /></p> })
    };
    view! {
        <section class="pane source-pane" aria-label="Source">
            <Status progress=answer.progress />
            <header hidden=move || current.read().is_none()>
                <select aria-label="Source file" on:change=open>{move || (0..).zip(files.get().unwrap_or_default()).map(option).collect_view()}</select>
                <span class="quiet hint">"Click a line to go to its instructions. Click again for the next ones."</span>
            </header>
            {remark}
            <div class="rows tokens" hidden=move || current.read().is_none() on:keydown=on_key>
                <VirtualList label="Source lines" rows=line_count scroll row />
            </div>
        </section>
    }
    .into_any()
}

fn line(line: SourceLine) -> AnyView {
    let count = Some(line.instruction_count).filter(|&count| count > 0);
    view! {
        <span class="offset">{line.number}</span>
        <span class="count" title=count.map(|count| counted(count, "instruction"))>{count}</span>
        {line.tokens.iter().map(|piece| token(piece, false)).collect_view()}
    }
    .into_any()
}
