//! A symbol in parts, and beside the other dialects' symbols.

use spvlens_diagnostic::{Diagnostic, Positions, Severity};
use spvlens_mangle::{
    Anatomy, Comparison, Dialect, FriendlyName, PartKind, Signature, Subject, Switch,
};
use spvlens_protocol::Span;
use spvlens_protocol::mangle::{Explanation, Part, Piece, Slot, Spelling};

use super::dialects::Settings;
use super::{builtins, friendly, runs};
use crate::limits::MAX_EXPLAINED_SYMBOL_BYTES;

pub(super) fn explanation(
    settings: &Settings,
    positions: &Positions<'_>,
    subject: &Subject<'_>,
    comparison: Option<&Comparison>,
    anatomy: &Anatomy,
    diagnostics: &mut Vec<Diagnostic>,
) -> Explanation {
    let facts = subject.friendly_name().map_or(Vec::new(), friendly::facts);
    let builtin = comparison.map(builtins::builtin);
    if anatomy.symbol.len() > MAX_EXPLAINED_SYMBOL_BYTES {
        let message = format!(
            "a symbol of more than {MAX_EXPLAINED_SYMBOL_BYTES} bytes is too long to explain part by part"
        );
        diagnostics.extend(
            subject
                .name
                .map(|name| Diagnostic::note("long-symbol", message, name)),
        );
        return Explanation {
            is_cpp: false,
            parts: Vec::new(),
            slots: Vec::new(),
            spellings: Vec::new(),
            switches: Vec::new(),
            facts,
            builtin,
        };
    }
    let (signature, chosen) = match comparison.and_then(|it| it.meant.as_ref()) {
        Some((signature, dialect)) => (Some(signature), subject.dialect.and(Some(*dialect))),
        None => (subject.signature, subject.dialect),
    };
    let switched = |dialect: &Dialect| {
        let needed = (Switch::ALL.iter().copied())
            .filter(|&switch| chosen.is_some_and(|chosen| chosen.has(switch)));
        needed.fold(settings.switched(*dialect), Dialect::with)
    };
    let spell = |signature| {
        let each = Dialect::ALL.iter().map(switched);
        each.map(|dialect| spelling(signature, dialect, chosen, anatomy))
            .collect()
    };
    Explanation {
        is_cpp: false,
        parts: parts(positions, subject, anatomy),
        slots: slots(anatomy),
        spellings: signature.map(spell).unwrap_or_default(),
        switches: settings.switches(),
        facts,
        builtin,
    }
}

fn parts(positions: &Positions<'_>, subject: &Subject<'_>, anatomy: &Anatomy) -> Vec<Part> {
    let entries = subject
        .signature
        .map(|signature| runs::entries(&signature.parameters));
    let piece = |part: &spvlens_mangle::Part| Piece {
        code: anatomy.code(part.span).to_owned(),
        offset: part.span.start as u32,
        meaning: part.meaning.clone(),
        refers_to: part.refers_to.map(|slot| slot as u32),
        is_unread: part.kind == PartKind::Unread,
    };
    let describe = |group: &[spvlens_mangle::Part]| {
        let mut part = Part {
            pieces: group.iter().map(piece).collect(),
            role: String::new(),
            meaning: String::new(),
            before: String::new(),
            span: None,
        };
        let span = match (group[0].kind, group[0].parameter) {
            (_, Some(index)) => {
                part.meaning = entries
                    .as_ref()
                    .and_then(|entries| entries.get(index))
                    .cloned()
                    .unwrap_or_default();
                part.before = runs::separator(index).to_owned();
                part.role = match part.meaning.as_str() {
                    "void" => "no parameters".to_owned(),
                    "..." => "any more".to_owned(),
                    _ => format!("parameter {}", index + 1),
                };
                subject.parameter(index)
            }
            (PartKind::Name, _) => {
                part.meaning = subject
                    .signature
                    .map(|signature| signature.name.clone())
                    .unwrap_or_default();
                subject.name
            }
            _ => None,
        };
        part.span = span.map(|span| Span::of(span, positions));
        part
    };
    anatomy.groups().map(describe).collect()
}

fn slots(anatomy: &Anatomy) -> Vec<Slot> {
    let describe = |slot: &spvlens_mangle::Slot| Slot {
        reference: slot.reference.clone(),
        code: anatomy.code(slot.span).to_owned(),
        offset: slot.span.start as u32,
        meaning: slot.meaning.clone(),
        uses: 0,
    };
    let mut slots: Vec<_> = anatomy.slots.iter().map(describe).collect();
    for slot in anatomy.parts.iter().filter_map(|part| part.refers_to) {
        slots[slot].uses += 1;
    }
    slots
}

/// `signature` in `dialect`, against the `explained` symbol, which was made or read in `chosen`.
fn spelling(
    signature: &Signature,
    dialect: Dialect,
    chosen: Option<Dialect>,
    explained: &Anatomy,
) -> Spelling {
    let mut spelling = Spelling {
        dialect: dialect.plain().to_string(),
        title: dialect.title().to_owned(),
        is_chosen: chosen.is_some_and(|chosen| chosen.plain() == dialect.plain()),
        symbol: Vec::new(),
        remark: String::new(),
    };
    let symbol = match signature.symbol(dialect) {
        Ok(symbol) => symbol,
        Err(refusal) => {
            spelling.remark = refusal.message;
            return spelling;
        }
    };
    let is_compared = !explained.symbol.is_empty();
    let marks = is_compared.then(|| Anatomy::of(&symbol, dialect).differences(explained));
    spelling.symbol = runs::marked(&symbol, marks.unwrap_or_default());

    let mut remarks = Vec::new();
    if symbol == explained.symbol {
        remarks.extend((!spelling.is_chosen).then(|| "the same".to_owned()));
    } else if let Some(chosen) = chosen.filter(|_| is_compared) {
        remarks = signature.contrast(dialect, chosen);
    }
    let mut objections = signature.objections(dialect).into_iter();
    remarks.extend(
        objections
            .find(|each| each.severity == Severity::Warning)
            .map(|each| each.message),
    );
    if dialect.plain() == Dialect::FRIENDLY && FriendlyName::read(&signature.name, 0).is_none() {
        remarks.push("only `__spirv_` functions are spelt this way".to_owned());
    }
    spelling.remark = remarks.join("; ");
    spelling
}
