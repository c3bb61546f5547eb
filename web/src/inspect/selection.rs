//! The selected instruction in full.

use leptos::prelude::*;
use spvlens_protocol::inspect::{NamedOperand, Select, Selection};
use spvlens_protocol::record;

use super::Session;
use super::outline::more;
use crate::components::{Code, Status, grouped};
use crate::engine::{Stale, use_answer};

#[component]
pub(super) fn SelectionPane(session: Session) -> impl IntoView {
    let answer = use_answer(session.connection, Stale::Drop, move || {
        Some(record!(Select {
            row: session.selected.get()?,
            raw_ids: session.raw_ids.get()
        }))
    });
    let content = move || match answer.latest.get() {
        Some(latest) => details(latest.answer.clone()).into_any(),
        None => view! {
            <p class="empty">
                "Select a row to see its operands by name. Click an id to go to its definition, "
                "or a name to look it up."
            </p>
        }
        .into_any(),
    };
    view! {
        <aside class="selection" aria-label="Selection" tabindex="0">
            <Status progress=answer.progress />
            {content}
        </aside>
    }
}

fn details(selection: Selection) -> impl IntoView {
    let Selection {
        row,
        offset,
        name,
        opcode,
        operands,
        operand_count,
        words,
        word_count,
        ..
    } = selection;
    let (more_operands, more_words) = (
        more(operand_count, operands.len()),
        more(word_count, words.len()),
    );
    let operand = |NamedOperand { name, tokens, .. }| {
        view! { <li><span class="quiet">{name}</span> <Code tokens /></li> }
    };
    let word = |word: u32| view! { <li>{format!("{word:08x}")}</li> };
    view! {
        <h2><Code tokens=vec![name] /></h2>
        <ul class="facts">
            <li>{format!("opcode {opcode}")}</li>
            <li>{format!("instruction {}", grouped(row + 1))}</li>
            <li>{format!("byte {offset:#x}")}</li>
        </ul>
        <h3 class="label" hidden=operand_count == 0>"Operands"</h3>
        <ul class="operands">{operands.into_iter().map(operand).collect_view()} {more_operands}</ul>
        <h3 class="label">"Words"</h3>
        <ul class="words">{words.into_iter().map(word).collect_view()} {more_words}</ul>
    }
}
