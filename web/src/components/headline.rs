//! A tool's answer, set large.

use leptos::prelude::*;

use super::CopyButton;

/// The answer under its title, with a button that copies it.
#[component]
pub(crate) fn Headline(
    title: &'static str,
    /// A word that qualifies the answer, such as its type; or nothing.
    tag: String,
    text: String,
    /// The same text, dressed up.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="headline">
            <h2 class="label">{title}</h2>
            {(!tag.is_empty()).then(|| view! { <code class="tag">{tag}</code> })}
            <CopyButton text=text.clone() />
            <output>{children.map_or_else(|| text.into_any(), |children| children())}</output>
        </div>
    }
}
