//! Light and dark. The page follows the system until the visitor chooses the other.

use leptos::prelude::*;
use leptos_use_preferences::use_preferred_dark;

/// Holds `light` or `dark`. The key carries the format's version.
const STORAGE_KEY: &str = "spvlens.v1.theme";

/// The button that changes the theme.
#[component]
pub(crate) fn ThemeSwitch() -> impl IntoView {
    // Storage may be blocked or full; the choice then lasts until the page closes.
    let storage = || window().local_storage().ok().flatten();
    let stored = storage().and_then(|storage| storage.get_item(STORAGE_KEY).ok().flatten());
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
        _ = storage().map(|storage| match choice {
            Some(theme) => storage.set_item(STORAGE_KEY, theme),
            None => storage.remove_item(STORAGE_KEY),
        });
    };
    let label = move || format!("Switch to the {} theme", other());
    view! { <button class="theme" title=label aria-label=label on:click=switch></button> }
}
