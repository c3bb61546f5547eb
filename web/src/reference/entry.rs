//! One instruction, enumerant, extension or table.

use leptos::prelude::*;
use spvlens_protocol::reference::{Browse, Details, Explanation, Link, Row};
use web_sys::Element;

use super::explanations::Explanations;
use super::pictures::{graph, layout};
use crate::components::{Groups, Status, sentences};
use crate::engine::{Stale, use_answer};
use crate::route::Tool;

/// A row, and whether it starts out open.
pub(super) type Shown = (Row, bool);

/// A search term, and the term of an entry among its matches.
type Key = (Option<String>, String);

/// The entries that the visitor has opened or closed, so that Back finds them as they were left.
#[derive(Clone, Copy)]
pub(super) struct Opened {
    search: Memo<Option<String>>,
    choices: RwSignal<Vec<(Key, bool)>>,
}

impl Opened {
    pub(super) fn new(search: Memo<Option<String>>) -> Self {
        Self {
            search,
            choices: RwSignal::default(),
        }
    }
}

/// A place in the list of matches. Its row changes with each key, and opens to show everything.
#[component]
pub(super) fn Entry(shown: Memo<Shown>) -> impl IntoView {
    let Opened { search, choices } = expect_context();
    let key = move || (search.get(), shown.read().0.term.clone());
    let is_open = Memo::new(move |_| {
        let (choices, key) = (choices.read(), key());
        let choice = choices.iter().rfind(|(other, _)| *other == key);
        choice.map_or(shown.read().1, |&(_, is_open)| is_open)
    });
    let on_toggle = move |event| {
        let has_opened = event_target::<Element>(&event).has_attribute("open");
        if is_open.try_get_untracked() == Some(!has_opened) {
            choices.write().push((untrack(key), has_opened));
        }
    };
    let content = Memo::new(move |_| {
        let (row, _) = &*shown.read();
        is_open
            .get()
            .then(|| (row.term.clone(), row.details.clone()))
    });
    let explanation = Memo::new(move |_| shown.read().0.explanation.clone());
    let body = move || {
        content.get().map(|(term, details)| match details {
            Some(details) => article(details, explanation, &term),
            None => view! { <Fetched term /> }.into_any(),
        })
    };
    view! {
        <details class="entry" prop:open=is_open on:toggle=on_toggle>
            <summary>{move || line(&shown.read().0)}</summary>
            {body}
        </details>
    }
}

fn line(row: &Row) -> impl IntoView + use<> {
    // Each cell ends in a space, so that the line can be copied and read aloud.
    let cell = |text: &str| format!("{text} ");
    let through = row
        .unlocked_by
        .as_ref()
        .map(|name| format!("unlocked by {name} "))
        .or(row
            .found_by_glsl
            .as_ref()
            .map(|glsl| format!("in GLSL: {glsl} ")));
    view! {
        <span class="name"><code>{cell(&row.name)}</code> <small>{through}</small></span>
        <code class="value">{cell(&row.value)}</code>
        <span class="kind">{cell(&row.description)}</span>
        <span class="status">{cell(&row.status)}</span>
        <span class="allowed">{cell(&row.environments)}</span>
        <span class="llvm">{cell(&row.llvm)}</span>
    }
}

/// The details of an entry that the search did not bring them for.
#[component]
fn Fetched(term: String) -> impl IntoView {
    let explanations: Explanations = expect_context();
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        Some(Browse {
            term: term.clone(),
            limit: Some(1),
            details: 1,
            controls: false,
            explain: explanations.are_loaded(),
        })
    });
    let row = move || {
        let latest = answer.latest.get()?;
        let mut rows = latest.answer.rows.iter().chain(&latest.answer.tables);
        rows.find(|row| row.term == latest.request.term).cloned()
    };
    let details = Memo::new(move |_| row().and_then(|row| Some((row.details?, row.term))));
    let explanation = Memo::new(move |_| row()?.explanation);
    let content = move || {
        details
            .get()
            .map(|(details, term)| article(details, explanation, &term))
    };
    view! { <Status progress=answer.progress /> {content} }
}

/// The `explanation` may come later than the `details`, which then stay as they are.
fn article(details: Details, explanation: Memo<Option<Explanation>>, term: &str) -> AnyView {
    let row = |title: &'static str, content: AnyView| view! { <dt>{title}</dt> <dd>{content}</dd> };
    let link = |Link { label, url, .. }| {
        view! { <a class="outside" href=url target="_blank" rel="noreferrer">{label}</a> " " }
    };
    let links = details.links.into_iter().map(link).collect_view();
    let own = view! { <a href=Tool::Reference.link(term)><code>{term.to_owned()}</code></a> };
    let writer = details.is_declarable.then(|| {
        row(
            "GLSL intrinsic",
            view! { <a href=Tool::Write.link(term)>"Write its declaration"</a> }.into_any(),
        )
    });
    let text = move || {
        let text = explanation
            .get()
            .map(|it| it.sentences)
            .filter(|it| !it.is_empty())?;
        Some(view! { <div class="explanation tokens lines">{sentences(&[text])}</div> })
    };
    let uses = move || {
        let Explanation {
            glsl,
            example,
            needed_for,
            ..
        } = explanation.get()?;
        let example = example.map(|text| {
            let href = Tool::Fold.link(&text);
            row(
                "Example",
                view! { <a href=href><code>{text}</code></a> " " <small>"opens in Fold"</small> }
                    .into_any(),
            )
        });
        Some(
            view! { <Groups groups=Vec::from_iter(glsl) /> {example} <Groups groups=Vec::from_iter(needed_for) /> },
        )
    };
    view! {
        {text}
        <dl>
            {uses}
            <Groups groups=details.facts />
            {(!details.layout.is_empty()).then(|| row("Words", layout(details.layout)))}
            {details.graph.map(graph)}
            <Groups groups=details.consequences />
            {(!links.is_empty()).then(|| row("Specification", links.into_any()))}
            {writer}
            {row("Link", own.into_any())}
        </dl>
    }
    .into_any()
}
