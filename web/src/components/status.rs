//! The busy and failed states of a request.

use leptos::prelude::*;

use super::Prose;
use crate::engine::Progress;

/// A thin bar once a request takes long, a way to cancel it if it takes longer, and the reason if it fails.
#[component]
pub(crate) fn Status(progress: Progress) -> impl IntoView {
    let retry = Callback::new(move |()| progress.retry());
    view! {
        <div class="progress" class:busy=move || progress.is_busy()>
            <button class="button small" on:click=move |_| progress.cancel()>"Cancel"</button>
        </div>
        {move || progress.failure().map(|reason| view! { <div role="alert"><Failure reason retry /></div> })}
    }
}

/// Why the page, rather than the input, is at fault.
#[component]
pub(crate) fn Failure(reason: String, retry: Callback<()>) -> impl IntoView {
    view! {
        <div class="finding error">
            <span class="severity">"Failed"</span>
            <Prose text=reason />
            <button class="button small" on:click=move |_| retry.run(())>"Try again"</button>
        </div>
    }
}
