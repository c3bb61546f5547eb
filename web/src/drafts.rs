//! What was typed into a tool's editor, and set aside when a link, an example or a file brought another text.

use leptos::prelude::*;

use crate::app::Tools;
use crate::components::{Prose, finding};
use crate::route::{FILE, Settings, Tool, parse};
use crate::storage::Store;

/// The first stored line, if the editor's text was typed. Each further line is a draft's route.
const TYPED: &str = "typed";

/// The characters of a draft that its button shows.
const PREVIEW_LENGTH: usize = 48;

#[derive(Clone, Copy)]
pub(crate) struct Drafts {
    tool: Tool,
    /// Whether the text in the editor was typed.
    is_typed: StoredValue<bool>,
    /// The route of each draft, with its settings and its text.
    routes: RwSignal<Vec<String>>,
}

impl Drafts {
    /// Those from before a reload. If none were stored, the text counts as typed if it `may_be_typed`.
    pub(crate) fn stored(tool: Tool, may_be_typed: bool) -> Self {
        let stored = Store::Tab.get(&key(tool));
        let mut lines = stored.iter().flat_map(|it| it.split('\n'));
        let is_typed = lines.next().map_or(may_be_typed, |line| line == TYPED);
        Self {
            tool,
            is_typed: StoredValue::new(is_typed),
            routes: RwSignal::new(lines.map(str::to_owned).collect()),
        }
    }

    pub(crate) fn is_typed(self) -> bool {
        self.is_typed.get_value()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.routes.read().is_empty()
    }

    pub(crate) fn note_typing(self) {
        if self.tool.has_editor() && !self.is_typed() {
            self.is_typed.set_value(true);
            self.store();
        }
    }

    /// Sets `old` aside if it was typed. If `new` is a draft, that returns to the editor.
    pub(crate) fn save_before_replacing(self, mut settings: Settings, old: &str, new: &str) {
        if !self.tool.has_editor() {
            return;
        }
        let mut routes = self.routes.get_untracked();
        let count = routes.len();
        routes.retain(|route| read(route).1 != new);
        let is_draft = routes.len() < count;
        if self.is_typed() && !old.trim().is_empty() {
            settings.set(FILE, "");
            routes.push(self.tool.address(&settings, Some(old)));
        }
        self.is_typed.set_value(is_draft);
        self.routes.set(routes);
        self.store();
    }

    fn store(self) -> bool {
        let mut lines = String::from(if self.is_typed() { TYPED } else { "" });
        for route in self.routes.read_untracked().iter() {
            lines.extend(["\n", route]);
        }
        Store::Tab.set_or_keep(&key(self.tool), &lines)
    }
}

fn key(tool: Tool) -> String {
    format!("v2.drafts{}", &tool.path()[1..])
}

fn read(route: &str) -> (Settings, String) {
    parse(route)
        .map(|(_, settings, text)| (settings, text.unwrap_or_default()))
        .unwrap_or_default()
}

/// The current tool's drafts, and a warning if they or its text would not last over a reload.
pub(crate) fn view(tools: Tools) -> AnyView {
    let (router, Some(tool)) = (tools.router, tools.current()) else {
        return ().into_any();
    };
    let drafts = router.drafts(tool);
    let draft = move |(index, route): (usize, &String)| {
        let (settings, text) = read(route);
        let words = Vec::from_iter(text.split_whitespace().take(PREVIEW_LENGTH)).join(" ");
        let cut = words.char_indices().nth(PREVIEW_LENGTH);
        let preview = cut.map_or(words.clone(), |(end, _)| format!("{}…", &words[..end]));
        let restore = move |_| router.visit(tool, settings.clone(), text.clone());
        let discard = move |_| {
            drafts.routes.write().remove(index);
            drafts.store();
        };
        let label = format!("Discard the draft {preview}");
        view! {
            <li>
                <button title="Bring this draft back into the editor" on:click=restore><code>{preview}</code></button>
                <button title="Discard this draft" aria-label=label on:click=discard>"×"</button>
            </li>
        }
    };
    let warning = move || {
        let text = match (router.is_stored(tool), drafts.is_empty() || drafts.store()) {
            (false, _) => {
                "The browser has not stored this text, so a reload in another tool would lose it."
            }
            (_, false) => {
                "The browser has not stored all of these drafts, so a reload would lose the latest."
            }
            _ => return None,
        };
        Some(finding(
            "warning",
            view! { <Prose text=text.to_owned() /> }.into_any(),
        ))
    };
    view! {
        <section class="drafts" aria-label="Drafts" hidden=move || drafts.is_empty()>
            <span class="quiet">"What you typed is kept as a draft"</span>
            <ul>{move || drafts.routes.read().iter().enumerate().rev().map(draft).collect_view()}</ul>
        </section>
        {warning}
    }
    .into_any()
}
