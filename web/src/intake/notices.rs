//! What the page says of the latest arrival, above whichever tool is shown.

use std::rc::Rc;

use leptos::prelude::*;

use crate::components::{Prose, finding};

/// More are counted.
const MAX_SHOWN: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Notices(RwSignal<Vec<Notice>, LocalStorage>);

#[derive(Clone)]
struct Notice {
    severity: &'static str,
    text: String,
    choice: Option<Choice>,
}

/// The label and the effect of a button that decides otherwise than the page did.
type Choice = (&'static str, Rc<dyn Fn()>);

impl Notices {
    pub(super) fn new() -> Self {
        Self(RwSignal::new_local(Vec::new()))
    }

    pub(super) fn clear(self) {
        self.0.set(Vec::new());
    }

    pub(super) fn error(self, text: String) {
        // Errors are never among those that are only counted.
        self.0.write().insert(
            0,
            Notice {
                severity: "error",
                text,
                choice: None,
            },
        );
    }

    pub(super) fn note(self, text: String) {
        self.0.write().push(Notice {
            severity: "note",
            text,
            choice: None,
        });
    }

    pub(super) fn offer(self, text: String, label: &'static str, effect: impl Fn() + 'static) {
        self.0.write().push(Notice {
            severity: "note",
            text,
            choice: Some((label, Rc::new(effect))),
        });
    }

    pub(super) fn view(self) -> AnyView {
        let notice = move |(index, it): (usize, &Notice)| {
            let choose = move |_| {
                let choice = self.0.write().remove(index).choice;
                choice.into_iter().for_each(|(_, effect)| effect());
            };
            let button = it.choice.as_ref().map(|&(label, _)| view! { <button class="button small" on:click=choose>{label}</button> });
            finding(
                it.severity,
                view! { <Prose text=it.text.clone() /> {button} }.into_any(),
            )
        };
        let all = move || {
            let all = self.0.read();
            let more = all.len().checked_sub(MAX_SHOWN).filter(|&more| more > 0);
            (!all.is_empty()).then(|| {
                view! {
                    <section aria-label="Notices">
                        <div class="findings">{all.iter().take(MAX_SHOWN).enumerate().map(notice).collect_view()}</div>
                        <button class="button small repeats" on:click=move |_| self.0.update(|all| _ = all.drain(..all.len().min(MAX_SHOWN)))>
                            {more.map_or("Dismiss".to_owned(), |more| format!("Next {more}"))}
                        </button>
                    </section>
                }
            })
        };
        all.into_any()
    }
}
