//! The list of keyboard shortcuts.

use leptos::prelude::*;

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

pub(crate) fn list() -> AnyView {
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
