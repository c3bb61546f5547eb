//! Takes what the visitor drops, chooses or pastes to where it belongs, and says what became of it.

mod destinations;
mod files;
mod input_checks;
mod notices;
mod pairing;
mod project;

use std::collections::VecDeque;
use std::pin::Pin;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{Element, Event, File};

pub(crate) use self::destinations::{DESTINATIONS, Destinations};
pub(crate) use self::files::MAX_TABS_AT_ONCE;
pub(crate) use self::input_checks::{INPUT_CHECKS, InputChecks};
use self::notices::Notices;
use crate::app::Tools;
use crate::chunks;
use crate::components::{Dropped, files_in, on_pick};
use crate::overlay::Overlay;
use crate::route::Tool;
use crate::workspace::{Document, Origin, Side};

/// What an async function in another chunk gives.
type BoxFuture<T> = Pin<Box<dyn Future<Output = T>>>;

pub(crate) enum Arrival {
    /// What it is for depends on the tool that it was dropped on.
    Drop(Dropped),
    /// Modules and profiles.
    Files(Vec<File>),
    /// All files of a folder that was chosen.
    Folder(Vec<File>),
    /// The file, or all files of the folder, that was chosen for one side of Compare.
    ForSide(Side, Vec<File>),
    /// Text from the clipboard, which may be anything.
    Paste(String),
    /// Text that is known to be a module.
    Module(String),
}

/// Where arrivals wait while the code that takes them is downloaded, and for one another.
#[derive(Clone, Copy)]
pub(crate) struct Inbox {
    waiting: RwSignal<VecDeque<Arrival>, LocalStorage>,
    is_used: RwSignal<bool>,
}

impl Inbox {
    pub(crate) fn new() -> Self {
        Self {
            waiting: RwSignal::new_local(VecDeque::new()),
            is_used: RwSignal::new(false),
        }
    }

    pub(crate) fn is_used(self) -> bool {
        self.is_used.get()
    }

    pub(crate) fn put(self, arrival: Arrival) {
        self.waiting.write().push_back(arrival);
        self.is_used.maybe_update(|it| !std::mem::replace(it, true));
    }

    /// A handler for the `change` event of a file input.
    pub(crate) fn picker(self) -> impl Fn(Event) {
        on_pick(move |files| self.put(Arrival::Files(files_in(files))))
    }
}

/// Takes what is pasted anywhere but into a box.
pub(crate) fn take_pastes(inbox: Inbox) {
    let listener = window_event_listener(ev::paste, move |event| {
        let is_typed = event_target::<Element>(&event)
            .matches("textarea, input:is([type=search], [type=text]), dialog *")
            .unwrap_or_default();
        let Some(data) = event.clipboard_data().filter(|_| !is_typed) else {
            return;
        };
        let text = data.get_data("text/plain").unwrap_or_default();
        match data.files().filter(|files| files.length() > 0) {
            Some(files) => inbox.put(Arrival::Files(files_in(&files))),
            None if text.trim().is_empty() => {}
            None => inbox.put(Arrival::Paste(text.replace("\r\n", "\n"))),
        }
    });
    on_cleanup(move || listener.remove());
}

/// Empties the inbox from now on, and shows the notices.
pub(crate) fn view(tools: Tools) -> AnyView {
    let (waiting, notices, is_busy) =
        (tools.inbox.waiting, Notices::new(), StoredValue::new(false));
    let last_tool = StoredValue::new(None);
    Effect::new(move || {
        if waiting.read().is_empty() || std::mem::replace(&mut *is_busy.write_value(), true) {
            return;
        }
        spawn_local(async move {
            while let Some(arrival) = waiting.try_update_untracked(VecDeque::pop_front).flatten() {
                notices.clear();
                take(tools, notices, arrival).await;
            }
            is_busy.set_value(false);
            last_tool.set_value(tools.current());
        });
    });
    // They are about what the arrival led to.
    Effect::new(move || {
        if tools.router.tool() != last_tool.get_value() && !is_busy.get_value() {
            notices.clear();
        }
    });
    notices.view()
}

async fn take(tools: Tools, notices: Notices, arrival: Arrival) {
    let is_comparing = tools.current() == Some(Tool::Compare);
    match arrival {
        Arrival::Module(text) => open_text(tools, &text).show(),
        Arrival::Paste(text) if !is_module(tools, &text).await => {
            tools.pasted.set(text);
            tools.overlay.set(Some(Overlay::Paste));
        }
        Arrival::Paste(text) if !is_comparing => open_text(tools, &text).show(),
        Arrival::Drop(dropped) if !is_comparing => {
            files::take_dropped(tools, notices, dropped).await
        }
        Arrival::Files(files) if !is_comparing => {
            files::take(tools, notices, files, Vec::new()).await
        }
        Arrival::Folder(files) => {
            files::take(
                tools,
                notices,
                Vec::new(),
                vec![files::chosen_folder(files)],
            )
            .await
        }
        _ => match chunks::destinations().await {
            Ok(to) => (to.compare)(tools, notices, arrival).await,
            Err(_) => notices.error(chunks::NOT_LOADED.to_owned()),
        },
    }
}

fn open_text(tools: Tools, text: &str) -> Document {
    let workspace = tools.workspace();
    workspace.add_text("pasted text", Origin::Paste, text)
}

async fn is_module(tools: Tools, text: &str) -> bool {
    match chunks::input_checks().await {
        Ok(ask) => (ask.is_module)(tools, text.to_owned()).await,
        Err(_) => false,
    }
}
