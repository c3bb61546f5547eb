//! What a module declares, and the way to each of its sections and functions.

use leptos::prelude::*;
use spvlens_protocol::Token;
use spvlens_protocol::inspect::{CppNames, Declarations, Region, Summary};

use super::facts::facts;
use crate::components::{Code, grouped, in_batches};
use crate::workspace::Document;

#[component]
pub(super) fn Outline(
    document: Document,
    summary: Summary,
    cpp_names: RwSignal<CppNames>,
) -> impl IntoView {
    let declarations = |list: Declarations| {
        let more = more(list.count, list.items.len());
        let item =
            |tokens: &Vec<Token>| view! { <li><Code tokens=tokens.clone() /></li> }.into_any();
        view! {
            <section>
                <h2 class="label">{list.title}</h2>
                <ul>{in_batches(list.items, item)} {more}</ul>
            </section>
        }
    };
    let region = move |region: &Region, current: &Selector<Option<u32>>| {
        let (name, start, count) = (region.name.clone(), region.start, region.count);
        let go = move |_| {
            document.jump(start);
            document
                .view
                .scroll
                .jump(document.view.folds.read_untracked().position_of(start));
        };
        let current = current.clone();
        let is_current = move || current.selected(&Some(start));
        view! {
            <li>
                <button title=name.clone() aria-current=move || is_current().then_some("true") on:click=go>
                    <span>{name.clone()}</span>
                    <span class="quiet" title="Instructions">{grouped(count)}</span>
                </button>
            </li>
        }
        .into_any()
    };
    let regions = move |title: &'static str, class: &'static str, list: Vec<Region>, count: u32| {
        let more = more(count, list.len());
        let ranges = Vec::from_iter(list.iter().map(|it| it.start..it.start + it.count));
        // With a selector, a new selection wakes two buttons and not hundreds.
        let current = Selector::new(move || {
            let row = document.view.selected.get()?;
            Some(ranges.iter().find(|it| it.contains(&row))?.start)
        });
        (count > 0).then(|| {
            view! {
                <section class=class>
                    <h2 class="label">{title}</h2>
                    <ul>{in_batches(list, move |it| region(it, &current))} {more}</ul>
                </section>
            }
        })
    };
    let section_count = summary.sections.len() as u32;
    let mut facts = facts(&summary, Some(document));
    facts.push(format!("generator version {}", summary.generator_version));
    let module = view! {
        <section>
            <h2 class="label">"Module"</h2>
            <ul class="quiet">{facts.into_iter().map(|it| view! { <li>{it}</li> }).collect_view()}</ul>
        </section>
    };
    let declared = move || {
        let entry_points = &cpp_names.read().entry_points;
        let lists = summary.declarations.iter();
        let lists = lists.map(|list| {
            if list.title == entry_points.title {
                entry_points
            } else {
                list
            }
        });
        lists.cloned().map(declarations).collect_view()
    };
    let functions = move || {
        let mut list = summary.functions.clone();
        for (function, name) in list.iter_mut().zip(&cpp_names.read().functions) {
            function.name.clone_from(name);
        }
        regions(
            "Functions",
            "regions functions",
            list,
            summary.function_count,
        )
    };
    view! {
        <aside class="outline" aria-label="Outline">
            {declared}
            {regions("Sections", "regions", summary.sections, section_count)}
            {functions}
            {module}
        </aside>
    }
}

/// The last item of a list that shows only some of `count`.
pub(super) fn more(count: u32, shown: usize) -> impl IntoView {
    let hidden = count.saturating_sub(shown as u32);
    (hidden > 0).then(|| view! { <li class="quiet">{format!("and {} more", grouped(hidden))}</li> })
}
