//! The line between two panes, which resizes one of them by pointer or by key.

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{DomRect, Element, KeyboardEvent, PointerEvent};

use crate::workspace::{Pane, Panes, SHARES};

/// How far a key moves it, in thousandths.
const KEY_STEP: f64 = 20.0;

/// It follows the outline, or comes before the side. A double click or Enter restores the size.
pub(super) fn divider(panes: Panes, pane: Pane, is_hidden: Signal<bool>) -> AnyView {
    let line = NodeRef::<Div>::new();
    let span = move |it: DomRect| match untrack(|| panes.is_stacked()) {
        true => (it.top(), it.bottom()),
        false => (it.left(), it.right()),
    };
    // Moves it to the place that `target` makes of its present one and of the room that the panes share.
    let move_to = move |target: &dyn Fn(f64, f64) -> f64| {
        let line: Element = line.get_untracked()?.into();
        let own = match pane {
            Pane::Outline => line.previous_element_sibling(),
            _ => line.next_element_sibling(),
        };
        let [(start, end), (own_start, _), (line_start, line_end)] =
            [line.parent_element()?, own?, line].map(|it| span(it.get_bounding_client_rect()));
        let place = target((line_start + line_end) / 2.0, end - start);
        let size = match own_start < line_start {
            true => place - start,
            false => end - place,
        };
        panes.set_share(pane, Some((size * 1000.0 / (end - start)).round() as u32));
        Some(())
    };
    let press = move |event: PointerEvent| {
        event.prevent_default();
        _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
    };
    let drag = move |event: PointerEvent| {
        if event_target::<Element>(&event).has_pointer_capture(event.pointer_id()) {
            let is_stacked = untrack(|| panes.is_stacked());
            move_to(&|_, _| [event.client_x(), event.client_y()][usize::from(is_stacked)].into());
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let step = |by: f64| _ = move_to(&|place, room| place + by * room / 1000.0);
        match &*event.key() {
            _ if event.alt_key() => return,
            "ArrowLeft" | "ArrowUp" => step(-KEY_STEP),
            "ArrowRight" | "ArrowDown" => step(KEY_STEP),
            "Enter" => panes.set_share(pane, None),
            _ => return,
        }
        event.prevent_default();
    };
    let label = match pane {
        Pane::Outline => "Resize the outline",
        _ => "Resize the view",
    };
    view! {
        <div node_ref=line class="divider" role="separator" tabindex="0" hidden=is_hidden aria-label=label title="Drag to resize; double-click to reset"
            aria-orientation=move || if panes.is_stacked() { "horizontal" } else { "vertical" }
            aria-valuemin=SHARES.start() / 10 aria-valuemax=SHARES.end() / 10 aria-valuenow=move || panes.share(pane) / 10
            on:pointerdown=press on:pointermove=drag on:keydown=on_key on:dblclick=move |_| panes.set_share(pane, None)></div>
    }
    .into_any()
}
