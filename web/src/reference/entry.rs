//! One instruction, enumerant, extension or table.

use leptos::prelude::*;
use spvlens_protocol::record;
use spvlens_protocol::reference::{Details, Link, Match, Matches, Operand, Search};
use web_sys::Element;

use super::pictures::{graph, layout};
use crate::components::{Code, Groups, Status};
use crate::engine::{Stale, use_answer};
use crate::route::Tool;

/// A line in the list of matches that opens to show everything.
#[component]
pub(super) fn Entry(found: Match, starts_open: bool) -> impl IntoView {
    let is_open = RwSignal::new(starts_open);
    let is_open_now = Memo::new(move |_| is_open.get());
    let on_toggle = move |event| is_open.set(event_target::<Element>(&event).has_attribute("open"));
    let summary = summary(&found);
    let Match { term, details, .. } = found;
    let body = move || {
        is_open_now.get().then(|| match details.clone() {
            Some(details) => article(details, &term),
            None => view! { <Fetched term=term.clone() /> }.into_any(),
        })
    };
    view! {
        <details class="entry" prop:open=starts_open on:toggle=on_toggle>
            {summary}
            {body}
        </details>
    }
}

/// The gist of what `term` names, for a hover card.
#[component]
pub(crate) fn Preview(found: Matches, term: String) -> impl IntoView {
    let found = named(found, &term)?;
    Some(view! {
        <div class="heading">
            <code class="name">{found.name.clone()}</code>
            " "
            <code class="value">{value(&found)}</code>
            " "
            <span>{description(&found)}</span>
            " "
            <span class="quiet">{found.availability}</span>
        </div>
        <dl><Groups groups=found.requirements /> {operands(found.operands)}</dl>
    })
}

fn named(found: Matches, term: &str) -> Option<Match> {
    let mut all = found.matches.into_iter().chain(found.tables);
    all.find(|found| found.term == term)
}

fn summary(found: &Match) -> impl IntoView + use<> {
    let through = found
        .unlocked_by
        .as_ref()
        .map(|name| format!("unlocked by {name}"));
    let listed = |environments: &Vec<String>| match environments[..] {
        [] => "neither".to_owned(),
        _ => environments.join(", "),
    };
    let llvm = found.llvm.as_ref().map(listed);
    let llvm = llvm.or_else(|| (found.kind == "Extension").then(|| "not known".to_owned()));
    view! {
        <summary>
            <span class="name"><code>{found.name.clone()}</code> " " <small>{through}</small></span>
            " "
            <code class="value">{value(found)}</code>
            " "
            <span class="kind">{description(found)}</span>
            " "
            <span class="status">{found.status.clone()}</span>
            " "
            <span class="allowed">{found.environments.as_ref().map(listed)}</span>
            " "
            <span class="llvm">{llvm}</span>
        </summary>
    }
}

fn value(found: &Match) -> Option<String> {
    found.value.map(|value| match found.mask {
        true => format!("{value:#x}"),
        false => value.to_string(),
    })
}

fn description(found: &Match) -> String {
    match &found.set {
        Some(set) => format!("{} in {set}", found.description),
        None => found.description.clone(),
    }
}

/// The details of an entry that the search did not bring them for.
#[component]
fn Fetched(term: String) -> impl IntoView {
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        Some(record!(Search {
            term: term.clone(),
            limit: Some(1),
            details: 1
        }))
    });
    let content = move || {
        let latest = answer.latest.get()?;
        let term = &latest.request.term;
        Some(article(named(latest.answer.clone(), term)?.details?, term))
    };
    view! { <Status progress=answer.progress /> {content} }
}

fn article(details: Details, term: &str) -> AnyView {
    let row = |title: &'static str, content: AnyView| view! { <dt>{title}</dt> <dd>{content}</dd> };
    let link = |Link { label, url, .. }| {
        view! { <a class="outside" href=url target="_blank" rel="noreferrer">{label}</a> " " }
    };
    let links = details.links.into_iter().map(link).collect_view();
    let own = view! { <a href=Tool::Reference.link(term)><code>{term.to_owned()}</code></a> };
    view! {
        <dl>
            <Groups groups=details.facts />
            {(!details.layout.is_empty()).then(|| row("Words", layout(details.layout)))}
            {details.graph.map(graph)}
            <Groups groups=details.consequences />
            {(!links.is_empty()).then(|| row("Specification", links.into_any()))}
            {row("Link", own.into_any())}
        </dl>
    }
    .into_any()
}

fn operands(operands: Vec<Operand>) -> impl IntoView {
    let item = |operand: Operand| {
        let how_often = match operand.quantifier.as_str() {
            "?" => "optional",
            "*" => "any number",
            _ => "",
        };
        view! {
            <li>
                <span>{operand.name}</span>
                " "
                <span><Code tokens=vec![operand.kind] /> " " <span class="quiet">{how_often}</span></span>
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
