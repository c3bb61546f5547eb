//! Light and dark. The page follows the system until the visitor chooses the other.

use leptos::prelude::*;
use leptos_use_preferences::use_preferred_dark;

use crate::storage::Store;

/// Holds `light` or `dark`.
const STORAGE_KEY: &str = "v1.theme";

/// The button that changes the theme.
#[component]
pub(crate) fn ThemeSwitch() -> impl IntoView {
    let stored = Store::Browser.get(STORAGE_KEY);
    let chosen = RwSignal::new(
        ["light", "dark"]
            .into_iter()
            .find(|&t| stored.as_deref() == Some(t)),
    );
    let prefers_dark = use_preferred_dark();
    let system = move || if prefers_dark.get() { "dark" } else { "light" };
    let current = move || chosen.get().unwrap_or_else(system);
    let other = move || if current() == "dark" { "light" } else { "dark" };

    Effect::new(move || {
        if let Some(root) = document().document_element() {
            _ = root.set_attribute("data-theme", current());
        }
    });
    let switch = move |_| {
        let choice = Some(other()).filter(|&theme| theme != system());
        chosen.set(choice);
        match choice {
            Some(theme) => _ = Store::Browser.set(STORAGE_KEY, theme),
            None => Store::Browser.remove(STORAGE_KEY),
        }
    };
    let label = move || format!("Switch to the {} theme", other());
    view! { <button class="theme repeats" title=label aria-label=label on:click=switch></button> }
}
