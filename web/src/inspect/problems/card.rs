//! Each problem in full: its message, its instruction, what bears on it, and what to do.

use leptos::prelude::*;
use spvlens_protocol::Span;
use spvlens_protocol::inspect::Row;
use spvlens_protocol::validate::{Problem, Related, TokenRange};

use crate::components::{Caret, Code, Prose, on_demand, unlinked};
use crate::workspace::{Document, View};

/// The problems that are listed at first.
const FIRST_PROBLEMS: usize = 30;

/// Where the instructions of problems are shown.
#[derive(Clone, Copy)]
pub(crate) enum LinkTarget {
    Listing(Document),
    Editor(Caret),
}

pub(crate) fn cards(places: LinkTarget, problems: Vec<Problem>) -> AnyView {
    if problems.is_empty() {
        return ().into_any();
    }
    let (items, more) = on_demand(problems, FIRST_PROBLEMS, move |it| card(places, it));
    view! { <ul class="problem-list" aria-label="Problems">{items}</ul> {more} }.into_any()
}

fn card(places: LinkTarget, problem: &Problem) -> AnyView {
    let (severity, row) = (problem.severity.name(), problem.row());
    let current = move || match places {
        LinkTarget::Listing(document) => {
            (row.is_some() && document.view.selected.get() == row).then_some("true")
        }
        LinkTarget::Editor(_) => None,
    };
    let site = problem.site.as_ref();
    let own = site.map(|it| instruction(places, &it.row, problem.span, problem.operand));
    let source = site.and_then(|it| it.source.clone()).map(|origin| {
        let label = match places.in_view(row, View::Source, origin.label.clone()) {
            Some(button) => button,
            None => view! { <code>{origin.label}</code> }.into_any(),
        };
        detail(
            "Source",
            view! { {label} " " <Code tokens=origin.tokens /> }.into_any(),
        )
    });
    let related = |it: &Related| {
        let row = instruction(places, &it.row, it.span, None);
        detail(
            "See",
            view! { <Prose text=it.what.clone() /> {row} }.into_any(),
        )
    };
    let prose = |title, text| detail(title, view! { <Prose text /> }.into_any());
    let fix = problem.suggestion.clone().map(|it| prose("Fix", it));
    let feature = problem.feature.as_ref();
    let feature = feature.map(|it| prose("Device", format!("the feature `{it}` would allow this")));
    let rule = problem
        .rule
        .clone()
        .map(|it| view! { <a href=it.url target="_blank" rel="noreferrer">{it.title}</a> });
    let graph = row.filter(|_| problem.is_about_control_flow);
    view! {
        <li class=format!("finding problem {severity}") aria-current=current>
            <p><span class="severity">{severity}</span> " " <Prose text=problem.message.clone() /></p>
            {own}
            <dl>{problem.related.iter().map(related).collect_view()} {source} {fix} {feature}</dl>
            <footer>
                <code>{problem.diagnostic().place()}</code> <code>{problem.code.clone()}</code> {rule}
                {places.in_view(graph, View::Graph, "Show in the graph".to_owned())}
            </footer>
        </li>
    }
    .into_any()
}

fn detail(title: &'static str, content: AnyView) -> AnyView {
    view! { <dt>{title}</dt> <dd>{content}</dd> }.into_any()
}

/// A button that leads to the instruction.
fn instruction(
    places: LinkTarget,
    row: &Row,
    span: Option<Span>,
    operand: Option<TokenRange>,
) -> AnyView {
    let index = row.index;
    let go = move |_| match places {
        LinkTarget::Listing(document) => document.step_to(index),
        LinkTarget::Editor(caret) => span.into_iter().for_each(|it| caret.select(it)),
    };
    let result = row
        .result
        .clone()
        .map(|id| view! { <span class="id">{id}</span> " = " });
    let tokens = (0..).zip(&row.tokens).map(|(index, it)| {
        match operand.is_some_and(|it| (it.start..it.end).contains(&index)) {
            true => view! { <mark>{unlinked(it)}</mark> }.into_any(),
            false => unlinked(it),
        }
    });
    view! { <button class="tokens instruction" on:click=go>{result} {tokens.collect_view()}</button> }.into_any()
}

impl LinkTarget {
    /// A button that shows `row` in another view. The editor has none.
    fn in_view(self, row: Option<u32>, view: View, label: String) -> Option<AnyView> {
        let (Self::Listing(document), Some(row)) = (self, row) else {
            return None;
        };
        let show = move |_| {
            document.show_view(view);
            if view == View::Graph {
                document.set(crate::inspect::graph::KIND, "");
            }
            document.view.select(row);
        };
        Some(view! { <button class="place" on:click=show>{label}</button> }.into_any())
    }
}
