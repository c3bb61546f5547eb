//! Breaks in long work on the page's thread.

use js_sys::{Date, Promise};
use leptos::prelude::window;
use wasm_bindgen_futures::JsFuture;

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
