//! The frame around the tools.

use leptos::prelude::*;
use web_sys::FileList;

use crate::components::{DropTarget, HoverCard};
use crate::engine::Connection;
use crate::route::Tool;
use crate::router::Router;
use crate::theme::ThemeSwitch;
use crate::{fold, inspect, intrinsics, mangle, reference};

/// The whole page.
#[component]
pub(crate) fn App() -> impl IntoView {
    let router = Router::listen(|tool| match tool {
        Tool::Mangle => mangle::EXAMPLES[0].text,
        Tool::Assemble => inspect::ASSEMBLY_EXAMPLES[0].text,
        Tool::Fold => fold::EXAMPLES[0].text,
        Tool::Intrinsics => intrinsics::EXAMPLES[0].text,
        Tool::Write => intrinsics::WRITER_EXAMPLES[0].text,
        _ => "",
    });
    provide_context(router);
    // The text tools have a worker of their own, so that loading a file never holds up typing.
    provide_context(Connection::new());
    let session = inspect::Session::new(router);
    let grammar = reference::GrammarFile::new();
    let sources = intrinsics::Sources::new(router);

    let tool = Memo::new(move |_| router.tool());
    Effect::new(move || {
        document().set_title(&format!(
            "{} · spvlens",
            tool.get().map_or("Not found", Tool::title)
        ));
    });
    let tab = move |tab: Tool| {
        let current = move || (tool.get().map(Tool::tab) == Some(tab)).then_some("page");
        view! { <a href=move || router.link(tab) aria-current=current>{tab.title()}</a> }
    };

    let drop_label = Signal::derive(move || match tool.get() {
        Some(Tool::Export) => "Drop a grammar to export it",
        Some(Tool::Intrinsics) => "Drop a shader and its includes",
        Some(Tool::Project) => "Drop modules, folders and profiles",
        _ => "Drop to inspect",
    });
    let open_dropped = move |files: &FileList| match tool.get_untracked() {
        Some(Tool::Export) => grammar.open(files),
        Some(Tool::Intrinsics)
            if files
                .get(0)
                .is_some_and(|file| !file.name().ends_with(".spv")) =>
        {
            sources.open(files)
        }
        _ => session.open_files(files),
    };

    view! {
        <header class="top">
            <a class="brand" href=Tool::Inspect.link("")>
                <img src="icon.svg" alt="" width="22" height="22" />
                "spvlens"
            </a>
            <nav aria-label="Tools">{Tool::TABS.map(tab)}</nav>
            <span class="promise">"Runs in your browser. Nothing is uploaded."</span>
            <ThemeSwitch />
        </header>
        <main>
            {move || match tool.get() {
                Some(Tool::Inspect) => view! { <inspect::Inspect session /> }.into_any(),
                Some(Tool::Assemble) => view! { <inspect::Assemble session /> }.into_any(),
                Some(Tool::Project) => view! { <inspect::ProjectPage session /> }.into_any(),
                Some(Tool::Reference) => reference::Reference().into_any(),
                Some(Tool::Export) => view! { <reference::Export grammar /> }.into_any(),
                Some(Tool::Mangle) => mangle::Mangle().into_any(),
                Some(Tool::Builtins) => mangle::Builtins().into_any(),
                Some(Tool::Types) => mangle::Types().into_any(),
                Some(Tool::Fold) => fold::Fold().into_any(),
                Some(Tool::Operations) => fold::Operations().into_any(),
                Some(Tool::ExportC) => fold::ExportC().into_any(),
                Some(Tool::Intrinsics) => view! { <intrinsics::Intrinsics sources /> }.into_any(),
                Some(Tool::Write) => intrinsics::Write().into_any(),
                None => NotFound().into_any(),
            }}
        </main>
        <DropTarget label=drop_label open=open_dropped open_folder=move |entries| session.open_folders(entries) />
        <HoverCard />
    }
}

#[component]
fn NotFound() -> impl IntoView {
    view! {
        <div class="page">
            <div class="intro">
                <h1>"No such page"</h1>
                <p>"This link names no tool. Choose one from the bar above."</p>
            </div>
        </div>
    }
}
