//! SPIR-V names as tokens that link to the Reference.

use spvlens_grammar::{Category, Extension, Item, Kind, Operand};
use spvlens_protocol::{Style, Token};

pub(crate) fn styled(text: &str, style: Style) -> Token {
    Token {
        text: text.to_owned(),
        style,
        term: None,
        row: None,
    }
}

pub(crate) fn plain(text: &str) -> Token {
    styled(text, Style::Plain)
}

/// Text that leads to a search for `term`.
pub(crate) fn linked(text: &str, style: Style, term: String) -> Token {
    Token {
        text: text.to_owned(),
        style,
        term: Some(term),
        row: None,
    }
}

pub(crate) fn item(item: impl Into<Item>) -> Token {
    let item = item.into();
    let style = match (item, item.table().kind().map(Kind::category)) {
        (Item::Kind(_), _) => Style::Type,
        (_, None) => Style::String,
        (_, Some(Category::Instruction)) => Style::Keyword,
        (_, Some(Category::ExtendedSet)) => Style::Function,
        _ => Style::Enumerant,
    };
    linked(&item.name(), style, item.term())
}

/// Linked only if the tables have the extension.
pub(crate) fn extension(name: &str) -> Token {
    Extension::by_name(name).map_or_else(|| styled(name, Style::String), item)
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
