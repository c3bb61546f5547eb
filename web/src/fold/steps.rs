//! The steps of an expression as a tree, each tied to its text in the editor.

use leptos::attr::custom::custom_attribute;
use leptos::prelude::*;
use spvlens_protocol::fold::{Explanation, Outcome, Step};

use crate::components::{Caret, Prose, grouped};
use crate::route::Tool;

/// How many are listed until the rest is asked for.
const FIRST: usize = 60;

/// Deeper steps are indented no further, so that their text keeps its room.
const MAX_INDENT: u32 = 12;

#[component]
pub(super) fn Steps(explanation: Memo<Explanation>) -> impl IntoView {
    let caret = expect_context::<Caret>();
    let shows_all = RwSignal::new(false);
    let count = move || explanation.read().steps.len();
    let is_cut = move || count() > FIRST && !shows_all.get();
    let rows = move || {
        let limit = if is_cut() { FIRST } else { usize::MAX };
        let steps = &explanation.read().steps;
        steps
            .iter()
            .take(limit)
            .map(|step| row(step, caret))
            .collect_view()
    };
    let omitted = move || explanation.read().omitted_steps;
    view! {
        <section class="panel sheet steps" aria-label="Steps" hidden=move || count() == 0>
            <header>
                <h2 class="label">"Steps"</h2>
                <span class="quiet">"Each step is listed above its operands"</span>
            </header>
            <ol>{rows}</ol>
            <footer hidden=move || !is_cut() && omitted() == 0>
                <button class="button small" hidden=move || !is_cut() on:click=move |_| shows_all.set(true)>
                    "Show " {move || grouped(count() as u32)} " steps"
                </button>
                <span class="quiet" hidden=move || omitted() == 0>
                    {move || grouped(omitted())} " more were folded and are not listed."
                </span>
            </footer>
        </section>
    }
}

fn row(step: &Step, caret: Caret) -> AnyView {
    let span = step.span;
    let link = |name: &String| view! { " " <a href=Tool::Operations.link(name)>{name.clone()}</a> };
    let remark = |title: &'static str, text: &Option<String>| {
        text.clone()
            .map(|text| view! { <small>{title} <code>{text}</code></small> })
    };
    let inherited =
        || (step.outcome == Outcome::Undefined).then(|| "uses an undefined value".to_owned());
    let reason = step
        .undefined
        .clone()
        .or_else(inherited)
        .map(|text| view! { <small><Prose text /></small> });
    let outcome = step.outcome.name();
    let level = custom_attribute("aria-level", step.depth + 1);
    view! {
        <li
            {..level}
            data-outcome=outcome
            on:pointerenter=move |_| caret.point(Some(span))
            on:pointerleave=move |_| caret.point(None)
        >
            <div class="text" style:--depth=step.depth.min(MAX_INDENT).to_string()>
                <button
                    title="Select it in the text"
                    on:click=move |_| caret.select(span)
                    on:focus=move |_| caret.point(Some(span))
                    on:blur=move |_| caret.point(None)
                >
                    <code>{step.text.clone()}</code>
                </button>
            </div>
            " "
            <div class="action">{step.action.clone()} {step.operations.iter().map(link).collect_view()}</div>
            " "
            <code class="type">{step.type_name.clone()}</code>
            " "
            <div class="value">
                <code>{step.value.clone()}</code>
                {remark("= ", &step.digits)}
                {remark("glslang ", &step.in_glslang)}
                {reason}
            </div>
            " "
            <span class="result" title=meaning(step.outcome)>{outcome}</span>
        </li>
    }
    .into_any()
}

fn meaning(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Exact => "This step needed no rounding or wrapping",
        Outcome::Rounded => "The true result does not fit the type; this is the rounded value",
        Outcome::Wrapped => "The true result does not fit the type; these are its low bits",
        Outcome::Undefined => "Another compiler or GPU may give any other value",
        Outcome::Unknown => "It depends on a variable",
        Outcome::Skipped => "The operator above it does not use it",
        Outcome::Failed => "There is an error in it",
    }
}
