//! A list of findings.

use leptos::prelude::*;
use spvlens_protocol::{Diagnostic, Fix};

use super::Prose;

/// Each finding with its severity in words, its place and its fix.
#[component]
pub(crate) fn Diagnostics(
    diagnostics: Vec<Diagnostic>,
    /// Shows the place of a finding. Without it, places are left out.
    #[prop(optional)]
    reveal: Option<Callback<Diagnostic>>,
    /// Applies a fix.
    #[prop(optional)]
    apply: Option<Callback<Fix>>,
) -> impl IntoView {
    let item = move |diagnostic: Diagnostic| {
        let place = reveal.map(|reveal| {
            let (place, diagnostic) = (diagnostic.place(), diagnostic.clone());
            view! {
                <button class="place" title="Go there" on:click=move |_| reveal.run(diagnostic.clone())>
                    {place}
                </button>
            }
        });
        let fix = apply.zip(diagnostic.fix).map(|(apply, fix)| {
            let text = fix.label.clone();
            view! { <button class="button small" on:click=move |_| apply.run(fix.clone())><Prose text /></button> }
        });
        let severity = diagnostic.severity.name();
        view! {
            <li class=format!("finding {severity}")>
                <span class="severity">{severity}</span>
                " " {place} " "
                <Prose text=diagnostic.message />
                {fix}
            </li>
        }
    };
    let items = diagnostics.into_iter().map(item).collect_view();
    (!items.is_empty()).then(|| view! { <ul class="findings" aria-label="Findings">{items}</ul> })
}

/// Something that the page itself has to say. `severity` is `error`, `warning` or `note`.
pub(crate) fn finding(severity: &'static str, content: AnyView) -> AnyView {
    let role = if severity == "error" {
        "alert"
    } else {
        "status"
    };
    view! { <div class=format!("finding {severity}") role=role><span class="severity">{severity}</span> " " {content}</div> }.into_any()
}
