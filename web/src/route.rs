//! Routes. They live in the URL fragment, so any static host works and input never reaches its logs.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// What is escaped in a link: the same as `encodeURIComponent` escapes, and a little more.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// The setting that holds the id of the document that the inspector or its editor shows, or that
/// Compare starts from.
pub(crate) const FILE: &str = "file";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Inspect,
    Compare,
    Reference,
    Mangle,
    Fold,
    Intrinsics,
    /// The Reference's second view.
    Export,
    /// Mangle's second view.
    Builtins,
    /// Mangle's third view.
    Types,
    /// Fold's second view.
    Operations,
    /// Fold's third view.
    ExportC,
    /// The second view of Intrinsics.
    Write,
    /// The inspector's second view.
    Assemble,
    /// The inspector's third view.
    Project,
    /// The start, which takes anything.
    Home,
    /// Where a shared link is unpacked.
    Share,
}

impl Tool {
    pub(crate) const ALL: [Self; 16] = [
        Self::Inspect,
        Self::Compare,
        Self::Reference,
        Self::Mangle,
        Self::Fold,
        Self::Intrinsics,
        Self::Export,
        Self::Builtins,
        Self::Types,
        Self::Operations,
        Self::ExportC,
        Self::Write,
        Self::Assemble,
        Self::Project,
        Self::Home,
        Self::Share,
    ];

    /// Those in the bar at the top.
    pub(crate) const TABS: [Self; 6] = [
        Self::Inspect,
        Self::Compare,
        Self::Reference,
        Self::Mangle,
        Self::Fold,
        Self::Intrinsics,
    ];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Inspect => "Inspect",
            Self::Compare => "Compare",
            Self::Reference => "Reference",
            Self::Mangle => "Mangle",
            Self::Fold => "Fold",
            Self::Intrinsics => "Intrinsics",
            Self::Export => "Export",
            Self::Builtins => "Built-ins",
            Self::Types => "Types",
            Self::Operations => "Operations",
            Self::ExportC => "Export C",
            Self::Write => "Write",
            Self::Assemble => "Assemble",
            Self::Project => "Project",
            Self::Home => "Home",
            Self::Share => "Share",
        }
    }

    /// The tab that it is found under.
    pub(crate) fn tab(self) -> Self {
        match self {
            Self::Export => Self::Reference,
            Self::Builtins | Self::Types => Self::Mangle,
            Self::Operations | Self::ExportC => Self::Fold,
            Self::Write => Self::Intrinsics,
            Self::Assemble | Self::Project => Self::Inspect,
            _ => self,
        }
    }

    /// Whether its text is work that someone may have typed, and not a term to search for.
    pub(crate) fn has_editor(self) -> bool {
        matches!(
            self,
            Self::Assemble | Self::Mangle | Self::Fold | Self::Intrinsics
        )
    }

    /// What it is called among the other views under its tab.
    pub(crate) fn view_label(self) -> &'static str {
        match self {
            Self::Reference => "Look up",
            Self::Mangle => "Translate",
            Self::Fold => "Evaluate",
            Self::Inspect => "Read",
            Self::Intrinsics => "Check",
            _ => self.title(),
        }
    }

    /// The link that opens the tool on `text`.
    pub(crate) fn link(self, text: &str) -> String {
        self.address(&Settings::default(), Some(text))
    }

    /// The link that opens the tool with `settings`, and on `text` unless the tool needs none.
    pub(crate) fn address(self, settings: &Settings, text: Option<&str>) -> String {
        let is_needless = |text: &&str| {
            text.is_empty()
                && matches!(
                    self,
                    Self::Inspect | Self::Compare | Self::Types | Self::Project | Self::Home
                )
        };
        let text = text.filter(|text| !is_needless(text));
        let query = encode(
            &mut settings
                .pairs()
                .chain(text.map(|text| (self.parameter(), text))),
        );
        self.path() + if query.is_empty() { "" } else { "?" } + &query
    }

    pub(crate) fn path(self) -> String {
        format!(
            "#/{}",
            if self == Self::Home {
                String::new()
            } else {
                self.name()
            }
        )
    }

    fn name(self) -> String {
        self.title()
            .to_ascii_lowercase()
            .replace('-', "")
            .replace(' ', "-")
    }

    fn parameter(self) -> &'static str {
        if self == Self::Inspect {
            "example"
        } else {
            "q"
        }
    }
}

/// A tool's choices apart from its text: the keys and values that stand before it in an address.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Settings(Vec<(String, String)>);

impl Settings {
    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        let mut pairs = self.0.iter();
        pairs.find(|pair| pair.0 == key).map(|pair| pair.1.as_str())
    }

    pub(crate) fn number(&self, key: &str) -> Option<u32> {
        self.get(key)?.parse().ok()
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    /// Reads `key=value&key=value`.
    pub(crate) fn read(query: &str) -> Self {
        let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        Self(
            pairs
                .map(|(key, value)| (decode(key), decode(value)))
                .collect(),
        )
    }

    pub(crate) fn write(&self) -> String {
        encode(&mut self.pairs())
    }

    /// An empty value takes the key away.
    pub(crate) fn set(&mut self, key: &str, value: &str) {
        self.0.retain(|pair| pair.0 != key);
        if !value.is_empty() {
            self.0.push((key.to_owned(), value.to_owned()));
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The tool that a fragment names, its settings and its text.
///
/// The text runs to the end and `+` is a plus, so that `#/fold?q=1+2&3` means what it says.
pub(crate) fn parse(fragment: &str) -> Option<(Tool, Settings, Option<String>)> {
    let (path, mut query) = fragment.split_once('?').unwrap_or((fragment, ""));
    let tool = match path.trim_matches(['#', '/']) {
        "" => Tool::Home,
        name => Tool::ALL
            .into_iter()
            .find(|tool| tool.name().eq_ignore_ascii_case(name))?,
    };
    let mut settings = Settings::default();
    while !query.is_empty() {
        if let Some(text) = query
            .strip_prefix(tool.parameter())
            .and_then(|rest| rest.strip_prefix('='))
        {
            // An example's name has no `&`, so settings may follow it.
            let (text, rest) = text
                .split_once('&')
                .filter(|_| tool == Tool::Inspect)
                .unwrap_or((text, ""));
            settings.append(&Settings::read(rest));
            return Some((tool, settings, Some(decode(text))));
        }
        let pair;
        (pair, query) = query.split_once('&').unwrap_or((query, ""));
        settings.append(&Settings::read(pair));
    }
    Some((tool, settings, None))
}

fn encode(pairs: &mut dyn Iterator<Item = (&str, &str)>) -> String {
    let mut query = String::new();
    for (key, value) in pairs {
        query.extend((!query.is_empty()).then_some('&'));
        query.extend(
            utf8_percent_encode(key, ESCAPED)
                .chain(["="])
                .chain(utf8_percent_encode(value, ESCAPED)),
        );
    }
    query
}

/// A textarea holds every line end as LF, and spans must count what it holds.
fn decode(encoded: &str) -> String {
    percent_decode_str(encoded)
        .decode_utf8_lossy()
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::{Settings, Tool, parse};

    #[wasm_bindgen_test]
    fn a_link_gives_back_its_text() {
        let text = "#define A 1 + 2 & 3 %41 ?q=é😀\n\"x\"";
        let mut settings = Settings::default();
        settings.set("dialect", "a&q=b");
        for tool in Tool::ALL {
            let read = parse(&tool.address(&settings, Some(text)));
            assert_eq!(read, Some((tool, settings.clone(), Some(text.to_owned()))));
        }
    }

    #[wasm_bindgen_test]
    fn a_link_written_by_hand_means_what_it_says() {
        let text = |fragment| parse(fragment).unwrap().2.unwrap();
        assert_eq!(text("#/fold?q=1+2&7%3"), "1+2&7%3");
        assert_eq!(text("#/Fold/?from=chat&q=a%0D%0Ab"), "a\nb");
    }

    #[wasm_bindgen_test]
    fn no_fragment_is_the_start_and_an_unknown_one_is_nothing() {
        assert_eq!(parse(""), Some((Tool::Home, Settings::default(), None)));
        assert_eq!(
            parse("#/mangle"),
            Some((Tool::Mangle, Settings::default(), None))
        );
        assert_eq!(parse("#/compile"), None);
    }
}
