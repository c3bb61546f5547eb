//! The current tool, and the text and settings of each, kept in step with the address and the history.

use js_sys::Array;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};

use crate::debounce::Debounce;
use crate::drafts::Drafts;
use crate::route::{FILE, Settings, Tool, parse};
use crate::storage::Store;

/// A longer text goes into the history entry's state instead. Firefox takes addresses of up to
/// 1 MiB, and a byte may become three.
const MAX_ADDRESS_TEXT_BYTES: usize = 256 << 10;

/// That state is `[STATE_VERSION, text]`. Any other entry that the page has written has `true`.
const STATE_VERSION: &str = "spvlens.v1";

/// The address from before the last keys were written to it. A reload starts with that outdated address.
const OUTDATED_KEY: &str = "v2.outdated";

#[derive(Clone, Copy)]
pub(crate) struct Router(&'static State);

struct State {
    tool: RwSignal<Option<Tool>>,
    inputs: [ToolInput; Tool::ALL.len()],
    /// Changing the address costs the browser far more than a keystroke may, so it waits for this.
    pause: Debounce,
}

struct ToolInput {
    text: RwSignal<String>,
    settings: RwSignal<Settings>,
    drafts: Drafts,
    /// Whether the storage took the text.
    is_stored: RwSignal<bool>,
}

impl Router {
    /// Starts following the address. A tool that it gives no text starts as it was left before a reload,
    /// or else with `initial`.
    pub(crate) fn listen(initial: impl Fn(Tool) -> &'static str) -> Self {
        let input = |tool| {
            let stored = Store::Tab.get(&key(tool)).and_then(|route| parse(&route));
            let (settings, text) = stored.map_or_else(
                || (Settings::default(), initial(tool).to_owned()),
                |(_, settings, text)| (settings, text.unwrap_or_default()),
            );
            ToolInput {
                drafts: Drafts::stored(tool, text != initial(tool)),
                text: RwSignal::new(text),
                settings: RwSignal::new(settings),
                is_stored: RwSignal::new(true),
            }
        };
        let router = Self(Box::leak(Box::new(State {
            tool: RwSignal::new(None),
            inputs: Tool::ALL.map(input),
            pause: Debounce::default(),
        })));
        let outdated = Store::Tab.get(OUTDATED_KEY).filter(|it| *it == fragment());
        Store::Tab.remove(OUTDATED_KEY);
        match outdated.and_then(|it| parse(&it)) {
            Some((tool, ..)) => {
                router.0.tool.set(Some(tool));
                router.write(tool);
            }
            None => router.follow_address(),
        }
        // Unlike `hashchange`, this also comes between two entries that differ only in their state.
        window_event_listener(ev::popstate, move |_| router.follow_address());
        // Following a link or going to the address bar takes the focus from the editor first.
        window_event_listener(ev::focusout, move |_| router.flush_address());
        window_event_listener(ev::click, move |_| router.flush_address());
        window_event_listener(ev::beforeunload, move |_| {
            let before = fragment();
            router.flush_address();
            let is_stored = untrack(|| router.tool().is_some_and(|tool| router.is_stored(tool)));
            if is_stored && before != fragment() {
                Store::Tab.set(OUTDATED_KEY, &before);
            }
        });
        router
    }

    /// `None` if the address names no tool.
    pub(crate) fn tool(self) -> Option<Tool> {
        self.0.tool.get()
    }

    pub(crate) fn text(self, tool: Tool) -> ReadSignal<String> {
        self.input(tool).text.read_only()
    }

    pub(crate) fn settings(self, tool: Tool) -> ReadSignal<Settings> {
        self.input(tool).settings.read_only()
    }

    pub(crate) fn drafts(self, tool: Tool) -> Drafts {
        self.input(tool).drafts
    }

    /// Whether the text of `tool` would last over a reload in another tool.
    pub(crate) fn is_stored(self, tool: Tool) -> bool {
        self.input(tool).is_stored.get()
    }

    /// The link back to `tool` as it was left.
    pub(crate) fn link(self, tool: Tool) -> String {
        if tool == Tool::Inspect {
            tool.address(&self.settings(tool).read(), Some(&self.text(tool).read()))
        } else {
            tool.path()
        }
    }

    /// Changes the settings of `tool` within the current step.
    pub(crate) fn adjust(self, tool: Tool, change: impl FnOnce(&mut Settings)) {
        self.input(tool).settings.update(change);
        self.write(tool);
    }

    /// The same for a change that may come many times a second.
    pub(crate) fn adjust_often(self, tool: Tool, settings: Settings) {
        self.input(tool).settings.set(settings);
        self.write_at_pause(tool, true);
    }

    /// Changes the text of `tool` within the current step, as the visitor types.
    pub(crate) fn edit(self, tool: Tool, text: String) {
        let is_one_key = self.text(tool).read_untracked().len().abs_diff(text.len()) == 1;
        self.input(tool).text.set(text);
        self.drafts(tool).note_typing();
        self.write_at_pause(tool, !is_one_key);
    }

    /// Shows `tool` with `text` and the settings that it has, as [`Self::visit`] does.
    pub(crate) fn go(self, tool: Tool, text: String) {
        self.visit(tool, self.settings(tool).get_untracked(), text);
    }

    /// Shows `tool`, as a new step in the history unless that is what is shown.
    pub(crate) fn visit(self, tool: Tool, settings: Settings, text: String) {
        let is_shown = self.is_current(tool)
            && *self.text(tool).read_untracked() == text
            && *self.settings(tool).read_untracked() == settings;
        if !is_shown {
            self.add_step();
        }
        self.replace(tool, settings, text);
    }

    /// Starts a new step in the history, which the next change is written to.
    pub(crate) fn add_step(self) {
        self.flush_address();
        if let Ok(history) = window().history() {
            _ = history.push_state(&JsValue::TRUE, "");
        }
    }

    /// Shows `tool` in the place of the current step.
    pub(crate) fn replace(self, tool: Tool, settings: Settings, text: String) {
        self.0.tool.set(Some(tool));
        self.prepare(tool, settings, text);
    }

    /// Sets what `tool` shows, without going there.
    pub(crate) fn prepare(self, tool: Tool, settings: Settings, text: String) {
        self.set_input(tool, settings, text);
        self.write(tool);
    }

    fn input(self, tool: Tool) -> &'static ToolInput {
        &self.0.inputs[tool as usize]
    }

    fn is_current(self, tool: Tool) -> bool {
        self.0.tool.get_untracked() == Some(tool)
    }

    /// Every text that was not typed comes through here, so that typed text is first saved as a draft.
    fn set_input(self, tool: Tool, settings: Settings, text: String) {
        let input = self.input(tool);
        if *input.text.read_untracked() != text {
            let (old_settings, old_text) =
                (input.settings.get_untracked(), input.text.get_untracked());
            input
                .drafts
                .save_before_replacing(old_settings, &old_text, &text);
            input.text.set(text);
        }
        input.settings.set(settings);
    }

    /// The first change after a pause is also written at once if it `is_urgent`, as a paste is.
    fn write_at_pause(self, tool: Tool, is_urgent: bool) {
        if !self.0.pause.after(move || self.write(tool)) && is_urgent {
            self.write(tool);
        }
    }

    fn flush_address(self) {
        if let Some(tool) = self
            .0
            .tool
            .get_untracked()
            .filter(|_| self.0.pause.cancel())
        {
            self.write(tool);
        }
    }

    fn write(self, tool: Tool) {
        self.store(tool);
        let (true, Ok(history)) = (self.is_current(tool), window().history()) else {
            return;
        };
        let (text, settings) = (
            self.text(tool).read_untracked(),
            self.settings(tool).read_untracked(),
        );
        let (state, text) = match text.as_str() {
            // The workspace has a document's text.
            _ if settings.get(FILE).is_some() => (JsValue::TRUE, None),
            text if text.len() > MAX_ADDRESS_TEXT_BYTES => {
                (Array::of2(&STATE_VERSION.into(), &text.into()).into(), None)
            }
            text => (JsValue::TRUE, Some(text)),
        };
        // If the browser refuses, the text is still in the editor, and the next edit tries again.
        _ = history.replace_state_with_url(&state, "", Some(&tool.address(&settings, text)));
    }

    /// The address holds only the current tool's text, and a reload must lose no other's.
    fn store(self, tool: Tool) {
        let input = self.input(tool);
        let text = input.text.read_untracked();
        // Share links and long pastes are not stored here, because the tool that they lead to needs the space.
        if tool == Tool::Share || tool == Tool::Home && text.len() > MAX_ADDRESS_TEXT_BYTES {
            return Store::Tab.remove(&key(tool));
        }
        let route = tool.address(&input.settings.read_untracked(), Some(&text));
        let is_stored = Store::Tab.set(&key(tool), &route);
        if input.is_stored.get_untracked() != is_stored {
            input.is_stored.set(is_stored);
        }
    }

    fn follow_address(self) {
        if let Some(left) = self
            .0
            .tool
            .get_untracked()
            .filter(|_| self.0.pause.cancel())
        {
            self.store(left);
        }
        let Some((tool, settings, text)) = parse(&fragment()) else {
            return self.0.tool.set(None);
        };
        let state = window()
            .history()
            .and_then(|it| it.state())
            .unwrap_or_default();
        self.0.tool.set(Some(tool));
        if let Some(text) = text.or_else(|| text_in(&state)) {
            self.set_input(tool, settings, text);
            return self.store(tool);
        }
        // A bare path that has just been followed returns to the tool as it was left.
        let input = self.input(tool);
        if !settings.is_empty() || state.is_truthy() || tool == Tool::Types {
            input.settings.set(settings);
        }
        // The inspector's text is the name of an example, which only an address that has it shows.
        if tool == Tool::Inspect {
            input.text.set(String::new());
        }
        // Writing it all out lets a reload, or Back from an example, return to it.
        self.write(tool);
    }
}

fn fragment() -> String {
    location().hash().unwrap_or_default()
}

fn key(tool: Tool) -> String {
    format!("v1.tool{}", &tool.path()[1..])
}

fn text_in(state: &JsValue) -> Option<String> {
    let state: &Array = state.dyn_ref()?;
    state
        .get(1)
        .as_string()
        .filter(|_| state.get(0) == STATE_VERSION)
}
