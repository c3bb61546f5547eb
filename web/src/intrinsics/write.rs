//! The writer: from a name or a number to a declaration to paste.

use leptos::prelude::*;
use spvlens_protocol::intrinsics::{Declare, Declared, Placeholder};
use spvlens_protocol::{Fix, Token};
use web_sys::MouseEvent;

use super::requirements;
use crate::components::{
    Code, CopyButton, Diagnostics, Example, Examples, Groups, Intro, SearchBox, Status, sentences,
    token,
};
use crate::engine::{Stale, use_answer};
use crate::route::{Settings, Tool};
use crate::router::Router;

#[rustfmt::skip]
pub(crate) const EXAMPLES: &[Example] = &[
    Example { label: "An instruction", text: "OpAtomicFAddEXT" },
    Example { label: "One of a set", text: "NClamp" },
    Example { label: "A type", text: "OpTypeCooperativeMatrixKHR" },
    Example { label: "A built-in", text: "BuiltIn:5014" },
    Example { label: "A decoration", text: "UserSemantic" },
    Example { label: "A mode", text: "ExecutionMode:DenormPreserve" },
    Example { label: "A storage class", text: "HitAttributeKHR" },
    Example { label: "An extension", text: "SPV_KHR_ray_query" },
];

#[component]
pub(crate) fn Write() -> impl IntoView {
    let router = expect_context::<Router>();
    let term = router.text(Tool::Write);
    let answer = use_answer(expect_context(), Stale::Drop, move || {
        Some(term.get())
            .filter(|term| !term.trim().is_empty())
            .map(|term| Declare { term })
    });
    let apply = Callback::new(move |fix: Fix| {
        let mut units = Vec::from_iter(term.read_untracked().encode_utf16());
        let range = fix.span.start as usize..fix.span.end as usize;
        if range.end <= units.len() {
            units.splice(range, fix.replacement.encode_utf16());
            router.go(Tool::Write, String::from_utf16_lossy(&units));
        }
    });
    let result = move || {
        let declared = &answer.latest.get()?.answer;
        Some(view! {
            <Diagnostics diagnostics=declared.diagnostics.clone() apply />
            {template(declared)}
            {requirements::panel("It needs", &declared.requirements)}
            {others(&declared.others)}
        })
    };
    view! {
        <div class="page">
            <Intro tool=Tool::Write purpose="A declaration to paste, for any instruction, type, decoration, mode or storage class." />
            <Examples tool=Tool::Write examples=EXAMPLES />
            <SearchBox tool=Tool::Write label="A SPIR-V name or number" />
            <section class="answer" aria-label="Answer" aria-busy=move || answer.progress.is_busy().to_string()>
                <Status progress=answer.progress />
                {result}
                <p class="empty" hidden=move || !term.read().trim().is_empty()>"The declaration appears here as you type."</p>
            </section>
        </div>
    }
}

fn template(declared: &Declared) -> Option<AnyView> {
    let subject = declared
        .subject
        .as_ref()
        .filter(|_| !declared.text.is_empty())?;
    let placeholder = |Placeholder { name, meaning, .. }: &Placeholder| {
        view! {
            <dt><code class="placeholder">{name.clone()}</code></dt>
            <dd class="tokens lines">{sentences(std::slice::from_ref(meaning))}</dd>
        }
    };
    let (router, is_asking) = (expect_context::<Router>(), RwSignal::new(false));
    let (text, draft) = (
        StoredValue::new(declared.text.clone()),
        router.text(Tool::Intrinsics),
    );
    let ask_first = move |event: MouseEvent| {
        let has_draft =
            router.drafts(Tool::Intrinsics).is_typed() && !draft.read_untracked().trim().is_empty();
        if has_draft && !(event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            is_asking.set(true);
        }
    };
    let append = move |_| {
        let both = format!(
            "{}\n\n{}",
            draft.read_untracked().trim_end(),
            text.get_value()
        );
        router.edit(Tool::Intrinsics, both.clone());
        router.go(Tool::Intrinsics, both);
    };
    let question = move || {
        is_asking.get().then(|| {
            view! {
                <div class="finding note" role="alertdialog" aria-label="Check has a draft">
                    <span class="prose">"The Check view already has text that you typed."</span>
                    <button class="button small" on:click=append>"Add this to it"</button>
                    <button class="button small" on:click=move |_| router.visit(Tool::Intrinsics, Settings::default(), text.get_value())>"Set the draft aside"</button>
                    <button class="button small" on:click=move |_| is_asking.set(false)>"Cancel"</button>
                </div>
            }
        })
    };
    let has_legend = !declared.placeholders.is_empty() || declared.notes.is_some();
    let view = view! {
        <section class="panel sheet template" aria-label="Declaration">
            <header>
                <h2><code class="tokens">{token(subject, true)}</code></h2>
                <a class="button small" href=Tool::Intrinsics.link(&declared.text) on:click=ask_first>"Open in Check"</a>
                <CopyButton text=declared.text.clone() />
            </header>
            {question}
            <pre tabindex="0"><Code tokens=declared.tokens.clone() /></pre>
            <dl hidden=!has_legend>
                {declared.placeholders.iter().map(placeholder).collect_view()}
                <Groups groups=declared.notes.iter().cloned().collect() />
            </dl>
        </section>
    };
    Some(view.into_any())
}

fn others(others: &[Token]) -> Option<AnyView> {
    let link = |other: &Token| {
        view! { <a href=Tool::Write.link(other.term.as_deref().unwrap_or_default())>{other.text.clone()}</a> " " }
    };
    (!others.is_empty()).then(|| {
        view! {
            <section class="panel sheet other-matches" aria-label="Other matches">
                <header><h2 class="label">"Other matches"</h2></header>
                <div class="tokens names">{others.iter().map(link).collect_view()}</div>
            </section>
        }
        .into_any()
    })
}
