//! Inspect: open a module and read it.

mod examples;
mod listing;
mod outline;
mod selection;
mod session;

use std::sync::Arc;

use leptos::prelude::*;
use spvlens_protocol::Diagnostic;
use spvlens_protocol::inspect::{Opened, Summary};

pub(crate) use session::Session;

use self::examples::ExampleCards;
use self::listing::Listing;
use self::outline::Outline;
use self::selection::SelectionPane;
use self::session::Stage;
use crate::components::{Diagnostics, Failure, grouped, on_pick};

/// The id of the file input, which any label may stand for.
const PICKER: &str = "module-file";

#[component]
pub(crate) fn Inspect(session: Session) -> impl IntoView {
    let pick = on_pick(move |files| session.open_files(files));
    let stage = move || match session.stage.get() {
        Stage::Open(opened) if opened.summary.is_some() => {
            view! { <Module session opened /> }.into_any()
        }
        stage => view! { <Landing session stage /> }.into_any(),
    };
    view! {
        <div class="inspect">
            <input id=PICKER class="visually-hidden" type="file" aria-label="Open a SPIR-V file" on:change=pick />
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
                <p>"The listing that spirv-dis gives, in colour, with every name and id a link."</p>
            </div>
            {attempt}
            <label class="drop-zone" for=PICKER>
                <strong>"Drop a " <code>".spv"</code> " file anywhere"</strong>
                <span class="button primary picker">"Choose a file"</span>
                <span class="quiet">"It stays on this computer."</span>
            </label>
            <ExampleCards />
        </div>
    }
}

#[component]
fn Module(session: Session, opened: Arc<Opened>) -> impl IntoView {
    let summary = opened.summary.clone().unwrap_or_default();
    let reveal = Callback::new(move |found: Diagnostic| {
        found.row.into_iter().for_each(|row| session.go_to(row))
    });
    let note = session.ignored_files();
    let note = (note > 0).then(|| {
        view! {
            <p class="finding note">
                <span class="severity">"note"</span>
                {format!("Only the first of the {} files was opened.", note + 1)}
            </p>
        }
    });
    view! {
        <Header session summary=summary.clone() />
        <div class="module-findings">{note} <Diagnostics diagnostics=opened.diagnostics.clone() reveal /></div>
        <div class="workspace" on:click=move |event| session.follow_id(&event)>
            <Outline session summary=summary.clone() />
            <Listing session rows=summary.rows bytes=summary.bytes />
            <SelectionPane session />
        </div>
    }
}

#[component]
fn Header(session: Session, summary: Summary) -> impl IntoView {
    let facts = [
        format!("SPIR-V {}", summary.version),
        format!("{} {}", summary.generator, summary.generator_version),
        format!(
            "{} instruction{}",
            grouped(summary.rows),
            if summary.rows == 1 { "" } else { "s" }
        ),
        format!("id bound {}", grouped(summary.bound)),
        format!("{} bytes", grouped(summary.bytes)),
    ];
    view! {
        <div class="module-header">
            <h1>{session.name()}</h1>
            <ul class="facts" aria-label="Header">{facts.map(|fact| view! { <li>{fact}</li> })}</ul>
            <div class="actions">
                <label class="switch">
                    <input type="checkbox" bind:checked=session.raw_ids />
                    "Raw ids"
                </label>
                <label class="button picker" for=PICKER>"Open…"</label>
                <button class="button" on:click=move |_| session.close()>"Close"</button>
            </div>
        </div>
    }
}
