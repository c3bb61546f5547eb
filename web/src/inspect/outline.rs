//! What a module declares, and the way to each of its sections and functions.

use leptos::prelude::*;
use spvlens_protocol::inspect::{Declarations, Region, Summary};

use super::Session;
use crate::components::{Code, grouped};

/// How many regions are added in one frame. Hundreds at once would hold up the listing.
const BATCH: usize = 40;

#[component]
pub(super) fn Outline(session: Session, summary: Summary) -> impl IntoView {
    let declarations = |list: Declarations| {
        let more = more(list.count, list.items.len());
        let items = list
            .items
            .into_iter()
            .map(|tokens| view! { <li><Code tokens /></li> });
        view! {
            <section>
                <h2 class="label">{list.title}</h2>
                <ul>{items.collect_view()} {more}</ul>
            </section>
        }
    };
    let region = move |Region {
                           name, start, count, ..
                       }| {
        let go = move |_| {
            session.go_to(start);
            session
                .scroll
                .jump(session.folds.read_untracked().position_of(start));
        };
        let is_current = move || {
            session
                .selected
                .get()
                .is_some_and(|row| (start..start + count).contains(&row))
        };
        view! {
            <li>
                <button title=name.clone() aria-current=move || is_current().then_some("true") on:click=go>
                    <span>{name.clone()}</span>
                    <span class="quiet" title="Instructions">{grouped(count)}</span>
                </button>
            </li>
        }
    };
    let regions = move |title: &'static str, class: &'static str, list: Vec<Region>, count: u32| {
        let more = more(count, list.len());
        let (length, shown) = (list.len(), RwSignal::new(0));
        Effect::new(move || {
            if shown.get() < length {
                request_animation_frame(move || _ = shown.try_update(|it| *it += BATCH));
            }
        });
        let each = move || list[..shown.get().min(length)].to_vec();
        (count > 0).then(|| {
            view! {
                <section class=class>
                    <h2 class="label">{title}</h2>
                    <ul><For each key=|it| it.start children=region /> {more}</ul>
                </section>
            }
        })
    };
    let section_count = summary.sections.len() as u32;
    view! {
        <aside class="outline" aria-label="Outline">
            {summary.declarations.into_iter().map(declarations).collect_view()}
            {regions("Sections", "regions", summary.sections, section_count)}
            {regions("Functions", "regions functions", summary.functions, summary.function_count)}
        </aside>
    }
}

/// The last item of a list that shows only some of `count`.
pub(super) fn more(count: u32, shown: usize) -> impl IntoView {
    let hidden = count.saturating_sub(shown as u32);
    (hidden > 0).then(|| view! { <li class="quiet">{format!("and {} more", grouped(hidden))}</li> })
}
