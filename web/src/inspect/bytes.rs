//! The module in hex, and where its size goes.

use leptos::prelude::*;
use spvlens_protocol::inspect::{
    Chart, DUMP_LINE_BYTES, DumpWords, DumpedWord, MeasureSize, Share,
};

use super::{pane_scroll, views};
use crate::components::{Code, Status, VirtualList, counted, grouped};
use crate::engine::{Stale, use_answer};
use crate::workspace::{Document, View};

const WORDS_IN_A_LINE: u32 = DUMP_LINE_BYTES / 4;

pub(super) fn pane(document: Document, bytes: u32) -> AnyView {
    let (buttons, chosen) = views::choice(document, "bytes", "Form", &["Hex", "Words", "Size"]);
    let is_chart = Memo::new(move |_| chosen.get() == 2);
    view! {
        <section class="pane" aria-label="Bytes">
            <header>{buttons}</header>
            {move || if is_chart.get() { sizes(document, bytes) } else { hex(document, bytes, chosen) }}
        </section>
    }
    .into_any()
}

fn hex(document: Document, bytes: u32, form: Memo<usize>) -> AnyView {
    let (scroll, has_moved) = pane_scroll::use_list_position(document, View::Bytes);
    let answer = use_answer(document.connection(), Stale::Keep, move || {
        let (start, count) = scroll.wanted();
        Some(DumpWords {
            module: document.number(),
            start,
            count,
            as_words: form.get() == 1,
        })
    });
    // A long instruction may start far above the word that was clicked.
    let (selected, clicked) = (
        views::use_selected_row(document, false),
        StoredValue::new(None),
    );
    let show = pane_scroll::use_show_when_measured(scroll);
    Effect::new(move || {
        if let Some(row) = selected
            .get()
            .filter(|row| has_moved() & (clicked.write_value().take() != Some(row.index)))
        {
            show(row.offset / DUMP_LINE_BYTES);
        }
    });

    let width = format!("{bytes:#06x}").len();
    let cell = move |offset: u32, word: &DumpedWord, text: &str| {
        let (row, fault) = (word.row, document.fault(&|at, _| at / 4 == offset / 4));
        let title = format!(
            "{offset:#x} · {}",
            fault.as_ref().map_or(&word.about, |it| &it.1)
        );
        let choose = move |_| {
            clicked.set_value(row);
            row.inspect(|&row| document.view.select(row));
        };
        let is_selected = move || {
            document
                .view
                .selected_rows()
                .zip(row)
                .is_some_and(|(rows, row)| (rows.start..rows.end).contains(&row))
        };
        view! {
            <span class="word" class:first=word.is_first class:quiet=row.is_none() class:chosen=is_selected data-fault=fault.map(|it| it.0) title=title on:click=choose>
                {text.to_owned()}
            </span>
        }
    };
    let row = Callback::new(move |line: u32| {
        let words = Memo::new(move |_| {
            let latest = answer.latest.get()?;
            let first = line.checked_sub(latest.request.start)? * WORDS_IN_A_LINE;
            Some(Vec::from_iter(
                latest
                    .answer
                    .words
                    .iter()
                    .skip(first as usize)
                    .take(WORDS_IN_A_LINE as usize)
                    .cloned(),
            ))
        });
        let start = line * DUMP_LINE_BYTES;
        let cells = move |text: fn(&DumpedWord) -> &str| {
            move || {
                (0..)
                    .zip(&words.get().unwrap_or_default())
                    .map(|(index, word)| cell(start + 4 * index, word, text(word)))
                    .collect_view()
            }
        };
        view! {
            <div class="row">
                <span class="offset">{format!("{start:#0width$x}")}</span>
                <span class="digits">{cells(|word| &word.hex)}</span>
                <span class="characters">{cells(|word| &word.text)}</span>
            </div>
        }
        .into_any()
    });
    view! {
        <Status progress=answer.progress />
        <div class="rows hex tokens" class:as-words=move || form.get() == 1>
            <VirtualList label="Hex" rows=bytes.div_ceil(DUMP_LINE_BYTES) scroll row />
        </div>
    }
    .into_any()
}

fn sizes(document: Document, total: u32) -> AnyView {
    let answer = use_answer(document.connection(), Stale::Drop, move || {
        Some(MeasureSize {
            module: document.number(),
        })
    });
    let chart = move |Chart { title, shares, .. }| {
        let largest = shares.iter().map(|share| share.bytes).max().unwrap_or(1);
        let bar = |Share {
                       name,
                       bytes,
                       count,
                       row,
                       ..
                   }| {
            let part = |whole: u32| (u64::from(bytes) * 2000 / u64::from(whole.max(1))).div_ceil(2);
            let go = row.map(|row| view! { <button class="place" title="Go to the first" on:click=move |_| document.view.select(row)>{counted(count, "row")}</button> });
            view! {
                <tr>
                    <th scope="row"><Code tokens=vec![name] /></th>
                    <td class="bar"><div prop:style=format!("--part:{}", part(largest))></div></td>
                    <td>{grouped(bytes)}</td>
                    <td>{format!("{}.{}%", part(total) / 10, part(total) % 10)}</td>
                    <td>{go}</td>
                </tr>
            }
        };
        view! {
            <table class="chart" aria-label=title.clone()>
                <thead><tr class="label"><th colspan="2">{title.clone()}</th><th>"Bytes"</th><th>"Share"</th><td></td></tr></thead>
                <tbody>{shares.into_iter().map(bar).collect_view()}</tbody>
            </table>
        }
    };
    view! {
        <Status progress=answer.progress />
        <div class="scrolled" tabindex="0">{move || answer.latest.get().map(|it| it.answer.charts.iter().cloned().map(chart).collect_view())}</div>
    }
    .into_any()
}
