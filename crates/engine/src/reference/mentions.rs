//! Which entry a name in a description stands for, where several tables have that name.

use spvlens_grammar::{Entry, Kind};
use spvlens_protocol::Token;

use super::phrase::{code, sentence_with};
use crate::token;

/// The tables that a name may be from, the likeliest first, each with the word that says so when it
/// follows the name.
const TABLES: [(Kind, &str); 12] = [
    (Kind::StorageClass, "storage"),
    (Kind::Decoration, "decoration"),
    (Kind::BuiltIn, "built-in"),
    (Kind::Capability, "capabilit"),
    (Kind::ExecutionModel, "shader"),
    (Kind::ExecutionMode, "mode"),
    (Kind::Scope, "scope"),
    (Kind::ImageOperands, "operand"),
    (Kind::MemoryAccess, "operand"),
    (Kind::MemorySemantics, "semantics"),
    (Kind::Dim, "image"),
    (Kind::ImageFormat, "format"),
];

/// `text`, which is about `subject`, with its SPIR-V names as links.
pub(super) fn linked(text: &str, subject: Entry) -> Vec<Token> {
    sentence_with(text, &|name, rest| match resolve(name, rest, subject) {
        Some(entry) => Token {
            text: name.to_owned(),
            ..token::item(entry)
        },
        None => code(name),
    })
}

/// The entry that `name` means when `rest` follows it.
fn resolve(name: &str, rest: &str, subject: Entry) -> Option<Entry> {
    // A single capital is a parameter, though `R` is a channel order too.
    let is_searched =
        |kind: &Kind| name.len() > 1 && (kind.import().is_none() || kind.name() == "GLSL.std.450");
    let candidates = Kind::all()
        .filter(is_searched)
        .filter_map(|kind| kind.by_name(name));
    let mut next_words = rest.split(' ').filter(|it| !it.is_empty());
    let next_word = next_words.find(|it| !["execution", "memory"].contains(it));
    candidates.min_by_key(|&entry| {
        let place = TABLES.iter().position(|&(kind, _)| kind == entry.kind());
        let is_announced = rest.starts_with(&format!(" ({})", entry.kind().name()))
            || place
                .zip(next_word)
                .is_some_and(|(at, word)| word.starts_with(TABLES[at].1));
        let is_operand = subject.operands().iter().any(|it| it.kind == entry.kind());
        let is_enabled =
            entry.listed_capabilities().any(|it| it == subject) && entry.kind() != Kind::Capability;
        (
            !is_announced,
            entry == subject,
            !(is_operand || is_enabled),
            entry.kind() != subject.kind(),
            place.unwrap_or(TABLES.len()),
        )
    })
}
