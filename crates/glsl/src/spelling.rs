//! The text of a token.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// How a token is spelt. It takes two words where a `Cow<str>` takes three, and tokens are most of
/// the memory that a long shader needs.
#[derive(Clone)]
pub enum Spelling<'a> {
    /// A piece of the source.
    Borrowed(&'a str),
    /// Text that the source does not have in one piece, or that outlives the source.
    Owned(Arc<String>),
}

impl Spelling<'_> {
    /// The same text, no longer borrowing the source.
    pub fn into_static(self) -> Spelling<'static> {
        match self {
            Self::Borrowed(text) => text.to_owned().into(),
            Self::Owned(text) => Spelling::Owned(text),
        }
    }
}

impl Deref for Spelling<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Owned(text) => text,
        }
    }
}

impl<'a> From<&'a str> for Spelling<'a> {
    fn from(text: &'a str) -> Self {
        Self::Borrowed(text)
    }
}

impl From<String> for Spelling<'_> {
    fn from(text: String) -> Self {
        Self::Owned(Arc::new(text))
    }
}

impl PartialEq for Spelling<'_> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Spelling<'_> {}

impl fmt::Display for Spelling<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&**self, f)
    }
}

impl fmt::Debug for Spelling<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
