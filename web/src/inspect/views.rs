//! The views of a module, each of which stands beside its listing, and the bar that chooses one.

use leptos::prelude::*;
use spvlens_protocol::inspect::Divide;

use super::Session;
use super::folds::Folds;
use super::save::Saver;
use super::selection;
use crate::parts::{self, Part};
use crate::route::Tool;

/// The setting that names the view.
const VIEW: &str = "view";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Listing,
    Requirements,
    Interface,
    Graph,
    Source,
    Bytes,
}

impl View {
    const ALL: [Self; 6] = [
        Self::Listing,
        Self::Requirements,
        Self::Interface,
        Self::Graph,
        Self::Source,
        Self::Bytes,
    ];

    fn title(self) -> &'static str {
        match self {
            Self::Listing => "Listing",
            Self::Requirements => "Requirements",
            Self::Interface => "Interface",
            Self::Graph => "Graph",
            Self::Source => "Source",
            Self::Bytes => "Bytes",
        }
    }

    /// What stands beside the listing.
    pub(super) fn pane(self, session: Session) -> AnyView {
        match self {
            Self::Listing => view! { <selection::SelectionPane session /> }.into_any(),
            Self::Requirements => parts::show(Part::Needs),
            Self::Interface => parts::show(Part::Interface),
            Self::Graph | Self::Source | Self::Bytes => parts::show(Part::Pictures),
        }
    }
}

impl Session {
    pub(super) fn view(self) -> View {
        let chosen = self.setting(VIEW);
        View::ALL
            .into_iter()
            .find(|view| view.title().eq_ignore_ascii_case(&chosen))
            .unwrap_or(View::Listing)
    }

    /// Shows `view` as a step in the history.
    pub(super) fn show_view(self, view: View) {
        if untrack(|| self.view()) != view {
            self.note_place();
            self.router.advance(Tool::Inspect, |_| {});
            self.set_view(view);
        }
    }

    /// The same within the current step.
    pub(super) fn set_view(self, view: View) {
        let name = if view == View::Listing {
            ""
        } else {
            view.title()
        };
        self.router
            .adjust(Tool::Inspect, |it| it.set(VIEW, &name.to_lowercase()));
    }

    /// A setting of the address; empty if it is not there.
    pub(super) fn setting(self, key: &str) -> String {
        self.router
            .settings(Tool::Inspect)
            .read()
            .get(key)
            .unwrap_or_default()
            .to_owned()
    }

    /// Buttons for the values of a setting, and the index of the chosen one. The first is the default.
    pub(super) fn choice(
        self,
        key: &'static str,
        label: &'static str,
        choices: &'static [&'static str],
    ) -> (AnyView, Memo<usize>) {
        let word = |choice: &str| choice.to_lowercase().replace(' ', "-");
        let chosen = Memo::new(move |_| {
            choices
                .iter()
                .position(|it| word(it) == self.setting(key))
                .unwrap_or(0)
        });
        let button = move |(index, &choice): (usize, &&'static str)| {
            let choose = move |_| {
                self.router.adjust(Tool::Inspect, |it| {
                    it.set(key, &word(if index == 0 { "" } else { choice }))
                })
            };
            view! { <button aria-current=move || (chosen.get() == index).then_some("true") on:click=choose>{choice}</button> }
        };
        let buttons = choices.iter().enumerate().map(button).collect_view();
        (
            view! { <div class="segments" role="group" aria-label=label>{buttons}</div> }
                .into_any(),
            chosen,
        )
    }
}

/// The tabs of the views, and the switches of the listing.
pub(super) fn bar(session: Session, saver: Saver, rows: u32) -> AnyView {
    let is_wide = session.is_wide;
    let tab = move |view: View| {
        let current = move || (session.view() == view).then_some("true");
        view! { <button aria-current=current on:click=move |_| session.show_view(view)>{view.title()}</button> }
    };
    let has_folds = move || session.folds.read().hidden_count() > 0;
    let fold_all = move |_| match untrack(has_folds) {
        true => session.folds.set(Folds::default()),
        false => {
            _ = session
                .connection
                .ask(Divide::default(), None, move |divided| match divided {
                    // Another module may have been opened since.
                    _ if saver.failure.is_disposed() => {}
                    Ok(divided) => session.folds.set(Folds::all(&divided.starts, rows)),
                    Err(reason) => saver.failure.set(Some(reason)),
                })
        }
    };
    view! {
        <div class="view-bar">
            <nav aria-label="Views">{View::ALL.map(tab)}</nav>
            <div class="actions">
                {session.switches.view()}
                <button class="button small" on:click=fold_all>{move || if has_folds() { "Expand all" } else { "Collapse all" }}</button>
                {saver.copy_button()}
                <button class="button small widen" hidden=move || session.view() == View::Listing on:click=move |_| is_wide.update(|it| *it ^= true)>
                    {move || if is_wide.get() { "Show listing" } else { "Hide listing" }}
                </button>
            </div>
        </div>
    }
    .into_any()
}
