//! Selecting rows with the pointer. The browser's own selection would lose the rows that scroll away.

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use web_sys::MouseEvent;

use crate::gestures::attribute_around;
use crate::workspace::Document;

/// How often the listing scrolls while the pointer is dragged past its edge.
const SCROLL_INTERVAL: Duration = Duration::from_millis(40);

#[derive(Clone, Copy)]
struct Drag {
    /// The position of the row that the selection ends at.
    position: u32,
    /// The pointer's height in the window, at the press and now.
    heights: [i32; 2],
    timer: Option<IntervalHandle>,
}

/// The handler of a press in the listing. Rows come and go by the dozen, so the listing listens for all of them.
pub(super) fn on_press(document: Document) -> impl Fn(MouseEvent) {
    let (scroll, drag) = (document.view.scroll, StoredValue::new(None::<Drag>));
    let pick = move |position, extends| {
        let row = document.view.folds.read_untracked().row_at(position);
        document.view.pick(row, extends);
    };
    let extend = move || {
        let mut drag = drag.try_write_value()?;
        // A click on a row at the edge is no drag.
        let drag = (drag.as_mut()).filter(|it| it.heights[0].abs_diff(it.heights[1]) > 4)?;
        let position = scroll.row_toward(drag.heights[1].into())?;
        if std::mem::replace(&mut drag.position, position) != position {
            _ = window().get_selection().ok()??.remove_all_ranges();
            pick(position, true);
            scroll.reveal(position);
        }
        Some(())
    };
    let stop = move || {
        let timer = drag.try_update_value(Option::take).flatten();
        timer.and_then(|it| it.timer).inspect(IntervalHandle::clear);
    };
    let listeners = [
        window_event_listener(ev::mousemove, move |event| {
            if event.buttons() != 1 {
                return stop();
            }
            drag.update_value(|it| {
                it.iter_mut()
                    .for_each(|it| it.heights[1] = event.client_y())
            });
            extend();
        }),
        window_event_listener(ev::mouseup, move |_| stop()),
    ];
    on_cleanup(move || {
        stop();
        listeners.into_iter().for_each(|it| it.remove());
    });
    move |event| {
        let position = attribute_around(&event, "data-position").and_then(|it| it.parse().ok());
        let Some(position) = position.filter(|_| event.button() == 0) else {
            return;
        };
        stop();
        drag.set_value(Some(Drag {
            position,
            heights: [event.client_y(); 2],
            timer: set_interval_with_handle(move || _ = extend(), SCROLL_INTERVAL).ok(),
        }));
        pick(position, event.shift_key());
        if event.shift_key() {
            event.prevent_default();
            scroll.focus();
        }
    }
}
