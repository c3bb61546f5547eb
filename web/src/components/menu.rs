//! A button that opens a panel under it.

use leptos::ev;
use leptos::html::{Button, Div};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget, KeyboardEvent, MouseEvent, Node};

/// A menu that closes on Escape, when the pointer or the focus goes elsewhere, and after a click on an
/// item of the class `closes`. `items` is built when it first opens, unless `is_eager`.
pub(crate) fn menu(
    class: &'static str,
    label: Signal<String>,
    is_eager: bool,
    items: Callback<(), AnyView>,
) -> AnyView {
    let (menu, button) = (NodeRef::<Div>::new(), NodeRef::<Button>::new());
    let is_open = RwSignal::new(false);
    let is_built = Memo::new(move |was| is_eager || was == Some(&true) || is_open.get());
    let close_unless_within = move |target: Option<EventTarget>| {
        let target = target.and_then(|it| it.dyn_into::<Node>().ok());
        // Removing the menu takes the focus from it too, after its signals have gone.
        let menu = menu.try_get_untracked().flatten();
        let is_outside = menu
            .zip(target)
            .is_some_and(|(menu, it)| !menu.contains(Some(&it)));
        if is_outside && is_open.get_untracked() {
            is_open.set(false);
        }
    };
    let pressing =
        window_event_listener(ev::pointerdown, move |it| close_unless_within(it.target()));
    on_cleanup(move || pressing.remove());
    // The item may have led away from the view.
    let close = move || {
        let was_open = is_open.try_get_untracked() == Some(true);
        if let Some(button) = button.try_get_untracked().flatten().filter(|_| was_open) {
            is_open.set(false);
            _ = button.focus();
        }
    };
    let on_click = move |event: MouseEvent| {
        if event_target::<Element>(&event).matches(".closes, .closes *") == Ok(true) {
            close();
        }
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            close();
        }
    };
    view! {
        // Safari gives a button no focus, so only a move to another element counts.
        <div node_ref=menu class=class on:focusout=move |event| close_unless_within(event.related_target()) on:keydown=on_key>
            <button node_ref=button class="button" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|it| *it ^= true)>
                <span>{label}</span>
            </button>
            <div class="items" class:open=is_open on:click=on_click>{move || is_built.get().then(|| untrack(|| items.run(())))}</div>
        </div>
    }
    .into_any()
}
