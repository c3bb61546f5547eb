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
mod reader;
mod save;
mod selection;
mod session;
mod sharing;
mod source;
mod switches;
mod tabs;
mod views;

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::inspect::Divide;
use web_sys::Element;

pub(crate) use assemble::EXAMPLES as ASSEMBLY_EXAMPLES;
pub(crate) use session::Session;

use self::examples::ExampleCards;
use self::session::Stage;
use self::views::View;
use crate::app::Tools;
use crate::components::{Diagnostics, Failure, on_pick};
use crate::parts::{self, Part};
use crate::route::Tool;

/// How long after it is shown the inspector fetches what opening a file takes.
const WARM_UP_DELAY: Duration = Duration::from_millis(300);

/// The id of the file input, which any label may stand for.
const PICKER: &str = "module-file";

pub(crate) fn start(Tools { session, .. }: Tools) -> AnyView {
    take_pastes(session);
    session.recall(|| {});
    let warm_up = move || {
        spawn_local(async { _ = parts::load(Part::Reader).await });
        session.connection.warm_up(Divide::default());
    };
    set_timeout(warm_up, WARM_UP_DELAY);
    let pick = on_pick(move |files| session.open_files(files));
    let stage = move || match session.stage.get() {
        Stage::Open(opened) if opened.summary.is_some() => parts::show(Part::Reader),
        stage => view! { <Landing session stage /> }.into_any(),
    };
    view! {
        <div class="inspect">
            <input id=PICKER class="visually-hidden" type="file" multiple aria-label="Open a SPIR-V file" on:change=pick />
            {session.tab_bar()}
            {stage}
        </div>
    }.into_any()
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
        Stage::Closed if untrack(|| !session.setting(tabs::FILE).is_empty()) => {
            let text = "This address names a file, and does not hold it. Choose the file again; to pass one on, use Share.";
            Some(view! { <p class="finding note" hidden=move || session.setting(tabs::FILE).is_empty()><span class="severity">"Note"</span> " " <span class="prose">{text}</span></p> }.into_any())
        }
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

pub(crate) fn reader(Tools { session, .. }: Tools) -> AnyView {
    session
        .opened()
        .map(|opened| view! { <reader::Module session opened /> })
        .into_any()
}

pub(crate) fn assembly(Tools { session, .. }: Tools) -> AnyView {
    view! { <assemble::Assemble session /> }.into_any()
}

pub(crate) fn needs(tools: Tools) -> AnyView {
    tools
        .current()
        .into_iter()
        .for_each(|tool| tools.session.take_settings(tool));
    match tools.current() {
        Some(Tool::Project) => view! { <needs::ProjectPage session=tools.session /> }.into_any(),
        _ => needs::pane(tools.session),
    }
}

pub(crate) fn interface(tools: Tools) -> AnyView {
    interface::pane(tools.session)
}

pub(crate) fn pictures(Tools { session, .. }: Tools) -> AnyView {
    match untrack(|| session.view()) {
        View::Graph => graph::pane(session),
        View::Source => source::pane(session),
        _ => bytes::pane(
            session,
            session
                .opened()
                .and_then(|it| Some(it.summary.as_ref()?.bytes))
                .unwrap_or(0),
        ),
    }
}

/// Opens what is pasted anywhere but into a box.
fn take_pastes(session: Session) {
    let listener = window_event_listener(ev::paste, move |event| {
        let is_typed = event_target::<Element>(&event)
            .matches("textarea, input:is([type=search], [type=text]), dialog *")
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
