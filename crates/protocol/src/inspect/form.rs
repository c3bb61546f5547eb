//! The form that a module came in.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a module was written down. In JSON it is words: `binary`, `assembly text with gzip`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Form {
    /// How its words were written.
    pub encoding: Encoding,
    /// Whether the file, or the bytes that its text stands for, were compressed with gzip.
    pub is_gzipped: bool,
}

/// How the words of a module were written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    /// A little-endian binary.
    #[default]
    Binary,
    /// A big-endian binary.
    BigEndianBinary,
    /// Assembly text.
    Assembly,
    /// A list of 32-bit numbers.
    Words,
    /// A list of bytes.
    Bytes,
    /// A hex dump.
    HexDump,
    /// Base64.
    Base64,
}

const ENCODINGS: [(Encoding, &str); 7] = [
    (Encoding::Binary, "binary"),
    (Encoding::BigEndianBinary, "big-endian binary"),
    (Encoding::Assembly, "assembly text"),
    (Encoding::Words, "a list of words"),
    (Encoding::Bytes, "a list of bytes"),
    (Encoding::HexDump, "a hex dump"),
    (Encoding::Base64, "base64"),
];

const WITH_GZIP: &str = " with gzip";

impl fmt::Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(ENCODINGS[self.encoding as usize].1)?;
        out.write_str(if self.is_gzipped { WITH_GZIP } else { "" })
    }
}

impl From<Form> for String {
    fn from(form: Form) -> Self {
        form.to_string()
    }
}

impl TryFrom<String> for Form {
    type Error = &'static str;

    fn try_from(words: String) -> Result<Self, Self::Error> {
        let name = words.trim_end_matches(WITH_GZIP);
        let row = ENCODINGS.iter().find(|row| row.1 == name);
        Ok(Self {
            encoding: row.ok_or("unknown form name")?.0,
            is_gzipped: name != words,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_is_read_back_from_its_words() {
        for (encoding, name) in ENCODINGS {
            for (is_gzipped, suffix) in [(false, ""), (true, " with gzip")] {
                let form = Form {
                    encoding,
                    is_gzipped,
                };
                assert_eq!(form.to_string(), format!("{name}{suffix}"));
                assert_eq!(form.to_string().try_into(), Ok(form));
            }
        }
    }
}
