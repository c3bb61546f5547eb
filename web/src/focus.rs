//! Keeps the keyboard's place when the element that has the focus is removed, hidden or disabled.
//!
//! The browser would give the focus to the body, and the next Tab would start from the top.

use std::iter::successors;

use js_sys::Array;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, FocusOptions, HtmlElement, MutationObserver, MutationObserverInit};

/// What may hold the focus in the place of an element within it.
const FALLBACK_TARGETS: &str = "[tabindex], section, nav, aside, dialog";

/// Marks a holder that can have the focus only for as long as it stands in.
const TEMPORARY_TABINDEX: &str = "data-temporary-tabindex";

/// Whether no control has the focus, so that a view may take it.
pub(crate) fn is_free() -> bool {
    let active = document().active_element();
    active.is_none_or(|it| {
        it.matches("body, main") == Ok(true) || it.has_attribute(TEMPORARY_TABINDEX)
    })
}

/// Watches the focus from now on.
pub(crate) fn restore_when_lost() {
    // The element that last got the focus, and its ancestors.
    let focus_path = StoredValue::new_local(Vec::<Element>::new());
    // By the next frame, whatever replaces the element is there too.
    let on_change = Closure::<dyn Fn()>::new(move || {
        request_animation_frame(move || _ = recover(&focus_path.get_value()));
    });
    let Ok(observer) = MutationObserver::new(on_change.into_js_value().unchecked_ref()) else {
        return;
    };
    let changes = MutationObserverInit::new();
    changes.set_child_list(true);
    let attributes = ["hidden", "disabled", "class"].map(JsValue::from);
    changes.set_attribute_filter(&Array::from_iter(attributes));
    window_event_listener(ev::focusin, move |event| {
        let target = event.target().and_then(|it| it.dyn_into::<Element>().ok());
        if let Some(last) = focus_path.read_value().first()
            && last.has_attribute(TEMPORARY_TABINDEX)
            && Some(last) != target.as_ref()
        {
            _ = last.remove_attribute(TEMPORARY_TABINDEX);
            _ = last.remove_attribute("tabindex");
        }
        observer.disconnect();
        focus_path.set_value(successors(target, |it| it.parent_element()).collect());
        for element in focus_path.read_value().iter() {
            _ = observer.observe_with_options(element, &changes);
        }
    });
}

fn recover(focus_path: &[Element]) -> Option<()> {
    let (lost, active) = (focus_path.first()?, document().active_element()?);
    if is_usable(lost) || active != *lost && active.tag_name() != "BODY" {
        return None;
    }
    let around = focus_path.iter().find(|it| is_usable(it))?;
    let holder = around.closest(FALLBACK_TARGETS).ok()?;
    let holder = holder.or_else(|| document().query_selector("main").ok()?)?;
    let target = replacement(lost, &holder).unwrap_or(holder);
    if target.matches("a, button, [tabindex]") == Ok(false) {
        _ = target.set_attribute(TEMPORARY_TABINDEX, "");
        _ = target.set_attribute("tabindex", "-1");
    }
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    let target: HtmlElement = target.dyn_into().ok()?;
    target.focus_with_options(&options).ok()
}

/// The only link or button in `holder` with the words of `lost`, as when a view is drawn again.
fn replacement(lost: &Element, holder: &Element) -> Option<Element> {
    let words = lost.text_content().filter(|it| !it.is_empty())?;
    let controls = holder
        .query_selector_all(":is(a, button):not([tabindex], [data-term])")
        .ok()?;
    let mut alike = (0..controls.length())
        .filter_map(|index| controls.get(index)?.dyn_into::<Element>().ok())
        .filter(|it| it.text_content().as_ref() == Some(&words) && is_usable(it));
    alike.next().filter(|_| alike.next().is_none())
}

fn is_usable(element: &Element) -> bool {
    let place = element.get_bounding_client_rect();
    // The Cancel button of a request that has ended keeps its size.
    let is_inert = element.matches(":disabled, .progress:not(.busy) *") == Ok(true);
    place.width() + place.height() > 0.0 && !is_inert
}
