//! The bar that chooses the two sides.

use leptos::prelude::*;

use super::address::Address;
use crate::components::{files_in, on_pick};
use crate::intake::{Arrival, Inbox};
use crate::workspace::{Document, Side};

pub(super) fn bar(address: Address, inbox: Inbox) -> AnyView {
    let clear = move |_| {
        address.workspace.folder_pair().stop();
        address.workspace.compare([None; 2]);
    };
    view! {
        <div class="sides">
            <h1>"Compare"</h1>
            {picker(address, inbox, Side::Old)}
            <button class="button small repeats" on:click=move |_| address.swap()>"Swap"</button>
            {picker(address, inbox, Side::New)}
            <label class="switch">
                <input type="checkbox" prop:checked=move || address.ignores_debug() on:change=move |event| address.ignore_debug(event_target_checked(&event)) />
                "Ignore debug information"
            </label>
            <button class="button small" on:click=clear>"Clear"</button>
        </div>
    }
    .into_any()
}

/// A menu of the open documents, and the inputs for a file and for a folder.
fn picker(address: Address, inbox: Inbox, side: Side) -> AnyView {
    let workspace = address.workspace;
    let chosen = Memo::new(move |_| address.documents.get()[side as usize]);
    let options = move || {
        let option = |document: Document| {
            view! { <option value=document.key() prop:selected=chosen.get() == Some(document)>{document.label.clone()}</option> }
        };
        let none = match address.folder_name(side) {
            Some(name) => format!("{name}/"),
            None => "Nothing chosen".to_owned(),
        };
        view! {
            <option value="" prop:selected=chosen.get().is_none()>{none}</option>
            {workspace.documents.get().into_iter().map(option).collect_view()}
        }
    };
    let choose = move |event| {
        let mut documents = address.documents.get_untracked();
        documents[side as usize] = untrack(|| workspace.with_key(&event_target_value(&event)));
        workspace.compare(documents);
    };
    let input = move |label: &'static str, is_folder: bool| {
        let take = on_pick(move |files| inbox.put(Arrival::ForSide(side, files_in(files))));
        let name = format!("{} {}", side.title(), label.to_lowercase());
        view! {
            <label class="button small">
                {label} "…"
                <input class="visually-hidden" type="file" aria-label=name prop:webkitdirectory=is_folder on:change=take />
            </label>
        }
    };
    view! {
        <div class="side" data-side=side.key()>
            <span class="label">{side.title()}</span>
            <select aria-label=format!("{} module", side.title()) on:change=choose>{options}</select>
            {input("File", false)}
            {input("Folder", true)}
        </div>
    }
    .into_any()
}
