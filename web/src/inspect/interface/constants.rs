//! Specialization constants, with a box for each that the host can set.

use leptos::prelude::*;
use spvlens_protocol::reflect::{Reflect, SpecConstant};

use super::table::{self, FIRST_ROWS, group, link, live, number, prose, table, text};
use crate::components::clipped;
use crate::engine::Answer;
use crate::workspace::{Document, SPEC};

pub(super) fn section(document: Document, answer: Answer<Reflect>) -> AnyView {
    let count = Memo::new(move |_| {
        answer
            .latest
            .get()
            .map_or(0, |it| it.answer.spec_constants.len())
    });
    let constant = move |index: usize| {
        Memo::new(move |_| {
            answer
                .latest
                .get()
                .and_then(|it| it.answer.spec_constants.get(index).cloned())
                .unwrap_or_default()
        })
    };
    live(move || {
        let reset = move |_| document.set(SPEC, "");
        let reset = view! { <button class="button small reset" aria-disabled=move || document.spec().is_empty().to_string() on:click=reset>"Back to the defaults"</button> };
        let children = table(
            &["#Id", "Name", "Type", "Value"],
            (0..count.get()).collect(),
            FIRST_ROWS,
            move |&index| row(document, constant(index)),
        )
        .map(|table| vec![table, reset.into_any()]);
        table::section("Specialization constants", children.unwrap_or_default())
    })
}

fn row(document: Document, constant: Memo<SpecConstant>) -> Vec<AnyView> {
    let first = constant.get_untracked();
    let outcome = live(move || {
        let it = constant.get();
        let mut line = Vec::from_iter(
            it.value
                .as_ref()
                .filter(|_| it.spec_id.is_none())
                .map(|value| text("number", clipped(value))),
        );
        line.extend(it.expression.map(|it| text("quiet formula", it)));
        line.extend(
            (it.bits.len() == 1 && it.refused.is_none())
                .then(|| text("quiet formula", &it.bits[0])),
        );
        line.extend(
            it.default
                .as_ref()
                .filter(|_| it.spec_id.is_some() && it.default != it.value)
                .map(|it| text("quiet", format!("(the default is {it})"))),
        );
        let notes = [
            it.refused
                .map(|reason| prose("fault", format!("Refused: {reason}."))),
            it.undefined
                .map(|reason| prose("caution", format!("Undefined: {reason}."))),
            it.remark.map(|remark| prose("quiet", remark)),
        ];
        group(
            "outcome-of",
            [group("items", line)]
                .into_iter()
                .chain(notes.into_iter().flatten())
                .collect(),
        )
    });
    let value = first
        .spec_id
        .filter(|_| first.default.is_some())
        .map(|id| field(document, id, constant))
        .into_iter()
        .chain([outcome]);
    vec![
        number(first.spec_id),
        link(document, &first.name, first.row, 0),
        live(move || text("type", constant.get().type_name)),
        group("items", value.collect()),
    ]
}

fn field(document: Document, id: u32, constant: Memo<SpecConstant>) -> AnyView {
    let (first, id) = (constant.get_untracked(), id.to_string());
    let (default, key) = (first.default.unwrap_or_default(), id.clone());
    let typed = Memo::new(move |_| {
        document
            .spec()
            .into_iter()
            .find(|it| it.id == key)
            .map(|it| it.value)
    });
    let set = move |value: String| {
        let mut all = Vec::from_iter(
            document
                .spec()
                .iter()
                .filter(|it| it.id != id)
                .map(|it| format!("{}={}", it.id, it.value)),
        );
        all.extend((!value.is_empty()).then(|| format!("{id}={value}")));
        document.set(SPEC, &all.join("\n"));
    };
    if first.type_name == "bool" {
        let is_on = move || constant.read().value.as_deref() == Some("true");
        return view! { <input type="checkbox" aria-label=first.name prop:checked=is_on on:change=move |event| set(event_target_checked(&event).to_string()) /> }.into_any();
    }
    let is_refused = move || constant.read().refused.is_some().then_some("true");
    view! {
        <input
            type="text"
            aria-label=first.name
            aria-invalid=is_refused
            placeholder=default
            spellcheck="false"
            autocomplete="off"
            prop:value=move || typed.get().unwrap_or_default()
            on:input=move |event| set(event_target_value(&event))
        />
    }
    .into_any()
}
