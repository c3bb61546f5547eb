//! The texts that say what entries do are a download of their own, which no answer waits for.

use std::cell::Cell;

use leptos::prelude::*;
use spvlens_protocol::reference::Preview;

use crate::engine::{Stale, use_answer};

thread_local! {
    /// It lasts while other tools are shown.
    static WERE_LOADED: Cell<bool> = const { Cell::new(false) };
}

/// Whether the engine has the texts. Until it has, requests go without them.
#[derive(Clone, Copy)]
pub(super) struct Explanations(RwSignal<bool>);

impl Explanations {
    pub(super) fn new() -> Self {
        Self(RwSignal::new(WERE_LOADED.get()))
    }

    pub(super) fn are_loaded(self) -> bool {
        self.0.get()
    }

    /// Has the engine download them once there is an answer to `term`. After a failure, the next
    /// term tries again.
    pub(super) fn load_after(self, term: Memo<Option<String>>) {
        let probe = use_answer(expect_context(), Stale::Keep, move || {
            let term = term.get().filter(|_| !self.are_loaded())?;
            Some(Preview { term })
        });
        Effect::new(move || {
            if probe.latest.read().is_some() {
                WERE_LOADED.set(true);
                self.0.set(true);
            }
        });
    }
}
