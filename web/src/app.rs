//! The frame around the tools.

use leptos::prelude::*;

use crate::components::HoverCard;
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
        Tool::Inspect | Tool::Reference => "",
    });
    provide_context(router);
    // The text tools have a worker of their own, so that loading a file never holds up typing.
    provide_context(Connection::new());
    let session = inspect::Session::new(router);

    let tool = Memo::new(move |_| router.tool());
    Effect::new(move || {
        document().set_title(&format!(
            "{} · spvlens",
            tool.get().map_or("Not found", Tool::title)
        ));
    });
    let tab = move |tab: Tool| {
        let current = move || (tool.get() == Some(tab)).then_some("page");
        view! { <a href=move || router.link(tab) aria-current=current>{tab.title()}</a> }
    };

    view! {
        <header class="top">
            <a class="brand" href=Tool::Inspect.link("")>
                <img src="icon.svg" alt="" width="22" height="22" />
                "spvlens"
            </a>
            <nav aria-label="Tools">{Tool::ALL.map(tab)}</nav>
            <span class="promise">"Runs in your browser. Nothing is uploaded."</span>
            <ThemeSwitch />
        </header>
        <main>
            {move || match tool.get() {
                Some(Tool::Inspect) => view! { <inspect::Inspect session /> }.into_any(),
                Some(Tool::Reference) => reference::Reference().into_any(),
                Some(Tool::Mangle) => mangle::Mangle().into_any(),
                Some(Tool::Fold) => fold::Fold().into_any(),
                Some(Tool::Intrinsics) => intrinsics::Intrinsics().into_any(),
                None => NotFound().into_any(),
            }}
        </main>
        <inspect::DropTarget session />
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
