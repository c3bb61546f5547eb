//! The box that takes anything, and leads to the tool for it.

use leptos::html::Textarea;
use leptos::prelude::*;
use spvlens_protocol::needs::Site;
use spvlens_protocol::paste::{Clue, ClueKind, Destination, Offer, Recognize};
use web_sys::KeyboardEvent;

use crate::app::Tools;
use crate::components::{Code, CopyButton, Prose, Status, sentences, specification_link, unlinked};
use crate::engine::{Stale, use_answer};
use crate::intake::Arrival;
use crate::route::{Settings, Tool};
use crate::workspace::{Document, View, Workspace};

pub(crate) const ERROR_SAMPLE: &str = "[ VUID-VkShaderModuleCreateInfo-pCode-08740 ] vkCreateShaderModule(): SPIR-V Capability Int64 was declared, but shaderInt64 is not enabled.";

const SAMPLES: [(&str, &str); 6] = [
    ("A number", "4460"),
    ("A symbol", "_Z5fractDv4_fPU3AS4S_"),
    ("An expression", "packHalf2x16(vec2(0.1, -2.0))"),
    (
        "A qualifier",
        "spirv_instruction(id = 5056) uvec2 readClock(uint scope);",
    ),
    (
        "Assembly",
        "OpCapability Shader\n%float = OpTypeFloat 32\n%half = OpConstant %float 0.5",
    ),
    ("A validation error", ERROR_SAMPLE),
];

pub(crate) fn paste_box(tools: Tools, text: Signal<String>, edit: Callback<String>) -> AnyView {
    let (workspace, input) = (tools.workspace(), NodeRef::<Textarea>::new());
    let module = Memo::new(move |_| workspace.shown.get().filter(|it| it.opened().is_some()));
    let others = workspace.hold_for_messages();
    let is_blank = move || text.read().trim().is_empty();
    let ask = move |connection, has_module: bool| {
        use_answer(connection, Stale::Drop, move || {
            let module = module.get().map(Document::number);
            (!is_blank() && module.is_some() == has_module).then(|| Recognize {
                text: text.get(),
                module,
                others: others
                    .read()
                    .iter()
                    .filter(|_| has_module)
                    .map(|it| it.number())
                    .collect(),
            })
        })
    };
    // Only the worker that holds the module can explain a message against it.
    let answers = [
        ask(tools.text_worker, false),
        ask(workspace.connection(), true),
    ];
    let answer = move || answers[usize::from(module.read().is_some())];
    let (chosen, is_entered) = (RwSignal::new(0), RwSignal::new(false));
    let offers = move || {
        answer()
            .latest
            .get()
            .map(|it| it.answer.offers.clone())
            .unwrap_or_default()
    };

    // An Enter that comes before the answer waits for it.
    Effect::new(move || {
        if is_entered.get()
            && answer()
                .latest
                .get()
                .is_some_and(|it| it.request.text == *text.read_untracked())
        {
            is_entered.set(false);
            untrack(|| {
                offers()
                    .get(chosen.get())
                    .into_iter()
                    .for_each(|it| follow(tools, it, text.get()))
            });
        }
    });
    Effect::new(move || {
        // On the start page, an empty box would take the focus past everything before it.
        let is_wanted = untrack(|| tools.overlay.get().is_some() || !is_blank());
        if let Some(input) = input.get().filter(|_| is_wanted) {
            _ = input.focus();
            // What was left in the box is selected, so that typing replaces it.
            queue_microtask(move || input.select());
        }
    });
    let on_key = move |event: KeyboardEvent| {
        let (count, is_one_line) = untrack(|| (offers().len().max(1), !text.read().contains('\n')));
        match &*event.key() {
            "Enter" if !event.shift_key() && !event.is_composing() => is_entered.set(true),
            "ArrowDown" if is_one_line => chosen.update(|it| *it = (*it + 1) % count),
            "ArrowUp" if is_one_line => chosen.update(|it| *it = (*it + count - 1) % count),
            _ => return,
        }
        event.prevent_default();
    };
    let change = move |new| {
        chosen.set(0);
        is_entered.set(false);
        edit.run(new);
    };

    let offer = move |(index, it): (usize, Offer)| {
        let (tool, action, preview) = (
            tool_of(it.destination).tab().title(),
            it.action.clone(),
            it.preview.clone(),
        );
        view! {
            <li>
                <button aria-current=move || (chosen.get() == index).then_some("true") on:click=move |_| follow(tools, &it, text.get_untracked())>
                    <span class="label">{tool}</span> <strong>{action}</strong> <code>{preview}</code>
                </button>
            </li>
        }
    };
    let results = move || {
        let latest = answer().latest.get()?;
        let (clues, is_unknown) = (
            &latest.answer.clues,
            latest.answer.clues.is_empty()
                && latest.answer.offers.is_empty()
                && latest.answer.source.is_none(),
        );
        let source = latest.answer.source.clone().map(|it| {
            view! {
                <div class="to-compile">
                    <p><Prose text=it.message /></p>
                    <code>{it.command.clone()}</code> <CopyButton text=it.command />
                </div>
            }
        });
        Some(view! {
            {source}
            <ul class="offers" aria-label="Tools for it">{offers().into_iter().enumerate().map(offer).collect_view()}</ul>
            <ul class="clues needs" aria-label="In this message">{clues.iter().map(|it| clue(workspace, it)).collect_view()}</ul>
            <p class="empty" hidden=!is_unknown>"Nothing here was recognised. Try a SPIR-V name, a symbol or an error message."</p>
        })
    };
    let sample = move |(label, sample): (&'static str, &'static str)| {
        let take = move |_| {
            change(sample.to_owned());
            input
                .get_untracked()
                .into_iter()
                .for_each(|it| _ = it.focus());
        };
        view! { <button on:click=take>{label}</button> }
    };
    view! {
        <div class="anything">
            <textarea
                node_ref=input
                class="search"
                aria-label="Paste anything"
                placeholder="A name or number, a symbol, an expression, assembly, an error…"
                rows=move || text.read().lines().take(6).count().max(2)
                spellcheck="false"
                autocapitalize="off"
                prop:value=move || text.get()
                on:input=move |event| change(event_target_value(&event))
                on:keydown=on_key
            ></textarea>
            <div class="examples" role="group" aria-label="Examples"><span>"Try"</span> {SAMPLES.map(sample)}</div>
            <section class="recognized" aria-label="What it is" aria-live="polite" hidden=is_blank>
                {move || view! { <Status progress=answer().progress /> }}
                {results}
            </section>
        </div>
    }
    .into_any()
}

fn document_of(workspace: Workspace, module: Option<u32>) -> Option<Document> {
    untrack(|| workspace.find(&module?.to_string()))
}

fn clue(workspace: Workspace, it: &Clue) -> AnyView {
    let module = document_of(workspace, it.module);
    let file = module.map(|it| view! { <small class="quiet">" in " {it.label.clone()}</small> });
    let name = match it.kind { ClueKind::Symbol => view! { <code class="tokens"><a class="string" href=Tool::Mangle.link(&it.name.text)>{it.name.text.clone()}</a></code> }.into_any(),
        _ => view! { <Code tokens=vec![it.name.clone()] /> }.into_any(),
    };
    view! {
        <li>
            <span class="label">{it.kind.to_string()}</span>
            <div>
                {name} {file}
                <div class="tokens lines">{sentences(&it.lines)}</div>
                {Vec::from_iter(it.sites.iter().filter_map(|it| Some(instruction_link(module?, it))))}
                {it.url.clone().map(specification_link)}
            </div>
        </li>
    }
    .into_any()
}

/// An instruction of the open module and its source line, which lead there from any tool.
fn instruction_link(document: Document, site: &Site) -> AnyView {
    let (row, result) = (site.row.index, site.row.result.clone().map(|id| id + " = "));
    let tokens = site.row.tokens.iter().map(unlinked).collect_view();
    let source = site.source.clone().map(|it| {
        view! { <button class="place" on:click=move |_| document.show_row(row, Some(View::Source))>{it.label}</button> }
    });
    view! { <div class="site"><button class="tokens" on:click=move |_| document.show_row(row, None)>{result} {tokens}</button> {source}</div> }.into_any()
}

fn tool_of(destination: Destination) -> Tool {
    match destination {
        Destination::Inspect => Tool::Inspect,
        Destination::Assemble => Tool::Assemble,
        Destination::Mangle => Tool::Mangle,
        Destination::Fold => Tool::Fold,
        Destination::Intrinsics => Tool::Intrinsics,
        Destination::Builtins => Tool::Builtins,
        Destination::Operations => Tool::Operations,
        Destination::Reference => Tool::Reference,
    }
}

fn follow(tools: Tools, offer: &Offer, text: String) {
    let text = offer.text.clone().unwrap_or(text);
    tools.overlay.set(None);
    let workspace = tools.workspace();
    match (
        tool_of(offer.destination),
        offer.row.zip(document_of(workspace, offer.module)),
    ) {
        (_, Some((row, document))) => document.show_row(row, None),
        (Tool::Inspect, _) => tools.inbox.put(Arrival::Module(text)),
        // The preview was made without any setting that the tool was left with.
        (tool, _) => tools.router.visit(tool, Settings::default(), text),
    }
}
