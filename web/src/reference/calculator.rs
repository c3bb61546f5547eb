//! A mask's bits as tick boxes.

use leptos::prelude::*;
use spvlens_protocol::reference::{Bit, Mask};

use crate::components::Headline;
use crate::route::Tool;
use crate::router::Router;

/// Each tick searches for the new value, so the address always holds it.
#[component]
pub(super) fn Calculator(mask: Signal<Option<Mask>>) -> impl IntoView {
    let router = expect_context::<Router>();
    let mask = Signal::derive(move || mask.get().unwrap_or_default());
    // It runs ahead of the answer, so that a second tick does not undo the first.
    let value = RwSignal::new(mask.read_untracked().value);
    Effect::new(move || value.set(mask.read().value));

    // An unknown bit that is unticked keeps its box, which has the focus.
    let last_ticked = StoredValue::new((String::new(), 0));
    let bits = move || {
        let (Mask { kind, mut bits, .. }, (last_kind, last)) =
            (mask.get(), last_ticked.get_value());
        if kind == last_kind && bits.iter().all(|bit| bit.value != last) {
            let later = bits
                .iter()
                .position(|bit| bit.name.is_none() && bit.value > last);
            bits.insert(
                later.unwrap_or(bits.len()),
                Bit {
                    value: last,
                    ..Default::default()
                },
            );
        }
        bits
    };
    let tick_box = move |Bit {
                             name, value: bit, ..
                         }| {
        let on_change = move |event| {
            let others = value.get_untracked() & !bit;
            let ticked = if event_target_checked(&event) {
                others | bit
            } else {
                others
            };
            value.set(ticked);
            last_ticked.set_value((mask.get_untracked().kind, bit));
            router.edit(
                Tool::Reference,
                format!("{}:{ticked:#x}", mask.read_untracked().kind),
            );
        };
        view! {
            <label>
                <input type="checkbox" prop:checked=move || value.get() & bit == bit on:change=on_change />
                <code class:unknown=name.is_none()>{name.clone().unwrap_or_else(|| "unknown bit".to_owned())}</code>
                " "
                <code class="number">{format!("{bit:#x}")}</code>
            </label>
        }
    };
    let headline = move || {
        let Mask {
            kind, value, names, ..
        } = mask.get();
        view! { <Headline title="Mask" tag=format!("{kind} {value:#x} = {value}") text=names /> }
    };
    view! {
        <div class="outcome calculator">
            <div class="tick-boxes" role="group" aria-label="Bits">
                <For each=bits key=|bit| (bit.value, bit.name.clone()) children=tick_box />
            </div>
            {headline}
        </div>
    }
}
