//! Work that waits for a pause in the visitor's typing or moving.

use std::time::Duration;

use leptos::prelude::*;

const LENGTH: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Default)]
pub(crate) struct Debounce(StoredValue<Option<TimeoutHandle>>);

impl Debounce {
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
