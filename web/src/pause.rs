//! Work that gives way to the visitor: it waits for a pause in their typing or moving, or takes breaks.

use std::time::Duration;

use js_sys::{Date, Promise};
use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;

const LENGTH: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Default)]
pub(crate) struct Pause(StoredValue<Option<TimeoutHandle>>);

impl Pause {
    /// Runs `work` after the pause, in the place of what was waiting. Gives whether anything was.
    pub(crate) fn after(self, work: impl FnOnce() + 'static) -> bool {
        let was_waiting = self.cancel();
        let finish = move || {
            self.cancel();
            work();
        };
        self.0
            .set_value(set_timeout_with_handle(finish, LENGTH).ok());
        was_waiting
    }

    /// Gives whether anything was waiting.
    pub(crate) fn cancel(self) -> bool {
        let waiting = self.0.write_value().take();
        waiting.inspect(TimeoutHandle::clear).is_some()
    }
}

/// Divides a long loop into short tasks. Awaiting what is ready at once does not end a task.
pub(crate) struct TimeSlice {
    start: f64,
}

impl TimeSlice {
    const MILLISECONDS: f64 = 10.0;

    pub(crate) fn start() -> Self {
        Self { start: Date::now() }
    }

    pub(crate) async fn yield_if_over(&mut self) {
        if Date::now() - self.start > Self::MILLISECONDS {
            let timer = Promise::new(&mut |done, _| _ = window().set_timeout_with_callback(&done));
            _ = JsFuture::from(timer).await;
            *self = Self::start();
        }
    }
}
