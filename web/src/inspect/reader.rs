//! An open module: its header, its listing, and the view beside that.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::inspect::{Form, Opened, Summary};
use web_sys::{Element, MouseEvent};

use super::finder::Finder;
use super::listing::Listing;
use super::outline::Outline;
use super::problems::Problems;
use super::save::Saver;
use super::{PICKER, needs, views};
use crate::components::{Diagnostics, Prose, counted, finding, grouped};
use crate::route::Tool;
use crate::workspace::{Document, Search, View};

#[component]
pub(super) fn Module(document: Document, opened: Arc<Opened>) -> impl IntoView {
    let summary = opened.summary.clone().unwrap_or_default();
    let saver = Saver::new(document, &opened);
    let problems = Problems::provide(document, summary.bytes);
    // Built together, the header and the rest would be one long task.
    let due = RwSignal::new(None);
    let later = summary.clone();
    set_timeout(move || _ = due.try_set(Some(later)), Duration::ZERO);
    let reveal = Callback::new(move |found: Diagnostic| match found.row {
        Some(row) => document.view.go_to(row),
        None if found.line.is_some() => saver.edit(),
        None => {}
    });
    let failure = move || {
        let text = saver.failure.get()?;
        Some(finding("error", view! { <Prose text /> }.into_any()))
    };
    let source = match document.search.get_untracked() {
        Search::Inner(name) => {
            Some(view! { <p class="facts">{format!("found inside it as {name}")}</p> })
        }
        _ => None,
    };
    view! {
        <div class="module-header">
            <h1>{document.label.clone()}</h1>
            {facts(&summary)}
            {source}
            <div class="verdicts">{problems.headline()} {needs::headline(document, summary.bytes)}</div>
            <div class="actions">
                <button class="button" on:click=move |_| document.workspace.router.visit(Tool::Compare, document.naming(), String::new())>"Compare…"</button>
                {saver.edit_buttons(summary.bytes)}
                {saver.menu()}
                <label class="button picker" for=PICKER>"Open…"</label>
                <button class="button" on:click=move |_| document.workspace.close(document)>"Close"</button>
            </div>
        </div>
        <div class="module-findings">{failure} <Diagnostics diagnostics=opened.diagnostics.clone() reveal /></div>
        {views::bar(document, saver, summary.rows)}
        {move || due.get().map(|summary| view! { <Panes document saver summary /> })}
    }
}

#[component]
fn Panes(document: Document, saver: Saver, summary: Summary) -> impl IntoView {
    let (rows, bytes) = (summary.rows, summary.bytes);
    let view = Memo::new(move |_| document.chosen_view());
    let is_split = move || view.get() != View::Listing;
    let is_wide = Memo::new(move |_| is_split() && views::is_wide(document));
    // Someone who arrives at a row can go on from it with the keys.
    Effect::new(move || {
        let has_no_focus = leptos::prelude::document()
            .active_element()
            .is_none_or(|it| it.matches("body, main") == Ok(true));
        if has_no_focus && document.view.selected.get_untracked().is_some() {
            document.view.scroll.focus();
        }
    });
    let cpp_names = RwSignal::default();
    view! {
        <div class="workspace" class:split=is_split class:wide=is_wide on:click=move |event| { follow_id(document, &event); bring_listing_near(&event) }>
            <Finder document rows><Outline document summary cpp_names /></Finder>
            <Listing document saver rows bytes cpp_names />
            {move || views::pane(document, view.get())}
        </div>
    }
}

/// Goes to the definition, if the click was on an id.
fn follow_id(document: Document, event: &MouseEvent) {
    let row = event_target::<Element>(event).get_attribute("data-row");
    if let Some(row) = row.and_then(|it| it.parse().ok()) {
        event.prevent_default();
        document.jump(row);
    }
}

/// At phone width the listing is below the view, where a link to a row would seem to do nothing.
fn bring_listing_near(event: &MouseEvent) {
    let link = event_target::<Element>(event)
        .closest(":is(.interface, .needs, .problems) :is(.name, .site .tokens, .instruction, .byte-map [title])")
        .ok()
        .flatten();
    let listing = link.and_then(|_| {
        document()
            .query_selector(".workspace [aria-label=Listing]")
            .ok()?
    });
    let height = window()
        .inner_height()
        .ok()
        .and_then(|it| it.as_f64())
        .unwrap_or(0.0);
    if let Some(listing) = listing.filter(|it| it.get_bounding_client_rect().top() > 0.75 * height)
    {
        listing.scroll_into_view_with_bool(false);
    }
}

/// What the header says, and the form unless it is the usual one.
pub(super) fn facts(summary: &Summary) -> AnyView {
    let facts = [
        format!("SPIR-V {}", summary.version),
        format!("{} {}", summary.generator, summary.generator_version),
        counted(summary.rows, "instruction"),
        format!("id bound {}", grouped(summary.bound)),
        counted(summary.bytes, "byte"),
    ];
    let form = (summary.form != Form::default()).then(|| format!("read from {}", summary.form));
    let items = facts
        .into_iter()
        .chain(form)
        .map(|fact| view! { <li>{fact}</li> });
    view! { <ul class="facts" aria-label="Header">{items.collect_view()}</ul> }.into_any()
}
