//! JSON values that know their place in the text.
//!
//! A value stays text until its members or items are asked for, and serde_json skips over text
//! without recursion. So any depth of nesting is safe, and a byte is scanned once for each of the
//! few levels that a grammar has.

use std::fmt;

use serde::de::{Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use spvlens_diagnostic::{Diagnostic, Span};

use crate::quote::quote;

/// A value in a text that is known to be JSON.
#[derive(Clone, Copy)]
pub(super) struct Value<'t>(&'t RawValue);

/// An object's members.
pub(super) struct Object<'t> {
    pub(super) whole: Value<'t>,
    members: Vec<(String, Value<'t>)>,
}

impl<'t> Value<'t> {
    pub(super) fn parse(text: &'t str) -> Result<Self, Diagnostic> {
        serde_json::from_str(text)
            .map(Self)
            .map_err(|error| syntax_error(text, &error))
    }

    /// The value as it is written.
    pub(super) fn text(self) -> &'t str {
        self.0.get()
    }

    /// Its place in `text`, which it was parsed from. For an object or a list, that of the bracket.
    pub(super) fn span(self, text: &str) -> Span {
        let start = self.text().as_ptr().addr() - text.as_ptr().addr();
        let is_bracketed = self.text().starts_with(['{', '[']);
        Span::new(
            start,
            start + if is_bracketed { 1 } else { self.text().len() },
        )
    }

    /// What a message calls it.
    pub(super) fn describe(self) -> String {
        match self.text().bytes().next() {
            Some(b'{') => "an object".to_owned(),
            Some(b'[') => "a list".to_owned(),
            _ => quote(self.text()),
        }
    }

    pub(super) fn string(self) -> Option<String> {
        match self.open()? {
            Contents::String(string) => Some(string),
            _ => None,
        }
    }

    pub(super) fn items(self) -> Option<Vec<Self>> {
        match self.open()? {
            Contents::Items(items) => Some(items),
            _ => None,
        }
    }

    pub(super) fn object(self) -> Option<Object<'t>> {
        match self.open()? {
            Contents::Members(members) => Some(Object {
                whole: self,
                members,
            }),
            _ => None,
        }
    }

    fn open(self) -> Option<Contents<'t>> {
        let mut deserializer = serde_json::Deserializer::from_str(self.text());
        deserializer.deserialize_any(OneLevel).ok()
    }
}

impl<'t> Object<'t> {
    /// As in most readers of JSON, the last of a repeated key counts. `null` counts as absent.
    pub(super) fn get(&self, key: &str) -> Option<Value<'t>> {
        let (_, value) = self.members.iter().rfind(|(name, _)| name == key)?;
        (value.text() != "null").then_some(*value)
    }
}

enum Contents<'t> {
    String(String),
    Items(Vec<Value<'t>>),
    Members(Vec<(String, Value<'t>)>),
    Scalar,
}

/// Accepts every type, because serde's message for a wrong one would bring serde_json's tables for
/// printing floats into the download.
struct OneLevel;

macro_rules! accept_scalars {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $type)?) -> Result<Self::Value, E> {
            Ok(Contents::Scalar)
        }
    )*};
}

impl<'t> Visitor<'t> for OneLevel {
    type Value = Contents<'t>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    accept_scalars!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64)
    );

    fn visit_str<E>(self, string: &str) -> Result<Self::Value, E> {
        Ok(Contents::String(string.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(Value(item));
        }
        Ok(Contents::Items(items))
    }

    fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry()? {
            members.push((key, Value(value)));
        }
        Ok(Contents::Members(members))
    }
}

fn syntax_error(text: &str, error: &serde_json::Error) -> Diagnostic {
    let start = if error.is_eof() {
        text.trim_end().len()
    } else {
        // serde_json counts lines by LF, and columns in bytes.
        let lines = text
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1));
        let line_start: usize = lines.map(str::len).sum();
        text.floor_char_boundary((line_start + error.column()).saturating_sub(1))
    };
    let (before, after) = text.split_at(start);
    let near = last_entry(before)
        .map(|name| format!(" in or after {}", quote(&name)))
        .unwrap_or_default();
    let message = if text.trim().is_empty() {
        "use a file such as `spirv.core.grammar.json`: this one is empty".to_owned()
    } else if !text.trim_start().starts_with(['{', '[']) {
        "use a file such as `spirv.core.grammar.json`: this one is not JSON".to_owned()
    } else if error.is_eof() {
        format!("copy or download the grammar again: the file is cut short{near}")
    } else if before.trim_end().ends_with(',') && after.starts_with([']', '}']) {
        format!(
            "remove the comma before `{}`: the JSON is broken{near}",
            &after[..1]
        )
    } else {
        let reason = error.to_string();
        let reason = reason.split(" at line ").next().unwrap_or_default();
        format!("the JSON is broken{near}: {reason}")
    };
    let end = text.ceil_char_boundary(start + usize::from(!error.is_eof()));
    Diagnostic::error("not-json", message, Span::new(start, end))
}

/// The name of the last instruction or enumerant in the start of a grammar.
fn last_entry(text: &str) -> Option<String> {
    let keys = ["\"opname\"", "\"enumerant\""].into_iter();
    let key_end = keys.filter_map(|key| Some(text.rfind(key)? + key.len()));
    let value = text[key_end.max()?..].trim_start().strip_prefix(':')?;
    let (name, _) = value.trim_start().strip_prefix('"')?.split_once('"')?;
    Some(name.to_owned())
}
