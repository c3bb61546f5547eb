//! The export request: a grammar file's bytes as text, and its tables as choices.

use spvlens_container::{decode_text, zero_byte_error};
use spvlens_diagnostic::Positions;
use spvlens_export::{Format, Grammar, Shape, Table};
use spvlens_protocol::export::{self, Choice, Export, Exported};
use spvlens_protocol::{Diagnostic, Severity};

use crate::size_limit::SizeLimit;

/// The headings that choices are listed under, in order.
const GROUPS: [&str; 5] = [
    "Instructions",
    "Enumerations",
    "Masks",
    "Extended sets",
    "Kinds of extended sets",
];

/// Writes tables as source code. `bytes` is the grammar file, if the request names one.
pub fn export(request: &Export, bytes: &[u8]) -> Exported {
    let format = match request.format {
        export::Format::C => Format::C,
        export::Format::Header => Format::Header,
        export::Format::Rust => Format::Rust,
        export::Format::Json => Format::Json,
    };
    let file_name = format.file_name().to_owned();
    let grammar = match request.grammar {
        Some(_) => read(bytes),
        None => Ok(Grammar::built_in()),
    };
    let grammar = match grammar {
        Ok(grammar) => grammar,
        Err(diagnostics) => {
            return Exported {
                file_name,
                text: String::new(),
                source: String::new(),
                kinds: Vec::new(),
                diagnostics,
            };
        }
    };
    let selection = match &request.kinds {
        Some(kinds) => grammar.select(format, kinds),
        None => grammar.select_defaults(format),
    };

    let mut kinds = Vec::new();
    for (index, heading) in GROUPS.into_iter().enumerate() {
        let tables = grammar.tables(format).filter(|table| group(table) == index);
        let mut tables: Vec<_> = tables.collect();
        tables.sort_unstable_by(|a, b| a.name().cmp(b.name()));
        kinds.extend(tables.into_iter().map(|table| Choice {
            name: table.name().to_owned(),
            group: heading.to_owned(),
            entries: table.value_count() as u32,
            chosen: selection.contains(table),
        }));
    }
    let refusals = selection.refusals().iter().map(|refusal| Diagnostic {
        severity: Severity::Error,
        code: refusal.code.to_owned(),
        message: refusal.message.clone(),
        line: None,
        column: None,
        span: None,
        offset: None,
        row: None,
        file: None,
        fix: None,
    });
    let findings = selection.diagnostics().iter().map(about_whole_file);
    Exported {
        file_name,
        text: selection.write().unwrap_or_default(),
        source: grammar.title(),
        kinds,
        diagnostics: refusals.chain(findings).collect(),
    }
}

/// The text that diagnostics about a grammar file point into.
pub fn grammar_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&decode_text(bytes)).into_owned()
}

fn read(bytes: &[u8]) -> Result<Grammar, Vec<Diagnostic>> {
    if let Some(refusal) = SizeLimit::GRAMMAR.refuse(bytes.len() as u64) {
        return Err(vec![refusal]);
    }
    let text = grammar_text(bytes);
    Grammar::parse(&text).map_err(|faults| {
        let faults = zero_byte_error("not-json", text.as_bytes()).map_or(faults, |it| vec![it]);
        let positions = Positions::new(&text);
        let place = |fault| Diagnostic::in_text(fault, &positions);
        faults.iter().map(place).collect()
    })
}

/// Such a finding points at the start, which is the same place in every text.
fn about_whole_file(finding: &spvlens_diagnostic::Diagnostic) -> Diagnostic {
    Diagnostic::in_text(finding, &Positions::new(""))
}

/// The table's heading among [`GROUPS`].
fn group(table: &Table) -> usize {
    match (table.set(), table.shape()) {
        (None, Shape::Instructions) => 0,
        (None, Shape::Mask) => 2,
        (None, _) => 1,
        (Some(_), Shape::Instructions) => 3,
        (Some(_), _) => 4,
    }
}
