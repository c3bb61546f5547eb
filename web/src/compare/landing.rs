//! What Compare shows until it has two modules: the ways to bring them, what is missing, and examples.

use leptos::prelude::*;

use super::PICKER;
use super::address::Address;
use crate::components::{Prose, finding};
use crate::inspect::{NOT_OPEN, loading_status};
use crate::route::{Settings, Tool};
use crate::workspace::{Document, NO_SUCH_EXAMPLE, Origin, Side};

struct Example {
    title: &'static str,
    /// The names of the old module and the new one.
    files: [&'static str; 2],
    /// What is worth seeing in it.
    about: &'static str,
}

#[rustfmt::skip]
const EXAMPLES: [Example; 4] = [
    Example { title: "An edit that breaks the host", files: ["material-1.frag.spv", "material-2.frag.spv"], about: "A member moves, a feature is needed, and a decoration is lost" },
    Example { title: "Before and after spirv-opt", files: ["blur.comp.spv", "blur-optimized.comp.spv"], about: "A call is inlined and most loads are removed, but the interface is the same" },
    Example { title: "Only renumbered", files: ["shadow.frag.spv", "shadow-renumbered.frag.spv"], about: "Different id numbers do not count as a change" },
    Example { title: "Stripped", files: ["skinning.vert.spv", "skinning-stripped.vert.spv"], about: "Without names, ids are matched by structure" },
];

impl Example {
    fn link(&self) -> String {
        let mut settings = Settings::default();
        for (side, name) in Side::BOTH.into_iter().zip(self.files) {
            settings.set(side.key(), name);
        }
        Tool::Compare.address(&settings, None)
    }
}

pub(super) fn view(address: Address) -> AnyView {
    let card = |it: &Example| {
        view! {
            <a class="card" href=it.link()>
                <strong>{it.title}</strong>
                <span class="quiet">{it.about}</span>
            </a>
        }
    };
    let states = move || {
        let [old, new] = address.documents.get();
        let sides = &Side::BOTH[..if old.is_some() && old == new { 1 } else { 2 }];
        Vec::from_iter(sides.iter().map(|&side| state(address, side)))
    };
    let invitation = move || {
        let is_there = |side: Side| {
            address.documents.get()[side as usize].is_some() || address.folder_name(side).is_some()
        };
        let missing = match Side::BOTH.map(is_there) {
            [true, false] => Side::New,
            [false, true] => Side::Old,
            _ => return "Drop two modules or two folders anywhere".to_owned(),
        };
        match address.has_folders() {
            true => format!("Now drop the {} folder, or choose it above", missing.key()),
            false => format!(
                "Now drop or paste the {} module, or choose it above",
                missing.key()
            ),
        }
    };
    let lost_folders = move || {
        let is_lost = |side| address.folder_name(side).is_none();
        let text = "Folders from your disk are never stored. Choose or drop both again.";
        (address.has_folders() && Side::BOTH.into_iter().all(is_lost)).then(|| notice("note", text))
    };
    view! {
        <div class="page landing">
            <div class="intro">
                <h2>"What changed, and does it matter?"</h2>
                <p>"See every line that differs, and which changes break the host code, need another device or silently change results."</p>
            </div>
            {states}
            {lost_folders}
            <label class="drop-zone" for=PICKER>
                <strong role="status">{invitation}</strong>
                <span class="button primary picker">"Choose files"</span>
                <span class="quiet">"Of two files, the one with the earlier date is the old one. They stay on this computer."</span>
            </label>
            <h2 class="label">"Or start with an example"</h2>
            <nav class="cards" aria-label="Examples">{EXAMPLES.iter().map(card).collect_view()}</nav>
        </div>
    }
    .into_any()
}

/// Why the module that the address names for `side` is not there, or not yet.
fn state(address: Address, side: Side) -> AnyView {
    match (
        address.documents.get()[side as usize],
        address.get(side.key()),
    ) {
        (Some(document), _) if document.opened().is_none() => loading_status(document),
        _ if address.workspace.is_migrating.get() => ().into_any(),
        (None, Some(key)) if key.parse::<u32>().is_err() => notice("error", NO_SUCH_EXAMPLE),
        // One note is enough for two files that are not open.
        (None, Some(_)) if side == Side::Old || !is_unknown(address, Side::Old) => {
            notice("note", NOT_OPEN)
        }
        _ => ().into_any(),
    }
}

fn is_unknown(address: Address, side: Side) -> bool {
    address.get(side.key()).is_some() && address.documents.get()[side as usize].is_none()
}

fn notice(severity: &'static str, text: &str) -> AnyView {
    finding(
        severity,
        view! { <Prose text=text.to_owned() /> }.into_any(),
    )
}

/// The way to what these documents were chosen from: the other examples, or the table of two folders.
pub(super) fn related_links(address: Address, documents: [Document; 2]) -> AnyView {
    let workspace = address.workspace;
    let opened = workspace.folder_pair().opened.get_value();
    if opened.is_some_and(|it| it.1 == documents) {
        return view! { <nav class="examples" aria-label="Folders"><button on:click=move |_| workspace.compare_folders()>"← All files of both folders"</button></nav> }.into_any();
    }
    let link = |it: &Example| {
        let current = (documents.map(Document::key) == it.files).then_some("true");
        view! { <a href=it.link() aria-current=current>{it.title}</a> }
    };
    let are_examples = documents
        .iter()
        .all(|it| it.input.origin == Origin::Example);
    are_examples
        .then(|| view! { <nav class="examples" aria-label="Examples"><span>"Try"</span> {EXAMPLES.iter().map(link).collect_view()}</nav> })
        .into_any()
}
