//! What a `__spirv_` name stands for, as links into the Reference.

use spvlens_grammar::{Entry, Kind};
use spvlens_mangle::{FriendlyName, FriendlyTarget, Postfix};
use spvlens_protocol::Style;
use spvlens_protocol::reference::Group;

use crate::token;

/// How many postfixes are listed; a name has at most three.
const MAX_POSTFIXES: usize = 8;

pub(super) fn facts(name: FriendlyName<'_>) -> Vec<Group> {
    let title = match name.target {
        FriendlyTarget::Instruction => "Instruction",
        FriendlyTarget::OpenClStd => "OpenCL.std",
        FriendlyTarget::BuiltIn => "BuiltIn",
    };
    let mut facts = name
        .entry()
        .map_or(Vec::new(), |entry| of_entry(title, entry));
    facts.extend(name.postfixes.iter().take(MAX_POSTFIXES).map(of_postfix));
    facts
}

fn of_entry(title: &str, entry: Entry) -> Vec<Group> {
    let operands = entry.operands().iter();
    let operands =
        operands.filter(|operand| !matches!(operand.kind, Kind::IdResult | Kind::IdResultType));
    let operands: Vec<_> = operands
        .map(|operand| token::plain(token::operand_name(operand)))
        .collect();
    let group = |title: &str, names| Group {
        title: title.to_owned(),
        names,
        ..Group::default()
    };
    let mut groups = vec![group(title, vec![token::item(entry)])];
    groups.extend((!operands.is_empty()).then(|| group("Operands", operands)));
    groups
}

fn of_postfix(postfix: &Postfix<'_>) -> Group {
    let piece = |(index, text)| match index % 2 {
        0 => token::plain(text),
        _ => token::styled(text, Style::Type),
    };
    let mut line: Vec<_> = postfix.meaning.split('`').enumerate().map(piece).collect();
    if let Some(entry) = postfix.entry() {
        line.extend([
            token::plain(&format!(": {} ", entry.kind().name())),
            token::item(entry),
        ]);
    }
    Group {
        title: postfix.text.to_owned(),
        lines: vec![line],
        ..Group::default()
    }
}
