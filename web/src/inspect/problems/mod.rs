//! The validation of the shown module, which the header, the listing, the graph and Problems all show.

mod card;
mod pane;

use std::sync::Arc;

use leptos::ev;
use leptos::prelude::*;
use spvlens_protocol::Severity;
use spvlens_protocol::validate::{
    AUTOMATIC, ENVIRONMENTS, Options, Problem, TokenRange, Validate, Validated,
};
use web_sys::{Element, KeyboardEvent};

pub(super) use self::card::{LinkTarget, cards};
pub(super) use self::pane::{environment_menu, of_selection, pane, verdict_line};
use crate::components::counted;
use crate::engine::{Answer, Exchange, Stale, use_answer_about};
use crate::workspace::{Document, ENVIRONMENT, View};

/// A larger module is read again and validated in a worker of its own, so that scrolling never waits.
pub(super) const MAX_BYTES_IN_LISTING_WORKER: u32 = 512 << 10;

/// The context of everything that shows a module.
#[derive(Clone, Copy)]
pub(super) struct Problems {
    document: Document,
    answer: Answer<Validate>,
    /// Whether the answer is for the environment that is chosen now.
    is_current: Memo<bool>,
    /// Whether the listing has had its first rows.
    is_due: RwSignal<bool>,
}

/// What the listing and the graph show of the gravest problem at a row.
#[derive(Clone, PartialEq)]
pub(super) struct Mark {
    pub(super) severity: &'static str,
    pub(super) message: String,
    pub(super) operand: Option<TokenRange>,
}

/// The options for the setting of an address. One that names no environment stands for none.
pub(super) fn options(setting: &str) -> Options {
    let named = ENVIRONMENTS.iter().find(|it| it.0 == setting);
    Options {
        target_env: Some(named.map_or(AUTOMATIC, |it| it.0).to_owned()),
        ..Options::default()
    }
}

impl Problems {
    /// Validates `document`, whose module has so many bytes, once [`Self::start`] is called.
    pub(super) fn provide(document: Document, bytes: u32) -> Self {
        let is_due = RwSignal::new(false);
        let file = (bytes > MAX_BYTES_IN_LISTING_WORKER).then(|| untrack(|| document.input.file()));
        let file = file.flatten().map(Into::into);
        let module = file.is_none().then(|| document.number());
        let own_worker = document.workspace.validator;
        let connection = module.map_or(own_worker, |_| document.connection());
        let answer = use_answer_about(connection, Stale::Drop, file, move || {
            is_due.get().then(|| Validate {
                module,
                options: options(&document.setting(ENVIRONMENT)),
                look: document.look(),
            })
        });
        if module.is_none() {
            // Only ending a worker stops its work and gives its memory back.
            Effect::new(move || {
                if !answer.progress.is_busy() {
                    own_worker.reset();
                }
            });
            on_cleanup(move || own_worker.reset());
        }
        let is_current = Memo::new(move |_| {
            let chosen = options(&document.setting(ENVIRONMENT));
            (answer.latest.get()).is_some_and(|it| it.request.options == chosen)
        });
        let problems = Self {
            document,
            answer,
            is_current,
            is_due,
        };
        let keys = window_event_listener(ev::keydown, move |event| problems.on_key(&event));
        on_cleanup(move || keys.remove());
        provide_context(problems);
        problems
    }

    pub(super) fn start(self) {
        self.is_due.set(true);
    }

    /// The answer, unless it is for an environment that is no longer the chosen one.
    fn latest(self) -> Option<Arc<Exchange<Validate>>> {
        self.answer.latest.get().filter(|_| self.is_current.get())
    }

    /// The mark of the rows that `is_there` accepts.
    pub(super) fn mark(self, is_there: &dyn Fn(u32) -> bool) -> Option<Mark> {
        let latest = self.latest()?;
        let there = problems_with_rows(&latest.answer).filter(|it| is_there(it.0));
        let (_, problem) = there.min_by_key(|it| it.1.severity != Severity::Error)?;
        Some(Mark {
            severity: problem.severity.name(),
            message: problem.message.replace('`', ""),
            operand: problem.operand,
        })
    }

    /// The rows that have a problem, those with an error first.
    pub(super) fn rows(self) -> Vec<u32> {
        let (latest, mut rows) = (self.latest(), Vec::new());
        for is_error in [true, false] {
            let all = latest.iter().flat_map(|it| problems_with_rows(&it.answer));
            let alike = all.filter(|it| (it.1.severity == Severity::Error) == is_error);
            rows.extend(alike.map(|it| it.0));
        }
        rows
    }

    /// What one of those rows is to a problem of control flow elsewhere.
    pub(super) fn relation(self, is_there: &dyn Fn(u32) -> bool) -> Option<String> {
        let latest = self.latest()?;
        let all = latest.answer.diagnostics.iter();
        let mut related = (all.filter(|it| it.is_about_control_flow)).flat_map(|it| &it.related);
        let found = related.find(|it| is_there(it.row.index))?;
        Some(found.what.replace('`', ""))
    }

    /// Selects the next or the previous row that has a problem, and starts over at the ends.
    fn step(self, is_forward: bool) {
        let Some(latest) = untrack(|| self.latest()) else {
            return;
        };
        let selected = self.document.view.selected.get_untracked();
        let rows = || problems_with_rows(&latest.answer).map(|it| it.0);
        let row = match is_forward {
            true => (rows().filter(|&row| Some(row) > selected).min()).or(rows().min()),
            false => (rows().filter(|&row| Some(row) < selected).max()).or(rows().max()),
        };
        row.into_iter().for_each(|it| self.document.view.select(it));
    }

    fn on_key(self, event: &KeyboardEvent) {
        let is_in = |what| event_target::<Element>(event).matches(what) == Ok(true);
        let is_typing = is_in("textarea, select, input:not([type=checkbox], [type=file])");
        let is_forward = match &*event.key() {
            _ if event.ctrl_key()
                || event.meta_key()
                || event.alt_key()
                || is_in("dialog, dialog *") =>
            {
                return;
            }
            "F8" => !event.shift_key(),
            "n" if !is_typing => true,
            "p" if !is_typing => false,
            _ => return,
        };
        event.prevent_default();
        self.step(is_forward);
    }

    /// The verdict in a few words that lead to the rest.
    pub(super) fn headline(self) -> AnyView {
        let state = Memo::new(move |_| match self.latest() {
            Some(it) => (
                spvlens_protocol::validate::verdict(it.answer.valid),
                verdict(&it.answer),
            ),
            None if self.answer.progress.failure().is_some() => {
                ("failed", "could not be validated".to_owned())
            }
            None => ("pending", "validating…".to_owned()),
        });
        view! {
            <button class="validity" data-valid=move || state.read().0 on:click=move |_| self.document.show_view(View::Problems)>
                {move || state.get().1}
            </button>
        }
        .into_any()
    }
}

/// The problems that are at a row, with that row.
fn problems_with_rows(validated: &Validated) -> impl Iterator<Item = (u32, &Problem)> {
    let all = validated.diagnostics.iter();
    all.filter_map(|it| Some((it.row()?, it)))
}

/// `invalid for Vulkan 1.2: 3 errors, 1 warning`.
fn verdict(validated: &Validated) -> String {
    let word = validated.valid.map_or("cannot tell if valid", |it| {
        spvlens_protocol::validate::verdict(Some(it))
    });
    let mut words = format!("{word} for {}", validated.environment.describe());
    let counts = [
        (validated.error_count, "error"),
        (validated.warning_count, "warning"),
    ];
    for ((count, noun), separator) in counts.into_iter().filter(|it| it.0 > 0).zip([": ", ", "]) {
        words = words + separator + &counted(count, noun);
    }
    words
}
