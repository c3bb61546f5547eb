//! Sentences and lists made of tokens.

use spvlens_grammar::{Extension, Item, Kind};
use spvlens_protocol::reference::Group;
use spvlens_protocol::{Style, Token};

use crate::token::{self, plain};

pub(crate) type Line = Vec<Token>;

/// Linked names under a title, unless there are none.
pub(super) fn names<I: Into<Item>>(
    title: &str,
    items: impl IntoIterator<Item = I>,
) -> Option<Group> {
    tokens(title, items.into_iter().map(token::item).collect())
}

pub(super) fn tokens(title: &str, names: Vec<Token>) -> Option<Group> {
    let title = title.to_owned();
    (!names.is_empty()).then(|| Group {
        title,
        names,
        ..Group::default()
    })
}

/// Sentences under a title, unless there are none.
pub(crate) fn lines(title: &str, lines: Vec<Line>) -> Option<Group> {
    let title = title.to_owned();
    (!lines.is_empty()).then(|| Group {
        title,
        lines,
        ..Group::default()
    })
}

/// One sentence under a title, written as for [`sentence`].
pub(super) fn fact(title: &str, text: &str) -> Option<Group> {
    lines(title, vec![sentence(text)]).filter(|_| !text.is_empty())
}

/// What stands in backticks is code, and a link if it is a name that the Reference has.
pub(crate) fn sentence(text: &str) -> Line {
    sentence_with(text, &|name, _| code(name))
}

/// The same, where `code` makes the token for what stands in backticks, given the prose after it.
pub(super) fn sentence_with(text: &str, code: &dyn Fn(&str, &str) -> Token) -> Line {
    let mut pieces = text.split('`').enumerate().peekable();
    let mut line = Vec::new();
    while let Some((index, piece)) = pieces.next() {
        match index % 2 {
            _ if piece.is_empty() => {}
            0 => line.push(plain(piece)),
            _ => line.push(code(piece, pieces.peek().map_or("", |&(_, rest)| rest))),
        }
    }
    line
}

pub(super) fn code(name: &str) -> Token {
    let entry = [Kind::Op, Kind::Capability, Kind::BuiltIn]
        .into_iter()
        .find_map(|kind| kind.by_name(name));
    let kind = || Kind::all().find(|kind| kind.set().is_none() && kind.name() == name);
    let item = entry
        .map(Item::from)
        .or_else(|| Extension::by_name(name).map(Item::from));
    match item.or_else(|| kind().map(Item::from)) {
        Some(item) => token::item(item),
        None if is_host_name(name) => token::linked(name, Style::Id, name.to_owned()),
        None => token::styled(name, Style::Number),
    }
}

/// Whether it is a name of Vulkan's or OpenCL's that the search can run backwards from.
pub(super) fn is_host_name(name: &str) -> bool {
    let prefixes = ["Vk", "VK_", "cl_", "cles_", "CL_"];
    prefixes.iter().any(|prefix| name.starts_with(prefix)) && name != "VK_TRUE"
}

/// `a`, `a or b`, `a, b or c`.
pub(super) fn either(choices: impl IntoIterator<Item = String>) -> String {
    let mut choices: Vec<_> = choices.into_iter().collect();
    match choices.pop() {
        Some(last) if !choices.is_empty() => format!("{} or {last}", choices.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub(super) fn quoted(name: &str) -> String {
    format!("`{name}`")
}
