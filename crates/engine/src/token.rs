//! SPIR-V names as tokens that link to the Reference.

use spvlens_grammar::{Category, Entry, Extension, Item, Kind, Operand};
use spvlens_protocol::{Style, Token, record};

pub(crate) fn styled(text: &str, style: Style) -> Token {
    record!(Token {
        text: text.to_owned(),
        style
    })
}

pub(crate) fn entry(entry: Entry) -> Token {
    let style = match entry.kind().category() {
        Category::Instruction => Style::Keyword,
        Category::ExtendedSet => Style::Function,
        _ => Style::Enumerant,
    };
    record!(Token {
        text: entry.name().to_owned(),
        style,
        term: Some(Item::Entry(entry).term())
    })
}

/// Linked only if the grammar has the extension.
pub(crate) fn extension(name: &str) -> Token {
    let term = Extension::by_name(name).map(|extension| Item::Extension(extension).term());
    record!(Token {
        text: name.to_owned(),
        style: Style::String,
        term
    })
}

/// Linked to the list of its entries, if it has any.
pub(crate) fn table(kind: Kind) -> Token {
    let set = kind
        .set()
        .map(|set| format!("{}:", set.name()))
        .unwrap_or_default();
    let term = kind
        .entries()
        .next()
        .map(|_| format!("{set}{}:", kind.name()));
    record!(Token {
        text: kind.name().to_owned(),
        style: Style::Type,
        term
    })
}

/// The specification's name for an operand, or else its kind.
pub(crate) fn operand_name(operand: &Operand) -> &'static str {
    match (operand.name, operand.kind) {
        ("", Kind::IdResultType) => "Result Type",
        ("", Kind::IdResult) => "Result",
        ("", kind) => kind.name(),
        (name, _) => name,
    }
}
