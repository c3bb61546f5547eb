//! Breaks in long work on the page's thread.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Duration;

use js_sys::{Date, Function, Promise};
use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// Laying out and painting new elements takes about twice as long as building them. After more
/// milliseconds of building than this, a frame has enough to do.
const MAX_BUILDING: f64 = 3.0;

type Work = Box<dyn FnOnce()>;

thread_local! {
    /// What waits for its turn. It is `None` while no turn is scheduled.
    static QUEUE: RefCell<Option<VecDeque<Work>>> = const { RefCell::new(None) };
}

/// Goes on building a view in a task of its own. Once such tasks have taken a while, the browser first paints
/// what is there. So a fast machine does several in one frame, and a busy one has no long frame.
pub(crate) fn queue_task(work: impl FnOnce() + 'static) {
    enqueue(Box::new(work), VecDeque::push_back);
}

/// The same for what the visitor is waiting for. It goes before the work that is already queued.
pub(crate) fn queue_urgent_task(work: impl FnOnce() + 'static) {
    enqueue(Box::new(work), VecDeque::push_front);
}

/// Not generic, so that the page has its code once.
fn enqueue(work: Work, push: fn(&mut VecDeque<Work>, Work)) {
    QUEUE.with_borrow_mut(|queue| {
        if queue.is_none() {
            schedule_turn(Date::now());
        }
        push(queue.get_or_insert_default(), work);
    });
}

/// `start` is when the building for the next frame began.
fn schedule_turn(start: f64) {
    let after_frame = || set_timeout(|| take_turn(Date::now()), Duration::ZERO);
    // A hidden page gets no frames.
    let decide = move || match Date::now() - start > MAX_BUILDING && !document().hidden() {
        true => request_animation_frame(after_frame),
        false => take_turn(start),
    };
    set_timeout(decide, Duration::ZERO);
}

fn take_turn(start: f64) {
    let Some(work) = QUEUE.with_borrow_mut(|queue| queue.as_mut()?.pop_front()) else {
        return QUEUE.set(None);
    };
    schedule_turn(start);
    work();
}

/// Ends the current task. Awaiting what is ready at once does not.
pub(crate) async fn next_task() {
    let mut start = |done: Function, _| _ = window().set_timeout_with_callback(&done);
    _ = JsFuture::from(Promise::new(&mut start)).await;
}

/// Divides a long loop into short tasks.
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
            next_task().await;
            *self = Self::start();
        }
    }
}
