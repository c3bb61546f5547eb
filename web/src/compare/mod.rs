//! Compare: what changed between two documents or two folders, and whether it matters.

mod address;
mod differences;
mod folders;
mod landing;
mod pair;
mod sides;
mod size;
mod summary;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use self::address::Address;
use crate::app::Tools;
use crate::chunks::{self, Chunk};
use crate::components::remount;
use crate::intake::take_pastes;
use crate::workspace::{Document, Side};

/// The id of the file input that takes both sides, which any label may stand for.
const PICKER: &str = "compared-files";

/// An instruction of each module, from 0.
type Rows = [Option<u32>; 2];

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Landing,
    Documents([Document; 2]),
    Folders,
}

pub(crate) fn view(tools: Tools) -> AnyView {
    let workspace = tools.workspace();
    let address = Address::follow(workspace);
    take_pastes(tools.inbox);
    let shown = Memo::new(move |_| {
        let has_folder = |side| address.folder_name(side).is_some();
        match address.documents.get() {
            _ if Side::BOTH.into_iter().all(has_folder) => Shown::Folders,
            [Some(old), Some(new)] if old.opened().and(new.opened()).is_some() => {
                Shown::Documents([old, new])
            }
            _ => Shown::Landing,
        }
    });
    // Its code can arrive while the modules are read.
    Effect::new(move || {
        if address.documents.get() != [None; 2] {
            spawn_local(async { _ = chunks::load(Chunk::Comparison).await });
        }
    });
    let content = remount(move || match shown.get() {
        Shown::Landing => landing::view(address),
        shown => {
            provide_context((address, shown));
            chunks::show(Chunk::Comparison)
        }
    });
    view! {
        <div class="inspect compare">
            <input id=PICKER class="visually-hidden" type="file" multiple aria-label="Open two files to compare" on:change=tools.inbox.picker() />
            {sides::bar(address, tools.inbox)}
            {content}
        </div>
    }
    .into_any()
}

/// What is shown once both sides are there. It is a chunk of its own, so that the landing need not wait for it.
pub(crate) fn comparison(_: Tools) -> AnyView {
    match expect_context() {
        (address, Shown::Documents(documents)) => pair::view(address, documents),
        (address, _) => folders::view(address),
    }
}

fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        _ = element.unchecked_into::<HtmlElement>().focus();
    }
}
