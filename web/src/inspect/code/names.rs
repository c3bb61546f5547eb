//! The names that the reader has given, which the address holds.
//!
//! The setting has a line `id=name` for each, after one that gives the size and the id bound of the
//! module. A file that is compiled again keeps its tab, and its ids may then mean other things.

use leptos::prelude::*;
use spvlens_protocol::code::Name;

use crate::workspace::{Document, NAMES};

const MODULE: &str = "module=";

/// Those for this module.
pub(super) fn given(document: Document) -> Vec<Name> {
    let name = |line: &str| {
        let (id, name) = line.split_once('=')?;
        Some(Name {
            id: id.parse().ok()?,
            name: name.to_owned(),
        })
    };
    match are_outdated(document) {
        true => Vec::new(),
        false => document.setting(NAMES).lines().filter_map(name).collect(),
    }
}

/// Whether the address has names for another version of the file.
pub(super) fn are_outdated(document: Document) -> bool {
    let setting = document.setting(NAMES);
    setting.starts_with(MODULE) && setting.lines().next() != Some(&module_line(document))
}

/// An empty name brings back the module's own.
pub(super) fn give(document: Document, id: u32, name: &str) {
    let mut names = untrack(|| given(document));
    names.retain(|it| it.id != id);
    let name = name.trim().to_owned();
    names.extend((!name.is_empty()).then_some(Name { id, name }));
    let lines = String::from_iter(names.iter().map(|it| format!("\n{}={}", it.id, it.name)));
    match lines.is_empty() {
        true => document.set_names(""),
        false => document.set_names(&(module_line(document) + &lines)),
    }
}

fn module_line(document: Document) -> String {
    let opened = untrack(|| document.opened());
    let summary = opened.as_ref().and_then(|it| it.summary.as_ref());
    let (bytes, bound) = summary.map_or((0, 0), |it| (it.bytes, it.bound));
    format!("{MODULE}{bytes}.{bound}")
}
