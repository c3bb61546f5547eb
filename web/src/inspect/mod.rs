//! Inspect: open a module and read it.

mod assemble;
mod bytes;
mod cursor;
mod examples;
mod finder;
mod folds;
mod graph;
mod interface;
mod listing;
mod needs;
mod outline;
mod save;
mod selection;
mod session;
mod source;
mod switches;
mod tabs;
mod views;

use std::sync::Arc;

use leptos::ev;
use leptos::prelude::*;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::inspect::{MAX_EDITED_BYTES, Opened, Summary};
use web_sys::Element;

pub(crate) use assemble::{Assemble, EXAMPLES as ASSEMBLY_EXAMPLES};
pub(crate) use needs::ProjectPage;
pub(crate) use session::Session;

use self::examples::ExampleCards;
use self::finder::Finder;
use self::listing::Listing;
use self::outline::Outline;
use self::save::Saver;
use self::session::Stage;
use self::views::View;
use crate::components::{Diagnostics, Failure, Prose, counted, grouped, on_pick};
use crate::route::Tool;

/// The id of the file input, which any label may stand for.
const PICKER: &str = "module-file";

#[component]
pub(crate) fn Inspect(session: Session) -> impl IntoView {
    take_pastes(session);
    let pick = on_pick(move |files| session.open_files(files));
    let stage = move || match session.stage.get() {
        Stage::Open(opened) if opened.summary.is_some() => {
            view! { <Module session opened /> }.into_any()
        }
        stage => view! { <Landing session stage /> }.into_any(),
    };
    view! {
        <div class="inspect">
            <input id=PICKER class="visually-hidden" type="file" multiple aria-label="Open a SPIR-V file" on:change=pick />
            {session.tab_bar()}
            {stage}
        </div>
    }
}

/// What is shown while no module is open: the way to open one, and how the last attempt went.
#[component]
fn Landing(session: Session, stage: Stage) -> impl IntoView {
    let name = session.name();
    let refused = |why: AnyView| {
        view! {
            <section class="attempt" role="alert">
                <h2>"Cannot open " <code>{name.clone()}</code></h2>
                {why}
                <button class="button" on:click=move |_| session.close()>"Close"</button>
            </section>
        }
        .into_any()
    };
    let attempt = match stage {
        Stage::Closed => None,
        Stage::Loading => Some(
            view! {
                <section class="attempt loading" role="status">
                    <h2>"Reading " <code>{name.clone()}</code> "…"</h2>
                    <button class="button" on:click=move |_| session.close()>"Cancel"</button>
                    <div class="progress busy"></div>
                </section>
            }
            .into_any(),
        ),
        Stage::Open(opened) => Some(refused(
            view! { <Diagnostics diagnostics=opened.diagnostics.clone() /> }.into_any(),
        )),
        Stage::Failed(reason) => {
            let retry = Callback::new(move |()| session.load());
            Some(refused(view! { <Failure reason retry /> }.into_any()))
        }
    };
    view! {
        <div class="page landing">
            <div class="intro">
                <h1>"Read a SPIR-V module"</h1>
                <p>"Its listing, graphs and source, what it needs from a device and why, and what it expects of the host."</p>
            </div>
            {attempt}
            <label class="drop-zone" for=PICKER>
                <strong>"Drop or paste a module anywhere"</strong>
                <span class="button primary picker">"Choose a file"</span>
                <span class="quiet">"A binary, assembly, an array, a hex dump, base64 or gzip. It stays on this computer."</span>
            </label>
            <p class="editor-link">
                "Or " <a href=Tool::Assemble.path()>"type assembly in the editor"</a> ", or "
                <a href=Tool::Project.path()>"see what a whole folder needs"</a>
            </p>
            <ExampleCards />
        </div>
    }
}

#[component]
fn Module(session: Session, opened: Arc<Opened>) -> impl IntoView {
    let summary = opened.summary.clone().unwrap_or_default();
    let (saver, outlined) = (Saver::new(session), summary.clone());
    let (view, paned) = (Memo::new(move |_| session.view()), summary.clone());
    let is_split = move || view.get() != View::Listing;
    session.follow_address(summary.rows);
    // Only the file's own text has the lines that could not be read.
    let has_faulty_text = opened.diagnostics.iter().any(|it| it.line.is_some());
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
                <button class="button" hidden={summary.bytes > MAX_EDITED_BYTES} on:click=move |_| saver.edit(has_faulty_text)>
                    "Edit as text"
                </button>
                {saver.menu()}
                <label class="button picker" for=PICKER>"Open…"</label>
                <button class="button" on:click=move |_| session.close()>"Close"</button>
            </div>
        </div>
        <div class="module-findings">{failure} <Diagnostics diagnostics=opened.diagnostics.clone() reveal /></div>
        {views::bar(session, saver, summary.rows)}
        <div class="workspace" class:split=is_split class:wide=move || is_split() && session.is_wide.get() on:click=move |event| session.follow_id(&event)>
            <Finder session><Outline session summary=outlined /></Finder>
            <Listing session saver rows=summary.rows bytes=summary.bytes />
            {move || view.get().pane(session, &paned)}
        </div>
    }
}

/// What the header says, and the form unless it is the usual one.
fn facts(summary: &Summary) -> AnyView {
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

/// Opens what is pasted anywhere but into a box.
fn take_pastes(session: Session) {
    let listener = window_event_listener(ev::paste, move |event| {
        let is_typed = event_target::<Element>(&event)
            .matches("textarea, input[type=search]")
            .unwrap_or_default();
        let Some(data) = event.clipboard_data().filter(|_| !is_typed) else {
            return;
        };
        let text = data.get_data("text/plain").unwrap_or_default();
        match data.files().filter(|files| files.length() > 0) {
            Some(files) => session.open_files(&files),
            None if text.trim().is_empty() => {}
            None => session.open_text("pasted text", &text, false),
        }
    });
    on_cleanup(move || listener.remove());
}
