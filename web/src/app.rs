//! The frame around the tools.

use leptos::prelude::*;
use web_sys::FileList;

use crate::components::{DropTarget, HoverCard};
use crate::engine::Connection;
use crate::overlay::{self, Overlay};
use crate::parts::{self, Part};
use crate::route::Tool;
use crate::router::Router;
use crate::theme::ThemeSwitch;
use crate::{fold, inspect, intrinsics, mangle, reference};

/// What lasts while tools come and go.
#[derive(Clone, Copy)]
pub(crate) struct Tools {
    pub(crate) router: Router,
    pub(crate) session: inspect::Session,
    pub(crate) grammar: reference::GrammarFile,
    pub(crate) sources: intrinsics::Sources,
    pub(crate) overlay: RwSignal<Option<Overlay>>,
    /// What is in the box that takes anything.
    pub(crate) pasted: RwSignal<String>,
}

impl Tools {
    pub(crate) fn current(self) -> Option<Tool> {
        untrack(|| self.router.tool())
    }
}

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
    provide_context(Connection::named("engine"));
    let session = inspect::Session::new(router);
    let grammar = reference::GrammarFile::new();
    let sources = intrinsics::Sources::new(router);
    let overlay = overlay::listen();
    provide_context(Tools {
        router,
        session,
        grammar,
        sources,
        overlay,
        pasted: RwSignal::default(),
    });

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
            <a class="brand" href=Tool::Home.path()>
                <img src="icon.svg" alt="" width="22" height="22" />
                "spvlens"
            </a>
            <nav aria-label="Tools">{Tool::TABS.map(tab)}</nav>
            {overlay::button(overlay, Overlay::Paste, "paste", "Paste anything…")}
            {overlay::button(overlay, Overlay::Share, "button small", "Share")}
            {overlay::button(overlay, Overlay::Shortcuts, "help", "Keyboard shortcuts")}
            <ThemeSwitch />
        </header>
        <main tabindex="-1">
            {move || tool.get().map_or_else(|| NotFound().into_any(), |tool| parts::show(part_of(tool)))}
        </main>
        <DropTarget label=drop_label open=open_dropped open_folder=move |entries| session.open_folders(entries) />
        <div class="overlay">{move || overlay.get().map(|_| parts::show(Part::Overlay))}</div>
        <HoverCard />
    }
}

fn part_of(tool: Tool) -> Part {
    match tool {
        Tool::Home => Part::Home,
        Tool::Share => Part::Share,
        Tool::Inspect => Part::Inspect,
        Tool::Assemble => Part::Assembly,
        Tool::Project => Part::Needs,
        Tool::Reference => Part::Reference,
        Tool::Mangle => Part::Mangle,
        Tool::Fold => Part::Fold,
        Tool::Intrinsics => Part::Intrinsics,
        Tool::Builtins | Tool::Types | Tool::Operations => Part::Tables,
        Tool::Export | Tool::ExportC | Tool::Write => Part::Writers,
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
