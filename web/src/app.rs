//! The frame around the tools.

use leptos::prelude::*;

use crate::chunks::{self, Chunk};
use crate::components::{DropTarget, HoverCard};
use crate::engine::Connection;
use crate::intake::{Arrival, Inbox};
use crate::overlay::{self, Overlay};
use crate::route::Tool;
use crate::router::Router;
use crate::theme::ThemeSwitch;
use crate::workspace::Workspace;
use crate::{focus, fold, gestures, inspect, intrinsics, mangle, reference};

/// What lasts while tools come and go.
#[derive(Clone, Copy)]
pub(crate) struct Tools {
    pub(crate) router: Router,
    /// The worker of the text tools.
    pub(crate) text_worker: Connection,
    pub(crate) inbox: Inbox,
    pub(crate) grammar: reference::GrammarFile,
    pub(crate) sources: intrinsics::Sources,
    pub(crate) overlay: RwSignal<Option<Overlay>>,
    /// What is in the box that takes anything.
    pub(crate) pasted: RwSignal<String>,
    workspace: StoredValue<Option<Workspace>>,
    owner: StoredValue<Owner>,
}

impl Tools {
    pub(crate) fn current(self) -> Option<Tool> {
        untrack(|| self.router.tool())
    }

    /// It is restored on first use, which keeps its code out of the first download.
    pub(crate) fn workspace(self) -> Workspace {
        self.workspace.get_value().unwrap_or_else(|| {
            let owner = self.owner.get_value();
            let restore = || Workspace::restore(self.router, self.text_worker, owner.clone());
            let workspace = owner.with(|| untrack(restore));
            self.workspace.set_value(Some(workspace));
            workspace
        })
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
    let text_worker = Connection::named("engine");
    provide_context(text_worker);
    let (inbox, overlay) = (Inbox::new(), overlay::listen());
    provide_context(Tools {
        router,
        text_worker,
        inbox,
        grammar: reference::GrammarFile::new(),
        sources: intrinsics::Sources::new(router),
        overlay,
        pasted: RwSignal::default(),
        workspace: StoredValue::new(None),
        owner: StoredValue::new(Owner::current().unwrap_or_default()),
    });
    gestures::ignore_second_clicks();
    focus::restore_when_lost();

    let tool = Memo::new(move |_| router.tool());
    Effect::new(move || {
        let title = match tool.get() {
            Some(Tool::Home) => "SPIR-V validator, disassembler and decompiler",
            tool => tool.map_or("Not found", Tool::title),
        };
        document().set_title(&format!("{title} · spvlens"));
    });
    let tab = move |tab: Tool| {
        let current = move || (tool.get().map(Tool::tab) == Some(tab)).then_some("page");
        view! { <a href=move || router.link(tab) aria-current=current>{tab.title()}</a> }
    };

    let drop_label = Signal::derive(move || match tool.get() {
        Some(Tool::Export) => "Drop a grammar to export it",
        Some(Tool::Intrinsics) => "Drop a shader and its includes",
        Some(Tool::Project) => "Drop modules, folders and profiles",
        Some(Tool::Compare) => "Drop two modules or two folders",
        _ => "Drop to inspect",
    });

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
        <div class="notices">{move || inbox.is_used().then(|| chunks::show(Chunk::Intake))}</div>
        <main tabindex="-1">
            {move || tool.get().map_or_else(|| NotFound().into_any(), |tool| chunks::show(chunk_of(tool)))}
        </main>
        <DropTarget label=drop_label open=move |dropped| inbox.put(Arrival::Drop(dropped)) />
        <div class="overlay">{move || overlay.get().map(|_| chunks::show(Chunk::Overlay))}</div>
        <HoverCard />
    }
}

fn chunk_of(tool: Tool) -> Chunk {
    match tool {
        Tool::Home => Chunk::Home,
        Tool::Share => Chunk::Share,
        Tool::Inspect => Chunk::Inspect,
        Tool::Compare => Chunk::Compare,
        Tool::Assemble => Chunk::Assembly,
        Tool::Project => Chunk::Needs,
        Tool::Reference => Chunk::Reference,
        Tool::Mangle => Chunk::Mangle,
        Tool::Fold => Chunk::Fold,
        Tool::Intrinsics => Chunk::Intrinsics,
        Tool::Builtins | Tool::Types | Tool::Operations => Chunk::Tables,
        Tool::Export | Tool::ExportC | Tool::Write => Chunk::Writers,
    }
}

#[component]
fn NotFound() -> impl IntoView {
    view! {
        <div class="page">
            <div class="intro">
                <h1>"No such page"</h1>
                <p>"This link does not lead to any tool. Choose one from the bar above."</p>
            </div>
        </div>
    }
}
