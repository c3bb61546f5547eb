//! What the inspector shows in the place of a module: the ways to open one, and why the address gives none.

use leptos::prelude::*;

use super::PICKER;
use crate::chunks::{self, Chunk};
use crate::components::{Diagnostics, Failure, Prose, finding, remount};
use crate::route::{FILE, Tool};
use crate::workspace::{
    CONTAINER_EXAMPLE, Content, Document, EXAMPLES, Example, LoadState, NO_SUCH_EXAMPLE, Origin,
    Search, Workspace,
};

pub(crate) const NOT_OPEN: &str = "This address names a file that is not open in this browser tab. Choose the file again. To send a file to someone, use Share.";

pub(super) fn view(workspace: Workspace, document: Option<Document>) -> AnyView {
    let state = move || match document {
        Some(document) => loading_status(document),
        None => unknown_address(workspace, Tool::Inspect),
    };
    let card = |it: &Example| {
        view! {
            <a class="card" href=Tool::Inspect.link(it.name)>
                <span class="label">{it.kind}</span>
                <code>{it.name}</code>
                <span class="quiet">{it.about}</span>
            </a>
        }
    };
    view! {
        <div class="page landing">
            <div class="intro">
                <h1>"Read a SPIR-V module"</h1>
                <p>"Disassemble, validate and decompile it. See what it needs from a device, and its bindings."</p>
            </div>
            {state}
            <label class="drop-zone" for=PICKER>
                <strong>"Drop or paste a module anywhere"</strong>
                <span class="button primary picker">"Choose a file"</span>
                <span class="quiet">"A binary, assembly, an array, a hex dump or base64; or a header, a log, a program or an archive with modules in it. It stays on this computer."</span>
            </label>
            <nav class="other-jobs" aria-label="Other ways to start">
                <a href=Tool::Assemble.path()>"Type assembly in the editor"</a>
                <a href=Tool::Project.path()>"Check a whole folder as a project"</a>
                <a href=Tool::Compare.path()>"Compare two modules"</a>
                <a href=Tool::Inspect.link(CONTAINER_EXAMPLE)>"Open a header of three shaders"</a>
            </nav>
            <h2 class="label">"Or start with an example"</h2>
            <nav class="cards" aria-label="Examples">{EXAMPLES.iter().map(card).collect_view()}</nav>
        </div>
    }
    .into_any()
}

/// Says so if the address of `tool` names a document that the workspace does not have.
pub(super) fn unknown_address(workspace: Workspace, tool: Tool) -> AnyView {
    let router = workspace.router;
    let (severity, text) = if tool == Tool::Inspect && !router.text(tool).read().is_empty() {
        ("error", NO_SUCH_EXAMPLE)
    } else if router.settings(tool).read().get(FILE).is_none() || workspace.is_migrating.get() {
        return ().into_any();
    } else {
        ("note", NOT_OPEN)
    };
    finding(
        severity,
        view! { <Prose text=text.to_owned() /> }.into_any(),
    )
}

/// How far a document has got on its way to being shown.
pub(crate) fn loading_status(document: Document) -> AnyView {
    let panel = |class: &'static str,
                 role: &'static str,
                 title: [&'static str; 2],
                 body: AnyView,
                 close: &'static str| {
        view! {
            <section class=class role=role>
                <h2>{title[0]} <code>{document.label.clone()}</code> {title[1]}</h2>
                {body}
                <button class="button" on:click=move |_| document.workspace.close(document)>{close}</button>
            </section>
        }
        .into_any()
    };
    let refused = |why: AnyView| panel("attempt", "alert", ["Cannot open ", ""], why, "Close");
    match (document.input.content.get(), document.load_state.get()) {
        (Content::NotStored, _) => {
            let why = match document.input.origin {
                Origin::Disk => {
                    "Files from your disk are never stored. Choose the file again, or drop it here, and it opens where you left it."
                }
                _ => {
                    "It was not in the browser's storage, so the reload lost it. The storage was full, or the reload came too soon."
                }
            };
            let why = view! { <p>{why}</p> }.into_any();
            panel(
                "attempt absent",
                "status",
                ["", " is no longer open"],
                why,
                "Close",
            )
        }
        (Content::Failed(reason), _) | (_, LoadState::Failed(reason)) => {
            let retry = Callback::new(move |()| document.retry());
            refused(view! { <Failure reason retry /> }.into_any())
        }
        _ if document.is_container() => remount(move || {
            provide_context(document);
            chunks::show(Chunk::Container)
        }),
        _ if matches!(
            *document.search.read(),
            Search::Loading | Search::Running(_)
        ) =>
        {
            let share = document.workspace.searcher.progress();
            let bar = view! { <progress aria-label="Searched" max="1" value=share></progress> }
                .into_any();
            panel(
                "attempt loading",
                "status",
                ["Searching ", " for modules…"],
                bar,
                "Cancel",
            )
        }
        (_, LoadState::Read(opened)) => {
            refused(view! { <Diagnostics diagnostics=opened.diagnostics.clone() /> }.into_any())
        }
        _ => {
            let bar = view! { <div class="progress busy"></div> }.into_any();
            panel(
                "attempt loading",
                "status",
                ["Reading ", "…"],
                bar,
                "Cancel",
            )
        }
    }
}
