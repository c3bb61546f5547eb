//! Reference: any SPIR-V name or number, and the tables as source code.

mod calculator;
mod entry;
mod explanations;
mod export;
mod facets;
mod pictures;
mod place;
mod results;
mod warm_up;

use leptos::html::Section;
use leptos::prelude::*;
use spvlens_protocol::Fix;
use spvlens_protocol::reference::Browse;

pub(crate) use export::{Export, GrammarFile};

use self::calculator::Calculator;
use self::entry::Opened;
use self::explanations::Explanations;
use self::facets::Facets;
use self::results::{MAX_OPEN, Results};
use crate::components::{
    Diagnostics, Example, Examples, Intro, SearchBox, Status, deferred_while_typing,
};
use crate::engine::{Stale, use_answer};
use crate::route::Tool;
use crate::router::Router;

#[rustfmt::skip]
const EXAMPLES: &[Example] = &[
    Example { label: "A capability", text: "Capability:Geometry" },
    Example { label: "An instruction", text: "OpLoad" },
    Example { label: "A GLSL function", text: "textureLod" },
    Example { label: "A bare number", text: "4460" },
    Example { label: "Half a name", text: "ray query" },
    Example { label: "A mask", text: "MemorySemantics:0x108" },
    Example { label: "A Vulkan feature", text: "shaderInt64" },
    Example { label: "Vulkan's extensions", text: "Extension: env=vulkan" },
    Example { label: "A string", text: "\"main\"" },
];

/// How many matches are listed until all are asked for.
const FIRST_MATCHES: u32 = 50;

#[component]
pub(crate) fn Reference() -> impl IntoView {
    let router = expect_context::<Router>();
    let term = router.text(Tool::Reference);
    let listed_in_full = RwSignal::new(None::<String>);
    let explanations = Explanations::new();
    let request = move || Browse {
        term: term.get(),
        limit: (listed_in_full.get() != Some(term.get())).then_some(FIRST_MATCHES),
        details: MAX_OPEN,
        controls: true,
        explain: explanations.are_loaded(),
    };
    let answer = use_answer(expect_context(), Stale::Drop, move || Some(request()));
    let show_all = Callback::new(move |()| listed_in_full.set(Some(term.get_untracked())));
    let apply = Callback::new(move |fix: Fix| {
        let Some(latest) = answer.latest.get_untracked() else {
            return;
        };
        let mut units: Vec<_> = latest.request.term.encode_utf16().collect();
        let span = fix.span.start as usize..fix.span.end as usize;
        units.splice(span, fix.replacement.encode_utf16());
        router.go(Tool::Reference, String::from_utf16_lossy(&units));
    });

    let page = Memo::new(move |_| {
        let latest = answer.latest.get();
        latest
            .map(|latest| latest.answer.clone())
            .unwrap_or_default()
    });
    let facets = deferred_while_typing(Memo::new(move |_| page.read().facets.clone()));
    // Unlike a memo this tells of every answer, which the calculator needs to catch up with.
    let mask = Signal::derive(move || answer.latest.get()?.answer.mask.clone());
    let has_mask = Memo::new(move |_| mask.read().is_some());

    let shown_term = Memo::new(move |_| Some(answer.latest.get()?.request.term.clone()));
    let section = NodeRef::<Section>::new();
    place::keep(shown_term, section);
    provide_context(Opened::new(shown_term));
    provide_context(explanations);
    explanations.load_after(shown_term);
    warm_up::warm_up(move || Some(request()).filter(|it| it.explain && it.term.trim().is_empty()));

    view! {
        <div class="page reference">
            <Intro
                tool=Tool::Reference
                purpose="Any SPIR-V name or number, with what it does and what it needs."
            />
            <Examples tool=Tool::Reference examples=EXAMPLES />
            <SearchBox tool=Tool::Reference label="A SPIR-V name or number" />
            <Facets facets=facets.into() />
            <section
                node_ref=section
                class="answer"
                tabindex="-1"
                aria-label="Answer"
                aria-busy=move || answer.progress.is_busy().to_string()
            >
                <Status progress=answer.progress />
                {move || has_mask.get().then(|| view! { <Calculator mask /> })}
                {move || view! { <Diagnostics diagnostics=page.read().diagnostics.clone() apply /> }}
                <Results page show_all />
            </section>
        </div>
    }
}
