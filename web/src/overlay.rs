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
use crate::{paste, share};

/// How long after the start its code is fetched, so that no key after `/` is lost to the download.
const WARM_UP_DELAY: Duration = Duration::from_secs(3);

const SHORTCUTS: [(&str, &[(&str, &str)]); 5] = [
    (
        "Anywhere",
        &[
            ("/ or Ctrl+K", "Paste anything"),
            ("?", "This list"),
            ("Esc", "Close it"),
            (
                "Alt+← or Alt+→",
                "Back and forward, also from a jump to an id",
            ),
        ],
    ),
    (
        "In the listing",
        &[
            (
                "↑ ↓ PageUp PageDown Home End",
                "Move the selection; with Shift, extend it",
            ),
            ("← →", "Collapse or expand"),
            ("Ctrl+F", "Find a text, an id or an offset"),
            ("Enter or Shift+Enter", "The next or the previous result"),
            ("F8 or N", "The next problem"),
            ("Shift+F8 or P", "The previous problem"),
            ("Ctrl+A Ctrl+C", "Select all, and copy as assembly"),
            (
                "Ctrl+V",
                "Open the module on the clipboard, or explain the message there",
            ),
        ],
    ),
    (
        "In the code",
        &[
            ("↑ ↓ PageUp PageDown Home End", "Move by lines"),
            ("← →", "Move by tokens"),
            ("Enter", "Go to the name's definition"),
            ("F2", "Rename a variable or a function"),
        ],
    ),
    (
        "In Compare",
        &[
            ("N or J", "The next change"),
            ("P or K", "The previous change"),
            ("↑ ↓ PageUp PageDown Home End", "Move by lines"),
            ("Enter", "Unfold, or open the line in the inspector"),
            ("Shift+Enter", "Open the old side in the inspector"),
        ],
    ),
    (
        "In a graph",
        &[
            ("↑ ↓ ← →", "Pan"),
            ("+ − 0", "Zoom in, zoom out, fit"),
            ("Enter", "Select a box; press again to draw from it"),
        ],
    ),
];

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
            paste::anything(
                tools,
                tools.pasted.into(),
                Callback::new(move |text| tools.pasted.set(text)),
            ),
        ),
        Some(Overlay::Share) => ("Share", share::sharing(tools)),
        _ => ("Keyboard shortcuts", shortcuts()),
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

fn shortcuts() -> AnyView {
    let keys = |keys: &'static str| {
        keys.split(' ')
            .map(|key| {
                if key == "or" {
                    "or ".into_any()
                } else {
                    view! { <kbd>{key}</kbd> " " }.into_any()
                }
            })
            .collect_view()
    };
    let group = |(title, all): (&'static str, &'static [(&'static str, &'static str)])| {
        view! { <h3 class="label">{title}</h3> <dl>{all.iter().map(|&(own, effect)| view! { <dt>{keys(own)}</dt> <dd>{effect}</dd> }).collect_view()}</dl> }
    };
    view! { <div class="shortcuts">{SHORTCUTS.map(group)} <p class="quiet">"On a Mac, ⌘ stands for Ctrl."</p></div> }.into_any()
}
