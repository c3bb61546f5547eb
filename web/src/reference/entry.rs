//! One instruction, enumerant or extension.

use leptos::prelude::*;
use spvlens_protocol::record;
use spvlens_protocol::reference::{Match, Operand, Search};
use web_sys::Element;

use crate::components::{Code, Groups, Status};
use crate::engine::{Stale, use_answer};
use crate::route::Tool;

/// A line in the list of matches that opens to show everything.
#[component]
pub(super) fn Entry(found: Match, starts_open: bool) -> impl IntoView {
    let is_open = RwSignal::new(starts_open);
    let on_toggle = move |event| is_open.set(event_target::<Element>(&event).has_attribute("open"));
    let heading = heading(&found);
    view! {
        <details class="entry" prop:open=starts_open on:toggle=on_toggle>
            <summary>{heading}</summary>
            <Show when=move || is_open.get()><Details found=found.clone() /></Show>
        </details>
    }
}

/// The gist, for a hover card.
#[component]
pub(crate) fn Preview(found: Match) -> impl IntoView {
    view! {
        <div class="heading">{heading(&found)}</div>
        <dl><Groups groups=found.requirements /> {operands(found.operands)}</dl>
    }
}

fn heading(found: &Match) -> impl IntoView + use<> {
    let value = found.value.map(|value| {
        if found.mask {
            format!("{value:#x}")
        } else {
            value.to_string()
        }
    });
    let set = found
        .set
        .as_ref()
        .map(|set| format!(" in {set}"))
        .unwrap_or_default();
    let provisional = if found.provisional {
        "; provisional"
    } else {
        ""
    };
    view! {
        <code class="name">{found.name.clone()}</code>
        " "
        <code class="value">{value}</code>
        " "
        <span class="kind">{format!("{}{set}", found.description)}</span>
        " "
        <span class="availability quiet">{format!("{}{provisional}", found.availability)}</span>
    }
}

#[component]
fn Details(found: Match) -> impl IntoView {
    let term = found.term.clone();
    let related = use_answer(expect_context(), Stale::Drop, move || {
        Some(record!(Search {
            term: term.clone(),
            limit: Some(1),
            related: true
        }))
    });
    let related_groups = move || {
        let groups = related
            .latest
            .get()?
            .answer
            .matches
            .first()?
            .related
            .clone();
        Some(view! { <Groups groups /> })
    };
    let fact = |title: &'static str, text: String| {
        (!text.is_empty()).then(|| view! { <dt>{title}</dt> <dd><code>{text}</code></dd> })
    };
    view! {
        <Status progress=related.progress />
        <dl>
            {fact("Number", found.value.map(|value| format!("{value} = {value:#x}")).unwrap_or_default())}
            {fact("Also called", found.aliases.join(", "))}
            {fact("Since renamed", found.latest_name.unwrap_or_default())}
            <Groups groups=found.requirements />
            {operands(found.operands)}
            {related_groups}
            <dt>"Link"</dt>
            <dd><a href=Tool::Reference.link(&found.term)><code>{found.term.clone()}</code></a></dd>
        </dl>
    }
}

fn operands(operands: Vec<Operand>) -> impl IntoView {
    let item = |Operand {
                    name,
                    kind,
                    quantifier,
                    ..
                }| {
        let how_often = match quantifier.as_str() {
            "?" => "optional",
            "*" => "any number",
            _ => "",
        };
        view! {
            <li>
                <span>{name}</span>
                " "
                <span><Code tokens=vec![kind] /> " " <span class="quiet">{how_often}</span></span>
            </li>
        }
    };
    (!operands.is_empty()).then(|| {
        view! {
            <dt>"Operands"</dt>
            <dd><ol class="operand-list">{operands.into_iter().map(item).collect_view()}</ol></dd>
        }
    })
}
