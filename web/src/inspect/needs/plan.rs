//! What to enable.

use leptos::prelude::*;
use spvlens_protocol::needs::{Plan, Step, StepKind};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, MouseEvent};

use crate::components::{CopyButton, Prose};
use crate::route::Tool;

/// With `has_chains`, each reason leads to the requirement of that name.
pub(crate) fn plan(plan: &Plan, has_chains: bool) -> AnyView {
    let c = (!plan.c.is_empty()).then(|| {
        view! { <details class="c"><summary>"As C, for " <code>"vkCreateDevice"</code></summary> <pre tabindex="0">{plan.c.clone()}</pre></details> }
    });
    view! {
        <section class="plan panel" aria-label=format!("To enable in {}", plan.api)>
            <header>
                <h2>{plan.api.to_string()} <span class="quiet">{if plan.steps.is_empty() { ", and nothing to enable" } else { ", with" }}</span></h2>
                {(!plan.c.is_empty()).then(|| view! { <CopyButton text=plan.c.clone() label="Copy as C".to_owned() /> })}
            </header>
            <ul>{plan.steps.iter().map(|it| step(it, has_chains)).collect_view()}</ul>
            {c}
        </section>
    }
    .into_any()
}

fn step(step: &Step, has_chains: bool) -> AnyView {
    let name = match step.kind {
        StepKind::Obstacle | StepKind::Unknown | StepKind::Condition => {
            view! { <Prose text=step.name.clone() /> }.into_any()
        }
        _ => view! { <code class="tokens"><a href=step.term.as_ref().map(|term| Tool::Reference.link(term))>{step.name.clone()}</a></code> }.into_any(),
    };
    // A feature that no capability stands for has a chain under its own name.
    let own = (has_chains && step.wanted_by.is_empty())
        .then(|| (step.name.clone(), "show what needs it".to_owned()));
    let reasons = step
        .wanted_by
        .iter()
        .filter(|name| !step.repeats(name))
        .map(|name| (name.clone(), format!("for {name}")))
        .chain(own);
    let reason = |(name, label): (String, String)| {
        match has_chains && step.kind != StepKind::Limit {
        true => view! { <button class="place" on:click=move |event| show_chain(&event, &name)>{label}</button> }.into_any(),
        false => view! { <small class="quiet">{label}</small> }.into_any(),
    }
    };
    let alternative =
        |text: &String| view! { <p class="quiet">"or " <Prose text=text.clone() /></p> };
    view! {
        <li data-kind=step.kind.name()>
            <span class="label">{step.kind.name()}</span>
            <div>
                {name} " " <small class="quiet">{step.structure.clone()}</small>
                {step.alternatives.iter().map(alternative).collect_view()}
            </div>
            <div class="reasons">{reasons.map(reason).collect_view()}</div>
        </li>
    }
    .into_any()
}

/// Opens the requirement of that name and brings it into view, if the page has it.
fn show_chain(event: &MouseEvent, name: &str) {
    let all = event_target::<Element>(event)
        .closest(".needs")
        .ok()
        .flatten()
        .and_then(|it| it.query_selector_all(".requirement").ok());
    let mut all = (0..)
        .map_while(|index| all.as_ref()?.get(index))
        .filter_map(|it| it.dyn_into::<Element>().ok());
    if let Some(chain) = all.find(|it| it.get_attribute("data-name").is_some_and(|it| it == name)) {
        _ = chain.set_attribute("open", "");
        chain.scroll_into_view();
        let summary = chain
            .first_element_child()
            .and_then(|it| it.dyn_into::<HtmlElement>().ok());
        summary.inspect(|it| _ = it.focus());
    }
}
