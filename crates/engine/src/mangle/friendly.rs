//! What a `__spirv_` name stands for, as links into the Reference.

use spvlens_diagnostic::{Diagnostic, closest};
use spvlens_grammar::{Entry, Kind};
use spvlens_mangle::{FriendlyName, FriendlyTarget, Postfix};
use spvlens_protocol::Style;
use spvlens_protocol::reference::Group;

use super::Subject;
use crate::token;

/// How many postfixes are listed; a name has at most three.
const MAX_POSTFIXES: usize = 8;

/// The facts of the subject's name, if it is a friendly one. Warns if SPIR-V has no such thing.
pub(super) fn facts(
    text: &str,
    subject: &Subject<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Group> {
    let Some(name) =
        (subject.name).and_then(|span| FriendlyName::read(&text[span.range()], span.start))
    else {
        return Vec::new();
    };
    let (title, kind, prefix, what) = match name.target {
        FriendlyTarget::BuiltIn => ("BuiltIn", Some(Kind::BuiltIn), "", "SPIR-V has no BuiltIn"),
        FriendlyTarget::OpenClStd => (
            "OpenCL.std",
            Kind::extended_set("OpenCL.std"),
            "",
            "OpenCL.std has no instruction",
        ),
        _ => (
            "Instruction",
            Some(Kind::Op),
            "Op",
            "SPIR-V has no instruction",
        ),
    };
    let whole = format!("{prefix}{}", name.stem);
    let mut facts = Vec::new();
    match kind.and_then(|kind| kind.by_name(&whole)) {
        Some(entry) => facts.extend(of_entry(title, entry)),
        None => {
            let warning =
                Diagnostic::warning("unknown-name", format!("{what} `{whole}`"), name.span);
            let names = kind
                .into_iter()
                .flat_map(Kind::entries)
                .flat_map(Entry::names);
            let near = closest(
                name.stem,
                names.filter_map(|name| name.strip_prefix(prefix)),
            );
            diagnostics.push(match near {
                // In a symbol the name's length is written too, and would be left wrong.
                Some(near)
                    if near.len() == name.stem.len() || !text[..name.span.start].contains("_Z") =>
                {
                    warning.with_fix(format!("Change to `{near}`"), name.span, near)
                }
                Some(near) => Diagnostic::warning(
                    warning.code,
                    format!("{warning}; `{prefix}{near}` is close"),
                    name.span,
                ),
                None => warning,
            });
        }
    }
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
        lines: Vec::new(),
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
    let entry = postfix
        .enumerant
        .and_then(|(kind, name)| Kind::all().find(|each| each.name() == kind)?.by_name(name));
    if let Some(entry) = entry {
        line.extend([
            token::plain(&format!(": {} ", entry.kind().name())),
            token::item(entry),
        ]);
    }
    Group {
        title: postfix.text.to_owned(),
        lines: vec![line],
        names: Vec::new(),
    }
}
