//! Capabilities and extensions, with what Vulkan asks for each.

use leptos::prelude::*;
use spvlens_protocol::intrinsics::{Origin, Requirement, applicability};

use crate::components::{Caret, Prose, sentences, token};

pub(super) fn panel(title: &'static str, requirements: &[Requirement]) -> Option<AnyView> {
    let caret = use_context::<Caret>();
    let item = |requirement: &Requirement| {
        let words = requirement.origin.words();
        let origin = caret.map(|caret| match requirement.span {
            Some(span) => view! { <button class="place" title="Go there" on:click=move |_| caret.select(span)>{words}</button> }.into_any(),
            None => view! { <span class="quiet">{words}</span> }.into_any(),
        });
        let kind = if requirement.is_extension {
            "extension"
        } else {
            "capability"
        };
        let when = applicability(requirement.pass, requirement.condition.as_deref())
            .map(|text| view! { <p class="applicability"><Prose text /></p> });
        view! {
            <li class:missing=requirement.origin == Origin::Missing>
                <p class="what"><code class="tokens">{token(&requirement.name, true)}</code> " " <span class="quiet">{kind}</span> " " {origin}</p>
                {when}
                <div class="tokens lines">{sentences(&requirement.vulkan)}</div>
            </li>
        }
    };
    (!requirements.is_empty()).then(|| {
        view! {
            <section class="panel sheet requirements" aria-label="Requirements">
                <header>
                    <h2 class="label">{title}</h2>
                    <span class="quiet">"With what to enable in Vulkan"</span>
                </header>
                <ul>{requirements.iter().map(item).collect_view()}</ul>
            </section>
        }
        .into_any()
    })
}
