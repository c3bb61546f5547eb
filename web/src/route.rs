//! Routes. They live in the URL fragment, so any static host works and input never reaches its logs.

use leptos::ev;
use leptos::prelude::*;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use wasm_bindgen::JsValue;

/// What is escaped in a link: the same as `encodeURIComponent` escapes, and a little more.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// A longer text stays out of the address. Firefox takes addresses of up to 1 MiB, and a byte may
/// become three.
const MAX_ADDRESS_TEXT_BYTES: usize = 256 << 10;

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

    /// The link that opens the tool on `text`; with no text, on whatever it holds.
    pub(crate) fn link(self, text: &str) -> String {
        if text.is_empty() {
            self.path()
        } else {
            self.exact_link(text)
        }
    }

    fn exact_link(self, text: &str) -> String {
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
        let listener = window_event_listener(ev::hashchange, move |_| router.follow_address());
        on_cleanup(move || listener.remove());
        router
    }

    /// `None` if the address names no tool.
    pub(crate) fn tool(self) -> Option<Tool> {
        self.tool.get()
    }

    pub(crate) fn text(self, tool: Tool) -> ReadSignal<String> {
        self.texts[tool as usize].read_only()
    }

    /// Shows `tool` with `text` as a new step in the history, so that Back undoes it.
    pub(crate) fn go(self, tool: Tool, text: String) {
        if let Ok(history) = window().history() {
            _ = history.push_state(&JsValue::NULL, "");
        }
        self.edit(tool, text);
    }

    /// Shows `tool` with `text` in place of the current step.
    pub(crate) fn edit(self, tool: Tool, text: String) {
        let is_left_out =
            text.len() > MAX_ADDRESS_TEXT_BYTES || (tool == Tool::Inspect && text.is_empty());
        let address = if is_left_out {
            tool.path()
        } else {
            tool.exact_link(&text)
        };
        // Browsers refuse a burst of these. The next edit catches up.
        if let Ok(history) = window().history() {
            _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&address));
        }
        self.texts[tool as usize].set(text);
        self.tool.set(Some(tool));
    }

    fn follow_address(self) {
        match parse(&location().hash().unwrap_or_default()) {
            Some((tool, Some(text))) => {
                self.texts[tool as usize].set(text);
                self.tool.set(Some(tool));
            }
            // Writing the text out lets a reload, or Back from an example, return to it.
            Some((tool, None)) => self.edit(tool, self.text(tool).get_untracked()),
            None => self.tool.set(None),
        }
    }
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
