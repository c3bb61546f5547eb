//! Routes. They live in the URL fragment, so any static host works and input never reaches its logs.

use js_sys::Array;
use leptos::ev;
use leptos::prelude::*;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use wasm_bindgen::{JsCast, JsValue};

/// What is escaped in a link: the same as `encodeURIComponent` escapes, and a little more.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// A longer text goes into the history entry's state instead. Firefox takes addresses of up to
/// 1 MiB, and a byte may become three.
const MAX_ADDRESS_TEXT_BYTES: usize = 256 << 10;

/// That state is `[STATE_VERSION, text]`.
const STATE_VERSION: &str = "spvlens.v1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Inspect,
    Reference,
    Mangle,
    Fold,
    Intrinsics,
}

impl Tool {
    pub(crate) const ALL: [Self; 5] = [
        Self::Inspect,
        Self::Reference,
        Self::Mangle,
        Self::Fold,
        Self::Intrinsics,
    ];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Inspect => "Inspect",
            Self::Reference => "Reference",
            Self::Mangle => "Mangle",
            Self::Fold => "Fold",
            Self::Intrinsics => "Intrinsics",
        }
    }

    /// The link that opens the tool on `text`.
    pub(crate) fn link(self, text: &str) -> String {
        if self == Self::Inspect && text.is_empty() {
            return self.path();
        }
        format!(
            "{}?{}{}",
            self.path(),
            self.parameter(),
            utf8_percent_encode(text, ESCAPED)
        )
    }

    fn path(self) -> String {
        format!("#/{}", self.title().to_ascii_lowercase())
    }

    fn parameter(self) -> &'static str {
        if self == Self::Inspect {
            "example="
        } else {
            "q="
        }
    }
}

/// The tool that a fragment names, and its text.
///
/// The text runs to the end and `+` is a plus, so that `#/fold?q=1+2&3` means what it says.
fn parse(fragment: &str) -> Option<(Tool, Option<String>)> {
    let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
    let tool = match path.trim_matches(['#', '/']) {
        "" => Tool::Inspect,
        name => Tool::ALL
            .into_iter()
            .find(|tool| tool.title().eq_ignore_ascii_case(name))?,
    };
    let starts = std::iter::once(0).chain(query.match_indices('&').map(|(index, _)| index + 1));
    let encoded = starts
        .into_iter()
        .find_map(|start| query[start..].strip_prefix(tool.parameter()));
    // A textarea holds every line end as LF, and spans must count what it holds.
    let decode = |encoded| {
        percent_decode_str(encoded)
            .decode_utf8_lossy()
            .replace("\r\n", "\n")
            .replace('\r', "\n")
    };
    Some((tool, encoded.map(decode)))
}

/// The current tool, and the text of each, kept in step with the address.
#[derive(Clone, Copy)]
pub(crate) struct Router {
    tool: RwSignal<Option<Tool>>,
    texts: [RwSignal<String>; Tool::ALL.len()],
}

impl Router {
    /// Starts following the address. A tool that it gives no text starts with `initial`.
    pub(crate) fn listen(initial: impl Fn(Tool) -> &'static str) -> Self {
        let texts = Tool::ALL.map(|tool| RwSignal::new(initial(tool).to_owned()));
        let router = Self {
            tool: RwSignal::new(None),
            texts,
        };
        router.follow_address();
        // Unlike `hashchange`, this also comes between two entries that differ only in their state.
        window_event_listener(ev::popstate, move |_| router.follow_address());
        router
    }

    /// `None` if the address names no tool.
    pub(crate) fn tool(self) -> Option<Tool> {
        self.tool.get()
    }

    pub(crate) fn text(self, tool: Tool) -> ReadSignal<String> {
        self.texts[tool as usize].read_only()
    }

    /// The link back to `tool` as it was left.
    pub(crate) fn link(self, tool: Tool) -> String {
        if tool == Tool::Inspect {
            tool.link(&self.text(tool).read())
        } else {
            tool.path()
        }
    }

    /// Shows `tool` with `text`, as a new step in the history unless that is what is shown.
    pub(crate) fn go(self, tool: Tool, text: String) {
        let is_shown =
            self.tool.get_untracked() == Some(tool) && *self.text(tool).read_untracked() == text;
        if let (false, Ok(history)) = (is_shown, window().history()) {
            _ = history.push_state(&JsValue::NULL, "");
        }
        self.edit(tool, text);
    }

    /// Shows `tool` with `text` in place of the current step.
    pub(crate) fn edit(self, tool: Tool, text: String) {
        let (state, address) = if text.len() > MAX_ADDRESS_TEXT_BYTES {
            (
                Array::of2(&STATE_VERSION.into(), &text.as_str().into()).into(),
                tool.path(),
            )
        } else {
            (JsValue::NULL, tool.link(&text))
        };
        // Browsers refuse a burst of these. The next edit catches up.
        if let Ok(history) = window().history() {
            _ = history.replace_state_with_url(&state, "", Some(&address));
        }
        self.show(tool, text);
    }

    fn show(self, tool: Tool, text: String) {
        self.texts[tool as usize].set(text);
        self.tool.set(Some(tool));
    }

    fn follow_address(self) {
        let Some((tool, text)) = parse(&location().hash().unwrap_or_default()) else {
            return self.tool.set(None);
        };
        match text.or_else(text_in_state) {
            Some(text) => self.show(tool, text),
            None if tool == Tool::Inspect => self.show(tool, String::new()),
            // Writing the text out lets a reload, or Back from an example, return to it.
            None => self.edit(tool, self.text(tool).get_untracked()),
        }
    }
}

fn text_in_state() -> Option<String> {
    let state: Array = window().history().ok()?.state().ok()?.dyn_into().ok()?;
    state
        .get(1)
        .as_string()
        .filter(|_| state.get(0) == STATE_VERSION)
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::{Tool, parse};

    #[wasm_bindgen_test]
    fn a_link_gives_back_its_text() {
        let text = "#define A 1 + 2 & 3 %41 ?q=é😀\n\"x\"";
        for tool in Tool::ALL {
            assert_eq!(parse(&tool.link(text)), Some((tool, Some(text.to_owned()))));
        }
    }

    #[wasm_bindgen_test]
    fn a_link_written_by_hand_means_what_it_says() {
        let text = |fragment| parse(fragment).unwrap().1.unwrap();
        assert_eq!(text("#/fold?q=1+2&7%3"), "1+2&7%3");
        assert_eq!(text("#/Fold/?from=chat&q=a%0D%0Ab"), "a\nb");
    }

    #[wasm_bindgen_test]
    fn no_fragment_is_the_inspector_and_an_unknown_one_is_nothing() {
        assert_eq!(parse(""), Some((Tool::Inspect, None)));
        assert_eq!(parse("#/mangle"), Some((Tool::Mangle, None)));
        assert_eq!(parse("#/assemble"), None);
    }
}
