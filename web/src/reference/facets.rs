//! The filters under the search box. Each choice is a term, so the box always shows what is asked.

use leptos::prelude::*;
use spvlens_protocol::reference::{Choice, Facet};

use crate::components::grouped;
use crate::route::Tool;
use crate::router::Router;

#[component]
pub(super) fn Facets(facets: Signal<Vec<Facet>>) -> impl IntoView {
    let facets = Memo::new(move |_| facets.get());
    let router = expect_context::<Router>();
    let menu = move |title: String| {
        let label = title.clone();
        let choices = Memo::new(move |_| {
            let facets = facets.read();
            let facet = facets.iter().find(|facet| facet.title == title);
            facet.map_or_else(Vec::new, |facet| facet.choices.clone())
        });
        let narrows = move || choices.read().first().is_some_and(|any| !any.chosen);
        let on_change = move |event| {
            let index = event_target_value(&event).parse().unwrap_or(0);
            if let Some(choice) = choices.get_untracked().get::<usize>(index) {
                router.go(Tool::Reference, choice.term.clone());
            }
        };
        view! {
            <select aria-label=label class:narrows=narrows disabled=move || choices.read().len() == 1 on:change=on_change>
                {move || options(&choices.read())}
            </select>
        }
    };
    let titles = move || {
        facets
            .read()
            .iter()
            .map(|facet| facet.title.clone())
            .collect::<Vec<_>>()
    };
    view! {
        <div class="facets" role="group" aria-label="Filters" hidden=move || facets.read().is_empty()>
            <For each=titles key=String::clone children=menu />
        </div>
    }
}

/// An option's value is its index.
fn options(choices: &[Choice]) -> Vec<AnyView> {
    let chosen = choices.iter().position(|choice| choice.chosen);
    let mut index = 0;
    let mut option = |choice: &Choice| {
        let count = choice.count.map(|count| format!(" ({})", grouped(count)));
        let text = choice.label.clone() + &count.unwrap_or_default();
        let option =
            view! { <option value=index prop:selected=Some(index) == chosen>{text}</option> };
        index += 1;
        option
    };
    let group = |choices: &[Choice]| {
        let options = choices.iter().map(&mut option).collect_view();
        match choices[0].group.clone() {
            heading if heading.is_empty() => options.into_any(),
            heading => view! { <optgroup label=heading>{options}</optgroup> }.into_any(),
        }
    };
    choices
        .chunk_by(|a, b| a.group == b.group)
        .map(group)
        .collect()
}
