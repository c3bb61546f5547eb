//! Unpacks a link, and shows its tool with what it holds.

use leptos::prelude::*;
use spvlens_protocol::intrinsics::Include;
use spvlens_protocol::share::{Bundle, BundledFile, FileRole, Unpack};

use crate::app::Tools;
use crate::components::Failure;
use crate::engine::{Stale, use_answer};
use crate::route::{Settings, Tool, parse};

/// What is shown while a link is unpacked, and if it cannot be.
pub(crate) fn opening(tools: Tools) -> AnyView {
    let packed = tools.router.text(Tool::Share);
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        Some(Unpack { text: packed.get() })
    });
    let is_unknown = RwSignal::new(false);
    Effect::new(move || {
        if let Some(latest) = answer.latest.get() {
            is_unknown.set(
                parse(&latest.answer.route)
                    .filter(|it| it.0 != Tool::Share)
                    .map(|(tool, settings, _)| {
                        untrack(|| {
                            restore(tools, tool, settings, &latest.answer, &latest.request.text)
                        })
                    })
                    .is_none(),
            );
        }
    });
    let failure = move || {
        answer.progress.failure().or(is_unknown
            .get()
            .then(|| "it names a tool that this site does not have".to_owned()))
    };
    let content = move || {
        match failure() {
        Some(reason) => view! {
            <h1>"This link cannot be opened"</h1>
            <div role="alert"><Failure reason retry=Callback::new(move |()| answer.progress.retry()) /></div>
            <p><a href=Tool::Home.path()>"Go to the start"</a></p>
        }
        .into_any(),
        None => view! { <p class="quiet" role="status">"Opening the link…"</p> <div class="progress busy"></div> }.into_any(),
    }
    };
    view! { <div class="page intro">{content}</div> }.into_any()
}

fn restore(tools: Tools, tool: Tool, mut settings: Settings, bundle: &Bundle, packed: &str) {
    let of = |role: FileRole| bundle.files.iter().filter(move |it| it.role == role);
    let text = |it: &BundledFile| String::from_utf8_lossy(&it.bytes).into_owned();
    match tool {
        Tool::Compare => tools
            .workspace()
            .open_compared(&mut settings, bundle, packed),
        Tool::Export => tools.grammar.set_shared(of(FileRole::Grammar).next()),
        Tool::Intrinsics => {
            let include = |it: &BundledFile| Include {
                name: it.name.clone(),
                text: text(it),
            };
            tools
                .sources
                .add_shared(of(FileRole::Include).map(include).collect());
        }
        _ if tool.tab() == Tool::Inspect => {
            tools
                .workspace()
                .open_shared(tool, &mut settings, bundle, packed)
        }
        _ => {}
    }
    tools.router.replace(tool, settings, bundle.text.clone());
}
