//! The instructions of both modules by kind and by function, as bars beside their numbers.

use leptos::prelude::*;
use spvlens_protocol::compare::{Count, Size};

use super::differences::Differences;
use crate::components::{counted, grouped, on_demand};
use crate::workspace::Side;

/// How many functions are shown at first.
const FIRST_FUNCTIONS: usize = 6;

pub(super) fn view(size: &Size, differences: Differences) -> AnyView {
    let [old, new] = size.instructions;
    let total = format!("{} → {}", grouped(old), counted(new, "instruction"));
    let omitted = (size.omitted_functions > 0).then(|| {
        view! { <p class="quiet">{format!("The chart leaves out {} that changed.", counted(size.omitted_functions, "more function"))}</p> }
    });
    view! {
        <section class="size" aria-label="Size">
            <h3>"Size " <span class="quiet">{total}</span></h3>
            {chart("By kind", &size.kinds, usize::MAX, differences)}
            {chart("By function", &size.functions, FIRST_FUNCTIONS, differences)}
            {omitted}
        </section>
    }
    .into_any()
}

fn chart(title: &'static str, counts: &[Count], first: usize, differences: Differences) -> AnyView {
    let Some(largest) = counts.iter().flat_map(|it| it.counts).max() else {
        return ().into_any();
    };
    let (rows, more) = on_demand(counts.to_vec(), first, move |it| {
        row(it, largest, differences)
    });
    let head = |side: Side| view! { <th data-side=side.key()>{side.title()}</th> };
    view! {
        <div>
            <table class="chart" aria-label=title>
                <thead><tr class="label"><th>{title}</th><td></td>{Side::BOTH.map(head)}<th>"Change"</th></tr></thead>
                <tbody>{rows}</tbody>
            </table>
            {more}
        </div>
    }
    .into_any()
}

fn row(count: &Count, largest: u32, differences: Differences) -> AnyView {
    let (name, rows, [old, new]) = (count.name.clone(), count.rows, count.counts);
    let label = match rows {
        [None, None] => name.clone().into_any(),
        _ => view! { <button class="place" on:click=move |_| differences.reveal(rows)>{name.clone()}</button> }.into_any(),
    };
    let bar = |side: Side| {
        let thousandths = u64::from(count.counts[side as usize]) * 1000 / u64::from(largest.max(1));
        view! { <div data-side=side.key() prop:style=format!("--part:{thousandths}")></div> }
    };
    let change = match new.checked_sub(old) {
        Some(0) => String::new(),
        Some(more) => format!("+{}", grouped(more)),
        None => format!("−{}", grouped(old - new)),
    };
    view! {
        <tr>
            <th scope="row" title=name>{label}</th>
            <td class="bar">{Side::BOTH.map(bar)}</td>
            <td>{grouped(old)}</td>
            <td>{grouped(new)}</td>
            <td>{change}</td>
        </tr>
    }
    .into_any()
}
