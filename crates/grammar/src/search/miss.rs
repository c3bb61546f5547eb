//! Why a term matches nothing, or nothing well.

use spvlens_diagnostic::{Diagnostic, Span};

use super::query::Subject;
use super::scope::Scope;
use super::{Closeness, Found};
use crate::{Category, Item, Kind, REVISION, Table, VERSION, VK_HEADER_VERSION};

pub(super) fn explain(found: &Found) -> Option<Diagnostic> {
    let query = &found.query;
    if query.string_words().is_some() {
        return None;
    }
    let is_filtered = query.filters().next().is_some();
    let mut matches = found.matches.iter();
    // A table is listed whatever the filters, so it answers only a term that has none.
    match matches.find(|best| !is_filtered || !matches!(best.item, Item::Kind(_))) {
        Some(best) if best.closeness == Closeness::Guess => {
            let message = "nothing has this name; these are the closest names";
            return Some(Diagnostic::warning("no-exact-match", message, query.span));
        }
        Some(best) if best.closeness == Closeness::Part && best.unlocked_by.is_some() => {
            let message = "no Vulkan or OpenCL name matches exactly; these matches have one that contains the term";
            return Some(Diagnostic::warning("no-exact-match", message, query.span));
        }
        Some(_) => return None,
        None => {}
    }
    let candidates = found.candidates.iter();
    let in_scope = candidates.filter(|c| query.scope.holds(c.item)).count();
    let (message, remedy) = if in_scope > 0 {
        let message = format!("the filters exclude the {}", counted(in_scope));
        (message, Some(query.unfiltered()))
    } else if found.candidates.is_empty() || query.is_listing() {
        (unknown(found), None)
    } else {
        let message = format!(
            "{}; searching all tables gives {}",
            unknown(found),
            counted(found.candidates.len())
        );
        (message, Some(query.with_table(None)))
    };
    let error = Diagnostic::error("no-match", message, query.span);
    Some(match remedy.filter(|term| !term.is_empty()) {
        Some(term) => error.with_fix(
            format!("Search for `{term}`"),
            Span::new(0, query.length),
            term,
        ),
        None => error,
    })
}

fn counted(matches: usize) -> String {
    format!("{matches} match{}", if matches == 1 { "" } else { "es" })
}

fn unknown(found: &Found) -> String {
    let query = &found.query;
    let text = &query.text;
    let grammar = format!("the grammar of SPIR-V {VERSION}, revision {REVISION}");
    let folded = text.to_ascii_lowercase();
    let kind = query.table().and_then(Table::kind);
    match (&query.subject, &query.scope, query.table().map(Table::name)) {
        (_, Scope::SpecConstantOp, _) => format!("`OpSpecConstantOp` does not allow `{text}`"),
        (_, _, Some(table)) if kind.is_some_and(|kind| kind.entries().len() == 0) => {
            format!("`{table}` has no named values")
        }
        (Subject::Numbers(_), _, Some(table)) if kind.is_none() => {
            format!("the items of `{table}` have no numbers")
        }
        (Subject::Numbers(numbers), _, table) => {
            let what = table.map(|t| format!(" for `{t}`")).unwrap_or_default();
            let block = match numbers[..] {
                [number] => block(kind.unwrap_or(Kind::Op), number),
                _ => String::new(),
            };
            format!("unknown value: {grammar} has no `{text}`{what}{block}")
        }
        (_, _, Some(table)) => format!("unknown name: `{table}` has nothing like `{text}`"),
        _ if folded.starts_with("vk") => {
            format!(
                "vk.xml (header version {VK_HEADER_VERSION}) lists no capability or extension for `{text}`"
            )
        }
        _ if folded.starts_with("cl_") || folded.starts_with("opencl ") => {
            format!(
                "OpenCL's environment specification lists no capability or extension for `{text}`"
            )
        }
        _ => format!(
            "unknown name: `{text}` is not in {grammar}, and is not a known Vulkan or OpenCL name"
        ),
    }
}

/// A number in a vendor's block may be newer than the tables, or private.
fn block(kind: Kind, number: u32) -> String {
    let numbers = match kind.category() {
        Category::Instruction => "opcodes",
        _ => "enumerants",
    };
    let vendor = kind.reserved_for(number);
    let block = |vendor| format!("; it lies in a block of {numbers} that is reserved for {vendor}");
    vendor.map(block).unwrap_or_default()
}
