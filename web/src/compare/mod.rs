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
use crate::components::{Status, afresh};
use crate::engine::Progress;
use crate::inspect::take_pastes;
use crate::parts::{self, Part};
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
            spawn_local(async { _ = parts::load(Part::Comparison).await });
        }
    });
    let content = afresh(move || {
        keep_focus();
        match shown.get() {
            Shown::Landing => landing::view(address),
            shown => {
                provide_context((address, shown));
                parts::show(Part::Comparison)
            }
        }
    });
    view! {
        <div class="inspect compare" on:click=|_| keep_focus()>
            <input id=PICKER class="visually-hidden" type="file" multiple aria-label="Open two files to compare" on:change=tools.inbox.picker() />
            {sides::bar(address, tools.inbox)}
            {content}
        </div>
    }
    .into_any()
}

/// What is shown once both sides are there. It is a part of its own, so that the landing need not wait for it.
pub(crate) fn comparison(_: Tools) -> AnyView {
    match expect_context() {
        (address, Shown::Documents(documents)) => pair::view(address, documents),
        (address, _) => folders::view(address),
    }
}

/// Whether the focus is on nothing that takes keys.
fn is_focus_idle() -> bool {
    let focused = document().active_element();
    focused.is_none_or(|it| it.matches("body, main, .compare h1") == Ok(true))
}

/// Gives the focus to the heading if what has it goes away. An element that is hidden loses it only once
/// a frame has been drawn, so this waits for two.
fn keep_focus() {
    let restore = || {
        let focused = document().active_element();
        // On a busy machine a Cancel button that is hidden may keep the focus for longer still.
        let nowhere = "body, .progress:not(.busy) *";
        let is_lost = focused.is_none_or(|it| it.matches(nowhere) == Ok(true));
        if let (true, Ok(Some(main))) = (is_lost, document().query_selector("main")) {
            // On a phone the heading may be far above what is being read.
            let offset = main.scroll_top();
            focus(".compare h1");
            main.set_scroll_top(offset);
        }
    };
    request_animation_frame(move || request_animation_frame(restore));
}

/// The state of a request, whose buttons take the focus with them when the answer comes.
fn status(progress: Progress) -> AnyView {
    Effect::new(move || {
        if !progress.is_busy() {
            keep_focus();
        }
    });
    view! { <Status progress /> }.into_any()
}

fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        _ = element.unchecked_into::<HtmlElement>().focus();
    }
}
