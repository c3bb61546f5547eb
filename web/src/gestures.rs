//! How keys and clicks are read, the same on the whole page.

use std::cell::Cell;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, KeyboardEvent, MouseEvent};

/// What acts on a click, and may so bring something else under the pointer.
const ACTIONS: &str = "a[href], button, .byte-map [title], .code-pane .symbol";

/// Buttons that stay where they are, and that people press several times in a row.
const REPEATED: &str = ".repeats, .repeats *, .pager *";

/// The letter that is pressed with Ctrl or ⌘, in lower case whatever Caps Lock says.
pub(crate) fn command_letter(event: &KeyboardEvent) -> Option<char> {
    let letter = match *event.key().as_bytes() {
        [letter] => letter,
        // On a keyboard without Latin letters, the key's code tells which one it stands for.
        [0x80..=0xff, ..] => event.key_code() as u8,
        _ => return None,
    };
    let is_command =
        (event.ctrl_key() || event.meta_key()) && !event.shift_key() && !event.alt_key();
    is_command.then_some(letter.to_ascii_lowercase().into())
}

/// The value of an attribute of the event's target, or of the nearest element around it that has one.
pub(crate) fn attribute_around(event: &MouseEvent, name: &str) -> Option<String> {
    let element = event_target::<Element>(event).closest(&format!("[{name}]"));
    element.ok()??.get_attribute(name)
}

/// Makes a double click on a link or a button act once.
pub(crate) fn ignore_second_clicks() {
    let first_has_acted = Cell::new(false);
    let filter = Closure::<dyn Fn(_)>::new(move |event: MouseEvent| {
        let Some(target) = event.target().and_then(|it| it.dyn_into::<Element>().ok()) else {
            return;
        };
        let is_action = target.closest(ACTIONS).is_ok_and(|it| it.is_some());
        if event.detail() <= 1 {
            first_has_acted.set(is_action);
        } else if (first_has_acted.get() || is_action) && target.matches(REPEATED) != Ok(true) {
            event.prevent_default();
            event.stop_immediate_propagation();
        }
    })
    .into_js_value();
    for kind in ["mousedown", "click"] {
        _ = window().add_event_listener_with_callback_and_bool(kind, filter.unchecked_ref(), true);
    }
}
