//! The sizes of the inspector's panes, and which are folded away. They last from one visit to the next.

use std::ops::RangeInclusive;

use leptos::ev;
use leptos::prelude::*;

use super::address::WIDE;
use super::{Document, View};
use crate::route::Settings;
use crate::storage::Store;

/// Holds what differs from the defaults, as the settings of an address: `wide.code.side=580&wide.code.outline.folded=0`.
const STORAGE_KEY: &str = "v2.panes";

/// The shares that a pane may have, in thousandths.
pub(crate) const SHARES: RangeInclusive<u32> = 100..=850;

/// Below these widths of the window the panes are stacked, as in the stylesheet, and the outline starts folded.
const NARROW_PIXELS: u32 = 720;
const MEDIUM_PIXELS: u32 = 1180;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pane {
    Outline,
    Listing,
    /// The selection, or the view that stands in its place.
    Side,
}

/// The panes of the document that is shown. Each view has its own, for each size of screen.
#[derive(Clone, Copy)]
pub(crate) struct Panes {
    document: Document,
    chosen: RwSignal<Settings>,
    window_width: RwSignal<u32>,
}

impl Panes {
    pub(crate) fn stored(document: Document) -> Self {
        let measure = || {
            let width = window().inner_width().ok();
            width.and_then(|it| it.as_f64()).unwrap_or_default() as u32
        };
        let window_width = RwSignal::new(measure());
        let resizing = window_event_listener(ev::resize, move |_| window_width.set(measure()));
        on_cleanup(move || resizing.remove());
        Self {
            document,
            chosen: RwSignal::new(read_stored()),
            window_width,
        }
    }

    pub(crate) fn is_stacked(self) -> bool {
        self.window_width.get() < NARROW_PIXELS
    }

    /// In thousandths: the outline's of the whole, and the side's of what the outline leaves.
    pub(crate) fn share(self, pane: Pane) -> u32 {
        let chosen = self.chosen.read().number(&self.key(pane, ""));
        let share = chosen.unwrap_or_else(|| self.default_share(pane));
        share.clamp(*SHARES.start(), *SHARES.end())
    }

    /// Without a share, it gets its default again.
    pub(crate) fn set_share(self, pane: Pane, share: Option<u32>) {
        self.choose(
            pane,
            "",
            &share.map(|it| it.to_string()).unwrap_or_default(),
        );
    }

    pub(crate) fn is_folded(self, pane: Pane) -> bool {
        let is_listing_view = self.document.chosen_view() == View::Listing;
        let chosen = self.chosen.read().number(&self.key(pane, ".folded"));
        let is_folded = |default| chosen.map_or(default, |it| it == 1);
        match pane {
            Pane::Outline => is_folded(!is_listing_view || self.window_width.get() < MEDIUM_PIXELS),
            Pane::Listing if is_listing_view || self.is_listing_needed() => false,
            Pane::Listing => {
                !self.document.setting(WIDE).is_empty() || is_folded(self.is_stacked())
            }
            Pane::Side => is_listing_view && is_folded(false),
        }
    }

    pub(crate) fn set_folded(self, pane: Pane, is_folded: bool) {
        self.choose(pane, ".folded", if is_folded { "1" } else { "0" });
        // A shared link shows the view as its sender saw it.
        if pane == Pane::Listing {
            self.document.view.was_led_to_row.set(false);
            self.document.set(WIDE, if is_folded { "1" } else { "" });
        }
    }

    /// These views do not show the selection themselves, so a link to a row would seem to do nothing.
    fn is_listing_needed(self) -> bool {
        let view = self.document.chosen_view();
        matches!(view, View::Problems | View::Requirements | View::Interface)
            && self.document.view.was_led_to_row.get()
    }

    fn default_share(self, pane: Pane) -> u32 {
        let (view, width) = (self.document.chosen_view(), self.window_width.get().max(1));
        let pixels = |count: u32| count * 1000 / width;
        match (pane, view) {
            (Pane::Outline, _) if self.is_stacked() => 350,
            (Pane::Outline, _) => pixels(250),
            (_, View::Listing) if self.is_stacked() => 420,
            (_, _) if self.is_stacked() => 620,
            (_, View::Listing) => pixels(if width < MEDIUM_PIXELS { 300 } else { 400 }),
            (_, View::Problems) => 460,
            (_, View::Bytes) => pixels(660).min(640),
            (_, View::Requirements | View::Source) => 520,
            (_, View::Code | View::Interface) => 560,
            (_, View::Graph) => 620,
        }
    }

    fn key(self, pane: Pane, suffix: &str) -> String {
        let screen = match self.window_width.get() {
            ..NARROW_PIXELS => "narrow",
            NARROW_PIXELS..MEDIUM_PIXELS => "medium",
            _ => "wide",
        };
        let pane = ["outline", "listing", "side"][pane as usize];
        let view = self.document.chosen_view().title().to_ascii_lowercase();
        format!("{screen}.{view}.{pane}{suffix}")
    }

    /// Storage may be blocked or full; the choice then lasts while the document is shown.
    fn choose(self, pane: Pane, suffix: &str, value: &str) {
        let key = untrack(|| self.key(pane, suffix));
        self.chosen.write().set(&key, value);
        // Another browser tab may have stored choices of its own.
        let mut stored = read_stored();
        stored.set(&key, value);
        Store::Browser.set(STORAGE_KEY, &stored.write());
    }
}

fn read_stored() -> Settings {
    Settings::read(&Store::Browser.get(STORAGE_KEY).unwrap_or_default())
}
