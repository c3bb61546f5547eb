//! How the reader likes the listing. The choices last from one visit to the next.

use leptos::prelude::*;
use spvlens_protocol::inspect::{Ids, Look};

use crate::components::ROW_HEIGHT;
use crate::storage::Store;

/// Holds a word for each switch, such as `names plain offsets medium no-paths debug`. Any may be missing.
const STORAGE_KEY: &str = "v1.listing";

/// The choices of each switch: the word that is stored, and its label. The first is the default.
type Choices = &'static [(&'static str, &'static str)];
const SWITCHES: [Choices; 6] = [
    &[
        ("names", "Names"),
        ("ids", "Ids"),
        ("both", "Names and ids"),
    ],
    &[("plain", ""), ("inline", "")],
    &[
        ("offsets", "If there is room"),
        ("always-offsets", "Always"),
        ("no-offsets", "Never"),
    ],
    &[
        ("medium", "Medium text"),
        ("small", "Small text"),
        ("large", "Large text"),
    ],
    &[("no-paths", ""), ("paths", "")],
    &[("debug", ""), ("no-debug", "")],
];
const IDS: usize = 0;
const CONSTANTS: usize = 1;
const OFFSETS: usize = 2;
const SIZE: usize = 3;
const PATHS: usize = 4;
const DEBUG: usize = 5;

/// The word of each switch.
#[derive(Clone, Copy)]
pub(crate) struct Switches(RwSignal<[&'static str; SWITCHES.len()]>);

impl Switches {
    /// Storage may be blocked or full; the choices then last until the page closes.
    pub(crate) fn stored() -> Self {
        let stored = Store::Browser.get(STORAGE_KEY).unwrap_or_default();
        let chosen = |choices: Choices| {
            choices
                .iter()
                .find(|it| stored.split(' ').any(|word| word == it.0))
                .unwrap_or(&choices[0])
                .0
        };
        let words = RwSignal::new(SWITCHES.map(chosen));
        Effect::watch(
            move || words.get(),
            move |words, _, _| _ = Store::Browser.set(STORAGE_KEY, &words.join(" ")),
            false,
        );
        Self(words)
    }

    pub(crate) fn look(self) -> Look {
        let words = self.0.get();
        let ids = match words[IDS] {
            "ids" => Ids::Numbers,
            "both" => Ids::Both,
            _ => Ids::Names,
        };
        Look {
            ids,
            inline_constants: words[CONSTANTS] == "inline",
            access_paths: words[PATHS] == "paths",
        }
    }

    pub(crate) fn hides_debug(self) -> bool {
        self.0.get()[DEBUG] == "no-debug"
    }

    pub(crate) fn row_height(self) -> f64 {
        match self.0.get()[SIZE] {
            "small" => 16.0,
            "large" => 25.0,
            _ => ROW_HEIGHT,
        }
    }

    /// The words, for the stylesheet to match.
    pub(crate) fn words(self) -> String {
        self.0.get().join(" ")
    }

    pub(crate) fn view(self) -> AnyView {
        let menu = move |switch: usize, label: &'static str| {
            let option = move |&(word, label): &(&'static str, &'static str)| view! { <option value=word selected=self.0.get_untracked()[switch] == word>{label}</option> };
            let choose = move |event| {
                let chosen = SWITCHES[switch]
                    .iter()
                    .find(|it| it.0 == event_target_value(&event));
                chosen.inspect(|it| self.0.write()[switch] = it.0);
            };
            view! { <label class="switch">{label} <select aria-label=label on:change=choose>{SWITCHES[switch].iter().map(option).collect_view()}</select></label> }
        };
        let check = move |switch: usize, label: &'static str| {
            let word = move |is_on| SWITCHES[switch][usize::from(is_on)].0;
            let choose = move |event| self.0.write()[switch] = word(event_target_checked(&event));
            view! { <label class="switch"><input type="checkbox" checked=self.0.get_untracked()[switch] == word(true) on:change=choose />{label}</label> }
        };
        view! {
            {check(DEBUG, "Hide debug instructions")}
            {check(CONSTANTS, "Inline constants")}
            {check(PATHS, "Access paths")}
            {menu(OFFSETS, "Offsets")}
            {menu(IDS, "Names or ids")}
            {menu(SIZE, "Text size")}
        }
        .into_any()
    }
}
