//! The engine's answer to a changing request, as signals.

use std::sync::Arc;

use leptos::prelude::*;
use web_sys::Blob;

use super::{Connection, Question};

/// The latest answer to a request.
pub(crate) struct Answer<A: Question> {
    /// The last request that was answered, with its answer. It stays until the next one comes.
    pub(crate) latest: ReadSignal<Option<Arc<Exchange<A>>>>,
    pub(crate) progress: Progress,
}

/// A request and its answer.
pub(crate) struct Exchange<A: Question> {
    pub(crate) request: A,
    pub(crate) answer: A::Answer,
}

impl<A: Question> Clone for Answer<A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A: Question> Copy for Answer<A> {}

/// How the asking goes.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    busy: RwSignal<bool>,
    failure: RwSignal<Option<String>>,
    /// Whether the current request has had its answer, or has failed.
    settled: RwSignal<bool>,
    connection: Connection,
    /// The id of the last request.
    asked: StoredValue<u32>,
}

impl Progress {
    pub(crate) fn is_busy(self) -> bool {
        self.busy.get()
    }

    /// Why the current request has no answer.
    pub(crate) fn failure(self) -> Option<String> {
        self.failure.get()
    }

    pub(crate) fn cancel(self) {
        self.connection.cancel(self.asked.get_value());
    }

    pub(crate) fn retry(self) {
        self.settled.set(false);
    }
}

/// What to do with the answer to a request that has changed in the meantime.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stale {
    Drop,
    /// For answers that are true whenever they come, such as rows during a scroll.
    Keep,
}

/// Asks again whenever `request` changes; `None` asks nothing and clears the answer.
///
/// One request is under way at a time and only the newest waits, so work never piles up.
pub(crate) fn use_answer<A>(
    connection: Connection,
    stale: Stale,
    request: impl Fn() -> Option<A> + Send + Sync + 'static,
) -> Answer<A>
where
    A: Question<Answer: Send + Sync> + Clone + PartialEq + Send + Sync + 'static,
{
    use_answer_about(connection, stale, None, request)
}

/// As [`use_answer`], with the bytes of `file` going along with each request.
pub(crate) fn use_answer_about<A>(
    connection: Connection,
    stale: Stale,
    file: Option<Blob>,
    request: impl Fn() -> Option<A> + Send + Sync + 'static,
) -> Answer<A>
where
    A: Question<Answer: Send + Sync> + Clone + PartialEq + Send + Sync + 'static,
{
    let wanted = Memo::new(move |_| request());
    let latest = RwSignal::new(None);
    let progress = Progress {
        busy: RwSignal::new(false),
        failure: RwSignal::new(None),
        settled: RwSignal::new(false),
        connection,
        asked: StoredValue::new(0),
    };

    Effect::new(move |previous: Option<Option<A>>| {
        let current = wanted.get();
        let has_changed = previous.as_ref() != Some(&current);
        if has_changed {
            progress
                .settled
                .update_untracked(|settled| *settled = false);
        }
        let is_due = !progress.settled.get() & !progress.busy.get();
        match current.clone() {
            Some(request) if is_due => {
                progress.busy.set(true);
                let id = connection.ask(request.clone(), file.as_ref(), move |answer| {
                    // The view that asked may be gone.
                    let Some(is_current) =
                        wanted.try_with_untracked(|w| w.as_ref() == Some(&request))
                    else {
                        return;
                    };
                    if is_current || stale == Stale::Keep {
                        progress.failure.set(answer.as_ref().err().cloned());
                        latest.set(
                            answer
                                .ok()
                                .map(|answer| Arc::new(Exchange { request, answer })),
                        );
                    }
                    progress.settled.set(is_current);
                    progress.busy.set(false);
                });
                progress.asked.set_value(id);
            }
            None if has_changed => {
                latest.set(None);
                progress.failure.set(None);
            }
            _ => {}
        }
        current
    });
    Answer {
        latest: latest.read_only(),
        progress,
    }
}
