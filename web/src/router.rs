//! The current tool, and the text and settings of each, kept in step with the address and the history.

use std::time::Duration;

use js_sys::Array;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};

use crate::route::{Settings, Tool, parse};
use crate::storage::Store;

/// A longer text goes into the history entry's state instead. Firefox takes addresses of up to
/// 1 MiB, and a byte may become three.
const MAX_ADDRESS_TEXT_BYTES: usize = 256 << 10;

/// That state is `[STATE_VERSION, text]`.
const STATE_VERSION: &str = "spvlens.v1";

/// Changing a long address costs the browser far more than a keystroke may, so during typing it
/// waits for a pause of this length.
const TYPING_PAUSE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy)]
pub(crate) struct Router {
    tool: RwSignal<Option<Tool>>,
    texts: [RwSignal<String>; Tool::ALL.len()],
    settings: [RwSignal<Settings>; Tool::ALL.len()],
    /// Runs from an edit until the pause after it.
    typing: StoredValue<Option<TimeoutHandle>>,
}

impl Router {
    /// Starts following the address. A tool that it gives no text starts as it was left before a reload,
    /// or else with `initial`.
    pub(crate) fn listen(initial: impl Fn(Tool) -> &'static str) -> Self {
        let texts = Tool::ALL.map(|tool| RwSignal::new(initial(tool).to_owned()));
        let router = Self {
            tool: RwSignal::new(None),
            texts,
            settings: Tool::ALL.map(|_| RwSignal::default()),
            typing: StoredValue::new(None),
        };
        for (tool, settings, text) in Tool::ALL
            .into_iter()
            .filter_map(|tool| parse(&Store::Tab.get(&key(tool))?))
        {
            router.settings[tool as usize].set(settings);
            router.texts[tool as usize].set(text.unwrap_or_default());
        }
        router.follow_address();
        // Unlike `hashchange`, this also comes between two entries that differ only in their state.
        window_event_listener(ev::popstate, move |_| router.follow_address());
        // Following a link or going to the address bar takes the focus from the editor first.
        window_event_listener(ev::focusout, move |_| router.finish_typing());
        window_event_listener(ev::beforeunload, move |_| router.finish_typing());
        router
    }

    /// `None` if the address names no tool.
    pub(crate) fn tool(self) -> Option<Tool> {
        self.tool.get()
    }

    pub(crate) fn text(self, tool: Tool) -> ReadSignal<String> {
        self.texts[tool as usize].read_only()
    }

    pub(crate) fn settings(self, tool: Tool) -> ReadSignal<Settings> {
        self.settings[tool as usize].read_only()
    }

    /// Changes the settings of `tool` within the current step.
    pub(crate) fn adjust(self, tool: Tool, change: impl FnOnce(&mut Settings)) {
        self.settings[tool as usize].update(change);
        self.write_address();
    }

    /// Changes the settings of `tool` as a new step in the history.
    pub(crate) fn advance(self, tool: Tool, change: impl FnOnce(&mut Settings)) {
        if let Ok(history) = window().history() {
            _ = history.push_state(&JsValue::NULL, "");
        }
        self.adjust(tool, change);
    }

    /// The link back to `tool` as it was left.
    pub(crate) fn link(self, tool: Tool) -> String {
        if tool == Tool::Inspect {
            tool.address(&self.settings(tool).read(), Some(&self.text(tool).read()))
        } else {
            tool.path()
        }
    }

    /// Shows `tool` with `text`, as a new step in the history unless that is what is shown.
    pub(crate) fn go(self, tool: Tool, text: String) {
        self.finish_typing();
        let is_shown =
            self.tool.get_untracked() == Some(tool) && *self.text(tool).read_untracked() == text;
        if let (false, Ok(history)) = (is_shown, window().history()) {
            _ = history.push_state(&JsValue::NULL, "");
        }
        self.show(tool, text);
        self.write_address();
    }

    /// Shows `tool` in the place of the current step.
    pub(crate) fn replace(self, tool: Tool, settings: Settings, text: String) {
        self.settings[tool as usize].set(settings);
        self.show(tool, text);
        self.write_address();
    }

    /// Changes the text of `tool` within the current step.
    pub(crate) fn edit(self, tool: Tool, text: String) {
        self.show(tool, text);
        // A paste, or the first key after a pause, is written at once.
        if !self.stop_timer() {
            self.write_address();
        }
        self.typing
            .set_value(set_timeout_with_handle(move || self.finish_typing(), TYPING_PAUSE).ok());
    }

    fn finish_typing(self) {
        if self.stop_timer() {
            self.write_address();
        }
    }

    /// Returns whether it was running.
    fn stop_timer(self) -> bool {
        self.typing
            .write_value()
            .take()
            .inspect(TimeoutHandle::clear)
            .is_some()
    }

    fn show(self, tool: Tool, text: String) {
        self.texts[tool as usize].set(text);
        self.tool.set(Some(tool));
    }

    fn write_address(self) {
        let (Some(tool), Ok(history)) = (self.tool.get_untracked(), window().history()) else {
            return;
        };
        let (text, settings) = (
            self.text(tool).read_untracked(),
            self.settings(tool).read_untracked(),
        );
        let (state, address) = if text.len() > MAX_ADDRESS_TEXT_BYTES {
            (
                Array::of2(&STATE_VERSION.into(), &text.as_str().into()).into(),
                tool.address(&settings, None),
            )
        } else {
            (JsValue::NULL, tool.address(&settings, Some(&text)))
        };
        // If the browser refuses, the text is still in the editor, and the next edit tries again.
        _ = history.replace_state_with_url(&state, "", Some(&address));
        self.remember(tool);
    }

    /// The address holds only the current tool's text, and a reload must lose no other's.
    fn remember(self, tool: Tool) {
        if !matches!(tool, Tool::Inspect | Tool::Share) {
            let address = tool.address(
                &self.settings(tool).read_untracked(),
                Some(&self.text(tool).read_untracked()),
            );
            Store::Tab.set(&key(tool), Some(&address));
        }
    }

    fn follow_address(self) {
        self.stop_timer();
        let Some((tool, settings, text)) = parse(&location().hash().unwrap_or_default()) else {
            return self.tool.set(None);
        };
        let text = text.or_else(text_in_state);
        // A bare path returns to the tool as it was left, unless the address is all of its state.
        if text.is_some() || !settings.is_empty() || matches!(tool, Tool::Types | Tool::Inspect) {
            self.settings[tool as usize].set(settings);
        }
        match text {
            Some(text) => {
                self.show(tool, text);
                self.remember(tool);
            }
            None if tool == Tool::Inspect => self.show(tool, String::new()),
            None => {
                self.tool.set(Some(tool));
                // Writing the text out lets a reload, or Back from an example, return to it.
                self.write_address();
            }
        }
    }
}

fn key(tool: Tool) -> String {
    format!("tool{}", &tool.path()[1..])
}

fn text_in_state() -> Option<String> {
    let state: Array = window().history().ok()?.state().ok()?.dyn_into().ok()?;
    state
        .get(1)
        .as_string()
        .filter(|_| state.get(0) == STATE_VERSION)
}
