//! Keeps the reader's place. The page scrolls inside `<main>`, so the browser does not do it.

use leptos::ev;
use leptos::html::Section;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

/// How the next answer was reached, other than by typing.
#[derive(Clone, Copy, PartialEq)]
enum Navigation {
    Link,
    History,
}

/// An answer that a link leads to starts at the top, with the focus. Back returns to the link.
pub(super) fn keep(shown_term: Memo<Option<String>>, answer: NodeRef<Section>) {
    let frame = || document().query_selector("main").ok().flatten();
    let left_at = StoredValue::new(Vec::<(Option<String>, i32)>::new());
    let navigation = StoredValue::new(None);

    let clicks = window_event_listener(ev::click, move |event| {
        let target = event
            .target()
            .and_then(|target| target.dyn_into::<Element>().ok());
        let link = target.and_then(|target| target.closest("a[href^='#/reference?']").ok()?);
        let opens_elsewhere = event.ctrl_key() || event.meta_key() || event.shift_key();
        if let Some(frame) = link.and(frame()).filter(|_| !opens_elsewhere) {
            left_at
                .write_value()
                .push((shown_term.get_untracked(), frame.scroll_top()));
            navigation.set_value(Some(Navigation::Link));
        }
    });
    // This also comes after a click on a link.
    let steps = window_event_listener(ev::popstate, move |_| {
        navigation.write_value().get_or_insert(Navigation::History);
    });
    on_cleanup(move || {
        clicks.remove();
        steps.remove();
    });

    Effect::new(move || {
        let term = shown_term.get();
        let Some(navigation) = navigation.write_value().take() else {
            return;
        };
        let left_at = left_at.read_value();
        let earlier = left_at
            .iter()
            .rfind(|(left, _)| navigation == Navigation::History && *left == term);
        let top = earlier.map_or(0, |&(_, top)| top);
        let answer = answer
            .get_untracked()
            .filter(|_| navigation == Navigation::Link);
        request_animation_frame(move || {
            answer.iter().for_each(|answer| _ = answer.focus());
            frame().iter().for_each(|frame| frame.set_scroll_top(top));
        });
    });
}
