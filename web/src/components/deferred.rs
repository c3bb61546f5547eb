//! Drawing that waits a moment, so that no task on the page's thread is long.

use std::time::Duration;

use leptos::prelude::*;

use crate::time_slice::queue_urgent_task;

/// The view that `draw` makes in a task of its own. It waits for no frame, so that panes appear together.
pub(crate) fn in_next_task(draw: Callback<(), AnyView>) -> AnyView {
    let is_due = RwSignal::new(false);
    set_timeout(move || _ = is_due.try_set(true), Duration::ZERO);
    (move || is_due.get().then(|| untrack(|| draw.run(())))).into_any()
}

/// Follows `value` in a task of its own, for what need not be drawn together with the rest of an answer.
pub(crate) fn deferred_signal<T: Clone + Send + Sync + 'static>(
    value: ReadSignal<T>,
) -> RwSignal<T> {
    let behind = RwSignal::new(value.get_untracked());
    let catch_up = move || _ = value.try_get_untracked().map(|it| behind.try_set(it));
    Effect::watch(
        move || value.track(),
        move |_, _, _| queue_urgent_task(catch_up),
        false,
    );
    behind
}

/// Follows `value`, but a frame behind while the visitor types. The details of an answer can wait that long.
pub(crate) fn deferred_while_typing<T: Clone + PartialEq + Send + Sync + 'static>(
    value: Memo<T>,
) -> Memo<T> {
    let frame = Trigger::new();
    let is_due = StoredValue::new(false);
    Memo::new(move |shown: Option<&T>| {
        frame.track();
        let (value, was_due) = (value.read(), std::mem::take(&mut *is_due.write_value()));
        match shown.filter(|_| !was_due && is_typing()) {
            Some(shown) => {
                next_frame(frame, is_due);
                shown.clone()
            }
            None => value.clone(),
        }
    })
}

fn next_frame(frame: Trigger, is_due: StoredValue<bool>) {
    request_animation_frame(move || {
        if is_due.try_set_value(true).is_none() {
            frame.notify();
        }
    });
}

fn is_typing() -> bool {
    let active = document().active_element();
    active.is_some_and(|it| it.matches("textarea, input.search") == Ok(true))
}
