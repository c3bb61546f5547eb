//! What opens over any tool: the box that takes anything, Share, and the list of shortcuts.

use std::time::Duration;

use leptos::ev;
use leptos::html::Dialog;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Element;

use crate::app::Tools;
use crate::chunks::{self, Chunk};
use crate::gestures::command_letter;
use crate::{paste, share, shortcuts};

/// How long after the start its code is fetched, so that no key after `/` is lost to the download.
const WARM_UP_DELAY: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Overlay {
    Paste,
    Share,
    Shortcuts,
}

/// The one that is open. Its keys open it from now on.
pub(crate) fn listen() -> RwSignal<Option<Overlay>> {
    let open = RwSignal::new(None);
    set_timeout(
        || spawn_local(async { _ = chunks::load(Chunk::Overlay).await }),
        WARM_UP_DELAY,
    );
    window_event_listener(ev::keydown, move |event| {
        let is_typing = event_target::<Element>(&event)
            .matches("textarea, select, input:is([type=search], [type=text])")
            .unwrap_or_default();
        let is_plain = !(is_typing || event.ctrl_key() || event.meta_key());
        let overlay = match &*event.key() {
            _ if command_letter(&event) == Some('k') => Overlay::Paste,
            "/" if is_plain => Overlay::Paste,
            "?" if is_plain => Overlay::Shortcuts,
            _ => return,
        };
        event.prevent_default();
        open.set(Some(overlay));
    });
    open
}

pub(crate) fn button(
    open: RwSignal<Option<Overlay>>,
    overlay: Overlay,
    class: &'static str,
    label: &'static str,
) -> AnyView {
    view! { <button class=class aria-haspopup="dialog" on:click=move |_| open.set(Some(overlay))><span>{label}</span></button> }.into_any()
}

pub(crate) fn dialog(tools: Tools) -> AnyView {
    let (title, content) = match tools.overlay.get_untracked() {
        Some(Overlay::Paste) => (
            "Paste anything",
            paste::paste_box(
                tools,
                tools.pasted.into(),
                Callback::new(move |text| tools.pasted.set(text)),
            ),
        ),
        Some(Overlay::Share) => ("Share", share::dialog(tools)),
        _ => ("Keyboard shortcuts", shortcuts::list()),
    };
    let dialog = NodeRef::<Dialog>::new();
    // It can only be shown once it is in the document.
    Effect::new(move || dialog.get().into_iter().for_each(|it| _ = it.show_modal()));
    let close = move || dialog.get_untracked().into_iter().for_each(|it| it.close());
    let leaving = window_event_listener(ev::popstate, move |_| close());
    on_cleanup(move || leaving.remove());
    // The backdrop counts as the dialog itself. A link has done its work once it is followed.
    let on_click = move |event: web_sys::MouseEvent| {
        if event_target::<Element>(&event)
            .matches("dialog, a[href^='#'], a[href^='#'] *, .site button, .site button *")
            .unwrap_or_default()
        {
            close();
        }
    };
    view! {
        <dialog node_ref=dialog aria-label=title on:close=move |_| tools.overlay.set(None) on:click=on_click>
            <div>
                {content}
                <header>
                    <h2>{title}</h2>
                    <button class="button small" on:click=move |_| close()>"Close"</button>
                </header>
            </div>
        </dialog>
    }
    .into_any()
}
