//! The frame around the tools.

use leptos::prelude::*;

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
        Tool::Fold => fold::EXAMPLES[0].text,
        Tool::Intrinsics => intrinsics::EXAMPLES[0].text,
        _ => "",
    });
    provide_context(router);
    // The text tools have a worker of their own, so that loading a file never holds up typing.
    provide_context(Connection::new());
    let session = inspect::Session::new(router);
    let grammar = reference::GrammarFile::new();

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

    let takes_grammar = move || tool.get() == Some(Tool::Export);
    let drop_label = Signal::derive(move || match takes_grammar() {
        true => "Drop a grammar to export it",
        false => "Drop to inspect",
    });
    let open_dropped = move |files: &_| match untrack(takes_grammar) {
        true => grammar.open(files),
        false => session.open_files(files),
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
                Some(Tool::Reference) => reference::Reference().into_any(),
                Some(Tool::Export) => view! { <reference::Export grammar /> }.into_any(),
                Some(Tool::Mangle) => mangle::Mangle().into_any(),
                Some(Tool::Builtins) => mangle::Builtins().into_any(),
                Some(Tool::Types) => mangle::Types().into_any(),
                Some(Tool::Fold) => fold::Fold().into_any(),
                Some(Tool::Operations) => fold::Operations().into_any(),
                Some(Tool::ExportC) => fold::ExportC().into_any(),
                Some(Tool::Intrinsics) => intrinsics::Intrinsics().into_any(),
                None => NotFound().into_any(),
            }}
        </main>
        <DropTarget label=drop_label open=open_dropped />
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
