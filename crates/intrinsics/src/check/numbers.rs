//! Numbers and names that the grammar does not have.

use spvlens_diagnostic::{Diagnostic, Severity};
use spvlens_grammar::{Category, Extension, Kind};

use crate::report::Report;
use crate::resolve::value_table;
use crate::usage::is_non_semantic;
use crate::{Keyword, Number, Operands, Qualifier, Text};

pub(super) fn check(qualifier: &Qualifier, report: &mut Report) {
    for extension in &qualifier.extensions {
        unknown_extension(extension, report);
    }
    for capability in qualifier
        .capabilities
        .iter()
        .filter(|number| number.entry.is_none())
    {
        let message = format!("no capability has the number {}", capability.value);
        report.push(Diagnostic::error(
            "unknown-capability",
            message,
            capability.written.span,
        ));
    }
    match (qualifier.table, &qualifier.set, &qualifier.number) {
        (None, Some(set), _) => unknown_set(set, report),
        (Some(table), _, Some(number)) if number.entry.is_none() => {
            report.push(unknown_number(qualifier.keyword, table, number));
        }
        _ => {}
    }
    check_operands(&qualifier.operands, report);
}

pub(super) fn check_operands(operands: &Operands, report: &mut Report) {
    for operand in &operands.given {
        let unknown = operand
            .meaning
            .iter()
            .filter_map(|entry| entry.err())
            .reduce(|bits, bit| bits | bit);
        let Some((value, role)) = unknown.zip(operand.role) else {
            continue;
        };
        let table = value_table(role.kind);
        let message = match table.category() {
            Category::Mask => format!("`{}` does not define the bits {value:#x}", table.name()),
            _ => format!("no `{}` has the number {value}", table.name()),
        };
        report.push(Diagnostic::error(
            "unknown-enumerant",
            message,
            operand.written.span,
        ));
    }
}

fn unknown_number(keyword: Keyword, table: Kind, number: &Number) -> Diagnostic {
    let (value, span) = (number.value, number.written.span);
    match table.category() {
        Category::Instruction => Diagnostic::error(
            "unknown-opcode",
            format!("no instruction has the opcode {value}"),
            span,
        ),
        Category::ExtendedSet => {
            let severity = if is_non_semantic(table.name()) {
                Severity::Warning
            } else {
                Severity::Error
            };
            let message = format!(
                "`{}` has no instruction with the number {value}",
                table.name()
            );
            Diagnostic::new(severity, "unknown-set-instruction", message, span)
        }
        _ => Diagnostic::error(
            "unknown-enumerant",
            format!("no {} has the number {value}", keyword.noun()),
            span,
        ),
    }
}

/// Anyone may make up a non-semantic set, so one of those is remarked on only if it looks misspelt.
fn unknown_set(set: &Text, report: &mut Report) {
    let severity = if is_non_semantic(&set.value) {
        Severity::Note
    } else {
        Severity::Error
    };
    let sets = Kind::all().filter(|kind| kind.category() == Category::ExtendedSet);
    let near = report.closest(&set.value, sets.map(Kind::name));
    let message = format!(
        "the grammar has no extended instruction set {}",
        set.written.text
    );
    match near {
        Some(near) => report.push(suggest(severity, "unknown-set", &message, set, near)),
        None if severity == Severity::Error => {
            report.push(Diagnostic::error("unknown-set", message, set.written.span))
        }
        None => {}
    }
}

/// A new or private extension is absent from the tables too, so this is not an error.
fn unknown_extension(extension: &Text, report: &mut Report) {
    if Extension::by_name(&extension.value).is_some() {
        return;
    }
    let (code, message) = (
        "unknown-extension",
        format!("the grammar has no extension {}", extension.written.text),
    );
    let warning = match report.closest(&extension.value, Extension::all().map(Extension::name)) {
        Some(near) => suggest(Severity::Warning, code, &message, extension, near),
        None => Diagnostic::warning(code, message, extension.written.span),
    };
    report.push(warning);
}

fn suggest(
    severity: Severity,
    code: &'static str,
    message: &str,
    text: &Text,
    near: &str,
) -> Diagnostic {
    let message = format!("{message}; the closest is `{near}`");
    text.written.offer(
        Diagnostic::new(severity, code, message, text.written.span),
        &format!("\"{near}\""),
    )
}
