//! An open module: its header, its listing, and the view beside that.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::inspect::{MAX_EDITED_BYTES, Opened, Summary};
use web_sys::{Element, MouseEvent};

use super::finder::Finder;
use super::listing::Listing;
use super::outline::Outline;
use super::save::Saver;
use super::views::{self, View};
use super::{PICKER, Session, needs};
use crate::components::{Diagnostics, Prose, counted, grouped};
use crate::route::Tool;

/// The setting that is there while the listing is hidden.
const WIDE: &str = "wide";

#[component]
pub(super) fn Module(session: Session, opened: Arc<Opened>) -> impl IntoView {
    let summary = opened.summary.clone().unwrap_or_default();
    let saver = Saver::new(session);
    // Built together, the header and the rest would be one long task.
    let due = RwSignal::new(None);
    let later = summary.clone();
    set_timeout(move || _ = due.try_set(Some(later)), Duration::ZERO);
    // Only the file's own text has the lines that could not be read.
    let has_faulty_text = opened.diagnostics.iter().any(|it| it.line.is_some());
    let is_assembly = summary.form == "assembly text";
    session
        .is_wide
        .set(untrack(|| !session.setting(WIDE).is_empty()));
    let note_width = move |&is_wide: &bool, _: Option<&bool>, _| {
        session.router.adjust(Tool::Inspect, |it| {
            it.set(WIDE, if is_wide { "1" } else { "" })
        })
    };
    Effect::watch(move || session.is_wide.get(), note_width, false);
    let reveal = Callback::new(move |found: Diagnostic| match found.row {
        Some(row) => session.go_to(row),
        None if has_faulty_text => saver.edit(true),
        None => {}
    });
    let failure = move || {
        let text = saver.failure.get()?;
        Some(
            view! { <p class="finding error" role="alert"><span class="severity">"Error"</span> " " <Prose text /></p> },
        )
    };
    view! {
        <div class="module-header">
            <h1>{session.name()}</h1>
            {facts(&summary)}
            {needs::headline(session, summary.bytes)}
            <div class="actions">
                <button class="button" hidden={summary.bytes > MAX_EDITED_BYTES} on:click=move |_| saver.edit(has_faulty_text || is_assembly)>
                    "Edit as text"
                </button>
                {saver.menu()}
                <label class="button picker" for=PICKER>"Open…"</label>
                <button class="button" on:click=move |_| session.close()>"Close"</button>
            </div>
        </div>
        <div class="module-findings">{failure} <Diagnostics diagnostics=opened.diagnostics.clone() reveal /></div>
        {views::bar(session, saver, summary.rows)}
        {move || due.get().map(|summary| view! { <Workspace session saver summary /> })}
    }
}

#[component]
fn Workspace(session: Session, saver: Saver, summary: Summary) -> impl IntoView {
    let (rows, bytes) = (summary.rows, summary.bytes);
    let view = Memo::new(move |_| session.view());
    let is_split = move || view.get() != View::Listing;
    session.follow_address(rows);
    view! {
        <div class="workspace" class:split=is_split class:wide=move || is_split() && session.is_wide.get() on:click=move |event| { session.follow_id(&event); bring_listing_near(&event) }>
            <Finder session rows><Outline session summary /></Finder>
            <Listing session saver rows bytes />
            {move || view.get().pane(session)}
        </div>
    }
}

/// At phone width the listing is below the view, where a link to a row would seem to do nothing.
fn bring_listing_near(event: &MouseEvent) {
    let link = event_target::<Element>(event)
        .closest(":is(.interface, .needs) :is(.name, .site .tokens, .byte-map [title])")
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
    let form = (summary.form != "binary").then(|| format!("read from {}", summary.form));
    let items = facts
        .into_iter()
        .chain(form)
        .map(|fact| view! { <li>{fact}</li> });
    view! { <ul class="facts" aria-label="Header">{items.collect_view()}</ul> }.into_any()
}
