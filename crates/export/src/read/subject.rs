//! What a message calls the part of a grammar that it is about.

use std::fmt;

use super::json::Value;
use crate::quote::quote;

/// A part of the grammar. Its name is looked up only when a message needs it.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Grammar,
    Item(&'a List<'a>, usize),
}

/// A list of objects.
pub(super) struct List<'a> {
    pub(super) owner: Subject<'a>,
    /// What one item is.
    pub(super) noun: &'static str,
    /// The key that holds an item's name.
    pub(super) name_key: &'static str,
    pub(super) items: Vec<Value<'a>>,
}

impl List<'_> {
    fn name(&self, index: usize) -> Option<String> {
        let name = self.items.get(index)?.object()?.get(self.name_key)?;
        Some(quote(&name.string().filter(|name| !name.is_empty())?))
    }
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Item(list, index) = *self else {
            return f.write_str("the grammar");
        };
        let (noun, number) = (list.noun, index + 1);
        if let Some(name) = list.name(index) {
            write!(f, "{noun} {name}")?;
        } else if let Some(name) = index.checked_sub(1).and_then(|before| list.name(before)) {
            write!(f, "{noun} {number} (after {name})")?;
        } else if let Some(name) = list.name(index + 1) {
            write!(f, "{noun} {number} (before {name})")?;
        } else {
            write!(f, "{noun} {number}")?;
        }
        match list.owner {
            Self::Grammar => Ok(()),
            owner => write!(f, " of {owner}"),
        }
    }
}
