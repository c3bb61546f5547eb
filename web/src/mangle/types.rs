//! The table of types: each one's code in every dialect.

use leptos::prelude::*;
use spvlens_protocol::mangle::{self as protocol, ListTypes, TypeRow};

use super::dialects::{Switches, link, switches_in};
use super::titles;
use crate::components::{Intro, Status, with_breaks};
use crate::engine::{Stale, use_answer};
use crate::route::Tool;
use crate::router::Router;

#[component]
pub(crate) fn Types() -> impl IntoView {
    let settings = expect_context::<Router>().settings(Tool::Types);
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        Some(ListTypes {
            switches: switches_in(&settings.read()),
        })
    });
    let types = Memo::new(move |_| {
        answer
            .latest
            .get()
            .map(|latest| latest.answer.clone())
            .unwrap_or_default()
    });
    let switches = Memo::new(move |_| types.read().switches.clone());
    view! {
        <div class="page">
            <Intro tool=Tool::Types purpose="How each dialect encodes a type. A code that differs from the first is marked." />
            <Switches tool=Tool::Types switches />
            <section class="answer" aria-label="Answer" aria-busy=move || answer.progress.is_busy().to_string()>
                <Status progress=answer.progress />
                {move || table(&types.read())}
            </section>
        </div>
    }
}

fn table(types: &protocol::Types) -> Option<AnyView> {
    let columns = ["Type"]
        .into_iter()
        .chain(types.dialects.iter().map(String::as_str))
        .chain(["Since SPIR"]);
    let on = types.switches.iter().filter(|it| it.is_on);
    let switches = Vec::from_iter(on.map(|it| it.name.clone()));
    let group = |rows: &[TypeRow]| {
        view! {
            <tbody>
                <tr><th class="label" scope="rowgroup" colspan=types.dialects.len() + 2>{rows[0].group.clone()}</th></tr>
                {rows.iter().map(|it| row(it, &types.dialects, &switches)).collect_view()}
            </tbody>
        }
    };
    let groups = types
        .rows
        .chunk_by(|a, b| a.group == b.group)
        .map(group)
        .collect_view();
    (!groups.is_empty()).then(|| {
        view! {
            <div class="panel sheet type-table" role="group" aria-label="Types" tabindex="0">
                <table>{titles(columns)}{groups}</table>
            </div>
        }
        .into_any()
    })
}

/// Each code links to its symbol, and the type to that of its first code.
fn row(row: &TypeRow, dialects: &[String], switches: &[String]) -> AnyView {
    let columns = || row.codes.iter().zip(dialects);
    let first = columns().find(|(code, _)| code.is_some());
    let cell = |(code, dialect): (&Option<String>, &String)| {
        let href = link(&row.prototype, Some(dialect), switches);
        let content = match code.clone() {
            None => view! { <span class="quiet">"none"</span> }.into_any(),
            Some(text) if first.is_some_and(|first| first.0 == code) => {
                view! { <a class="prototype" href=href><code>{with_breaks(&text)}</code></a> }.into_any()
            }
            Some(text) => {
                view! { <a class="prototype" href=href><code><mark>{with_breaks(&text)}</mark></code></a> }
                    .into_any()
            }
        };
        view! { <td>{content}</td> }
    };
    let link = link(
        &row.prototype,
        first.map(|first| first.1.as_str()),
        switches,
    );
    view! {
        <tr>
            <th scope="row"><a class="prototype" href=link><code>{with_breaks(&row.text)}</code></a></th>
            {columns().map(cell).collect_view()}
            <td class="quiet">{row.oldest_spir.clone().unwrap_or_else(|| "none".to_owned())}</td>
        </tr>
    }
    .into_any()
}
