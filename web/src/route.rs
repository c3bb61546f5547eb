//! Routes. They live in the URL fragment, so any static host works and input never reaches its logs.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// What is escaped in a link: the same as `encodeURIComponent` escapes, and a little more.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Inspect,
    Reference,
    Mangle,
    Fold,
    Intrinsics,
    /// The Reference's second view.
    Export,
}

impl Tool {
    pub(crate) const ALL: [Self; 6] = [
        Self::Inspect,
        Self::Reference,
        Self::Mangle,
        Self::Fold,
        Self::Intrinsics,
        Self::Export,
    ];

    /// Those in the bar at the top.
    pub(crate) const TABS: [Self; 5] = [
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
            Self::Export => "Export",
        }
    }

    /// The tab that it is found under.
    pub(crate) fn tab(self) -> Self {
        if self == Self::Export {
            Self::Reference
        } else {
            self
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

    pub(crate) fn path(self) -> String {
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
pub(crate) fn parse(fragment: &str) -> Option<(Tool, Option<String>)> {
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
